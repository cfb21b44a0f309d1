//! Finding the row of a variant's product, wherever in the file that stands.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use super::cells::Cells;
use crate::import::ImportError;
use crate::import::columns::{Columns, Field};
use crate::import::source::{Record, Table};
use crate::inventory::digest;

/// The memory allowed for parent rows whose variants are elsewhere in the file.
const MOST_BYTES: usize = 48 << 20;

/// A row names its parent, or shares its handle and has no title of its own.
fn parent_key(cells: Cells) -> Option<u64> {
    let by_handle = || cells.code(Field::Handle).filter(|_| !cells.has(Field::Name));
    cells.code(Field::Parent).or_else(by_handle).map(|key| digest(&key))
}

/// What variants can refer to a row by.
fn own_keys(cells: Cells) -> [Option<u64>; 2] {
    let id = cells.code(Field::Id).map(|id| format!("id:{id}"));
    [id, cells.code(Field::Handle).or_else(|| cells.code(Field::Sku))]
        .map(|key| Some(digest(&key?)))
}

fn has_keys(columns: &Columns) -> bool {
    columns.has(Field::Handle) || columns.has(Field::Parent)
}

/// What the first pass finds.
#[derive(Debug, Default)]
pub struct FamilySurvey {
    latest: [Option<u64>; 2],
    /// The products that some variant does not directly follow.
    distant: HashSet<u64>,
    /// The products with a variant that has a quantity.
    counted: HashSet<u64>,
}

impl FamilySurvey {
    pub fn see(&mut self, cells: Cells, table: &Table) {
        if !has_keys(cells.columns) {
            return;
        }
        let Some(key) = parent_key(cells) else { return self.latest = own_keys(cells) };
        if !self.latest.contains(&Some(key)) {
            self.distant.insert(key);
        }
        if table.mapping.layout.variants_have_rows && cells.has(Field::OnHand) {
            self.counted.insert(key);
        }
    }

    pub fn finish(mut self, table: &Table) -> Result<Families, ImportError> {
        let (mut distant, mut bytes) = (HashMap::new(), 0);
        table.each(|record| {
            let cells = Cells::new(record, &table.mapping.columns);
            let keys = own_keys(cells).into_iter().flatten().filter(|_| parent_key(cells).is_none());
            for key in keys.filter(|key| self.distant.remove(key)) {
                bytes += distant.entry(key).or_insert(record.sample()).bytes();
            }
            if bytes > MOST_BYTES {
                let problem = "Too many variants stand apart from their products. Sort the file so that \
                               each product's variants follow it.";
                return Err(ImportError::Content(problem.to_owned()));
            }
            Ok(if self.distant.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(Families { distant, counted: self.counted })
    }
}

#[derive(Debug)]
pub struct Families {
    distant: HashMap<u64, Record>,
    counted: HashSet<u64>,
}

impl Families {
    /// `latest` is the last row above that [`Self::may_be_parent`].
    pub fn parent<'f>(&'f self, cells: Cells, latest: Option<&'f Record>) -> Option<&'f Record> {
        if !has_keys(cells.columns) {
            // A sheet made by hand often names a product only beside its first size or colour.
            return latest.filter(|_| !cells.has(Field::Name) && cells.has_option());
        }
        let key = parent_key(cells)?;
        let is_parent =
            |record: &&Record| own_keys(Cells::new(record, cells.columns)).contains(&Some(key));
        self.distant.get(&key).or(latest.filter(is_parent))
    }

    pub fn may_be_parent(cells: Cells) -> bool {
        match has_keys(cells.columns) {
            true => parent_key(cells).is_none(),
            false => {
                Field::OPTIONS.iter().any(|it| cells.columns.has(*it)) && cells.has(Field::Name)
            }
        }
    }

    pub fn has_counted_variants(&self, cells: Cells) -> bool {
        let is_counted = || own_keys(cells).iter().flatten().any(|key| self.counted.contains(key));
        !self.counted.is_empty() && parent_key(cells).is_none() && is_counted()
    }
}
