//! What each idempotency key was told, so that a repeat is told the same.

use sqlx::AnyConnection;

use crate::inventory::Result;

/// The request and the reply.
pub async fn find(db: &mut AnyConnection, key: &str) -> Result<Option<(String, String)>> {
    let select = sqlx::query_as("SELECT request, reply FROM stock_receipts WHERE id = $1");
    Ok(select.bind(key).fetch_optional(db).await?)
}

pub async fn keep(db: &mut AnyConnection, key: &str, request: &str, reply: &str) -> Result<()> {
    let insert = sqlx::query("INSERT INTO stock_receipts VALUES ($1, $2, $3)");
    insert.bind(key).bind(request).bind(reply).execute(db).await?;
    Ok(())
}
