//! Copies a SQLite database as it is at one moment, while others go on writing to it.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tempfile::NamedTempFile;

use super::{ACQUIRE_TIMEOUT, Address, DbError};

/// SQLite takes a file whose name is a database's and one of these for part of that database.
const COMPANION_SUFFIXES: [&str; 3] = ["-wal", "-shm", "-journal"];

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error(transparent)]
    Address(#[from] DbError),
    #[error(
        "backup copies SQLite only. For PostgreSQL, run `pg_dump --format=custom --file=FILE URL`"
    )]
    Postgres,
    #[error("there is no database at {0}. Give the service's own --database or DATABASE_URL")]
    NoDatabase(PathBuf),
    #[error(
        "{0} cannot be read as this program's database: {1}. Check --database, and run the backup as the service's user"
    )]
    Unreadable(PathBuf, sqlx::Error),
    #[error("{0} already exists, and a backup replaces nothing. Choose a new name for the copy")]
    Exists(PathBuf),
    #[error("names that end in -wal, -shm or -journal are SQLite's own. Choose another")]
    ReservedName,
    #[error("cannot write {0}: {1}. Choose a folder that exists, is writable and has room")]
    Write(PathBuf, io::Error),
    #[error("the copy failed: {0}. Check that its disk has room, and run `inventory-agent doctor`")]
    Copy(#[from] sqlx::Error),
}

/// Gives the copy's size in bytes. `target` appears only once it is whole and on the disk.
pub async fn back_up(url: &str, target: &Path) -> Result<u64, BackupError> {
    let Address::Sqlite(source) = Address::parse(url)? else { return Err(BackupError::Postgres) };
    if matches!(source.try_exists(), Ok(false)) {
        return Err(BackupError::NoDatabase(source));
    }
    let cannot_write = |error: io::Error| BackupError::Write(target.to_owned(), error);
    let target = std::path::absolute(target).map_err(cannot_write)?;
    check_name(&target)?;

    // Beside the target, so that a rename finishes the job. The folder also takes SQLite's journal.
    let folder = target.parent().unwrap_or(&target);
    let scratch = tempfile::Builder::new().prefix(".unfinished-backup-").tempdir_in(folder);
    let scratch = scratch.map_err(cannot_write)?;
    let copy = NamedTempFile::new_in(&scratch).map_err(cannot_write)?;
    copy_into(&source, copy.path()).await?;

    copy.as_file().sync_all().map_err(cannot_write)?;
    let file = copy.persist_noclobber(&target).map_err(|failure| match failure.error.kind() {
        ErrorKind::AlreadyExists => BackupError::Exists(target.clone()),
        _ => cannot_write(failure.error),
    })?;
    // This makes the name survive a power cut. Not every system can sync a folder.
    let _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(file.metadata().map_err(cannot_write)?.len())
}

/// A log that an earlier database left under the same name would be applied to the copy.
fn check_name(target: &Path) -> Result<(), BackupError> {
    if COMPANION_SUFFIXES.iter().any(|suffix| target.to_string_lossy().ends_with(suffix)) {
        return Err(BackupError::ReservedName);
    }
    let with_suffix = |suffix: &str| {
        let mut name = target.as_os_str().to_owned();
        name.push(suffix);
        PathBuf::from(name)
    };
    let mut names = [""].into_iter().chain(COMPANION_SUFFIXES).map(with_suffix);
    match names.find(|name| name.symlink_metadata().is_ok()) {
        Some(taken) => Err(BackupError::Exists(taken)),
        None => Ok(()),
    }
}

/// It avoids `Database::open`, which would create or upgrade the source.
async fn copy_into(source: &Path, empty_file: &Path) -> Result<(), BackupError> {
    let unreadable = |error| BackupError::Unreadable(source.to_owned(), error);
    // Not read-only, since such a connection leaves -wal and -shm files beside the source.
    let options = SqliteConnectOptions::new().filename(source).busy_timeout(ACQUIRE_TIMEOUT);
    let mut connection = options.connect().await.map_err(unreadable)?;
    let is_ours = sqlx::raw_sql("SELECT version FROM migrations").execute(&mut connection).await;
    is_ours.map_err(unreadable)?;
    // As bytes, since a folder's name need not be UTF-8.
    let name = empty_file.as_os_str().as_encoded_bytes();
    sqlx::query("VACUUM INTO CAST($1 AS TEXT)").bind(name).execute(&mut connection).await?;
    Ok(connection.close().await?)
}
