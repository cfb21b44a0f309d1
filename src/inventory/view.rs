//! An item as clients see it.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::StockSettings;
use super::figures::{Figures, Status};
use super::item::Item;
use super::lots::Lot;
use super::sales::Pace;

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
    pub case_size: Option<Decimal>,
    pub lead_days: Option<Decimal>,
    /// Its earliest best-before date.
    pub expires_on: Option<NaiveDate>,
    /// Over the latest four weeks of sales, at all locations.
    pub sold_per_day: Option<Decimal>,
    /// How long what is available at all locations lasts at that rate.
    pub days_of_cover: Option<Decimal>,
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
    /// Only where the locations' costs differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Decimal>,
    /// The stock that has a best-before date, the earliest first.
    #[serde(default)]
    pub lots: Vec<Lot>,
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
            cost: plain(level.cost),
            lots: level.lots.all().to_vec(),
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
            case_size: plain(item.case_size),
            lead_days: plain(item.lead_days),
            expires_on: item.expires_on(place.filter(|place| item.level(place).is_some())),
            sold_per_day: None,
            days_of_cover: None,
            attributes: item.attributes.clone(),
            discontinued: item.discontinued,
            archived: item.is_archived(),
            last_updated: item.last_update().0,
            locations: locations.collect(),
        }
    }

    pub(super) fn at_pace(self, item: &Item, pace: &Pace) -> Self {
        let sold_per_day = pace.per_day(item).map(|rate| rate.round_dp(2));
        Self { sold_per_day: plain(sold_per_day), days_of_cover: pace.days_of_cover(item), ..self }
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
