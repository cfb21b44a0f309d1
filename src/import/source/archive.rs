//! Checks on a zipped workbook, made before any of it is held in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::workbook::MAX_LOADED_CELLS;
use crate::import::{ImportError, MAX_BYTES};

pub enum Packed {
    Xlsx,
    Xlsb,
    Ods,
}

pub fn inspect(path: &Path) -> Result<Packed, ImportError> {
    let file = BufReader::new(File::open(path)?);
    let mut archive = ZipArchive::new(file).map_err(ImportError::damaged)?;
    let mut left = MAX_BYTES;
    let mut packed = None;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(ImportError::damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        if name.ends_with("workbook.xml") {
            packed = Some(Packed::Xlsx);
        } else if name.ends_with("workbook.bin") {
            packed = Some(Packed::Xlsb);
        } else if name == "content.xml" {
            packed = Some(Packed::Ods);
        }
        if part.size() > left {
            return Err(ImportError::TooLarge);
        }
        // The stated size may be false. Unpacking also verifies the checksum.
        let size = io::copy(&mut (&mut part).take(left + 1), &mut io::sink());
        left =
            left.checked_sub(size.map_err(ImportError::damaged)?).ok_or(ImportError::TooLarge)?;
    }
    if let Some(Packed::Ods) = packed {
        let content = archive.by_name("content.xml").map_err(ImportError::damaged)?;
        check_extent(BufReader::new(content))?;
    }
    packed.ok_or_else(|| {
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
            return Err(ImportError::Content(format!(
                "The sheets span over {} million cells, the limit for an .ods file. Delete any \
                 stray cell far from the table, or save it as .xlsx or CSV.",
                MAX_LOADED_CELLS / 1_000_000
            )));
        }
    }
}

fn repeats(tag: &BytesStart, name: &str) -> usize {
    let attribute = tag.try_get_attribute(name).ok().flatten();
    attribute.and_then(|attribute| attribute.value.parse().ok()).unwrap_or(1)
}
