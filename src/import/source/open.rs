//! Opening a file. For text, the delimiter is whichever gives the best header.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16LE, WINDOWS_1252};

use super::delimited::{DELIMITERS, Delimited, detect_encoding};
use super::workbook::Book;
use super::{Record, Rows, Table, Visit};
use crate::import::columns::{Header, Hints, Mapping};
use crate::import::report::Source;
use crate::import::{ImportError, MAX_BYTES};
use crate::inventory::{Advice, Remedy};

/// The header and the columns are judged by this much of a file.
const SAMPLE_ROWS: usize = 250;
const SAMPLE_BYTES: usize = 1 << 20;

const NOT_A_TABLE: &str = "The file is neither a text table nor a workbook. Export the stock as \
                           CSV or .xlsx; if it is text in UTF-16, say so with";

impl Table {
    pub fn open(path: &Path, hints: Hints) -> Result<Self, ImportError> {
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
        let is_workbook = Book::starts_with(&start);
        let mut table = if is_workbook {
            Self::from_workbook(path, hints)?
        } else {
            Self::from_text(path, hints)?
        };
        table.source.header_line = Some(table.header.line).filter(|&line| line > 0);
        table.source.layout.clone_from(&table.mapping.layout.name);
        Ok(table)
    }

    fn from_text(path: &Path, hints: Hints) -> Result<Self, ImportError> {
        let options = hints.options;
        let encoding =
            options.encoding.map_or_else(|| detect_encoding(path), |given| Ok(given.0))?;
        let mut best: Option<(Delimited, Header)> = None;
        let mut failure = None;
        for delimiter in DELIMITERS {
            let text = Delimited { path: path.to_owned(), encoding, delimiter };
            let (rows, outcome) = sample(|visit| text.each(visit));
            // Reported only if no delimiter gives a usable header, or else met again in the full read.
            failure = failure.or(outcome.err());
            let nuls = |row: &Record| row.iter().any(|cell| cell.contains('\0'));
            let binary = rows.iter().any(Record::is_binary) || rows.first().is_some_and(nuls);
            let header = Header::find(rows, hints);
            if binary && !header.as_ref().is_some_and(|header| header.score.usable) {
                let remedy = Remedy::new("encoding", &["utf-16"]);
                failure = Some(ImportError::Unclear(Advice::ending_in(NOT_A_TABLE, remedy)));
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
        let is_guess =
            options.encoding.is_none() && ![UTF_8, UTF_16LE, WINDOWS_1252].contains(&encoding);
        let guess = is_guess.then(|| guessed_encoding(encoding.name()));
        let mut mapping = Mapping::new(&header, hints)
            .map_err(|error| guess.iter().fold(error, |it, guess| it.after(guess.clone())))?;
        mapping.warnings.extend(guess);
        let source = Source {
            format: if text.delimiter == b'\t' { "tsv" } else { "csv" },
            encoding: Some(encoding.name()),
            delimiter: Some(text.delimiter.into()),
            ..Source::default()
        };
        Ok(Self { rows: Rows::Text(text), source, sheets: Vec::new(), header, mapping })
    }
}

pub(super) fn guessed_encoding(name: &str) -> Advice {
    let lead = format!(
        "The text seems to be in {name}. If letters look wrong, save the file as UTF-8, or name its \
         encoding with"
    );
    Advice::ending_in(lead, Remedy::new("encoding", &[]))
}

/// The first rows, and whether reading them ended well.
pub(super) fn sample(
    each: impl FnOnce(Visit) -> Result<(), ImportError>,
) -> (Vec<Record>, Result<(), ImportError>) {
    let (mut rows, mut bytes) = (Vec::new(), 0);
    let outcome = each(&mut |record| {
        let record = record.sample();
        bytes += record.bytes();
        rows.push(record);
        let has_room = rows.len() < SAMPLE_ROWS && bytes < SAMPLE_BYTES;
        Ok(if has_room { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    (rows, outcome)
}

pub(super) fn empty() -> ImportError {
    ImportError::Content("The file is empty. Export it again.".to_owned())
}

fn quoted_path(path: &Path) -> String {
    format!("\"{}\"", crate::text::printable(&path.to_string_lossy()))
}
