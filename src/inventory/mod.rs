//! A shop's stock, and the tools that read it.

mod error;
mod figures;
mod history;
mod item;
mod keys;
mod list;
mod load;
mod movement;
mod row;
mod sample;
mod search;
mod store;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod tools;
mod view;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

pub use error::InventoryError;
pub use history::{ImportList, PastImport};
pub use item::{MOST_ATTRIBUTE_BYTES, MOST_ATTRIBUTES};
pub use keys::digest;
pub use list::{ProductPage, ProductQuery};
pub use load::{Alert, AlertKind, Consent, ImportKind, LoadOutcome, LoadRequest, Rename};
pub use movement::{Movement, Receipt};
pub use row::StockRow;
pub use summary::{Summary, Valuation};
pub use tools::toolbox;
pub use view::ProductName;

use crate::db::Database;

type Result<T, E = InventoryError> = std::result::Result<T, E>;

/// The `[inventory]` table of the configuration.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StockSettings {
    /// The reorder point of a product whose file gives none, from 0 to 255.
    pub default_reorder_point: u8,
}

impl Default for StockSettings {
    fn default() -> Self {
        Self { default_reorder_point: 5 }
    }
}

#[derive(Debug, Clone)]
pub struct Inventory {
    database: Database,
    settings: StockSettings,
    /// Imports in one process take turns, which bounds their memory.
    loading: Arc<Mutex<()>>,
    location_labels: Arc<search::LocationLabels>,
}

impl Inventory {
    /// A new database gets the sample products.
    pub async fn open(database: Database, settings: StockSettings) -> Result<Self> {
        sample::install(&database).await?;
        store::rekey::run(&database).await?;
        Ok(Self { database, settings, loading: Arc::default(), location_labels: Arc::default() })
    }
}
