//! The locations and fields that a file covers, and so replaces.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::pairing::Reach;
use super::rows::fill_gaps;
use super::{Consent, ImportKind, LoadRequest, Rename, alerts};
use crate::inventory::item::{Item, Level};
use crate::inventory::list::which_location;
use crate::inventory::tally::Tally;
use crate::inventory::{InventoryError, Result, keys};
use crate::text::shorten;

/// Looking for each new location among the known ones would take too long past this many pairs.
const MOST_COMPARED: usize = 1_000_000;

/// A location, and how many lines it has.
#[derive(Debug, Clone, Default)]
pub struct Location {
    pub name: Option<String>,
    pub lines: i64,
}

#[derive(Debug, Default)]
pub struct Scope {
    pub request: LoadRequest,
    /// The file's locations by their keys. Rows without one are at the empty place.
    named: BTreeMap<String, Location>,
    /// The stock's.
    pub known: BTreeMap<String, Location>,
    /// The stock's name for a location that the file writes with or without its accents.
    spellings: HashMap<String, String>,
    /// For each place that the file covers, the place that its figures go to.
    covered: HashMap<String, String>,
    /// The file's locations that the stock does not have.
    pub new_places: BTreeMap<String, Location>,
    /// Has a value for each detail that some row gives.
    given: Item,
    attribute_names: HashSet<String>,
    has_bins: bool,
    pub gives_lots: bool,
    pub gives_committed: bool,
    pub gives_incoming: bool,
    pub gives_standing: bool,
    mixes_currencies: bool,
    /// Of the rows, in any order.
    digest: u64,
    /// The generation that the file is laid over.
    pub base: i64,
    /// When a delivery with the same rows was booked in, in Unix seconds.
    pub delivered_before: Option<i64>,
}

impl Scope {
    pub fn new(request: LoadRequest) -> Self {
        Self { request, ..Self::default() }
    }

    /// `record` is the row as JSON.
    pub fn note(&mut self, mut row: Item, record: &str) {
        self.digest = self.digest.wrapping_add(keys::digest(record));
        let Some(level) = row.levels.pop() else { return };
        self.has_bins |= level.bin.is_some();
        self.gives_lots |= !level.lots.is_empty();
        self.gives_committed |= level.committed.is_some() || level.available != level.on_hand;
        self.gives_incoming |= level.incoming.is_some();
        let location = self.named.entry(level.place());
        location.or_insert(Location { name: level.location, lines: 0 }).lines += 1;
        if let (Some(first), Some(this)) = (&self.given.currency, &row.currency) {
            self.mixes_currencies |= first != this;
        }
        self.attribute_names.extend(std::mem::take(&mut row.attributes).into_keys());
        fill_gaps(&mut self.given, row);
    }

    /// Sets the file's locations beside those that the stock has.
    pub fn meet(&mut self, known: Vec<Tally>) -> Result<()> {
        let location = |it: Tally| {
            (keys::label(it.name.as_deref()), Location { name: it.name, lines: it.products })
        };
        self.known = known.into_iter().map(location).collect();
        self.new_places = self.named.clone();
        self.new_places.retain(|place, _| !place.is_empty() && !self.known.contains_key(place));
        self.covered = self.named.keys().map(|place| (place.clone(), place.clone())).collect();
        self.spellings.clear();
        for rename in self.request.renames.clone() {
            self.rename(&rename)?;
        }
        let is_small = self.new_places.len() * self.known.len() <= MOST_COMPARED;
        for place in self.new_places.clone().into_keys().filter(|_| is_small) {
            let absent = self.known.iter().filter(|(known, _)| !self.covered.contains_key(*known));
            let same: Vec<_> =
                absent.filter(|(known, _)| keys::lacks_accents(known, &place)).collect();
            if let [(known, Location { name: Some(name), .. })] = same[..] {
                self.covered.insert(known.clone(), known.clone());
                self.new_places.remove(&place);
                self.spellings.insert(place, name.clone());
            }
        }
        Ok(())
    }

    fn rename(&mut self, Rename { from, to }: &Rename) -> Result<()> {
        let [old, new] = [from, to].map(|name| keys::label(Some(name)));
        let problem = if self.request.kind != ImportKind::Stock {
            "Only a stock file can rename a location.".to_owned()
        } else if !self.named.contains_key(&new) || old != new && self.named.contains_key(&old) {
            let [from, to] = [from, to].map(|name| shorten(name, 60));
            format!(
                "To rename \"{from}\" as \"{to}\", the file must have the second and not the first."
            )
        } else if self.known.contains_key(&old) || self.known.contains_key(&new) {
            self.new_places.remove(&new);
            self.covered.insert(old, new);
            return Ok(());
        } else {
            let names: Vec<_> = self.known.values().filter_map(|it| it.name.clone()).collect();
            which_location(from, &names)
        };
        Err(InventoryError::Invalid(problem))
    }

