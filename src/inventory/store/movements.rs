//! Reading the ledger across items: by movement, by kind and by time.

use std::collections::HashMap;

use futures_util::TryStreamExt;
use rust_decimal::Decimal;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::imports::SAMPLE_GENERATION;
use super::ledger::{COUNTED, Detail, decimal, detail};
use super::number_list;
use crate::inventory::item::{end_of, start_of};
use crate::inventory::{Result, keys};
use crate::period::Period;

const MOVED: &str = "SELECT generation, item, location, kind, recorded_at, change, detail \
    FROM stock_ledger WHERE revision > 0";

/// SQL for a movement that still counts: it is not reversed, and was not made on sample stock
/// (generation 1) that an import has since replaced.
pub(super) const STILL_COUNTS: &str = "NOT EXISTS \
    (SELECT 1 FROM stock_reversals r WHERE r.revision = stock_ledger.revision) \
    AND (stock_ledger.generation > 1 OR (SELECT s.generation FROM stock_state s) = 1)";

/// One entry that a movement made.
pub struct Moved {
    pub generation: i64,
    pub item: i64,
    pub location: Option<String>,
    pub kind: String,
    pub at: i64,
    pub change: Decimal,
    pub detail: Detail,
}

async fn select(db: &mut AnyConnection, conditions: String) -> Result<Vec<Moved>> {
    type Row = (i64, i64, String, String, i64, String, String);
    let query = sqlx::query_as(AssertSqlSafe(format!("{MOVED} AND {conditions}")));
    let rows: Vec<Row> = query.persistent(false).fetch_all(db).await?;
    let moved = |(generation, item, location, kind, at, change, more): Row| {
        let (location, change) = ((!location.is_empty()).then_some(location), decimal(&change)?);
        Ok(Moved { generation, item, location, kind, at, change, detail: detail(&more)? })
    };
    rows.into_iter().map(moved).collect()
}

/// In the order of their items.
pub async fn of_revision(db: &mut AnyConnection, revision: i64) -> Result<Vec<Moved>> {
    let mut entries = select(db, format!("revision = {revision}")).await?;
    entries.sort_by_key(|entry| entry.item);
    Ok(entries)
}

/// The movements that still count, of some items or of all. `kinds` is a list in SQL.
pub async fn during(
    db: &mut AnyConnection,
    kinds: &'static str,
    period: Period,
    items: Option<&[i64]>,
) -> Result<Vec<Moved>> {
    let (from, to) = (start_of(period.from), end_of(period.to));
    let which = match items {
        Some([]) => return Ok(Vec::new()),
        // Written so that the index by item serves, rather than that by kind.
        Some(items) => {
            format!("item IN ({}) AND kind || '' IN ({kinds})", number_list(items.iter().copied()))
        }
        None => format!("kind IN ({kinds})"),
    };
    select(
        db,
        format!("{which} AND recorded_at >= {from} AND recorded_at < {to} AND {STILL_COUNTS}"),
    )
    .await
}

pub async fn first_sale_from(db: &mut AnyConnection, moment: i64) -> Result<Option<i64>> {
    let select = format!(
        "SELECT recorded_at FROM stock_ledger WHERE revision > 0 AND kind = 'sale' \
         AND recorded_at >= $1 AND {STILL_COUNTS} ORDER BY recorded_at LIMIT 1"
    );
    Ok(sqlx::query_scalar(AssertSqlSafe(select)).bind(moment).fetch_optional(db).await?)
}

/// Whether a count or a stock file has since set the figure that an entry changed.
pub async fn is_overruled(db: &mut AnyConnection, entry: &Moved, revision: i64) -> Result<bool> {
    let select = format!(
        "SELECT DISTINCT location {COUNTED} AND kind IN ('import', 'count') AND {STILL_COUNTS} \
         AND (generation > $2 OR revision > $3)"
    );
    let query = sqlx::query_scalar::<_, String>(AssertSqlSafe(select)).bind(entry.item);
    let locations = query.bind(entry.generation).bind(revision).fetch_all(db).await?;
    // A later file may spell the location in another way.
    let place = keys::label(entry.location.as_deref());
    Ok(locations.iter().any(|location| keys::label(Some(location)) == place))
}

/// Whether an item was counted at a location, or as a whole, from a moment on.
pub async fn is_counted_from(
    db: &mut AnyConnection,
    item: i64,
    location: Option<&str>,
    moment: i64,
) -> Result<bool> {
    // Written so that the index by item serves, rather than that by kind.
    let select = format!(
        "SELECT DISTINCT location {COUNTED} AND kind || '' = 'count' AND recorded_at >= $2 AND {STILL_COUNTS}"
    );
    let query = sqlx::query_scalar::<_, String>(AssertSqlSafe(select)).bind(item);
    let (counted, place) = (query.bind(moment).fetch_all(db).await?, keys::label(location));
    Ok(counted.iter().any(|it| it.is_empty() || place.is_empty() || keys::label(Some(it)) == place))
}

pub async fn is_reversed(db: &mut AnyConnection, revision: i64) -> Result<bool> {
    let select = sqlx::query("SELECT revision FROM stock_reversals WHERE revision = $1");
    Ok(select.bind(revision).fetch_optional(db).await?.is_some())
}

pub async fn note_reversal(db: &mut AnyConnection, revision: i64) -> Result<()> {
    sqlx::query("INSERT INTO stock_reversals VALUES ($1)").bind(revision).execute(db).await?;
    Ok(())
}

/// When the shop's first file was imported.
pub async fn ledger_start(db: &mut AnyConnection) -> Result<Option<i64>> {
    let select = "SELECT touched_at FROM stock_imports WHERE state = 'applied' AND generation > $1 \
        ORDER BY generation LIMIT 1";
    Ok(sqlx::query_scalar(select).bind(SAMPLE_GENERATION).fetch_optional(db).await?)
}

/// Each item's net change on hand from a moment on, at one place or at all.
pub async fn changes_from(
    db: &mut AnyConnection,
    moment: i64,
    place: Option<&str>,
    item: Option<i64>,
) -> Result<HashMap<i64, Decimal>> {
    let of_item = item.map_or(String::new(), |item| format!("AND item = {item}"));
    let select = format!(
        "SELECT item, location, change FROM stock_ledger WHERE recorded_at >= $1 {of_item} AND generation IN \
         (SELECT generation FROM stock_imports WHERE state = 'applied' AND (touched_at >= $1 OR moved_at >= $1))"
    );
    let query = sqlx::query_as::<_, (i64, String, String)>(AssertSqlSafe(select));
    let (mut rows, mut changes) = (query.persistent(false).bind(moment).fetch(db), HashMap::new());
    while let Some((item, location, change)) = rows.try_next().await? {
        if place.is_none_or(|place| keys::label(Some(&location)) == place) {
            let net: &mut Decimal = changes.entry(item).or_default();
            *net = net.saturating_add(decimal(&change)?);
        }
    }
    Ok(changes)
}
