//! Tells a run whose process died from one that another process is still answering.

use std::time::Duration;

use crate::db::{Database, DbError, Dialect};
use crate::text::printable;

const RENEW_EVERY: Duration = Duration::from_secs(2);
const LEASE_MS: i64 = 10_000;

/// The database's own clock, so that replicas need not agree on the time.
fn now_ms(database: &Database) -> &'static str {
    match database.dialect() {
        Dialect::Sqlite => "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
        Dialect::Postgres => "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)",
    }
}

/// Takes a lease for `owner`, and renews it for as long as the process lives.
pub async fn hold(database: Database, owner: String) -> Result<(), DbError> {
    renew(&database, &owner).await?;
    interrupt_orphans(&database).await?;
    tokio::spawn(async move {
        let mut failed_last_time = false;
        loop {
            tokio::time::sleep(RENEW_EVERY).await;
            let mut outcome = renew(&database, &owner).await;
            // After an outage every lease has lapsed: give the other owners a turn to renew theirs.
            if outcome.is_ok() && !failed_last_time {
                outcome = interrupt_orphans(&database).await;
            }
            if let (Err(error), false) = (&outcome, failed_last_time) {
                tracing::warn!("Cannot renew the lease on runs: {}", printable(&error.to_string()));
            }
            failed_last_time = outcome.is_err();
        }
    });
    Ok(())
}

async fn renew(database: &Database, owner: &str) -> Result<(), DbError> {
    let sql = format!(
        "INSERT INTO leases (owner, expires_at) VALUES ($1, {} + {LEASE_MS})
         ON CONFLICT (owner) DO UPDATE SET expires_at = excluded.expires_at",
        now_ms(database)
    );
    sqlx::query(sqlx::AssertSqlSafe(sql)).bind(owner).execute(database.writer()).await?;
    Ok(())
}

pub async fn interrupt_orphans(database: &Database) -> Result<(), DbError> {
    let lapse = format!("DELETE FROM leases WHERE expires_at < {}", now_ms(database));
    sqlx::query(sqlx::AssertSqlSafe(lapse)).execute(database.writer()).await?;
    // The first condition repeats the partial index's, so that SQLite uses it.
    let interrupt = "UPDATE runs SET status = 'interrupted' WHERE status <> 'completed'
                     AND status = 'running' AND owner NOT IN (SELECT owner FROM leases)";
    sqlx::query(interrupt).execute(database.writer()).await?;
    Ok(())
}
