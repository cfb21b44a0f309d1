//! The database: SQLite or PostgreSQL behind one set of SQL.
//!
//! Only integers, floats and text cross the `Any` driver, so decimals are stored as scaled integers.

mod migrate;
#[cfg(test)]
mod scratch;
mod space;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyPool, Transaction};

#[cfg(test)]
pub use scratch::ScratchDatabase;
pub use space::Reserve;

/// How long a caller waits for a connection before the database counts as down.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(10);
/// Shorter, since the pool spends all of it on a server that is down.
const POSTGRES_TIMEOUT: Duration = Duration::from_secs(5);
/// Longer than either, and than SQLite's wait for its lock, so that their clearer errors come first.
pub const PATIENCE: Duration = Duration::from_secs(12);

/// SQLite's code for it, and PostgreSQL's.
const DISK_FULL: [&str; 2] = ["13", "53100"];

const SQLITE_SETUP: &str = "PRAGMA busy_timeout = 10000; PRAGMA synchronous = NORMAL;";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
}

#[derive(Debug, thiserror::Error)]
pub enum DbError {
    #[error(
        "the database failed: {0}. Check that it is running and writable (`inventory-agent doctor`)"
    )]
    Sql(sqlx::Error),
    #[error("--database takes sqlite://PATH or postgres://USER@HOST/NAME")]
    UnknownScheme,
    #[error("cannot create the database's folder: {0}. Choose another place with --database")]
    Folder(#[from] std::io::Error),
    #[error(
        "the database has format {found}, but this release knows only {known}. Upgrade inventory-agent"
    )]
    TooNew { found: i64, known: i64 },
    #[error("the database does not answer. Check that it is running (`inventory-agent doctor`)")]
    Silent,
    /// One failure that several callers learn of.
    #[error(transparent)]
    Shared(#[from] Arc<DbError>),
    #[error(
        "the database's disk cannot take more: {0}. Free some space, or move it with --database"
    )]
    NoSpace(std::io::Error),
    #[error("a stored record cannot be read: {0}")]
    Record(#[from] serde_json::Error),
}

impl From<sqlx::Error> for DbError {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::PoolTimedOut => Self::Silent,
            sqlx::Error::Database(cause)
                if cause.code().is_some_and(|it| DISK_FULL.contains(&&*it)) =>
            {
                Self::NoSpace(std::io::ErrorKind::StorageFull.into())
            }
            other => Self::Sql(other),
        }
    }
}

#[derive(Clone)]
pub struct Database {
    reader: AnyPool,
    writer: AnyPool,
    dialect: Dialect,
    /// Where a SQLite file is.
    folder: Option<Arc<Path>>,
}

/// The pools are left out: they would print the address with its password.
impl std::fmt::Debug for Database {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.dialect.fmt(formatter)
    }
}

impl Database {
    /// Connects, creating a SQLite file if need be, and brings the tables up to date.
    pub async fn open(url: &str) -> Result<Self, DbError> {
        sqlx::any::install_default_drivers();
        let database = match url.split_once(':') {
            Some(("sqlite", path)) => Self::sqlite(path.strip_prefix("//").unwrap_or(path)).await?,
            Some(("postgres" | "postgresql", _)) => Self::postgres(url).await?,
            _ => return Err(DbError::UnknownScheme),
        };
        migrate::run(&database).await?;
        Ok(database)
    }

    async fn sqlite(path: &str) -> Result<Self, DbError> {
        let path = std::path::absolute(path.strip_suffix("?mode=rwc").unwrap_or(path))?;
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut url = reqwest::Url::from_file_path(&path).map_err(|()| DbError::UnknownScheme)?;
        url.set_query(Some("mode=rwc"));
        let url = url.as_str().replacen("file:", "sqlite:", 1);
        let pool = |connections: u32| {
            AnyPoolOptions::new()
                .max_connections(connections)
                .acquire_timeout(ACQUIRE_TIMEOUT)
                .test_before_acquire(false)
                .after_connect(|connection, _| {
                    Box::pin(async {
                        sqlx::raw_sql(SQLITE_SETUP).execute(connection).await.map(drop)
                    })
                })
        };
        // SQLite has one writer. One connection makes writers queue fairly instead of polling.
        let writer = pool(1).connect(&url).await?;
        space::allow_shrinking(&writer).await?;
        use_write_ahead_log(&writer).await?;
        let (reader, folder) = (pool(4).connect_lazy(&url)?, Some(folder.into()));
        Ok(Self { reader, writer, dialect: Dialect::Sqlite, folder })
    }

    async fn postgres(url: &str) -> Result<Self, DbError> {
        let options = AnyPoolOptions::new().max_connections(10);
        let pool = options.acquire_timeout(POSTGRES_TIMEOUT).connect(url).await?;
        Ok(Self { reader: pool.clone(), writer: pool, dialect: Dialect::Postgres, folder: None })
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn reader(&self) -> &AnyPool {
        &self.reader
    }

    /// For a write of one statement. Never wait for it while holding a write transaction.
    pub fn writer(&self) -> &AnyPool {
        &self.writer
    }

    /// A write transaction. Keep it short: on SQLite every other writer waits for it.
    pub async fn begin_write(&self) -> Result<Transaction<'static, Any>, sqlx::Error> {
        match self.dialect {
            // A deferred transaction that turns into a writer fails at once instead of waiting.
            Dialect::Sqlite => self.writer.begin_with("BEGIN IMMEDIATE").await,
            Dialect::Postgres => self.writer.begin().await,
        }
    }

    /// A transaction whose reads all see one moment.
    pub async fn begin_read(&self) -> Result<Transaction<'static, Any>, sqlx::Error> {
        match self.dialect {
            Dialect::Sqlite => self.reader.begin().await,
            Dialect::Postgres => {
                let snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
                self.reader.begin_with(snapshot).await
            }
        }
    }

    /// `($1, $2), ($3, $4)` for a multi-row insert.
    pub fn value_rows(&self, rows: usize, columns: usize) -> String {
        let mark = |index: usize| match self.dialect {
            // SQLite finds a numbered parameter by a linear search, which is quadratic in a batch.
            Dialect::Sqlite => "?".to_owned(),
            Dialect::Postgres => format!("${}", index + 1),
        };
        let row = |row: usize| {
            let marks: Vec<_> = (row * columns..(row + 1) * columns).map(mark).collect();
            format!("({})", marks.join(","))
        };
        (0..rows).map(row).collect::<Vec<_>>().join(",")
    }
}

/// A database that has hung, or whose network has, would otherwise be waited for without end.
pub async fn within<T, E: Into<DbError>>(
    patience: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, DbError> {
    tokio::time::timeout(patience, work).await.map_err(|_| DbError::Silent)?.map_err(Into::into)
}

/// Changing the journal mode ignores the busy timeout, so two first starts at once need a retry.
async fn use_write_ahead_log(pool: &AnyPool) -> Result<(), sqlx::Error> {
    let mut tries_left = 20;
    loop {
        match sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(pool).await {
            Err(_) if tries_left > 0 => tries_left -= 1,
            outcome => return outcome.map(drop),
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
