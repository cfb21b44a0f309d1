//! Telling a row of totals, which would double the stock, from a product called "Total".

use rust_decimal::Decimal;

use super::cells::Cells;
use crate::import::columns::{Field, Words};

/// Whether the row says that it is a total, and names no product besides.
pub fn is_labelled(cells: Cells, words: &Words) -> bool {
    let exact = |text: &str| text.len() < 30 && words.total.has(text.trim_matches([':', '*', ' ']));
    let with_colon =
        |text: &str| text.strip_suffix(':').is_some_and(|label| has_word(label, words));
    let (sku, name) = (cells.raw(Field::Sku), cells.raw(Field::Name));
    if with_colon(sku) || with_colon(name) {
        return true;
    }
    match (sku, name) {
        // A variant's row has neither, but it has an option.
        ("", "") if cells.has(Field::Option1) => false,
        ("", "") => cells.record.iter().any(|text| exact(text) || with_colon(text)),
        ("", label) => exact(label) || exact(cells.record.get(0)),
        (label, "") => exact(label),
        // "SUM" may be the SKU of sumac, unless a count such as "12 items" stands beside it.
        _ => exact(sku) && (exact(name) || name.starts_with(|c: char| c.is_ascii_digit())),
    }
}

/// "Total stock" or "Drinks total".
fn has_word(text: &str, words: &Words) -> bool {
    let ends = [text.split([' ', ':']).next(), text.rsplit(' ').next()];
    ends.into_iter().flatten().any(|word| words.total.has(word))
}

/// Odoo's heading for a group of rows, such as "WH/Stock (12)", which carries their sum.
pub fn is_counted_group(cells: Cells) -> bool {
    let count = cells.record.get(0).strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
    let mut labels =
        cells.columns.iter().filter(|&(field, column)| column > 0 && !field.is_number());
    count.is_some_and(|(_, count)| count.parse::<u32>().is_ok())
        && labels.all(|(field, _)| !cells.has(field))
}

/// The sums that a total at this point in the file would show.
#[derive(Debug, Default)]
pub struct Sums {
    all: Decimal,
    group: Decimal,
    group_rows: u64,
    rows: u64,
    last_name: String,
}

impl Sums {
    pub fn add(&mut self, cells: Cells, quantity: Decimal) {
        cells.raw(Field::Name).clone_into(&mut self.last_name);
        self.all = self.all.saturating_add(quantity);
        self.group = self.group.saturating_add(quantity);
        self.group_rows += 1;
        self.rows += 1;
    }

    pub fn close_group(&mut self) {
        (self.group, self.group_rows) = (Decimal::ZERO, 0);
    }

    pub fn matches(&self, quantity: Decimal) -> bool {
        self.rows > 1 && (quantity == self.all || quantity == self.group)
    }

    /// A label that could also be a product's name counts only where the figure adds up.
    pub fn is_total(&self, cells: Cells, quantity: Decimal, words: &Words) -> bool {
        let (sku, name) = (cells.raw(Field::Sku), cells.raw(Field::Name));
        // One row is too easily matched by chance, without a further sign: a missing SKU, or
        // "Tape Total" below "Tape".
        let repeats = name.rsplit_once(' ').is_some_and(|(start, _)| start == self.last_name);
        let fewest = if cells.columns.has(Field::Sku) || repeats { 1 } else { 2 };
        let adds_up = (quantity == self.all && self.rows >= fewest)
            || (quantity == self.group && self.group_rows >= fewest);
        let label = if sku.is_empty() { name } else { sku };
        adds_up && !quantity.is_zero() && !cells.has(Field::Handle) && has_word(label, words)
    }
}
