//! Whether "1,000" is one or a thousand, and 01/02 in January or February: decided per column.

use std::collections::BTreeMap;

use super::cells::number;
use crate::import::columns::{Field, Words};
use crate::import::source::{Record, Table};
use crate::import::values::{Date, DateOrder, DecimalMark, Number, quoted};
use crate::import::{ImportError, ImportOptions};
use crate::inventory::ImportKind;
use crate::inventory::{Advice, Remedy};

/// What a column's cells prove, and the first one that could be read either way.
#[derive(Debug)]
struct Evidence<T> {
    proven: Vec<T>,
    in_doubt: Option<(u64, String)>,
}

impl<T: PartialEq> Evidence<T> {
    fn new() -> Self {
        Self { proven: Vec::new(), in_doubt: None }
    }

    fn prove(&mut self, format: Option<T>) {
        let news = format.filter(|format| !self.proven.contains(format));
        self.proven.extend(news);
    }

    fn doubt(&mut self, line: u64, text: &str) {
        self.in_doubt.get_or_insert_with(|| (line, text.to_owned()));
    }
}

pub struct FormatSurvey {
    numbers: Vec<(Field, usize, Evidence<DecimalMark>)>,
    /// A file writes all of its dates in one order, so its columns are judged together.
    dates: (Vec<usize>, Evidence<DateOrder>),
    /// The column of the first date that could be read either way.
    doubted_column: usize,
}

#[derive(Debug, Default)]
pub struct Formats {
    marks: BTreeMap<usize, DecimalMark>,
    pub date_order: Option<DateOrder>,
    pub warnings: Vec<Advice>,
}

impl Formats {
    pub fn mark(&self, column: usize) -> DecimalMark {
        self.marks.get(&column).copied().unwrap_or(DecimalMark::Point)
    }
}

impl FormatSurvey {
    pub fn new(table: &Table) -> Self {
        let numbers = table.mapping.pairs().into_iter().filter(|(field, _)| field.is_number());
        let dates = [Field::Updated, Field::Expires].map(|field| table.mapping.columns.get(field));
        Self {
            numbers: numbers.map(|(field, column)| (field, column, Evidence::new())).collect(),
            dates: (dates.into_iter().flatten().collect(), Evidence::new()),
            doubted_column: 0,
        }
    }

    pub fn see(&mut self, record: &Record, words: &Words) {
        for (field, column, evidence) in &mut self.numbers {
            let text = record.get(*column);
            if record.is_number(*column) || !text.contains(['.', ',']) {
                continue;
            }
            match number(record, *column, *field, words) {
                Some(number) if number.ambiguous => evidence.doubt(record.line, text),
                number => evidence.prove(number.and_then(|number| number.mark)),
            }
        }
        let (columns, evidence) = &mut self.dates;
        for column in columns {
            match Date::read(record.get(*column), words) {
                Some(Date::Known(_, order)) => evidence.prove(order),
                Some(Date::Either { has_points: false, .. }) if evidence.in_doubt.is_none() => {
                    self.doubted_column = *column;
                    evidence.doubt(record.line, record.get(*column));
                }
                _ => {}
            }
        }
    }

    pub fn decide(self, table: &Table, options: &ImportOptions) -> Result<Formats, ImportError> {
        let mut formats = Formats { date_order: options.date_order, ..Formats::default() };
        let mut elsewhere = Evidence::new();
        let proofs = self.numbers.iter().flat_map(|(_, _, evidence)| &evidence.proven);
        proofs.for_each(|&mark| elsewhere.prove(Some(mark)));

        for (_, column, evidence) in &self.numbers {
            let Some((line, text)) = &evidence.in_doubt else { continue };
            let Some(number) = Number::read(text) else { continue };
            let doubt = format!(
                "Line {line}: {} in {} is ambiguous: it could be {} or {}",
                quoted(text),
                quoted(&table.header.label(*column)),
                number.value(DecimalMark::Point),
                number.value(DecimalMark::Comma),
            );
            let mark = match (options.decimal, &evidence.proven[..]) {
                (Some(mark), _) | (None, &[mark]) => mark,
                _ => {
                    let (mark, why) = likely_mark(&elsewhere.proven, &number, table)
                        .ok_or_else(|| undecided(&doubt))?;
                    let lead = format!(
                        "{doubt}. It was read as {}, {why}. If that is wrong, use",
                        number.value(mark)
                    );
                    let remedy = Remedy::new("decimal", &[mark.other().name()]);
                    formats.warnings.push(Advice::ending_in(lead, remedy));
                    mark
                }
            };
            formats.marks.insert(*column, mark);
        }

        if let (None, (_, evidence), column) = (options.date_order, self.dates, self.doubted_column)
        {
            let remedy = Remedy::new("dateOrder", &["dmy", "mdy"]);
            match (&evidence.proven[..], evidence.in_doubt) {
                (&[order], _) => formats.date_order = Some(order),
                (_, Some((line, text))) if options.kind == ImportKind::Sales => {
                    let lead = format!(
                        "Line {line}: the date {} is ambiguous, with the day or the month first, and the \
                         rest of the file does not settle it. Use",
                        quoted(&text)
                    );
                    let advice = Advice::ending_in(lead, remedy).over_http("dateOrder=dmy");
                    return Err(ImportError::Unclear(advice));
                }
                (_, Some((line, text))) => {
                    let lead = format!(
                        "Line {line}: the date {} in {} is ambiguous, with the day or the month first, \
                     so such dates were left out. Use",
                        quoted(&text),
                        quoted(&table.header.label(column)),
                    );
                    formats.warnings.push(Advice::ending_in(lead, remedy));
                }
                _ => {}
            }
        }
        Ok(formats)
    }
}

/// A hint from outside the column, and the reason to give for it.
fn likely_mark(
    elsewhere: &[DecimalMark],
    number: &Number,
    table: &Table,
) -> Option<(DecimalMark, &'static str)> {
    match (elsewhere, table.source.delimiter) {
        (&[mark], _) => Some((mark, "like the numbers in other columns")),
        ([], Some(',')) => Some((DecimalMark::Point, "as is usual in a file with commas")),
        // Only a comma is evidence here: files with semicolons often have decimal points too.
        ([], Some(';')) if number.mark == Some(DecimalMark::Comma) => {
            Some((DecimalMark::Comma, "as is usual in a file with semicolons"))
        }
        _ => None,
    }
}

fn undecided(doubt: &str) -> ImportError {
    let lead =
        format!("{doubt}, and the rest of the file does not settle it. Name the decimal mark with");
    let advice = Advice::ending_in(lead, Remedy::new("decimal", &["point", "comma"]));
    ImportError::Unclear(advice.over_http("decimal=point"))
}
