//! The list of imports, and the life of each: building, then applied or abandoned, perhaps undone.

use std::sync::LazyLock;

use sqlx::{AnyConnection, AssertSqlSafe};

use super::{WriteLock, now};
use crate::inventory::{ImportKind, InventoryError, Result};

pub const SAMPLE_GENERATION: i64 = 1;

/// The import whose generation is live.
#[derive(Debug, Clone)]
pub struct Import {
    pub generation: i64,
    pub id: String,
    pub source: String,
    pub kind: ImportKind,
    pub base: i64,
    pub imported_at: i64,
    pub moved_at: Option<i64>,
    /// How many items it archived.
    pub archived: u64,
    /// The latest write to the stock.
    pub revision: i64,
}

impl Import {
    pub fn is_sample(&self) -> bool {
        self.generation == SAMPLE_GENERATION
    }
}

const COLUMNS: &str =
    "i.generation, i.id, source, kind, base, touched_at, moved_at, archived, revision";

type Row = (i64, String, String, String, i64, i64, i64, i64, i64);

fn import_of(row: Row) -> Import {
    let (generation, id, source, kind, base, imported_at, moved_at, archived, revision) = row;
    let (moved_at, archived) = ((moved_at != 0).then_some(moved_at), archived.unsigned_abs());
    let kind = kind.parse().unwrap_or_default();
    Import { generation, id, source, kind, base, imported_at, moved_at, archived, revision }
}

pub async fn live(db: &mut AnyConnection) -> Result<Import> {
    static SELECT: LazyLock<String> = LazyLock::new(|| {
        format!(
            "SELECT {COLUMNS} FROM stock_state s JOIN stock_imports i ON i.generation = s.generation"
        )
    });
    Ok(import_of(sqlx::query_as(SELECT.as_str()).fetch_one(db).await?))
}

/// The latest import of a whole stock file. Counts and deliveries since then are its movements.
pub async fn latest_stock_file(db: &mut AnyConnection, live: &Import) -> Result<Import> {
    if live.kind == ImportKind::Stock {
        return Ok(live.clone());
    }
    let select = format!(
        "SELECT {COLUMNS} FROM stock_state, stock_imports i WHERE state = 'applied' AND kind = 'stock' \
         AND i.generation <> {SAMPLE_GENERATION} ORDER BY i.generation DESC LIMIT 1"
    );
    let found = sqlx::query_as(AssertSqlSafe(select)).fetch_optional(db).await?.map(import_of);
    let moved_at = live.moved_at.or(Some(live.imported_at));
    Ok(found.map_or_else(|| live.clone(), |import| Import { moved_at, ..import }))
}

/// When a delivery with the same rows was last booked in.
pub async fn same_delivery(db: &mut AnyConnection, digest: &str) -> Result<Option<i64>> {
    let select = "SELECT MAX(touched_at) FROM stock_imports \
        WHERE state = 'applied' AND kind = 'delivery' AND digest = $1 HAVING COUNT(*) > 0";
    Ok(sqlx::query_scalar(select).bind(digest).fetch_optional(db).await?)
}

/// Claims the next generation. The caller holds the write lock.
pub async fn begin(
    db: &mut AnyConnection,
    source: &str,
    kind: ImportKind,
    digest: &str,
    base: i64,
) -> Result<i64> {
    let insert = "INSERT INTO stock_imports \
        SELECT COALESCE(MAX(generation), 0) + 1, $1, $2, $3, 'building', 'kept', $4, 0, 0, $5, $6, 0, 0, 1 \
        FROM stock_imports RETURNING generation";
    let query = sqlx::query_scalar(insert).bind(uuid::Uuid::now_v7().to_string()).bind(source);
    Ok(query.bind(base).bind(now()).bind(kind.key()).bind(digest).fetch_one(db).await?)
}

/// Records that the import is still running. Fails if it was silent for so long that it was
/// abandoned.
pub async fn keep_alive(db: &mut AnyConnection, generation: i64) -> Result<()> {
    let touch =
        "UPDATE stock_imports SET touched_at = $1 WHERE generation = $2 AND state = 'building'";
    match sqlx::query(touch).bind(now()).bind(generation).execute(db).await?.rows_affected() {
        0 => Err(InventoryError::Conflict(
            "The import stalled and was given up. Nothing was changed: import the file again."
                .into(),
        )),
        _ => Ok(()),
    }
}

/// `counts` are the products that it added, changed and archived.
pub async fn apply(
    db: &mut AnyConnection,
    generation: i64,
    counts: [u64; 3],
    at: i64,
) -> Result<()> {
    keep_alive(db, generation).await?;
    let apply = "UPDATE stock_imports SET state = 'applied', added = $1, changed = $2, archived = $3, \
        touched_at = $4 WHERE generation = $5";
    let query = counts.iter().fold(sqlx::query(apply), |query, count| query.bind(*count as i64));
    query.bind(at).bind(generation).execute(db).await?;
    Ok(())
}

/// False if the generation had gone live.
pub async fn abandon(db: &mut AnyConnection, generation: i64) -> Result<bool> {
    let abandon =
        "UPDATE stock_imports SET state = 'abandoned' WHERE generation = $1 AND state = 'building'";
    Ok(sqlx::query(abandon).bind(generation).execute(db).await?.rows_affected() > 0)
}

pub async fn note_movement(lock: &mut WriteLock, at: i64) -> Result<()> {
    let note = sqlx::query("UPDATE stock_imports SET moved_at = $1 WHERE generation = $2");
    note.bind(at).bind(lock.generation).execute(&mut *lock.tx).await?;
    Ok(())
}
