//! What a movement does to an item.

use rust_decimal::Decimal;

use super::{Movement, MovementKind, invalid};
use crate::inventory::figures::sum;
use crate::inventory::item::{Item, Level, MOST_LOCATIONS, Moved};
use crate::inventory::list::which_location;
use crate::inventory::lots::{Lot, Lots};
use crate::inventory::store::ledger::Change;
use crate::inventory::{InventoryError, Result, keys};
use crate::text::shorten;

impl Movement {
    /// `at_ms` is when it happens, in Unix milliseconds.
    pub(in crate::inventory) fn apply(&self, item: &mut Item, at_ms: i64) -> Result<Vec<Change>> {
        let mut lots = Lots::default();
        if let Some(expires_on) = self.expires_on {
            lots.add(Lot { expires_on, quantity: self.quantity });
        }
        self.apply_with(item, lots, at_ms)
    }

    /// `lots` are the dates of what came, or of what was counted.
    pub(in crate::inventory) fn apply_with(
        &self,
        item: &mut Item,
        lots: Lots,
        at_ms: i64,
    ) -> Result<Vec<Change>> {
        let mut changes = self.give_location(item);
        let index = self.source_level(item)?;
        let by = match (self.kind, item.levels[index].on_hand) {
            (MovementKind::Count, held) => self.quantity.saturating_sub(held.unwrap_or_default()),
            (_, None) => return Err(untracked()),
            (MovementKind::Reserve | MovementKind::Release | MovementKind::Order, _) => {
                let level = &mut item.levels[index];
                self.set_aside(level)?;
                return Ok(vec![Change { location: level.location.clone(), by: Decimal::ZERO }]);
            }
            (MovementKind::Delivery, _) => {
                receive(item, index, self.quantity);
                self.quantity
            }
            (MovementKind::Return, _) => self.quantity,
            (MovementKind::Sale | MovementKind::Waste | MovementKind::Transfer, _) => {
                -self.quantity
            }
        };
        let held = &mut item.levels[index].lots;
        let taken = held.take(-by);
        if self.kind == MovementKind::Count && !lots.is_empty() {
            *held = Lots::default();
        }
        lots.all().iter().for_each(|lot| held.add(*lot));
        changes.push(shift(item, index, by, at_ms));
        if let Some(destination) = &self.to_location {
            let to = level_at(item, destination)?;
            if to == index {
                return invalid("A transfer needs two different locations.");
            }
            if item.levels[to].on_hand.is_none() {
                return Err(untracked());
            }
            taken.into_iter().for_each(|lot| item.levels[to].lots.add(lot));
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

    /// Changes what is committed or incoming. What is on hand stays.
    fn set_aside(&self, level: &mut Level) -> Result<()> {
        let (limit, state, by) = match self.kind {
            MovementKind::Reserve => (level.available, "available", self.quantity),
            MovementKind::Release => (level.committed, "put aside", -self.quantity),
            _ => {
                expect(level, self.quantity);
                return Ok(());
            }
        };
        let limit = limit.unwrap_or_default().normalize();
        if self.quantity > limit {
            let at = level.location.as_ref().map(|name| format!(" at {}", shorten(name, 60)));
            let at = at.unwrap_or_default();
            return Err(InventoryError::Conflict(format!(
                "Only {limit} of it is {state}{at}. Give a smaller quantity."
            )));
        }
        commit(level, by);
        Ok(())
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
            (None, MovementKind::Order) => Ok(usual_delivery_level(item)),
            (None, _) => invalid(format!(
                "The product is at several locations. Give `location`, one of: {}.",
                shorten(&names.join(", "), 500)
            )),
            (
                Some(location),
                MovementKind::Delivery
                | MovementKind::Count
                | MovementKind::Return
                | MovementKind::Order,
            ) => level_at(item, location),
            (Some(location), _) => invalid(which_location(location, &names)),
        }
    }
}

/// Where goods are already expected, or else where most of them are kept.
fn usual_delivery_level(item: &Item) -> usize {
    let rank =
        |at: &usize| (item.levels[*at].incoming > Some(Decimal::ZERO), item.levels[*at].on_hand);
    (0..item.levels.len()).max_by_key(rank).unwrap_or_default()
}

/// Otherwise the goods would count twice when working out what to order.
fn receive(item: &mut Item, index: usize, quantity: Decimal) {
    let mut rest = quantity;
    // What was ordered here may come to another location than the one that expected it.
    for at in [index].into_iter().chain(0..item.levels.len()) {
        let level = &mut item.levels[at];
        let due = if at == index { level.incoming.unwrap_or_default() } else { level.ordered };
        let come = due.min(rest);
        if come > Decimal::ZERO {
            expect(level, -come);
            rest -= come;
        }
    }
}

pub(super) fn expect(level: &mut Level, by: Decimal) {
    let raised = |held: Decimal| held.saturating_add(by).max(Decimal::ZERO);
    (level.incoming, level.ordered) =
        (Some(raised(level.incoming.unwrap_or_default())), raised(level.ordered));
}

pub(super) fn commit(level: &mut Level, by: Decimal) {
    level.committed = sum(level.committed, Some(by));
    level.available = sum(level.available, Some(-by));
    level.reserved = level.reserved.saturating_add(by).max(Decimal::ZERO);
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

pub(super) fn shift(item: &mut Item, index: usize, by: Decimal, at_ms: i64) -> Change {
    item.moved_at = Some(at_ms.div_euclid(1000));
    let level = &mut item.levels[index];
    level.on_hand = sum(level.on_hand, Some(by));
    level.available = sum(level.available, Some(by));
    level.lots.fit(level.on_hand);
    level.change = level.change.saturating_add(by);
    let earlier = level.moved.map_or(Decimal::ZERO, |moved| moved.by);
    level.moved = Some(Moved { at_ms, by: earlier.saturating_add(by) });
    item.change = item.change.saturating_add(by);
    Change { location: level.location.clone(), by }
}
