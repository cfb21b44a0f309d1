//! `config/columns.toml`, and what a user adds to it.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;

use super::Field;
use super::phrase::{HeaderWords, Phrase};
use crate::import::ImportError;
use crate::import::values::{key, word};
use crate::inventory::Advice;
use crate::inventory::ImportKind;

const BUILT_IN: &str = include_str!("../../../config/columns.toml");

/// The `[columns]` table of a config file: for each field, more headers that mean it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct ColumnSettings(BTreeMap<Field, Vec<String>>);

/// A header, reduced to what matters when comparing.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub struct Key(pub String);

impl From<String> for Key {
    fn from(header: String) -> Self {
        Self(key(&header))
    }
}

pub type Names = BTreeMap<Field, Vec<Key>>;

/// Words that mean the same in a cell.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct WordSet(HashSet<String>);

impl From<Vec<String>> for WordSet {
    fn from(words: Vec<String>) -> Self {
        Self(words.iter().map(|text| word(text)).collect())
    }
}

impl WordSet {
    pub fn has(&self, text: &str) -> bool {
        !text.is_empty() && !self.0.is_empty() && self.0.contains(&word(text))
    }

    pub fn starts(&self, text: &str) -> bool {
        let text = word(text);
        self.0.iter().any(|start| text.starts_with(start))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub cases: Vec<Key>,
    pub name_or_code: Vec<Key>,
    pub remarks: WordSet,
    pub yes: WordSet,
    pub no: WordSet,
    pub retired: WordSet,
    pub blank: WordSet,
    pub none_left: WordSet,
    pub not_stocked: WordSet,
    pub sales: Vec<Key>,
    pub shared_stock: WordSet,
    pub total: WordSet,
    pub days: WordSet,
    pub pieces: WordSet,
    pub units: WordSet,
    pub currencies: WordSet,
    pub months: Vec<WordSet>,
}

impl Words {
    pub fn is_unit(&self, text: &str) -> bool {
        self.pieces.has(text) || self.units.has(text)
    }

