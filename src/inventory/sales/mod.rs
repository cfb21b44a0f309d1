//! What was sold: the imported history, together with the sales recorded as movements.

mod counting;
mod deduct;
mod file;
mod load;
mod matching;
mod outcome;
mod pace;
mod packed;
mod records;

use std::cmp::Reverse;

use chrono::NaiveDate;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;

pub use deduct::LEDGER_KIND;
pub use file::{SaleLine, SalesFile, SoldProduct};
pub use load::SalesRequest;
pub use outcome::SalesOutcome;
pub use pace::{LEAST_DAYS_OF_SALES, Pace};
pub use packed::{Sold, SoldByItem};
pub use records::{Cache, RECENT_DAYS};

use super::item::Item;
use super::list::blank_as_none;
use super::store::items::Position;
use super::store::{archive, imports};
use super::{Inventory, InventoryError, ProductName, Result, catalogue};
use crate::period::Period;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SalesQuery {
    /// The first day. Without it, the first that there are sales for.
    #[serde(deserialize_with = "blank_as_none")]
    pub from: Option<NaiveDate>,
    /// The last day, likewise.
    #[serde(deserialize_with = "blank_as_none")]
    pub to: Option<NaiveDate>,
    /// Only this many of the most sold.
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SalesPage {
    /// The most sold first.
    pub items: Vec<ProductSales>,
    pub total: usize,
    /// Of all the lines that give an amount, those of unknown products among them.
    pub revenue: Decimal,
    pub unknown_products_revenue: Decimal,
    pub currency: Option<String>,
    /// The part of the period that there are records for.
    pub covered: Option<Period>,
}

/// Net of refunds.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ProductSales {
    #[serde(flatten)]
    pub product: ProductName,
    pub quantity: Decimal,
    /// Null also where an import has changed the product's unit since the period began.
    pub unit: Option<String>,
    /// Null where a line gave no amount.
    pub revenue: Option<Decimal>,
}

impl ProductSales {
    pub fn new(item: &Item, sold: Sold, period: Period) -> Self {
        let unit = item.unit.clone().filter(|_| item.has_same_unit_since(period.from));
        Self { product: item.into(), quantity: sold.quantity(), unit, revenue: sold.revenue() }
    }
}

impl Inventory {
    pub async fn sales(&self, query: SalesQuery) -> Result<SalesPage> {
        let mut tx = self.database.begin_read().await?;
        if query.from.zip(query.to).is_some_and(|(from, to)| from > to) {
            return Err(InventoryError::Invalid("`from` is after `to`. Swap them.".into()));
        }
        let generation = imports::live(&mut tx).await?.generation;
        let records = self.sales_records(&mut tx).await?;
        let from = query.from.unwrap_or_default();
        let period = Period { from, to: query.to.unwrap_or(NaiveDate::MAX) };
        let (sold, currency) = self.sold(&mut tx, &records, period).await?;
        let mut items = Vec::new();
        let unknown = each_with_sales(&mut tx, generation, None, &sold, |item, sold| {
            items.extend((!sold.is_nothing()).then(|| ProductSales::new(&item, sold, period)));
        });
        let unknown_products_revenue = unknown.await?.known_revenue();
        items.sort_by_key(|item| Reverse(item.quantity));
        let (total, mut all) = (items.len(), Sold::default());
        items.truncate(query.limit.map_or(total, |limit| limit as usize));
        sold.values().for_each(|sold| all.add(*sold));
        let (revenue, covered) = (all.known_revenue(), records.covering(period));
        Ok(SalesPage { items, total, revenue, unknown_products_revenue, currency, covered })
    }
}

/// Visits items with what each sold. Without `among`, it visits every item, including archived ones
/// that sold, and returns the sales that matched no product.
pub async fn each_with_sales(
    db: &mut AnyConnection,
    generation: i64,
    among: Option<&[Position]>,
    sold: &SoldByItem,
    mut visit: impl FnMut(Item, Sold),
) -> Result<Sold> {
    let (mut unseen, mut unknown) = (sold.clone(), Sold::default());
    let mut take = |unseen: &mut SoldByItem, item: Item| {
        let sold = unseen.remove(&item.id).unwrap_or_default();
        visit(item, sold);
    };
    catalogue::each(db, generation, among, |item| take(&mut unseen, item)).await?;
    if among.is_none() {
        let ids: Vec<_> = unseen.keys().copied().filter(|id| *id > 0).collect();
        archive::with_ids(db, &ids).await?.into_iter().for_each(|item| take(&mut unseen, item));
        unseen.into_values().for_each(|sold| unknown.add(sold));
    }
    Ok(unknown)
}
