//! Tells a run whose process died from one that another process is still answering.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use crate::db::{self, Database, DbError, Dialect};
use crate::text::printable;

const RENEW_EVERY: Duration = Duration::from_secs(2);
const LEASE_MS: i64 = 10_000;
/// After an outage every lease has lapsed, and the other owners get this many turns to renew theirs.
const TURNS_OF_GRACE: u32 = 3;

/// How the latest renewal went, which shows whether the database can be written.
pub type Health = watch::Receiver<Result<(), Arc<DbError>>>;

/// The database's own clock, so that replicas need not agree on the time.
fn now_ms(database: &Database) -> &'static str {
    match database.dialect() {
        Dialect::Sqlite => "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
        Dialect::Postgres => "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)",
    }
}

/// Takes a lease for `owner`, and renews it for as long as the process lives.
pub async fn hold(database: Database, owner: String) -> Result<Health, DbError> {
    renew(&database, &owner).await?;
    interrupt_orphans(&database).await?;
    let (report, health) = watch::channel(Ok(()));
    tokio::spawn(async move {
        let mut grace = 0;
        loop {
            tokio::time::sleep(RENEW_EVERY).await;
            let turn = async {
                renew(&database, &owner).await?;
                if grace == 0 { interrupt_orphans(&database).await } else { Ok(()) }
            };
            let outcome = db::within(db::PATIENCE, turn).await.map_err(Arc::new);
            if let (Err(error), true) = (&outcome, report.borrow().is_ok()) {
                tracing::warn!("Cannot renew the lease on runs: {}", printable(&error.to_string()));
            }
            grace = if outcome.is_ok() { u32::saturating_sub(grace, 1) } else { TURNS_OF_GRACE };
            report.send_modify(|latest| *latest = outcome);
        }
    });
    Ok(health)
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
