//! The inventory's totals, as clients see them.

use chrono::{DateTime, NaiveDate, Utc};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::AnyConnection;

use super::store::imports::{self, Import};
use super::store::totals;
use super::tally::{Group, Tally, UnitTally};
use super::{Inventory, Result, StockSettings};

/// Totals are net: negative stock is taken off them.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub products: u64,
    pub in_stock: u64,
    pub low_stock: u64,
    pub out_of_stock: u64,
    pub untracked: u64,
    /// One total for each unit, the most used unit first.
    pub on_hand: Vec<UnitQuantity>,
    pub incoming: Vec<UnitQuantity>,
    /// At cost, then at price, once for each currency.
    pub value: Vec<Valuation>,
    /// Absent from a dry run and from the groups of a breakdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub freshness: Option<Freshness>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct UnitQuantity {
    /// Null where the file names no unit.
    pub unit: Option<String>,
    pub quantity: Decimal,
}

/// What is on hand, times its cost or price.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Valuation {
    /// `cost` or `price`.
    pub basis: &'static str,
    pub currency: Option<String>,
    pub amount: Decimal,
    /// How many of the products with stock have a figure to value them at.
    pub covered: u64,
    /// How many products have stock.
    pub stocked: u64,
}

/// How old the figures are.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Freshness {
    /// Null while the inventory is the sample.
    pub import_id: Option<String>,
    pub source: String,
    pub imported_at: DateTime<Utc>,
    /// The latest movement since the import.
    pub moved_at: Option<DateTime<Utc>>,
    /// The latest date that the file itself gives for a product.
    pub newest_file_date: Option<NaiveDate>,
}

impl Inventory {
    pub async fn summary(&self) -> Result<Summary> {
        let mut tx = self.database.begin_read().await?;
        let import = imports::live(&mut tx).await?;
        self.summary_of(&mut tx, &import, None).await
    }

    pub(super) async fn summary_of(
        &self,
        db: &mut AnyConnection,
        import: &Import,
        place: Option<&str>,
    ) -> Result<Summary> {
        let tally = totals::read(db, import.generation, &Group::at(place)).await?;
        let tally = tally.unwrap_or_default();
        let import = imports::latest_stock_file(db, import).await?;
        let moment = |seconds: i64| DateTime::from_timestamp(seconds, 0).unwrap_or_default();
        let freshness = Freshness {
            import_id: (!import.is_sample()).then(|| import.id.clone()),
            source: import.source.clone(),
            imported_at: moment(import.imported_at),
            moved_at: import.moved_at.map(moment),
            newest_file_date: tally.newest_file_date,
        };
        Ok(Summary { freshness: Some(freshness), ..Summary::new(&tally, self.settings) })
    }
}

impl Summary {
    pub(super) fn new(tally: &Tally, settings: StockSettings) -> Self {
        let count = |count: i64| u64::try_from(count).unwrap_or_default();
        let by_default = tally.by_available.range(..=settings.default_reorder_point);
        let low_stock = tally.low_stock + by_default.map(|(_, products)| products).sum::<i64>();
        let mut units: Vec<_> = tally.units.values().filter(|unit| unit.products > 0).collect();
        units.sort_by_key(|unit| -unit.products);
        let per_unit = |unit: &UnitTally, quantity: Decimal| UnitQuantity {
            unit: unit.name.clone(),
            quantity: quantity.normalize(),
        };
        let incoming = units.iter().filter(|unit| !unit.incoming.is_zero());
        let mut value = Vec::new();
        for (basis, by_currency) in [("cost", &tally.at_cost), ("price", &tally.at_price)] {
            let totals = by_currency.iter().filter(|(_, total)| total.products > 0);
            value.extend(totals.map(|(currency, total)| Valuation {
                basis,
                currency: (!currency.is_empty()).then(|| currency.clone()),
                amount: total.amount.normalize(),
                covered: count(total.products),
                stocked: count(tally.stocked),
            }));
        }
        Self {
            products: count(tally.products),
            in_stock: count(tally.products - tally.untracked - tally.out_of_stock - low_stock),
            low_stock: count(low_stock),
            out_of_stock: count(tally.out_of_stock),
            untracked: count(tally.untracked),
            on_hand: units.iter().map(|unit| per_unit(unit, unit.on_hand)).collect(),
            incoming: incoming.map(|unit| per_unit(unit, unit.incoming)).collect(),
            value,
            freshness: None,
        }
    }

    /// The currencies that stock is valued in, the one with the most products first.
    pub(super) fn currencies(&self, basis: &str) -> Vec<Option<String>> {
        let mut values: Vec<_> = self.value.iter().filter(|value| value.basis == basis).collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.covered));
        values.into_iter().map(|value| value.currency.clone()).collect()
    }

    /// Cost, unless prices cover more than twice as many products.
    pub(super) fn main_basis(&self) -> &'static str {
        let covered = |basis: &str| -> u64 {
            self.value.iter().filter(|value| value.basis == basis).map(|value| value.covered).sum()
        };
        if covered("price") > 2 * covered("cost") { "price" } else { "cost" }
    }
}
