//! One row of cells, from any kind of file.

use csv::StringRecord;

/// No export comes near this, but one stray cell can make a sheet far wider.
pub const MAX_COLUMNS: usize = 2000;
/// In characters. Far less is ever used.
pub const LONGEST_CELL: usize = 1000;

#[derive(Debug, Clone, Default)]
pub struct Record {
    /// Where it starts: the line of a text file, or the row of a sheet.
    pub line: u64,
    /// The number of cells in the file, of which a sample may keep fewer.
    pub width: usize,
    /// The file ends with this row, without a line break.
    pub unterminated: bool,
    /// Its level in a sheet's outline, or how far its first text is indented.
    pub depth: u8,
    pub(super) cells: StringRecord,
    /// One letter for each cell of a sheet: `n` for a number, `t` for anything else.
    pub(super) types: String,
}

impl Record {
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    pub fn leading_spaces(&self, column: usize) -> usize {
        self.cells.get(column).unwrap_or_default().chars().take_while(|c| c.is_whitespace()).count()
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        200 + self.cells.as_slice().len() + 9 * self.len()
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn filled(&self) -> usize {
        self.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub fn is_blank(&self) -> bool {
        self.iter().all(str::is_empty)
    }

    /// Whether a workbook stored the cell as a number.
    pub fn is_number(&self, column: usize) -> bool {
        self.types.as_bytes().get(column) == Some(&b'n')
    }

    /// Text has next to no control characters, and a ninth of random bytes are such.
    pub fn is_binary(&self) -> bool {
        let odd = |b: &&u8| matches!(**b, 1..=8 | 14..=25 | 28);
        self.types.is_empty() && self.cells.as_slice().as_bytes().iter().filter(odd).count() > 2
    }

    pub fn has_undecoded_bytes(&self) -> bool {
        self.cells.as_slice().contains(char::REPLACEMENT_CHARACTER)
    }

    /// A copy of bounded size.
    pub fn sample(&self) -> Self {
        let cells = self.cells.iter().take(MAX_COLUMNS);
        let cells = cells.map(|cell| crate::text::shorten(cell, LONGEST_CELL)).collect();
        Self { cells, types: self.types.clone(), ..*self }
    }

    pub(super) fn push(&mut self, text: &str, is_number: bool) {
        self.cells.push_field(text);
        self.types.push(if is_number { 'n' } else { 't' });
        self.width = self.cells.len();
    }

    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.types.clear();
    }
}
