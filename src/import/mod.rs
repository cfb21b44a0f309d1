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
pub use report::{ImportReport, Outline};
pub use source::read_workbook_if_asked;
#[cfg(test)]
pub use tests::seeded;
use tokio::sync::mpsc;
use tokio::task::{JoinError, JoinHandle, spawn_blocking};
pub use values::{DateOrder, DecimalMark};

use self::columns::{Header, Hints, Mapping, Vocabulary};
use self::rows::{Conversion, Converter, Survey};
use self::source::Table;
use crate::inventory::{
    Advice, Consent, ImportKind, Inventory, LoadOutcome, LoadRequest, SalesOutcome, SalesRequest,
};

pub const MAX_BYTES: u64 = 256 << 20;
pub const MAX_ROWS: u64 = 2_000_000;

/// Enough for reading to overlap with storing, and a bound on memory.
const BATCHES_IN_FLIGHT: usize = 3;

#[derive(Debug, Clone)]
pub struct Importer {
    pub inventory: Inventory,
    vocabulary: Arc<Vocabulary>,
}

/// How a file was understood.
struct Read {
    source: report::Source,
    sheets: Vec<String>,
    header: Header,
    mapping: Mapping,
    conversion: Conversion,
}

type Loaded = (Read, LoadOutcome, Option<SalesOutcome>);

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
        let (read, mut outcome, sales) = match options.kind {
            ImportKind::Sales => self.load_sales(path, &name, &options, progress).await?,
            _ if options.deduct => {
                return Err(ImportError::Option(
                    "Only a file of sales can be deducted. Add --kind sales.".into(),
                ));
            }
            _ => self.load_stock(path, &name, &options, progress).await?,
        };
        let Read { source, sheets, header, mapping, conversion } = read;
        let Conversion { notes, reconciliation, alerts, warnings } = conversion;
        outcome.add_first(alerts, warnings);

        let is_confirmed = !options.map.is_empty() || options.forget_mapping;
        if let (Some(id), Some(headers), true) =
            (&outcome.id, header.fingerprint(options.kind), is_confirmed)
        {
            let map: Vec<_> = options.map.iter().map(Override::to_string).collect();
            if let Err(error) = self.inventory.confirm_mapping(&headers, id, &map).await {
                outcome.warnings.push(
                    format!("The columns could not be remembered for next time: {error}.").into(),
                );
            }
        }
        Ok(ImportReport {
            dry_run: outcome.id.is_none(),
            outline: Outline { sheet: source.sheet.clone(), sheets, ..header.outline() },
            source: report::Source { name, ..source },
            fields: Field::names(),
            mapping: mapping.describe(&header),
            remembered_map: mapping.remembered.iter().map(Override::to_string).collect(),
            reconciliation,
            rows_read: notes.imported + notes.skipped_total,
            rows_imported: notes.imported,
            skipped: notes.skipped(),
            skipped_total: notes.skipped_total,
            warning_parts: outcome.warnings.iter().map(Advice::parts).collect(),
            sales,
            outcome,
        })
    }

    async fn load_stock(
        &self,
        path: &Path,
        name: &str,
        options: &ImportOptions,
        progress: impl Fn(u64, u64),
    ) -> Result<Loaded, ImportError> {
        let ImportOptions { kind, renames, saved_at, consent, again, is_baseline, .. } =
            options.clone();
        let source = name.to_owned();
        let request = LoadRequest {
            source,
            kind,
            renames,
            saved_at,
            consent,
            again,
            is_baseline,
            ..LoadRequest::default()
        };
        let mut staging = self.inventory.stage(request).await?;
        let (sender, mut batches) = mpsc::channel(BATCHES_IN_FLIGHT);
        let reading = self.read(path, options, move |table, survey, hints| {
            let send = |batch, read| sender.blocking_send((batch, read, survey.rows)).is_ok();
            Ok(((), Converter::new(table, survey, hints).run(send)?))
        });
        let reading = reading.await?;
        while let Some((batch, read, rows)) = batches.recv().await {
            staging.add(batch).await?;
            progress(read, rows);
        }
        // Any early return drops the staged rows.
        let ((), read) = reading.await.map_err(crashed)??;
        let must_ask = options.consent == Consent::NoAlerts && !read.conversion.alerts.is_empty();
        let outcome = if options.dry_run || must_ask {
            staging.preview().await?
        } else {
            staging.commit().await?
        };
        Ok((read, outcome, None))
    }

    async fn load_sales(
        &self,
        path: &Path,
        name: &str,
        options: &ImportOptions,
        progress: impl Fn(u64, u64),
    ) -> Result<Loaded, ImportError> {
        // The lines are held in memory, so files take turns from here.
        let _turn = self.inventory.turn_to_import().await;
        let (sender, mut counts) = mpsc::channel(BATCHES_IN_FLIGHT);
        let reading = self.read(path, options, move |table, survey, hints| {
            rows::read_sales(table, survey, hints, |read| {
                sender.blocking_send((read, survey.rows)).is_ok()
            })
        });
        let reading = reading.await?;
        while let Some((read, rows)) = counts.recv().await {
            progress(read, rows);
        }
        let (file, read) = reading.await.map_err(crashed)??;
        let ImportOptions { consent, dry_run, deduct, again, .. } = options.clone();
        let must_ask = consent == Consent::NoAlerts && !read.conversion.alerts.is_empty();
        let dry_run = dry_run || must_ask;
        let request = SalesRequest { source: name.to_owned(), consent, dry_run, deduct, again };
        let (outcome, sales) = self.inventory.import_sales(file, request).await?;
        Ok((read, outcome, Some(sales)))
    }

    /// Starts a thread that opens the file, surveys it and has it converted.
    async fn read<T: Send + 'static>(
        &self,
        path: &Path,
        options: &ImportOptions,
        convert: impl FnOnce(&Table, &Survey, Hints) -> Result<(T, Conversion), ImportError>
        + Send
        + 'static,
    ) -> Result<JoinHandle<Result<(T, Read), ImportError>>, ImportError> {
        let confirmed = self.inventory.confirmed_mappings().await?;
        let (path, vocabulary, options) =
            (path.to_owned(), self.vocabulary.clone(), options.clone());
        Ok(spawn_blocking(move || {
            let hints = Hints { vocabulary: &vocabulary, options: &options, confirmed: &confirmed };
            let table = Table::open(&path, hints)?;
            let survey = Survey::new(&table, &vocabulary.words, &options)?;
            let (converted, conversion) = convert(&table, &survey, hints)?;
            let Table { source, sheets, header, mapping, .. } = table;
            Ok((converted, Read { source, sheets, header, mapping, conversion }))
        }))
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn crashed(_: JoinError) -> ImportError {
    ImportError::Content("The file could not be read. Save it again, as CSV or .xlsx.".to_owned())
}
