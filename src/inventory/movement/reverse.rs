//! Taking a mistaken movement back, by one that does the opposite. Both stay in the ledger.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::AnyConnection;

use super::Booking;
use super::apply::{commit, expect, shift};
use crate::inventory::item::{self, Item};
use crate::inventory::lots::Lot;
use crate::inventory::store::WriteLock;
use crate::inventory::store::items::Stored;
use crate::inventory::store::ledger::{self, Change};
use crate::inventory::store::movements::{self, Moved};
use crate::inventory::view::Product;
use crate::inventory::{Inventory, InventoryError, Result, keys, search};
use crate::text::shorten;

pub const REVERSAL: &str = "reversal";

#[derive(Debug, Serialize, JsonSchema)]
pub struct Reversal {
    pub id: String,
    /// The id of the movement that it took back.
    pub reverses: String,
    /// As it left them.
    pub products: Vec<Product>,
}

/// One item with a movement taken back.
pub struct Reversed {
    pub stored: Stored,
    pub after: Item,
    pub changes: Vec<Change>,
    /// The kind of the movement.
    pub kind: String,
}

impl Inventory {
    pub async fn reverse(&self, id: &str) -> Result<Reversal> {
        let revision = ledger::revision_of(id).ok_or_else(unknown)?;
        let mut lock = WriteLock::take(&self.database).await?;
        let note = format!("Reverses {}", ledger::public_id(revision));
        let reversed = Booking::new(self, &mut lock, &note, None).reverse(revision).await?;
        let items: Vec<_> = reversed.into_iter().map(|it| it.after).collect();
        let pace = self.pace_of(&mut lock.tx, &items).await?;
        let product = |item| Product::new(item, None, self.settings).at_pace(item, &pace);
        let (id, reverses) = (ledger::public_id(lock.revision), ledger::public_id(revision));
        lock.commit().await?;
        Ok(Reversal { id, reverses, products: items.iter().map(product).collect() })
    }
}

impl Booking<'_> {
    pub async fn reverse(&mut self, revision: i64) -> Result<Vec<Reversed>> {
        let reversed =
            work_out(&mut self.lock.tx, self.lock.generation, revision, self.at_ms).await?;
        for Reversed { stored, after, changes, .. } in &reversed {
            self.write(stored, after, changes, REVERSAL).await?;
        }
        movements::note_reversal(&mut self.lock.tx, revision).await?;
        Ok(reversed)
    }
}

/// What reversing a movement would leave. It writes nothing.
pub async fn work_out(
    db: &mut AnyConnection,
    generation: i64,
    revision: i64,
    at_ms: i64,
) -> Result<Vec<Reversed>> {
    let entries = movements::of_revision(db, revision).await?;
    let kind = &entries.first().ok_or_else(unknown)?.kind;
    if kind == REVERSAL {
        return Err(refusal("it is itself a reversal. Record the movement again instead"));
    }
    if movements::is_reversed(db, revision).await? {
        return Err(refusal("it has been reversed already"));
    }
    let mut all = Vec::new();
    for entries in entries.chunk_by(|left, right| left.item == right.item) {
        let stored = search::by_id(db, generation, &item::public_id(entries[0].item)).await?;
        let stored = stored.ok_or_else(|| refusal("its product is no longer in the stock file"))?;
        let (mut after, mut changes) = (stored.item.clone(), Vec::new());
        for entry in entries {
            let has_other_unit = after.unit_changed_at.is_some_and(|at| at >= entry.at);
            if has_other_unit
                || !entry.change.is_zero() && movements::is_overruled(db, entry, revision).await?
            {
                return Err(refusal(&format!(
                    "a count or a stock file has set the figure of {} since. Record a count instead",
                    shorten(after.title(), 60)
                )));
            }
            changes.push(take_back(&mut after, entry, at_ms)?);
        }
        all.push(Reversed { stored, after, changes, kind: kind.clone() });
    }
    Ok(all)
}

fn take_back(item: &mut Item, entry: &Moved, at_ms: i64) -> Result<Change> {
    let place = keys::label(entry.location.as_deref());
    let index =
        item.levels.iter().position(|level| level.place() == place && level.on_hand.is_some());
    let index =
        index.ok_or_else(|| refusal("its product is no longer counted at that location"))?;
    let (level, detail) = (&mut item.levels[index], &entry.detail);
    if detail.committed > level.committed.unwrap_or_default().max(Decimal::ZERO) {
        return Err(refusal("what it put aside has been released since"));
    }
    if detail.incoming > level.incoming.unwrap_or_default().max(Decimal::ZERO) {
        return Err(refusal("what it ordered is no longer incoming"));
    }
    if !detail.committed.is_zero() {
        commit(level, -detail.committed);
    }
    if !detail.incoming.is_zero() {
        expect(level, -detail.incoming);
    }
    detail.lots.iter().for_each(|lot| level.lots.add(Lot { quantity: -lot.quantity, ..*lot }));
    let change = match entry.change.is_zero() {
        true => Change { location: level.location.clone(), by: Decimal::ZERO },
        false => shift(item, index, -entry.change, at_ms),
    };
    let level = &mut item.levels[index];
    // The stock was untracked before the movement, so it goes back to untracked, not to zero.
    if detail.was_untracked && [level.on_hand, level.available] == [Some(Decimal::ZERO); 2] {
        (level.on_hand, level.available) = (None, None);
    }
    Ok(change)
}

fn refusal(cause: &str) -> InventoryError {
    InventoryError::Conflict(format!("The movement cannot be reversed, because {cause}."))
}

fn unknown() -> InventoryError {
    let remedy = "There is no movement with this id. Look it up among the product's movements.";
    InventoryError::NotFound(remedy.into())
}
