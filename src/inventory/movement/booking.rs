//! Writes changed items with their ledger entries, under the write lock.

use rust_decimal::Decimal;

use super::Movement;
use crate::inventory::item::{Item, Level};
use crate::inventory::store::items::{self, Stored};
use crate::inventory::store::ledger::{Cause, Change, Detail};
use crate::inventory::store::{WriteLock, imports};
use crate::inventory::{Inventory, Result};

/// The run that proposed a change.
#[derive(Debug, Clone, Default)]
pub struct Origin {
    pub run_id: Option<String>,
    /// As the model stated it.
    pub reason: Option<String>,
}

/// All that it writes is one movement, which has one entry at most for each item and location.
pub struct Booking<'a> {
    inventory: &'a Inventory,
    pub lock: &'a mut WriteLock,
    pub at_ms: i64,
    note: &'a str,
    origin: Origin,
}

impl<'a> Booking<'a> {
    pub fn new(
        inventory: &'a Inventory,
        lock: &'a mut WriteLock,
        note: &'a str,
        origin: Option<Origin>,
    ) -> Self {
        let at_ms = inventory.settings.now().timestamp_millis();
        Self { inventory, lock, at_ms, note, origin: origin.unwrap_or_default() }
    }

    /// Gives the item as it is afterwards. `kind` is what the ledger calls the movement.
    pub async fn record(
        &mut self,
        stored: Stored,
        movement: &Movement,
        kind: &str,
    ) -> Result<(Item, Vec<Change>)> {
        let mut after = stored.item.clone();
        let changes = movement.apply(&mut after, self.at_ms)?;
        self.write(&stored, &after, &changes, kind).await?;
        Ok((after, changes))
    }

    pub async fn write(
        &mut self,
        stored: &Stored,
        after: &Item,
        changes: &[Change],
        kind: &str,
    ) -> Result<()> {
        let (database, before) = (&self.inventory.database, &stored.item);
        let (WriteLock { generation, revision, .. }, at) =
            (&*self.lock, self.at_ms.div_euclid(1000));
        let cause =
            Cause { generation: *generation, revision: *revision, kind, at, note: self.note };
        let entries = cause.rows_in_detail(after, &self.entries(before, after, changes))?;
        let place = (cause.generation, stored.position);
        items::replace(database, &mut self.lock.tx, place, before, after).await?;
        entries.insert(database, &mut self.lock.tx).await?;
        imports::note_movement(self.lock, at).await
    }

    /// The changes on hand, and one more for each location where only another figure changed.
    fn entries(&self, before: &Item, after: &Item, changes: &[Change]) -> Vec<(Change, Detail)> {
        let Origin { run_id, reason } = self.origin.clone();
        let shared = Detail {
            cost: after.known_cost().map(|cost| (cost, after.currency_of_cost().cloned())),
            price: after.known_price().map(|price| (price, after.currency.clone())),
            run_id,
            reason,
            ..Detail::default()
        };
        let mut entries: Vec<_> =
            changes.iter().map(|change| (change.clone(), shared.clone())).collect();
        let new = Level::default();
        // A movement adds locations at the end, and removes none.
        let pairs = after.levels.iter().zip(before.levels.iter().chain(std::iter::repeat(&new)));
        for (index, (is, was)) in pairs.enumerate().filter(|(_, (is, was))| is != was) {
            let rise = |of: fn(&Level) -> Option<Decimal>| {
                of(is).unwrap_or_default().saturating_sub(of(was).unwrap_or_default())
            };
            let detail = Detail {
                committed: rise(|level| level.committed),
                incoming: rise(|level| level.incoming),
                lots: was.lots.changes_to(&is.lots),
                was_untracked: index < before.levels.len() && was.on_hand.is_none(),
                ..shared.clone()
            };
            match entries.iter_mut().find(|(change, _)| change.location == is.location) {
                Some(entry) => entry.1 = detail,
                None => entries
                    .push((Change { location: is.location.clone(), by: Decimal::ZERO }, detail)),
            }
        }
        entries
    }
}
