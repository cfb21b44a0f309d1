//! Notices a stock file or a count that would wipe out a sale or another movement.

use chrono::{DateTime, Local};
use rust_decimal::Decimal;

use super::Concern;
use crate::inventory::ImportKind;
use crate::inventory::figures::Figures;
use crate::inventory::item::{Item, Level, Moved};
use crate::inventory::load::difference::pair_levels;
use crate::inventory::load::merge::Merged;
use crate::inventory::load::scope::Scope;

pub fn replaced(old: &Item, merged: &Merged, scope: &Scope) -> Option<(Concern, String)> {
    let last_moved = old.moved_at?;
    if scope.request.kind == ImportKind::Delivery {
        return None;
    }
    // Earlier releases noted the time for the whole item only.
    let is_noted =
        old.levels.iter().any(|level| level.moved.is_some()) || last_moved < old.imported_at;
    let unnoted = (!is_noted).then_some(Moved { at_ms: last_moved * 1000, by: Decimal::ZERO });
    let judge = |(before, after): (Option<&Level>, Option<&Level>)| {
        let (before, moved) = (before?, before?.moved.or(unnoted)?);
        let total = (old.levels.len() == 1).then(|| Figures::of(&merged.item).on_hand).flatten();
        let figure = after.map_or(total, |level| level.on_hand);
        if figure == before.on_hand {
            return None;
        }
        let at = DateTime::from_timestamp_millis(moved.at_ms)?;
        let when = at.with_timezone(&Local);
        let is_stock_file = scope.request.kind == ImportKind::Stock;
        let date = if is_stock_file { merged.item.file_date } else { merged.listed_on };
        let dated = date.map(|it| it.cmp(&when.date_naive()));
        let is_as_before = figure.is_some() && figure == before.on_hand.map(|it| it - moved.by);
        let concern = match dated {
            _ if scope.request.saved_at.is_some_and(|saved| saved < at) => Concern::NewerMovement,
            Some(std::cmp::Ordering::Less) => Concern::NewerMovement,
            // A count is meant to overrule what came before it.
            _ if !is_stock_file => return None,
            Some(std::cmp::Ordering::Greater) => return None,
            _ if is_as_before => Concern::NewerMovement,
            _ => Concern::EarlierMovement,
        };
        let by = if moved.by.is_zero() {
            "moved".to_owned()
        } else {
            format!("{:+}", moved.by.normalize())
        };
        let place = before.location.as_ref().map(|name| format!(" at {name}")).unwrap_or_default();
        Some((concern, format!("{by}{place}, last on {}", when.format("%-d %B %Y at %H:%M"))))
    };
    pair_levels(old, &merged.item).into_iter().filter_map(judge).min()
}
