//! The append-only record of every change to the stock.

use chrono::{DateTime, Utc};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, AssertSqlSafe};

use super::Rows;
use super::rows::Cell::{Integer, Text};
use crate::db::Database;
use crate::inventory::Result;
use crate::inventory::figures::Figures;
use crate::inventory::item::Item;
use crate::inventory::lots::Lot;

pub const TABLE: &str = "stock_ledger";

/// The entries of one item in imports that went live and were not undone.
pub(super) const COUNTED: &str = "FROM stock_ledger WHERE item = $1 \
    AND generation IN (SELECT generation FROM stock_imports WHERE state = 'applied')";
const ID_PREFIX: &str = "mov_";

/// A change on hand at one location.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub location: Option<String>,
    pub by: Decimal,
}

/// What a movement's entry holds besides its change on hand. Earlier releases wrote none.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Detail {
    pub committed: Decimal,
    pub incoming: Decimal,
    pub lots: Vec<Lot>,
    /// It gave the location its first figure.
    pub was_untracked: bool,
    /// As they were at the time, each with its currency.
    pub cost: Option<(Decimal, Option<String>)>,
    pub price: Option<(Decimal, Option<String>)>,
    pub run_id: Option<String>,
    pub reason: Option<String>,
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
            self.push_one(rows, (after.id, on_hand), change, String::new());
        }
    }

    fn push_one(
        &self,
        rows: &mut Rows,
        (item, on_hand): (i64, Decimal),
        change: &Change,
        detail: String,
    ) {
        rows.push([
            Integer(self.generation),
            Integer(item),
            Integer(self.revision),
            Text(change.location.clone().unwrap_or_default()),
            Text(self.kind.to_owned()),
            Integer(self.at),
            Text(change.by.normalize().to_string()),
            Text(on_hand.normalize().to_string()),
            Text(self.note.to_owned()),
            Text(detail),
        ]);
    }

    pub fn rows_in_detail(&self, after: &Item, entries: &[(Change, Detail)]) -> Result<Rows> {
        let (mut rows, on_hand) =
            (Rows::new(TABLE), Figures::of(after).on_hand.unwrap_or_default());
        for (change, detail) in entries {
            self.push_one(&mut rows, (after.id, on_hand), change, serde_json::to_string(detail)?);
        }
        Ok(rows)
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

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// The movement's, by which it is reversed. Null for a change that a stock file made.
    pub id: Option<String>,
    pub at: DateTime<Utc>,
    pub kind: String,
    /// In what is on hand.
    pub change: Decimal,
    pub committed_change: Decimal,
    pub incoming_change: Decimal,
    /// The item's total afterwards.
    pub on_hand: Decimal,
    pub location: Option<String>,
    pub note: Option<String>,
    /// The run that proposed it, and the reason that the model stated.
    pub run_id: Option<String>,
    pub reason: Option<String>,
    pub reversed: bool,
}

pub fn public_id(revision: i64) -> String {
    format!("{ID_PREFIX}{revision}")
}

pub fn revision_of(public_id: &str) -> Option<i64> {
    public_id.strip_prefix(ID_PREFIX)?.parse().ok().filter(|revision| *revision > 0)
}

pub(super) fn decimal(text: &str) -> Result<Decimal> {
    Ok(serde_json::from_value(text.into())?)
}

pub(super) fn detail(text: &str) -> Result<Detail> {
    Ok(if text.is_empty() { Detail::default() } else { serde_json::from_str(text)? })
}

/// An item's latest entries, oldest first, and how many it has in all.
pub async fn history(db: &mut AnyConnection, item: i64, limit: i64) -> Result<(Vec<Entry>, u64)> {
    type Row = (i64, i64, String, String, String, String, String, String, i64);
    let count = AssertSqlSafe(format!("SELECT COUNT(*) {COUNTED}"));
    let total: i64 = sqlx::query_scalar(count).bind(item).fetch_one(&mut *db).await?;
    let select = AssertSqlSafe(format!(
        "SELECT revision, recorded_at, kind, change, on_hand, location, note, detail, \
         (SELECT COUNT(*) FROM stock_reversals r WHERE r.revision = stock_ledger.revision) {COUNTED} \
         ORDER BY generation DESC, revision DESC, location DESC LIMIT $2"
    ));
    let rows: Vec<Row> = sqlx::query_as(select).bind(item).bind(limit).fetch_all(db).await?;
    let said = |text: String| (!text.is_empty()).then_some(text);
    let mut entries = Vec::new();
    for (revision, at, kind, change, on_hand, location, note, more, reversals) in
        rows.into_iter().rev()
    {
        let Detail { committed, incoming, run_id, reason, .. } = detail(&more)?;
        entries.push(Entry {
            id: (revision > 0).then(|| public_id(revision)),
            at: DateTime::from_timestamp(at, 0).unwrap_or_default(),
            kind,
            change: decimal(&change)?,
            committed_change: committed.normalize(),
            incoming_change: incoming.normalize(),
            on_hand: decimal(&on_hand)?,
            location: said(location),
            note: said(note),
            run_id,
            reason,
            reversed: reversals > 0,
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
