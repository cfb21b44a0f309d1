//! What an item becomes when a file is laid over it.

use std::collections::HashMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;

use super::alerts::{Concern, Concerns};
use super::difference::{self, pair_levels};
use super::rows::{fill_gaps, pin_terms, settle_terms};
use super::scope::Scope;
use super::{ImportKind, kept, lines};
use crate::inventory::item::{Item, Level};
use crate::inventory::keys;
use crate::inventory::store::ledger::Change;
use crate::text::shorten;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fate {
    Added,
    Changed,
    Unchanged,
    Archived,
    /// The file neither lists it nor covers its locations.
    Untouched,
}

/// What a file says of one product.
pub struct Listed {
    /// It has no levels if none of its rows could be read.
    pub item: Item,
    pub has_unreadable_row: bool,
    /// Such a row is added to the others as if it had their unit.
    pub has_row_without_unit: bool,
    /// It was paired with nothing, though a stored product has its SKU or its name.
    pub is_namesake: bool,
}

pub struct Merged {
    pub item: Item,
    pub changes: Vec<Change>,
    pub fate: Fate,
    pub concerns: Concerns,
    pub is_listed: bool,
    /// The date on its rows. The item keeps only that of a stock file.
    pub listed_on: Option<NaiveDate>,
}

/// `old` is an item without levels where the product is new.
pub fn merge(old: &Item, listed: Option<Listed>, scope: &Scope, now_ms: i64) -> Merged {
    let (is_listed, mut concerns) = (listed.is_some(), Concerns::new());
    let is_stock_file = scope.request.kind == ImportKind::Stock;
    let listed_on = listed.as_ref().and_then(|listed| listed.item.file_date);
    let mut item = match listed {
        Some(listed) if listed.item.levels.is_empty() => {
            concerns.extend((!old.is_archived()).then(|| (Concern::Unreadable, String::new())));
            old.clone()
        }
        Some(listed) if is_stock_file => {
            let item = overlay(old, listed, scope, &mut concerns);
            let is_same_unit = kept::unit_ratio(old, &item) == Some(Decimal::ONE);
            let changed_at = (!is_same_unit).then_some(now_ms.div_euclid(1000));
            Item { unit_changed_at: changed_at.or(old.unit_changed_at), ..item }
        }
        Some(listed) => lines::apply(old, listed, scope, now_ms, &mut concerns),
        None => {
            let mut item = old.clone();
            item.levels.retain(|level| !is_stock_file || scope.successor(level).is_none());
            item
        }
    };
    let changes = ledger_changes(old, &item);
    if is_stock_file {
        note_changes(&mut item, if scope.request.is_baseline { &[] } else { &changes });
    }
    let stock =
        |it: Option<&Level>| it.map(|it| [it.on_hand, it.available, it.committed, it.incoming]);
    if pair_levels(old, &item).into_iter().all(|(before, after)| stock(before) == stock(after)) {
        item.file_date = item.file_date.or(old.file_date);
        item.moved_at = old.moved_at;
    } else {
        item.imported_at = now_ms.div_euclid(1000);
        if is_stock_file {
            // Earlier dates were those of figures that no longer stand.
            item.file_date = item.file_date.filter(|_| is_listed);
            item.moved_at = item.moved_at.filter(|_| item.file_date.is_some());
        }
    }
    let fate = match (old.is_archived(), item.is_archived()) {
        (true, false) => Fate::Added,
        (false, true) => Fate::Archived,
        (true, true) => Fate::Untouched,
        _ if !difference::between(old, &item).is_empty() => Fate::Changed,
        _ if is_listed => Fate::Unchanged,
        _ => Fate::Untouched,
    };
    Merged { item, changes, fate, concerns, is_listed, listed_on }
}

