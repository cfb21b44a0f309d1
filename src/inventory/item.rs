//! A product and its stock, as stored.

use std::collections::BTreeMap;
use std::ops::Not;

use chrono::{DateTime, Local, NaiveDate};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::keys;
use super::lots::Lots;
use crate::units;

/// The largest quantity, cost or price. Sums of their products then stay far from overflow.
pub const LARGEST_FIGURE: i64 = 1_000_000_000_000;
pub const LONGEST_LABEL: usize = 200;
pub const MOST_LOCATIONS: usize = 10_000;
/// What one product's attributes may hold, with their names.
pub const MOST_ATTRIBUTES: usize = 30;
pub const MOST_ATTRIBUTE_BYTES: usize = 4000;

const ID_PREFIX: &str = "itm_";

/// `None` is "not said", never zero.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Item {
    pub id: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sku: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub barcodes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supplier: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
    /// Set only where the cost is in another currency than the price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_currency: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reorder_point: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reorder_quantity: Option<Decimal>,
    /// How many of its unit a supplier sends together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case_size: Option<Decimal>,
    /// From an order to its delivery.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead_days: Option<Decimal>,
    /// When an import last gave it another unit, in Unix seconds. Earlier figures are in the old one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit_changed_at: Option<i64>,
    #[serde(skip_serializing_if = "Not::not")]
    pub discontinued: bool,
    /// The file's other columns, by their headers.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, String>,
    /// One for each location. An archived item has none.
    pub levels: Vec<Level>,
    /// The net change on hand made by the latest import and the movements since.
    #[serde(skip_serializing_if = "Decimal::is_zero")]
    pub change: Decimal,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_date: Option<NaiveDate>,
    /// In Unix seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_at: Option<i64>,
    /// The import that last changed a figure, in Unix seconds.
    pub imported_at: i64,
}

/// An item's stock at one location.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Level {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bin: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_hand: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub available: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub committed: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incoming: Option<Decimal>,
    /// The part of `committed` that movements made. A file without such a column keeps it.
    #[serde(skip_serializing_if = "Decimal::is_zero")]
    pub reserved: Decimal,
    /// The same for `incoming`.
    #[serde(skip_serializing_if = "Decimal::is_zero")]
    pub ordered: Decimal,
    #[serde(skip_serializing_if = "Lots::is_empty")]
    pub lots: Lots,
    /// Set only where it may differ from the item's, as is `cost`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reorder_point: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Decimal>,
    #[serde(skip_serializing_if = "Decimal::is_zero")]
    pub change: Decimal,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved: Option<Moved>,
}

/// The movements at a location since a stock file last gave its figure.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Moved {
    /// The latest, in Unix milliseconds.
    pub at_ms: i64,
    pub by: Decimal,
}

/// Where an item's "last updated" comes from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum UpdateSource {
    File,
    Movement,
    Import,
}

impl Item {
    pub fn public_id(&self) -> String {
        public_id(self.id)
    }

    pub fn is_public_id(text: &str) -> bool {
        text.starts_with(ID_PREFIX)
    }

    /// Its name or, in a file without names, its code.
    pub fn title(&self) -> &str {
        let code = self.sku.as_ref().or(self.barcodes.first()).or(self.source_id.as_ref());
        self.name.as_ref().or(code).map_or("Unnamed product", String::as_str)
    }

    pub fn is_archived(&self) -> bool {
        self.levels.is_empty()
    }

    pub fn currency_of_cost(&self) -> Option<&String> {
        self.cost_currency.as_ref().or(self.currency.as_ref())
    }

    /// `basis` is `cost` or `price`.
    pub fn currency_of(&self, basis: &str) -> Option<&str> {
        let currency =
            if basis == "cost" { self.currency_of_cost() } else { self.currency.as_ref() };
        currency.map(String::as_str)
    }

