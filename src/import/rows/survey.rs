//! The first pass: everything that must be known, or refused, before a row is stored.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::cells::Cells;
use super::family::{Families, FamilySurvey};
use super::formats::{FormatSurvey, Formats};
use super::groups::{self, Groups};
use super::reconcile::Amounts;
use super::totals;
use crate::import::columns::{Field, Words};
use crate::import::source::{Record, Table};
use crate::import::{ImportError, ImportOptions, MAX_ROWS};
use crate::inventory::{ImportKind, digest};

/// The fields that a product's row fills and a group heading leaves empty.
const PRODUCT_MARKS: [Field; 5] =
    [Field::Sku, Field::Barcode, Field::Unit, Field::Cost, Field::Price];

pub struct Survey {
    pub rows: u64,
    pub(super) formats: Formats,
    pub(super) families: Families,
    pub(super) groups: Groups,
    /// The number of cells that nearly every row has, if it is less than the header's.
    pub(super) usual_width: Option<usize>,
    /// Nearly every row has three cells filled, so that one alone is a heading.
    pub(super) has_full_rows: bool,
    pub(super) last_line: u64,
}

impl Survey {
    pub fn new(table: &Table, words: &Words, options: &ImportOptions) -> Result<Self, ImportError> {
        Self::of_at_most(MAX_ROWS, table, words, options)
    }

    pub fn of_at_most(
        most_rows: u64,
        table: &Table,
        words: &Words,
        options: &ImportOptions,
    ) -> Result<Self, ImportError> {
        let (mut formats, mut families) = (FormatSurvey::new(table), FamilySurvey::default());
        let (mut rows, mut narrowest, mut last_line) = (0, table.header.width, 0);
        let (mut widths, mut rows_of_two) = (BTreeMap::<usize, u64>::new(), 0);
        table.each(|record| {
            rows += 1;
            if rows > most_rows {
                return Err(ImportError::TooManyRows);
            }
            let cells = Cells::new(record, &table.mapping.columns);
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
            families.see(cells, table);
            *widths.entry(record.len().min(table.header.width)).or_default() += 1;
            rows_of_two += u64::from(record.filled() == 2);
            last_line = record.line;
            Ok(ControlFlow::Continue(()))
        })?;
        if rows == 0 {
            return Err(ImportError::Content(
                "The file has a header but no rows, so the stock was left as it is. Export it again."
                    .to_owned(),
            ));
        }
        let formats = formats.decide(table, options)?;
        let is_usual = |(width, count): &(usize, u64)| {
            *width < table.header.width && count * 5 >= rows * 4 && rows >= 50
        };
        // A system's own export says in its columns which rows belong together.
        let is_plain = options.kind != ImportKind::Sales
            && table.mapping.layout.name.is_none()
            && rows <= groups::MOST_ROWS as u64;
        Ok(Self {
            rows,
            groups: if is_plain { find_groups(table, &formats, words)? } else { Groups::default() },
            formats,
            families: families.finish(table)?,
            usual_width: widths
                .into_iter()
                .find(is_usual)
                .map(|(width, _)| width)
                .filter(|_| is_plain),
            has_full_rows: is_plain && table.header.names.len() > 2 && rows_of_two * 10 < rows,
            last_line,
        })
    }
}

fn find_groups(table: &Table, formats: &Formats, words: &Words) -> Result<Groups, ImportError> {
    let columns = &table.mapping.columns;
    let label = columns.get(Field::Name).or(columns.get(Field::Sku)).unwrap_or_default();
    let has_marks =
        columns.has(Field::Name) && PRODUCT_MARKS.iter().any(|field| columns.has(*field));
    let (mut rows, mut stated) = (Vec::new(), None);
    table.each(|record| {
        let (cells, amounts) =
            (Cells::new(record, columns), Amounts::of(record, table, formats, words));
        if totals::is_labelled(cells, words) {
            stated = amounts.quantity.or(stated);
        } else {
            // A heading may stand in the column of codes, with no name beside it.
            let is_marked = (cells.has(Field::Name) || cells.has_option())
                && PRODUCT_MARKS.iter().any(|it| cells.has(*it));
            rows.push(groups::Row {
                line: record.line,
                depth: usize::from(record.depth) * 100 + record.leading_spaces(label),
                is_bare: has_marks && !is_marked,
                label: digest(record.get(label)),
                amounts,
            });
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(groups::find(&rows, stated))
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
