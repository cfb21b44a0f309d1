//! The products that a new database holds until the first import.

use chrono::{Local, NaiveDate};
use rust_decimal::Decimal;

use super::item::{Item, Level};
use super::store::imports::{self, SAMPLE_GENERATION};
use super::store::ledger::{Cause, Change};
use super::store::{GenerationWriter, items};
use super::tally::Tallies;
use super::{ImportKind, Result};
use crate::db::Database;

/// SKU, name, last updated, on hand and reorder point.
const PRODUCTS: [(&str, &str, &str, i64, i64); 4] = [
    ("PRD001", "Laptop", "2025-04-12", 42, 10),
    ("PRD002", "Wireless Mouse", "2025-07-05", 4, 20),
    ("PRD003", "Mechanical Keyboard", "2025-09-18", 0, 10),
    ("PRD004", "Monitor", "2026-02-10", 17, 5),
];

pub async fn install(database: &Database) -> Result<()> {
    let state = sqlx::query("SELECT id FROM stock_state").fetch_optional(database.reader()).await?;
    if state.is_some() {
        return Ok(());
    }
    // Of two processes that start together, the second waits here and then inserts nothing.
    let mut tx = database.begin_write().await?;
    let claim = sqlx::query("INSERT INTO stock_state VALUES (1, $1, 0, 0) ON CONFLICT DO NOTHING");
    if claim.bind(SAMPLE_GENERATION).execute(&mut *tx).await?.rows_affected() == 0 {
        return Ok(());
    }
    let generation = imports::begin(&mut tx, "the sample", ImportKind::Stock, "", 0).await?;
    let (mut writer, mut tallies) =
        (GenerationWriter::new(Cause::import(generation, 0)), Tallies::default());
    let mut batches = Vec::new();
    for (position, (sku, name, updated, on_hand, reorder_point)) in (0..).zip(PRODUCTS) {
        let file_date = updated.parse::<NaiveDate>().ok();
        let noon = file_date.and_then(|date| date.and_hms_opt(12, 0, 0));
        let noon = noon.and_then(|noon| noon.and_local_timezone(Local).earliest());
        let stock = Some(Decimal::from(on_hand));
        let item = Item {
            id: items::ordinal(generation, position),
            sku: Some(sku.into()),
            name: Some(name.into()),
            reorder_point: Some(reorder_point.into()),
            levels: vec![Level { on_hand: stock, available: stock, ..Level::default() }],
            file_date,
            imported_at: noon.map_or(0, |noon| noon.timestamp()),
            ..Item::default()
        };
        tallies.add(&item);
        batches.extend(writer.push(&item, &[Change { location: None, by: on_hand.into() }])?);
    }
    batches.extend(writer.finish(tallies)?);
    for rows in batches {
        rows.insert(database, &mut tx).await?;
    }
    imports::apply(&mut tx, generation, [0; 3], super::store::now()).await?;
    Ok(tx.commit().await?)
}
