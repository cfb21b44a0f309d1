use std::time::Duration;

use reqwest::StatusCode;
use serde_json::{Value, json};

use super::events::Events;
use super::refusal::Refusal;
use super::{route, strict};
use crate::model::tests::{read, request, settings};
use crate::model::{Chunk, ModelError, Provider, ReplyForm};

fn frame(delta: Value) -> String {
    format!("data: {}\n\n", json!({"choices": [{"index": 0, "delta": delta}]}))
}

fn decoded(body: &str, form: ReplyForm) -> Result<Vec<Chunk>, ModelError> {
    let mut chunks = read([body.as_bytes()], Events::new(&request(form)))?;
    chunks.retain(|chunk| *chunk != Chunk::Text(String::new()));
    Ok(chunks)
}

fn calls_of(fragments: Value) -> Value {
    let frames = fragments.as_array().unwrap().iter().map(|f| frame(json!({"tool_calls": [f]})));
    let body = frames.collect::<String>() + "data: [DONE]\n\n";
    let chunks = decoded(&body, ReplyForm::Tools(&[])).unwrap();
    let call = |chunk| match chunk {
        Chunk::Call(call) => Some(json!([call.name, call.arguments])),
        _ => None,
    };
    chunks.into_iter().filter_map(call).collect()
}

fn piece(index: Option<u8>, id: &str, name: &str, arguments: impl Into<Value>) -> Value {
    json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments.into()}})
}

