//! Makes one item of the rows that a file has for a product.

use std::collections::{BTreeMap, HashMap};

use rust_decimal::Decimal;

use crate::inventory::figures::{Figures, sum};
use crate::inventory::item::{Item, LARGEST_FIGURE, LONGEST_LABEL, Level};
use crate::inventory::keys::tidy;
use crate::inventory::lots::Lot;
use crate::inventory::{InventoryError, Result, StockRow};
use crate::text::shorten;

const LONGEST_NAME: usize = 1000;

/// An item with one level, or with none if the row's figures could not be read.
pub fn item_of(row: StockRow) -> Result<Item> {
    let figures = [row.on_hand, row.available, row.committed, row.incoming];
    let terms = [
        row.reorder_point,
        row.reorder_quantity,
        row.cost,
        row.price,
        row.case_size,
        row.lead_days,
    ];
    let largest = Decimal::from(LARGEST_FIGURE);
    if let Some(huge) = figures.iter().chain(&terms).flatten().find(|n| n.abs() > largest) {
        return Err(InventoryError::Invalid(format!(
            "Line {}: {huge} is too large for a quantity or a price; the limit is {largest}. \
             Check that no barcode column is mapped to one.",
            row.line
        )));
    }
    let name = |text: Option<String>| tidy(text?, LONGEST_NAME);
    let label = |text: Option<String>| tidy(text?, LONGEST_LABEL);
    let mut level = Level {
        location: label(row.location),
        bin: label(row.bin),
        on_hand: row.on_hand.or(row.available),
        available: row.available.or(row.on_hand),
        committed: row.committed,
        incoming: row.incoming,
        ..Level::default()
    };
    if let Some((expires_on, quantity)) = row.expires_on.zip(level.on_hand) {
        level.lots.add(Lot { expires_on, quantity });
    }
    Ok(Item {
        source_id: name(row.source_id),
        sku: name(row.sku),
        name: name(row.name),
        barcodes: row.barcodes.into_iter().filter_map(|code| label(Some(code))).collect(),
        category: label(row.category),
        supplier: label(row.supplier),
        unit: label(row.unit),
        currency: label(row.currency),
        cost: row.cost,
        price: row.price,
        reorder_point: row.reorder_point.filter(|point| *point >= Decimal::ZERO),
        reorder_quantity: row.reorder_quantity,
        case_size: row.case_size.filter(|size| *size > Decimal::ZERO),
        lead_days: row.lead_days.filter(|days| *days >= Decimal::ZERO),
        discontinued: row.discontinued.unwrap_or_default(),
        attributes: row.attributes,
        levels: if row.is_unreadable { Vec::new() } else { vec![level] },
        file_date: row.updated,
        ..Item::default()
    })
}

/// Adds up a product's rows, given in the file's order. The first to give a detail decides it.
#[derive(Default)]
pub struct Combiner {
    item: Item,
    /// The index of each place's level. Empty until there is a second row.
    levels: HashMap<String, usize>,
    pub has_unreadable_row: bool,
    pub has_row_without_unit: bool,
}

impl Combiner {
    /// Returns whether the row was a further lot at a location already seen.
    pub fn add(&mut self, mut row: Item) -> bool {
        self.has_unreadable_row |= row.levels.is_empty();
        self.has_row_without_unit |=
            row.unit.is_none() && row.levels.iter().any(|it| it.on_hand.is_some());
        let item = &mut self.item;
        if item.levels.is_empty() {
            *item = row;
            return false;
        }
        if row.levels.is_empty() {
            return false;
        }
        if self.levels.is_empty() {
            pin_terms(item);
            self.levels.extend(item.levels.iter().map(Level::place).zip(0..));
        }
        pin_terms(&mut row);
        let mut is_lot = false;
        for level in std::mem::take(&mut row.levels) {
            let index = *self.levels.entry(level.place()).or_insert(item.levels.len());
            match item.levels.get_mut(index) {
                Some(held) => {
                    is_lot = true;
                    add_lot(held, level);
                }
                None => item.levels.push(level),
            }
        }
        item.discontinued &= row.discontinued;
        item.file_date = item.file_date.max(row.file_date);
        item.reorder_point = item.reorder_point.max(row.reorder_point);
        join_attributes(item, std::mem::take(&mut row.attributes));
        fill_gaps(item, row);
        is_lot
    }

