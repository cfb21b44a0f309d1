//! A change that waits for a person: worked out without writing, and applied once it is approved.

mod summary;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sqlx::AnyConnection;

use super::reverse::{self, REVERSAL, Reversed};
use super::{Booking, LONGEST_NOTE, Movement, MovementKind, Origin, find};
use crate::inventory::figures::Figures;
use crate::inventory::item::{Item, Level};
use crate::inventory::store::WriteLock;
use crate::inventory::store::ledger::{self, Change};
use crate::inventory::{Inventory, InventoryError, Result, keys};
use crate::text::shorten;
use crate::tool::Proposed;

/// Approval holds the write lock while it books them.
pub const MOST_CHANGES: usize = 1000;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProposedChange {
    /// The product's id.
    pub product: String,
    pub sku: Option<String>,
    pub name: String,
    pub kind: &'static str,
    pub quantity: Decimal,
    pub unit: Option<String>,
    pub location: Option<String>,
    /// What `before` and `after` are of: `onHand`, `available` or `incoming`, at the location.
    pub figure: &'static str,
    pub before: Decimal,
    pub after: Decimal,
    pub to_location: Option<String>,
    pub to_before: Option<Decimal>,
    pub to_after: Option<Decimal>,
    /// The kind of the movement that a reversal takes back.
    #[serde(skip)]
    pub reverses: Option<String>,
}

/// It is stored with its proposal, so a new field needs a default.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Plan {
    Record(Vec<Step>),
    Reverse(i64),
}

#[derive(Serialize, Deserialize)]
struct Step {
    movement: Movement,
    /// The figures that must be unchanged at approval. See [`premise`].
    premise: Value,
    /// What a delivery was to leave on hand.
    #[serde(default)]
    outcome: Option<Decimal>,
}

pub struct Preview {
    pub summary: String,
    pub changes: Vec<ProposedChange>,
    plan: Plan,
}

impl Preview {
    /// Each movement is of another item.
    pub fn of(movements: Vec<(Item, Movement)>) -> Result<Self> {
        if movements.len() > MOST_CHANGES {
            return Err(InventoryError::TooLarge(format!(
                "That is over {MOST_CHANGES} changes at once. Take one supplier or one category at a time."
            )));
        }
        let (mut steps, mut changes) = (Vec::new(), Vec::new());
        for (item, movement) in movements {
            let movement = Movement { product: item.public_id(), ..movement }.checked()?;
            let mut after = item.clone();
            let made = movement.apply(&mut after, 0)?;
            let change = ProposedChange::of(&movement, [&item, &after], &made);
            let outcome = (movement.kind == MovementKind::Delivery).then_some(change.after);
            steps.push(Step { premise: premise(&movement, &item), movement, outcome });
            changes.push(change);
        }
        Ok(Self { summary: summary::of(&changes), changes, plan: Plan::Record(steps) })
    }

    pub async fn of_reversal(
        db: &mut AnyConnection,
        generation: i64,
        revision: i64,
    ) -> Result<Self> {
        let reversed = reverse::work_out(db, generation, revision, 0).await?;
        let changes: Vec<_> = reversed.iter().flat_map(ProposedChange::of_reversal).collect();
        Ok(Self { summary: summary::of(&changes), changes, plan: Plan::Reverse(revision) })
    }

    pub fn proposed(&self) -> Proposed {
        let changes = self.changes.iter().map(|change| json!(change)).collect();
        Proposed { summary: self.summary.clone(), changes, plan: json!(self.plan) }
    }
}

/// The figures that a proposal depends on. A count would overwrite any later movement, and an order
/// was sized by what was incoming.
fn premise(movement: &Movement, item: &Item) -> Value {
    let place = keys::label(movement.location.as_deref());
    let level = item.level(&place).or(item.levels.first().filter(|_| item.levels.len() == 1));
    let figures = match movement.kind {
        MovementKind::Count => {
            json!(level.map(|it| (it.on_hand.map(|it| it.normalize()), it.moved)))
        }
        MovementKind::Order => json!(Figures::of(item).incoming.unwrap_or_default().normalize()),
        _ => Value::Null,
    };
    json!([item.unit, figures])
}

impl ProposedChange {
    fn of(movement: &Movement, items: [&Item; 2], changes: &[Change]) -> Self {
        let figure = match movement.kind {
            MovementKind::Reserve | MovementKind::Release => "available",
            MovementKind::Order => "incoming",
            _ => "onHand",
        };
        let location = movement.location.clone().or_else(|| changes.first()?.location.clone());
        let mut change = Self::at(items, location, figure);
        (change.kind, change.quantity) = (movement.kind.key(), movement.quantity);
        if movement.to_location.is_some() {
            let there = Self::at(items, movement.to_location.clone(), figure);
            (change.to_location, change.to_before, change.to_after) =
                (there.location, Some(there.before), Some(there.after));
        }
        change
    }

