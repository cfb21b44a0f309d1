//! Telling a row of totals, which would double the stock, from a product called "Total".

use rust_decimal::Decimal;

use super::cells::Cells;
use super::reconcile::Reconciler;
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

/// Whether the row's code, or else its name, starts or ends with a word for a total.
pub fn is_worded_like_one(cells: Cells, words: &Words) -> bool {
    let label = [Field::Sku, Field::Name]
        .map(|field| cells.raw(field))
        .into_iter()
        .find(|it| !it.is_empty());
    !cells.has(Field::Handle) && label.is_some_and(|label| has_word(label, words))
}

/// A label that could also be a product's name counts only where the figure adds up.
pub fn adds_up(
    cells: Cells,
    quantity: Decimal,
    name_above: &str,
    sums: &Reconciler,
    words: &Words,
) -> bool {
    // One row is too easily matched by chance, without a further sign: a missing SKU, or
    // "Tape Total" below "Tape".
    let repeats =
        cells.raw(Field::Name).rsplit_once(' ').is_some_and(|(start, _)| start == name_above);
    let fewest = if cells.columns.has(Field::Sku) || repeats { 1 } else { 2 };
    !quantity.is_zero() && sums.adds_up(quantity, fewest) && is_worded_like_one(cells, words)
}
