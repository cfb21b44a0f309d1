//! Copies a workbook's sheets out, cell by cell.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use calamine::{
    Data, DataRef, Ods, Reader, SheetType, SheetVisible, Sheets, Style, Xls, XlsError, XlsOptions,
    Xlsb, Xlsx,
};
use encoding_rs::Encoding;

use super::{Book, Format, Merge, Request, Sheet, archive, spool_path, xls, xlsx};
use crate::import::source::record::{LONGEST_CELL, MAX_COLUMNS};
use crate::import::source::sheets::list;
use crate::import::source::spool::SpoolWriter;
use crate::import::values::{quoted, word};
use crate::import::{ImportError, MAX_BYTES};
use crate::text::shorten;

/// The older formats are loaded whole, with the empty cells between those in use.
pub const MAX_LOADED_CELLS: usize = 6_000_000;
/// Without `--sheet`, only the active sheet and this many others are looked at.
const MOST_SHEETS: usize = 60;

type Workbook = Sheets<BufReader<File>>;
/// The level of each line that has one.
pub type Outline = HashMap<u64, u8>;

pub fn copy_sheets(request: &Request, folder: &Path) -> Result<Book, ImportError> {
    let path = Path::new(&request.path);
    let mut first = [0];
    File::open(path)?.read_exact(&mut first)?;
    let (format, has_marks) =
        if first == *b"P" { archive::inspect(path)? } else { (Format::Xls, false) };
    let mut extras =
        matches!(format, Format::Xls).then(|| xls::extras(path)).flatten().unwrap_or_default();
    let given = request.encoding.as_ref().and_then(|name| Encoding::for_label(name.as_bytes()));
    let mut book = open(path, format, given.or(extras.guessed_encoding))?;
    let mut zipped = matches!(format, Format::Xlsx).then(|| archive::open(path)).transpose()?;
    let (active, parts) = zipped.as_mut().map_or((extras.active, Vec::new()), xlsx::sheets);

    let (mut sheets, mut room) = (Vec::new(), MAX_BYTES);
    for (at, name) in choose(&book, request.sheet.as_deref(), active)? {
        let (outline, has_merges) = match (&mut zipped, parts.get(at)) {
            (Some(zipped), Some(Some(part))) if has_marks => xlsx::outline(zipped, part),
            (Some(_), _) => (Outline::new(), has_marks),
            (None, _) => {
                (extras.outlines.get_mut(at).map(std::mem::take).unwrap_or_default(), true)
            }
        };
        let writer = SpoolWriter::create(&spool_path(folder, sheets.len()))?;
        let mut rows =
            Rows { writer, outline, room: &mut room, line: 0, indent: None, cells: Vec::new() };
        let damage = match copy(&mut book, &name, &mut rows) {
            Err(ImportError::Content(damage)) => Some(damage),
            other => other.map(|()| None)?,
        };
        rows.writer.finish()?;
        let merges = if has_merges { merges(&mut book, &name) } else { Vec::new() };
        sheets.push(Sheet { name, is_active: at == active, merges, damage });
    }
    let guessed_encoding = extras.guessed_encoding.filter(|_| given.is_none());
    let visible = choose(&book, None, active)?.into_iter().map(|(_, name)| name).collect();
    Ok(Book {
        format,
        sheets,
        visible,
        guessed_encoding: guessed_encoding.map(|it| it.name().to_owned()),
    })
}

fn open(
    path: &Path,
    format: Format,
    encoding: Option<&'static Encoding>,
) -> Result<Workbook, ImportError> {
    let file = BufReader::new(File::open(path)?);
    Ok(match format {
        Format::Xlsx => Sheets::Xlsx(Xlsx::new(file).map_err(ImportError::damaged)?),
        Format::Xlsb => Sheets::Xlsb(Xlsb::new(file).map_err(ImportError::damaged)?),
        Format::Ods => Sheets::Ods(Ods::new(file).map_err(ImportError::damaged)?),
        Format::Xls => {
            let mut options = XlsOptions::default();
            options.max_cells = MAX_LOADED_CELLS;
            options.force_codepage = encoding.and_then(codepage::from_encoding);
            Sheets::Xls(Xls::new_with_options(file, options).map_err(|error| match error {
                XlsError::CellLimitExceeded { .. } => too_many_cells(format),
                other => ImportError::damaged(other),
            })?)
        }
    })
}

pub fn too_many_cells(format: Format) -> ImportError {
    ImportError::Content(format!(
        "The sheets span over {} million cells, the limit for an .{} file. Delete any stray cell \
         far from the table, or save it as .xlsx or CSV.",
        MAX_LOADED_CELLS / 1_000_000,
        format.name()
    ))
}

