//! Sales, draft orders and count sheets.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};

use super::problem::Problem;
use super::query::accepts;
use crate::inventory::{
    CountSheetQuery, DraftFileQuery, DraftQuery, Inventory, SalesPage, SalesQuery,
};
use crate::text::printable_lines;

pub fn routes(inventory: Inventory) -> Router {
    Router::new()
        .route("/api/inventory/sales", get(sales))
        .route("/api/inventory/orders/draft", get(draft_orders))
        .route("/api/inventory/count-sheet", get(count_sheet))
        .with_state(inventory)
}

async fn sales(
    State(inventory): State<Inventory>,
    query: Result<Query<SalesQuery>, QueryRejection>,
) -> Result<Json<SalesPage>, Problem> {
    Ok(Json(inventory.sales(query?.0).await?))
}

async fn draft_orders(
    State(inventory): State<Inventory>,
    headers: HeaderMap,
    query: Result<Query<DraftFileQuery>, QueryRejection>,
) -> Result<Response, Problem> {
    let DraftFileQuery { supplier, q, codes_as_text } = query?.0;
    let drafts = inventory.draft_orders(&DraftQuery { supplier, q }).await?;
    Ok(if accepts(&headers, "text/csv") {
        csv_file("draft-orders", drafts.as_csv(codes_as_text))
    } else if accepts(&headers, "text/plain") && !accepts(&headers, "application/json") {
        printable_lines(&drafts.as_text()).into_response()
    } else {
        Json(drafts).into_response()
    })
}

async fn count_sheet(
    State(inventory): State<Inventory>,
    query: Result<Query<CountSheetQuery>, QueryRejection>,
) -> Result<Response, Problem> {
    Ok(csv_file("count-sheet", inventory.count_sheet(query?.0).await?))
}

fn csv_file(name: &'static str, text: String) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}.csv\"")),
    ];
    (headers, text).into_response()
}
