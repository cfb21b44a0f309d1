//! What a column's first values look like.

use std::collections::{HashMap, HashSet};

use rust_decimal::prelude::ToPrimitive;

use super::{Header, Words};
use crate::import::source::Record;
use crate::import::values::{Date, DecimalMark, Number, code, is_placeholder};

#[derive(Debug, Default)]
pub struct Contents {
    rows: usize,
    pub filled: usize,
    pub distinct: usize,
    /// Each row's number, or `None` for a blank or a text.
    pub figures: Vec<Option<f64>>,
    dates: usize,
    /// Cells with letters that are no figure, date or web address.
    texts: usize,
    spaced: usize,
    sentences: usize,
    codes: usize,
    barcodes: usize,
    lists: usize,
}

impl Contents {
    pub fn of(header: &Header, column: usize, words: &Words) -> Self {
        let rows: Vec<_> = full_rows(header).collect();
        let cells = || rows.iter().map(|row| code(row.get(column)));
        let is_label =
            |label: &str| label.is_empty() || words.is_unit(label) || words.is_currency(label);
        let read = |row: &&Record| match row.is_number(column) {
            true => Number::exact(row.get(column)),
            false => Number::read(row.get(column)).filter(|number| is_label(&number.label)),
        };
        let numbers: Vec<_> = rows.iter().map(read).collect();
        let mark = numbers.iter().flatten().filter(|it| !it.ambiguous).find_map(|it| it.mark);
        let figure = |number: &Option<Number>| {
            number.as_ref()?.value(mark.unwrap_or(DecimalMark::Point)).to_f64()
        };
        let mut this = Self {
            rows: rows.len(),
            figures: numbers.iter().map(figure).collect(),
            ..Self::default()
        };
        let mut seen = HashSet::new();
        for (cell, number) in
            cells().zip(&numbers).filter(|(it, _)| !it.is_empty() && !is_placeholder(it))
        {
            let is_date = number.is_none() && cell.len() < 40 && Date::read(cell, words).is_some();
            let is_text = number.is_none()
                && !is_date
                && cell.contains(char::is_alphabetic)
                && !cell.contains("://");
            let (spaces, is_digits) =
                (cell.matches(' ').count(), cell.bytes().all(|b| b.is_ascii_digit()));
            let is_plain = spaces == 0 || spaces == 1 && !cell.contains(char::is_lowercase);
            let has_digit = cell.is_ascii() && cell.contains(|c: char| c.is_ascii_digit());
            let is_code = is_plain
                && has_digit
                && cell.len() <= 30
                && !is_date
                && (number.is_none() || is_digits);
            this.filled += 1;
            this.distinct += usize::from(seen.insert(cell));
            this.dates += usize::from(is_date);
            this.texts += usize::from(is_text);
            this.spaced += usize::from(is_text && (spaces > 0 || !cell.is_ascii()));
            this.sentences +=
                usize::from(spaces > 14 || spaces > 3 && cell.ends_with(['.', '!', '>']));
            this.codes += usize::from(is_code);
            this.barcodes += usize::from(is_digits && has_check_digit(cell));
            this.lists += usize::from(cell.contains(", "));
        }
        this
    }

    fn mostly(&self, count: usize) -> bool {
        count > 0 && count * 5 >= self.filled * 4
    }

    pub fn is_full(&self) -> bool {
        self.filled * 5 >= self.rows * 4
    }

    pub fn are_figures(&self) -> bool {
        let count = self.figures.iter().flatten().count();
        count > 0 && count * 2 >= self.filled
    }

    pub fn are_whole(&self) -> bool {
        self.figures.iter().flatten().all(|figure| figure.fract() == 0.0)
    }

    pub fn are_dates(&self) -> bool {
        self.mostly(self.dates)
    }

    pub fn are_texts(&self) -> bool {
        self.mostly(self.texts)
    }

    /// Words rather than codes.
    pub fn are_names(&self) -> bool {
        self.are_texts() && !self.are_codes() && !self.are_sentences()
    }

    pub fn have_several_words(&self) -> bool {
        self.spaced * 2 >= self.filled
    }

    pub fn are_sentences(&self) -> bool {
        self.sentences * 2 > self.filled
    }

    pub fn are_codes(&self) -> bool {
        self.mostly(self.codes) && !self.are_row_numbers()
    }

    pub fn are_barcodes(&self) -> bool {
        self.filled > 2 && self.mostly(self.barcodes)
    }

    pub fn has_lists(&self) -> bool {
        self.lists > 0
    }

    /// 1, 2, 3, with a few gaps at most.
    pub fn are_row_numbers(&self) -> bool {
        let figures: Vec<_> = self.figures.iter().flatten().collect();
        let steps = figures.windows(2).filter(|pair| pair[1] - pair[0] == 1.0).count();
        figures.len() > 2 && *figures[0] <= 1.0 && steps * 5 >= (figures.len() - 1) * 4
    }

    /// Whole numbers that name rather than count: all as long, and all different.
    pub fn are_serial_numbers(&self) -> bool {
        let mut lengths = self.figures.iter().flatten().map(|figure| figure.log10().floor());
        let is_even =
            lengths.next().is_some_and(|first| first >= 3.0 && lengths.all(|it| it == first));
        self.are_codes() && is_even && self.distinct == self.filled && self.filled > 2
    }

    pub fn median(&self) -> f64 {
        let mut figures: Vec<_> = self.figures.iter().flatten().copied().collect();
        figures.sort_by(f64::total_cmp);
        figures.get(figures.len() / 2).copied().unwrap_or_default()
    }
}

/// Without headings and remarks.
fn full_rows(header: &Header) -> impl Iterator<Item = &Record> {
    header.sample.iter().filter(|row| row.filled() > 1)
}

/// Whether rows with the same value in one column have the same in the other.
pub fn determines(header: &Header, key: usize, other: usize) -> bool {
    let mut seen = HashMap::new();
    let rows =
        full_rows(header).filter(|row| !row.get(key).is_empty() && !row.get(other).is_empty());
    let (mut count, mut clashes) = (0, 0);
    for row in rows {
        count += 1;
        clashes +=
            usize::from(*seen.entry(row.get(key)).or_insert(row.get(other)) != row.get(other));
    }
    clashes * 10 <= count
}

/// As an EAN or a UPC has.
fn has_check_digit(digits: &str) -> bool {
    let weighted = digits.bytes().rev().zip([1, 3].into_iter().cycle());
    let sum: u32 = weighted.map(|(digit, weight)| u32::from(digit - b'0') * weight).sum();
    matches!(digits.len(), 8 | 12..=14) && sum.is_multiple_of(10)
}
