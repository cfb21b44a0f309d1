//! Deletes runs, with their feedback and proposals, once they are older than the operator wants.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use sqlx::AssertSqlSafe;

use crate::db::{Database, DbError};
use crate::text::printable;

const SWEEP_EVERY: Duration = Duration::from_secs(3600);
/// Few enough that runs are stored promptly between two statements.
const ROWS_PER_STATEMENT: u64 = 500;

/// Sweeps now and then every hour, for as long as the process lives.
pub async fn enforce(database: Database, days: u16) {
    loop {
        match delete_before(&database, Utc::now() - TimeDelta::days(days.into())).await {
            Ok(0) => {}
            Ok(count) => tracing::info!("Deleted {count} runs older than {days} days"),
            Err(error) => {
                tracing::warn!("Cannot delete old runs: {}", printable(&error.to_string()));
            }
        }
        tokio::time::sleep(SWEEP_EVERY).await;
    }
}

pub async fn delete_before(database: &Database, cutoff: DateTime<Utc>) -> Result<u64, DbError> {
    // A run's id begins with its time in milliseconds, as twelve hexadecimal digits.
    let millis = cutoff.timestamp_millis().max(0);
    let first_kept = format!("{:08x}-{:04x}", millis >> 16, millis & 0xffff);
    let runs = delete_below(database, "runs", "id", &first_kept).await?;
    delete_below(database, "feedback", "run_id", &first_kept).await?;
    delete_below(database, "proposals", "id", &first_kept).await?;
    Ok(runs)
}

async fn delete_below(
    database: &Database,
    table: &str,
    key: &str,
    bound: &str,
) -> Result<u64, DbError> {
    let mut total = 0;
    loop {
        let sql = format!(
            "DELETE FROM {table} WHERE {key} IN
             (SELECT {key} FROM {table} WHERE {key} < $1 ORDER BY {key} LIMIT {ROWS_PER_STATEMENT})"
        );
        let query = sqlx::query(AssertSqlSafe(sql)).bind(bound);
        match query.execute(database.writer()).await?.rows_affected() {
            0 => return Ok(total),
            deleted => total += deleted,
        }
    }
}
