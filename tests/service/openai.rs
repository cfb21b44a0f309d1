use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::support::*;

pub const TOOL: &str = "getProductStockStatus";

pub async fn start(provider: &str, url: &str, args: &[&str]) -> TestApp {
    let launch = Launch::args(&[&["--provider", provider, "--model", "m"], args].concat())
        .config("server.warm_up = false")
        .env("AGENT_MODEL_URL", url)
        .env("AGENT_MODEL_API_KEY", "the-key");
    TestApp::start_with(launch, []).await
}

pub fn frame(choice: Value) -> String {
    format!("data: {}\n\n", json!({"choices": [choice]}))
}

pub fn whole(frames: String) -> Response {
    let usage = json!({"choices": [], "usage": {"prompt_tokens": 90, "completion_tokens": 9}});
    format!("{frames}data: {usage}\n\ndata: [DONE]\n\n").into_response()
}

pub fn refused(status: u16, message: &str) -> Response {
    let body = json!({"error": {"message": message}}).to_string();
    (StatusCode::from_u16(status).unwrap(), [("retry-after-ms", "10")], body).into_response()
}

/// What strict mode makes a model write: `given`, and null for every other property.
pub fn filled(schema: &Value, mut given: Value) -> Value {
    assert_eq!(schema["additionalProperties"], false);
    for (name, property) in schema["properties"].as_object().unwrap() {
        assert!(schema["required"].as_array().unwrap().contains(&json!(name)));
        if given.get(name).is_none() {
            assert!(property.to_string().contains(r#""null""#), "{name}");
            given[name] = Value::Null;
        }
    }
    given
}

/// A native call in fragments of seven bytes, then prose once it has the result.
pub fn native(request: &Received) -> Response {
    let body = request.json();
    let Some(messages) = body["messages"].as_array() else { return refused(404, "no such route") };
    if messages.last().unwrap()["role"] == "tool" {
        return whole(frame(json!({"delta": {"content": "The mouse has 4 left."}})));
    }
    let mut tools = body["tools"].as_array().unwrap().iter().map(|tool| &tool["function"]);
    let schema = &tools.find(|function| function["name"] == TOOL).unwrap()["parameters"];
    let mut given = explained(json!({"productId": "PRD002"}));
    if schema["properties"].get("moreLookups").is_some() {
        given["moreLookups"] = false.into();
    }
    let arguments = filled(schema, given).to_string();
    let fragment = |call: Value| frame(json!({"delta": {"tool_calls": [call]}}));
    let mut frames = fragment(json!({"index": 0, "id": "c", "function": {"name": TOOL}}));
    for piece in arguments.as_bytes().chunks(7).map(String::from_utf8_lossy) {
        frames += &fragment(json!({"index": 0, "function": {"arguments": piece}}));
    }
    whole(frames)
}

#[tokio::test]
async fn a_native_call_is_strict_and_its_nulls_are_no_repairs() {
    for (provider, query, uri, (header, key)) in [
        ("openai", "", "/v1/chat/completions", ("authorization", "Bearer the-key")),
        ("azure", "", "/openai/v1/chat/completions", ("api-key", "the-key")),
        (
            "azure",
            "?api-version=1",
            "/openai/deployments/m/chat/completions?api-version=1",
            ("api-key", "the-key"),
        ),
    ] {
        let server = Recorder::start(|request, _| native(request)).await;
        let app = start(provider, &format!("{}{query}", server.url), &[]).await;
        let run = app.ask("PRD002?").await;
        assert_eq!(run["response"], "The mouse has 4 left.", "{run}");
        assert_eq!(each(&run, "arguments"), [json!({"productId": "PRD002"})]);
        assert_eq!(each(&run, "repairs"), [json!([])]);
        assert_eq!(run["turns"][0]["inputTokens"], 90);

        let [first, second] = &server.received()[..] else { panic!("two turns") };
        assert_eq!((first.uri.as_str(), first.headers[header].to_str().unwrap()), (uri, key));
        let (first, second) = (first.json(), second.json());
        assert_eq!(first["tools"][0]["function"]["strict"], true);
        assert_eq!(first["tools"].to_string().contains("\"maximum\""), provider == "openai");
        assert_eq!(
            (&first["tool_choice"], &second["tool_choice"]),
            (&json!("required"), &json!(null))
        );
        let [.., call, result] = &second["messages"].as_array().unwrap()[..] else { panic!() };
        assert_eq!(call["tool_calls"][0]["id"], result["tool_call_id"]);
        assert!(call["tool_calls"][0]["function"]["arguments"].is_string());
        assert_eq!(app.get("/readyz").await.status(), 200, "a server without a model list");
    }
}

#[tokio::test]
async fn the_grammar_is_wrapped_and_its_tokens_are_measured() {
    let server = Recorder::start(|request, _| {
        let schema = &request.json()["response_format"]["json_schema"]["schema"];
        let mut calls = schema["properties"]["call"]["anyOf"].as_array().unwrap().iter();
        let call = calls.find(|call| call["properties"]["tool"]["enum"][0] == TOOL).unwrap();
        let arguments = filled(&call["properties"]["arguments"], json!({"productId": "PRD002"}));
        let given = explained(json!({"tool": TOOL, "arguments": arguments, "moreLookups": false}));
        let text = filled(schema, json!({"call": filled(call, given)})).to_string();
        let (before, after) = text.split_once(TOOL).unwrap();
        let token = |(token, odds): (&str, f64)| {
            let logprobs = json!({"content": [{"token": token, "logprob": odds.ln()}]});
            frame(json!({"delta": {"content": token}, "logprobs": logprobs}))
        };
        whole([(before, 1.0), (TOOL, 0.7), (after, 1.0)].map(token).concat())
    })
    .await;
    let args = ["--tool-mode", "constrained", "--answers", "direct"];
    let run = start("openai", &format!("{}/v1", server.url), &args).await.ask("PRD002?").await;
    assert_eq!(run["response"], MOUSE, "{run}");
    assert_eq!(each(&run, "repairs"), [json!([])]);
    assert_eq!(each(&run, "measuredConfidence"), [0.7]);
}

#[tokio::test]
async fn options_that_a_server_refuses_are_given_up_once() {
    let server = Recorder::start(|request, _| match request.json() {
        body if body["logprobs"] == true => refused(500, "logprobs is not supported with tools"),
        body if body["max_tokens"].is_number() => refused(400, "Use 'max_completion_tokens'."),
        _ => native(request),
    })
    .await;
    let app = start("openai", &server.url, &["--answers", "direct"]).await;
    for requests in [3, 4] {
        let run = app.ask("PRD002?").await;
        assert_eq!(run["response"], MOUSE, "{run}");
        assert_eq!(each(&run, "measuredConfidence"), [Value::Null]);
        assert_eq!(server.received().len(), requests);
    }
}

#[tokio::test]
async fn only_a_passing_fault_before_the_first_token_is_tried_again() {
    let first_fragment = || breaking_after(frame(json!({"delta": {"tool_calls": [{"id": "c"}]}})));
    let long_wait = || (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")]).into_response();
    type Case = (fn() -> Response, usize, u16, usize);
    let cases: [Case; 9] = [
        (|| refused(429, "slow down"), 2, 200, 3),
        (|| breaking_after(frame(json!({"delta": {"role": "assistant"}}))), 1, 200, 2),
        (|| refused(429, "slow down"), 9, 503, 3),
        (|| refused(500, "crashed"), 9, 502, 3),
        (long_wait, 1, 503, 1),
        (|| refused(429, "insufficient_quota"), 1, 503, 1),
        (|| refused(404, "no such model"), 1, 503, 1),
        (|| refused(400, "the maximum context length is 8"), 1, 413, 1),
        (first_fragment, 1, 502, 1),
    ];
    for (number, (fault, times, status, requests)) in cases.into_iter().enumerate() {
        let reply =
            move |request: &_, earlier| if earlier < times { fault() } else { native(request) };
        let server = Recorder::start(reply).await;
        let run = start("openai", &server.url, &["--answers", "direct"]).await.ask("PRD002?").await;
        assert_eq!(
            (&run["http"], server.received().len()),
            (&json!(status), requests),
            "case {number}"
        );
    }
}

#[tokio::test]
async fn readiness_reads_the_model_list_where_there_is_one() {
    for (model, status) in [
        (json!({"id": "m:latest"}), 200),
        (json!({"id": "any.gguf", "owned_by": "llamacpp"}), 200),
        (json!({"id": "another"}), 503),
    ] {
        let list = json!({"data": [model]}).to_string();
        let server = Recorder::start(move |_, _| list.clone().into_response()).await;
        assert_eq!(start("openai", &server.url, &[]).await.get("/readyz").await.status(), status);
        assert_eq!(server.received()[0].uri, "/v1/models");
    }
}
