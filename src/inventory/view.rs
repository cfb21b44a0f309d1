//! An item as clients see it.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::StockSettings;
use super::figures::{Figures, Status};
use super::item::Item;

/// A product with its stock. What the stock file did not give is null.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Product {
    pub id: String,
    /// Its id in the system that the stock file came from.
    pub source_id: Option<String>,
    pub sku: Option<String>,
    pub name: String,
    pub barcodes: Vec<String>,
    pub status: Status,
    pub on_hand: Option<Decimal>,
    pub available: Option<Decimal>,
    pub committed: Option<Decimal>,
    pub incoming: Option<Decimal>,
    /// Null where the configured default applies.
    pub reorder_point: Option<Decimal>,
    pub unit: Option<String>,
    pub category: Option<String>,
    pub supplier: Option<String>,
    pub cost: Option<Decimal>,
    pub price: Option<Decimal>,
    pub currency: Option<String>,
    /// The same as `currency`, unless the cost and the price came from files in different ones.
    pub cost_currency: Option<String>,
    /// The stock file's other columns, by their headers.
    #[serde(default)]
    pub attributes: BTreeMap<String, String>,
    pub discontinued: bool,
    /// The stock file no longer lists it.
    pub archived: bool,
    pub last_updated: NaiveDate,
    /// Every location, also when the figures above are for one.
    pub locations: Vec<ProductLocation>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProductLocation {
    pub location: Option<String>,
    pub bin: Option<String>,
    pub on_hand: Option<Decimal>,
    pub available: Option<Decimal>,
    pub committed: Option<Decimal>,
    pub incoming: Option<Decimal>,
    pub reorder_point: Option<Decimal>,
}

/// Enough to tell one product from another.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ProductName {
    pub id: String,
    pub sku: Option<String>,
    pub name: String,
}

impl Product {
    /// With a place, the figures and the status are that location's.
    pub(super) fn new(item: &Item, place: Option<&str>, settings: StockSettings) -> Self {
        let figures = Figures::within(item, place);
        let locations = item.levels.iter().map(|level| ProductLocation {
            location: level.location.clone(),
            bin: level.bin.clone(),
            on_hand: plain(level.on_hand),
            available: plain(level.available),
            committed: plain(level.committed),
            incoming: plain(level.incoming),
            reorder_point: plain(level.reorder_point.or(item.reorder_point)),
        });
        let local_cost = place.and_then(|place| item.level(place)?.cost);
        Self {
            id: item.public_id(),
            source_id: item.source_id.clone(),
            sku: item.sku.clone(),
            name: item.title().to_owned(),
            barcodes: item.barcodes.clone(),
            status: figures.status(settings),
            on_hand: plain(figures.on_hand),
            available: plain(figures.available),
            committed: plain(figures.committed),
            incoming: plain(figures.incoming),
            reorder_point: plain(figures.reorder_point),
            unit: item.unit.clone(),
            category: item.category.clone(),
            supplier: item.supplier.clone(),
            cost: plain(local_cost.or(item.cost).map(|cost| cost.round_dp(8))),
            price: plain(item.price),
            currency: item.currency.clone(),
            cost_currency: item.currency_of_cost().cloned(),
            attributes: item.attributes.clone(),
            discontinued: item.discontinued,
            archived: item.is_archived(),
            last_updated: item.last_update().0,
            locations: locations.collect(),
        }
    }
}

impl From<&Item> for ProductName {
    fn from(item: &Item) -> Self {
        Self { id: item.public_id(), sku: item.sku.clone(), name: item.title().to_owned() }
    }
}

/// Without trailing zeros.
pub(super) fn plain(figure: Option<Decimal>) -> Option<Decimal> {
    figure.map(|figure| figure.normalize())
}
