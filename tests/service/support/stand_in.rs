//! A scripted stand-in for Ollama.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::Notify;

#[derive(Clone)]
pub enum Part {
    Bytes(Vec<u8>),
    /// Holds the rest back until the test calls `notify_one`.
    Wait(Arc<Notify>),
    /// Sends these bytes for as long as anyone reads.
    Endless(Vec<u8>),
}

/// One reply to `/api/chat`.
#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub parts: Vec<Part>,
}

pub fn line(value: Value) -> Part {
    Part::Bytes(format!("{value}\n").into_bytes())
}

pub fn says(text: &str) -> Part {
    line(json!({"message": {"role": "assistant", "content": text}, "done": false}))
}

pub fn done() -> Part {
    line(json!({"done": true, "done_reason": "stop", "prompt_eval_count": 100, "eval_count": 20}))
}

pub fn reply(parts: impl IntoIterator<Item = Part>) -> Reply {
    Reply { status: 200, parts: parts.into_iter().collect() }
}

pub fn prose(text: &str) -> Reply {
    reply([says(text), done()])
}

pub fn stall() -> Reply {
    reply([Part::Wait(Arc::default())])
}

pub fn refusal(status: u16, error: &str) -> Reply {
    Reply { status, parts: vec![line(json!({"error": error}))] }
}

/// `fields` with a valid insight, for each of its fields that they lack.
pub fn explained(fields: Value) -> Value {
    let mut all = json!({
        "reasoningExplanation": "They ask about one product.",
        "confidence": 0.8,
        "contextualNotes": ["Product ID: PRD002"],
    });
    all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    all
}

/// A call as the grammar has it written.
pub fn decision(tool: &str, arguments: Value) -> Reply {
    prose(
        &explained(json!({"tool": tool, "arguments": arguments, "moreLookups": false})).to_string(),
    )
}

pub fn look_up(product: &str) -> Reply {
    decision("getProductStockStatus", json!({"productId": product}))
}

pub fn native_call(tool: &str, arguments: Value) -> Part {
    let call =
        json!({"id": "call_1", "function": {"index": 0, "name": tool, "arguments": arguments}});
    line(
        json!({"message": {"role": "assistant", "content": "", "tool_calls": [call]}, "done": false}),
    )
}

pub fn native_look_up(product: &str) -> Reply {
    reply([native_call("getProductStockStatus", explained(json!({"productId": product}))), done()])
}

#[derive(Default)]
struct Script {
    replies: Mutex<VecDeque<Reply>>,
    requests: Mutex<Vec<Value>>,
    warm_ups: Mutex<Vec<Value>>,
    open_replies: AtomicUsize,
}

/// Gives its replies in order, and repeats the last. Warm-up requests take none of them.
pub struct StandIn {
    pub url: String,
    script: Arc<Script>,
}

impl StandIn {
    pub async fn start(replies: impl IntoIterator<Item = Reply>) -> Self {
        let script = Arc::new(Script {
            replies: Mutex::new(replies.into_iter().collect()),
            ..Default::default()
        });
        let router = axum::Router::new()
            .route("/api/chat", post(chat))
            .route("/api/show", post(async || r#"{"capabilities":["completion","tools"]}"#))
            .with_state(Arc::clone(&script));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async { axum::serve(listener, router).await });
        Self { url, script }
    }

    /// Replaces the replies that are left.
    pub fn script(&self, replies: impl IntoIterator<Item = Reply>) {
        *self.script.replies.lock().unwrap() = replies.into_iter().collect();
    }

    pub fn requests(&self) -> Vec<Value> {
        self.script.requests.lock().unwrap().clone()
    }

    pub fn warm_ups(&self) -> Vec<Value> {
        self.script.warm_ups.lock().unwrap().clone()
    }

    /// Replies that have neither ended nor been hung up on.
    pub fn open_replies(&self) -> usize {
        self.script.open_replies.load(Ordering::SeqCst)
    }
}

struct Open(Arc<Script>);

impl Drop for Open {
    fn drop(&mut self) {
        self.0.open_replies.fetch_sub(1, Ordering::SeqCst);
    }
}

async fn chat(State(script): State<Arc<Script>>, body: Bytes) -> Response {
    let request: Value = serde_json::from_slice(&body).unwrap();
    script.open_replies.fetch_add(1, Ordering::SeqCst);
    let reply = if request["options"]["num_predict"] == 1 {
        script.warm_ups.lock().unwrap().push(request);
        prose("")
    } else {
        script.requests.lock().unwrap().push(request);
        let mut replies = script.replies.lock().unwrap();
        if replies.len() > 1 { replies.pop_front().unwrap() } else { replies[0].clone() }
    };
    let open = Open(script);
    let bytes = stream::iter(reply.parts).flat_map(move |part| {
        let _held_until_the_stream_is_dropped = &open;
        match part {
            Part::Bytes(bytes) => stream::iter([bytes]).boxed(),
            Part::Endless(bytes) => stream::repeat(bytes).boxed(),
            Part::Wait(signal) => stream::once(async move { signal.notified().await })
                .filter_map(async |()| None)
                .boxed(),
        }
    });
    let body = Body::from_stream(bytes.map(Ok::<_, Infallible>));
    (StatusCode::from_u16(reply.status).unwrap(), body).into_response()
}
