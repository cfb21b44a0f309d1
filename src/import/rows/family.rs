//! What a variant's row leaves to its product's row, wherever in the file that stands.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use super::cells::Cells;
use crate::import::ImportError;
use crate::import::columns::{Field, Words};
use crate::import::source::Table;

#[derive(Debug)]
pub struct Family {
    pub name: Option<String>,
    pub category: Option<String>,
    pub supplier: Option<String>,
    pub discontinued: bool,
}

impl Family {
    fn of(cells: Cells, words: &Words) -> Self {
        let retired = |field| words.retired.has(cells.raw(field));
        Self {
            name: cells.text(Field::Name),
            category: cells.text(Field::Category),
            supplier: cells.text(Field::Supplier),
            discontinued: cells.flag(Field::Discontinued, words) == Some(true)
                || cells.flag(Field::Active, words) == Some(false)
                || retired(Field::Discontinued)
                || retired(Field::Active),
        }
    }
}

/// Only the products that some other row refers to.
#[derive(Debug)]
pub struct Families(HashMap<String, Family>);

impl Families {
    pub fn collect(
        table: &Table,
        mut wanted: HashSet<String>,
        words: &Words,
    ) -> Result<Self, ImportError> {
        let mut found = HashMap::new();
        table.each(|record| {
            if wanted.is_empty() {
                return Ok(ControlFlow::Break(()));
            }
            let cells = Cells { record, columns: &table.mapping.columns };
            if parent_key(cells).is_none() {
                let id = cells.code(Field::Id).map(|id| format!("id:{id}"));
                let own = cells.code(Field::Handle).or_else(|| cells.code(Field::Sku));
                for key in [id, own].into_iter().flatten().filter(|key| wanted.remove(key)) {
                    found.insert(key, Family::of(cells, words));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Self(found))
    }

    /// What the row says itself, completed from its parent.
    pub fn describe(&self, cells: Cells, words: &Words) -> Family {
        let own = Family::of(cells, words);
        let Some(parent) = parent_key(cells).and_then(|key| self.0.get(&key)) else { return own };
        Family {
            name: own.name.or_else(|| parent.name.clone()),
            category: own.category.or_else(|| parent.category.clone()),
            supplier: own.supplier.or_else(|| parent.supplier.clone()),
            discontinued: own.discontinued || parent.discontinued,
        }
    }
}

/// A row names its parent, or shares its handle and has no title of its own.
pub fn parent_key(cells: Cells) -> Option<String> {
    let by_handle = || cells.code(Field::Handle).filter(|_| !cells.has(Field::Name));
    cells.code(Field::Parent).or_else(by_handle)
}
