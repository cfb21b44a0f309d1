//! Excel and OpenDocument workbooks, read cell by cell.

use std::borrow::Cow;
use std::fs::File;
use std::io::BufReader;
use std::ops::ControlFlow;
use std::path::Path;

use calamine::{
    Data, DataRef, Dimensions, Ods, Reader, SheetType, SheetVisible, Sheets, Style, Xls,
    XlsOptions, Xlsb, Xlsx,
};

use super::archive::{self, Packed};
use super::record::MAX_COLUMNS;
use super::{Record, Visit};
use crate::import::ImportError;

/// The older formats are loaded whole, with the empty cells between those in use.
pub const MAX_LOADED_CELLS: usize = 6_000_000;

pub struct Workbook(Sheets<BufReader<File>>);

impl Workbook {
    /// By content, since an upload has no name and an ".xls" is often text. `None` for text.
    pub fn open(path: &Path, start: &[u8]) -> Result<Option<Self>, ImportError> {
        let file = BufReader::new(File::open(path)?);
        let sheets = if start.starts_with(b"PK\x03\x04") {
            match archive::inspect(path)? {
                Packed::Xlsx => Sheets::Xlsx(Xlsx::new(file).map_err(ImportError::damaged)?),
                Packed::Xlsb => Sheets::Xlsb(Xlsb::new(file).map_err(ImportError::damaged)?),
                Packed::Ods => Sheets::Ods(Ods::new(file).map_err(ImportError::damaged)?),
            }
        } else if start.starts_with(b"\xd0\xcf\x11\xe0") {
            let mut options = XlsOptions::default();
            options.max_cells = MAX_LOADED_CELLS;
            Sheets::Xls(Xls::new_with_options(file, options).map_err(ImportError::damaged)?)
        } else {
            return Ok(None);
        };
        Ok(Some(Self(sheets)))
    }

    pub fn format(&self) -> &'static str {
        match self.0 {
            Sheets::Xls(_) => "xls",
            Sheets::Xlsx(_) => "xlsx",
            Sheets::Xlsb(_) => "xlsb",
            Sheets::Ods(_) => "ods",
        }
    }

    /// Each sheet of cells, and whether it is visible.
    pub fn sheets(&self) -> Vec<(String, bool)> {
        let sheets = self.0.sheets_metadata().iter().filter(|s| s.typ == SheetType::WorkSheet);
        sheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect()
    }

    pub fn merged_cells(&mut self, sheet: &str) -> Result<Vec<Dimensions>, ImportError> {
        match &mut self.0 {
            Sheets::Xls(book) => {
                book.merge_cells_by_sheet_name(sheet).map_err(ImportError::damaged)
            }
            Sheets::Xlsx(book) => {
                book.merge_cells_by_sheet_name(sheet).map_err(ImportError::damaged)
            }
            Sheets::Xlsb(book) => {
                book.merge_cells_by_sheet_name(sheet).map_err(ImportError::damaged)
            }
            Sheets::Ods(_) => Ok(Vec::new()),
        }
    }

    pub fn each(&mut self, sheet: &str, visit: Visit) -> Result<(), ImportError> {
        let mut rows = Rows { record: Record::default(), visit, stopped: false };
        match &mut self.0 {
            Sheets::Xlsx(book) => {
                let mut cells = book.worksheet_cells_reader(sheet).map_err(ImportError::damaged)?;
                let widths: Vec<_> = cells.styles().iter().map(padded_width).collect();
                while !rows.stopped
                    && let Some((cell, style)) =
                        cells.next_cell_with_style_id().map_err(ImportError::damaged)?
                {
                    let width = widths.get(style).copied().unwrap_or_default();
                    rows.add(cell.get_position(), cell.get_value(), width)?;
                }
            }
            Sheets::Xlsb(book) => {
                let mut cells = book.worksheet_cells_reader(sheet).map_err(ImportError::damaged)?;
                while !rows.stopped
                    && let Some(cell) = cells.next_cell().map_err(ImportError::damaged)?
                {
                    rows.add(cell.get_position(), cell.get_value(), 0)?;
                }
            }
            book => {
                let range = book.worksheet_range(sheet).map_err(ImportError::damaged)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    rows.add((top + row as u32, left + column as u32), &borrowed(value), 0)?;
                }
            }
        }
        rows.flush()
    }
}

/// Gathers cells into rows.
struct Rows<'v> {
    record: Record,
    visit: Visit<'v>,
    stopped: bool,
}

impl Rows<'_> {
    fn add(&mut self, at: (u32, u32), value: &DataRef, width: usize) -> Result<(), ImportError> {
        let (line, column) = (u64::from(at.0) + 1, at.1 as usize);
        if matches!(value, DataRef::Empty) || column >= MAX_COLUMNS {
            return Ok(());
        }
        if line != self.record.line {
            self.flush()?;
            self.record.line = line;
        }
        if column < self.record.len() {
            return Err(ImportError::damaged("its cells are out of order"));
        }
        while self.record.len() < column {
            self.record.push("", false);
        }
        let is_number = matches!(value, DataRef::Int(_) | DataRef::Float(_));
        self.record.push(&text(value, width), is_number);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), ImportError> {
        if !self.stopped && !self.record.is_blank() {
            self.stopped = (self.visit)(&self.record)? == ControlFlow::Break(());
        }
        self.record.clear();
        Ok(())
    }
}

/// The format `00000` shows 17 as 00017, which is the code that people know.
fn padded_width(style: &Style) -> usize {
    let code = style.number_format.as_ref().map(|format| &format.format_code);
    code.filter(|code| code.len() < 30 && code.bytes().all(|b| b == b'0')).map_or(0, String::len)
}

fn text<'v>(value: &'v DataRef, width: usize) -> Cow<'v, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.into()
        }
        DataRef::Int(number) => format!("{number:0width$}").into(),
        // A spreadsheet keeps 15 digits: a longer code has lost some, and should look like it.
        DataRef::Float(number) if number.abs() >= 1e15 => {
            format!("{number:E}").replace('E', "E+").into()
        }
        DataRef::Float(number) if number.fract() == 0.0 => {
            format!("{:0width$}", *number as i64).into()
        }
        // The same 15 digits make 0.1 + 0.2 come out as 0.3.
        DataRef::Float(number) if number.abs() < 1e-12 => "0".into(),
        DataRef::Float(number) => {
            format!("{number:.14e}").parse().unwrap_or(*number).to_string().into()
        }
        DataRef::Bool(flag) => flag.to_string().into(),
        DataRef::DateTime(moment) => {
            moment.as_datetime().map_or("#DATE".into(), |moment| moment.date().to_string().into())
        }
        DataRef::Error(error) => error.to_string().into(),
    }
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::Empty => DataRef::Empty,
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            DataRef::SharedString(text)
        }
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::Bool(flag) => DataRef::Bool(*flag),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::Error(error) => DataRef::Error(error.clone()),
    }
}
