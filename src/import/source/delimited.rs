//! CSV and its relatives.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::StringRecord;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Record, Visit};
use crate::import::ImportError;

pub const DELIMITERS: [u8; 4] = *b",;\t|";

const LONGEST_RECORD: usize = 4 << 20;

/// Appended to the text, since the CSV reader does not say how its input ended: this arrives as
/// a row of its own, at the end of an unterminated row, or inside an open quote.
const END: &str = "\u{fdd0}\n";
const END_MARK: char = '\u{fdd0}';

#[derive(Debug, Clone)]
pub struct Delimited {
    pub path: PathBuf,
    pub encoding: &'static Encoding,
    pub delimiter: u8,
}

pub fn detect_encoding(path: &Path) -> io::Result<&'static Encoding> {
    let mut file = File::open(path)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut chunk = vec![0; 1 << 16];
    // The detector skips ASCII quickly, and is slow on what follows.
    let mut chunks_left = 2;
    let mut first = true;
    while chunks_left > 0 {
        let length = file.read(&mut chunk)?;
        if let Some((encoding, _)) = Encoding::for_bom(&chunk[..length]).filter(|_| first) {
            return Ok(encoding);
        }
        first = false;
        chunks_left -= usize::from(detector.feed(&chunk[..length], length == 0));
        if length == 0 {
            break;
        }
    }
    Ok(detector.guess(None, Utf8Detection::Allow))
}

impl Delimited {
    pub fn each(&self, visit: Visit) -> Result<(), ImportError> {
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(self.encoding))
            .bom_override(true)
            .strip_bom(true)
            .build(File::open(&self.path)?);
        let lines = Lines { text: text.chain(END.as_bytes()), after_return: false, in_record: 0 };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(1 << 16)
            .from_reader(lines);
        let mut record = Record::default();
        loop {
            let next_line = reader.position().line();
            match reader.read_record(&mut record.cells) {
                Ok(true) => reader.get_mut().in_record = 0,
                Ok(false) => return Ok(()),
                Err(_) if reader.get_ref().in_record > LONGEST_RECORD => {
                    return Err(ImportError::Content(format!(
                        "The row at line {next_line} is over {} MB long. Check that this is a \
                         table, and look there for a quote (\") that is never closed.",
                        LONGEST_RECORD >> 20
                    )));
                }
                Err(error) => return Err(io::Error::from(error).into()),
            }
            let text = record.cells.as_slice();
            let breaks = text.bytes().filter(|&b| b == b'\n').count() as u64;
            if text.ends_with(END) {
                return Err(ImportError::Content(format!(
                    "The file ends inside a quote (\") that opens in the row at line {}. It was \
                     cut off, or the quote is a stray one: export it again, or remove the quote.",
                    reader.position().line() - breaks
                )));
            }
            // The position before a row is that of any empty lines above it.
            record.line = reader.position().line().saturating_sub(breaks + 1);
            record.unterminated = text.ends_with(END_MARK);
            if record.unterminated {
                let cells = record.cells.iter().map(|cell| cell.trim_end_matches(END_MARK));
                record.cells = cells.collect();
            }
            if record.cells.as_slice().contains(" \"") {
                record.cells = self.unquote_padded(&record.cells);
            }
            record.width = record.len();
            if !record.is_blank() && visit(&record)? == ControlFlow::Break(()) {
                return Ok(());
            }
        }
    }

    /// In `a, "b, c"` the space hides the quote from the CSV reader, which then splits the cell.
    fn unquote_padded(&self, cells: &StringRecord) -> StringRecord {
        let cells: Vec<_> = cells.iter().collect();
        let mut joined = StringRecord::new();
        let mut at = 0;
        while let Some(&cell) = cells.get(at) {
            let opens = cell.starts_with(' ') && cell.trim_start().starts_with('"');
            let mut quotes = 0;
            let closes = |cell: &&str| {
                quotes += cell.matches('"').count();
                quotes % 2 == 0
            };
            let more = if opens { cells[at..].iter().take(100).position(closes) } else { None };
            let text =
                cells[at..=at + more.unwrap_or(0)].join(&char::from(self.delimiter).to_string());
            match text.trim().strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
                Some(inner) if more.is_some() => {
                    joined.push_field(&inner.replace("\"\"", "\""));
                    at += more.unwrap_or(0);
                }
                _ => joined.push_field(cell),
            }
            at += 1;
        }
        joined
    }

    /// Whether a cell holds what were meant as rows, between two stray quotes.
    pub fn swallowed_rows(&self, record: &Record, width: usize) -> bool {
        if width < 2 || !record.cells.as_slice().contains('\n') {
            return false;
        }
        let delimiter = char::from(self.delimiter);
        let text = record.cells.iter().collect::<Vec<_>>().join(&delimiter.to_string());
        text.split('\n').all(|line| line.matches(delimiter).count() == width - 1)
    }
}

/// Turns every kind of line end into `\n`, so that lines can be counted, and bounds a row.
struct Lines<R> {
    text: R,
    after_return: bool,
    in_record: usize,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if self.in_record > LONGEST_RECORD {
                return Err(io::ErrorKind::InvalidData.into());
            }
            let length = self.text.read(buffer)?;
            let mut kept = 0;
            for at in 0..length {
                let byte = buffer[at];
                if !(byte == b'\n' && self.after_return) {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.after_return = byte == b'\r';
            }
            self.in_record += kept;
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}
