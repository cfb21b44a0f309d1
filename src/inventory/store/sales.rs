//! The tables of imported sales. `db/migrations/6_shop_work.sql` describes them.

use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate};
use futures_util::TryStreamExt;
use sqlx::AnyConnection;

use super::movements::STILL_COUNTS;
use super::rows::Cell::{Integer, Text};
use super::{Rows, WriteLock};
use crate::inventory::Result;
use crate::period::Period;

#[derive(Debug, Clone)]
pub struct SalesImport {
    pub revision: i64,
    pub id: String,
    pub source: String,
    pub is_undone: bool,
    pub imported_at: i64,
    pub days: Period,
    pub currency: Option<String>,
    pub added: u64,
    pub changed: u64,
}

/// What one import added to one channel's day.
pub struct DayRow {
    pub channel: i64,
    pub totals: String,
    pub marks: String,
}

fn number(day: NaiveDate) -> i64 {
    day.num_days_from_ce().into()
}

/// The latest write to the imported sales, or 0, and the time of the latest recorded sale, or 0.
pub async fn state(db: &mut AnyConnection) -> Result<(i64, i64)> {
    static SELECT: LazyLock<String> = LazyLock::new(|| {
        let latest = format!(
            "SELECT recorded_at FROM stock_ledger WHERE revision > 0 AND kind = 'sale' AND {STILL_COUNTS} ORDER BY recorded_at DESC LIMIT 1"
        );
        format!("SELECT sales_revision, COALESCE(({latest}), 0) FROM stock_state")
    });
    Ok(sqlx::query_as(SELECT.as_str()).fetch_one(db).await?)
}

/// Newest first.
pub async fn imports(db: &mut AnyConnection) -> Result<Vec<SalesImport>> {
    type Row = (i64, String, String, String, i64, i64, i64, String, i64, i64);
    let select = "SELECT revision, id, source, state, imported_at, first_day, last_day, currency, \
        added, changed FROM sales_imports ORDER BY revision DESC";
    let rows: Vec<Row> = sqlx::query_as(select).fetch_all(db).await?;
    let day = |number: i64| NaiveDate::from_num_days_from_ce_opt(number as i32).unwrap_or_default();
    let import =
        |(revision, id, source, state, imported_at, first, last, currency, added, changed): Row| {
            SalesImport {
                revision,
                id,
                source,
                is_undone: state == "undone",
                imported_at,
                days: Period { from: day(first), to: day(last) },
                currency: (!currency.is_empty()).then_some(currency),
                added: added.unsigned_abs(),
                changed: changed.unsigned_abs(),
            }
        };
    Ok(rows.into_iter().map(import).collect())
}

pub async fn add_import(lock: &mut WriteLock, import: &SalesImport) -> Result<()> {
    sqlx::query("INSERT INTO sales_imports VALUES ($1, $2, $3, 'applied', $4, $5, $6, $7, $8, $9)")
        .bind(import.revision)
        .bind(&import.id)
        .bind(&import.source)
        .bind(import.imported_at)
        .bind(number(import.days.from))
        .bind(number(import.days.to))
        .bind(import.currency.as_deref().unwrap_or_default())
        .bind(import.added as i64)
        .bind(import.changed as i64)
        .execute(&mut *lock.tx)
        .await?;
    note_write(lock).await
}

pub async fn undo_import(lock: &mut WriteLock, import: &SalesImport) -> Result<()> {
    let undo = sqlx::query("UPDATE sales_imports SET state = 'undone' WHERE revision = $1");
    undo.bind(import.revision).execute(&mut *lock.tx).await?;
    let delete =
        sqlx::query("DELETE FROM sales_days WHERE day >= $1 AND day <= $2 AND revision = $3");
    let delete = delete.bind(number(import.days.from)).bind(number(import.days.to));
    delete.bind(import.revision).execute(&mut *lock.tx).await?;
    note_write(lock).await
}

async fn note_write(lock: &mut WriteLock) -> Result<()> {
    sqlx::query("UPDATE stock_state SET sales_revision = revision").execute(&mut *lock.tx).await?;
    Ok(())
}

pub fn day_rows(day: NaiveDate, revision: i64, added: Vec<DayRow>) -> Rows {
    let mut rows = Rows::new("sales_days");
    for DayRow { channel, totals, marks } in added {
        rows.push([
            Integer(number(day)),
            Integer(revision),
            Integer(channel),
            Text(totals),
            Text(marks),
        ]);
    }
    rows
}

pub async fn of_day(db: &mut AnyConnection, day: NaiveDate) -> Result<Vec<DayRow>> {
    let select = sqlx::query_as(
        "SELECT channel, totals, marks FROM sales_days WHERE day = $1 ORDER BY revision",
    );
    let rows: Vec<(i64, String, String)> = select.bind(number(day)).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(channel, totals, marks)| DayRow { channel, totals, marks }).collect())
}

pub async fn each_total(
    db: &mut AnyConnection,
    period: Period,
    mut visit: impl FnMut(&str),
) -> Result<()> {
    let select = sqlx::query_scalar::<_, String>(
        "SELECT totals FROM sales_days WHERE day >= $1 AND day <= $2",
    );
    let mut rows = select.bind(number(period.from)).bind(number(period.to)).fetch(db);
    while let Some(totals) = rows.try_next().await? {
        visit(&totals);
    }
    Ok(())
}
