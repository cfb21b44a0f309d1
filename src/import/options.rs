//! What a user can say about a file, where a guess would be wrong.

use std::str::FromStr;

use chrono::{DateTime, Utc};
use encoding_rs::Encoding;

use super::columns::Field;
use super::values::{DateOrder, DecimalMark, clean, quoted};
use crate::inventory::{Consent, ImportKind, Rename};

#[derive(Debug, Clone, Default)]
pub struct ImportOptions {
    pub dry_run: bool,
    pub kind: ImportKind,
    pub map: Vec<Override>,
    /// Guesses the columns although some were confirmed for these headers.
    pub forget_mapping: bool,
    /// Where the rows are that name no location.
    pub location: Option<String>,
    pub renames: Vec<Rename>,
    pub saved_at: Option<DateTime<Utc>>,
    pub consent: Consent,
    pub again: bool,
    /// Takes a file's sales off the stock.
    pub deduct: bool,
    pub is_baseline: bool,
    /// The first row is a product, whatever it looks like.
    pub has_no_header: bool,
    pub sheet: Option<String>,
    pub decimal: Option<DecimalMark>,
    pub date_order: Option<DateOrder>,
    pub encoding: Option<TextEncoding>,
}

/// `FIELD=COLUMN`. An empty column leaves the field unread.
#[derive(Debug, Clone)]
pub struct Override {
    pub field: Field,
    pub column: String,
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (field, column) = text.split_once('=').ok_or_else(|| {
            format!("{} is not a mapping. Write FIELD=COLUMN, as in quantity=Left.", quoted(text))
        })?;
        Ok(Self { field: field.parse()?, column: clean(column).into_owned() })
    }
}

impl std::fmt::Display for Override {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}={}", self.field.name(), self.column)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct TextEncoding(pub &'static Encoding);

impl FromStr for TextEncoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(|| {
            format!("There is no encoding {}. Try utf-8 or windows-1252.", quoted(label))
        })
    }
}
