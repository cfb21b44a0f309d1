//! Which of a file's first rows names the columns.

use super::vocabulary::Key;
use super::{Field, Vocabulary};
use crate::import::options::Override;
use crate::import::source::Record;
use crate::import::values::{Number, clean, key};

/// How much a row looks like a header. The members are compared in order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    /// It names a quantity and something else.
    pub usable: bool,
    known: usize,
    /// Decides only between rows in which nothing is known.
    filled: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Header {
    /// Zero where the file has no header.
    pub line: u64,
    pub names: Vec<String>,
    /// The number of cells, with any empty ones at the end.
    pub width: usize,
    pub score: Score,
    /// The first rows below it.
    pub sample: Vec<Record>,
}

impl Header {
    pub fn find(mut rows: Vec<Record>, vocabulary: &Vocabulary, map: &[Override]) -> Option<Self> {
        rows.retain(|row| row.iter().any(|cell| cell.contains(char::is_alphanumeric)));
        let scores = rows.iter().map(|row| score(row, vocabulary, map)).enumerate();
        let (at, score) = scores.rev().max_by_key(|(_, score)| *score)?;
        let by_position = |entry: &Override| entry.column.parse::<usize>().is_ok();
        let has_numbers = rows[at].iter().any(|cell| Number::read(cell).is_some());
        if score.known == 0 && has_numbers && map.iter().any(by_position) {
            let width = rows.iter().map(Record::len).max().unwrap_or_default();
            let names = (1..=width).map(|position| position.to_string()).collect();
            return Some(Self { line: 0, names, width, score, sample: rows });
        }
        let sample = rows.split_off(at + 1);
        let row = &rows[at];
        let mut names: Vec<String> = row.iter().map(|cell| clean(cell).into_owned()).collect();
        while names.last().is_some_and(String::is_empty) {
            names.pop();
        }
        Some(Self { line: row.line, names, width: row.width, score, sample })
    }

    /// Whether a row further down is a header too.
    pub fn looks_like_one(row: &Record, vocabulary: &Vocabulary) -> bool {
        score(row, vocabulary, &[]).usable
    }

    pub fn is_repeated_in(&self, row: &Record) -> bool {
        self.names.iter().enumerate().all(|(at, name)| key(name) == key(row.get(at)))
    }

    /// What a column is called in reports.
    pub fn label(&self, column: usize) -> String {
        match self.names.get(column) {
            Some(name) if !name.is_empty() => name.clone(),
            _ => (column + 1).to_string(),
        }
    }

    pub fn labels(&self) -> Vec<String> {
        (0..self.names.len()).map(|column| self.label(column)).collect()
    }

    /// The filled cells of a column in the first rows.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.sample.iter().map(move |row| row.get(column)).filter(|cell| !cell.is_empty())
    }
}

fn score(row: &Record, vocabulary: &Vocabulary, map: &[Override]) -> Score {
    let (mut known, mut numbers, mut filled, mut quantity) = (0_usize, 0, 0, false);
    for cell in row.iter().filter(|cell| !cell.is_empty()) {
        let cell = clean(cell);
        filled += 1;
        if Number::read(&cell).is_some_and(|number| number.label.is_empty()) {
            numbers += 1;
            continue;
        }
        let (name, _) = vocabulary.split_header(&cell);
        let mapped = map.iter().find(|entry| Key(key(&entry.column)) == Key(key(&cell)));
        let tables = [&vocabulary.user, &vocabulary.names, &vocabulary.last_resort];
        let is_quantity = tables
            .into_iter()
            .flatten()
            .any(|(field, names)| field.is_quantity() && names.contains(&name))
            || mapped.is_some_and(|entry| entry.field.is_quantity())
            || matches!(vocabulary.split_location(&cell), Some((Field::OnHand, _)));
        quantity |= is_quantity;
        known += usize::from(is_quantity || mapped.is_some() || vocabulary.knows(&name));
    }
    // A product may be called "Stock", but then its row has figures too.
    let known = if known > 2 { known } else { known.saturating_sub(numbers) };
    // A title such as "Inventory" stands alone.
    let known = if filled < 2 { 0 } else { known };
    Score { usable: quantity && known > 1, known, filled: if known == 0 { filled } else { 0 } }
}
