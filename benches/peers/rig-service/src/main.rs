//! The inventory service on Rig. `PORT` is the loopback port; `OLLAMA_URL` is the model.

use std::collections::HashMap;
use std::convert::Infallible;
use std::env;
use std::sync::Arc;

use axum::{Json, Router, extract::State, http::StatusCode, routing::post};
use rig::providers::ollama::OllamaConfig;
use rig::tool::{Tool, ToolContext};
use rig::{Agent, AgentBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// The product's id.
    product_id: String,
    /// Why this tool is being called.
    reasoning_explanation: String,
    /// One of low, medium or high.
    confidence: String,
    /// Anything worth remembering.
    contextual_notes: Vec<String>,
}

struct StockStatus(HashMap<&'static str, &'static str>);

impl Tool for StockStatus {
    const NAME: &'static str = "getProductStockStatus";
    type Args = Args;
    type Output = String;
    type Error = Infallible;

    fn description(&self) -> String {
        "Get the stock status of a product.".into()
    }

    fn parameters(&self) -> serde_json::Value {
        schemars::schema_for!(Args).into()
    }

    async fn call(&self, _: &mut ToolContext, args: Args) -> Result<String, Infallible> {
        tracing::info!(
            reasoning = args.reasoning_explanation,
            confidence = args.confidence,
            notes = ?args.contextual_notes,
        );
        let status = self.0.get(args.product_id.as_str());
        Ok(status.unwrap_or(&"Unknown product").to_string())
    }
}

async fn query(
    State(agent): State<Arc<Agent>>,
    Json(question): Json<String>,
) -> Result<String, (StatusCode, String)> {
    match agent.prompt(question).await {
        Ok(response) => Ok(response.output().to_string()),
        Err(error) => Err((StatusCode::BAD_GATEWAY, error.to_string())),
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Only the tool's line is logged, as in the Python service.
    tracing_subscriber::registry()
        .with(Targets::new().with_target("rig_service", tracing::Level::INFO))
        .with(fmt::layer().with_ansi(false))
        .init();

    let ollama = OllamaConfig::new().with_base_url(env::var("OLLAMA_URL")?);
    let stock = [("PRD001", "In stock: 42"), ("PRD002", "Low stock: 4")];
    let agent = AgentBuilder::new(ollama.client().native_completion("stub"))
        .preamble("You answer inventory questions using the tools.")
        .default_max_turns(5)
        .tool(StockStatus(stock.into()))
        .build();
    let app = Router::new().route("/api/inventory/query", post(query)).with_state(Arc::new(agent));

    let socket = tokio::net::TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    socket.bind(([127, 0, 0, 1], env::var("PORT")?.parse()?).into())?;
    // The same backlog as uvicorn's default.
    Ok(axum::serve(socket.listen(2048)?, app).await?)
}
