//! Which column holds which field.

use std::collections::BTreeMap;

use super::guess::Guesser;
use super::{Field, Header, Hints, Layout, log};
use crate::import::ImportError;
use crate::import::options::Override;
use crate::import::report::MappedColumn;
use crate::import::values::{key, quoted};
use crate::inventory::{Advice, ImportKind, Remedy};

#[derive(Debug, Clone, Copy)]
pub struct Columns([Option<usize>; Field::ALL.len()]);

impl Default for Columns {
    fn default() -> Self {
        Self([None; Field::ALL.len()])
    }
}

impl Columns {
    pub fn get(&self, field: Field) -> Option<usize> {
        self.0[field as usize]
    }

    pub fn has(&self, field: Field) -> bool {
        self.get(field).is_some()
    }

    pub fn set(&mut self, field: Field, column: usize) {
        self.0[field as usize] = Some(column);
    }

    pub fn unset(&mut self, field: Field) {
        self.0[field as usize] = None;
    }

    pub fn iter(&self) -> impl Iterator<Item = (Field, usize)> {
        Field::ALL.iter().filter_map(|&field| Some((field, self.get(field)?)))
    }

    pub fn quantity(&self) -> Option<usize> {
        self.get(Field::OnHand).or(self.get(Field::Available))
    }
}

/// The columns of one location, in a file that sets its locations side by side.
#[derive(Debug, Clone, Default)]
pub struct Site {
    pub name: Option<String>,
    pub columns: Columns,
}

#[derive(Debug, Default)]
pub struct Mapping {
    pub layout: Layout,
    pub columns: Columns,
    /// Never empty: a file with a row per location has one nameless site, with `columns`.
    pub sites: Vec<Site>,
    /// A product may have a UPC in one column and an EAN in another.
    pub barcodes: Vec<usize>,
    /// Named in a header, as in "Stock (kg)".
    pub unit: Option<String>,
    pub currency: Option<String>,
    /// The column of each row's whole worth, which helps to check totals.
    pub value: Option<usize>,
    /// A row with this column filled only translates another.
    pub translation: Option<usize>,
    /// The columns that fill no field.
    pub attributes: Vec<usize>,
    /// Why each column was taken for its field, unless the user named it.
    pub reasons: BTreeMap<(Field, usize), String>,
    /// What was confirmed for an earlier file with these headers, and is used again.
    pub remembered: Vec<Override>,
    pub warnings: Vec<Advice>,
}

impl Mapping {
    pub fn new(header: &Header, hints: Hints) -> Result<Self, ImportError> {
        let remembered = hints.remembered(header);
        let map = [&hints.options.map[..], &remembered].concat();
        let mapping = Self::guess(header, hints, &map, !remembered.is_empty());
        let ignores_dates = map.iter().any(|it| it.field == Field::Updated && it.column.is_empty());
        if hints.options.kind == ImportKind::Stock
            && !ignores_dates
            && let Some(sign) = log::sign_of_sales(header, mapping.as_ref().ok(), hints.vocabulary)
        {
            let advice =
                Advice::from(format!("This looks like dated sales, not stock on hand: {sign}."))
                    .and(Advice::ending_in(
                        " For sales or for goods that came in, use",
                        Remedy::new("kind", &["sales", "delivery"]),
                    ))
                    .and(Advice::ending_in(
                        " If it is stock after all, leave its dates unread with",
                        Remedy::column("updated", ""),
                    ));
            return Err(ImportError::Unclear(advice));
        }
        Ok(Self { remembered, ..mapping? })
    }

    fn guess(
        header: &Header,
        hints: Hints,
        map: &[Override],
        is_remembered: bool,
    ) -> Result<Self, ImportError> {
        let mut guesser = Guesser::new(header, hints);
        for &field in Field::ALL {
            let entries: Vec<_> = map.iter().filter(|entry| entry.field == field).collect();
            if entries.is_empty() {
                continue;
            }
            let named = entries.iter().filter(|entry| !entry.column.is_empty());
            let mut columns = Vec::new();
            for column in named.map(|entry| find(header, &entry.column)) {
                let column = column?;
                if !columns.contains(&column) {
                    columns.push(column);
                }
            }
            if columns.len() > 1 && !field.is_quantity() && field != Field::Barcode {
                return Err(ImportError::Option(format!(
                    "The field {} is mapped to several columns. Choose one.",
                    field.name()
                )));
            }
            guesser.fix(field, &columns, is_remembered);
        }
        guesser.finish()
    }

    /// The main quantity column of each site.
    pub fn quantities(&self) -> impl Iterator<Item = usize> {
        self.sites.iter().filter_map(|site| site.columns.quantity())
    }

    /// Every mapped column, once for each field that it fills.
    pub fn pairs(&self) -> Vec<(Field, usize)> {
        let own = self.sites.iter().flat_map(|site| site.columns.iter());
        let barcodes = self.barcodes.iter().map(|&column| (Field::Barcode, column));
        let mut pairs: Vec<_> = self.columns.iter().chain(own).chain(barcodes).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    pub fn describe(&self, header: &Header) -> Vec<MappedColumn> {
        let describe = |(field, column): (Field, usize)| {
            let site = self.sites.iter().find(|site| site.columns.get(field) == Some(column));
            MappedColumn {
                field: field.name(),
                column: header.label(column),
                location: site.and_then(|site| site.name.clone()),
                reason: self.reasons.get(&(field, column)).cloned(),
            }
        };
        self.pairs().into_iter().map(describe).collect()
    }
}

/// A column by its name or, failing that, by its number.
fn find(header: &Header, wanted: &str) -> Result<usize, ImportError> {
    let (names, wanted_key) = (&header.names, key(wanted));
    let position = wanted.parse::<usize>().ok().filter(|at| (1..=header.width).contains(at));
    let exact = names.iter().position(|name| name == wanted);
    exact
        .or_else(|| names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase()))
        .or_else(|| names.iter().position(|name| !wanted_key.is_empty() && key(name) == wanted_key))
        .or_else(|| {
            header.short_names.iter().position(|it| !wanted_key.is_empty() && key(it) == wanted_key)
        })
        .or(position.map(|at| at - 1))
        .ok_or_else(|| {
            let problem =
                format!("The file has no column {}. Choose one that it has.", quoted(wanted));
            ImportError::columns(problem, header)
        })
}
