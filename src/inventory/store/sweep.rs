//! Deletes the generations that can never be live again.

use std::time::Instant;

use super::{WriteLock, give_way, imports, now};
use crate::db::Database;
use crate::inventory::Result;

/// A builder writes several times a second, so one that is silent for this long has died.
const SILENT_SECONDS: i64 = 120;

const DELETE_SOME: [&str; 5] = [
    "DELETE FROM stock_items WHERE slot IN \
     (SELECT slot FROM stock_items WHERE generation = $1 LIMIT 5000)",
    "DELETE FROM stock_terms WHERE (generation, bucket, segment) IN \
     (SELECT generation, bucket, segment FROM stock_terms WHERE generation = $1 LIMIT 2000)",
    "DELETE FROM stock_totals WHERE (generation, dimension, place, label) IN \
     (SELECT generation, dimension, place, label FROM stock_totals WHERE generation = $1 LIMIT 5000)",
    // A slot holds the generation in all but its last 24 bits.
    "DELETE FROM stock_archive WHERE slot IN (SELECT slot FROM stock_archive, stock_imports i \
     WHERE i.generation = $1 AND i.state <> 'applied' \
     AND slot >= i.generation * 16777216 AND slot < (i.generation + 1) * 16777216 LIMIT 2000)",
    // The only ledger entries ever deleted are those that never took effect.
    "DELETE FROM stock_ledger WHERE (generation, item, revision, location) IN \
     (SELECT generation, item, revision, location FROM stock_ledger WHERE generation = \
     (SELECT generation FROM stock_imports WHERE generation = $1 AND state = 'abandoned') LIMIT 10000)",
];

/// Keeps the live generation, the one that an undo returns to, and any still being built.
pub async fn run(database: &Database) -> Result<()> {
    for generation in mark_for_deletion(database).await? {
        for delete in DELETE_SOME {
            loop {
                let started = Instant::now();
                let done = sqlx::query(delete).bind(generation).execute(database.writer()).await?;
                if done.rows_affected() == 0 {
                    break;
                }
                give_way(started.elapsed()).await;
            }
        }
        let gone = sqlx::query("UPDATE stock_imports SET contents = 'gone' WHERE generation = $1");
        gone.bind(generation).execute(database.writer()).await?;
    }
    Ok(())
}

/// Whether an import that died, or whose rows could not be deleted at the time, has left any.
pub async fn is_due(database: &Database) -> Result<bool> {
    let select = "SELECT generation FROM stock_imports WHERE contents = 'doomed' \
        OR state = 'abandoned' AND contents <> 'gone' OR state = 'building' AND touched_at < $1";
    let query = sqlx::query(select).bind(now() - SILENT_SECONDS);
    Ok(query.fetch_optional(database.reader()).await?.is_some())
}

/// Returns the generations to delete. They are marked under the write lock, so that an undo cannot
/// return to one that is half deleted.
async fn mark_for_deletion(database: &Database) -> Result<Vec<i64>> {
    let mut lock = WriteLock::take(database).await?;
    let live = imports::live(&mut lock.tx).await?;
    let give_up =
        "UPDATE stock_imports SET state = 'abandoned' WHERE state = 'building' AND touched_at < $1";
    sqlx::query(give_up).bind(now() - SILENT_SECONDS).execute(&mut *lock.tx).await?;
    let doom = "UPDATE stock_imports SET contents = 'doomed' \
        WHERE contents <> 'gone' AND state <> 'building' AND generation NOT IN ($1, $2) \
        RETURNING generation";
    let query = sqlx::query_scalar(doom).bind(live.generation).bind(live.base);
    let doomed = query.fetch_all(&mut *lock.tx).await?;
    lock.commit().await?;
    Ok(doomed)
}
