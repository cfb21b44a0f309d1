//! A header of several rows, such as "Closing" over "Quantity" and "Value".

use std::collections::HashSet;
use std::ops::Range;

use super::header::{count_figures, is_figure, names_in};
use super::{Cue, Vocabulary};
use crate::import::source::Record;
use crate::import::values::{Number, key};

const MOST_ROWS: usize = 4;
/// How many rows below show what a column holds.
const ROWS_SEEN: usize = 30;

/// The rows that make up the header, given the one that looks most like it.
pub fn extent(
    rows: &[Record],
    best: usize,
    is_usable: bool,
    vocabulary: &Vocabulary,
) -> Range<usize> {
    let touch =
        |upper: usize| rows.get(upper + 1).is_some_and(|it| it.line <= rows[upper].line + 2);
    let mut span = best..best + 1;
    while span.len() < MOST_ROWS
        && touch(span.end - 1)
        && continues_header(&rows[span.end..], vocabulary)
    {
        span.end += 1;
    }
    let below = &rows[span.end..rows.len().min(span.end + ROWS_SEEN)];
    let width = below.iter().map(Record::len).max().unwrap_or_default();
    let used: Vec<_> =
        (0..width).filter(|at| below.iter().any(|it| !it.get(*at).is_empty())).collect();
    // Columns without a name, or with another's.
    let faults = |span: Range<usize>| {
        let (names, mut seen) = (names(&rows[span], vocabulary).0, HashSet::new());
        let is_fault =
            |at: &&usize| names.get(**at).is_none_or(|it| it.is_empty() || !seen.insert(key(it)));
        used.iter().filter(is_fault).count()
    };
    let mut fewest = faults(span.clone());
    for top in (span.end.saturating_sub(MOST_ROWS)..span.start).rev() {
        if !touch(top) || count_figures(rows[top].iter()) > 0 {
            break;
        }
        // A title stands alone at the left. A row of the header starts further right, or has more cells.
        let is_title = rows[top].filled() == 1 && !rows[top].get(0).is_empty();
        let names_stock = |cell: &str| vocabulary.phrase(cell).stock_rank() > 0;
        let adds_quantity = !is_usable && top + 1 == best && rows[top].iter().any(names_stock);
        let left = faults(top..span.end);
        if !is_title && (left < fewest || adds_quantity) {
            (span.start, fewest) = (top, left);
        }
    }
    span
}

/// Whether the first row has words where the rest have figures, and names no product.
fn continues_header(rows: &[Record], vocabulary: &Vocabulary) -> bool {
    let [row, below @ ..] = rows else { return false };
    let holds_figures = |column: usize| {
        let cells =
            || below.iter().take(ROWS_SEEN).map(|row| row.get(column)).filter(|it| !it.is_empty());
        cells().filter(|cell| Number::read(cell).is_some()).count() * 2 >= cells().count()
    };
    let is_name = |cell: &str| vocabulary.knows(&vocabulary.split_header(cell).0);
    let cells = || row.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    let words = &vocabulary.words;
    let is_label = |cell: &str| {
        !(words.is_unit(cell) || words.is_currency(cell) && !is_name(cell) || words.blank.has(cell))
    };
    !below.is_empty()
        && cells()
            .all(|(at, cell)| !is_figure(cell) && (is_name(cell) || at > 0 && holds_figures(at)))
        && cells().any(|(at, cell)| holds_figures(at) && is_label(cell))
}

/// Each column's whole name, and the lowest part of it.
pub fn names(rows: &[Record], vocabulary: &Vocabulary) -> (Vec<String>, Vec<String>) {
    let rows: Vec<_> = rows.iter().map(names_in).collect();
    if let [only] = &rows[..] {
        return (only.clone(), Vec::new());
    }
    let width = rows.iter().map(Vec::len).max().unwrap_or_default();
    let mut columns: Vec<Vec<&str>> = Vec::new();
    let mut above = vec![""; rows.len()];
    for at in 0..width {
        let cell = |level: usize| rows[level].get(at).map_or("", String::as_str);
        // A merged cell is stored once, at its left. It reaches as far as the next one above or beside it.
        let first_own = (0..rows.len()).find(|level| !cell(*level).is_empty());
        for (level, part) in above.iter_mut().enumerate().skip(first_own.unwrap_or(rows.len())) {
            *part = cell(level);
        }
        let mut parts: Vec<_> =
            above.iter().copied().filter(|it| first_own.is_some() && !it.is_empty()).collect();
        parts.dedup();
        columns.push(parts);
    }
    let lowest: Vec<_> =
        columns.iter().map(|parts| parts.last().copied().unwrap_or_default()).collect();
    let join = |parts: &[&str], with_dates: bool| {
        let is_date = |part: &str| part.bytes().filter(u8::is_ascii_digit).count() > 3;
        let kept = parts
            .iter()
            .enumerate()
            .filter(|(at, it)| with_dates || at + 1 == parts.len() || !is_date(it));
        kept.map(|(_, part)| *part).collect::<Vec<_>>().join(" ")
    };
    let undated: Vec<_> = columns.iter().map(|parts| join(parts, false)).collect();
    let name = |(at, parts): (usize, &Vec<&str>)| {
        let is_past = vocabulary.phrase(&undated[at]).has_any(&[Cue::Opening, Cue::Flow]);
        let is_known = vocabulary.knows(&vocabulary.split_header(lowest[at]).0);
        if is_known && !is_past && lowest.iter().filter(|it| **it == lowest[at]).count() == 1 {
            return lowest[at].to_owned();
        }
        join(parts, undated.iter().filter(|it| **it == undated[at]).count() > 1)
    };
    (
        columns.iter().enumerate().map(name).collect(),
        lowest.iter().map(|it| (*it).to_owned()).collect(),
    )
}
