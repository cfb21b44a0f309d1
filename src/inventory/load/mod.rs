//! Loads a file's rows as the next generation of the stock, all or nothing.

mod build;
mod identity;
mod merge;
mod outcome;
mod plan;
mod rows;
mod scope;
mod spill;
mod switch;
#[cfg(test)]
mod tests;

pub use outcome::LoadOutcome;
use plan::{Base, Intake, Plan, StagedFile};

use super::item::LONGEST_LABEL;
use super::store::imports::{self, Import};
use super::store::{WriteLock, items, sweep};
use super::tally::Group;
use super::{Inventory, InventoryError, Result, StockRow, Summary, keys};

const ITEMS_PER_READ: u32 = 8192;
/// How often an import starts again because one in another process went live first.
const ATTEMPTS: usize = 4;

/// Rows on their way in. They are not in the database yet, so dropping it discards them.
pub struct Staging {
    inventory: Inventory,
    source: String,
    /// `None` once adding has failed.
    intake: Option<Intake>,
}

impl Inventory {
    pub async fn stage(&self, source: &str) -> Result<Staging> {
        let source =
            keys::tidy(source.to_owned(), LONGEST_LABEL).unwrap_or_else(|| "a file".into());
        Ok(Staging { inventory: self.clone(), source, intake: Some(blocking(Intake::new).await?) })
    }

    /// Undoes the latest import, and returns the totals as they were before it.
    pub async fn undo(&self, id: &str) -> Result<Summary> {
        let mut lock = WriteLock::take(&self.database).await?;
        imports::undo(&mut lock, id).await?;
        let import = imports::live(&mut lock.tx).await?;
        let summary = self.summary_of(&mut lock.tx, &import, None).await?;
        lock.commit().await?;
        Ok(summary)
    }

    /// Reads the live items, all as of one moment, and pairs them with the file's rows.
    async fn plan(&self, file: StagedFile) -> Result<(Import, Plan)> {
        let mut tx = self.database.begin_read().await?;
        let live = imports::live(&mut tx).await?;
        let mut base = Base::new(file)?;
        let (mut next, mut records) = (0, Vec::new());
        // The sample is dropped whole: none of it is archived or inherited.
        while !live.is_sample() {
            let read = items::records(&mut tx, live.generation, next..next + ITEMS_PER_READ);
            let add = blocking(move || base.add(records).map(|()| base));
            (records, base) = tokio::try_join!(read, add)?;
            next += ITEMS_PER_READ;
            if records.is_empty() {
                break;
            }
        }
        drop(tx);
        Ok((live, blocking(move || base.plan()).await?))
    }

    async fn load(&self, source: &str, mut file: StagedFile) -> Result<LoadOutcome> {
        for _ in 0..ATTEMPTS {
            let (base, plan) = self.plan(file).await?;
            let generation = self.claim(source, &base).await?;
            let attempt = async {
                let (mut plan, record) = build::write(&self.database, generation, plan).await?;
                let outcome = self.switch(&base, generation, &mut plan, record).await?;
                Ok((outcome, plan.file))
            };
            let attempt: Result<_> = attempt.await;
            if let Err(error) = self.tidy_up(generation).await {
                tracing::warn!(%error, "Old stock figures were left for the next import to delete");
            }
            match attempt? {
                (Some(outcome), _) => return Ok(outcome),
                (None, unused) => file = unused,
            }
        }
        Err(InventoryError::Conflict(
            "Other imports kept replacing the stock. Import the file again when they are done."
                .into(),
        ))
    }

    async fn claim(&self, source: &str, base: &Import) -> Result<i64> {
        let mut lock = WriteLock::take(&self.database).await?;
        let generation = imports::begin(&mut lock.tx, source, base.generation).await?;
        lock.commit().await?;
        Ok(generation)
    }

    /// Gives up the generation unless it went live, and deletes what is no longer needed.
    async fn tidy_up(&self, generation: i64) -> Result<()> {
        imports::abandon(&mut *self.database.writer().acquire().await?, generation).await?;
        sweep::run(&self.database).await
    }
}

impl Staging {
    pub async fn add(&mut self, rows: Vec<StockRow>) -> Result<()> {
        let mut intake = self.take_intake()?;
        self.intake = Some(blocking(move || intake.add(rows).map(|()| intake)).await?);
        Ok(())
    }

    /// What `commit` would do. It writes nothing.
    pub async fn preview(mut self) -> Result<LoadOutcome> {
        let file = self.take_intake()?.finish()?;
        let _turn = self.inventory.loading.lock().await;
        let (_, mut plan) = self.inventory.plan(file).await?;
        let (record, mut tallies) = blocking(move || plan.run(0, |_| Ok(()))).await?;
        let tally = tallies.0.remove(&Group::at(None)).unwrap_or_default();
        Ok(record.finish(Summary::new(&tally, self.inventory.settings)))
    }

    pub async fn commit(mut self) -> Result<LoadOutcome> {
        let file = self.take_intake()?.finish()?;
        let _turn = self.inventory.loading.lock().await;
        self.inventory.load(&self.source, file).await
    }

    fn take_intake(&mut self) -> Result<Intake> {
        let remedy = "Some rows could not be staged. Import the file again.";
        self.intake.take().ok_or_else(|| InventoryError::Conflict(remedy.into()))
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(std::io::Error::from)?
}
