//! A shop's stock, and the tools that work with it.
//!
//! An *item* is a product with its stock, and a *level* is its stock at one location. A *place* is
//! a location's name in the form that is compared. A *generation* is one whole copy of the stock:
//! each import writes a new one and makes it live. The *ledger* records every change.

mod advice;
mod catalogue;
mod count_sheet;
mod error;
mod figures;
mod history;
mod item;
mod keys;
mod list;
mod load;
mod locations;
mod lots;
mod movement;
mod orders;
mod past;
mod row;
mod sales;
mod sample;
mod search;
mod settings;
mod store;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod tools;
mod view;

use std::sync::Arc;

use tokio::sync::Mutex;

pub use advice::{Advice, AdvicePart, Remedy};
pub use count_sheet::CountSheetQuery;
pub use error::InventoryError;
pub use history::{ImportList, PastImport};
pub use item::{MOST_ATTRIBUTE_BYTES, MOST_ATTRIBUTES};
pub use keys::digest;
pub use list::{ProductPage, ProductQuery};
pub use load::{Alert, AlertKind, Consent, ImportKind, LoadOutcome, LoadRequest, Rename};
pub use locations::LocationList;
pub use movement::{Movement, MovementList, Origin, Receipt, Reversal};
pub use orders::{DraftFileQuery, DraftQuery, Drafts};
pub use row::StockRow;
pub use sales::{
    SaleLine, SalesFile, SalesOutcome, SalesPage, SalesQuery, SalesRequest, SoldProduct,
};
pub use settings::StockSettings;
pub use summary::{Summary, Valuation};
pub use tools::toolbox;
pub use view::ProductName;

use crate::db::Database;

type Result<T, E = InventoryError> = std::result::Result<T, E>;

#[derive(Debug, Clone)]
pub struct Inventory {
    database: Database,
    settings: StockSettings,
    /// Imports in one process take turns, which bounds their memory.
    loading: Arc<Mutex<()>>,
    location_labels: Arc<search::LocationLabels>,
    imported_sales: Arc<sales::Cache>,
}

impl Inventory {
    /// A new database gets the sample products.
    pub async fn open(database: Database, settings: StockSettings) -> Result<Self> {
        sample::install(&database).await?;
        store::rekey::run(&database).await?;
        let (loading, location_labels, imported_sales) = Default::default();
        Ok(Self { database, settings, loading, location_labels, imported_sales })
    }

    pub fn today(&self) -> chrono::NaiveDate {
        self.settings.today()
    }
}
