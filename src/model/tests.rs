//! Both wire formats, through the same reading of bytes that the service uses.

use std::sync::LazyLock;

use futures_util::{FutureExt, TryStreamExt, stream};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reqwest::StatusCode;
use serde_json::{Value, json};

use super::ollama::Lines;
use super::openai::Events;
use super::transport::{Decoder, Transport};
use super::*;

pub fn settings(provider: Provider, url: &str) -> ModelSettings {
    let settings = json!({
        "provider": provider, "url": url, "name": "m", "temperature": 0.0, "context_size": 1,
        "keep_alive_seconds": 0, "think": false, "token_probabilities": true, "rival_tokens": 5,
    });
    serde_json::from_value(settings).unwrap()
}

pub fn request(form: ReplyForm) -> ChatRequest {
    static SYSTEM: LazyLock<super::Encoded<String>> =
        LazyLock::new(|| super::Encoded::new(String::new()));
    ChatRequest { system: &SYSTEM, messages: &[], form, max_tokens: 100 }
}

/// The chunks of a body that arrives in these pieces.
pub fn read<'a>(
    pieces: impl IntoIterator<Item = &'a [u8]>,
    decoder: impl Decoder,
) -> Result<Vec<Chunk>, ModelError> {
    static TRANSPORT: LazyLock<Transport> = LazyLock::new(|| {
        let url = "http://me:pass%2Fword@localhost";
        Transport::new(&url.parse().unwrap(), &settings(Provider::Ollama, url)).unwrap()
    });
    let pieces = pieces.into_iter().map(|piece| Ok(std::io::Cursor::new(piece.to_vec())));
    let bytes = stream::iter(pieces.collect::<Vec<_>>());
    TRANSPORT.decode(bytes, decoder).try_collect().now_or_never().unwrap()
}

fn split<'a>(body: &'a [u8], cuts: &[prop::sample::Index]) -> Vec<&'a [u8]> {
    let mut cuts: Vec<_> = cuts.iter().map(|cut| cut.index(body.len() + 1)).collect();
    cuts.extend([0, body.len()]);
    cuts.sort_unstable();
    cuts.windows(2).map(|pair| &body[pair[0]..pair[1]]).collect()
}

/// A reply that says `text` and then calls a tool with it, one character to a frame where it can.
fn reply(provider: Provider, text: &str) -> String {
    let arguments = json!({"q": text});
    if provider == Provider::Ollama {
        let line = |message: Value| format!("{}\n", json!({"message": message}));
        let call = json!({"tool_calls": [{"function": {"name": "find", "arguments": arguments}}]});
        let said: String = text.chars().map(|c| line(json!({"content": c}))).collect();
        return said + &line(call) + "{\"done\":true}\n";
    }
    let frame = |delta: Value| format!("data: {}\r\n\r\n", json!({"choices": [{"delta": delta}]}));
    let call = |function: Value| frame(json!({"tool_calls": [{"index": 0, "function": function}]}));
    let mut body: String = text.chars().map(|c| frame(json!({"content": c}))).collect();
    body += &call(json!({"name": "find"}));
    body.extend(arguments.to_string().chars().map(|c| call(json!({"arguments": c}))));
    body + "data: [DONE]\r\n\r\n"
}

fn read_as(provider: Provider, pieces: Vec<&[u8]>) -> Result<Vec<Chunk>, ModelError> {
    match provider {
        Provider::Ollama => read(pieces, Lines),
        _ => read(pieces, Events::new(&request(ReplyForm::Tools(&[])))),
    }
}

#[test]
fn a_password_that_the_server_echoes_is_hidden_in_every_spelling() {
    // The last is "me:pass/word" in Base64.
    let line = r#"{"error":"pass/word pass\/word pass%2Fword bWU6cGFzcy93b3Jk"}"#;
    let error = read([line.as_bytes()], Lines).unwrap_err().to_string();
    assert!(error.contains("([hidden] [hidden] [hidden] [hidden])"), "{error}");
}

