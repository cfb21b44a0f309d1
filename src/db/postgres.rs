//! Connecting to PostgreSQL, so that one stalled replica cannot stall the others.

use std::time::Duration;

use sqlx::AnyPool;
use sqlx::any::AnyPoolOptions;

use super::{Database, DbError, Dialect, PATIENCE, within};

/// Shorter than SQLite's, since the pool spends all of it on a server that is down.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);
const GENERAL_CONNECTIONS: u32 = 8;
/// Changes to the stock take turns, so one connection works while the other waits.
const STOCK_CONNECTIONS: u32 = 2;

/// Limits the wait for a lock of a statement outside a transaction.
const SESSION_SETUP: &str = "SET lock_timeout = '5s'";
/// The server ends a transaction whose client has gone silent, which frees its locks. The settings
/// are the transaction's own, so that they hold behind a pooler too.
const BEGIN_WRITE: &str = "BEGIN; SET LOCAL lock_timeout = '5s'; \
    SET LOCAL idle_in_transaction_session_timeout = '30s'";
/// A replica that starts while another upgrades the tables waits for as long as that takes.
pub const BEGIN_MIGRATION: &str = "BEGIN; SET LOCAL lock_timeout = 0; \
    SET LOCAL idle_in_transaction_session_timeout = '30s'";

pub async fn connect(url: &str) -> Result<Database, DbError> {
    let options = |connections: u32| {
        AnyPoolOptions::new()
            .max_connections(connections)
            .acquire_timeout(ACQUIRE_TIMEOUT)
            .after_connect(|connection, _| {
                Box::pin(async { sqlx::raw_sql(SESSION_SETUP).execute(connection).await.map(drop) })
            })
    };
    let pool = options(GENERAL_CONNECTIONS).connect(url).await.map_err(explain_refusal)?;
    within(PATIENCE, check_prepared_statements(&pool)).await?;
    Ok(Database {
        reader: pool.clone(),
        writer: pool,
        stock_writer: options(STOCK_CONNECTIONS).connect_lazy(url)?,
        begin_write: BEGIN_WRITE,
        dialect: Dialect::Postgres,
        folder: None,
    })
}

/// The `Any` driver always sends this parameter. PgBouncer's refusal has no code of its own.
fn explain_refusal(error: sqlx::Error) -> DbError {
    match error.as_database_error() {
        Some(cause) if cause.message().contains("extra_float_digits") => DbError::PoolerRefusal,
        _ => error.into(),
    }
}

/// Fails behind a pooler that moves clients between sessions without their prepared statements.
/// There a statement's name could stand for another client's statement, and give wrong figures.
async fn check_prepared_statements(pool: &AnyPool) -> Result<(), sqlx::Error> {
    let prepared = || sqlx::query("SELECT $1").bind(1_i64);
    let mut connection = pool.acquire().await?;
    prepared().execute(&mut *connection).await?;
    // Such a pooler gives this transaction the session that was just used.
    let other = pool.begin().await?;
    prepared().execute(&mut *connection).await?;
    other.rollback().await
}
