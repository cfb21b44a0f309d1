//! Telling a log of sales or other events from a list of stock.

use std::collections::HashMap;

use super::contents::Contents;
use super::{Cue, Field, Header, Mapping, Vocabulary};
use crate::import::values::quoted;

const COLUMNS_SEEN: usize = 100;

/// What shows the file to be of dated sales. `mapping` is missing where the columns are not settled.
pub fn sign_of_sales(
    header: &Header,
    mapping: Option<&Mapping>,
    vocabulary: &Vocabulary,
) -> Option<String> {
    let names_stock = |at: usize| {
        let phrase = vocabulary.phrase(&header.label(at));
        phrase.has_any(&[Cue::Stock, Cue::Closing])
            || mapping.is_some_and(|it| it.columns.get(Field::Available) == Some(at))
    };
    if mapping.is_some_and(|it| it.layout.name.is_some() || it.quantities().any(names_stock)) {
        return None;
    }
    let columns = || header.names.iter().enumerate().take(COLUMNS_SEEN);
    let is_sales =
        |name: &String| vocabulary.words.sales.contains(&vocabulary.split_header(name).0);
    let has_dates =
        || columns().any(|(at, _)| Contents::of(header, at, &vocabulary.words).are_dates());
    match columns().find(|(_, name)| is_sales(name)) {
        Some((_, name)) if has_dates() => {
            Some(format!("it has dates, and the column {}", quoted(name)))
        }
        _ => repeats_over_dates(header, mapping?, vocabulary)
            .then(|| "its products come again on several dates".into()),
    }
}

/// Whether many rows have an earlier one's product and place with another date, and no lot to explain it.
pub fn repeats_over_dates(header: &Header, mapping: &Mapping, vocabulary: &Vocabulary) -> bool {
    let phrases: Vec<_> =
        header.names.iter().take(COLUMNS_SEEN).map(|name| vocabulary.phrase(name)).collect();
    let is_plain_date = |at: &usize| {
        phrases[*at].has(Cue::Date)
            && phrases[*at].has_only(&[Cue::Date])
            && !phrases[*at].has_unknown_words
    };
    let Some(date) = (0..phrases.len())
        .find(is_plain_date)
        .filter(|_| !phrases.iter().any(|it| it.has(Cue::Lot)))
    else {
        return false;
    };
    let fields = [Field::Location, Field::Bin, Field::Option1, Field::Option2, Field::Option3];
    let columns: Vec<_> = Field::IDENTIFIERS
        .iter()
        .chain(&fields)
        .filter_map(|it| mapping.columns.get(*it))
        .collect();
    // A log may number its lines under "ID", which would make each row a product.
    let columns: Vec<_> = columns
        .into_iter()
        .filter(|at| {
            phrases.get(*at).is_none_or(|it| {
                !it.has_only(&[Cue::Code])
                    || !Contents::of(header, *at, &vocabulary.words).are_row_numbers()
            })
        })
        .collect();
    let mut first_dates = HashMap::new();
    let repeats = header.sample.iter().filter(|row| {
        let product: Vec<_> = columns.iter().map(|at| row.get(*at)).collect();
        *first_dates.entry(product).or_insert(row.get(date)) != row.get(date)
    });
    let repeats = repeats.count();
    !columns.is_empty() && repeats > 1 && repeats * 4 >= header.sample.len()
}
