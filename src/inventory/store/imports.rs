//! The list of imports, and the life of each: building, then applied or abandoned, perhaps undone.

use sqlx::AnyConnection;

use super::{WriteLock, now};
use crate::inventory::{InventoryError, Result};

pub const SAMPLE_GENERATION: i64 = 1;

/// The import whose generation is live.
#[derive(Debug, Clone)]
pub struct Import {
    pub generation: i64,
    pub id: String,
    pub source: String,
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

pub async fn live(db: &mut AnyConnection) -> Result<Import> {
    let select = "SELECT i.generation, i.id, source, base, touched_at, moved_at, archived, revision \
        FROM stock_state s JOIN stock_imports i ON i.generation = s.generation";
    let row: (i64, String, String, i64, i64, i64, i64, i64) =
        sqlx::query_as(select).fetch_one(db).await?;
    let (generation, id, source, base, imported_at, moved_at, archived, revision) = row;
    let (moved_at, archived) = ((moved_at != 0).then_some(moved_at), archived.unsigned_abs());
    Ok(Import { generation, id, source, base, imported_at, moved_at, archived, revision })
}

/// Claims the next generation. The caller holds the write lock.
pub async fn begin(db: &mut AnyConnection, source: &str, base: i64) -> Result<i64> {
    let insert = "INSERT INTO stock_imports \
        SELECT COALESCE(MAX(generation), 0) + 1, $1, $2, $3, 'building', 'kept', $4, 0, 0 \
        FROM stock_imports RETURNING generation";
    let query = sqlx::query_scalar(insert).bind(uuid::Uuid::now_v7().to_string()).bind(source);
    Ok(query.bind(base).bind(now()).fetch_one(db).await?)
}

/// Shows that the builder lives, and fails if it was silent for so long that it was given up.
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

pub async fn apply(db: &mut AnyConnection, generation: i64, archived: u64) -> Result<()> {
    keep_alive(db, generation).await?;
    let apply = "UPDATE stock_imports SET state = 'applied', archived = $1 WHERE generation = $2";
    sqlx::query(apply).bind(archived as i64).bind(generation).execute(db).await?;
    Ok(())
}

pub async fn abandon(db: &mut AnyConnection, generation: i64) -> Result<()> {
    let abandon =
        "UPDATE stock_imports SET state = 'abandoned' WHERE generation = $1 AND state = 'building'";
    sqlx::query(abandon).bind(generation).execute(db).await?;
    Ok(())
}

pub async fn note_movement(lock: &mut WriteLock, at: i64) -> Result<()> {
    let note = sqlx::query("UPDATE stock_imports SET moved_at = $1 WHERE generation = $2");
    note.bind(at).bind(lock.generation).execute(&mut *lock.tx).await?;
    Ok(())
}

/// Makes the generation before the given import live again.
pub async fn undo(lock: &mut WriteLock, id: &str) -> Result<()> {
    let select = "SELECT i.generation, i.state, b.contents \
        FROM stock_imports i JOIN stock_imports b ON b.generation = i.base \
        WHERE i.id = $1 AND i.state IN ('applied', 'undone')";
    let id = id.parse::<uuid::Uuid>().unwrap_or_default().to_string();
    let found: Option<(i64, String, String)> =
        sqlx::query_as(select).bind(id).fetch_optional(&mut *lock.tx).await?;
    let Some((generation, state, base_contents)) = found else {
        let remedy = "There is no import with this id. Use the id in the import's report.";
        return Err(InventoryError::NotFound(remedy.into()));
    };
    let live = live(&mut lock.tx).await?;
    let obstacle = if state == "undone" {
        Some("it has been undone already")
    } else if generation != live.generation || base_contents != "kept" {
        Some("it is not the latest")
    } else {
        live.moved_at.map(|_| "movements have changed the stock since")
    };
    if let Some(obstacle) = obstacle {
        return Err(InventoryError::Conflict(format!(
            "This import cannot be undone, because {obstacle}. Import the right file instead."
        )));
    }
    let undo = sqlx::query("UPDATE stock_imports SET state = 'undone' WHERE generation = $1");
    undo.bind(generation).execute(&mut *lock.tx).await?;
    lock.make_live(live.base).await
}