#[test]
fn every_known_way_of_streaming_two_calls_gives_the_same_calls() {
    let (zero, one) = (Some(0), Some(1));
    let (x, y) = (r#"{"x":1}"#, r#"{"y":2}"#);
    for (variant, fragments) in [
        (
            "interleaved",
            vec![
                piece(zero, "1", "a", ""),
                piece(one, "2", "b", &y[..3]),
                piece(zero, "", "", x),
                piece(one, "", "", &y[3..]),
            ],
        ),
        ("one index", vec![piece(zero, "1", "a", x), piece(zero, "2", "b", y)]),
        ("one id", vec![piece(zero, "1", "a", x), piece(one, "1", "b", y)]),
        ("no id", vec![piece(zero, "", "a", x), piece(zero, "", "b", y)]),
        (
            "no index",
            vec![piece(None, "1", "a", ""), piece(None, "", "", x), piece(None, "2", "b", y)],
        ),
        (
            "objects",
            vec![piece(zero, "1", "a", json!({"x": 1})), piece(one, "2", "b", json!({"y": 2}))],
        ),
        ("nulls", vec![piece(zero, "1", "a", r#"{"x":1,"z":null}"#), piece(one, "2", "b", y)]),
        (
            "the name or a new id in every fragment",
            vec![
                piece(zero, "1", "a", &x[..3]),
                piece(zero, "1", "a", &x[3..]),
                piece(zero, "1", "a", ""),
                piece(one, "2", "b", &y[..3]),
                piece(one, "3", "", &y[3..]),
            ],
        ),
    ] {
        assert_eq!(
            calls_of(fragments.into()),
            json!([["a", {"x": 1}], ["b", {"y": 2}]]),
            "{variant}"
        );
    }
}

#[test]
fn empty_arguments_are_an_object_and_broken_ones_stay_text() {
    let fragments = json!([piece(Some(0), "1", "a", ""), piece(Some(1), "2", "b", "{\"x\":")]);
    assert_eq!(calls_of(fragments), json!([["a", {}], ["b", "{\"x\":"]]));
}

#[test]
fn azures_filter_frames_comments_and_a_missing_terminator_are_tolerated() {
    let body = [
        ": ping\r\n\r\ndata:{\"choices\":[],\"prompt_filter_results\":[]}\r\n\r\n",
        &frame(json!({"reasoning_content": "Hm", "content": null})),
        "data: {\"choices\":[{\"content_filter_results\":{}}],\"usage\":null}\n\n",
        &frame(json!({"content": "Four."})),
        "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"length\"}]}\n\n",
        "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":2}}",
    ];
    let done = Chunk::Done { out_of_tokens: true, input_tokens: 9, output_tokens: 2 };
    assert_eq!(
        decoded(&body.concat(), ReplyForm::Prose).unwrap(),
        [Chunk::Thinking("Hm".into()), Chunk::Text("Four.".into()), done]
    );
}

#[test]
fn a_reply_that_is_cut_filtered_or_failed_is_never_whole() {
    let text = frame(json!({"content": "Four"}));
    assert_eq!(decoded(&text, ReplyForm::Prose).unwrap(), [Chunk::Text("Four".into())]);
    for (ending, cause) in [
        (r#"data: {"error":{"message":"out of memory"}}"#, "out of memory"),
        (r#"error: {"message":"slot lost"}"#, "slot lost"),
        (r#"data: {"choices":[{"finish_reason":"content_filter"}]}"#, "content filter"),
        ("data: {\"choi", "cannot be read"),
    ] {
        let error = decoded(&format!("{text}{ending}\n"), ReplyForm::Prose).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(decoded("<html>", ReplyForm::Prose).unwrap_err().to_string().contains("no events"));
}

#[test]
fn what_is_held_back_is_bounded() {
    let grammar = serde_json::value::to_raw_value(&json!({})).unwrap();
    for (form, delta) in [
        (ReplyForm::Grammar(&grammar), json!({"content": "and on "})),
        (ReplyForm::Tools(&[]), json!({"tool_calls": [piece(Some(0), "", "", "and on ")]})),
    ] {
        let chunks = decoded(&frame(delta).repeat(1000), form).unwrap();
        assert!(matches!(chunks.last(), Some(Chunk::Done { out_of_tokens: true, .. })));
    }
}

#[test]
fn a_strict_schema_requires_everything_and_lets_the_optional_be_null() {
    let call = json!({
        "type": "object",
        "properties": {
            "format": {"type": "string", "maxLength": 9},
            "size": {"type": "string", "enum": ["S"]},
        },
        "required": ["format"],
    });
    let mut schema = strict::wrapped(&json!({"anyOf": [call]}));
    strict::tighten(&mut schema, false);
    let expected = json!({
        "type": "object",
        "properties": {
            "format": {"type": "string"},
            "size": {"type": ["string", "null"], "enum": ["S", null]},
        },
        "required": ["format", "size"],
        "additionalProperties": false,
    });
    assert_eq!(schema["properties"]["call"]["anyOf"][0], expected);
    assert_eq!(schema["additionalProperties"], false);
    let reply = r#"{"call": {"format": "a", "size": null}}"#;
    assert_eq!(strict::unwrapped(reply.into()), r#"{"format":"a"}"#);
}

#[test]
fn any_usual_address_finds_the_chat() {
    use Provider::{Azure, Openai};
    let classic = "/openai/deployments/m/chat/completions?api-version=1";
    for (provider, path, expected) in [
        (Openai, "", "/v1/chat/completions"),
        (Openai, "/v1/", "/v1/chat/completions"),
        (Openai, "/llm", "/llm/v1/chat/completions"),
        (Openai, "/v1beta/openai", "/v1beta/openai/chat/completions"),
        (Openai, "/api/chat/completions", "/api/chat/completions"),
        (Azure, "/", "/openai/v1/chat/completions"),
        (Azure, "/openai", "/openai/v1/chat/completions"),
        (Azure, "/openai/v1", "/openai/v1/chat/completions"),
        (Azure, "?api-version=1", classic),
        (Azure, "/openai/deployments/m?api-version=1", classic),
        (Azure, classic, classic),
    ] {
        let routes = route::routes(&settings(provider, &format!("https://box{path}"))).unwrap();
        assert_eq!(routes.chat.as_str(), format!("https://box{expected}"), "{path}");
    }
    assert!(route::routes(&settings(Openai, "box")).is_err());
}

#[test]
fn a_wait_is_read_in_each_of_its_forms() {
    let wait = |headers: &[(&'static str, &str)]| {
        let headers = headers.iter().map(|(k, v)| (k.parse().unwrap(), v.parse().unwrap()));
        let status = StatusCode::TOO_MANY_REQUESTS;
        Refusal { status, headers: headers.collect(), body: String::new() }.wait()
    };
    let millis = |ms| Some(Duration::from_millis(ms));
    assert_eq!(wait(&[("retry-after", "1.5")]), millis(1500));
    assert_eq!(wait(&[("retry-after", "9"), ("retry-after-ms", "250")]), millis(250));
    assert_eq!(wait(&[("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT")]), millis(0));
    assert!(wait(&[("retry-after", "Tue, 31 Dec 2999 00:00:00 GMT")]) > millis(1_000_000));
    assert_eq!(wait(&[("retry-after", "1e400")]), Some(Duration::MAX));
    assert_eq!(wait(&[("retry-after", "soon")]), None);
}