    fn of_reversal(Reversed { stored, after, changes, kind }: &Reversed) -> Vec<Self> {
        let at = |change: &Change| {
            let of = |figure| Self::at([&stored.item, after], change.location.clone(), figure);
            let moved = ["onHand", "available", "incoming"]
                .map(of)
                .into_iter()
                .find(|it| it.before != it.after);
            Self { reverses: Some(kind.clone()), ..moved.unwrap_or_else(|| of("onHand")) }
        };
        changes.iter().map(at).collect()
    }

    fn at([was, is]: [&Item; 2], location: Option<String>, figure: &'static str) -> Self {
        let read = |level: &Level| match figure {
            "available" => level.available,
            "incoming" => level.incoming,
            _ => level.on_hand,
        };
        // By its index, since a count may give a level its location.
        let place = keys::label(location.as_deref());
        let index = is.levels.iter().position(|level| level.place() == place);
        let [before, after] = [was, is].map(|item| {
            index.and_then(|at| read(item.levels.get(at)?)).unwrap_or_default().normalize()
        });
        Self {
            product: is.public_id(),
            sku: is.sku.clone(),
            name: is.title().to_owned(),
            kind: REVERSAL,
            quantity: after.saturating_sub(before).abs().normalize(),
            unit: is.unit.clone(),
            location,
            figure,
            before,
            after,
            to_location: None,
            to_before: None,
            to_after: None,
            reverses: None,
        }
    }
}

/// An approved change that has been written but not committed, so that its approval can be too.
pub struct Applying {
    lock: WriteLock,
    inventory: Inventory,
}

impl Inventory {
    pub async fn begin_applying(&self) -> Result<Applying> {
        Ok(Applying { lock: WriteLock::take(&self.database).await?, inventory: self.clone() })
    }
}

impl Applying {
    pub fn transaction(&mut self) -> &mut AnyConnection {
        &mut self.lock.tx
    }

    /// Gives what was done, with today's figures, and the movement's id.
    pub async fn apply(
        &mut self,
        plan: &Value,
        note: &str,
        origin: Origin,
    ) -> Result<(Proposed, String)> {
        let plan: Plan = serde_json::from_value(plan.clone())?;
        let note = keys::tidy(note.to_owned(), LONGEST_NOTE).unwrap_or_default();
        let mut booking = Booking::new(&self.inventory, &mut self.lock, &note, Some(origin));
        let mut changes = Vec::new();
        match &plan {
            Plan::Reverse(revision) => {
                changes.extend(
                    booking.reverse(*revision).await?.iter().flat_map(ProposedChange::of_reversal),
                );
            }
            Plan::Record(steps) => {
                for step in steps {
                    changes.push(step.take(&mut booking).await?);
                }
            }
        }
        let done = Preview { summary: summary::of(&changes), changes, plan };
        Ok((done.proposed(), ledger::public_id(self.lock.revision)))
    }

    pub async fn commit(self) -> Result<()> {
        self.lock.commit().await
    }
}

impl Step {
    async fn take(&self, booking: &mut Booking<'_>) -> Result<ProposedChange> {
        let Self { movement, premise: then, outcome } = self;
        let stored = find(&mut booking.lock.tx, booking.lock.generation, &movement.product).await?;
        let before = stored.item.clone();
        // A stock file may have renamed the location, which a delivery would then make anew.
        let places = [&movement.location, &movement.to_location].into_iter().flatten();
        for place in places {
            if super::known_spelling(&mut booking.lock.tx, booking.lock.generation, place)
                .await?
                .is_none()
            {
                return Err(InventoryError::Conflict(format!(
                    "There is no location \"{}\" any more.",
                    shorten(place, 60)
                )));
            }
        }
        if premise(movement, &before) != *then {
            return Err(InventoryError::Conflict(format!(
                "The stock of {} has moved since it was proposed.",
                shorten(before.title(), 60)
            )));
        }
        let (after, made) = booking.record(stored, movement, movement.kind.key()).await?;
        let change = ProposedChange::of(movement, [&before, &after], &made);
        // A question sent twice makes two proposals, and the delivery must not be booked twice.
        if Some(change.before) == *outcome {
            return Err(InventoryError::Conflict(format!(
                "The stock of {} is at the proposed figure already, so the delivery seems to have been booked in since.",
                shorten(before.title(), 60)
            )));
        }
        Ok(change)
    }
}
