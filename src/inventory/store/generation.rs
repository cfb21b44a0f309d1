//! Turns items into the rows of a new generation, in batches that each fit a short transaction.

use super::items::{self, Position};
use super::ledger::{self, Cause, Change};
use super::terms::TermWriter;
use super::{Rows, archive, totals};
use crate::inventory::Result;
use crate::inventory::item::Item;
use crate::inventory::tally::Tallies;

pub struct GenerationWriter<'c> {
    cause: Cause<'c>,
    next: Position,
    next_in_archive: Position,
    items: Rows,
    ledger: Rows,
    archive: Rows,
    terms: TermWriter,
}

impl<'c> GenerationWriter<'c> {
    pub fn new(cause: Cause<'c>) -> Self {
        let [items, ledger, archive] = [items::TABLE, ledger::TABLE, archive::TABLE].map(Rows::new);
        Self {
            cause,
            next: 0,
            next_in_archive: 0,
            items,
            ledger,
            archive,
            terms: TermWriter::default(),
        }
    }

    /// Puts an item at the next position, and returns any batches that are now full.
    pub fn push(&mut self, item: &Item, changes: &[Change]) -> Result<Vec<Rows>> {
        let generation = self.cause.generation;
        items::push(&mut self.items, generation, self.next, item)?;
        Cause { at: item.imported_at, ..self.cause }.push(&mut self.ledger, item, changes);
        self.terms.add(self.next, item);
        self.next += 1;
        let mut batches = self.full_batches();
        if self.terms.is_full() {
            batches.push(self.terms.segment(generation, i64::from(self.next) - 1));
        }
        Ok(batches)
    }

    /// Moves an archived item to the archive or, if it has stock again, takes it out.
    pub fn file(&mut self, item: &Item) -> Result<Vec<Rows>> {
        archive::push(&mut self.archive, self.cause.generation, self.next_in_archive, item)?;
        self.next_in_archive += 1;
        Ok(self.full_batches())
    }

    fn full_batches(&mut self) -> Vec<Rows> {
        let all = [&mut self.items, &mut self.ledger, &mut self.archive];
        all.into_iter().filter(|rows| rows.is_full()).map(Rows::take).collect()
    }

    pub fn finish(mut self, tallies: Tallies) -> Result<Vec<Rows>> {
        let terms = self.terms.segment(self.cause.generation, self.next.into());
        let mut batches = vec![self.items, self.ledger, self.archive, terms];
        batches.extend(totals::batches(self.cause.generation, tallies)?);
        batches.retain(|rows| rows.bytes() > 0);
        Ok(batches)
    }
}
