//! The cards of `docs/cards.md`.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::inventory::store::ledger::Entry;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Card<'a> {
    Product {
        products: Value,
    },
    Table(Table),
    Order {
        #[serde(flatten)]
        table: Table,
        orders: Vec<Value>,
    },
    Proposal {
        summary: &'a str,
        changes: &'a [Value],
    },
    Totals {
        title: String,
        figures: Vec<Figure>,
        columns: Vec<Column>,
        rows: Vec<Row>,
    },
    History {
        title: String,
        unit: Option<&'a str>,
        points: &'a [Entry],
        total: u64,
        shown: usize,
    },
}

pub type Row = Map<String, Value>;

#[derive(Serialize)]
pub struct Table {
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub total: u64,
    pub shown: usize,
    pub note: Option<String>,
    /// The route that gives all of it as a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub csv: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Column {
    key: &'static str,
    label: &'static str,
    numeric: bool,
}

#[derive(Serialize)]
pub struct Figure {
    pub label: String,
    pub value: String,
    pub note: Option<String>,
}

pub const fn text(key: &'static str, label: &'static str) -> Column {
    Column { key, label, numeric: false }
}

pub const fn number(key: &'static str, label: &'static str) -> Column {
    Column { key, label, numeric: true }
}

impl Table {
    /// Takes each column's cell from the field with its key, and drops columns that stay empty.
    pub fn new(title: &str, columns: &[Column], records: &[impl Serialize], total: u64) -> Self {
        let records: Vec<Value> =
            records.iter().map(|record| serde_json::to_value(record).unwrap_or_default()).collect();
        let is_used = |column: &&Column| records.iter().any(|record| !record[column.key].is_null());
        let columns: Vec<Column> = columns.iter().filter(is_used).copied().collect();
        let row = |record: &Value| {
            columns
                .iter()
                .map(|column| (column.key.to_owned(), record[column.key].clone()))
                .collect()
        };
        let rows: Vec<Row> = records.iter().map(row).collect();
        Self {
            title: title.to_owned(),
            shown: rows.len(),
            columns,
            rows,
            total,
            note: None,
            csv: None,
        }
    }
}
