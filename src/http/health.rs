//! Whether the process lives, and whether it can answer.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Serialize;

use super::problem::Problem;
use crate::app::App;

#[derive(Serialize, JsonSchema)]
pub struct Health {
    status: &'static str,
}

pub async fn alive() -> Json<Health> {
    Json(Health { status: "alive" })
}

pub async fn ready(State(app): State<Arc<App>>) -> Result<Json<Health>, Problem> {
    app.readiness().await.map_err(|cause| Problem::new(StatusCode::SERVICE_UNAVAILABLE, cause))?;
    Ok(Json(Health { status: "ready" }))
}
