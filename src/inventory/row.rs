//! One row of a stock file, in our own terms.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;

/// What a file says about one product at one location. `None` is "not said", never zero.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StockRow {
    /// Where the row starts in the file, for messages.
    pub line: u64,
    /// The source system's own id for the product, which identifies it better than a SKU.
    pub source_id: Option<String>,
    pub sku: Option<String>,
    pub barcodes: Vec<String>,
    /// With the variant, as in "Cap / M".
    pub name: Option<String>,
    pub category: Option<String>,
    pub supplier: Option<String>,
    pub unit: Option<String>,
    pub location: Option<String>,
    pub bin: Option<String>,
    /// `on_hand` and `available` are both set, or both `None` for an untracked product.
    pub on_hand: Option<Decimal>,
    pub available: Option<Decimal>,
    pub committed: Option<Decimal>,
    pub incoming: Option<Decimal>,
    pub reorder_point: Option<Decimal>,
    pub reorder_quantity: Option<Decimal>,
    pub case_size: Option<Decimal>,
    pub lead_days: Option<Decimal>,
    pub expires_on: Option<NaiveDate>,
    pub cost: Option<Decimal>,
    pub price: Option<Decimal>,
    /// As the file wrote it, such as "£" or "ARS".
    pub currency: Option<String>,
    pub discontinued: Option<bool>,
    pub updated: Option<NaiveDate>,
    /// The columns that fill no field, by their headers.
    pub attributes: BTreeMap<String, String>,
    /// Its figures could not be read, so it only says that the product is still there.
    pub is_unreadable: bool,
}
