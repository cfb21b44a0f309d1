//! `GET /metrics`, for Prometheus.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;

use crate::app::App;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub async fn show(State(app): State<Arc<App>>) -> impl IntoResponse {
    let (answering, waiting) = app.load();
    ([(header::CONTENT_TYPE, OPEN_METRICS)], app.telemetry.metrics.render(answering, waiting))
}
