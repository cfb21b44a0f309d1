//! Stored runs.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;

use super::problem::Problem;
use crate::app::App;
use crate::runs::{Run, RunFilter, RunPage};

pub async fn list(
    State(app): State<Arc<App>>,
    filter: Result<Query<RunFilter>, QueryRejection>,
) -> Result<Json<RunPage>, Problem> {
    Ok(Json(app.runs.list(&filter?.0).await?))
}

pub async fn get(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Run>, Problem> {
    Ok(Json(find(&app, &id?.0).await?))
}

pub async fn find(app: &App, id: &str) -> Result<Run, Problem> {
    let missing =
        || Problem::new(StatusCode::NOT_FOUND, "There is no such run. GET /api/runs lists them.");
    app.runs.get(id).await?.ok_or_else(missing)
}
