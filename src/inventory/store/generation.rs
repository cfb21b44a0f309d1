//! Turns items into the rows of a new generation, in batches that each fit a short transaction.

use super::items::{self, Position};
use super::ledger::{self, Cause, Change};
use super::terms::TermWriter;
use super::{Rows, totals};
use crate::inventory::Result;
use crate::inventory::item::Item;
use crate::inventory::tally::Tallies;

const ROWS_PER_BATCH: usize = 4000;
/// Bounds the memory that the search index takes while it is built.
const ITEMS_PER_SEGMENT: Position = 65_536;

pub struct GenerationWriter {
    generation: i64,
    next: Position,
    items: Rows,
    ledger: Rows,
    terms: TermWriter,
}

impl GenerationWriter {
    pub fn new(generation: i64) -> Self {
        let (items, ledger) = (Rows::new(items::TABLE), Rows::new(ledger::TABLE));
        Self { generation, next: 0, items, ledger, terms: TermWriter::default() }
    }

    /// Puts an item at the next position, and returns any batches that are now full.
    pub fn push(&mut self, item: &Item, changes: &[Change]) -> Result<Vec<Rows>> {
        items::push(&mut self.items, self.generation, self.next, item)?;
        Cause::import(self.generation, item.imported_at).push(&mut self.ledger, item, changes);
        self.terms.add(self.next, item);
        self.next += 1;
        let full = [&mut self.items, &mut self.ledger];
        let full = full.into_iter().filter(|rows| rows.len() >= ROWS_PER_BATCH);
        let mut batches: Vec<_> = full.map(Rows::take).collect();
        if self.next.is_multiple_of(ITEMS_PER_SEGMENT) {
            batches.push(self.terms.segment(self.generation, i64::from(self.next) - 1));
        }
        Ok(batches)
    }

    pub fn finish(mut self, tallies: Tallies) -> Result<Vec<Rows>> {
        let terms = self.terms.segment(self.generation, self.next.into());
        let mut batches = vec![self.items, self.ledger, terms];
        let mut rows = Rows::new(totals::TABLE);
        for (group, tally) in tallies.0 {
            totals::push(&mut rows, self.generation, group, &tally)?;
            if rows.len() >= ROWS_PER_BATCH {
                batches.push(rows.take());
            }
        }
        batches.push(rows);
        Ok(batches)
    }
}
