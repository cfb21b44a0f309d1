//! Deliveries, sales, counts and transfers.

use chrono::{DateTime, Utc};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::figures::sum;
use super::item::{Item, LARGEST_FIGURE, LONGEST_LABEL, Level, MOST_LOCATIONS};
use super::list::which_location;
use super::store::items::{self, Stored};
use super::store::ledger::{Cause, Change};
use super::store::{WriteLock, imports, now, receipts, totals};
use super::tally::Group;
use super::view::Product;
use super::{Inventory, InventoryError, Result, keys, search};
use crate::text::shorten;

const LONGEST_NOTE: usize = 1000;
const MOST_DECIMALS: u32 = 9;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MovementKind {
    Delivery,
    Sale,
    Count,
    Transfer,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Movement {
    /// A product's id, or a SKU that only one product has.
    pub product: String,
    pub kind: MovementKind,
    /// How much came, went or moved. For a count, how much is on hand.
    pub quantity: Decimal,
    /// Needed if the product is at several.
    pub location: Option<String>,
    /// Where a transfer goes.
    pub to_location: Option<String>,
    pub note: Option<String>,
}

/// A recorded movement, and the product as it left it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub id: String,
    pub at: DateTime<Utc>,
    pub kind: MovementKind,
    pub quantity: Decimal,
    pub location: Option<String>,
    pub to_location: Option<String>,
    pub note: Option<String>,
    pub product: Product,
}

impl Inventory {
    /// A repeat with the same key changes nothing, and gets the first receipt.
    pub async fn record(&self, movement: Movement, key: Option<&str>) -> Result<Receipt> {
        let mut movement = movement.checked()?;
        let request = serde_json::to_string(&movement)?;
        let mut lock = WriteLock::take(&self.database).await?;
        if let Some(key) = key
            && let Some((first, reply)) = receipts::find(&mut lock.tx, key).await?
        {
            if first != request {
                let remedy = "This Idempotency-Key was used for another movement. Send a new key.";
                return Err(InventoryError::Conflict(remedy.into()));
            }
            return Ok(serde_json::from_str(&reply)?);
        }
        let Stored { position, item: before } = find(&mut lock, &movement.product).await?;
        for location in [&mut movement.location, &mut movement.to_location].into_iter().flatten() {
            let group = Group::at(Some(&keys::label(Some(location))));
            let known = totals::read(&mut lock.tx, lock.generation, &group).await?;
            *location = known.and_then(|tally| tally.name).unwrap_or_else(|| location.clone());
        }
        let (generation, revision, at) = (lock.generation, lock.revision, now());
        let mut after = Item { moved_at: Some(at), ..before.clone() };
        let changes = movement.apply(&mut after)?;
        items::replace(&self.database, &mut lock.tx, (generation, position), &before, &after)
            .await?;
        let note = movement.note.as_deref().unwrap_or_default();
        let cause = Cause { generation, revision, kind: movement.kind.key(), at, note };
        cause.append(&self.database, &mut lock.tx, &after, &changes).await?;
        imports::note_movement(&mut lock, at).await?;
        let receipt = Receipt {
            id: format!("mov_{revision}"),
            at: DateTime::from_timestamp(at, 0).unwrap_or_default(),
            kind: movement.kind,
            quantity: movement.quantity,
            location: changes.first().and_then(|change| change.location.clone()),
            to_location: movement.to_location,
            note: movement.note,
            product: Product::new(&after, None, self.settings),
        };
        if let Some(key) = key {
            receipts::keep(&mut lock.tx, key, &request, &serde_json::to_string(&receipt)?).await?;
        }
        lock.commit().await?;
        Ok(receipt)
    }
}

async fn find(lock: &mut WriteLock, product: &str) -> Result<Stored> {
    let mut found = match search::by_id(&mut lock.tx, lock.generation, product).await? {
        Some(stored) => vec![stored],
        None => search::by_sku(&mut lock.tx, product).await?,
    };
    let product = shorten(product, 60).into_owned();
    found.retain(|stored| !stored.item.is_archived());
    if found.len() > 1 {
        let candidates = found.iter().take(20).map(|stored| (&stored.item).into()).collect();
        return Err(InventoryError::Ambiguous { sku: product, candidates });
    }
    found.pop().ok_or_else(|| {
        InventoryError::NotFound(format!(
            "No product in stock has the id or SKU \"{product}\". \
             Look it up with GET /api/inventory/products?q=."
        ))
    })
}

impl MovementKind {
    fn key(self) -> &'static str {
        match self {
            Self::Delivery => "delivery",
            Self::Sale => "sale",
            Self::Count => "count",
            Self::Transfer => "transfer",
        }
    }
}

fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(InventoryError::Invalid(message.into()))
}

impl Movement {
    /// In one spelling, so that a repeat compares equal.
    fn checked(self) -> Result<Self> {
        let tidy = |text: Option<String>, field: &str, limit: usize| match text {
            Some(text) if text.chars().count() > limit => {
                invalid(format!("`{field}` is over {limit} characters. Shorten it."))
            }
            text => Ok(text.and_then(|text| keys::tidy(text, limit))),
        };
        let (kind, quantity) = (self.kind, self.quantity.normalize());
        if quantity < Decimal::ZERO || quantity.is_zero() && kind != MovementKind::Count {
            return invalid(
                "`quantity` must be above zero, or zero for a count. `kind` says which way it goes.",
            );
        }
        if quantity > LARGEST_FIGURE.into() || quantity.scale() > MOST_DECIMALS {
            return invalid(format!(
                "`quantity` must be at most {LARGEST_FIGURE}, with at most {MOST_DECIMALS} decimals."
            ));
        }
        let to_location = tidy(self.to_location, "toLocation", LONGEST_LABEL)?;
        if to_location.is_some() != (kind == MovementKind::Transfer) {
            return invalid("Give `toLocation` for a transfer, and only for a transfer.");
        }
        let Some(product) = tidy(Some(self.product), "product", LONGEST_NOTE)? else {
            return invalid("`product` is blank. Give a product's id or SKU.");
        };
        let location = tidy(self.location, "location", LONGEST_LABEL)?;
        let note = tidy(self.note, "note", LONGEST_NOTE)?;
        Ok(Self { product, kind, quantity, location, to_location, note })
    }

    fn apply(&self, item: &mut Item) -> Result<Vec<Change>> {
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
        let mut changes = vec![shift(item, index, by)];
        if let Some(destination) = &self.to_location {
            let to = level_at(item, destination)?;
            if to == index {
                return invalid("A transfer needs two different locations.");
            }
            if item.levels[to].on_hand.is_none() {
                return Err(untracked());
            }
            changes.push(shift(item, to, self.quantity));
        }
        Ok(changes)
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

fn shift(item: &mut Item, index: usize, by: Decimal) -> Change {
    let level = &mut item.levels[index];
    level.on_hand = sum(level.on_hand, Some(by));
    level.available = sum(level.available, Some(by));
    level.change = level.change.saturating_add(by);
    item.change = item.change.saturating_add(by);
    Change { location: level.location.clone(), by }
}
