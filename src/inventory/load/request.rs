//! What an import is asked to do with a file's rows.

use std::str::FromStr;

use chrono::{DateTime, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::Serialize;

use crate::inventory::item::LONGEST_LABEL;
use crate::inventory::store::ledger::Cause;
use crate::inventory::{InventoryError, LoadOutcome, keys};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ImportKind {
    /// Replaces the stock at the file's locations.
    #[default]
    Stock,
    /// Sets only the lines listed.
    Count,
    /// Adds to the lines listed.
    Delivery,
    /// Adds to the history of sales.
    Sales,
}

impl ImportKind {
    pub fn key(self) -> &'static str {
        match self {
            Self::Stock => "stock",
            Self::Count => "count",
            Self::Delivery => "delivery",
            Self::Sales => "sales",
        }
    }
}

impl FromStr for ImportKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let all = [Self::Stock, Self::Count, Self::Delivery, Self::Sales];
        all.into_iter()
            .find(|kind| text.eq_ignore_ascii_case(kind.key()))
            .ok_or_else(|| "The kind is stock, count, delivery or sales.".to_owned())
    }
}

/// `OLD=NEW`: the file's location NEW is the stock's location OLD.
#[derive(Debug, Clone, Hash)]
pub struct Rename {
    pub from: String,
    pub to: String,
}

impl FromStr for Rename {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tidy = |name: &str| keys::tidy(name.to_owned(), LONGEST_LABEL);
        let rename = text.split_once('=').and_then(|(from, to)| tidy(from).zip(tidy(to)));
        let (from, to) =
            rename.ok_or("Write a location's two names as OLD=NEW, as in Shop=Main Shop.")?;
        Ok(Self { from, to })
    }
}

/// What the person who imports has agreed to.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Consent {
    /// Whatever the file does.
    #[default]
    Anything,
    /// Only an import that raises no alert. Any other is reported as a dry run is.
    NoAlerts,
    /// Exactly what the report with this `check` said.
    Checked(String),
}

impl Consent {
    /// False where the person is to be asked first.
    pub(in crate::inventory) fn allows(
        &self,
        outcome: &LoadOutcome,
    ) -> Result<bool, InventoryError> {
        match self {
            Self::NoAlerts => Ok(outcome.alerts.is_empty()),
            Self::Checked(check) if *check != outcome.check && !outcome.changes_nothing() => {
                Err(InventoryError::Conflict(
                    "The stock has moved since the file was checked, or the file or its options have \
                     changed, so nothing was imported. Check it again."
                        .into(),
                ))
            }
            _ => Ok(true),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct LoadRequest {
    /// What the file is called in the stock's history.
    pub source: String,
    pub kind: ImportKind,
    pub renames: Vec<Rename>,
    /// The file cannot know of a movement after this. It may be older still, as a copy is.
    pub saved_at: Option<DateTime<Utc>>,
    pub consent: Consent,
    /// Books a delivery in although one with the same rows has been.
    pub again: bool,
    /// Its figures are where the stock starts from, so none of them is listed as changed.
    pub is_baseline: bool,
    /// How far the shop's clock is ahead of the real one. The inventory fills it in.
    pub clock_offset: TimeDelta,
}

impl LoadRequest {
    pub(super) fn now(&self) -> DateTime<Utc> {
        Utc::now() + self.clock_offset
    }

    /// What the ledger says of its changes. The lines of a count or a delivery name their file.
    pub(super) fn cause(&self, generation: i64) -> Cause<'_> {
        match self.kind {
            ImportKind::Stock => Cause::import(generation, self.now().timestamp()),
            kind => Cause {
                kind: kind.key(),
                note: &self.source,
                ..Cause::import(generation, self.now().timestamp())
            },
        }
    }
}
