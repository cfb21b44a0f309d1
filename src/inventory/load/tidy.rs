//! Clearing up after imports.

use std::time::Duration;

use crate::inventory::store::{imports, sweep};
use crate::inventory::{Inventory, Result};

const LOOK_EVERY: Duration = Duration::from_secs(30);

impl Inventory {
    /// Gives up the generation unless it went live, and deletes what is no longer needed.
    pub(super) async fn tidy_up(&self, generation: i64) {
        let work = async {
            let mut connection = self.database.writer().acquire().await?;
            let was_given_up = imports::abandon(&mut connection, generation).await?;
            drop(connection);
            self.sweep(was_given_up).await
        };
        if let Err(error) = work.await {
            tracing::warn!(%error, "An import's unused rows could not be deleted yet");
        }
    }

    /// The space of an older stock is kept for the next import. That of a failed one is given back.
    async fn sweep(&self, give_back: bool) -> Result<()> {
        sweep::run(&self.database).await?;
        if give_back {
            self.database.shrink().await?;
        }
        Ok(())
    }

    /// From now on, deletes what killed imports leave behind.
    pub fn keep_tidy(&self) {
        let inventory = self.clone();
        tokio::spawn(async move {
            loop {
                if let Ok(_turn) = inventory.loading.try_lock()
                    && sweep::is_due(&inventory.database).await.unwrap_or_default()
                    && inventory.sweep(true).await.is_ok()
                {
                    tracing::info!("Deleted the rows of an import that never finished");
                }
                tokio::time::sleep(LOOK_EVERY).await;
            }
        });
    }
}
