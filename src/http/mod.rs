//! The HTTP interface.

mod about;
mod agui;
mod body;
mod guard;
mod health;
mod imports;
mod inventory;
mod metrics;
mod openapi;
mod page;
mod problem;
mod proposals;
mod query;
mod reports;
mod review;
mod runs;
mod tools;

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};

use crate::app::{App, Shop};
use problem::Problem;

pub fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/api/inventory/query", post(query::ask))
        .route("/api/agui", post(agui::run))
        .route("/api/runs", get(runs::list))
        .route("/api/runs/{id}", get(runs::get))
        .route("/api/about", get(about::show))
        .route("/healthz", get(health::alive))
        .route("/readyz", get(health::ready))
        .route("/metrics", get(metrics::show))
        .route("/openapi.json", get(openapi::show))
        .with_state(Arc::clone(&app))
        .merge(review::routes(Arc::clone(&app)))
        .merge(tools::routes(Arc::clone(&app)))
        .merge(proposals::routes(Arc::clone(&app)))
        .merge(app.shop.as_ref().map(|shop| shop_routes(&app, shop)).unwrap_or_default())
        .merge(page::routes())
        .fallback(async || {
            Problem::new(StatusCode::NOT_FOUND, "There is no such route. /openapi.json lists them.")
        })
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "This route takes another method: see the Allow header.",
            )
        })
        .layer(from_fn_with_state(Arc::new(app.config.server.clone()), guard::admit))
}

fn shop_routes(app: &Arc<App>, shop: &Shop) -> Router {
    inventory::routes(shop.inventory.clone())
        .merge(reports::routes(shop.inventory.clone()))
        .merge(proposals::order_routes(Arc::clone(app)))
        .merge(imports::routes(shop.importer.clone(), Some(Arc::clone(app))))
}
