//! Reading and writing items.

use rust_decimal::Decimal;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::rows::Cell::{Integer, Real, Text};
use super::{Rows, number_list, totals};
use crate::db::Database;
use crate::inventory::figures::Figures;
use crate::inventory::item::Item;
use crate::inventory::{Result, keys};

pub const TABLE: &str = "stock_items";
pub const MOST_ITEMS: u32 = 1 << 24;
const SLOTS_PER_ITEM: i64 = 1 << 16;

/// Where an item is, in a generation. Items are in the order of their SKUs.
pub type Position = u32;

/// Unique across generations, so it also serves as the id of an item that is new there.
pub fn ordinal(generation: i64, position: Position) -> i64 {
    generation * i64::from(MOST_ITEMS) + i64::from(position)
}

fn slot(generation: i64, position: Position) -> i64 {
    ordinal(generation, position) * SLOTS_PER_ITEM
}

fn position(slot: i64) -> Position {
    (slot / SLOTS_PER_ITEM % i64::from(MOST_ITEMS)) as Position
}

/// Equal decimals give equal floats, and their order is kept to 15 digits.
fn float(figure: Option<Decimal>) -> f64 {
    let figure = figure.unwrap_or_default().normalize();
    figure.mantissa() as f64 / 10_f64.powi(figure.scale() as i32)
}

/// An item's own row, then one for each location if it has several.
fn row_count(item: &Item) -> usize {
    if item.levels.len() == 1 { 1 } else { 1 + item.levels.len() }
}

pub fn push(rows: &mut Rows, generation: i64, position: Position, item: &Item) -> Result<()> {
    (0..row_count(item)).try_for_each(|number| push_row(rows, (generation, position), item, number))
}

fn push_row(
    rows: &mut Rows,
    (generation, position): (i64, Position),
    item: &Item,
    number: usize,
) -> Result<()> {
    let (figures, code, place, record) = match number.checked_sub(1).map(|at| &item.levels[at]) {
        Some(level) => (Figures::at(item, level), String::new(), level.place(), String::new()),
        None => (
            Figures::of(item),
            item.sku.as_deref().map(keys::code).unwrap_or_default(),
            if let [only] = &item.levels[..] { only.place() } else { String::new() },
            serde_json::to_string(item)?,
        ),
    };
    let standing = match figures.available {
        _ if item.is_archived() => 0,
        None => 1,
        Some(_) if item.discontinued => 2,
        Some(_) => 3,
    };
    rows.push([
        Integer(slot(generation, position) + number as i64),
        Integer(generation),
        Text(code),
        Text(place),
        Integer(standing),
        Integer(i64::from(!figures.change.is_zero())),
        Real(float(figures.available)),
        Real(float(figures.projected())),
        Real(float(figures.reorder_point.or(Some(Decimal::NEGATIVE_ONE)))),
        Real(float(figures.cost_value)),
        Real(float(figures.price_value)),
        Text(record),
        Integer(currency_key(item.currency_of("cost"))),
        Integer(currency_key(item.currency_of("price"))),
    ]);
    Ok(())
}

/// Keeps amounts in one currency together when they are sorted.
pub fn currency_key(currency: Option<&str>) -> i64 {
    currency.map_or(0, |currency| (keys::digest(currency) >> 33) as i64)
}

/// Writes an item anew, and corrects the totals that it is part of.
pub async fn replace(
    database: &Database,
    db: &mut AnyConnection,
    at: (i64, Position),
    before: &Item,
    after: &Item,
) -> Result<()> {
    // A movement leaves most of a product's locations as they are.
    let is_same = |number: usize| {
        number > 0
            && number < row_count(before).min(row_count(after))
            && before.levels[number - 1] == after.levels[number - 1]
    };
    let same_details = before.has_details_of(after);
    let numbers = 0..row_count(before).max(row_count(after));
    let stale: Vec<_> = numbers.filter(|number| !(same_details && is_same(*number))).collect();
    let slots = number_list(stale.iter().map(|number| slot(at.0, at.1) + *number as i64));
    let delete = format!("DELETE FROM stock_items WHERE slot IN ({slots})");
    sqlx::query(AssertSqlSafe(delete)).persistent(false).execute(&mut *db).await?;
    let mut rows = Rows::new(TABLE);
    for number in stale.into_iter().filter(|number| *number < row_count(after)) {
        push_row(&mut rows, at, after, number)?;
    }
    rows.insert(database, db).await?;
    totals::replace(db, at.0, before, after).await
}

/// The live items whose SKU has the same [`keys::code`], in one statement.
pub async fn with_code(db: &mut AnyConnection, sku: &str, limit: i64) -> Result<Vec<Stored>> {
    let code = keys::code(sku);
    if code.is_empty() {
        return Ok(Vec::new());
    }
    let select = "SELECT slot, record FROM stock_items \
        WHERE generation = (SELECT generation FROM stock_state) AND code = $1 LIMIT $2";
    parse(sqlx::query_as(select).bind(code).bind(limit).fetch_all(db).await?)
}