    /// Whether both have the same details that totals depend on, such as category, unit and
    /// currency.
    pub fn has_details_of(&self, other: &Self) -> bool {
        fn details(it: &Item) -> impl PartialEq {
            let labels = [&it.category, &it.supplier, &it.unit, &it.currency, &it.cost_currency];
            (labels, [it.cost, it.price, it.reorder_point], it.discontinued, it.file_date)
        }
        details(self) == details(other)
    }

    /// Adds an attribute if there is room for it.
    pub fn keep_attribute(&mut self, name: String, value: String) {
        let others = self.attributes.iter().filter(|(other, _)| **other != name);
        let bytes: usize = others.clone().map(|(name, value)| name.len() + value.len()).sum();
        if others.count() < MOST_ATTRIBUTES
            && bytes + name.len() + value.len() <= MOST_ATTRIBUTE_BYTES
        {
            self.attributes.insert(name, value);
        }
    }

    pub fn level(&self, place: &str) -> Option<&Level> {
        self.levels.iter().find(|level| level.place() == place)
    }

    /// The earliest best-before date, at one place or at any.
    pub fn expires_on(&self, place: Option<&str>) -> Option<NaiveDate> {
        let levels = self.levels.iter().filter(|level| place.is_none_or(|it| level.place() == it));
        levels.filter_map(|level| level.lots.earliest()).min()
    }

    /// Whether figures from this day on are in the unit that it has now.
    pub fn has_same_unit_since(&self, day: NaiveDate) -> bool {
        self.unit_changed_at.is_none_or(|at| local_date(at) < day)
    }

    /// One `unit` in the item's own unit. A case is its case size. An item with no unit counts any
    /// other unit as 1.
    pub fn amount_in_one(&self, unit: &str) -> Option<Decimal> {
        let case = self.case_size.filter(|_| units::is_case(unit));
        match &self.unit {
            Some(own) => units::ratio(unit, own).or(case),
            None => case.or(Some(Decimal::ONE)),
        }
    }

    /// Exports write 0.00 for "unknown".
    pub fn known_cost(&self) -> Option<Decimal> {
        self.cost.filter(|cost| *cost > Decimal::ZERO)
    }

    pub fn known_price(&self) -> Option<Decimal> {
        self.price.filter(|price| *price > Decimal::ZERO)
    }

    pub fn last_update(&self) -> (NaiveDate, UpdateSource) {
        match (self.file_date, self.moved_at.map(local_date)) {
            (Some(file), Some(moved)) if file > moved => (file, UpdateSource::File),
            (_, Some(moved)) => (moved, UpdateSource::Movement),
            (Some(file), None) => (file, UpdateSource::File),
            (None, None) => (local_date(self.imported_at), UpdateSource::Import),
        }
    }
}

impl Level {
    /// The key of its location, which is empty where the file named none.
    pub fn place(&self) -> String {
        keys::label(self.location.as_deref())
    }
}

pub fn public_id(id: i64) -> String {
    format!("{ID_PREFIX}{id:x}")
}

pub fn id_of(public_id: &str) -> Option<i64> {
    i64::from_str_radix(public_id.strip_prefix(ID_PREFIX)?, 16).ok()
}

pub fn local_date(unix_seconds: i64) -> NaiveDate {
    let moment = DateTime::from_timestamp(unix_seconds, 0).unwrap_or_default();
    moment.with_timezone(&Local).date_naive()
}

/// The first moment of a day, in Unix seconds.
pub fn start_of(day: NaiveDate) -> i64 {
    // Where the clocks go forward at midnight, the day starts at one.
    let at = |hour| day.and_hms_opt(hour, 0, 0)?.and_local_timezone(Local).earliest();
    at(0).or_else(|| at(1)).map_or(0, |start| start.timestamp())
}

/// The first moment after a day.
pub fn end_of(day: NaiveDate) -> i64 {
    day.succ_opt().map_or(i64::MAX, start_of)
}
