//! What tells one product from another. It is all hashes, so that millions of rows fit in memory.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::inventory::item::Item;
use crate::inventory::keys;

/// The hash of what was not given.
pub const BLANK: u64 = 0;

#[derive(Debug, Clone, Copy)]
pub struct Identity {
    /// The source system's id. In a count or a delivery, the barcode stands in for it.
    pub source: u64,
    pub sku: u64,
    /// Without a name, a SKU or an id, the barcode stands in here.
    pub name: u64,
    pub unit: u32,
    /// Tells apart products that have nothing but a name in common.
    pub barcode: u32,
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn agree(left: impl Into<u64>, right: impl Into<u64>) -> bool {
    let (left, right) = (left.into(), right.into());
    left == right || left == BLANK || right == BLANK
}

impl Identity {
    pub fn of(item: &Item, by_barcode: bool) -> Self {
        let exact = |text: Option<&String>| text.map_or(BLANK, hash);
        let any_case = |text: Option<&String>| text.map_or(BLANK, |text| hash(text.to_lowercase()));
        let has_code = item.sku.is_some() || item.source_id.is_some();
        let barcode = item.barcodes.first().filter(|_| !has_code);
        let scanned = item.barcodes.first().filter(|_| by_barcode).map(|code| keys::barcode(code));
        Self {
            source: exact(scanned.as_ref().or(item.source_id.as_ref())),
            sku: exact(item.sku.as_ref()),
            name: any_case(item.name.as_ref().or(barcode)),
            unit: any_case(item.unit.as_ref()) as u32,
            barcode: exact(barcode) as u32,
        }
    }

    /// Rows can only be one product if this is equal.
    pub fn family(&self) -> u64 {
        [self.sku, self.source, self.name].into_iter().find(|key| *key != BLANK).unwrap_or(BLANK)
    }

    fn admits(&self, row: &Self) -> bool {
        self.family() == row.family()
            && agree(self.source, row.source)
            && agree(self.name, row.name)
            && agree(self.unit, row.unit)
            && agree(self.barcode, row.barcode)
    }

    pub fn shares_sku(&self, other: &Self) -> bool {
        self.sku != BLANK && self.sku == other.sku
    }
}

pub type SortKey = [u8; 16];

/// The start of an item's SKU, in a form that puts 2 before 10. Items are stored, and so listed,
/// in this order.
pub fn sort_key(item: &Item) -> SortKey {
    /// So that a number's length sorts before every printable character.
    const MOST_DIGITS: usize = 31;
    let family = || item.source_id.as_deref().unwrap_or(item.title()).to_lowercase();
    let code = item.sku.as_deref().map_or_else(|| keys::code(&family()), keys::code);
    let bytes = code.split(' ').flat_map(|part| {
        let is_number = part.starts_with(|c: char| c.is_ascii_digit());
        let part = if is_number { part.trim_start_matches('0') } else { part };
        let lead = if is_number { part.len().min(MOST_DIGITS) as u8 } else { b' ' };
        std::iter::once(lead).chain(part.bytes())
    });
    let mut key = SortKey::default();
    key.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte);
    key
}

/// A row of the file.
#[derive(Debug, Clone, Copy)]
pub struct FileRow {
    pub order: SortKey,
    pub identity: Identity,
    pub offset: u32,
    pub line: u32,
}

impl FileRow {
    pub fn new(item: &Item, offset: u32, line: u64, by_barcode: bool) -> Self {
        let (identity, line) =
            (Identity::of(item, by_barcode), line.try_into().unwrap_or(u32::MAX));
        Self { order: sort_key(item), identity, offset, line }
    }
}

/// Sorts the rows so that each product's are together, and gives the rows of each.
pub fn products(rows: &mut [FileRow]) -> impl Iterator<Item = Range<u32>> {
    // Blanks come last, so a row that leaves something out joins one that gives it.
    rows.sort_unstable_by_key(|FileRow { order, identity: id, offset, .. }| {
        let details = Reverse((id.source, id.name, id.unit, id.barcode));
        (u128::from_be_bytes(*order), id.family(), details, *offset)
    });
    let (rows, mut start) = (&*rows, 0);
    std::iter::from_fn(move || {
        let first = rows.get(start)?.identity;
        let count = rows[start..].iter().take_while(|row| first.admits(&row.identity)).count();
        start += count;
        Some((start - count) as u32..start as u32)
    })
}
