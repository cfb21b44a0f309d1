//! Completes migration 5 for stock that an earlier release wrote. SQL alone cannot work out the keys.

use std::collections::HashSet;

use sqlx::AnyConnection;

use super::items::{self, Position};
use super::{WriteLock, totals};
use crate::db::Database;
use crate::inventory::Result;
use crate::inventory::item::Item;
use crate::inventory::tally::Tallies;

const DUE: &str = "SELECT generation FROM stock_imports \
    WHERE rekeyed = 0 AND contents = 'kept' AND state = 'applied'";

pub async fn run(database: &Database) -> Result<()> {
    if sqlx::query(DUE).fetch_optional(database.reader()).await?.is_none() {
        return Ok(());
    }
    let mut lock = WriteLock::take(database).await?;
    let generations: Vec<i64> = sqlx::query_scalar(DUE).fetch_all(&mut *lock.tx).await?;
    for generation in generations {
        if has_stale_keys(&mut lock.tx, generation).await? {
            rewrite(database, &mut lock.tx, generation).await?;
        }
    }
    sqlx::query("UPDATE stock_imports SET rekeyed = 1").execute(&mut *lock.tx).await?;
    lock.commit().await
}

async fn read(db: &mut AnyConnection, generation: i64, from: Position) -> Result<Vec<Item>> {
    let records = items::records(db, generation, from).await?;
    records.iter().map(|record| Ok(serde_json::from_str(record)?)).collect()
}

/// Stock in one currency, with labels in ASCII, reads the same as before.
async fn has_stale_keys(db: &mut AnyConnection, generation: i64) -> Result<bool> {
    let (mut next, mut currencies) = (0, HashSet::new());
    loop {
        let items = read(db, generation, next).await?;
        if items.is_empty() {
            return Ok(false);
        }
        next += items.len() as Position;
        for item in items {
            let locations = item.levels.iter().map(|level| &level.location);
            let mut labels =
                locations.chain([&item.category, &item.supplier, &item.unit]).flatten();
            if item.cost.or(item.price).is_some() {
                currencies.insert(item.currency.clone());
            }
            if currencies.len() > 1 || labels.any(|label| !label.is_ascii()) {
                return Ok(true);
            }
        }
    }
}

async fn rewrite(database: &Database, db: &mut AnyConnection, generation: i64) -> Result<()> {
    let (mut next, mut tallies) = (0, Tallies::default());
    loop {
        let items = read(db, generation, next).await?;
        if items.is_empty() {
            break;
        }
        items.iter().for_each(|item| tallies.add(item));
        items::rewrite(database, db, (generation, next), &items).await?;
        next += items.len() as Position;
    }
    let delete = sqlx::query("DELETE FROM stock_totals WHERE generation = $1");
    delete.bind(generation).execute(&mut *db).await?;
    for rows in totals::batches(generation, tallies)? {
        rows.insert(database, db).await?;
    }
    Ok(())
}
