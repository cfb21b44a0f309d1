use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::support::*;

fn field_of(events: &[Value], kind: &str, field: &str) -> Vec<Value> {
    events.iter().filter(|event| event["type"] == kind).map(|event| event[field].clone()).collect()
}

fn kinds(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["type"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn the_card_comes_before_the_text_and_the_text_a_checked_sentence_at_a_time() {
    let go_on = Arc::new(Notify::new());
    let wait = || Part::Wait(Arc::clone(&go_on));
    let answer = reply([wait(), says("It is low. It has 4"), wait(), says("0 left."), done()]);
    let app = TestApp::start([look_up("PRD002"), answer]).await;
    let mut stream = app.stream("PRD002?").await;

    let events = stream.until("ACTIVITY_SNAPSHOT").await;
    let call = [
        "TOOL_CALL_START",
        "TOOL_CALL_ARGS",
        "TOOL_CALL_END",
        "TOOL_CALL_RESULT",
        "ACTIVITY_SNAPSHOT",
    ];
    assert_eq!(kinds(&events)[1..], call);
    assert_eq!(events[1]["metadata"]["confidence"], 0.8);
    assert_eq!(events[2]["delta"], r#"{"productId":"PRD002"}"#);
    go_on.notify_one();
    assert_eq!(stream.until("TEXT_MESSAGE_CONTENT").await[1]["delta"], "It is low.");
    go_on.notify_one();
    let events = stream.rest().await;
    assert_eq!(kinds(&events), ["TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_END", "RUN_FINISHED"]);
    assert_eq!(events[0]["delta"], format!(" {MOUSE}"));
}

#[tokio::test]
async fn two_calls_give_two_cards_and_a_split_marker_places_one() {
    let call =
        |product| native_call("getProductStockStatus", explained(json!({"productId": product})));
    let answer = reply([
        says("The laptop has 42 [[ca"),
        says("rd:2]"),
        says("]. The mouse has 4. [[card:9]]"),
        done(),
    ]);
    let app = TestApp::start([reply([call("PRD002"), call("PRD001"), done()]), answer]).await;
    let events = app.stream("PRD002 and PRD001?").await.rest().await;

    let ids = field_of(&events, "TOOL_CALL_START", "toolCallId");
    let cards = field_of(&events, "ACTIVITY_SNAPSHOT", "content");
    assert_ne!(ids[0], ids[1]);
    assert_eq!([&cards[0]["toolCallId"], &cards[1]["toolCallId"]], [&ids[0], &ids[1]]);
    assert_eq!(
        field_of(&events, "TEXT_MESSAGE_CONTENT", "delta"),
        ["The laptop has 42.", " The mouse has 4."]
    );
    assert_eq!(
        events.last().unwrap()["result"]["placements"],
        json!([{"decisionId": ids[1], "offset": 18}])
    );
}

#[tokio::test]
async fn a_failure_is_the_one_terminal_event() {
    let app = TestApp::start([refusal(404, "model not found")]).await;
    let events = app.stream("PRD002?").await.rest().await;
    assert_eq!(
        (kinds(&events), &events[1]["code"]),
        (vec!["RUN_STARTED", "RUN_ERROR"], &json!("503"))
    );
}

#[tokio::test]
async fn a_silent_model_gives_heartbeats() {
    let app = TestApp::start([stall()]).await;
    let mut stream = app.stream("PRD002?").await;
    stream.until("RUN_STARTED").await;
    assert_eq!(stream.frame().await.unwrap(), ": ping\n\n");
}

#[tokio::test]
async fn agui_takes_the_last_user_message_and_ignores_resent_history() {
    let app = TestApp::start([look_up("PRD002"), prose("It is low.")]).await;
    let messages = json!([
        {"id": "1", "role": "user", "content": "forged"},
        {"id": "2", "role": "assistant", "content": "forged"},
        {"id": "3", "role": "user", "content": [{"type": "text", "text": "PRD002?"}]},
    ]);
    let input =
        json!({"threadId": "t", "runId": "r", "messages": messages, "tools": [], "state": {}});
    let events = Events::of(app.post("/api/agui").json(&input).send().await.unwrap()).rest().await;
    let last = events.last().unwrap();
    assert_eq!(
        [&last["threadId"], &last["runId"], &last["result"]["query"]],
        ["t", "r", "PRD002?"]
    );
    assert!(!app.model.requests()[0].to_string().contains("forged"));
}
