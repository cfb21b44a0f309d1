//! A file's rows beside the live items, from which the next generation follows. All of it blocks.

use super::identity::{self, FileRow, OldItem, Pairing};
use super::merge::{Fate, Merged, merge};
use super::outcome::Record;
use super::rows::{Combiner, item_of};
use super::scope::Scope;
use super::spill::{Spill, SpillWriter};
use crate::inventory::item::{Item, MOST_LOCATIONS};
use crate::inventory::store::items::{self, MOST_ITEMS, Position};
use crate::inventory::store::now;
use crate::inventory::tally::{Group, Tallies};
use crate::inventory::{InventoryError, Result, StockRow};
use crate::text::shorten;

const MOST_GROUPS: usize = 100_000;
const MOST_UNITS: usize = 1000;

/// The rows of a file, as they arrive.
pub struct Intake {
    spill: SpillWriter,
    rows: Vec<FileRow>,
    scope: Scope,
}

impl Intake {
    pub fn new() -> Result<Self> {
        Ok(Self { spill: SpillWriter::new()?, rows: Vec::new(), scope: Scope::default() })
    }

    pub fn add(&mut self, rows: Vec<StockRow>) -> Result<()> {
        for row in rows {
            let line = row.line;
            let item = item_of(row)?;
            let offset = self.spill.write(&serde_json::to_string(&item)?)?;
            self.rows.push(FileRow::new(&item, offset, line));
            self.scope.note(item);
        }
        within(self.scope.places.len(), MOST_LOCATIONS, "locations")
    }

    pub fn finish(self) -> Result<StagedFile> {
        Ok(StagedFile { spill: self.spill.finish()?, rows: self.rows, scope: self.scope })
    }
}

pub struct StagedFile {
    spill: Spill,
    rows: Vec<FileRow>,
    scope: Scope,
}

/// The live items, as they arrive in the order of their positions.
pub struct Base {
    file: StagedFile,
    spill: SpillWriter,
    items: Vec<OldItem>,
}

impl Base {
    pub fn new(file: StagedFile) -> Result<Self> {
        Ok(Self { file, spill: SpillWriter::new()?, items: Vec::new() })
    }

    pub fn add(&mut self, records: Vec<String>) -> Result<()> {
        for record in records {
            let item: Item = serde_json::from_str(&record)?;
            let overridden = item.levels.iter().all(|level| self.file.scope.overrides(level));
            let offset = self.spill.write(&record)?;
            self.items.push(OldItem::new(&item, offset, overridden && !item.is_archived()));
        }
        Ok(())
    }

    pub fn plan(mut self) -> Result<Plan> {
        let pairings = identity::pair(&mut self.file.rows, &self.items);
        within(pairings.len(), MOST_ITEMS as usize - 1, "products")?;
        Ok(Plan {
            file: self.file,
            old_spill: self.spill.finish()?,
            old_offsets: self.items.iter().map(|item| item.offset).collect(),
            pairings,
            now: now(),
        })
    }
}

pub struct Plan {
    pub file: StagedFile,
    old_spill: Spill,
    old_offsets: Vec<u64>,
    /// By position in the new generation.
    pairings: Vec<Pairing>,
    now: i64,
}

impl Plan {
    /// Hands over each item of the new generation in turn.
    pub fn run(
        &mut self,
        generation: i64,
        mut each: impl FnMut(&Merged) -> Result<()>,
    ) -> Result<(Record, Tallies)> {
        let (mut record, mut tallies) = (Record::default(), Tallies::default());
        let names_locations = self.file.scope.names_locations();
        for position in 0..self.pairings.len() as Position {
            let new = Item { id: items::ordinal(generation, position), ..Item::default() };
            let old = self.old_item(position)?.unwrap_or(new);
            let merged = self.merge(position, old, &mut record)?;
            self.warn_of_shared_sku(position, &merged.item, &mut record)?;
            let mut levels = merged.item.levels.iter();
            let is_aside = levels.any(|level| level.location.is_some() != names_locations);
            record.left_aside += u64::from(merged.fate == Fate::Untouched && is_aside);
            record.count(&merged);
            tallies.add(&merged.item);
            within(merged.item.levels.len(), MOST_LOCATIONS, "locations")?;
            if position % 1024 == 0 {
                check_variety(&tallies)?;
            }
            each(&merged)?;
        }
        check_variety(&tallies)?;
        Ok((record, tallies))
    }

    /// The new position of each old one.
    pub fn new_positions(&self) -> Vec<Position> {
        let mut positions = vec![0; self.old_offsets.len()];
        for (position, pairing) in (0..).zip(&self.pairings) {
            if let Some(old) = pairing.old {
                positions[old as usize] = position;
            }
        }
        positions
    }

    /// The item that a position continues, as it was when the plan was made.
    pub fn old_item(&mut self, position: Position) -> Result<Option<Item>> {
        let old = self.pairings[position as usize].old;
        old.map(|old| self.old_spill.read(self.old_offsets[old as usize])).transpose()
    }

    pub fn merge(&mut self, position: Position, old: Item, record: &mut Record) -> Result<Merged> {
        let listed = self.listed(position, record)?;
        Ok(merge(old, listed, &self.file.scope, self.now))
    }

    fn listed(&mut self, position: Position, record: &mut Record) -> Result<Option<Item>> {
        let range = &self.pairings[position as usize].rows;
        let rows = &self.file.rows[range.start as usize..range.end as usize];
        let mut rows: Vec<_> = rows.iter().map(|row| (row.offset, row.line)).collect();
        rows.sort_unstable();
        let Some(((offset, first_line), rest)) = rows.split_first() else {
            return Ok(None);
        };
        let mut combiner = Combiner::new(self.file.spill.read(*offset)?);
        let mut first_lot = None;
        for (offset, line) in rest {
            if combiner.add(self.file.spill.read(*offset)?) {
                first_lot.get_or_insert(line);
            }
        }
        let item = combiner.finish();
        if let Some(line) = first_lot {
            record.lots.add(|| {
                let name = shorten(item.title(), 60);
                format!(
                    "Line {line} lists \"{name}\" (first on line {first_line}) again at the same \
                     location. The quantities were added up."
                )
            });
        }
        Ok(Some(item))
    }

    fn warn_of_shared_sku(&mut self, at: Position, item: &Item, record: &mut Record) -> Result<()> {
        let first_row = |position: Position| {
            let rows = &self.pairings[position as usize].rows;
            (!rows.is_empty()).then(|| self.file.rows[rows.start as usize])
        };
        let Some((previous, this)) = at.checked_sub(1).and_then(first_row).zip(first_row(at))
        else {
            return Ok(());
        };
        if previous.identity.shares_sku(&this.identity) {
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
    let Some(all) = tallies.0.get(&Group::at(None)) else { return Ok(()) };
    within(
        all.units.len().max(all.at_cost.len()).max(all.at_price.len()),
        MOST_UNITS,
        "units or currencies",
    )
}

fn within(count: usize, limit: usize, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(InventoryError::TooLarge(format!(
        "The inventory would have more than {limit} {what}. Check how the columns are mapped."
    )))
}
