//! Brings a database's tables up to this release's format.

use sqlx::AssertSqlSafe;

use super::{Database, DbError, Dialect};

/// A released migration never changes: add another.
const MIGRATIONS: [&str; 7] = [
    include_str!("migrations/1_runs.sql"),
    include_str!("migrations/2_inventory.sql"),
    include_str!("migrations/3_run_search.sql"),
    include_str!("migrations/4_lessons.sql"),
    include_str!("migrations/5_import_kinds.sql"),
    include_str!("migrations/6_shop_work.sql"),
    include_str!("migrations/7_run_filters.sql"),
];
/// What follows this line of a script is not run on PostgreSQL.
const SQLITE_ONLY: &str = "-- SQLite only.";

pub async fn run(database: &Database) -> Result<(), DbError> {
    let mut tx = database.begin_write().await?;
    if database.dialect == Dialect::Postgres {
        // Replicas that start together take turns.
        let lock = "SELECT pg_advisory_xact_lock(7265001)";
        sqlx::raw_sql(lock).execute(&mut *tx).await?;
    }
    let ledger = "CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)";
    sqlx::raw_sql(ledger).execute(&mut *tx).await?;
    let found: i64 = sqlx::query_scalar("SELECT COALESCE(MAX(version), 0) FROM migrations")
        .fetch_one(&mut *tx)
        .await?;
    let known = MIGRATIONS.len() as i64;
    if found > known {
        return Err(DbError::TooNew { found, known });
    }
    for (version, script) in (1..).zip(MIGRATIONS).filter(|(version, _)| *version > found) {
        let script = in_dialect(script, database.dialect);
        sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut *tx).await?;
        sqlx::query("INSERT INTO migrations (version) VALUES ($1)")
            .bind::<i64>(version)
            .execute(&mut *tx)
            .await?;
    }
    Ok(tx.commit().await?)
}

/// Scripts are written for SQLite. Text must sort by bytes on both, and `INTEGER` hold 64 bits.
fn in_dialect(script: &str, dialect: Dialect) -> String {
    match dialect {
        Dialect::Sqlite => script.to_owned(),
        Dialect::Postgres => script
            .split(SQLITE_ONLY)
            .next()
            .unwrap_or_default()
            .replace(" TEXT", " TEXT COLLATE \"C\"")
            .replace(" INTEGER", " BIGINT")
            .replace(" REAL", " DOUBLE PRECISION")
            .replace(" WITHOUT ROWID", "")
            // PostgreSQL reads no field of a JSON text that has an escaped NUL anywhere.
            .replace("json(record)", r"CAST(REPLACE(record, '\u0000', '\u0020') AS json)"),
    }
}

#[cfg(test)]
mod tests {
    use crate::db::{Database, DbError, ScratchDatabase};

    const UNDO_FORMAT_7: &str = "DROP INDEX runs_by_source; DROP INDEX runs_replaced;
        DROP INDEX runs_by_original; ALTER TABLE runs DROP COLUMN source;
        ALTER TABLE runs DROP COLUMN replaced; ALTER TABLE runs DROP COLUMN replay_of;";

    #[tokio::test]
    async fn a_database_of_format_2_is_upgraded_whole() {
        let scratch = ScratchDatabase::new().await;
        let tables = "stock_archive import_mappings stock_state stock_imports stock_items \
            stock_terms stock_totals stock_ledger stock_receipts feedback stock_reversals \
            sales_imports sales_days proposals";
        let dropped: String = tables.split(' ').map(|it| format!("DROP TABLE {it};")).collect();
        let inventory = super::in_dialect(super::MIGRATIONS[1], scratch.database.dialect);
        let older = format!(
            "{UNDO_FORMAT_7} {dropped} {inventory} DROP INDEX IF EXISTS runs_search; DELETE FROM migrations WHERE version > 2;
            CREATE TABLE feedback (run_id TEXT PRIMARY KEY, record TEXT NOT NULL);
            INSERT INTO runs VALUES ('a', 'a', 'completed', 'o', ',,', 1, 0, 'any tea', '{{}}')"
        );
        sqlx::raw_sql(sqlx::AssertSqlSafe(older)).execute(scratch.database.writer()).await.unwrap();
        let upgraded = Database::open(&scratch.url).await.unwrap();
        let both =
            "SELECT id, (SELECT MAX(version) FROM migrations) FROM runs WHERE search LIKE '%tea%'";
        let found: (String, i64) = sqlx::query_as(both).fetch_one(upgraded.reader()).await.unwrap();
        assert_eq!(found, ("a".to_owned(), super::MIGRATIONS.len() as i64));
    }

    #[tokio::test]
    async fn a_database_from_a_later_release_is_refused() {
        let scratch = ScratchDatabase::new().await;
        let later = "INSERT INTO migrations (version) VALUES (999)";
        sqlx::query(later).execute(scratch.database.writer()).await.unwrap();
        let reopened = Database::open(&scratch.url).await;
        assert!(matches!(reopened, Err(DbError::TooNew { found: 999, .. })));
    }
}
