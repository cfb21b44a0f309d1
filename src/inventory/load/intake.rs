//! A file's rows as they arrive, set aside on disk. All of it blocks.

use super::identity::FileRow;
use super::rows::item_of;
use super::scope::Scope;
use super::spill::{Spill, SpillWriter};
use super::{ImportKind, LoadRequest, within};
use crate::inventory::item::MOST_LOCATIONS;
use crate::inventory::{InventoryError, Result, StockRow};

/// A row with its locations side by side counts once for each.
const MOST_ROWS: usize = 2_000_000;
const MOST_BYTES: u32 = 2 << 30;

pub struct Intake {
    spill: SpillWriter,
    rows: Vec<FileRow>,
    scope: Scope,
}

pub struct StagedFile {
    pub spill: Spill,
    pub rows: Vec<FileRow>,
    pub scope: Scope,
}

impl Intake {
    pub fn new(request: LoadRequest) -> Result<Self> {
        Ok(Self { spill: SpillWriter::new()?, rows: Vec::new(), scope: Scope::new(request) })
    }

    pub fn add(&mut self, rows: Vec<StockRow>) -> Result<()> {
        within(self.rows.len() + rows.len(), MOST_ROWS, "lines of stock from one file")?;
        for row in rows {
            let line = row.line;
            self.scope.gives_standing |= row.discontinued.is_some();
            let item = item_of(row)?;
            let record = serde_json::to_string(&item)?;
            let offset =
                u32::try_from(self.spill.write(&record)?).ok().filter(|at| *at < MOST_BYTES);
            let offset = offset.ok_or_else(|| {
                let problem = "With its text repeated for each location, the file is over 2 GB. \
                               Export one file for each location.";
                InventoryError::TooLarge(problem.into())
            })?;
            let by_barcode = self.scope.request.kind != ImportKind::Stock;
            self.rows.push(FileRow::new(&item, offset, line, by_barcode));
            self.scope.note(item, &record);
        }
        within(self.scope.location_count(), MOST_LOCATIONS, "locations")
    }

    pub fn finish(mut self) -> Result<StagedFile> {
        self.rows.shrink_to_fit();
        Ok(StagedFile { spill: self.spill.finish()?, rows: self.rows, scope: self.scope })
    }
}
