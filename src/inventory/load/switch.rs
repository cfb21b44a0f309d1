//! Makes a written generation live, in one short transaction.

use sqlx::AnyConnection;

use super::outcome::{LoadOutcome, Record};
use super::plan::Plan;
use crate::inventory::store::imports::{self, Import};
use crate::inventory::store::items::{self, Stored};
use crate::inventory::store::ledger::{self, Cause};
use crate::inventory::store::terms::TermWriter;
use crate::inventory::store::{WriteLock, now};
use crate::inventory::{Inventory, Result, item, search};

impl Inventory {
    /// `None` if another import has replaced the one that the plan was made from.
    pub(super) async fn switch(
        &self,
        base: &Import,
        generation: i64,
        plan: &mut Plan,
        mut record: Record,
    ) -> Result<Option<LoadOutcome>> {
        let mut lock = WriteLock::take(&self.database).await?;
        if lock.generation != base.generation {
            return Ok(None);
        }
        imports::keep_alive(&mut lock.tx, generation).await?;
        if !base.is_sample() {
            self.catch_up(&mut lock.tx, base, generation, plan, &mut record).await?;
        }
        imports::apply(&mut lock.tx, generation, record.archived()).await?;
        lock.make_live(generation).await?;
        let import = imports::live(&mut lock.tx).await?;
        let totals = self.summary_of(&mut lock.tx, &import, None).await?;
        lock.commit().await?;
        Ok(Some(record.finish(totals)))
    }

    /// Merges again the items that moved while the generation was written, so that the result is
    /// the same as if those movements had come first.
    async fn catch_up(
        &self,
        db: &mut AnyConnection,
        base: &Import,
        generation: i64,
        plan: &mut Plan,
        record: &mut Record,
    ) -> Result<()> {
        let moved = ledger::moved_since(db, base.generation, base.revision).await?;
        if moved.is_empty() {
            return Ok(());
        }
        record.moved_meanwhile = moved.len();
        let new_positions = plan.new_positions();
        for id in moved {
            let current = search::by_id(db, base.generation, &item::public_id(id)).await?;
            let Some(Stored { position, item: current }) = current else { continue };
            let position = new_positions[position as usize];
            let Some(planned) = plan.old_item(position)? else { continue };
            let written = plan.merge(position, planned, &mut Record::default())?;
            let right = plan.merge(position, current, &mut Record::default())?;
            record.take_back(&written);
            record.count(&right);
            let at = (generation, position);
            items::replace(&self.database, db, at, &written.item, &right.item).await?;
            ledger::withdraw(db, generation, id).await?;
            let cause = Cause::import(generation, now());
            cause.append(&self.database, db, &right.item, &right.changes).await?;
            // A delivery to a location outside the file keeps an item from being archived.
            if written.item.is_archived() && !right.item.is_archived() {
                let mut terms = TermWriter::default();
                terms.add(position, &right.item);
                let own_segment = -1 - i64::from(position);
                terms.segment(generation, own_segment).insert(&self.database, db).await?;
            }
        }
        Ok(())
    }
}
