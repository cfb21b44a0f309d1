//! Reading and writing tallies.

use sqlx::{AnyConnection, AnyPool};

use super::Rows;
use super::rows::Cell::{Integer, Text};
use crate::inventory::Result;
use crate::inventory::item::Item;
use crate::inventory::tally::{Dimension, Group, Tallies, Tally};

const TABLE: &str = "stock_totals";

fn dimension(group: &Group) -> &'static str {
    group.dimension.map_or("", Dimension::key)
}

pub fn batches(generation: i64, tallies: Tallies) -> Result<Vec<Rows>> {
    let (mut batches, mut rows) = (Vec::new(), Rows::new(TABLE));
    for (group, tally) in tallies.0 {
        let (dimension, record) = (dimension(&group).to_owned(), serde_json::to_string(&tally)?);
        let Group { place, label, .. } = group;
        rows.push([Integer(generation), Text(dimension), Text(place), Text(label), Text(record)]);
        if rows.is_full() {
            batches.push(rows.take());
        }
    }
    batches.push(rows);
    Ok(batches)
}

pub async fn read(db: &mut AnyConnection, generation: i64, group: &Group) -> Result<Option<Tally>> {
    let select = "SELECT record FROM stock_totals \
        WHERE generation = $1 AND dimension = $2 AND place = $3 AND label = $4";
    let record: Option<String> = sqlx::query_scalar(select)
        .bind(generation)
        .bind(dimension(group))
        .bind(&group.place)
        .bind(&group.label)
        .fetch_optional(db)
        .await?;
    Ok(record.as_deref().map(serde_json::from_str).transpose()?)
}

/// The groups of one dimension that have products, at a location or at all of them.
pub async fn breakdown(
    db: &mut AnyConnection,
    generation: i64,
    dimension: Dimension,
    place: Option<&str>,
) -> Result<Vec<Tally>> {
    let select = "SELECT record FROM stock_totals \
        WHERE generation = $1 AND dimension = $2 AND place = $3 ORDER BY label";
    let query = sqlx::query_scalar(select).bind(generation).bind(dimension.key());
    let records: Vec<String> = query.bind(place.unwrap_or_default()).fetch_all(db).await?;
    let mut tallies = Vec::new();
    for record in records {
        tallies.push(serde_json::from_str::<Tally>(&record)?);
    }
    tallies.retain(|tally| tally.products > 0);
    Ok(tallies)
}

/// The label of each location, in one statement.
pub async fn live_locations(db: &AnyPool) -> Result<Vec<String>> {
    let select = "SELECT label FROM stock_totals WHERE generation = (SELECT generation FROM stock_state) \
        AND dimension = 'location' AND place = '' AND label <> '' ORDER BY label";
    Ok(sqlx::query_scalar(select).fetch_all(db).await?)
}

pub async fn replace(
    db: &mut AnyConnection,
    generation: i64,
    before: &Item,
    after: &Item,
) -> Result<()> {
    let mut touched = Tallies::default();
    touched.replace(before, after);
    let mut tallies = Tallies::default();
    for group in touched.0.into_keys() {
        if let Some(tally) = read(db, generation, &group).await? {
            tallies.0.insert(group, tally);
        }
    }
    tallies.replace(before, after);
    let upsert = "INSERT INTO stock_totals VALUES ($1, $2, $3, $4, $5) \
        ON CONFLICT (generation, dimension, place, label) DO UPDATE SET record = excluded.record";
    for (group, tally) in tallies.0 {
        sqlx::query(upsert)
            .bind(generation)
            .bind(dimension(&group))
            .bind(group.place)
            .bind(group.label)
            .bind(serde_json::to_string(&tally)?)
            .execute(&mut *db)
            .await?;
    }
    Ok(())
}
