//! The places where stock is kept.

use schemars::JsonSchema;
use serde::Serialize;

use super::store::{imports, totals};
use super::tally::{Dimension, Tally};
use super::{Inventory, Result};

#[derive(Debug, Serialize, JsonSchema)]
pub struct LocationList {
    /// By name.
    pub items: Vec<StockLocation>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct StockLocation {
    pub name: String,
    /// How many products are listed there.
    pub products: u64,
}

impl Inventory {
    pub async fn locations(&self) -> Result<LocationList> {
        let mut tx = self.database.begin_read().await?;
        let generation = imports::live(&mut tx).await?.generation;
        let tallies = totals::breakdown(&mut tx, generation, Dimension::Location, None).await?;
        let named = |tally: Tally| {
            Some(StockLocation { name: tally.name?, products: tally.products.unsigned_abs() })
        };
        Ok(LocationList { items: tallies.into_iter().filter_map(named).collect() })
    }
}
