//! The inventory's tables. `db/migrations/2_inventory.sql` says how they fit together.

pub mod archive;
mod generation;
pub mod imports;
pub mod items;
pub mod ledger;
pub mod mappings;
pub mod movements;
pub mod receipts;
pub mod rekey;
mod rows;
pub mod sales;
pub mod sweep;
pub mod terms;
pub mod totals;

use sqlx::{Any, Transaction};

pub use generation::GenerationWriter;
pub use rows::Rows;

use super::Result;
use crate::db::Database;

/// The sole right to change the stock, until it is committed or dropped.
pub struct WriteLock {
    pub tx: Transaction<'static, Any>,
    /// The live generation.
    pub generation: i64,
    /// Higher than that of any earlier write.
    pub revision: i64,
}

impl WriteLock {
    pub async fn take(database: &Database) -> Result<Self> {
        let mut tx = database.begin_stock_write().await?;
        let raise = "UPDATE stock_state SET revision = revision + 1 RETURNING generation, revision";
        let (generation, revision) = sqlx::query_as(raise).fetch_one(&mut *tx).await?;
        Ok(Self { tx, generation, revision })
    }

    pub async fn make_live(&mut self, generation: i64) -> Result<()> {
        let switch = sqlx::query("UPDATE stock_state SET generation = $1").bind(generation);
        switch.execute(&mut *self.tx).await?;
        self.generation = generation;
        Ok(())
    }

    pub async fn commit(self) -> Result<()> {
        Ok(self.tx.commit().await?)
    }
}

/// In Unix seconds, by the real clock.
pub fn now() -> i64 {
    chrono::Utc::now().timestamp()
}

/// Numbers that we made, written into a statement because their count varies.
fn number_list(numbers: impl IntoIterator<Item = i64>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}

/// Another process waits for SQLite's write lock by polling, so a long job must leave it gaps.
pub async fn give_way(after_holding: std::time::Duration) {
    tokio::time::sleep(after_holding / 10).await;
}