    pub fn is_currency(&self, text: &str) -> bool {
        let is_sign = |c| matches!(c, '$' | '£' | '¥' | '฿' | '￥' | '\u{20a0}'..='\u{20c0}');
        let capitals = text.trim_matches(is_sign);
        let signed = capitals.len() < text.len();
        let is_code = capitals.bytes().all(|b| b.is_ascii_uppercase())
            && (capitals.len() == 3 || (signed && capitals.len() < 3));
        is_code || self.currencies.has(text)
    }
}

/// How one system's exports differ from a plain table.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    pub name: Option<String>,
    when: Vec<Vec<Key>>,
    pub names: Names,
    pub ignore: Vec<Key>,
    pub locations_after: Vec<Key>,
    pub not_locations: WordSet,
    /// What the only variant of a product is called.
    pub default_variant: Option<String>,
    /// Values of `kind` whose stock is not counted.
    pub untracked: WordSet,
    pub untracked_at_zero: WordSet,
    /// Values of `kind` for rows that only gather other rows.
    pub groups: WordSet,
    /// An empty `tracked` cell means no.
    pub blank_means_untracked: bool,
    /// Rows may run past the header without having slipped.
    pub uneven_rows: bool,
    /// Names are written as "Category:Name".
    pub category_in_name: bool,
    pub zero_reorder_is_unset: bool,
    /// Subtotal rows are labelled as "Shelf 1 (12)".
    pub counted_groups: bool,
    /// A product's own row lists its options, and gives way to its variants' rows if they have stock.
    pub variants_have_rows: bool,
    /// A row with this column filled only translates another.
    pub translation: Option<Key>,
    pub no_stock_hint: Option<Advice>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Partial {
    count: Vec<Key>,
    delivery: Vec<Key>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SalesWords {
    pub names: Names,
    pub totals: Vec<Key>,
    pub refunds: WordSet,
    pub void: WordSet,
    pub sold: WordSet,
    pub plain_variants: WordSet,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    #[serde(skip)]
    pub user: Names,
    pub names: Names,
    pub last_resort: Names,
    pub per_location: Names,
    pub words: Words,
    pub sales: SalesWords,
    partial: Partial,
    layouts: Vec<Layout>,
    #[serde(skip)]
    header_words: HeaderWords,
    #[serde(skip)]
    known: HashSet<Key>,
}

impl Vocabulary {
    pub fn new(extra: &ColumnSettings) -> Result<Self, ImportError> {
        let mut this: Self = toml::from_str(BUILT_IN)
            .map_err(|error| ImportError::Option(format!("config/columns.toml: {error}")))?;
        this.header_words = HeaderWords::built_in()
            .map_err(|error| ImportError::Option(format!("config/header-words.toml: {error}")))?;
        let mut owners = BTreeMap::new();
        for (&field, headers) in &extra.0 {
            for header in headers {
                let key = Key::from(header.clone());
                let owner = *owners.entry(key.0.clone()).or_insert(field);
                if key.0.is_empty() || owner != field {
                    return Err(ImportError::Option(format!(
                        "[columns] {}: {header:?} is empty or given to two fields. Remove it.",
                        field.name()
                    )));
                }
                this.user.entry(field).or_default().push(key);
            }
        }
        let tables = [&this.user, &this.names, &this.last_resort];
        let tables = tables.into_iter().chain(this.layouts.iter().map(|layout| &layout.names));
        let names = tables.flat_map(|names| names.values().flatten());
        this.known = names.chain(&this.words.name_or_code).cloned().collect();
        Ok(this)
    }

    pub fn knows(&self, header: &Key) -> bool {
        self.known.contains(header)
    }

    pub fn phrase(&self, header: &str) -> Phrase {
        self.header_words.read(header)
    }

    /// The names that give the quantity in a file of this kind, before any other.
    pub fn quantity_names(&self, kind: ImportKind) -> &[Key] {
        match kind {
            ImportKind::Stock => &[],
            ImportKind::Count => &self.partial.count,
            ImportKind::Delivery => &self.partial.delivery,
            ImportKind::Sales => self.sales.names.get(&Field::OnHand).map_or(&[], Vec::as_slice),
        }
    }

    pub fn layout(&self, headers: &[Key]) -> Layout {
        let present = |all: &Vec<Key>| all.iter().all(|key| headers.contains(key));
        self.layouts.iter().find(|l| l.when.iter().any(present)).cloned().unwrap_or_default()
    }

    /// A header's key, and the unit or currency that it names, as in "Stock (kg)" or "Price €".
    pub fn split_header<'h>(&self, header: &'h str) -> (Key, Option<&'h str>) {
        let words = &self.words;
        let bracketed = header.strip_suffix([')', ']']).and_then(|h| h.rsplit_once(['(', '[']));
        let whole = Key(key(header));
        match bracketed.or_else(|| header.rsplit_once(' ')) {
            Some((name, note)) if bracketed.is_some() && words.remarks.has(note) => {
                (Key(key(name)), None)
            }
            Some((name, note)) if words.is_unit(note) || words.is_currency(note) => {
                let name = Key(key(name));
                // Any three capitals pass for a currency, as in "ITEM SKU" or "QTY OUT".
                let is_of = |money: bool| {
                    let mut tables = self.names.iter().chain(&self.user).chain(&self.sales.names);
                    tables.any(|(field, names)| {
                        field.is_number() && field.is_money() == money && names.contains(&name)
                    })
                };
                let fits = (words.is_unit(note) && is_of(false))
                    || (words.is_currency(note) && is_of(true));
                if fits && (name == whole || !self.knows(&whole)) {
                    (name, Some(note.trim()))
                } else {
                    (whole, None)
                }
            }
            _ => (whole, None),
        }
    }

    /// The field and location of a header such as "Current Quantity Main Street".
    pub fn split_location<'h>(&self, header: &'h str) -> Option<(Field, &'h str)> {
        header.match_indices([' ', '[', '_']).take(4).find_map(|(at, _)| {
            let start = Key(key(&header[..at]));
            let place = header[at..].trim_start_matches([' ', '_']);
            let bare = place.strip_prefix('[').and_then(|place| place.strip_suffix(']'));
            let is_place = bare.is_some_and(|it| self.phrase(it).may_be_place());
            let figures = self.names.iter().filter(|(field, _)| is_place && field.is_number());
            let (&field, _) =
                self.per_location.iter().chain(figures).find(|it| it.1.contains(&start))?;
            Some((field, bare.unwrap_or(place).trim()))
        })
    }
}
