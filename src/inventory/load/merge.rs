//! What an item becomes when a file is laid over it.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::rows::{fill_gaps, pin_terms, settle_terms};
use super::scope::Scope;
use crate::inventory::figures::Figures;
use crate::inventory::item::{Item, Level};
use crate::inventory::store::ledger::Change;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fate {
    Added,
    Changed,
    Unchanged,
    Archived,
    /// The file neither lists it nor covers its locations.
    Untouched,
}

pub struct Merged {
    pub item: Item,
    pub changes: Vec<Change>,
    pub fate: Fate,
}

/// `old` is an item without levels where the product is new, and `listed` is what the file says.
pub fn merge(old: Item, listed: Option<Item>, scope: &Scope, now: i64) -> Merged {
    let is_listed = listed.is_some();
    let mut item = match listed {
        Some(listed) => overlay(&old, listed, scope),
        None => {
            let mut item = old.clone();
            item.levels.retain(|level| !scope.places.contains(&level.place()));
            item
        }
    };
    let changes = net_changes(&old, &mut item);
    let figures = |item: &Item| {
        let Figures { on_hand, available, committed, incoming, .. } = Figures::of(item);
        [on_hand, available, committed, incoming]
    };
    let fate = match (old.is_archived(), item.is_archived()) {
        (true, false) => Fate::Added,
        (false, true) => Fate::Archived,
        _ if !changes.is_empty() || figures(&old) != figures(&item) => Fate::Changed,
        _ if is_listed => Fate::Unchanged,
        _ => Fate::Untouched,
    };
    if matches!(fate, Fate::Unchanged | Fate::Untouched) {
        item.file_date = item.file_date.or(old.file_date);
    } else {
        item.imported_at = now;
        // Earlier dates were those of figures that no longer stand.
        item.file_date = item.file_date.filter(|_| is_listed);
        item.moved_at = item.moved_at.filter(|_| item.file_date.is_some());
    }
    Merged { item, changes, fate }
}

fn overlay(old: &Item, mut item: Item, scope: &Scope) -> Item {
    (item.id, item.moved_at, item.imported_at) = (old.id, old.moved_at, old.imported_at);
    if item.currency.is_none() {
        item.currency = scope.currency().cloned();
    }
    // A SKU can pass to another product, which must not inherit this one's supplier or cost.
    let is_renamed = item
        .name
        .as_ref()
        .zip(old.name.as_ref())
        .is_some_and(|(new, old)| new != old && new.to_lowercase() != old.to_lowercase());
    if !is_renamed {
        fill_gaps(&mut item, scope.unspoken(old));
        item.discontinued |= old.discontinued && !scope.gives_names();
    }
    if old.is_archived() {
        return item;
    }
    let mut old = old.clone();
    pin_terms(&mut old);
    // A list of products, without stock or locations, says nothing against the stock at locations.
    let is_details_only =
        item.levels.iter().all(|it| it.location.is_none() && it.on_hand.is_none());
    let (kept, replaced): (Vec<_>, Vec<_>) = old
        .levels
        .into_iter()
        .partition(|level| !scope.overrides(level) || is_details_only && level.location.is_some());
    if !is_renamed {
        inherit_level_details(&mut item, replaced, scope);
    }
    pin_terms(&mut item);
    if is_details_only && !kept.is_empty() {
        item.levels.clear();
    }
    for mut level in kept {
        if is_details_only {
            level.cost.take_if(|_| scope.gives_costs());
            level.reorder_point.take_if(|_| scope.gives_reorder_points());
        }
        item.levels.push(level);
    }
    item.levels.sort_by_cached_key(Level::place);
    settle_terms(&mut item);
    item
}

fn inherit_level_details(item: &mut Item, replaced: Vec<Level>, scope: &Scope) {
    let mut replaced: HashMap<_, _> = replaced.into_iter().map(|old| (old.place(), old)).collect();
    for level in &mut item.levels {
        let Some(old) = replaced.remove(&level.place()) else { continue };
        if !scope.gives_bins() {
            level.bin = old.bin;
        }
        if !scope.gives_costs() {
            level.cost = old.cost;
        }
        if !scope.gives_reorder_points() {
            level.reorder_point = old.reorder_point;
        }
    }
}

/// Notes each level's change on it, and returns those that belong in the ledger.
fn net_changes(old: &Item, item: &mut Item) -> Vec<Change> {
    let mut before: HashMap<_, _> = old.levels.iter().map(|level| (level.place(), level)).collect();
    let mut changes = Vec::new();
    for level in &mut item.levels {
        let was = before.remove(&level.place()).and_then(|level| level.on_hand);
        level.change = level.on_hand.unwrap_or_default().saturating_sub(was.unwrap_or_default());
        // An opening count of zero is still the start of a history.
        if !level.change.is_zero() || was.is_none() && level.on_hand.is_some() {
            changes.push(Change { location: level.location.clone(), by: level.change });
        }
    }
    for gone in before.into_values() {
        if let Some(was) = gone.on_hand.filter(|was| !was.is_zero()) {
            changes.push(Change { location: gone.location.clone(), by: -was });
        }
    }
    item.change = changes.iter().fold(Decimal::ZERO, |net, change| net.saturating_add(change.by));
    changes
}
