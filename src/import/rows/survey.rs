//! The first pass: everything that must be known, or refused, before a row is stored.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::cells::Cells;
use super::family::{self, Families};
use super::formats::{FormatSurvey, Formats};
use super::totals;
use crate::import::columns::{Field, Words};
use crate::import::source::{Record, Table};
use crate::import::{ImportError, ImportOptions, MAX_ROWS};

pub struct Survey {
    pub rows: u64,
    pub(super) formats: Formats,
    pub(super) families: Families,
}

impl Survey {
    pub fn new(table: &Table, words: &Words, options: &ImportOptions) -> Result<Self, ImportError> {
        let mut formats = FormatSurvey::new(table);
        let mut parents = HashSet::new();
        let (mut rows, mut narrowest) = (0, table.header.width);
        table.each(|record| {
            rows += 1;
            if rows > MAX_ROWS {
                return Err(ImportError::TooManyRows);
            }
            let cells = Cells { record, columns: &table.mapping.columns };
            check(record, table)?;
            if record.unterminated && record.len() < narrowest && !is_footer(cells, words) {
                return Err(ImportError::Content(format!(
                    "The file stops in the middle of line {}, after {} of {} cells, so it was \
                     probably cut off. Export it again; if it is whole, end it with a line break.",
                    record.line,
                    record.len(),
                    table.header.width
                )));
            }
            if record.len() > 1 {
                narrowest = narrowest.min(record.len());
            }
            formats.see(record, words);
            parents.extend(family::parent_key(cells));
            Ok(ControlFlow::Continue(()))
        })?;
        if rows == 0 {
            return Err(ImportError::Content(
                "The file has a header but no rows, so the stock was left as it is. Export it again."
                    .to_owned(),
            ));
        }
        let formats = formats.decide(table, options)?;
        Ok(Self { rows, formats, families: Families::collect(table, parents, words)? })
    }
}

fn check(record: &Record, table: &Table) -> Result<(), ImportError> {
    let line = record.line;
    let problem = if record.is_binary() {
        format!("Line {line} holds binary data, so the file is damaged. Export it again.")
    } else if table.swallowed_rows(record) {
        format!("A stray quote (\") at line {line} joins several rows into one. Remove it.")
    } else {
        return Ok(());
    };
    Err(ImportError::Content(problem))
}

/// A short last row that is a total or a remark, rather than the start of a product.
fn is_footer(cells: Cells, words: &Words) -> bool {
    let first = cells.record.get(0);
    let remark = first.contains(' ') && cells.columns.get(Field::Sku) == Some(0);
    let no_word = !first.contains(|c: char| c.is_alphanumeric() || c == '\0');
    totals::is_labelled(cells, words) || (cells.record.len() == 1 && (remark || no_word))
}
