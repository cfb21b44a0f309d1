//! What a file speaks of, and so what it replaces.

use std::collections::HashSet;

use super::rows::fill_gaps;
use crate::inventory::item::{Item, Level};

#[derive(Debug, Default)]
pub struct Scope {
    /// Its locations. Rows without one are at the empty place.
    pub places: HashSet<String>,
    /// Has a value for each detail that some row gives.
    given: Item,
    has_bins: bool,
    mixes_currencies: bool,
}

impl Scope {
    pub fn note(&mut self, row: Item) {
        self.places.extend(row.levels.iter().map(Level::place));
        self.has_bins |= row.levels.iter().any(|level| level.bin.is_some());
        if let (Some(first), Some(this)) = (&self.given.currency, &row.currency) {
            self.mixes_currencies |= first != this;
        }
        fill_gaps(&mut self.given, row);
    }

    pub fn names_locations(&self) -> bool {
        self.places.iter().any(|place| !place.is_empty())
    }

    /// Whether the file's figures for a product stand in for this level of it. Stock without a
    /// location is the same stock as that with one, so the two are never added.
    pub fn overrides(&self, level: &Level) -> bool {
        level.location.is_none() || !self.names_locations() || self.places.contains(&level.place())
    }

    /// The one currency that the file shows, which then holds for its bare amounts too.
    pub fn currency(&self) -> Option<&String> {
        self.given.currency.as_ref().filter(|_| !self.mixes_currencies)
    }

    pub fn gives_costs(&self) -> bool {
        self.given.cost.is_some()
    }

    pub fn gives_reorder_points(&self) -> bool {
        self.given.reorder_point.is_some()
    }

    pub fn gives_bins(&self) -> bool {
        self.has_bins
    }

    pub fn gives_names(&self) -> bool {
        self.given.name.is_some()
    }

    /// The details of a stored item that the file has no column for, and so leaves as they are.
    pub fn unspoken(&self, old: &Item) -> Item {
        fn unless<T: Clone>(given: &Option<T>, old: &Option<T>) -> Option<T> {
            old.as_ref().filter(|_| given.is_none()).cloned()
        }
        let given = &self.given;
        Item {
            source_id: unless(&given.source_id, &old.source_id),
            sku: unless(&given.sku, &old.sku),
            name: old.name.clone(),
            barcodes: if given.barcodes.is_empty() { old.barcodes.clone() } else { Vec::new() },
            category: unless(&given.category, &old.category),
            supplier: unless(&given.supplier, &old.supplier),
            unit: unless(&given.unit, &old.unit),
            currency: unless(&given.currency, &old.currency),
            cost: unless(&given.cost, &old.cost),
            price: unless(&given.price, &old.price),
            reorder_point: unless(&given.reorder_point, &old.reorder_point),
            reorder_quantity: unless(&given.reorder_quantity, &old.reorder_quantity),
            ..Item::default()
        }
    }
}
