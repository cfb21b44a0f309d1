//! Keeping SQLite able to recover from a full disk. PostgreSQL's own vacuum sees to its space.

use sqlx::AnyPool;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{Database, DbError};

/// Enough to write the log back and to delete in batches, however large the import.
const LARGEST_RESERVE: u64 = 32 << 20;
/// About the size at which SQLite writes its log back by itself, without saying if that fails.
const CHECKPOINT_BYTES: u64 = 4 << 20;
/// A file from an earlier release shrinks only by being rewritten, which stops every other write.
const MOST_PAGES_REWRITTEN: i64 = 10_000;

/// Disk space reserved during a long write, since cleaning up after a full disk needs space too.
/// Dropping it frees the space.
pub struct Reserve {
    database: Database,
    file: Option<tokio::fs::File>,
    held: u64,
    since_checkpoint: u64,
}

impl Reserve {
    pub fn new(database: &Database) -> Self {
        // A folder in which no file can be made may still hold a database that works.
        let file = database.folder.as_ref().and_then(|folder| tempfile::tempfile_in(folder).ok());
        Self {
            database: database.clone(),
            file: file.map(Into::into),
            held: 0,
            since_checkpoint: 0,
        }
    }

    /// Call it before writing so many bytes.
    pub async fn cover(&mut self, bytes: usize) -> Result<(), DbError> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let more = (3 * bytes as u64).min(LARGEST_RESERVE - self.held);
        let mut zeros =
            tokio::io::BufReader::with_capacity(1 << 20, tokio::io::repeat(0).take(more));
        self.held += tokio::io::copy_buf(&mut zeros, file).await.map_err(DbError::NoSpace)?;
        file.flush().await.map_err(DbError::NoSpace)?;
        self.since_checkpoint += bytes as u64;
        if self.since_checkpoint >= CHECKPOINT_BYTES {
            self.since_checkpoint = 0;
            sqlx::raw_sql("PRAGMA wal_checkpoint(PASSIVE)").execute(&self.database.writer).await?;
        }
        Ok(())
    }
}

/// Turns incremental vacuuming on, which can only be done while the file is empty.
pub(super) async fn allow_shrinking(pool: &AnyPool) -> Result<(), sqlx::Error> {
    if pragma(pool, "PRAGMA page_count").await? == 0 {
        // Where this fails, another process is creating the file in the same way.
        let _ = sqlx::raw_sql("PRAGMA auto_vacuum = INCREMENTAL").execute(pool).await;
    }
    Ok(())
}

async fn pragma(pool: &AnyPool, statement: &'static str) -> Result<i64, sqlx::Error> {
    sqlx::query_scalar(statement).fetch_one(pool).await
}

impl Database {
    /// Gives the pages that deleting has freed back to the disk.
    pub async fn shrink(&self) -> Result<(), DbError> {
        let pool = &self.writer;
        if self.folder.is_none() {
            return Ok(());
        }
        let free = pragma(pool, "PRAGMA freelist_count").await?;
        if pragma(pool, "PRAGMA auto_vacuum").await? != 0 {
            for _ in (0..free).step_by(500) {
                sqlx::raw_sql("PRAGMA incremental_vacuum(500)").execute(pool).await?;
            }
        } else if pragma(pool, "PRAGMA page_count").await? - free < free.min(MOST_PAGES_REWRITTEN) {
            sqlx::raw_sql("PRAGMA auto_vacuum = INCREMENTAL; VACUUM").execute(pool).await?;
        }
        // Truncating the log waits for every reader and holds up other writes, so its wait is short.
        let mut connection = pool.acquire().await?;
        let truncate = "PRAGMA busy_timeout = 200; PRAGMA wal_checkpoint(TRUNCATE)";
        let truncated = sqlx::raw_sql(truncate).execute(&mut *connection).await;
        sqlx::raw_sql(super::SQLITE_SETUP).execute(&mut *connection).await?;
        Ok(truncated.map(drop)?)
    }
}
