//! Listing, approving and rejecting proposals.

use std::sync::Arc;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};

use super::problem::Problem;
use crate::app::{App, ProposalError};
use crate::inventory::DraftQuery;
use crate::runs::{Proposal, ProposalFilter, ProposalPage};

type Id = Result<Path<String>, PathRejection>;

pub fn routes(app: Arc<App>) -> Router {
    Router::new()
        .route("/api/proposals", get(list))
        .route("/api/proposals/{id}", get(show))
        .route("/api/proposals/{id}/approve", post(approve))
        .route("/api/proposals/{id}/reject", post(reject))
        .with_state(app)
}

pub fn order_routes(app: Arc<App>) -> Router {
    Router::new()
        .route("/api/inventory/orders/draft/proposal", post(propose_orders))
        .with_state(app)
}

async fn list(
    State(app): State<Arc<App>>,
    filter: Result<Query<ProposalFilter>, QueryRejection>,
) -> Result<Json<ProposalPage>, Problem> {
    Ok(Json(app.runs.proposals(&filter?.0).await?))
}

async fn show(State(app): State<Arc<App>>, id: Id) -> Result<Json<Proposal>, Problem> {
    Ok(Json(app.proposal(&id?.0).await?))
}

async fn approve(State(app): State<Arc<App>>, id: Id) -> Result<Json<Proposal>, Problem> {
    Ok(Json(app.approve(&id?.0).await?))
}

async fn reject(State(app): State<Arc<App>>, id: Id) -> Result<Json<Proposal>, Problem> {
    Ok(Json(app.reject(&id?.0).await?))
}

async fn propose_orders(
    State(app): State<Arc<App>>,
    query: Result<Query<DraftQuery>, QueryRejection>,
) -> Result<(StatusCode, Json<Proposal>), Problem> {
    Ok((StatusCode::CREATED, Json(app.propose_orders(&query?.0).await?)))
}

impl From<ProposalError> for Problem {
    fn from(error: ProposalError) -> Self {
        match error {
            ProposalError::NotFound => Self::new(StatusCode::NOT_FOUND, error),
            ProposalError::Settled(_) => Self::new(StatusCode::CONFLICT, error),
            ProposalError::Unavailable(_) => Self::new(StatusCode::SERVICE_UNAVAILABLE, error),
            ProposalError::Database(error) => error.into(),
            ProposalError::Stock(error) => error.into(),
        }
    }
}
