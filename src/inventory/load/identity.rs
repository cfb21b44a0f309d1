//! Decides which rows are one product, and which stored item that product is.
//!
//! It works on hashes, so that millions of rows fit in memory.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::inventory::item::Item;
use crate::inventory::keys;

/// The hash of what was not given.
const BLANK: u64 = 0;

#[derive(Debug, Clone, Copy)]
pub struct Identity {
    source: u64,
    sku: u64,
    /// Without a name, a SKU or an id, the barcode stands in here.
    name: u64,
    unit: u32,
    /// Tells apart products that have nothing but a name in common.
    barcode: u32,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn agree(left: impl Into<u64>, right: impl Into<u64>) -> bool {
    let (left, right) = (left.into(), right.into());
    left == right || left == BLANK || right == BLANK
}

impl Identity {
    fn of(item: &Item) -> Self {
        let exact = |text: Option<&String>| text.map_or(BLANK, hash);
        let any_case = |text: Option<&String>| text.map_or(BLANK, |text| hash(text.to_lowercase()));
        let has_code = item.sku.is_some() || item.source_id.is_some();
        let barcode = item.barcodes.first().filter(|_| !has_code);
        Self {
            source: exact(item.source_id.as_ref()),
            sku: exact(item.sku.as_ref()),
            name: any_case(item.name.as_ref().or(barcode)),
            unit: any_case(item.unit.as_ref()) as u32,
            barcode: exact(barcode) as u32,
        }
    }

    /// Rows can only be one product if this is equal.
    fn family(&self) -> u64 {
        [self.sku, self.source, self.name].into_iter().find(|key| *key != BLANK).unwrap_or(BLANK)
    }

    fn admits(&self, row: &Self) -> bool {
        self.family() == row.family()
            && agree(self.source, row.source)
            && agree(self.name, row.name)
            && agree(self.unit, row.unit)
            && agree(self.barcode, row.barcode)
    }

    pub fn shares_sku(&self, other: &Self) -> bool {
        self.sku != BLANK && self.sku == other.sku
    }
}

/// A row of the file.
#[derive(Debug, Clone, Copy)]
pub struct FileRow {
    /// The start of its SKU. Items written in this order only ever append to the index of SKUs.
    order: [u8; 16],
    pub identity: Identity,
    pub offset: u64,
    pub line: u64,
}

impl FileRow {
    pub fn new(item: &Item, offset: u64, line: u64) -> Self {
        let family = item.source_id.as_deref().unwrap_or(item.title());
        let key = item.sku.as_deref().map_or_else(|| family.to_lowercase(), keys::code);
        let mut order = [0; 16];
        order.iter_mut().zip(key.bytes()).for_each(|(slot, byte)| *slot = byte);
        Self { order, identity: Identity::of(item), offset, line }
    }
}

/// An item of the live generation.
#[derive(Debug, Clone, Copy)]
pub struct OldItem {
    identity: Identity,
    pub offset: u64,
    /// None of its stock is outside the file's locations.
    is_replaced: bool,
}

impl OldItem {
    pub fn new(item: &Item, offset: u64, is_replaced: bool) -> Self {
        Self { identity: Identity::of(item), offset, is_replaced }
    }
}

/// One item of the new generation: its rows in the file, and its index among the old items.
#[derive(Debug, Clone)]
pub struct Pairing {
    pub rows: Range<u32>,
    pub old: Option<u32>,
}

/// Sorts the rows so that each product's are together, and pairs every product and old item.
pub fn pair(rows: &mut [FileRow], old: &[OldItem]) -> Vec<Pairing> {
    // Blanks come last, so a row that leaves something out joins one that gives it.
    rows.sort_unstable_by_key(|FileRow { order, identity: id, offset, .. }| {
        let details = Reverse((id.source, id.name, id.unit, id.barcode));
        (u128::from_be_bytes(*order), id.family(), details, *offset)
    });
    let mut pairings: Vec<Pairing> = Vec::new();
    for (index, row) in (0..).zip(rows.iter()) {
        match pairings.last_mut() {
            Some(last) if rows[last.rows.start as usize].identity.admits(&row.identity) => {
                last.rows.end += 1;
            }
            _ => pairings.push(Pairing { rows: index..index + 1, old: None }),
        }
    }
    let mut unpaired: Vec<u32> = (0..old.len() as u32).collect();
    for rule in &RULES {
        if !unpaired.is_empty() {
            rule.apply(&mut pairings, rows, old, &mut unpaired);
        }
    }
    pairings.extend(unpaired.into_iter().map(|old| Pairing { rows: 0..0, old: Some(old) }));
    pairings
}

/// Pairs a product with an old item when they alone share a key.
struct Rule {
    key: fn(&Identity) -> Option<u64>,
    accepts: fn(&OldItem, &Identity) -> bool,
}

/// The surest first. A new name is a renaming only if the old one would otherwise vanish.
const RULES: [Rule; 5] = [
    Rule {
        key: |id| Some(hash((id.source, id.sku, id.name, id.unit, id.barcode))),
        accepts: |_, _| true,
    },
    Rule {
        key: |id| (id.sku != BLANK && id.name != BLANK).then(|| hash((id.sku, id.name))),
        accepts: |_, _| true,
    },
    Rule {
        key: |id| (id.source != BLANK).then_some(id.source),
        accepts: |old, new| {
            let same_sku = old.identity.shares_sku(new);
            let renamed = old.is_replaced && agree(old.identity.sku, new.sku);
            same_sku || renamed || agree(old.identity.name, new.name)
        },
    },
    Rule {
        key: |id| (id.sku != BLANK).then_some(id.sku),
        accepts: |old, new| old.is_replaced || agree(old.identity.name, new.name),
    },
    Rule {
        key: |id| (id.name != BLANK).then_some(id.name),
        accepts: |old, new| {
            agree(old.identity.sku, new.sku) && agree(old.identity.barcode, new.barcode)
        },
    },
];

impl Rule {
    fn apply(
        &self,
        pairings: &mut [Pairing],
        rows: &[FileRow],
        old: &[OldItem],
        unpaired: &mut Vec<u32>,
    ) {
        const NONE: u32 = u32::MAX;
        const SEVERAL: u32 = u32::MAX - 1;
        let claim =
            |holder: &mut u32, index| *holder = if *holder == NONE { index } else { SEVERAL };
        let identity = |pairing: &Pairing| rows[pairing.rows.start as usize].identity;
        let mut holders: HashMap<u64, (u32, u32)> = HashMap::with_capacity(unpaired.len());
        for index in unpaired.iter() {
            if let Some(key) = (self.key)(&old[*index as usize].identity) {
                claim(&mut holders.entry(key).or_insert((NONE, NONE)).0, *index);
            }
        }
        for (index, pairing) in (0..).zip(pairings.iter()).filter(|(_, it)| it.old.is_none()) {
            if let Some(both) = (self.key)(&identity(pairing)).and_then(|key| holders.get_mut(&key))
            {
                claim(&mut both.1, index);
            }
        }
        let mut is_paired = vec![false; old.len()];
        for (old_index, new_index) in holders.into_values() {
            let (Some(item), Some(pairing)) =
                (old.get(old_index as usize), pairings.get_mut(new_index as usize))
            else {
                continue;
            };
            let new = identity(pairing);
            // Stock that stays at other locations must be in the same unit as the file's.
            let can_add = item.is_replaced || agree(item.identity.unit, new.unit);
            if can_add && (self.accepts)(item, &new) {
                pairing.old = Some(old_index);
                is_paired[old_index as usize] = true;
            }
        }
        unpaired.retain(|index| !is_paired[*index as usize]);
    }
}
