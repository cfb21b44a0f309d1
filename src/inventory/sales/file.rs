//! A file's sales, held compactly until they are counted.

use std::collections::HashMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;

use super::packed::Sold;
use crate::inventory::item::MOST_LOCATIONS;
use crate::inventory::{InventoryError, Result, keys};

const MOST_PRODUCTS: usize = 200_000;
/// The limit on all the products' names and codes together.
const MOST_BYTES: usize = 32 << 20;

/// What a line calls its product.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct SoldProduct {
    pub sku: Option<String>,
    pub barcode: Option<String>,
    pub name: Option<String>,
    pub unit: Option<String>,
}

impl SoldProduct {
    /// What its sales are kept under while the stock has no such product.
    pub(super) fn stand_in_id(&self) -> i64 {
        let [code, name] = [self.sku.as_ref().or(self.barcode.as_ref()), self.name.as_ref()];
        let key = code.map(|it| keys::code(it)).or(name.map(|it| keys::words(it).join(" ")));
        -1 - (keys::digest(&key.unwrap_or_default()) >> 24) as i64
    }

    pub(super) fn alias(&self) -> u64 {
        let texts = [&self.sku, &self.barcode, &self.name, &self.unit];
        keys::digest(&texts.map(|text| keys::label(text.as_deref())).join("\n"))
    }

    pub(super) fn title(&self) -> String {
        match (&self.name, self.sku.as_ref().or(self.barcode.as_ref())) {
            (Some(name), Some(code)) => format!("{name} ({code})"),
            (name, code) => name.as_ref().or(code).cloned().unwrap_or_default(),
        }
    }
}

/// What a file says was sold. A refund is negative.
#[derive(Debug, Clone)]
pub struct SaleLine {
    pub line: u64,
    pub day: NaiveDate,
    pub product: SoldProduct,
    pub quantity: Decimal,
    pub revenue: Option<Decimal>,
    pub location: Option<String>,
    /// Its receipt and its time, which tell it from a like sale. Empty where it has neither.
    pub occasion: String,
    /// It was cancelled, so it counts only against an earlier file that had it.
    pub is_void: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub day: NaiveDate,
    pub product: u32,
    pub place: u16,
    pub is_void: bool,
    pub is_priced: bool,
    pub occasion: u64,
    pub quantity: i64,
    pub revenue: i64,
}

impl Line {
    pub fn sold(&self) -> Sold {
        Sold { quantity: self.quantity, revenue: self.revenue, unpriced: (!self.is_priced).into() }
    }
}

#[derive(Default)]
pub struct SalesFile {
    /// Files with the same headers, read the same way, are taken to come from the same till.
    pub headers: String,
    pub currency: Option<String>,
    /// Each one's number, and its first line.
    pub(super) products: HashMap<SoldProduct, (u32, u64)>,
    pub(super) places: Vec<Option<String>>,
    place_numbers: HashMap<String, u16>,
    pub(super) lines: Vec<Line>,
    /// Some line has a receipt or a time, so the lines are single sales and not a day's totals.
    pub(super) has_occasions: bool,
    bytes: usize,
}

impl SalesFile {
    pub fn add(&mut self, sale: SaleLine) -> Result<()> {
        let next = self.products.len() as u32;
        let product = self.products.entry(sale.product).or_insert_with_key(|new| {
            let texts = [&new.sku, &new.barcode, &new.name, &new.unit];
            self.bytes += texts.into_iter().flatten().map(String::len).sum::<usize>();
            (next, sale.line)
        });
        let (product, key) = (product.0, keys::label(sale.location.as_deref()));
        let place = *self.place_numbers.entry(key).or_insert_with(|| {
            self.places.push(sale.location);
            self.places.len() as u16 - 1
        });
        if self.products.len() > MOST_PRODUCTS
            || self.bytes > MOST_BYTES
            || self.places.len() > MOST_LOCATIONS
        {
            return Err(InventoryError::TooLarge(format!(
                "The file has sales of over {MOST_PRODUCTS} products, or at over {MOST_LOCATIONS} \
                 locations. Check how the columns are mapped, or export it in parts."
            )));
        }
        self.has_occasions |= !sale.occasion.is_empty();
        let Sold { quantity, revenue, unpriced } = Sold::new(sale.quantity, sale.revenue);
        let (occasion, is_priced) = (keys::digest(&sale.occasion), unpriced == 0);
        let (day, is_void) = (sale.day, sale.is_void);
        self.lines.push(Line {
            day,
            product,
            place,
            is_void,
            is_priced,
            occasion,
            quantity,
            revenue,
        });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// For each of the file's places, its hash and its channel's. A channel stands for one till:
    /// the same headers and place, with or without receipts.
    pub(super) fn channels(&self) -> Vec<(u64, i64)> {
        let hashes = |place: &Option<String>| {
            let place = keys::label(place.as_deref());
            let channel = format!("{} {} {place}", self.headers, self.has_occasions);
            (keys::digest(&place), (keys::digest(&channel) >> 1) as i64)
        };
        self.places.iter().map(hashes).collect()
    }
}
