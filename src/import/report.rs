//! What an import tells its user.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use crate::inventory::{AdvicePart, LoadOutcome, SalesOutcome};

/// What was read, how it was understood, and what it did to the stock.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportReport {
    pub dry_run: bool,
    pub source: Source,
    #[serde(flatten)]
    pub outline: Outline,
    /// Every field that a column can be mapped to.
    pub fields: Vec<&'static str>,
    pub mapping: Vec<MappedColumn>,
    /// The entries of `map` that were confirmed earlier for these headers, and were used again.
    pub remembered_map: Vec<String>,
    /// Null where the file states no total of its own.
    pub reconciliation: Option<Reconciliation>,
    /// The rows below the header that are not empty: those imported and those skipped.
    pub rows_read: u64,
    pub rows_imported: u64,
    /// The first thousand, unreadable ones before those that are not products.
    pub skipped: Vec<SkippedRow>,
    pub skipped_total: u64,
    /// Each of `warnings` in parts: text, and in place of a flag the option that it stands for.
    pub warning_parts: Vec<Vec<AdvicePart>>,
    /// Only for a file of sales.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sales: Option<SalesOutcome>,
    /// Its warnings about the file come before those about the stock.
    #[serde(flatten)]
    pub outcome: LoadOutcome,
}

/// What a person needs to see of a file to choose its columns. A refusal has it too.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    /// Every column of the file. One without a name goes by its number.
    pub headers: Vec<String>,
    pub has_header: bool,
    /// The first row below the header, with long cells shortened.
    pub first_row: Vec<String>,
    /// The sheet that the columns are in.
    pub sheet: Option<String>,
    /// A workbook's visible sheets.
    pub sheets: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ImportSource")]
pub struct Source {
    pub name: String,
    /// `csv`, `tsv`, `xlsx`, `xlsb`, `xls` or `ods`.
    pub format: &'static str,
    /// Null for a workbook, as is the delimiter.
    pub encoding: Option<&'static str>,
    pub delimiter: Option<char>,
    pub sheet: Option<String>,
    /// Null where the file has no header.
    pub header_line: Option<u64>,
    /// The system whose export this was recognised as.
    pub layout: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MappedColumn {
    pub field: &'static str,
    pub column: String,
    /// Where the column is for one location only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// Why the column was taken for the field, unless `map` named it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A total that the file states, beside what its rows add up to.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Reconciliation {
    pub line: u64,
    pub column: String,
    pub stated: Decimal,
    pub read: Decimal,
    pub matches: bool,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SkippedRow {
    pub line: u64,
    pub reason: String,
}