#[test]
fn rivals_are_bounded_in_number_length_and_depth() {
    let rival = json!({"token": "a", "top_logprobs": [{"token": "b"}]});
    let rivals = [vec![json!({"token": "x".repeat(500_000)})], vec![rival; 1000]].concat();
    let mut choice: TokenChoice = serde_json::from_value(json!({"top_logprobs": rivals})).unwrap();
    choice.bound_rivals();
    let bare = TokenChoice { token: "a".into(), logprob: 0.0, top_logprobs: vec![] };
    assert_eq!(choice.top_logprobs, vec![bare; 6]);
}

#[tokio::test]
async fn ollama_gets_the_tools_with_the_grammar_until_it_refuses_the_pair() {
    let (sender, requests) = std::sync::mpsc::channel();
    let chat = move |axum::Json(body): axum::Json<Value>| {
        let has_tools = body["tools"].is_array();
        sender.send((has_tools, body["format"].is_object(), body["think"] == true)).unwrap();
        let status = if has_tools { StatusCode::BAD_REQUEST } else { StatusCode::OK };
        std::future::ready(status)
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(chat)).await });

    let model =
        connect(&ModelSettings { think: true, ..settings(Provider::Ollama, &url) }).unwrap();
    let grammar = serde_json::value::to_raw_value(&json!({})).unwrap();
    let tools =
        [ToolDefinition { name: "a".into(), description: "b".into(), parameters: json!({}) }];
    for _ in 0..2 {
        assert!(model.chat(&request(ReplyForm::GrammarAfterTools(&grammar, &tools))).await.is_ok());
    }
    let sent: Vec<_> = requests.try_iter().collect();
    assert_eq!(sent, [(true, true, false), (false, true, false), (false, true, false)]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_reply_split_at_any_bytes_gives_its_text_and_call(
        provider in prop::sample::select(&[Provider::Ollama, Provider::Openai]),
        text in "[a \"\\\\\n\r:{}é茶🍵\u{2028}]{0,20}",
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..200),
    ) {
        let body = reply(provider, &text);
        let mut chunks = read_as(provider, split(body.as_bytes(), &cuts)).unwrap();
        let ended = matches!(chunks.pop(), Some(Chunk::Done { out_of_tokens: false, .. }));
        prop_assert!(ended);
        let call = NativeCall { id: String::new(), name: "find".into(), arguments: json!({"q": text}) };
        prop_assert_eq!(chunks.pop(), Some(Chunk::Call(call)));
        let said = chunks.iter().map(|chunk| match chunk {
            Chunk::Text(text) => text.as_str(),
            other => panic!("{other:?}"),
        });
        prop_assert_eq!(said.collect::<String>(), text);
    }

    #[test]
    fn a_reply_cut_off_at_any_byte_never_counts_as_whole(
        provider in prop::sample::select(&[Provider::Ollama, Provider::Openai]),
        cut in any::<prop::sample::Index>(),
    ) {
        let body = reply(provider, "Thé 🍵");
        let kept = &body.as_bytes()[..cut.index(body.trim_end().len())];
        let chunks = read_as(provider, vec![kept]).unwrap_or_default();
        let ended = chunks.iter().any(|chunk| matches!(chunk, Chunk::Done { .. }));
        prop_assert!(!ended);
    }

    #[test]
    fn a_damaged_reply_reads_the_same_however_it_is_split(
        provider in prop::sample::select(&[Provider::Ollama, Provider::Openai]),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..20),
    ) {
        let mut body = reply(provider, "Thé 🍵").into_bytes();
        for (place, byte) in damage {
            *place.get_mut(&mut body) = byte;
        }
        let outcome = |pieces| read_as(provider, pieces).map_err(|error| error.to_string());
        prop_assert_eq!(outcome(split(&body, &cuts)), outcome(vec![&body]));
    }
}
