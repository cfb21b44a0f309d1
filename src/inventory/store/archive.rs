//! Items that an earlier import archived. `db/migrations/5_import_kinds.sql` describes the table.

use sqlx::{AnyConnection, AssertSqlSafe};

use super::items::{self, Position};
use super::rows::Cell::{Integer, Text};
use super::{Rows, number_list};
use crate::inventory::item::{self, Item};
use crate::inventory::{Result, keys};

pub const TABLE: &str = "stock_archive";

/// Selects the archive's rows that are still current.
const CURRENT: &str = "SELECT record FROM stock_archive a \
    WHERE record <> '' AND (SELECT state FROM stock_imports i WHERE i.generation = a.generation) = 'applied' \
    AND NOT EXISTS (SELECT 1 FROM stock_archive later JOIN stock_imports i ON i.generation = later.generation \
        WHERE later.item = a.item AND later.slot > a.slot AND i.state = 'applied')";
const MOST_FOUND: usize = 1000;
const MOST_WORDS: usize = 20;

/// Never 0, which stands for none.
fn key(text: &str) -> i64 {
    (keys::digest(text) >> 1 | 1) as i64
}

fn sku_key(sku: &str) -> i64 {
    key(&keys::code(sku))
}

/// Two products with different SKUs are never matched by name, so those with one are set apart.
fn name_key(item: &Item, has_sku: bool) -> Option<i64> {
    let name = item.name.as_ref().or(item.barcodes.first())?;
    Some(key(&format!("{has_sku} {}", name.to_lowercase())))
}

pub fn push(rows: &mut Rows, generation: i64, number: Position, item: &Item) -> Result<()> {
    let (mut hashes, mut words, mut record) = ([None; 3], String::new(), String::new());
    if item.is_archived() {
        let (sku, source) = (item.sku.as_deref(), item.source_id.as_deref());
        hashes = [sku.map(sku_key), source.map(key), name_key(item, sku.is_some())];
        let mut all = item.name.as_deref().map(keys::words).unwrap_or_default();
        all.extend(item.barcodes.iter().map(|code| format!("={}", keys::barcode(code))));
        (words, record) = (format!(" {} ", all.join(" ")), serde_json::to_string(item)?);
    }
    let [sku, source, name] = hashes.map(|hash| Integer(hash.unwrap_or_default()));
    let slot = Integer(items::ordinal(generation, number));
    rows.push([
        slot,
        Integer(generation),
        Integer(item.id),
        sku,
        source,
        name,
        Text(words),
        Text(record),
    ]);
    Ok(())
}

pub async fn is_empty(db: &mut AnyConnection) -> Result<bool> {
    Ok(sqlx::query("SELECT slot FROM stock_archive LIMIT 1").fetch_optional(db).await?.is_none())
}

/// The records of the items that have the SKU, the source id or the name of one of these.
pub async fn resembling(db: &mut AnyConnection, products: &[Item]) -> Result<Vec<String>> {
    let skus = products.iter().filter_map(|it| it.sku.as_deref().map(sku_key));
    let sources = products.iter().filter_map(|it| it.source_id.as_deref().map(key));
    let names =
        products.iter().flat_map(|it| [name_key(it, false), name_key(it, it.sku.is_none())]);
    let lists = [number_list(skus), number_list(sources), number_list(names.flatten())];
    let mut records = Vec::new();
    for (column, list) in ["sku", "source", "name"].iter().zip(lists).filter(|it| !it.1.is_empty())
    {
        let most = products.len() + MOST_FOUND;
        let select = format!("{CURRENT} AND {column} <> 0 AND {column} IN ({list}) LIMIT {most}");
        let query = sqlx::query_scalar(AssertSqlSafe(select)).persistent(false);
        records.extend::<Vec<String>>(query.fetch_all(&mut *db).await?);
    }
    Ok(records)
}

/// By SKU, id or barcode, or else by the first of the readings whose words some names have.
pub async fn find(
    db: &mut AnyConnection,
    code: &str,
    readings: &[Vec<String>],
) -> Result<Vec<Item>> {
    if is_empty(db).await? {
        return Ok(Vec::new());
    }
    let by_key = [
        format!("sku <> 0 AND sku = {}", sku_key(code)),
        format!("item = {}", item::id_of(code).unwrap_or(-1)),
    ];
    let barcode = vec![format!("={}", keys::barcode(code))];
    let is_barcode = code.bytes().all(|byte| byte.is_ascii_digit());
    let by_words = is_barcode.then_some(&barcode).into_iter().chain(readings);
    let by_words = by_words.filter(|words| (1..=MOST_WORDS).contains(&words.len())).map(|words| {
        let tests: Vec<_> = (1..=words.len()).map(|at| format!("words LIKE ${at}")).collect();
        (tests.join(" AND "), &words[..])
    });
    let searches: Vec<_> = by_key.into_iter().map(|test| (test, &[][..])).chain(by_words).collect();
    for (test, words) in searches {
        let select = AssertSqlSafe(format!("{CURRENT} AND {test} LIMIT {MOST_FOUND}"));
        let query = sqlx::query_scalar(select).persistent(false);
        let query = words.iter().fold(query, |query, word| query.bind(format!("% {word} %")));
        let records: Vec<String> = query.fetch_all(&mut *db).await?;
        if !records.is_empty() {
            return records.iter().map(|record| Ok(serde_json::from_str(record)?)).collect();
        }
    }
    Ok(Vec::new())
}

pub async fn with_ids(db: &mut AnyConnection, ids: &[i64]) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for few in ids.chunks(MOST_FOUND) {
        let select = format!("{CURRENT} AND item IN ({})", number_list(few.iter().copied()));
        let query = sqlx::query_scalar::<_, String>(AssertSqlSafe(select)).persistent(false);
        for record in query.fetch_all(&mut *db).await? {
            items.push(serde_json::from_str(&record)?);
        }
    }
    Ok(items)
}
