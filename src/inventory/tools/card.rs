//! The cards of `docs/cards.md`.

use chrono::NaiveDate;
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
        /// What to say where there are no rows.
        empty: String,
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
        total: u64,
    },
    History {
        title: String,
        unit: Option<&'a str>,
        points: Vec<Point<'a>>,
        total: u64,
        shown: usize,
    },
}

#[derive(Serialize)]
pub struct Point<'a> {
    #[serde(flatten)]
    pub entry: &'a Entry,
    /// The day in the shop's time zone, which a browser elsewhere could not work out from `at`.
    pub date: NaiveDate,
}

pub type Row = Map<String, Value>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    /// Names every filter, since the card is read without its question.
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub total: u64,
    pub shown: usize,
    pub note: Option<String>,
    /// The route that gives all of it as a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub csv: Option<String>,
    /// The query string with which `GET /api/inventory/products` gives all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub products_query: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Column {
    key: &'static str,
    label: &'static str,
    numeric: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    money: Option<Money>,
}

/// A price can have fractions of a cent, but a total is rounded to cents.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Money {
    Price,
    Total,
}

#[derive(Serialize)]
pub struct Figure {
    pub label: String,
    pub value: String,
    pub note: Option<String>,
}

pub const fn text(key: &'static str, label: &'static str) -> Column {
    Column { key, label, numeric: false, money: None }
}

pub const fn number(key: &'static str, label: &'static str) -> Column {
    Column { key, label, numeric: true, money: None }
}

/// Money for one unit, in its row's `currency`.
pub const fn price(key: &'static str, label: &'static str) -> Column {
    Column { money: Some(Money::Price), ..number(key, label) }
}

/// A sum of money, in its row's `currency`.
pub const fn money(key: &'static str, label: &'static str) -> Column {
    Column { money: Some(Money::Total), ..number(key, label) }
}

/// The column `value`, labelled with what the stock is valued at.
pub fn value_at(basis: &str) -> Column {
    money("value", if basis == "cost" { "Value at cost" } else { "Value at price" })
}

/// A URL's query string, without the parameters that are null.
pub fn query_string(parameters: Value) -> String {
    let given = parameters.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    serde_urlencoded::to_string(Vec::from_iter(given)).unwrap_or_default()
}

impl Table {
    /// Takes each column's cell from the field with its key, and drops columns that stay empty.
    pub fn new(title: &str, columns: &[Column], records: &[impl Serialize], total: u64) -> Self {
        let records: Vec<Value> =
            records.iter().map(|record| serde_json::to_value(record).unwrap_or_default()).collect();
        let is_used = |column: &&Column| records.iter().any(|record| !record[column.key].is_null());
        let columns: Vec<Column> = columns.iter().filter(is_used).copied().collect();
        let currency = columns.iter().any(|column| column.money.is_some()).then_some("currency");
        let row = |record: &Value| {
            let keys = columns.iter().map(|column| column.key).chain(currency);
            keys.map(|key| (key.to_owned(), record[key].clone())).collect()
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
            products_query: None,
        }
    }
}
