//! Which of a file's first rows names the columns.

use std::collections::{HashMap, HashSet};

use super::vocabulary::Key;
use super::{Cue, Field, Vocabulary, stack};
use crate::import::options::{ImportOptions, Override};
use crate::import::report::Outline;
use crate::import::source::Record;
use crate::import::values::{Number, clean, is_placeholder, key};
use crate::inventory::{ImportKind, digest};
use crate::text::shorten;

/// The header is looked for in this many rows.
const ROWS_SEARCHED: usize = 60;
/// Words are looked for in this many cells of a row.
const CELLS_READ: usize = 100;
const LONGEST_CELL_SHOWN: usize = 30;

/// What is known before a file is read: header names, the user's options and earlier mappings.
#[derive(Clone, Copy)]
pub struct Hints<'h> {
    pub vocabulary: &'h Vocabulary,
    pub options: &'h ImportOptions,
    /// Entries of `map`, by [`Header::fingerprint`].
    pub confirmed: &'h HashMap<String, Vec<String>>,
}

impl Hints<'_> {
    /// What was confirmed for these headers, unless the user says otherwise now.
    pub fn remembered(&self, header: &Header) -> Vec<Override> {
        let is_wanted = self.options.map.is_empty() && !self.options.forget_mapping;
        let entries = header.fingerprint(self.options.kind).and_then(|it| self.confirmed.get(&it));
        entries
            .into_iter()
            .flatten()
            .filter(|_| is_wanted)
            .filter_map(|it| it.parse().ok())
            .collect()
    }
}

/// How much a row looks like a header. The members are compared in order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    /// It names a quantity and something else.
    pub usable: bool,
    /// Its known names, and the cells whose words suggest a field.
    understood: usize,
    known: usize,
    /// Decides only between rows in which nothing is understood.
    fullness: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Header {
    /// Its last row. Zero where the file has no header.
    pub line: u64,
    pub names: Vec<String>,
    /// Where it has several rows, the lowest part of each name.
    pub short_names: Vec<String>,
    /// The number of cells, with any empty ones at the end.
    pub width: usize,
    pub score: Score,
    /// The rows above it.
    pub preamble: Vec<Record>,
    /// The first rows below it.
    pub sample: Vec<Record>,
}

impl Header {
    pub fn find(mut rows: Vec<Record>, hints: Hints) -> Option<Self> {
        rows.retain(|row| row.iter().any(|cell| cell.contains(char::is_alphanumeric)));
        let (vocabulary, map) = (hints.vocabulary, &hints.options.map);
        let score_of = |names: &[String]| {
            let header = Self { line: 1, names: names.to_vec(), ..Self::default() };
            score(names, hints, &[&map[..], &hints.remembered(&header)].concat())
        };
        let scores =
            rows.iter().take(ROWS_SEARCHED).map(|row| score_of(&names_in(row))).enumerate();
        let (at, score) = scores.rev().max_by_key(|(_, score)| *score)?;
        let is_year = |cell: &str| cell.parse().is_ok_and(|year: u16| (1990..2100).contains(&year));
        let by_position = map.iter().any(|entry| entry.column.parse::<usize>().is_ok());
        let by_name = !by_position && map.iter().any(|entry| !entry.column.is_empty());
        let has_figures =
            rows[at].iter().any(|cell| is_figure(cell) && (by_position || !is_year(cell)));
        if hints.options.has_no_header || score.understood == 0 && has_figures && !by_name {
            let width = rows.iter().map(Record::len).max().unwrap_or_default();
            let names = (1..=width).map(|position| position.to_string()).collect();
            return Some(Self { names, width, score, sample: rows, ..Self::default() });
        }
        let span = stack::extent(&rows, at, score.usable, vocabulary);
        let (names, short_names) = stack::names(&rows[span.clone()], vocabulary);
        let score = if span.len() > 1 { score.max(score_of(&names)) } else { score };
        let end = span.end + usize::from(rows.get(span.end).is_some_and(numbers_the_columns));
        let (sample, line) = (rows.split_off(end), rows[end - 1].line);
        let width = rows[span.clone()].iter().map(|row| row.width).max().unwrap_or_default();
        rows.truncate(span.start);
        Some(Self { line, names, short_names, width, score, preamble: rows, sample })
    }

    /// Whether a row further down is a header too.
    pub fn looks_like_one(row: &Record, hints: Hints) -> bool {
        let score = score(&names_in(row), hints, &[]);
        score.usable && score.known > 1 && !row.iter().any(is_figure)
    }

