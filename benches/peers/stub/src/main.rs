//! A stand-in for Ollama that asks for one tool call, then answers.
//!
//! `PORT` is the loopback port; `STUB_DELAY_MS` delays every reply.

use std::env;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use axum::body::Bytes;
use axum::http::{StatusCode, header::CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use serde::Deserialize;
use serde::de::IgnoredAny;

mod replies;

static CALLS: AtomicU64 = AtomicU64::new(0);
static DELAY: LazyLock<Duration> = LazyLock::new(|| {
    let millis = env::var("STUB_DELAY_MS").map_or(0, |ms| ms.parse().expect("STUB_DELAY_MS"));
    Duration::from_millis(millis)
});

#[derive(Deserialize)]
struct Chat {
    messages: Vec<Message>,
    stream: Option<bool>,
    format: Option<IgnoredAny>,
    tools: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
}

enum Api {
    Native,
    OpenAi,
}

async fn chat(api: Api, body: Bytes) -> Response {
    let Ok(chat) = serde_json::from_slice::<Chat>(&body) else {
        return (StatusCode::BAD_REQUEST, "not a chat request").into_response();
    };
    CALLS.fetch_add(1, Relaxed);
    // Even a zero sleep waits for the timer's next millisecond.
    if !DELAY.is_zero() {
        tokio::time::sleep(*DELAY).await;
    }
    let reply = match chat.messages.last() {
        _ if chat.format.is_some() => &*replies::GRAMMAR_CALL,
        Some(last) if last.role == "tool" || chat.tools.is_none() => &*replies::ANSWER,
        _ => &*replies::TOOL_CALL,
    };
    let (content_type, text) = match (api, chat.stream) {
        (Api::Native, Some(false)) => ("application/json", &reply.native),
        (Api::Native, _) => ("application/x-ndjson", &reply.ndjson),
        (Api::OpenAi, Some(true)) => {
            return (StatusCode::NOT_IMPLEMENTED, "no SSE here").into_response();
        }
        (Api::OpenAi, _) => ("application/json", &reply.openai),
    };
    ([(CONTENT_TYPE, content_type)], text.as_str()).into_response()
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let app = axum::Router::new()
        .route("/api/chat", post(|body| chat(Api::Native, body)))
        .route("/v1/chat/completions", post(|body| chat(Api::OpenAi, body)))
        .route(
            "/api/show",
            post(async || r#"{"capabilities":["completion","tools"],"model_info":{}}"#),
        )
        .route("/calls", get(async || CALLS.load(Relaxed).to_string()));
    let socket = tokio::net::TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    socket.bind(([127, 0, 0, 1], env::var("PORT")?.parse()?).into())?;
    let listener = socket.listen(4096)?.tap_io(|tcp| drop(tcp.set_nodelay(true)));
    Ok(axum::serve(listener, app).await?)
}
