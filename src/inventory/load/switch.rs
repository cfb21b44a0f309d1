//! Makes a written generation live, in one short transaction.

use sqlx::AnyConnection;

use super::outcome::{LoadOutcome, Record};
use super::plan::Plan;
use crate::inventory::store::imports::{self, Import};
use crate::inventory::store::items::{self, Stored};
use crate::inventory::store::terms::TermWriter;
use crate::inventory::store::{WriteLock, ledger, totals};
use crate::inventory::tally::Group;
use crate::inventory::{Inventory, Result, Summary, item, search};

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
        self.catch_up(&mut lock.tx, base, generation, plan, &mut record).await?;
        let tally = totals::read(&mut lock.tx, generation, &Group::at(None)).await?;
        let totals = Summary::new(&tally.unwrap_or_default(), self.settings);
        let mut outcome = record.finish(&plan.file.scope, totals);
        if !plan.file.scope.request.consent.allows(&outcome)? {
            return Ok(Some(outcome));
        }
        // An import that changes nothing never goes live, so the one before can still be undone.
        if !outcome.changes_nothing() {
            let counts = [outcome.added, outcome.changed, outcome.archived];
            imports::apply(&mut lock.tx, generation, counts, self.settings.now().timestamp())
                .await?;
            lock.make_live(generation).await?;
        }
        let import = imports::live(&mut lock.tx).await?;
        outcome.totals = self.summary_of(&mut lock.tx, &import, None).await?;
        outcome.id = Some(import.id);
        lock.commit().await?;
        Ok(Some(outcome))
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
        let successors = plan.successors();
        for id in moved {
            let current = search::by_id(db, base.generation, &item::public_id(id)).await?;
            let Some(Stored { position, item: current }) = current else { continue };
            let Some(&Some((position, pairing))) = successors.get(position as usize) else {
                continue;
            };
            let Some(planned) = plan.old_item(pairing)? else { continue };
            let written = plan.merge(pairing, &planned, &mut Record::default())?;
            let right = plan.merge(pairing, &current, &mut Record::default())?;
            record.count(&planned, &written, &plan.file.scope, -1);
            record.count(&current, &right, &plan.file.scope, 1);
            let at = (generation, position);
            items::replace(&self.database, db, at, &written.item, &right.item).await?;
            ledger::withdraw(db, generation, id).await?;
            let cause = plan.file.scope.request.cause(generation);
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