/// Up to `limit` of the live items whose SKU has this in it. It reads only the index of SKUs.
pub async fn with_part_of_code(
    db: &mut AnyConnection,
    generation: i64,
    part: &str,
    limit: usize,
) -> Result<Vec<Position>> {
    let part = keys::code(part).replace('!', "!!").replace('%', "!%");
    if part.is_empty() {
        return Ok(Vec::new());
    }
    let select = "SELECT slot FROM stock_items \
        WHERE generation = $1 AND code LIKE $2 ESCAPE '!' AND standing > 0 ORDER BY code LIMIT $3";
    let query = sqlx::query_scalar(select).bind(generation).bind(format!("%{part}%"));
    Ok(query.bind(limit as i64).fetch_all(db).await?.into_iter().map(position).collect())
}

#[derive(Debug, Clone)]
pub struct Stored {
    pub position: Position,
    pub item: Item,
}

fn parse(rows: Vec<(i64, String)>) -> Result<Vec<Stored>> {
    let parse = |(slot, record): (i64, String)| {
        Ok(Stored { position: position(slot), item: serde_json::from_str(&record)? })
    };
    rows.into_iter().map(parse).collect()
}

/// In the order asked for.
pub async fn at(
    db: &mut AnyConnection,
    generation: i64,
    positions: &[Position],
) -> Result<Vec<Stored>> {
    if positions.is_empty() {
        return Ok(Vec::new());
    }
    let slots = number_list(positions.iter().map(|position| slot(generation, *position)));
    let select = format!("SELECT slot, record FROM stock_items WHERE slot IN ({slots})");
    let rows = sqlx::query_as(AssertSqlSafe(select)).persistent(false).fetch_all(db).await?;
    let mut items = parse(rows)?;
    items.sort_by_cached_key(|found| positions.iter().position(|asked| *asked == found.position));
    Ok(items)
}

/// The records of some items from a position on, unparsed. Empty at the end of the generation.
pub async fn records(
    db: &mut AnyConnection,
    generation: i64,
    from: Position,
) -> Result<Vec<String>> {
    // The rows of locations count towards the limit, since they show how large a record is.
    let select = "SELECT record FROM \
        (SELECT slot, record FROM stock_items WHERE slot >= $1 AND slot < $2 ORDER BY slot LIMIT 4096) \
        AS few WHERE record <> '' ORDER BY slot";
    let query =
        sqlx::query_scalar(select).bind(slot(generation, from)).bind(slot(generation + 1, 0));
    Ok(query.fetch_all(db).await?)
}

/// Writes the rows of a run of items anew. Their totals are the caller's to correct.
pub async fn rewrite(
    database: &Database,
    db: &mut AnyConnection,
    (generation, first): (i64, Position),
    items: &[Item],
) -> Result<()> {
    sqlx::query("DELETE FROM stock_items WHERE slot >= $1 AND slot < $2")
        .bind(slot(generation, first))
        .bind(slot(generation, first + items.len() as Position))
        .execute(&mut *db)
        .await?;
    let mut rows = Rows::new(TABLE);
    for (position, item) in (first..).zip(items) {
        push(&mut rows, generation, position, item)?;
    }
    rows.insert(database, db).await
}

/// A filter and an order over one generation's items. The SQL in it is ours, never a caller's text.
#[derive(Debug, Default)]
pub struct Scan<'a> {
    pub generation: i64,
    /// Looks at the figures of one location instead of the totals.
    pub place: Option<&'a str>,
    pub among: Option<&'a [Position]>,
    pub conditions: Vec<String>,
    pub order: Option<String>,
}

impl Scan<'_> {
    pub fn available_below(&mut self, limit: Decimal) {
        self.conditions.push(format!("standing > 1 AND available < {:e}", float(Some(limit))));
    }

    pub async fn count(&self, db: &mut AnyConnection) -> Result<u64> {
        let count = self.run(db, "COUNT(*)", "").await?;
        Ok(count.first().map_or(0, |count| count.unsigned_abs()))
    }

    pub async fn page(
        &self,
        db: &mut AnyConnection,
        offset: u32,
        limit: u32,
    ) -> Result<Vec<Position>> {
        let order = self.order.as_ref().map_or(String::new(), |order| format!("{order}, "));
        let tail = format!("ORDER BY {order}slot LIMIT {limit} OFFSET {offset}");
        Ok(self.run(db, "slot", &tail).await?.into_iter().map(position).collect())
    }

    async fn run(&self, db: &mut AnyConnection, column: &str, tail: &str) -> Result<Vec<i64>> {
        let (first, end) = (slot(self.generation, 0), slot(self.generation + 1, 0));
        let mut conditions = vec![format!("slot >= {first} AND slot < {end} AND standing > 0")];
        conditions.push(match self.place {
            Some(_) => "place = $1".to_owned(),
            None => format!("slot % {SLOTS_PER_ITEM} = 0"),
        });
        if let Some(among) = self.among {
            if among.is_empty() {
                return Ok(Vec::new());
            }
            let slots = number_list(among.iter().map(|position| slot(self.generation, *position)));
            let to_item =
                self.place.map_or(String::new(), |_| format!("- slot % {SLOTS_PER_ITEM}"));
            conditions.push(format!("slot {to_item} IN ({slots})"));
        }
        conditions.extend(self.conditions.iter().cloned());
        let sql = format!("SELECT {column} FROM {TABLE} WHERE {} {tail}", conditions.join(" AND "));
        let mut query = sqlx::query_scalar(AssertSqlSafe(sql)).persistent(false);
        if let Some(place) = self.place {
            query = query.bind(place);
        }
        Ok(query.fetch_all(db).await?)
    }
}
