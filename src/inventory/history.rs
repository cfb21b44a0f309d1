//! The imports that have been made, and undoing the latest.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::store::sales::{self, SalesImport};
use super::store::{WriteLock, imports};
use super::{ImportKind, Inventory, InventoryError, Result, Summary};

const MOST_LISTED: usize = 100;

#[derive(Debug, Serialize, JsonSchema)]
pub struct ImportList {
    /// The latest hundred, newest first.
    pub items: Vec<PastImport>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PastImport {
    pub id: String,
    /// The file's name.
    pub source: String,
    pub kind: ImportKind,
    pub imported_at: DateTime<Utc>,
    pub undone: bool,
    /// Null for an import made by a release that did not record it, as is `changed`.
    pub added: Option<u64>,
    pub changed: Option<u64>,
    pub archived: u64,
    pub can_undo: bool,
    /// Why it cannot be undone.
    pub obstacle: Option<&'static str>,
}

impl Inventory {
    pub async fn imports(&self) -> Result<ImportList> {
        let mut tx = self.database.begin_read().await?;
        let mut items = past_imports(&mut tx, None).await?;
        items.extend(past_sales(&sales::imports(&mut tx).await?));
        // Ids sort by when they were made.
        items.sort_by(|left, right| right.id.cmp(&left.id));
        items.truncate(MOST_LISTED);
        Ok(ImportList { items })
    }

    /// Undoes the latest import of stock, or that of sales, and returns the totals as they were before it.
    pub async fn undo(&self, id: &str) -> Result<Summary> {
        let id = id.parse::<uuid::Uuid>().unwrap_or_default().to_string();
        let mut lock = WriteLock::take(&self.database).await?;
        let sales = sales::imports(&mut lock.tx).await?;
        let of_stock = past_imports(&mut lock.tx, Some(&id)).await?.pop();
        let Some(import) = of_stock.or_else(|| past_sales(&sales).find(|it| it.id == id)) else {
            let remedy = "There is no import with this id. Use the id in the import's report.";
            return Err(InventoryError::NotFound(remedy.into()));
        };
        if let Some(obstacle) = import.obstacle {
            return Err(InventoryError::Conflict(format!(
                "This import cannot be undone, because {obstacle}. Import the right file instead."
            )));
        }
        match sales.iter().find(|it| it.id == id) {
            Some(import) => self.undo_sales(&mut lock, import).await?,
            None => undo_stock(&mut lock, &id).await?,
        }
        sqlx::query("DELETE FROM import_mappings WHERE import = $1")
            .bind(&id)
            .execute(&mut *lock.tx)
            .await?;
        let import = imports::live(&mut lock.tx).await?;
        let summary = self.summary_of(&mut lock.tx, &import, None).await?;
        lock.commit().await?;
        Ok(summary)
    }
}

async fn undo_stock(lock: &mut WriteLock, id: &str) -> Result<()> {
    let base = imports::live(&mut lock.tx).await?.base;
    let undo = sqlx::query("UPDATE stock_imports SET state = 'undone' WHERE id = $1");
    undo.bind(id).execute(&mut *lock.tx).await?;
    lock.make_live(base).await
}

/// `imports` are newest first.
fn past_sales(imports: &[SalesImport]) -> impl Iterator<Item = PastImport> {
    let latest = imports.iter().find(|it| !it.is_undone).map(|it| it.revision);
    imports.iter().map(move |import| {
        let obstacle = match import.is_undone {
            true => Some("it has been undone already"),
            false => (Some(import.revision) != latest).then_some("it is not the latest of sales"),
        };
        PastImport {
            id: import.id.clone(),
            source: import.source.clone(),
            kind: ImportKind::Sales,
            imported_at: DateTime::from_timestamp(import.imported_at, 0).unwrap_or_default(),
            undone: import.is_undone,
            added: Some(import.added),
            changed: Some(import.changed),
            archived: 0,
            can_undo: obstacle.is_none(),
            obstacle,
        }
    })
}

async fn past_imports(db: &mut AnyConnection, id: Option<&str>) -> Result<Vec<PastImport>> {
    type Row = (String, String, String, String, String, i64, i64, i64, i64);
    let live = imports::live(db).await?;
    let select = format!(
        "SELECT i.id, i.source, i.kind, i.state, b.contents, i.touched_at, i.added, i.changed, i.archived \
         FROM stock_imports i JOIN stock_imports b ON b.generation = i.base \
         WHERE i.state IN ('applied', 'undone') AND $1 IN ('', i.id) \
         ORDER BY i.generation DESC LIMIT {MOST_LISTED}"
    );
    let query = sqlx::query_as(AssertSqlSafe(select)).bind(id.unwrap_or_default());
    let rows: Vec<Row> = query.fetch_all(db).await?;
    let import = |(id, source, kind, state, base_contents, at, added, changed, archived): Row| {
        let undone = state == "undone";
        let obstacle = if undone {
            Some("it has been undone already")
        } else if id != live.id {
            Some("it is not the latest")
        } else if base_contents != "kept" {
            Some("the stock from before it is no longer kept")
        } else {
            live.moved_at.map(|_| "movements have changed the stock since")
        };
        PastImport {
            id,
            source,
            kind: kind.parse().unwrap_or_default(),
            imported_at: DateTime::from_timestamp(at, 0).unwrap_or_default(),
            undone,
            added: added.try_into().ok(),
            changed: changed.try_into().ok(),
            archived: archived.unsigned_abs(),
            can_undo: obstacle.is_none(),
            obstacle,
        }
    };
    Ok(rows.into_iter().map(import).collect())
}
