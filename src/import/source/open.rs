//! Choosing the delimiter or the sheet: whichever gives the best header.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16LE, WINDOWS_1252};

use super::delimited::{DELIMITERS, Delimited, detect_encoding};
use super::spool::Spool;
use super::workbook::Workbook;
use super::{Record, Rows, Table, Visit};
use crate::import::columns::{Header, Mapping, Vocabulary};
use crate::import::report::Source;
use crate::import::values::{clean, quoted, word};
use crate::import::{ImportError, ImportOptions, MAX_BYTES};

/// The header is looked for in this many rows.
const SAMPLE_ROWS: usize = 60;

const NOT_A_TABLE: &str = "The file is neither a text table nor a workbook. Export the stock as \
                           CSV or .xlsx; if it is text in UTF-16, add --encoding utf-16.";

impl Table {
    pub fn open(
        path: &Path,
        vocabulary: &Vocabulary,
        options: &ImportOptions,
    ) -> Result<Self, ImportError> {
        let failed = |source| ImportError::Open { path: quoted_path(path), source };
        let metadata = path.metadata().map_err(failed)?;
        if !metadata.is_file() {
            return Err(failed(std::io::Error::other("it is a folder or a pipe, not a file")));
        }
        if metadata.len() > MAX_BYTES {
            return Err(ImportError::TooLarge);
        }
        let mut start = Vec::new();
        File::open(path).map_err(failed)?.take(8).read_to_end(&mut start)?;
        let mut table = match Workbook::open(path, &start)? {
            Some(book) => Self::from_workbook(book, vocabulary, options)?,
            None => Self::from_text(path, vocabulary, options)?,
        };
        table.source.header_line = Some(table.header.line).filter(|&line| line > 0);
        table.source.layout.clone_from(&table.mapping.layout.name);
        Ok(table)
    }

    fn from_text(
        path: &Path,
        vocabulary: &Vocabulary,
        options: &ImportOptions,
    ) -> Result<Self, ImportError> {
        let encoding =
            options.encoding.map_or_else(|| detect_encoding(path), |given| Ok(given.0))?;
        let mut best: Option<(Delimited, Header)> = None;
        let mut failure = None;
        for delimiter in DELIMITERS {
            let text = Delimited { path: path.to_owned(), encoding, delimiter };
            let (rows, outcome) = sample(|visit| text.each(visit));
            // A fault below the header is met again, under the right delimiter.
            failure = failure.or(outcome.err());
            let nuls = |row: &Record| row.iter().any(|cell| cell.contains('\0'));
            let binary = rows.iter().any(Record::is_binary) || rows.first().is_some_and(nuls);
            let header = Header::find(rows, vocabulary, &options.map);
            if binary && !header.as_ref().is_some_and(|header| header.score.usable) {
                failure = Some(ImportError::Content(NOT_A_TABLE.to_owned()));
            } else if let Some(header) = header
                && best.as_ref().is_none_or(|(_, best)| header.score > best.score)
            {
                best = Some((text, header));
            }
        }
        let (text, header) = match (best, failure) {
            (Some(best), failure) if best.1.score.usable || failure.is_none() => best,
            (_, failure) => return Err(failure.unwrap_or_else(empty)),
        };
        let mut mapping = Mapping::new(&header, vocabulary, &options.map)?;
        if options.encoding.is_none() && ![UTF_8, UTF_16LE, WINDOWS_1252].contains(&encoding) {
            mapping.warnings.push(format!(
                "The text seems to be in {}. If letters look wrong, save the file as UTF-8, or \
                 name its encoding with --encoding.",
                encoding.name()
            ));
        }
        let source = Source {
            format: if text.delimiter == b'\t' { "tsv" } else { "csv" },
            encoding: Some(encoding.name()),
            delimiter: Some(text.delimiter.into()),
            ..Source::default()
        };
        Ok(Self { rows: Rows::Text(text), source, header, mapping })
    }

    fn from_workbook(
        mut book: Workbook,
        vocabulary: &Vocabulary,
        options: &ImportOptions,
    ) -> Result<Self, ImportError> {
        let mut best: Option<(String, Header)> = None;
        let mut usable = Vec::new();
        for sheet in candidate_sheets(&book, options.sheet.as_deref())? {
            let (rows, outcome) = sample(|visit| book.each(&sheet, visit));
            outcome?;
            let Some(header) = Header::find(rows, vocabulary, &options.map) else { continue };
            let rank = |h: &Header| (h.score.usable && !h.sample.is_empty(), h.score);
            if rank(&header).0 {
                usable.push(sheet.clone());
            }
            if best.as_ref().is_none_or(|(_, best)| rank(&header) > rank(best)) {
                best = Some((sheet, header));
            }
        }
        let (sheet, header) = best.ok_or_else(empty)?;
        let mut mapping = Mapping::new(&header, vocabulary, &options.map)?;
        usable.retain(|name| *name != sheet);
        if !usable.is_empty() {
            mapping.warnings.push(format!(
                "Only the sheet {} was read, though there seems to be stock in {} too. To read \
                 another, use --sheet NAME.",
                quoted(&sheet),
                list(&usable)
            ));
        }
        let labels = mapping.pairs().into_iter().filter(|(field, _)| !field.is_number());
        let labels: Vec<_> = labels.map(|(_, column)| column).collect();
        let spool = Spool::new(&mut book, &sheet, header.width, &labels)?;
        let sheet = Some(clean(&sheet).into_owned());
        let source = Source { format: book.format(), sheet, ..Source::default() };
        Ok(Self { rows: Rows::Sheet(spool), source, header, mapping })
    }
}

fn candidate_sheets(book: &Workbook, wanted: Option<&str>) -> Result<Vec<String>, ImportError> {
    let sheets = book.sheets();
    let Some(wanted) = wanted else {
        return Ok(sheets.into_iter().filter(|sheet| sheet.1).map(|sheet| sheet.0).collect());
    };
    let names: Vec<_> = sheets.into_iter().map(|(name, _)| name).collect();
    match names.iter().find(|name| word(name) == word(wanted)) {
        Some(name) => Ok(vec![name.clone()]),
        None => Err(ImportError::Content(format!(
            "The workbook has no sheet {}. Its sheets are: {}.",
            quoted(wanted),
            list(&names)
        ))),
    }
}

/// The first rows, and whether reading them ended well.
fn sample(
    each: impl FnOnce(Visit) -> Result<(), ImportError>,
) -> (Vec<Record>, Result<(), ImportError>) {
    let mut rows = Vec::new();
    let outcome = each(&mut |record| {
        rows.push(record.sample());
        Ok(if rows.len() < SAMPLE_ROWS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        })
    });
    (rows, outcome)
}

fn empty() -> ImportError {
    ImportError::Content("The file is empty. Export it again.".to_owned())
}

fn list(sheets: &[String]) -> String {
    sheets.iter().take(20).map(|name| quoted(name)).collect::<Vec<_>>().join(", ")
}

fn quoted_path(path: &Path) -> String {
    format!("\"{}\"", crate::text::printable(&path.to_string_lossy()))
}