fn overlay(stored: &Item, listed: Listed, scope: &Scope, concerns: &mut Concerns) -> Item {
    let Listed { mut item, has_unreadable_row, is_namesake, .. } = listed;
    (item.id, item.moved_at, item.imported_at) = (stored.id, stored.moved_at, stored.imported_at);
    concerns.extend(is_namesake.then(|| (Concern::SkuTaken, item.sku.clone().unwrap_or_default())));
    concerns.extend(unlike_name(stored, &item));
    // A product list with no stock or locations must not clear the stock held at locations.
    let is_details_only =
        item.levels.iter().all(|it| it.location.is_none() && it.on_hand.is_none());
    let is_missing = |level: &Level| {
        let is_given = |place: &String| item.level(place).is_some();
        has_unreadable_row && scope.successor(level).is_some_and(|place| !is_given(place))
    };
    let stays: Vec<_> = (stored.levels.iter())
        .map(|it| {
            !scope.overrides(it) || is_details_only && it.location.is_some() || is_missing(it)
        })
        .collect();
    if stays.contains(&true) && kept::unit_ratio(stored, &item).is_none() {
        concerns.push((Concern::OtherUnit, kept::unit_change(&item, stored)));
        return stored.clone();
    }
    let mut old = stored.clone();
    kept::change_unit(&mut old, &item, scope, concerns);
    fill_gaps(&mut item, scope.unspoken(&old));
    item.discontinued |= old.discontinued && !scope.gives_standing;
    kept::settle_currencies(&mut item, &mut old, scope, concerns);
    if old.is_archived() {
        return item;
    }
    pin_terms(&mut old);
    let (staying, replaced): (Vec<_>, Vec<_>) =
        old.levels.into_iter().zip(stays).partition(|it| it.1);
    inherit_level_details(&mut item, replaced.into_iter().map(|it| it.0), scope);
    pin_terms(&mut item);
    if is_details_only && !staying.is_empty() {
        item.levels.clear();
    }
    for (mut level, _) in staying {
        if is_details_only {
            level.cost.take_if(|_| scope.given().cost.is_some());
            level.reorder_point.take_if(|_| scope.given().reorder_point.is_some());
        }
        item.levels.push(level);
    }
    item.levels.sort_by_cached_key(Level::place);
    settle_terms(&mut item);
    item
}

/// The code may have passed to another product.
pub fn unlike_name(old: &Item, new: &Item) -> Option<(Concern, String)> {
    let (before, after) = old.name.as_ref().zip(new.name.as_ref())?;
    let is_unlike = before != after && !keys::are_alike(before, after);
    is_unlike.then(|| {
        (Concern::UnlikeName, format!("\"{}\" and \"{}\"", shorten(before, 60), shorten(after, 60)))
    })
}

fn inherit_level_details(item: &mut Item, replaced: impl Iterator<Item = Level>, scope: &Scope) {
    let mut replaced: HashMap<_, _> =
        replaced.filter_map(|old| Some((scope.successor(&old)?, old))).collect();
    for level in &mut item.levels {
        let Some(old) = replaced.remove(&level.place()) else { continue };
        kept::inherit_commitments(level, &old, scope);
        if !scope.gives_lots {
            level.lots = old.lots;
            level.lots.fit(level.on_hand);
        }
        if !scope.gives_bins() {
            level.bin = old.bin;
        }
        if scope.given().cost.is_none() {
            level.cost = old.cost;
        }
        if scope.given().reorder_point.is_none() {
            level.reorder_point = old.reorder_point;
        }
    }
}

fn ledger_changes(old: &Item, item: &Item) -> Vec<Change> {
    let change = |(before, after): (Option<&Level>, Option<&Level>)| {
        let [was, is] = [before, after].map(|level| level?.on_hand);
        let by = is.unwrap_or_default().saturating_sub(was.unwrap_or_default());
        // An opening count of zero is still the start of a history.
        let is_entry = !by.is_zero() || was.is_none() && is.is_some();
        is_entry
            .then_some(after.or(before)?)
            .map(|level| Change { location: level.location.clone(), by })
    };
    pair_levels(old, item).into_iter().filter_map(change).collect()
}

/// The changes come in the order of the levels, before those of levels that are gone.
fn note_changes(item: &mut Item, changes: &[Change]) {
    let mut rest = changes.iter().peekable();
    for level in &mut item.levels {
        let own = rest.next_if(|change| change.location == level.location);
        level.change = own.map_or(Decimal::ZERO, |change| change.by);
    }
    item.change = changes.iter().fold(Decimal::ZERO, |net, change| net.saturating_add(change.by));
}
