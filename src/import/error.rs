//! Why a file was not imported. Every message gives a cause and a remedy.

use super::columns::Header;
use super::values::quoted;
use super::{MAX_BYTES, MAX_ROWS};

const HEADERS_SHOWN: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    /// A mistake in the request or the settings, whatever the file holds.
    #[error("{0}")]
    Option(String),
    #[error("{problem} The file's columns are: {}.", list(headers))]
    Columns { problem: String, headers: Vec<String> },
    #[error("{0}")]
    Content(String),
    #[error(
        "The file holds over {} MB, the limit for an import (a workbook counts unpacked). Export \
         fewer columns, or one file for each location.",
        MAX_BYTES >> 20
    )]
    TooLarge,
    #[error(
        "The file has over {} million rows, the limit for an import. Export one file for each \
         location.",
        MAX_ROWS / 1_000_000
    )]
    TooManyRows,
    #[error("Cannot open {path}: {source}. Check the name and your right to read it.")]
    Open { path: String, source: std::io::Error },
    #[error("Cannot read or write a file: {0}. Check the disk and the temporary folder.")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Inventory(#[from] crate::inventory::InventoryError),
}

impl ImportError {
    pub(super) fn columns(problem: String, header: &Header) -> Self {
        Self::Columns { problem, headers: header.labels() }
    }

    pub(super) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Content(format!(
            "The workbook is damaged, cut off or locked with a password ({}). Save it again, as \
             .xlsx or CSV.",
            quoted(&cause.to_string())
        ))
    }
}

fn list(headers: &[String]) -> String {
    let mut shown: Vec<_> = headers.iter().take(HEADERS_SHOWN).map(|name| quoted(name)).collect();
    if headers.len() > HEADERS_SHOWN {
        shown.push(format!("and {} more", headers.len() - HEADERS_SHOWN));
    }
    shown.join(", ")
}
