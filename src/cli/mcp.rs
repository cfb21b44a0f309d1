//! `mcp`: serves every tool over standard input and output, until the client closes them.

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::app::{AnyError, App};
use crate::gateway::Gateway;

pub async fn run(app: Arc<App>) -> Result<(), AnyError> {
    if let Some(days) = app.config.server.keep_runs_days {
        app.runs.keep_for(days);
    }
    match Gateway(Arc::clone(&app)).serve(rmcp::transport::stdio()).await {
        Ok(serving) => drop(serving.waiting().await?),
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => return Err(error.into()),
    }
    app.cancel_runs();
    app.runs_ended().await;
    app.telemetry.flush().await;
    Ok(())
}