    /// What a confirmed mapping is remembered by. In a delivery, the same headers may mean other things.
    pub fn fingerprint(&self, kind: ImportKind) -> Option<String> {
        let keys: Vec<_> = self.names.iter().map(|name| key(name)).collect();
        let family = if kind == ImportKind::Count { ImportKind::Stock } else { kind };
        (self.line > 0).then(|| format!("{} {:016x}", family.key(), digest(&keys.join("\n"))))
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

    pub fn outline(&self) -> Outline {
        let columns = 0..self.names.len();
        let first_cell = |column| {
            let cell = self.sample.first().map_or("", |row| row.get(column));
            shorten(&clean(cell), LONGEST_CELL_SHOWN).into_owned()
        };
        Outline {
            headers: columns.clone().map(|column| self.label(column)).collect(),
            has_header: self.line > 0,
            first_row: columns.map(first_cell).collect(),
            ..Outline::default()
        }
    }

    /// The filled cells of a column in the first rows.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.sample
            .iter()
            .map(move |row| row.get(column))
            .filter(|cell| !cell.is_empty() && !is_placeholder(cell))
    }
}

pub(super) fn names_in(row: &Record) -> Vec<String> {
    let mut names: Vec<String> = row.iter().map(|cell| clean(cell).into_owned()).collect();
    while names.last().is_some_and(String::is_empty) {
        names.pop();
    }
    names
}

pub(super) fn is_figure(cell: &str) -> bool {
    Number::read(cell).is_some_and(|number| number.label.is_empty())
}

/// A long run such as 1, 2, 3 names columns, as days or sizes do, and so does not count.
pub(super) fn count_figures<'c>(cells: impl Iterator<Item = &'c str>) -> usize {
    let figures: Vec<_> =
        cells.filter(|cell| is_figure(cell)).map(|it| it.parse::<u16>().ok()).collect();
    let is_next = |pair: &[Option<u16>]| {
        pair[0].is_some() && pair[0].and_then(|it| it.checked_add(1)) == pair[1]
    };
    if figures.len() > 4 && figures.windows(2).all(is_next) { 0 } else { figures.len() }
}

/// Printed forms have a row of 1, 2, 3, 4 under their header.
fn numbers_the_columns(row: &Record) -> bool {
    let filled = || row.iter().filter(|cell| !cell.is_empty());
    filled().count() > 3 && filled().zip(1..).all(|(cell, number)| cell.parse() == Ok(number))
}

fn score(names: &[String], hints: Hints, map: &[Override]) -> Score {
    let vocabulary = hints.vocabulary;
    let cells = || names.iter().filter(|cell| !cell.is_empty());
    let (filled, figures) = (cells().count(), count_figures(cells().map(String::as_str)));
    let mut seen = HashSet::new();
    let (mut known, mut suggested, mut quantity) = (0_usize, 0, false);
    for (at, cell) in cells().filter(|cell| !is_figure(cell)).enumerate() {
        let (name, _) = vocabulary.split_header(cell);
        let mapped = map.iter().find(|entry| Key(key(&entry.column)) == Key(key(cell)));
        let tables = [&vocabulary.user, &vocabulary.names, &vocabulary.last_resort];
        let is_quantity = tables
            .into_iter()
            .flatten()
            .any(|(field, names)| field.is_quantity() && names.contains(&name))
            || vocabulary.quantity_names(hints.options.kind).contains(&name)
            || mapped.is_some_and(|entry| entry.field.is_quantity())
            || matches!(vocabulary.split_location(cell), Some((Field::OnHand, _)));
        quantity |= is_quantity;
        if is_quantity || mapped.is_some() || vocabulary.knows(&name) {
            known += 1;
        } else if figures == 0 && at < CELLS_READ && seen.insert(cell) {
            let phrase = vocabulary.phrase(cell);
            let is_stock = phrase.stock_rank() > 0 && !phrase.has_unknown_words;
            let is_movement =
                phrase.has_any(&[Cue::Opening, Cue::Flow]) && !phrase.has_unknown_words;
            quantity |= is_stock;
            suggested += usize::from(is_stock || is_movement || phrase.field().is_some());
        }
    }
    // A product may be called "Stock", but then its row has figures too.
    let known = if known > 2 { known } else { known.saturating_sub(figures) };
    // A title such as "Inventory" stands alone.
    let (known, understood) = if filled < 2 { (0, 0) } else { (known, known + suggested) };
    // A row of words alone beats one with figures, even if one of its columns has no name.
    let bonus = if figures == 0 && filled > 1 { 3 } else { 0 };
    let fullness = if understood == 0 { 3 * filled - figures + bonus } else { 0 };
    Score { usable: quantity && understood > 1, understood, known, fullness }
}
