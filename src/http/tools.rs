//! The tools, for other agents and for curl: listed, called one at a time, and served over MCP.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post, post_service};
use axum::{Extension, Json, Router};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use super::body;
use super::problem::Problem;
use super::query::{failure, with_run_headers};
use crate::agent::Access;
use crate::app::{App, LARGEST_CALL, OutsideCall};
use crate::gateway::Gateway;
use crate::runs::RunSource;
use crate::tool::ToolDefinition;

pub fn routes(app: Arc<App>) -> Router {
    // Without sessions, any replica can take any request. Our own guard checks Host and Origin.
    let settings = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts()
        .with_max_request_body_bytes(LARGEST_CALL);
    let gateway = Gateway(Arc::clone(&app));
    let sessions = Arc::new(NeverSessionManager::default());
    let mcp = StreamableHttpService::new(move || Ok(gateway.clone()), sessions, settings);
    Router::new()
        .route("/api/tools", get(list))
        .route("/api/tools/{name}", post(call))
        .route("/mcp", post_service(mcp))
        .with_state(app)
}

async fn list(State(app): State<Arc<App>>) -> Json<Vec<ToolDefinition>> {
    Json(app.agent().definitions())
}

async fn call(
    State(app): State<Arc<App>>,
    Extension(access): Extension<Access>,
    name: Result<Path<String>, PathRejection>,
    body: Body,
) -> Result<Response, Problem> {
    let (tool, fields) = (name?.0, body::json(body, LARGEST_CALL).await?);
    let call =
        OutsideCall { tool, fields, source: RunSource::Direct, client: String::new(), access };
    let (run, _) = app.take_call(call).await?;
    let reply = failure(&run).map_or_else(|| Json(&*run).into_response(), Problem::into_response);
    Ok(with_run_headers(reply, &run.id, &run.thread_id))
}
