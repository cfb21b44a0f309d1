mod cases;
mod columns;
mod content;
mod damage;
mod groups;
mod reference;
mod repeats;
mod sales;
mod sales_alerts;
mod sales_overlap;
mod saving;
mod vendors;
mod workbooks;

use std::io::Write;

use proptest::test_runner::{Config, RngSeed};
use rust_decimal::Decimal;
use tempfile::NamedTempFile;

use super::*;
use crate::db::ScratchDatabase;
use crate::inventory::{LoadOutcome, StockRow, StockSettings, Summary};

impl Importer {
    pub async fn import_path(&self, path: &Path) -> Result<ImportReport, ImportError> {
        self.import(path, &file_name(path), ImportOptions::default(), |_, _| {}).await
    }
}

/// An inventory in a new database.
struct Shop {
    importer: Importer,
    _database: ScratchDatabase,
}

impl Shop {
    async fn new() -> Self {
        Self::set_up(StockSettings::default()).await
    }

    async fn set_up(settings: StockSettings) -> Self {
        let database = ScratchDatabase::new().await;
        let inventory = Inventory::open(database.database.clone(), settings);
        let importer = Importer::new(inventory.await.unwrap(), &ColumnSettings::default());
        Self { importer: importer.unwrap(), _database: database }
    }

    async fn import(&self, content: impl AsRef<[u8]>) -> Result<LoadOutcome, ImportError> {
        Ok(self.importer.import_path(file(content).path()).await?.outcome)
    }

    async fn import_with(
        &self,
        content: &str,
        options: ImportOptions,
    ) -> Result<ImportReport, ImportError> {
        self.importer.import(file(content).path(), "file.csv", options, |_, _| {}).await
    }

    async fn summary(&self) -> Summary {
        self.importer.inventory.summary().await.unwrap()
    }
}

/// The outcome of importing into a new shop.
async fn import(content: impl AsRef<[u8]>) -> LoadOutcome {
    Shop::new().await.import(content).await.unwrap()
}

/// The number of products, and what is on hand in each unit.
fn totals(summary: &Summary) -> (u64, String) {
    let quantities = summary.on_hand.iter().map(|total| match &total.unit {
        Some(unit) => format!("{} {unit}", total.quantity),
        None => total.quantity.to_string(),
    });
    let mut quantities: Vec<_> = quantities.collect();
    quantities.sort();
    (summary.products, quantities.join(", "))
}

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    file
}

/// What a file says, before the inventory merges its rows.
#[derive(Debug)]
struct Reading {
    rows: Vec<StockRow>,
    skipped: Vec<(u64, String)>,
    warnings: String,
    mapping: Vec<report::MappedColumn>,
    reconciliation: Option<report::Reconciliation>,
}

impl Reading {
    /// Each row as "SKU|name@location=on hand".
    fn stock(&self) -> Vec<String> {
        let line = |row: &StockRow| {
            let [sku, name] = [&row.sku, &row.name].map(|text| text.as_deref().unwrap_or_default());
            let location = row.location.as_ref().map(|at| format!("@{at}")).unwrap_or_default();
            format!("{sku}|{name}{location}={}", show(row.on_hand))
        };
        self.rows.iter().map(line).collect()
    }

    fn skipped_lines(&self) -> Vec<u64> {
        self.skipped.iter().map(|(line, _)| *line).collect()
    }
}

fn show(figure: Option<Decimal>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

fn read_in(
    vocabulary: &Vocabulary,
    content: impl AsRef<[u8]>,
    options: &ImportOptions,
) -> Result<Reading, ImportError> {
    let file = file(content);
    let hints = Hints { vocabulary, options, confirmed: &Default::default() };
    let table = Table::open(file.path(), hints)?;
    let survey = Survey::new(&table, &vocabulary.words, options)?;
    let mut rows = Vec::new();
    let converted = Converter::new(&table, &survey, hints).run(|batch, _| {
        rows.extend(batch.into_iter().filter(|row| !row.is_unreadable));
        true
    });
    let Conversion { notes, reconciliation, alerts, mut warnings } = converted?;
    warnings.extend(alerts.into_iter().map(|alert| alert.message));
    assert_eq!(notes.imported + notes.skipped_total, survey.rows);
    let skipped = notes.skipped().into_iter().map(|row| (row.line, row.reason)).collect();
    let mapping = table.mapping.describe(&table.header);
    Ok(Reading { rows, skipped, warnings: warnings.join("\n"), mapping, reconciliation })
}

fn read_with(content: impl AsRef<[u8]>, options: &ImportOptions) -> Result<Reading, ImportError> {
    static BUILT_IN: std::sync::LazyLock<Vocabulary> =
        std::sync::LazyLock::new(|| Vocabulary::new(&ColumnSettings::default()).unwrap());
    read_in(&BUILT_IN, content, options)
}

#[track_caller]
fn read(content: impl AsRef<[u8]>) -> Reading {
    read_with(content, &ImportOptions::default()).unwrap()
}

#[track_caller]
fn refusal(content: impl AsRef<[u8]>) -> String {
    read_with(content, &ImportOptions::default()).unwrap_err().to_string()
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}
