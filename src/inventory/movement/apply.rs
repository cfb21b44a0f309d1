//! What a movement does to an item.

use rust_decimal::Decimal;

use super::{Movement, MovementKind, invalid};
use crate::inventory::figures::sum;
use crate::inventory::item::{Item, Level, MOST_LOCATIONS, Moved};
use crate::inventory::list::which_location;
use crate::inventory::store::ledger::Change;
use crate::inventory::{InventoryError, Result, keys};
use crate::text::shorten;

impl Movement {
    /// `at_ms` is when it happens, in Unix milliseconds.
    pub(in crate::inventory) fn apply(&self, item: &mut Item, at_ms: i64) -> Result<Vec<Change>> {
        item.moved_at = Some(at_ms.div_euclid(1000));
        let mut changes = self.give_location(item);
        let index = self.source_level(item)?;
        let level = &mut item.levels[index];
        let by = match (self.kind, level.on_hand) {
            (MovementKind::Count, held) => self.quantity.saturating_sub(held.unwrap_or_default()),
            (_, None) => return Err(untracked()),
            (MovementKind::Delivery, _) => {
                // Otherwise the goods would count twice when working out what to order.
                let rest = |due: Decimal| due.saturating_sub(self.quantity).max(Decimal::ZERO);
                level.incoming = level.incoming.map(rest);
                self.quantity
            }
            (MovementKind::Sale | MovementKind::Transfer, _) => -self.quantity,
        };
        changes.push(shift(item, index, by, at_ms));
        if let Some(destination) = &self.to_location {
            let to = level_at(item, destination)?;
            if to == index {
                return invalid("A transfer needs two different locations.");
            }
            if item.levels[to].on_hand.is_none() {
                return Err(untracked());
            }
            changes.push(shift(item, to, self.quantity, at_ms));
        }
        // The ledger has one entry for each location.
        changes.dedup_by(|later, earlier| {
            let is_same = earlier.location == later.location;
            earlier.by += if is_same { later.by } else { Decimal::ZERO };
            is_same
        });
        Ok(changes)
    }

    /// Stock with no location is the stock that a count finds at one, and must not be added to it.
    fn give_location(&self, item: &mut Item) -> Vec<Change> {
        let ([only], MovementKind::Count, Some(_)) =
            (&mut item.levels[..], self.kind, &self.location)
        else {
            return Vec::new();
        };
        if only.location.is_some() {
            return Vec::new();
        }
        only.location.clone_from(&self.location);
        let held = only.on_hand.filter(|held| !held.is_zero());
        let moved = |held: Decimal| [(None, -held), (self.location.clone(), held)];
        held.into_iter().flat_map(moved).map(|(location, by)| Change { location, by }).collect()
    }

    /// Stock can arrive or be counted at a new location, but can only leave a known one.
    fn source_level(&self, item: &mut Item) -> Result<usize> {
        let place = keys::label(self.location.as_deref());
        if let Some(index) = item.levels.iter().position(|level| level.place() == place) {
            return Ok(index);
        }
        let names: Vec<_> = item.levels.iter().filter_map(|level| level.location.clone()).collect();
        match (&self.location, self.kind) {
            (None, _) if item.levels.len() == 1 => Ok(0),
            (None, _) => invalid(format!(
                "The product is at several locations. Give `location`, one of: {}.",
                shorten(&names.join(", "), 500)
            )),
            (Some(location), MovementKind::Delivery | MovementKind::Count) => {
                level_at(item, location)
            }
            (Some(location), _) => invalid(which_location(location, &names)),
        }
    }
}

fn untracked() -> InventoryError {
    InventoryError::Conflict(
        "The product's stock is not tracked there, so there is no figure to change. \
         Record a count first."
            .into(),
    )
}

/// The index of the item's level at a location, which starts at zero if it is new.
fn level_at(item: &mut Item, location: &str) -> Result<usize> {
    let place = keys::label(Some(location));
    if let Some(index) = item.levels.iter().position(|level| level.place() == place) {
        return Ok(index);
    }
    if item.levels.len() >= MOST_LOCATIONS {
        return invalid(format!("The product is at {MOST_LOCATIONS} locations already. Use one."));
    }
    let (location, zero) = (Some(location.to_owned()), Some(Decimal::ZERO));
    item.levels.push(Level { location, on_hand: zero, available: zero, ..Level::default() });
    Ok(item.levels.len() - 1)
}

fn shift(item: &mut Item, index: usize, by: Decimal, at_ms: i64) -> Change {
    let level = &mut item.levels[index];
    level.on_hand = sum(level.on_hand, Some(by));
    level.available = sum(level.available, Some(by));
    level.change = level.change.saturating_add(by);
    let earlier = level.moved.map_or(Decimal::ZERO, |moved| moved.by);
    level.moved = Some(Moved { at_ms, by: earlier.saturating_add(by) });
    item.change = item.change.saturating_add(by);
    Change { location: level.location.clone(), by }
}
