//! Deliveries, sales, counts, transfers and the other changes to one product's stock.

mod apply;
mod booking;
mod proposed;
mod reverse;

use chrono::{DateTime, NaiveDate, Utc};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;

pub(super) use booking::Booking;
pub use booking::Origin;
pub(super) use proposed::{MOST_CHANGES, Preview};
pub(super) use reverse::REVERSAL;
pub use reverse::Reversal;

use super::item::{LARGEST_FIGURE, LONGEST_LABEL};
use super::store::items::Stored;
use super::store::ledger::{self, Entry};
use super::store::{WriteLock, imports, receipts, totals};
use super::tally::{Dimension, Group};
use super::view::Product;
use super::{Inventory, InventoryError, Result, keys, search};
use crate::text::shorten;

const MOST_LISTED: i64 = 100;
const LONGEST_NOTE: usize = 1000;
const MOST_DECIMALS: u32 = 9;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MovementKind {
    Delivery,
    Sale,
    Count,
    Transfer,
    Waste,
    Return,
    Reserve,
    Release,
    Order,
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
    /// The best-before date of what came, or of what was counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_on: Option<NaiveDate>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct MovementList {
    /// The latest hundred entries of the product's ledger, newest first.
    pub items: Vec<Entry>,
    pub total: u64,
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
        let stored = find(&mut lock.tx, lock.generation, &movement.product).await?;
        for location in [&mut movement.location, &mut movement.to_location].into_iter().flatten() {
            if let Some(known) = known_spelling(&mut lock.tx, lock.generation, location).await? {
                *location = known;
            }
        }
        let note = movement.note.as_deref().unwrap_or_default();
        let mut booking = Booking::new(self, &mut lock, note, None);
        let (after, changes) = booking.record(stored, &movement, movement.kind.key()).await?;
        let at = DateTime::from_timestamp(booking.at_ms / 1000, 0).unwrap_or_default();
        let receipt = Receipt {
            id: ledger::public_id(lock.revision),
            at,
            kind: movement.kind,
            quantity: movement.quantity,
            location: movement.location.or_else(|| changes.first()?.location.clone()),
            to_location: movement.to_location,
            note: movement.note,
            product: self.product_at_pace(&mut lock.tx, &after, None).await?,
        };
        if let Some(key) = key {
            receipts::keep(&mut lock.tx, key, &request, &serde_json::to_string(&receipt)?).await?;
        }
        lock.commit().await?;
        Ok(receipt)
    }

    pub async fn movements(&self, product: &str) -> Result<MovementList> {
        let mut tx = self.database.begin_read().await?;
        let generation = imports::live(&mut tx).await?.generation;
        let product = keys::tidy(product.to_owned(), LONGEST_NOTE).unwrap_or_default();
        let item = find(&mut tx, generation, &product).await?.item;
        let (mut items, total) = ledger::history(&mut tx, item.id, MOST_LISTED).await?;
        items.reverse();
        Ok(MovementList { items, total })
    }
}

/// The location as the stock spells it, also where it was typed without its accents.
async fn known_spelling(
    db: &mut AnyConnection,
    generation: i64,
    typed: &str,
) -> Result<Option<String>> {
    let place = keys::label(Some(typed));
    if let Some(tally) = totals::read(db, generation, &Group::at(Some(&place))).await? {
        return Ok(tally.name);
    }
    let all = totals::breakdown(db, generation, Dimension::Location, None).await?;
    let mut names: Vec<_> = all.into_iter().filter_map(|tally| tally.name).collect();
    names.retain(|name| keys::lacks_accents(&place, &keys::label(Some(name))));
    if names.len() > 1 {
        return invalid(super::list::which_location(typed, &names));
    }
    Ok(names.pop())
}

pub(super) async fn find(db: &mut AnyConnection, generation: i64, product: &str) -> Result<Stored> {
    let mut found = match search::by_id(db, generation, product).await? {
        Some(stored) => vec![stored],
        None => search::by_sku(db, product).await?,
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
             Look it up in the list of products."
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
            Self::Waste => "waste",
            Self::Return => "return",
            Self::Reserve => "reserve",
            Self::Release => "release",
            Self::Order => "order",
        }
    }
}

fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(InventoryError::Invalid(message.into()))
}

impl Movement {
    /// Of a product that is already at hand.
    pub(super) fn of(kind: MovementKind, quantity: Decimal, location: Option<String>) -> Self {
        let product = String::new();
        Self { product, kind, quantity, location, to_location: None, note: None, expires_on: None }
    }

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
        let may_be_dated =
            matches!(kind, MovementKind::Delivery | MovementKind::Count | MovementKind::Return);
        if self.expires_on.is_some() && !may_be_dated {
            return invalid("Give `expiresOn` only for a delivery, a count or a return.");
        }
        Ok(Self {
            product,
            kind,
            quantity,
            location,
            to_location,
            note,
            expires_on: self.expires_on,
        })
    }
}