/// The positions and the names of the sheets to read.
fn choose(
    book: &Workbook,
    wanted: Option<&str>,
    active: usize,
) -> Result<Vec<(usize, String)>, ImportError> {
    let sheets =
        book.sheets_metadata().iter().enumerate().filter(|(_, it)| it.typ == SheetType::WorkSheet);
    let Some(wanted) = wanted else {
        let visible =
            sheets.filter(|(_, sheet)| sheet.visible == SheetVisible::Visible).enumerate();
        let read = visible.filter(|(count, (at, _))| *count < MOST_SHEETS || *at == active);
        return Ok(read.map(|(_, (at, sheet))| (at, sheet.name.clone())).collect());
    };
    let found = sheets.clone().find(|(_, sheet)| word(&sheet.name) == word(wanted));
    found.map(|(at, sheet)| vec![(at, sheet.name.clone())]).ok_or_else(|| {
        let names = list(sheets.map(|(_, sheet)| sheet.name.as_str()));
        ImportError::Content(format!(
            "The workbook has no sheet {}. Its sheets are: {names}.",
            quoted(wanted)
        ))
    })
}

fn merges(book: &mut Workbook, sheet: &str) -> Vec<Merge> {
    let areas = match book {
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(sheet).ok(),
        Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(sheet).ok(),
        Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(sheet).ok(),
        Sheets::Ods(_) => None,
    };
    let downward = areas.into_iter().flatten().filter(|area| area.end.0 > area.start.0);
    let line = |row: u32| u64::from(row) + 1;
    downward
        .map(|it| Merge {
            column: it.start.1 as usize,
            first: line(it.start.0),
            last: line(it.end.0),
        })
        .collect()
}

fn copy(book: &mut Workbook, sheet: &str, rows: &mut Rows) -> Result<(), ImportError> {
    match book {
        Sheets::Xlsx(book) => {
            let mut cells = book.worksheet_cells_reader(sheet).map_err(ImportError::damaged)?;
            let looks: Vec<_> = cells.styles().iter().map(CellStyle::of).collect();
            while let Some((cell, style)) =
                cells.next_cell_with_style_id().map_err(ImportError::damaged)?
            {
                rows.add(
                    cell.get_position(),
                    cell.get_value(),
                    looks.get(style).copied().unwrap_or_default(),
                )?;
            }
        }
        Sheets::Xlsb(book) => {
            let mut cells = book.worksheet_cells_reader(sheet).map_err(ImportError::damaged)?;
            while let Some(cell) = cells.next_cell().map_err(ImportError::damaged)? {
                rows.add(cell.get_position(), cell.get_value(), CellStyle::default())?;
            }
        }
        book => {
            let range = book.worksheet_range(sheet).map_err(ImportError::damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                rows.add(
                    (top + row as u32, left + column as u32),
                    &borrowed(value),
                    CellStyle::default(),
                )?;
            }
        }
    }
    rows.flush()
}

/// What matters of a cell's style.
#[derive(Clone, Copy, Default)]
struct CellStyle {
    width: usize,
    indent: u8,
}

impl CellStyle {
    fn of(style: &Style) -> Self {
        let indent = style.alignment.as_ref().and_then(|alignment| alignment.indent);
        Self { width: padded_width(style), indent: indent.unwrap_or_default() }
    }
}

/// Gathers cells into rows.
struct Rows<'r> {
    writer: SpoolWriter,
    outline: Outline,
    /// How much more text the workbook may have. One shared string can fill any number of cells.
    room: &'r mut u64,
    line: u64,
    /// Of the row's first text.
    indent: Option<u8>,
    /// Each one's column, whether it is a number, and its text.
    cells: Vec<(usize, bool, String)>,
}

impl Rows<'_> {
    fn add(&mut self, at: (u32, u32), value: &DataRef, look: CellStyle) -> Result<(), ImportError> {
        let (line, column) = (u64::from(at.0) + 1, at.1 as usize);
        let text = text(value, look.width);
        if text.is_empty() || column >= MAX_COLUMNS {
            return Ok(());
        }
        if line != self.line {
            self.flush()?;
            self.line = line;
        }
        if self.cells.last().is_some_and(|(last, ..)| column <= *last) {
            return Err(ImportError::damaged("its cells are out of order"));
        }
        let is_number = matches!(value, DataRef::Int(_) | DataRef::Float(_));
        self.indent = self.indent.or((!is_number).then_some(look.indent));
        self.cells.push((column, is_number, shorten(&text, LONGEST_CELL).into_owned()));
        Ok(())
    }

    fn flush(&mut self) -> Result<(), ImportError> {
        let indent = self.indent.take().filter(|_| self.outline.is_empty());
        let depth = self.outline.get(&self.line).copied().or(indent).unwrap_or_default();
        let size = self.writer.write(self.line, depth, &self.cells)?;
        self.cells.clear();
        *self.room = self.room.checked_sub(size).ok_or(ImportError::TooLarge)?;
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
        // The same 15 digits make 0.1 + 0.2 come out as 0.3, and 11 decimals make 100.1 - 100 so too.
        DataRef::Float(number) => {
            let shown: f64 = format!("{number:.14e}").parse().unwrap_or(*number);
            (format!("{shown:.11}").parse().unwrap_or(shown) + 0.0).to_string().into()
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
