//! What a user can say about a file, where a guess would be wrong.

use std::str::FromStr;

use encoding_rs::Encoding;

use super::columns::Field;
use super::values::{DateOrder, DecimalMark, clean, quoted};

#[derive(Debug, Clone, Default)]
pub struct ImportOptions {
    pub dry_run: bool,
    pub map: Vec<Override>,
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
