//! A file as rows of cells that can be read more than once, in bounded memory.

mod delimited;
mod open;
mod record;
mod sheets;
mod spool;
mod workbook;

use std::ops::ControlFlow;

use delimited::Delimited;
pub use record::Record;
use spool::Spool;
pub use workbook::{MOST_WORKBOOK_MEMORY, MOST_WORKBOOK_SECONDS, read_workbook_if_asked};

use super::ImportError;
use super::columns::{Header, Mapping};
use super::report::Source;

pub type Flow = Result<ControlFlow<()>, ImportError>;
type Visit<'v> = &'v mut dyn FnMut(&Record) -> Flow;

enum Rows {
    Text(Delimited),
    Sheet(Spool),
}

pub struct Table {
    rows: Rows,
    pub source: Source,
    /// A workbook's visible sheets.
    pub sheets: Vec<String>,
    pub header: Header,
    pub mapping: Mapping,
}

impl Table {
    /// Visits the rows below the header that are not empty.
    pub fn each(&self, mut visit: impl FnMut(&Record) -> Flow) -> Result<(), ImportError> {
        let mut below = |record: &Record| match record.line > self.header.line {
            true => visit(record),
            false => Ok(ControlFlow::Continue(())),
        };
        match &self.rows {
            Rows::Text(text) => text.each(&mut below),
            Rows::Sheet(spool) => spool.each(&mut below),
        }
    }

    pub fn swallowed_rows(&self, record: &Record) -> bool {
        matches!(&self.rows, Rows::Text(text) if text.swallowed_rows(record, self.header.width))
    }
}
