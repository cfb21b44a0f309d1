//! Notices a file that empties a location, loses the locations, or doubles one under a new name.

use std::collections::BTreeMap;

use super::{Alert, AlertKind, Concern};
use crate::inventory::item::Item;
use crate::inventory::load::difference::pair_levels;
use crate::inventory::load::merge::{Fate, Merged};
use crate::inventory::load::scope::{Location, Scope};
use crate::inventory::{Advice, ImportKind, Remedy};
use crate::text::shorten;

/// The most alerts of each kind.
const MOST_ALERTS: usize = 5;

/// Counts of lines, by the stock's locations.
#[derive(Debug, Default)]
pub struct Lines {
    /// Those that lose their figure.
    removed: BTreeMap<String, i64>,
    /// Those that stay while their product gains a line at a new location, with the first of those.
    copied: BTreeMap<String, (i64, String)>,
}

impl Lines {
    pub fn see(
        &mut self,
        old: &Item,
        merged: &Merged,
        scope: &Scope,
        sign: i64,
    ) -> Option<(Concern, String)> {
        let item = &merged.item;
        if !matches!(merged.fate, Fate::Changed | Fate::Archived)
            || scope.request.kind != ImportKind::Stock
        {
            return None;
        }
        let pairs = pair_levels(old, item);
        let gained =
            pairs.iter().filter(|(before, _)| before.is_none()).filter_map(|(_, after)| *after);
        let new_place =
            gained.map(|level| level.place()).find(|it| scope.new_places.contains_key(it));
        let mut lost = Vec::new();
        for (before, after) in pairs {
            let Some(before) = before else { continue };
            let is_removed = match (after, scope.successor(before)) {
                (Some(after), _) => before.on_hand.is_some() && after.on_hand.is_none(),
                // The stock is still there, now with or without a location.
                (None, _) if merged.is_listed && before.location.is_none() => false,
                (None, None) => {
                    lost.extend(before.location.as_deref());
                    false
                }
                (None, Some(place)) => *place == before.place() || item.level(place).is_none(),
            };
            if is_removed {
                *self.removed.entry(before.place()).or_default() += sign;
            } else if let Some(new) = new_place.as_ref().filter(|_| !scope.overrides(before)) {
                self.copied.entry(before.place()).or_insert_with(|| (0, new.clone())).0 += sign;
            }
        }
        (!lost.is_empty()).then(|| (Concern::LocationsLost, lost.join(", ")))
    }

    pub fn alerts(&self, scope: &Scope) -> impl Iterator<Item = Alert> {
        let emptied = self.removed.iter().filter_map(|(place, removed)| {
            let Location { name, lines } = scope.known.get(place).filter(|it| removed * 2 > it.lines)?;
            let at = name.as_ref().map(|name| format!(" at {}", shorten(name, 60))).unwrap_or_default();
            let message = format!(
                "{removed} of the {lines} lines{at} are removed, as the file gives no figure for them. If it \
                 lists only what was counted or delivered, import it with"
            );
            let remedy = Remedy::new("kind", &["count", "delivery"]);
            Some(Alert::new(AlertKind::MostRemoved, Advice::ending_in(message, remedy)))
        });
        let doubled = self.copied.iter().filter_map(|(place, (copied, new_place))| {
            let (old, new) = (scope.known.get(place)?, scope.new_places.get(new_place)?);
            let (from, to) = old.name.as_ref().zip(new.name.as_ref())?;
            let message = format!(
                "\"{to}\" is a new location, and {copied} of its products are also at \"{from}\", which the file \
                 does not name. If they are one place, its stock is doubled: say so with"
            );
            let remedy = Remedy::new("renameLocation", &[&format!("\"{from}={to}\"")]);
            let message = Advice::ending_in(message, remedy);
            let rename_location = Some(format!("{from}={to}"));
            let alert = Alert { kind: AlertKind::NewLocation, message, rename_location };
            (copied * 2 > old.lines.min(new.lines)).then_some(alert)
        });
        let known: Vec<_> =
            scope.known.values().filter_map(|it| it.name.as_deref()).take(10).collect();
        let is_checked = scope.request.kind != ImportKind::Stock && !known.is_empty();
        let unknown = scope.new_places.values().filter(move |_| is_checked).filter_map(move |new| {
            let message = format!(
                "The stock has no location \"{}\", so it is added. If it is one of {}, spell it that way, \
                 or its stock is counted twice.",
                new.name.as_ref()?,
                known.join(", ")
            );
            Some(Alert::new(AlertKind::NewLocation, message))
        });
        emptied.take(MOST_ALERTS).chain(doubled.chain(unknown).take(MOST_ALERTS))
    }
}