    pub fn finish(mut self) -> Item {
        settle_terms(&mut self.item);
        self.item.levels.iter_mut().for_each(|level| level.lots.fit(level.on_hand));
        self.item
    }
}

/// Gives each level the item's cost and reorder point, before it joins levels that may differ.
pub fn pin_terms(item: &mut Item) {
    for level in &mut item.levels {
        // Exports write a cost of zero for "unknown", which must not lower an average.
        level.cost = level.cost.or(item.cost).filter(|cost| *cost > Decimal::ZERO);
        level.reorder_point = level.reorder_point.or(item.reorder_point);
    }
}

/// The reverse of [`pin_terms`]. Where levels differ, the item has their average cost and their
/// highest reorder point.
pub fn settle_terms(item: &mut Item) {
    let first = item.levels.iter().find_map(|level| level.cost);
    if item.levels.iter().all(|level| level.cost.is_none() || level.cost == first) {
        item.cost = first.or(item.cost);
        item.levels.iter_mut().for_each(|level| level.cost = None);
    } else {
        pin_terms(item);
        let Figures { cost_value, on_hand, .. } = Figures::of(item);
        let average = cost_value.zip(on_hand).and_then(|(value, held)| value.checked_div(held));
        item.cost = average.filter(|cost| *cost > Decimal::ZERO).or(first);
    }
    let highest = item.levels.iter().filter_map(|level| level.reorder_point).max();
    item.reorder_point = highest.or(item.reorder_point);
    for level in &mut item.levels {
        level.reorder_point.take_if(|point| Some(*point) == highest);
    }
}

fn add_lot(held: &mut Level, lot: Level) {
    let on_hand = sum(held.on_hand, lot.on_hand);
    held.cost = match (held.cost, lot.cost) {
        (Some(ours), Some(theirs)) if ours != theirs => {
            let worth =
                |level: &Level, each| level.on_hand.unwrap_or_default().saturating_mul(each);
            let value = worth(held, ours).saturating_add(worth(&lot, theirs));
            value.checked_div(on_hand.unwrap_or_default()).or(held.cost)
        }
        (ours, theirs) => ours.or(theirs),
    };
    held.on_hand = on_hand;
    lot.lots.all().iter().for_each(|dated| held.lots.add(*dated));
    held.available = sum(held.available, lot.available);
    held.committed = sum(held.committed, lot.committed);
    held.incoming = sum(held.incoming, lot.incoming);
    held.reorder_point = held.reorder_point.max(lot.reorder_point);
    held.bin = match (held.bin.take(), lot.bin) {
        (Some(bins), Some(bin)) if !bins.split(", ").any(|known| known == bin) => {
            tidy(format!("{bins}, {bin}"), LONGEST_LABEL)
        }
        (bins, bin) => bins.or(bin),
    };
}

/// Where rows differ, as lots do in their numbers, the product has each of their values.
fn join_attributes(item: &mut Item, others: BTreeMap<String, String>) {
    for (name, value) in others {
        let joined = match item.attributes.get(&name) {
            None => value,
            Some(held) if *held == value || held.split(" | ").any(|it| it == value) => continue,
            Some(held) => shorten(&format!("{held} | {value}"), LONGEST_NAME).into_owned(),
        };
        item.keep_attribute(name, joined);
    }
}

/// Takes from `other` each detail that `item` lacks.
pub fn fill_gaps(item: &mut Item, other: Item) {
    let texts = [
        (&mut item.source_id, other.source_id),
        (&mut item.sku, other.sku),
        (&mut item.name, other.name),
        (&mut item.category, other.category),
        (&mut item.supplier, other.supplier),
        (&mut item.unit, other.unit),
        (&mut item.currency, other.currency),
    ];
    for (ours, theirs) in texts {
        *ours = ours.take().or(theirs);
    }
    item.cost = item.cost.or(other.cost);
    item.price = item.price.or(other.price);
    item.reorder_point = item.reorder_point.or(other.reorder_point);
    item.reorder_quantity = item.reorder_quantity.or(other.reorder_quantity);
    item.case_size = item.case_size.or(other.case_size);
    item.lead_days = item.lead_days.or(other.lead_days);
    if item.barcodes.is_empty() {
        item.barcodes = other.barcodes;
    }
    for (name, value) in other.attributes {
        if !item.attributes.contains_key(&name) {
            item.keep_attribute(name, value);
        }
    }
}
