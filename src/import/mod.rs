//! Files into inventory: `source` reads cells, `columns` says what they mean, `rows` makes stock.

mod columns;
mod error;
mod options;
mod report;
mod rows;
mod source;
#[cfg(test)]
mod tests;
mod values;

use std::path::Path;
use std::sync::Arc;

pub use columns::{ColumnSettings, Field};
pub use error::ImportError;
pub use options::{ImportOptions, Override, TextEncoding};
pub use report::ImportReport;
use tokio::sync::mpsc;
use tokio::task::{JoinError, spawn_blocking};
pub use values::{DateOrder, DecimalMark};

use self::columns::Vocabulary;
use self::rows::{Converter, Survey};
use self::source::Table;
use crate::inventory::{Inventory, InventoryError, Summary};

pub const MAX_BYTES: u64 = 256 << 20;
pub const MAX_ROWS: u64 = 2_000_000;

/// Enough for reading to overlap with storing, and a bound on memory.
const BATCHES_IN_FLIGHT: usize = 4;

#[derive(Debug, Clone)]
pub struct Importer {
    inventory: Inventory,
    vocabulary: Arc<Vocabulary>,
}

impl Importer {
    pub fn new(inventory: Inventory, extra: &ColumnSettings) -> Result<Self, ImportError> {
        Ok(Self { inventory, vocabulary: Arc::new(Vocabulary::new(extra)?) })
    }

    /// Imports a file, guessing everything.
    pub async fn import_path(&self, path: &Path) -> Result<ImportReport, ImportError> {
        self.import(path, &file_name(path), ImportOptions::default(), |_, _| {}).await
    }

    /// `name` is what the file is called in the stock's history. `progress` hears how many rows
    /// are done, out of how many.
    pub async fn import(
        &self,
        path: &Path,
        name: &str,
        options: ImportOptions,
        progress: impl Fn(u64, u64),
    ) -> Result<ImportReport, ImportError> {
        let (name, dry_run) = (values::clean(name).into_owned(), options.dry_run);
        let (path, vocabulary) = (path.to_owned(), self.vocabulary.clone());
        let surveying = spawn_blocking(move || {
            let table = Table::open(&path, &vocabulary, &options)?;
            Survey::new(&table, &vocabulary.words, &options).map(|survey| (table, survey))
        });
        let (table, survey) = surveying.await.map_err(crashed)??;
        let source = report::Source { name, ..table.source.clone() };
        let (headers, mapping) = (table.header.labels(), table.mapping.describe(&table.header));
        let rows_read = survey.rows;

        let mut staging = self.inventory.stage(&source.name).await?;
        let (sender, mut batches) = mpsc::channel(BATCHES_IN_FLIGHT);
        let vocabulary = self.vocabulary.clone();
        let converting = spawn_blocking(move || {
            Converter::new(&table, &survey, &vocabulary)
                .run(|batch, read| sender.blocking_send((batch, read)).is_ok())
        });
        while let Some((batch, read)) = batches.recv().await {
            staging.add(batch).await?;
            progress(read, rows_read);
        }
        // Any early return drops the staged rows.
        let (notes, warnings) = converting.await.map_err(crashed)??;
        let mut outcome = if dry_run { staging.preview().await? } else { staging.commit().await? };
        outcome.warnings = [warnings, outcome.warnings].concat();
        Ok(ImportReport {
            dry_run,
            source,
            headers,
            fields: Field::names(),
            mapping,
            rows_read,
            rows_imported: notes.imported,
            skipped: notes.skipped(),
            skipped_total: notes.skipped_total,
            outcome,
        })
    }

    /// Undoes the latest import, and gives the totals afterwards.
    pub async fn undo(&self, id: &str) -> Result<Summary, InventoryError> {
        self.inventory.undo(id).await
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The workbook library can panic on a damaged file.
fn crashed(_: JoinError) -> ImportError {
    ImportError::Content("The file could not be read. Save it again, as CSV or .xlsx.".to_owned())
}
