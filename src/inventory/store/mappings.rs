//! The columns that people have confirmed, by the headers of the file.

use std::collections::HashMap;

use super::now;
use crate::inventory::{Inventory, Result};

/// Only the latest this many are looked at.
const MOST_RECALLED: i64 = 1000;

impl Inventory {
    /// For each set of headers, its entries of `FIELD=COLUMN`.
    pub async fn confirmed_mappings(&self) -> Result<HashMap<String, Vec<String>>> {
        let select =
            "SELECT headers, record FROM import_mappings ORDER BY confirmed_at DESC LIMIT $1";
        let query = sqlx::query_as(select).bind(MOST_RECALLED);
        let rows: Vec<(String, String)> = query.fetch_all(self.database.reader()).await?;
        rows.into_iter().map(|(headers, map)| Ok((headers, serde_json::from_str(&map)?))).collect()
    }

    /// An empty map forgets the one that there was.
    pub async fn confirm_mapping(&self, headers: &str, import: &str, map: &[String]) -> Result<()> {
        let upsert = "INSERT INTO import_mappings VALUES ($1, $2, $3, $4) ON CONFLICT (headers) DO UPDATE \
            SET import = excluded.import, confirmed_at = excluded.confirmed_at, record = excluded.record \
            WHERE import_mappings.record <> excluded.record";
        let query = sqlx::query(upsert).bind(headers).bind(import).bind(now());
        query.bind(serde_json::to_string(map)?).execute(self.database.writer()).await?;
        Ok(())
    }
}
