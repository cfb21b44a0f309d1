//! `GET /api/about`: what this service has, and what the caller may do with it.

use std::sync::Arc;

use axum::extract::State;
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::Serialize;

use crate::app::App;
use crate::config::Rights;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct About {
    version: &'static str,
    /// False where the service has only other tools, and no routes for the stock.
    has_inventory: bool,
    /// Whether the request's key may change things: import, mark a run, approve.
    may_write: bool,
    /// A confidence under this counts as low.
    low_confidence: f64,
}

pub async fn show(State(app): State<Arc<App>>, Extension(held): Extension<Rights>) -> Json<About> {
    Json(About {
        version: env!("CARGO_PKG_VERSION"),
        has_inventory: app.shop.is_some(),
        may_write: held == Rights::All,
        low_confidence: app.config.agent.low_confidence,
    })
}
