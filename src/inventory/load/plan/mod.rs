//! A file's rows beside the stored items, from which the next generation follows. All of it blocks.

mod prepare;

use std::collections::HashSet;

use super::intake::StagedFile;
use super::merge::{Fate, Listed, Merged, merge};
use super::outcome::Record;
use super::pairing::Pairing;
use super::rows::Combiner;
use super::spill::Spill;
use super::within;
use crate::inventory::Result;
use crate::inventory::item::{Item, MOST_LOCATIONS};
use crate::inventory::store::items::{self, Position};
use crate::inventory::tally::{Group, Tallies};
use crate::text::shorten;

const MOST_GROUPS: usize = 100_000;
const MOST_UNITS: usize = 1000;

pub struct Plan {
    pub file: StagedFile,
    old_spill: Spill,
    old_offsets: Vec<u64>,
    /// How many of the old items are the live generation's. The others are from the archive.
    live: u32,
    pairings: Vec<Pairing>,
    /// The pairings of new products that have the SKU or the name of a stored one.
    namesakes: HashSet<u32>,
    /// The old items that were archived already, and are still not listed.
    to_archive: Vec<u32>,
    /// For each position in the new generation, its pairing. `run` fills it.
    positions: Vec<u32>,
    now_ms: i64,
}

/// What goes into the database.
pub enum Output<'o> {
    Item(&'o Merged),
    /// An item on its way into the archive, or out of it.
    Archive(&'o Item),
}

impl Plan {
    /// Hands over all that the new generation writes, its items in turn.
    pub fn run(
        &mut self,
        generation: i64,
        mut write: impl FnMut(Output) -> Result<()>,
    ) -> Result<(Record, Tallies)> {
        let (mut record, mut tallies) = (Record::default(), Tallies::default());
        for pairing in 0..self.pairings.len() as u32 {
            let id = items::ordinal(generation, self.positions.len() as Position);
            let stored = self.old_item(pairing)?;
            let is_from_archive = self.pairings[pairing as usize].old >= Some(self.live);
            let is_in_generation = stored.is_some() && !is_from_archive;
            let old = stored.unwrap_or_else(|| Item { id, ..Item::default() });
            let merged = self.merge(pairing, &old, &mut record)?;
            self.warn_of_shared_sku(pairing, &merged.item, &mut record)?;
            record.count(&old, &merged, &self.file.scope, 1);
            // A row that was left out adds nothing.
            if merged.item.is_archived() && !is_in_generation {
                continue;
            }
            tallies.add(&merged.item);
            within(merged.item.levels.len(), MOST_LOCATIONS, "locations")?;
            if pairing % 8192 == 0 || tallies.0.len() > MOST_GROUPS {
                check_variety(&tallies)?;
            }
            self.positions.push(pairing);
            write(Output::Item(&merged))?;
            if is_from_archive && merged.fate == Fate::Added {
                write(Output::Archive(&merged.item))?;
            }
        }
        check_variety(&tallies)?;
        for old in &self.to_archive {
            write(Output::Archive(&self.old_spill.read(self.old_offsets[*old as usize])?))?;
        }
        Ok((record, tallies))
    }

    /// For each position in the live generation, its new position and its pairing.
    pub fn successors(&self) -> Vec<Option<(Position, u32)>> {
        let mut successors = vec![None; self.old_offsets.len()];
        for (position, pairing) in (0..).zip(&self.positions) {
            if let Some(old) = self.pairings[*pairing as usize].old {
                successors[old as usize] = Some((position, *pairing));
            }
        }
        successors
    }

    /// The item that a pairing continues, as it was when the plan was made.
    pub fn old_item(&mut self, pairing: u32) -> Result<Option<Item>> {
        let old = self.pairings[pairing as usize].old;
        old.map(|old| self.old_spill.read(self.old_offsets[old as usize])).transpose()
    }

    pub fn merge(&mut self, pairing: u32, old: &Item, record: &mut Record) -> Result<Merged> {
        let listed = self.listed(pairing, record)?;
        Ok(merge(old, listed, &self.file.scope, self.now_ms))
    }

    fn listed(&mut self, pairing: u32, record: &mut Record) -> Result<Option<Listed>> {
        let range = &self.pairings[pairing as usize].rows;
        let rows = &self.file.rows[range.start as usize..range.end as usize];
        let mut rows: Vec<_> = rows.iter().map(|row| (row.offset, row.line)).collect();
        rows.sort_unstable();
        let Some(&(_, first_line)) = rows.first() else { return Ok(None) };
        let (mut combiner, mut first_lot) = (Combiner::default(), None);
        for (offset, line) in rows {
            let mut row = self.file.spill.read(offset)?;
            self.file.scope.respell(&mut row);
            if combiner.add(row) {
                first_lot.get_or_insert(line);
            }
        }
        let has_row_without_unit = combiner.has_row_without_unit;
        let (has_unreadable_row, item) = (combiner.has_unreadable_row, combiner.finish());
        if let Some(line) = first_lot {
            record.lots.add(|| {
                let name = shorten(item.title(), 60);
                format!(
                    "Line {line} lists \"{name}\" (first on line {first_line}) again at the same \
                     location. The quantities were added up."
                )
            });
        }
        let is_namesake = self.namesakes.contains(&pairing);
        Ok(Some(Listed { item, has_unreadable_row, has_row_without_unit, is_namesake }))
    }

    fn warn_of_shared_sku(&mut self, at: u32, item: &Item, record: &mut Record) -> Result<()> {
        let first_row = |pairing: u32| self.pairings[pairing as usize].first_row(&self.file.rows);
        let Some((previous, this)) = at.checked_sub(1).and_then(first_row).zip(first_row(at))
        else {
            return Ok(());
        };
        if previous.identity.shares_sku(&this.identity) && !item.is_archived() {
            let other = self.file.spill.read(previous.offset)?;
            let mut both = [(previous.line, other.title()), (this.line, item.title())];
            both.sort_unstable();
            let [first, second] =
                both.map(|(line, name)| format!("{line} (\"{}\")", shorten(name, 60)));
            let sku = shorten(item.sku.as_deref().unwrap_or_default(), 60);
            record.shared_skus.add(|| {
                format!(
                    "Line {first} and line {second} share the SKU \"{sku}\" but differ in name, id \
                     or unit, so they are kept as separate products."
                )
            });
        }
        Ok(())
    }
}

/// Totals are held in memory, and a column mapped by mistake could give each row its own.
fn check_variety(tallies: &Tallies) -> Result<()> {
    within(tallies.0.len(), MOST_GROUPS, "categories and suppliers, counted at each location")?;
    within(
        tallies.entries(),
        3 * MOST_GROUPS,
        "totals by unit or currency, for all of its groups",
    )?;
    let Some(all) = tallies.0.get(&Group::at(None)) else { return Ok(()) };
    within(
        all.units.len().max(all.at_cost.len()).max(all.at_price.len()),
        MOST_UNITS,
        "units or currencies",
    )
}
