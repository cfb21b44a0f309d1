//! `mcp`: serves every tool over standard input and output, until the client closes them.

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use super::serve::Signals;
use crate::app::{AnyError, App};
use crate::gateway::Gateway;

pub async fn run(app: Arc<App>) -> Result<(), AnyError> {
    if let Some(days) = app.config.server.keep_runs_days {
        app.runs.keep_for(days);
    }
    let mut signals = Signals::listen()?;
    tracing::info!("Serving MCP on standard input and output");
    tokio::select! {
        served = serve(Gateway(Arc::clone(&app))) => served?,
        () = signals.next() => {}
    }
    app.cancel_runs();
    app.runs_ended().await;
    app.telemetry.flush().await;
    Ok(())
}

async fn serve(gateway: Gateway) -> Result<(), AnyError> {
    match gateway.serve(rmcp::transport::stdio()).await {
        Ok(serving) => Ok(serving.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
