//! Checks on a zipped workbook, made before any of it is held in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::Format;
use super::cells::{MAX_LOADED_CELLS, too_many_cells};
use crate::import::{ImportError, MAX_BYTES};

pub type Archive = ZipArchive<BufReader<File>>;

pub fn open(path: &Path) -> Result<Archive, ImportError> {
    ZipArchive::new(BufReader::new(File::open(path)?)).map_err(ImportError::damaged)
}

/// Scans the XML written to it for outlines and merged cells. Without any, no sheet is read twice.
#[derive(Default)]
struct LayoutScanner {
    found: bool,
    /// The end of the last piece, since a word may straddle two.
    tail: Vec<u8>,
}

impl Write for LayoutScanner {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.tail.extend(bytes);
        let has = |word: &str| memchr::memmem::find(&self.tail, word.as_bytes()).is_some();
        self.found |=
            has("mergeCell ") || ('1'..='7').any(|level| has(&format!("outlineLevel=\"{level}")));
        self.tail.drain(..self.tail.len().saturating_sub(16));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The format, and whether any sheet has an outline or merged cells.
pub fn inspect(path: &Path) -> Result<(Format, bool), ImportError> {
    let (mut archive, mut marks) = (open(path)?, LayoutScanner::default());
    let mut left = MAX_BYTES;
    let mut packed = None;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(ImportError::damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        if name.ends_with("workbook.xml") {
            packed = Some(Format::Xlsx);
        } else if name.ends_with("workbook.bin") {
            packed = Some(Format::Xlsb);
        } else if name == "content.xml" {
            packed = Some(Format::Ods);
        }
        if part.size() > left {
            return Err(ImportError::TooLarge);
        }
        // The stated size may be false. Unpacking also verifies the checksum.
        let size = io::copy(&mut (&mut part).take(left + 1), &mut marks);
        left =
            left.checked_sub(size.map_err(ImportError::damaged)?).ok_or(ImportError::TooLarge)?;
    }
    if let Some(Format::Ods) = packed {
        let content = archive.by_name("content.xml").map_err(ImportError::damaged)?;
        check_extent(BufReader::new(content))?;
    }
    packed.map(|format| (format, marks.found)).ok_or_else(|| {
        let remedy = "Unpack it, or export the sheet as CSV or .xlsx, and import that file.";
        ImportError::Content(format!("The file is a zip archive, not a workbook. {remedy}"))
    })
}

/// OpenDocument sheets are loaded as full rectangles, and one cell can stand for millions.
fn check_extent(content: impl BufRead) -> Result<(), ImportError> {
    let mut xml = quick_xml::Reader::from_reader(content);
    let mut buffer = Vec::new();
    let [mut earlier, mut rows, mut columns, mut height, mut width] = [0_usize; 5];
    loop {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer).map_err(ImportError::damaged)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(()),
            _ => continue,
        };
        match tag.name().as_ref() {
            "table:table" => {
                earlier += height * width;
                [rows, height, width] = [0; 3];
            }
            "table:table-row" => {
                rows = rows.saturating_add(repeats(&tag, "table:number-rows-repeated"));
                columns = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                columns = columns.saturating_add(repeats(&tag, "table:number-columns-repeated"));
                let mut names = tag.attributes().flatten().map(|attribute| attribute.key.0);
                if names.any(|name| name.starts_with("office:") || name == "table:formula") {
                    (height, width) = (rows, width.max(columns));
                }
            }
            _ => {}
        }
        if height.saturating_mul(width).saturating_add(earlier) > MAX_LOADED_CELLS {
            return Err(too_many_cells(Format::Ods));
        }
    }
}

fn repeats(tag: &BytesStart, name: &str) -> usize {
    let attribute = tag.try_get_attribute(name).ok().flatten();
    attribute.and_then(|attribute| attribute.value.parse().ok()).unwrap_or(1)
}