    /// Gives a row's location the stock's own spelling.
    pub fn respell(&self, row: &mut Item) {
        let is_partial = self.request.kind != ImportKind::Stock;
        for level in row.levels.iter_mut().filter(|_| is_partial || !self.spellings.is_empty()) {
            let place = level.place();
            let same = self.known.get(&place).and_then(|known| known.name.as_ref());
            if let Some(name) = self.spellings.get(&place).or(same.filter(|_| is_partial)) {
                level.location = Some(name.clone());
            }
        }
    }

    /// A delivery that is sent twice, as after a lost reply, must not be added twice unasked.
    pub fn refuse_repeat(&self) -> Result<()> {
        match self.delivered_before {
            Some(at) if !self.request.again && self.request.consent == Consent::Anything => {
                Err(InventoryError::Conflict(format!(
                    "{} Nothing was changed. If the same goods did come again, add --again \
                     (?again=true over HTTP).",
                    alerts::repeat(at)
                )))
            }
            _ => Ok(()),
        }
    }

    pub fn digest(&self) -> String {
        format!("{:016x}", self.digest)
    }

    pub fn location_count(&self) -> usize {
        self.named.len()
    }

    pub fn names_locations(&self) -> bool {
        self.named.keys().next_back().is_some_and(|place| !place.is_empty())
    }

    /// The place that the file's figure for this level is at, if the file covers its location.
    pub fn successor(&self, level: &Level) -> Option<&String> {
        self.covered.get(&level.place())
    }

    /// Whether the file's figures for a product stand in for this level of it. Stock without a
    /// location is the same stock as that with one, so the two are never added.
    pub fn overrides(&self, level: &Level) -> bool {
        level.location.is_none() || !self.names_locations() || self.successor(level).is_some()
    }

    pub fn reach(&self, item: &Item) -> Reach {
        let replaces =
            |level: &&Level| self.request.kind == ImportKind::Stock && self.overrides(level);
        match item.levels.iter().filter(replaces).count() {
            _ if item.is_archived() => Reach::Archived,
            0 => Reach::Elsewhere,
            count if count == item.levels.len() => Reach::Wholly,
            _ => Reach::Partly,
        }
    }

    /// A scanner's count has barcodes and little else.
    pub fn matches_barcodes(&self) -> bool {
        self.request.kind != ImportKind::Stock && !self.given.barcodes.is_empty()
    }

    /// The one currency that the file shows, which then holds for its bare amounts too.
    pub fn currency(&self) -> Option<&String> {
        self.given.currency.as_ref().filter(|_| !self.mixes_currencies)
    }

    pub fn given(&self) -> &Item {
        &self.given
    }

    pub fn gives_bins(&self) -> bool {
        self.has_bins
    }

    /// The details of a stored item that the file has no column for, and so leaves as they are.
    pub fn unspoken(&self, old: &Item) -> Item {
        fn unless<T: Clone>(given: &Option<T>, old: &Option<T>) -> Option<T> {
            old.as_ref().filter(|_| given.is_none()).cloned()
        }
        let given = &self.given;
        let attributes =
            old.attributes.iter().filter(|(name, _)| !self.attribute_names.contains(*name));
        Item {
            source_id: unless(&given.source_id, &old.source_id),
            sku: unless(&given.sku, &old.sku),
            name: old.name.clone(),
            barcodes: if given.barcodes.is_empty() { old.barcodes.clone() } else { Vec::new() },
            category: unless(&given.category, &old.category),
            supplier: unless(&given.supplier, &old.supplier),
            unit: unless(&given.unit, &old.unit),
            cost: unless(&given.cost, &old.cost),
            price: unless(&given.price, &old.price),
            reorder_point: unless(&given.reorder_point, &old.reorder_point),
            reorder_quantity: unless(&given.reorder_quantity, &old.reorder_quantity),
            case_size: unless(&given.case_size, &old.case_size),
            lead_days: unless(&given.lead_days, &old.lead_days),
            attributes: attributes.map(|(name, value)| (name.clone(), value.clone())).collect(),
            ..Item::default()
        }
    }
}
