//! An MCP server of the older generation over HTTP, whose tools misbehave on request.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::Notify;

/// It lists this many tools on a page.
const PAGE: usize = 2;

#[derive(Default)]
pub struct Inner {
    tools: Vec<Value>,
    calls: Mutex<Vec<Value>>,
    pub is_down: AtomicBool,
    pub was_cancelled: AtomicBool,
    /// A call with the text "wait" is answered once this is notified.
    pub release: Notify,
}

pub struct FakeServer {
    pub url: String,
    pub inner: Arc<Inner>,
}

pub fn reading(name: &str, description: &str) -> Value {
    let mut tool = writing(name, description);
    tool["annotations"] = json!({"readOnlyHint": true});
    tool
}

/// It has no annotations, as many real tools do not.
pub fn writing(name: &str, description: &str) -> Value {
    let schema = json!({"type": "object", "properties": {"text": {"type": "string"}}});
    json!({"name": name, "description": description, "inputSchema": schema})
}

impl FakeServer {
    pub async fn start(tools: impl IntoIterator<Item = Value>) -> Self {
        let inner = Arc::new(Inner { tools: tools.into_iter().collect(), ..Inner::default() });
        let router =
            axum::Router::new().route("/mcp", axum::routing::post(take)).with_state(inner.clone());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/mcp?key=hush-hush", listener.local_addr().unwrap());
        tokio::spawn(async { axum::serve(listener, router).await });
        Self { url, inner }
    }

    /// Its table in the config, which more keys may follow.
    pub fn table(&self, name: &str) -> String {
        format!("[mcp.servers.{name}]\nurl = '{}'\n", self.url)
    }

    /// The name and the arguments of each call that it got.
    pub fn calls(&self) -> Vec<Value> {
        self.inner.calls.lock().unwrap().clone()
    }

    pub fn set_down(&self, is_down: bool) {
        self.inner.is_down.store(is_down, Ordering::SeqCst);
    }
}

async fn take(State(server): State<Arc<Inner>>, Json(message): Json<Value>) -> Response {
    if server.is_down.load(Ordering::SeqCst) {
        return StatusCode::BAD_GATEWAY.into_response();
    }
    server.was_cancelled.fetch_or(message["method"] == "notifications/cancelled", Ordering::SeqCst);
    let Some(id) = message.get("id") else { return StatusCode::ACCEPTED.into_response() };
    let params = &message["params"];
    let error = |code: i32, text: &str| {
        Json(json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": text}}))
            .into_response()
    };
    let said = |text: String| json!({"content": [{"type": "text", "text": text}]});
    let result = match message["method"].as_str().unwrap() {
        "initialize" => json!({
            "protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
            "serverInfo": {"name": "fake", "version": "1"},
        }),
        "tools/list" => {
            let start: usize = params["cursor"].as_str().map_or(0, |it| it.parse().unwrap());
            let mut page =
                json!({"tools": Vec::from_iter(server.tools.iter().skip(start).take(PAGE))});
            if start + PAGE < server.tools.len() {
                page["nextCursor"] = (start + PAGE).to_string().into();
            }
            page
        }
        "tools/call" => {
            server.calls.lock().unwrap().push(json!([params["name"], params["arguments"]]));
            match params["arguments"]["text"].as_str().unwrap_or_default() {
                "wait" => {
                    server.release.notified().await;
                    said("Waited.".into())
                }
                "fail" => {
                    json!({"content": [{"type": "text", "text": "No such page."}], "isError": true})
                }
                "refuse" => return error(-32602, "Not today."),
                "large" => said("word ".repeat(100_000)),
                "image" => {
                    json!({"content": [{"type": "image", "data": "AAAA", "mimeType": "image/png"}]})
                }
                text => said(format!("The note says {text}.")),
            }
        }
        _ => return error(-32601, "Method not found"),
    };
    Json(json!({"jsonrpc": "2.0", "id": id, "result": result})).into_response()
}
