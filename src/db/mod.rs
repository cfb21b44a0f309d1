//! The database: SQLite or PostgreSQL behind one set of SQL.
//!
//! Only integers, floats and text cross the `Any` driver, so decimals are stored as scaled integers.

mod backup;
mod migrate;
mod postgres;
#[cfg(test)]
mod scratch;
mod space;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyPool, Transaction};

pub use backup::back_up;
#[cfg(test)]
pub use scratch::ScratchDatabase;
pub use space::Reserve;

/// How long a caller waits for a connection to SQLite.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than any wait for a connection or a lock, so that their clearer errors come first.
pub const PATIENCE: Duration = Duration::from_secs(12);

/// SQLite's code, and PostgreSQL's.
const DISK_FULL: [&str; 2] = ["13", "53100"];
const LOCK_TIMED_OUT: [&str; 2] = ["5", "55P03"];
/// PostgreSQL's codes for a prepared statement that is missing, and for one that is there already.
const STATEMENTS_MIXED_UP: [&str; 2] = ["26000", "42P05"];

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
    #[error(
        "the database does not answer, or is busy. Try again, and check that it is running (`inventory-agent doctor`)"
    )]
    Silent,
    #[error("the database is busy with another change. Try again in a moment")]
    Busy,
    #[error(
        "the database's pooler refuses a setting of the connection. Add `ignore_startup_parameters = extra_float_digits` to pgbouncer.ini, and reload PgBouncer"
    )]
    PoolerRefusal,
    #[error(
        "the database's pooler does not keep prepared statements. Set `pool_mode = session` for this database in pgbouncer.ini, or connect to PostgreSQL directly"
    )]
    PoolerMode,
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
        let code = error.as_database_error().and_then(|cause| cause.code());
        match code.as_deref().unwrap_or_default() {
            code if DISK_FULL.contains(&code) => {
                Self::NoSpace(std::io::ErrorKind::StorageFull.into())
            }
            code if LOCK_TIMED_OUT.contains(&code) => Self::Busy,
            code if STATEMENTS_MIXED_UP.contains(&code) => Self::PoolerMode,
            _ if matches!(error, sqlx::Error::PoolTimedOut) => Self::Silent,
            _ => Self::Sql(error),
        }
    }
}

/// What a database's URL names.
enum Address {
    Sqlite(PathBuf),
    Postgres,
}

impl Address {
    fn parse(url: &str) -> Result<Self, DbError> {
        match url.split_once(':') {
            Some(("sqlite", rest)) => {
                let path = rest.strip_prefix("//").unwrap_or(rest);
                let path = path.strip_suffix("?mode=rwc").unwrap_or(path);
                Ok(Self::Sqlite(std::path::absolute(path)?))
            }
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres),
            _ => Err(DbError::UnknownScheme),
        }
    }
}

#[derive(Clone)]
pub struct Database {
    reader: AnyPool,
    writer: AnyPool,
    /// On SQLite, the same pool as `writer`.
    stock_writer: AnyPool,
    /// The statement that starts a write transaction.
    begin_write: &'static str,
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
        let database = match Address::parse(url)? {
            Address::Sqlite(path) => Self::sqlite(&path).await?,
            Address::Postgres => postgres::connect(url).await?,
        };
        let begin_write = match database.dialect {
            Dialect::Sqlite => database.begin_write,
            Dialect::Postgres => postgres::BEGIN_MIGRATION,
        };
        migrate::run(&Self { begin_write, ..database.clone() }).await?;
        Ok(database)
    }

    async fn sqlite(path: &Path) -> Result<Self, DbError> {
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut url = reqwest::Url::from_file_path(path).map_err(|()| DbError::UnknownScheme)?;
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
        Ok(Self {
            reader: pool(4).connect_lazy(&url)?,
            stock_writer: writer.clone(),
            writer,
            // A deferred transaction that turns into a writer fails at once instead of waiting.
            begin_write: "BEGIN IMMEDIATE",
            dialect: Dialect::Sqlite,
            folder: Some(folder.into()),
        })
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

    /// A write transaction. Keep it short: on SQLite every other writer waits for it, and
    /// PostgreSQL ends one that is idle for 30 seconds.
    pub async fn begin_write(&self) -> Result<Transaction<'static, Any>, sqlx::Error> {
        self.writer.begin_with(self.begin_write).await
    }

    /// A write transaction that will lock the stock. On PostgreSQL these have connections of their
    /// own, so that reads and runs go on however many of them wait for another replica.
    pub async fn begin_stock_write(&self) -> Result<Transaction<'static, Any>, sqlx::Error> {
        self.stock_writer.begin_with(self.begin_write).await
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
