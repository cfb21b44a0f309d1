//! What OpenAI's reasoning models and Azure refuse, in their own words, and what is sent instead.

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::openai::{TOOL, filled, frame, native, refused, start, whole};
use crate::support::*;

const NOT_WITH_TOOLS: &str = "Function tools with reasoning_effort are not supported for m in \
    /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
const NOT_NONE: &str =
    "Unsupported value: 'reasoning_effort' does not support 'none' with this model.";
const FIRST_KEYS: &str =
    "Invalid schema: Objects provided via 'anyOf' must not share identical first keys.";
const ANSWER: &str = "The mouse has 4 left.";

/// The refusals that all of these models share.
fn reasoning_refusal(body: &Value) -> Option<Response> {
    let reasons = body["reasoning_effort"] != "none";
    let refusals = [
        (body["messages"].is_null(), "no such route"),
        (body["max_tokens"].is_number(), "Use 'max_completion_tokens' instead."),
        (reasons && body["temperature"].is_number(), "Unsupported value: 'temperature'"),
        (reasons && body["logprobs"] == true, "Unsupported parameter: 'logprobs'"),
        (reasons && body["tools"].is_array(), NOT_WITH_TOOLS),
        (body["response_format"].to_string().contains(r#""anyOf":[{"type":"object""#), FIRST_KEYS),
    ];
    refusals.into_iter().find(|(applies, _)| *applies).map(|(_, said)| refused(400, said))
}

/// Writes `call` as strict mode would: in the schema's order, with nulls for the rest.
fn under_schema(body: &Value, mut call: Value) -> Response {
    let format = &body["response_format"]["json_schema"];
    assert_eq!(format["strict"], true);
    let schema = &format["schema"]["properties"]["call"];
    let keys: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
    assert_eq!(keys[..2], ["reasoningExplanation", "tool"]);
    assert!(schema["properties"]["tool"]["enum"].as_array().unwrap().contains(&json!(TOOL)));
    call["arguments"] = filled(&schema["properties"]["arguments"], call["arguments"].take());
    let text = json!({"call": filled(schema, call)}).to_string();
    whole(frame(json!({"delta": {"content": text}})))
}

#[tokio::test]
async fn reasoning_is_turned_off_for_tools_and_what_it_forbade_comes_back() {
    let server = Recorder::start(|request, _| {
        reasoning_refusal(&request.json()).unwrap_or_else(|| native(request))
    })
    .await;
    let app = start("openai", &server.url, &[]).await;
    assert_eq!(app.ask("PRD002?").await["response"], ANSWER);
    let learning = server.received().len();
    assert_eq!(app.ask("PRD002?").await["response"], ANSWER);
    let [first, _] = &server.received()[learning..] else { panic!("two turns, and no refusal") };
    assert_eq!(
        (&first.json()["temperature"], &first.json()["logprobs"]),
        (&json!(0.0), &json!(true))
    );
}

#[tokio::test]
async fn a_model_that_must_reason_writes_its_calls_under_a_schema() {
    let server = Recorder::start(|request, _| {
        let body = request.json();
        if body["reasoning_effort"] == "none" {
            return refused(400, NOT_NONE);
        }
        reasoning_refusal(&body).unwrap_or_else(|| {
            if body["response_format"].is_null() {
                return whole(frame(json!({"delta": {"content": ANSWER}})));
            }
            let mut arguments = explained(json!({"productId": "PRD002"}));
            let reason = arguments.as_object_mut().unwrap().shift_remove("reasoningExplanation");
            under_schema(
                &body,
                json!({"reasoningExplanation": reason, "tool": TOOL, "arguments": arguments}),
            )
        })
    })
    .await;
    let app = start("openai", &server.url, &[]).await;
    let run = app.ask("PRD002?").await;
    assert_eq!(run["response"], ANSWER, "{run}");
    assert_eq!(each(&run, "arguments"), [json!({"productId": "PRD002"})]);
    assert_eq!(each(&run, "repairs"), [json!([])]);

    let last = server.received().pop().unwrap().json();
    let messages = last["messages"].as_array().unwrap();
    let roles: Vec<_> = messages.iter().map(|message| &message["role"]).collect();
    assert_eq!(roles, ["system", "user", "assistant", "user"]);
    assert!(messages[0]["content"].as_str().unwrap().contains(TOOL));
    assert_eq!(last["reasoning_effort"], "low");
    assert!(app.cli(&["doctor"]).await.status.success());
}

#[tokio::test]
async fn branches_that_share_a_first_key_become_one_object_with_the_reason_first() {
    let server = Recorder::start(|request, _| {
        let call =
            json!({"tool": TOOL, "arguments": {"productId": "PRD002"}, "moreLookups": false});
        let body = request.json();
        reasoning_refusal(&body).unwrap_or_else(|| under_schema(&body, explained(call)))
    })
    .await;
    let args = ["--tool-mode", "constrained", "--answers", "direct"];
    let run = start("openai", &server.url, &args).await.ask("PRD002?").await;
    assert_eq!(run["response"], MOUSE, "{run}");
    assert_eq!(each(&run, "repairs"), [json!([])]);
}

#[tokio::test]
async fn azure_is_asked_for_one_call_at_a_time_unless_it_refuses_that() {
    let server = Recorder::start(|request, _| match request.json()["parallel_tool_calls"] {
        Value::Null => native(request),
        _ => refused(400, "Unsupported parameter: 'parallel_tool_calls' is not supported."),
    })
    .await;
    assert_eq!(start("azure", &server.url, &[]).await.ask("PRD002?").await["response"], ANSWER);
    let sent: Vec<_> =
        server.received().iter().map(|it| it.json()["parallel_tool_calls"].clone()).collect();
    assert_eq!(sent, [json!(false), Value::Null, Value::Null]);
}

#[tokio::test]
async fn doctor_fails_where_a_listed_model_refuses_the_request_but_not_for_its_short_limit() {
    const LIMIT: &str =
        "Could not finish the message because max_tokens or model output limit was reached.";
    type Case = (fn() -> Response, bool, &'static str);
    let cases: [Case; 4] = [
        (|| refused(400, "This is not a chat model."), false, "not a chat model"),
        (|| refused(429, "insufficient_quota"), false, "quota"),
        (|| refused(400, LIMIT), true, "took a trial request"),
        (|| whole(format!("data: {}\n\n", json!({"error": LIMIT}))), true, "took a trial request"),
    ];
    for (chat, passes, finding) in cases {
        let server = Recorder::start(move |request, _| match request.uri.as_str() {
            "/v1/models" => json!({"data": [{"id": "m"}]}).to_string().into_response(),
            _ => chat(),
        })
        .await;
        let doctor = start("openai", &server.url, &[]).await.cli(&["doctor"]).await;
        let said = String::from_utf8_lossy(&doctor.stdout);
        assert!(doctor.status.success() == passes && said.contains(finding), "{said}");
        assert_eq!(server.received()[1].json()["max_tokens"], 16);
    }
}
