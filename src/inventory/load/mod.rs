//! Loads a file's rows as the next generation of the stock, all or nothing.

mod alerts;
mod build;
mod cases;
mod difference;
mod identity;
mod intake;
mod kept;
mod lines;
mod merge;
mod outcome;
mod pairing;
mod plan;
mod request;
mod rows;
mod scope;
mod spill;
mod switch;
mod tidy;

use tokio::sync::OwnedMutexGuard;
use tokio_util::sync::CancellationToken;

pub use alerts::{Alert, AlertKind};
use intake::{Intake, StagedFile};
pub use outcome::LoadOutcome;
pub use request::{Consent, ImportKind, LoadRequest, Rename};

use super::item::LONGEST_LABEL;
use super::store::WriteLock;
use super::store::imports::{self, Import};
use super::tally::Group;
use super::{Inventory, InventoryError, Result, StockRow, Summary, keys};
use crate::text::printable;

/// How often an import starts again because one in another process went live first.
const ATTEMPTS: usize = 4;

/// Rows on their way in. They are not in the database yet, so dropping it discards them.
pub struct Staging {
    inventory: Inventory,
    /// `None` once adding has failed.
    intake: Option<Intake>,
    turn: OwnedMutexGuard<()>,
}

impl Inventory {
    /// Waits for the imports before it in this process.
    pub async fn stage(&self, mut request: LoadRequest) -> Result<Staging> {
        request.source =
            keys::tidy(request.source, LONGEST_LABEL).unwrap_or_else(|| "a file".into());
        request.clock_offset = self.settings.offset();
        request.saved_at =
            request.saved_at.and_then(|it| it.checked_add_signed(request.clock_offset));
        let turn = self.turn_to_import().await;
        let intake = Some(blocking(|| Intake::new(request)).await?);
        Ok(Staging { inventory: self.clone(), intake, turn })
    }

    pub async fn turn_to_import(&self) -> OwnedMutexGuard<()> {
        self.loading.clone().lock_owned().await
    }

    /// Returns once no import of this process is at work, or is clearing up after itself.
    pub async fn imports_ended(&self) {
        drop(self.loading.lock().await);
    }

    async fn load(
        &self,
        mut file: StagedFile,
        left: &CancellationToken,
        pause: impl Future<Output = ()>,
    ) -> Result<LoadOutcome> {
        let mut pause = Some(pause);
        let given_up = || InventoryError::Conflict("It was stopped, or its client left.".into());
        for _ in 0..ATTEMPTS {
            let (base, plan) =
                left.run_until_cancelled(self.plan(file)).await.ok_or_else(given_up)??;
            plan.file.scope.refuse_repeat()?;
            let generation = self.claim(&plan.file, &base).await?;
            let attempt = async {
                let written =
                    left.run_until_cancelled(build::write(&self.database, generation, plan));
                let (mut plan, record) = written.await.ok_or_else(given_up)??;
                if let Some(pause) = pause.take() {
                    pause.await;
                }
                let outcome = self.switch(&base, generation, &mut plan, record).await?;
                Ok((outcome, plan.file))
            };
            let attempt: Result<_> = attempt.await;
            self.tidy_up(generation).await;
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

    async fn claim(&self, file: &StagedFile, base: &Import) -> Result<i64> {
        let (LoadRequest { source, kind, .. }, digest) = (&file.scope.request, file.scope.digest());
        let mut lock = WriteLock::take(&self.database).await?;
        let generation =
            imports::begin(&mut lock.tx, source, *kind, &digest, base.generation).await?;
        lock.commit().await?;
        Ok(generation)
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
        let (_, mut plan) = self.inventory.plan(file).await?;
        let settings = self.inventory.settings;
        blocking(move || {
            let (record, mut tallies) = plan.run(0, |_| Ok(()))?;
            let tally = tallies.0.remove(&Group::at(None)).unwrap_or_default();
            Ok(record.finish(&plan.file.scope, Summary::new(&tally, settings)))
        })
        .await
    }

    pub async fn commit(self) -> Result<LoadOutcome> {
        self.commit_after(async {}).await
    }

    /// `pause` comes between writing the new stock and making it live, which lets a test act then.
    /// The work is a task of its own, so that it deletes its rows if this is dropped.
    pub(super) async fn commit_after(
        mut self,
        pause: impl Future<Output = ()> + Send + 'static,
    ) -> Result<LoadOutcome> {
        let file = self.take_intake()?.finish()?;
        let (Self { inventory, turn, .. }, left) = (self, CancellationToken::new());
        let _leave_on_drop = left.clone().drop_guard();
        let work = tokio::spawn(async move {
            let source = printable(&file.scope.request.source).into_owned();
            let outcome = inventory.load(file, &left, pause).await;
            match &outcome {
                Ok(outcome) => tracing::info!("Import of {source}: {}", outcome.in_brief()),
                Err(error) => tracing::warn!(
                    "Import of {source} given up, with the stock as it was: {}",
                    printable(&error.to_string())
                ),
            }
            drop(turn);
            outcome
        });
        work.await.map_err(std::io::Error::from)?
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

fn within(count: usize, limit: usize, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(InventoryError::TooLarge(format!(
        "The inventory would have more than {limit} {what}. Check how the columns are mapped."
    )))
}
