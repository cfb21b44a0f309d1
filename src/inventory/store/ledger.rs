//! The append-only record of every change to what is on hand.

use chrono::{DateTime, Utc};
use rust_decimal::Decimal;
use serde::Serialize;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::Rows;
use super::rows::Cell::{Integer, Text};
use crate::db::Database;
use crate::inventory::Result;
use crate::inventory::figures::Figures;
use crate::inventory::item::Item;

pub const TABLE: &str = "stock_ledger";

/// The entries of one item in imports that went live and were not undone.
const COUNTED: &str = "FROM stock_ledger WHERE item = $1 \
    AND generation IN (SELECT generation FROM stock_imports WHERE state = 'applied')";

/// A change on hand at one location.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub location: Option<String>,
    pub by: Decimal,
}

/// What caused some changes.
#[derive(Debug, Clone, Copy)]
pub struct Cause<'a> {
    pub generation: i64,
    pub revision: i64,
    pub kind: &'a str,
    pub at: i64,
    pub note: &'a str,
}

impl Cause<'_> {
    pub fn import(generation: i64, at: i64) -> Self {
        Self { generation, revision: 0, kind: "import", at, note: "" }
    }

    pub fn push(&self, rows: &mut Rows, after: &Item, changes: &[Change]) {
        let on_hand = Figures::of(after).on_hand.unwrap_or_default();
        for change in changes {
            rows.push([
                Integer(self.generation),
                Integer(after.id),
                Integer(self.revision),
                Text(change.location.clone().unwrap_or_default()),
                Text(self.kind.to_owned()),
                Integer(self.at),
                Text(change.by.normalize().to_string()),
                Text(on_hand.normalize().to_string()),
                Text(self.note.to_owned()),
            ]);
        }
    }

    pub async fn append(
        &self,
        database: &Database,
        db: &mut AnyConnection,
        after: &Item,
        changes: &[Change],
    ) -> Result<()> {
        let mut rows = Rows::new(TABLE);
        self.push(&mut rows, after, changes);
        rows.insert(database, db).await
    }
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub at: DateTime<Utc>,
    pub kind: String,
    pub change: Decimal,
    /// The item's total afterwards.
    pub on_hand: Decimal,
    pub location: Option<String>,
    pub note: Option<String>,
}

/// An item's latest entries, oldest first, and how many it has in all.
pub async fn history(db: &mut AnyConnection, item: i64, limit: i64) -> Result<(Vec<Entry>, u64)> {
    let count = AssertSqlSafe(format!("SELECT COUNT(*) {COUNTED}"));
    let total: i64 = sqlx::query_scalar(count).bind(item).fetch_one(&mut *db).await?;
    let select = AssertSqlSafe(format!(
        "SELECT recorded_at, kind, change, on_hand, location, note {COUNTED} \
         ORDER BY generation DESC, revision DESC, location DESC LIMIT $2"
    ));
    let rows: Vec<(i64, String, String, String, String, String)> =
        sqlx::query_as(select).bind(item).bind(limit).fetch_all(db).await?;
    let decimal = |text: String| serde_json::from_value::<Decimal>(text.into());
    let said = |text: String| (!text.is_empty()).then_some(text);
    let mut entries = Vec::new();
    for (at, kind, change, on_hand, location, note) in rows.into_iter().rev() {
        entries.push(Entry {
            at: DateTime::from_timestamp(at, 0).unwrap_or_default(),
            kind,
            change: decimal(change)?,
            on_hand: decimal(on_hand)?,
            location: said(location),
            note: said(note),
        });
    }
    Ok((entries, total.unsigned_abs()))
}

/// Takes back an item's entries in a generation that is not live yet.
pub async fn withdraw(db: &mut AnyConnection, generation: i64, item: i64) -> Result<()> {
    let delete = sqlx::query("DELETE FROM stock_ledger WHERE generation = $1 AND item = $2");
    delete.bind(generation).bind(item).execute(db).await?;
    Ok(())
}

/// The ids of the items that movements have changed after a revision.
pub async fn moved_since(
    db: &mut AnyConnection,
    generation: i64,
    revision: i64,
) -> Result<Vec<i64>> {
    // Written so that the index of movements serves, and the import's own entries are not read.
    let select = "SELECT DISTINCT item FROM stock_ledger \
        WHERE revision > 0 AND revision > $2 AND generation + 0 = $1";
    Ok(sqlx::query_scalar(select).bind(generation).bind(revision).fetch_all(db).await?)
}
