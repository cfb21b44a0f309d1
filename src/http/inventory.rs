//! The inventory's totals, products and movements.

use axum::body::Body;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Json, Router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::body::{self, SMALL_BODY};
use super::problem::Problem;
use crate::inventory::{
    Inventory, InventoryError, LocationList, Movement, MovementList, ProductPage, ProductQuery,
    Receipt, Reversal, Summary,
};

const LONGEST_KEY: usize = 255;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MovementQuery {
    /// A product's id, or a SKU that only one product has.
    product: String,
}

pub fn routes(inventory: Inventory) -> Router {
    Router::new()
        .route("/api/inventory/summary", get(summary))
        .route("/api/inventory/products", get(products))
        .route("/api/inventory/locations", get(locations))
        .route("/api/inventory/movements", post(record))
        .route("/api/inventory/movements", get(movements))
        .route("/api/inventory/movements/{id}/reverse", post(reverse))
        .with_state(inventory)
}

async fn summary(State(inventory): State<Inventory>) -> Result<Json<Summary>, Problem> {
    Ok(Json(inventory.summary().await?))
}

async fn products(
    State(inventory): State<Inventory>,
    query: Result<Query<ProductQuery>, QueryRejection>,
) -> Result<Json<ProductPage>, Problem> {
    Ok(Json(inventory.products(query?.0).await?))
}

async fn locations(State(inventory): State<Inventory>) -> Result<Json<LocationList>, Problem> {
    Ok(Json(inventory.locations().await?))
}

async fn record(
    State(inventory): State<Inventory>,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json<Receipt>), Problem> {
    let movement: Movement = body::json(body, SMALL_BODY).await?;
    let receipt = inventory.record(movement, idempotency_key(&headers)?).await?;
    Ok((StatusCode::CREATED, Json(receipt)))
}

async fn movements(
    State(inventory): State<Inventory>,
    query: Result<Query<MovementQuery>, QueryRejection>,
) -> Result<Json<MovementList>, Problem> {
    Ok(Json(inventory.movements(&query?.product).await?))
}

async fn reverse(
    State(inventory): State<Inventory>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Reversal>, Problem> {
    Ok(Json(inventory.reverse(&id?.0).await?))
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<&str>, InventoryError> {
    let Some(value) = headers.get("idempotency-key") else { return Ok(None) };
    match value.to_str() {
        Ok(key) if (1..=LONGEST_KEY).contains(&key.len()) => Ok(Some(key)),
        _ => Err(InventoryError::Invalid(format!(
            "Idempotency-Key must be 1 to {LONGEST_KEY} ASCII characters, such as a UUID."
        ))),
    }
}

impl From<InventoryError> for Problem {
    fn from(error: InventoryError) -> Self {
        let status = match &error {
            InventoryError::Database(_) | InventoryError::Scratch(_) => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            InventoryError::Invalid(_) | InventoryError::IncompleteFile(_) => {
                StatusCode::BAD_REQUEST
            }
            InventoryError::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            InventoryError::NotFound(_) => StatusCode::NOT_FOUND,
            InventoryError::Conflict(_)
            | InventoryError::ClashingFile(_)
            | InventoryError::Ambiguous { .. } => StatusCode::CONFLICT,
        };
        let problem = Self::new(status, &error);
        match error {
            InventoryError::Ambiguous { candidates, .. } => problem.with("candidates", candidates),
            InventoryError::IncompleteFile(advice) | InventoryError::ClashingFile(advice) => {
                problem.with("detailParts", advice.parts())
            }
            _ => problem,
        }
    }
}
