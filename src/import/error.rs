//! Why a file was not imported. Every message gives a cause and a remedy.

use super::columns::{Header, Unsettled};
use super::report::Outline;
use super::values::quoted;
use super::{MAX_BYTES, MAX_ROWS};
use crate::inventory::Advice;

const HEADERS_SHOWN: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    /// A mistake in the request or the settings, whatever the file holds.
    #[error("{0}")]
    Option(String),
    #[error("{problem} The file's columns are: {}.", list(&outline.headers))]
    Columns { problem: Advice, outline: Box<Outline>, unsettled: Option<Box<Unsettled>> },
    /// The file can be read once an option says how.
    #[error("{0}")]
    Unclear(Advice),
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
    #[error(
        "Opening the workbook takes over {} MB of memory or {} s, the limits for an import. Save \
         its stock sheet as CSV.",
        super::source::MOST_WORKBOOK_MEMORY >> 20,
        super::source::MOST_WORKBOOK_SECONDS
    )]
    TooHeavy,
    #[error("Cannot open {path}: {source}. Check the name and your right to read it.")]
    Open { path: String, source: std::io::Error },
    #[error("Cannot read or write a file: {0}. Check the disk and the temporary folder.")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Inventory(#[from] crate::inventory::InventoryError),
}

impl ImportError {
    pub(super) fn columns(problem: impl Into<Advice>, header: &Header) -> Self {
        Self::Columns {
            problem: problem.into(),
            outline: Box::new(header.outline()),
            unsettled: None,
        }
    }

    pub(super) fn unsettled(problem: Advice, header: &Header, unsettled: Unsettled) -> Self {
        Self::Columns {
            problem,
            outline: Box::new(header.outline()),
            unsettled: Some(Box::new(unsettled)),
        }
    }

    /// Puts some words before a problem with the columns.
    pub(super) fn after(mut self, lead: impl Into<Advice>) -> Self {
        if let Self::Columns { problem, .. } = &mut self {
            *problem = lead.into().and(" ").and(std::mem::take(problem));
        }
        self
    }

    /// Says which of a workbook's sheets a problem with the columns is in.
    pub(super) fn in_sheet(mut self, sheet: &str, all: &[String]) -> Self {
        if let Self::Columns { outline, .. } = &mut self {
            (outline.sheet, outline.sheets) = (Some(sheet.to_owned()), all.to_vec());
        }
        if let Some(unsettled) = self.open_question() {
            unsettled.sheet = Some(sheet.to_owned());
        }
        self
    }

    /// What is left open about the columns, if that is why the file was refused.
    pub fn open_question(&mut self) -> Option<&mut Unsettled> {
        match self {
            Self::Columns { unsettled, .. } => unsettled.as_deref_mut(),
            _ => None,
        }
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
