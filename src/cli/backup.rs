//! `backup`: copies the SQLite database, also while the service runs.

use std::io::{Write, stdout};
use std::path::PathBuf;

use super::serve::Signals;
use crate::app::AnyError;
use crate::config::Config;
use crate::text::printable;

#[derive(clap::Args)]
pub struct BackupArgs {
    /// Where the copy goes. It must not exist yet
    file: PathBuf,
}

pub async fn run(config: Config, args: BackupArgs) -> Result<(), AnyError> {
    let url = config.database_url()?;
    // Catching the signal lets the unfinished copy be deleted.
    let mut signals = Signals::listen()?;
    let bytes = tokio::select! {
        written = crate::db::back_up(&url, &args.file) => written?,
        () = signals.next() => return Err("Stopped, so no backup was made.".into()),
    };
    let (file, megabytes) = (args.file.to_string_lossy(), bytes as f64 / 1e6);
    Ok(writeln!(stdout(), "Backed up to {} ({megabytes:.1} MB).", printable(&file))?)
}
