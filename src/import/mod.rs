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

pub use columns::{ColumnSettings, Field, Suggestion, SuggestionSource, Unsettled};
pub use error::ImportError;
pub use options::{ImportOptions, Override, TextEncoding};
pub use report::ImportReport;
pub use source::read_workbook_if_asked;
use tokio::sync::mpsc;
use tokio::task::{JoinError, spawn_blocking};
pub use values::{DateOrder, DecimalMark};

use self::columns::{Hints, Vocabulary};
use self::rows::{Conversion, Converter, Survey};
use self::source::Table;
use crate::inventory::{Consent, Inventory, LoadRequest};

pub const MAX_BYTES: u64 = 256 << 20;
pub const MAX_ROWS: u64 = 2_000_000;

/// Enough for reading to overlap with storing, and a bound on memory.
const BATCHES_IN_FLIGHT: usize = 3;

#[derive(Debug, Clone)]
pub struct Importer {
    pub inventory: Inventory,
    vocabulary: Arc<Vocabulary>,
}

impl Importer {
    pub fn new(inventory: Inventory, extra: &ColumnSettings) -> Result<Self, ImportError> {
        Ok(Self { inventory, vocabulary: Arc::new(Vocabulary::new(extra)?) })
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
        let name = values::clean(name).into_owned();
        let ImportOptions { kind, renames, saved_at, consent, again, is_baseline, .. } =
            options.clone();
        let request = LoadRequest {
            source: name.clone(),
            kind,
            renames,
            saved_at,
            consent,
            again,
            is_baseline,
        };
        let mut staging = self.inventory.stage(request).await?;
        let confirmed = self.inventory.confirmed_mappings().await?;
        let (sender, mut batches) = mpsc::channel(BATCHES_IN_FLIGHT);
        let (path, vocabulary, asked) = (path.to_owned(), self.vocabulary.clone(), options.clone());
        let reading = spawn_blocking(move || {
            let hints = Hints { vocabulary: &vocabulary, options: &asked, confirmed: &confirmed };
            let table = Table::open(&path, hints)?;
            let survey = Survey::new(&table, &vocabulary.words, &asked)?;
            let send = |batch, read| sender.blocking_send((batch, read, survey.rows)).is_ok();
            let conversion = Converter::new(&table, &survey, hints).run(send)?;
            Ok::<_, ImportError>((table.source, table.header, table.mapping, conversion))
        });
        while let Some((batch, read, rows)) = batches.recv().await {
            staging.add(batch).await?;
            progress(read, rows);
        }
        // Any early return drops the staged rows.
        let (source, header, mapping, conversion) = reading.await.map_err(crashed)??;
        let Conversion { notes, reconciliation, alerts, warnings } = conversion;
        let must_ask = options.consent == Consent::NoAlerts && !alerts.is_empty();
        let mut outcome = if options.dry_run || must_ask {
            staging.preview().await?
        } else {
            staging.commit().await?
        };
        outcome.add_first(alerts, warnings);

        let is_confirmed = !options.map.is_empty() || options.forget_mapping;
        if let (Some(id), Some(headers), true) =
            (&outcome.id, header.fingerprint(kind), is_confirmed)
        {
            let map: Vec<_> = options.map.iter().map(Override::to_string).collect();
            if let Err(error) = self.inventory.confirm_mapping(&headers, id, &map).await {
                outcome
                    .warnings
                    .push(format!("The columns could not be remembered for next time: {error}."));
            }
        }
        Ok(ImportReport {
            dry_run: outcome.id.is_none(),
            source: report::Source { name, ..source },
            headers: header.labels(),
            fields: Field::names(),
            mapping: mapping.describe(&header),
            remembered_map: mapping.remembered.iter().map(Override::to_string).collect(),
            reconciliation,
            rows_read: notes.imported + notes.skipped_total,
            rows_imported: notes.imported,
            skipped: notes.skipped(),
            skipped_total: notes.skipped_total,
            outcome,
        })
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn crashed(_: JoinError) -> ImportError {
    ImportError::Content("The file could not be read. Save it again, as CSV or .xlsx.".to_owned())
}
