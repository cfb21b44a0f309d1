//! Workbooks. A process of their own copies the sheets out, under limits on its memory and time.
//!
//! A workbook of a few kilobytes can unfold to gigabytes, in more ways than could each be checked for.

mod archive;
mod cells;
mod xls;
mod xlsx;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::spool::Spool;
use crate::import::{ImportError, ImportOptions};

pub const MOST_WORKBOOK_MEMORY: u64 = 256 << 20;
pub const MOST_WORKBOOK_SECONDS: u64 = 120;

/// Names the folder that holds the request, and so makes this program the reader.
const READER_VARIABLE: &str = "INVENTORY_AGENT_READ_WORKBOOK";
const REQUEST: &str = "request.json";
const REPLY: &str = "reply.json";

#[derive(Serialize, Deserialize)]
struct Request {
    path: std::ffi::OsString,
    sheet: Option<String>,
    encoding: Option<String>,
}

#[derive(Serialize, Deserialize)]
enum Refusal {
    TooLarge,
    Content(String),
    Io(String),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Format {
    Xls,
    Xlsx,
    Xlsb,
    Ods,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Xls => "xls",
            Self::Xlsx => "xlsx",
            Self::Xlsb => "xlsb",
            Self::Ods => "ods",
        }
    }
}

/// A cell that is merged with those below it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Merge {
    pub column: usize,
    pub first: u64,
    pub last: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    /// The workbook was saved with it in view.
    pub is_active: bool,
    pub merges: Vec<Merge>,
    /// Why it could not be read to its end.
    pub damage: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Book {
    pub format: Format,
    /// The one that was asked for, or those that are visible.
    pub sheets: Vec<Sheet>,
    /// The names of the visible sheets, also where one was asked for.
    pub visible: Vec<String>,
    /// Of an old workbook that does not state its own.
    pub guessed_encoding: Option<String>,
}

impl Book {
    /// By content, since an upload has no name and an ".xls" is often text.
    pub fn starts_with(start: &[u8]) -> bool {
        start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xd0\xcf\x11\xe0")
    }

    /// Gives each sheet's rows too.
    pub fn read(path: &Path, options: &ImportOptions) -> Result<(Self, Vec<Spool>), ImportError> {
        let folder = Arc::new(TempDir::new()?);
        let encoding = options.encoding.map(|encoding| encoding.0.name().to_owned());
        let request = Request { path: path.into(), sheet: options.sheet.clone(), encoding };
        std::fs::write(
            folder.path().join(REQUEST),
            serde_json::to_vec(&request).map_err(io::Error::from)?,
        )?;
        // The program of the unit tests cannot be started as a reader.
        if cfg!(test) {
            answer(folder.path())?
        } else {
            run_reader(folder.path())?
        }
        let reply = std::fs::read(folder.path().join(REPLY))?;
        let reply: Result<Self, Refusal> =
            serde_json::from_slice(&reply).map_err(io::Error::from)?;
        let book = reply.map_err(|refusal| match refusal {
            Refusal::TooLarge => ImportError::TooLarge,
            Refusal::Content(problem) => ImportError::Content(problem),
            Refusal::Io(cause) => io::Error::other(cause).into(),
        })?;
        let spools = (0..book.sheets.len())
            .map(|at| Spool::new(spool_path(folder.path(), at), folder.clone()));
        let spools = spools.collect();
        Ok((book, spools))
    }
}

fn spool_path(folder: &Path, sheet: usize) -> PathBuf {
    folder.join(format!("{sheet}.csv"))
}

fn run_reader(folder: &Path) -> Result<(), ImportError> {
    // On Linux this still leads to the running program after an upgrade has replaced its file.
    let own = Some(PathBuf::from("/proc/self/exe")).filter(|path| path.exists());
    let mut reader = Command::new(own.map_or_else(std::env::current_exe, Ok)?);
    reader
        .env(READER_VARIABLE, folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    match reader.status()?.code() {
        Some(0) => Ok(()),
        Some(1) => Err(io::Error::other("the workbook's sheets could not be copied out").into()),
        // The workbook library can panic on a damaged file.
        Some(_) => Err(ImportError::damaged("it cannot be read")),
        None => Err(ImportError::TooHeavy),
    }
}

/// Does a reader's work, if this process was started as one.
pub fn read_workbook_if_asked() -> Option<ExitCode> {
    let folder = std::env::var_os(READER_VARIABLE)?;
    #[cfg(unix)]
    limit_this_process();
    Some(answer(Path::new(&folder)).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

#[cfg(unix)]
fn limit_this_process() {
    use rustix::process::{Resource, Rlimit, setrlimit};
    for (resource, limit) in [
        (Resource::Data, MOST_WORKBOOK_MEMORY),
        (Resource::Cpu, MOST_WORKBOOK_SECONDS),
        (Resource::Core, 0),
    ] {
        // This fails only where a lower limit is set already.
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
}

fn answer(folder: &Path) -> io::Result<()> {
    let request = serde_json::from_slice(&std::fs::read(folder.join(REQUEST))?)?;
    let reply = cells::copy_sheets(&request, folder).map_err(|error| match error {
        ImportError::TooLarge => Refusal::TooLarge,
        ImportError::Io(cause) => Refusal::Io(cause.to_string()),
        other => Refusal::Content(other.to_string()),
    });
    std::fs::write(folder.join(REPLY), serde_json::to_vec(&reply)?)
}
