//! MCP servers behind the service, and other agents in front of it. `tests/mcp` has the real ones.

mod approving;
mod client;
mod fake_server;
mod serving;

use serde_json::{Value, json};

use crate::support::*;
use fake_server::*;

const NO_INVENTORY: &str = "inventory.enabled = false\n";

fn launch(config: &str) -> Launch {
    Launch::args(&["--answers", "direct"]).config(config)
}

/// The service with only this server's tools.
async fn in_front_of(server: &FakeServer, more_keys: &str) -> TestApp {
    let config = format!("{NO_INVENTORY}{}{more_keys}", server.table("notes"));
    TestApp::start_with(launch(&config), [prose("")]).await
}

impl TestApp {
    async fn call(&self, tool: &str, arguments: Value) -> (u16, Value) {
        outcome(self.post(&format!("/api/tools/{tool}")).json(&explained(arguments))).await
    }

    async fn tool_names(&self) -> Vec<String> {
        let tools = self.get_json("/api/tools").await;
        tools.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().into()).collect()
    }

    fn rpc(&self, method: &str, params: Value) -> reqwest::RequestBuilder {
        self.post("/mcp")
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", "2025-06-18")
            .json(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    }

    async fn call_over_mcp(&self, tool: &str, fields: Value) -> Value {
        let (_, reply) =
            outcome(self.rpc("tools/call", json!({"name": tool, "arguments": fields}))).await;
        reply["result"].clone()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a text: {value}"))
}
