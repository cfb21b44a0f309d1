//! A shop's stock, and the tools that read it.

mod error;
mod row;
mod view;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use error::InventoryError;
pub use row::StockRow;
pub use view::ProductName;

use crate::db::Database;
use crate::tool::{Lexicon, ToolError, ToolGuide, Toolbox};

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
pub struct Inventory {}

impl Inventory {
    pub async fn open(_: Database, _: StockSettings) -> Result<Self, InventoryError> {
        todo!()
    }

    pub async fn stage(&self, _source: &str) -> Result<Staging, InventoryError> {
        todo!()
    }

    pub async fn undo(&self, _id: &str) -> Result<Summary, InventoryError> {
        todo!()
    }
}

/// Rows on their way in. Dropping it discards them.
pub struct Staging {}

impl Staging {
    pub async fn add(&mut self, _rows: Vec<StockRow>) -> Result<(), InventoryError> {
        todo!()
    }

    pub async fn preview(self) -> Result<LoadOutcome, InventoryError> {
        todo!()
    }

    pub async fn commit(self) -> Result<LoadOutcome, InventoryError> {
        todo!()
    }

    pub async fn discard(self) {}
}

/// What an import did, or would do.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LoadOutcome {
    /// What undoes the import. A dry run has none.
    pub id: Option<String>,
    /// The whole inventory afterwards.
    pub totals: Summary,
    pub added: u64,
    pub changed: u64,
    pub unchanged: u64,
    pub archived: u64,
    /// The first few of the archived products.
    pub archived_sample: Vec<ProductName>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub products: u64,
    pub in_stock: u64,
    pub low_stock: u64,
    pub out_of_stock: u64,
    pub untracked: u64,
    pub on_hand: Vec<UnitQuantity>,
    pub incoming: Vec<UnitQuantity>,
    pub value: Vec<Valuation>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct UnitQuantity {
    pub unit: Option<String>,
    pub quantity: Decimal,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Valuation {
    /// `cost` or `price`.
    pub basis: &'static str,
    pub currency: Option<String>,
    pub amount: Decimal,
    /// How many of the products with stock have a figure to value them at.
    pub covered: u64,
    /// How many products have stock.
    pub stocked: u64,
}

pub fn toolbox(_: &Inventory, _guide: impl Fn(&str) -> ToolGuide) -> Toolbox {
    todo!()
}

#[async_trait::async_trait]
impl Lexicon for Inventory {
    async fn naming_words(&self, _words: &[String]) -> Result<Vec<String>, ToolError> {
        todo!()
    }
}
