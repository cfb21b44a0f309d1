//! How fast products sell, and so how long their stock lasts.

use std::sync::Arc;

use rust_decimal::Decimal;
use sqlx::AnyConnection;

use super::packed::SoldByItem;
use crate::inventory::figures::Figures;
use crate::inventory::item::Item;
use crate::inventory::view::Product;
use crate::inventory::{Inventory, Result};
use crate::period::Period;

/// Fewer days of sales say too little, since the days of a week differ.
pub const LEAST_DAYS_OF_SALES: u32 = 7;

#[derive(Debug, Default)]
pub struct Pace {
    /// `None` where there are no sales.
    pub window: Option<Period>,
    /// How many of its days there are records for.
    pub days: u32,
    imported: Arc<SoldByItem>,
    recorded: SoldByItem,
}

impl Pace {
    pub fn sold(&self, item: &Item) -> Option<Decimal> {
        self.window.filter(|window| item.has_same_unit_since(window.from))?;
        let parts = [&*self.imported, &self.recorded].map(|sold| sold.get(&item.id));
        Some(parts.into_iter().flatten().map(|sold| sold.quantity()).sum())
    }

    pub fn per_day(&self, item: &Item) -> Option<Decimal> {
        self.sold(item)?.max(Decimal::ZERO).checked_div(self.days.into())
    }

    /// `None` for a product that does not sell.
    pub fn days_of_cover(&self, item: &Item) -> Option<Decimal> {
        let available = Figures::of(item).available?.max(Decimal::ZERO);
        Some(available.checked_div(self.per_day(item)?)?.round_dp(1).normalize())
    }
}

impl Inventory {
    pub(in crate::inventory) async fn pace(&self, db: &mut AnyConnection) -> Result<Pace> {
        self.pace_among(db, None).await
    }

    /// The rates of sale of these items only. Do not ask the result about any other.
    pub(in crate::inventory) async fn pace_of(
        &self,
        db: &mut AnyConnection,
        items: &[Item],
    ) -> Result<Pace> {
        self.pace_among(db, Some(&Vec::from_iter(items.iter().map(|item| item.id)))).await
    }

    pub(in crate::inventory) async fn product_at_pace(
        &self,
        db: &mut AnyConnection,
        item: &Item,
        place: Option<&str>,
    ) -> Result<Product> {
        let pace = self.pace_of(db, std::slice::from_ref(item)).await?;
        Ok(Product::new(item, place, self.settings).at_pace(item, &pace))
    }

    async fn pace_among(&self, db: &mut AnyConnection, items: Option<&[i64]>) -> Result<Pace> {
        let records = self.sales_records(db).await?;
        let Some(window) = records.recent(self.today()) else { return Ok(Pace::default()) };
        let (imported, recorded) = self.sold_recently(db, &records, window, items).await?;
        Ok(Pace { window: Some(window), days: records.days_in(window), imported, recorded })
    }
}
