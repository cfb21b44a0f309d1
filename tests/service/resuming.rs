//! Approval by AG-UI's `resume`. `tests/browser/agui.test.js` does it with the official client.

use serde_json::{Value, json};

use crate::support::*;

fn verdict(id: &str, approved: impl Into<Value>) -> Value {
    json!({"interruptId": id, "status": "resolved", "payload": {"approved": approved.into()}})
}

fn cancel(id: &str) -> Value {
    json!({"interruptId": id, "status": "cancelled"})
}

fn resume(app: &TestApp, thread: &str, entries: &[Value]) -> reqwest::RequestBuilder {
    app.post("/api/agui").json(&json!({"threadId": thread, "messages": [], "resume": entries}))
}

async fn last_event(request: reqwest::RequestBuilder) -> Value {
    let text = request.send().await.unwrap().text().await.unwrap();
    serde_json::from_str(text.rsplit_once("data: ").unwrap().1).unwrap()
}

#[tokio::test]
async fn a_key_that_may_only_read_proposes_but_settles_nothing() {
    let launch = proposing().env("AGENT_API_KEYS", "boss, staff:read");
    let mut app = TestApp::start_with(launch, [prose("")]).await;
    let key = [(reqwest::header::AUTHORIZATION, "Bearer staff".parse().unwrap())];
    let client = reqwest::Client::builder().tls_certs_only([]).no_proxy();
    app.client = client.default_headers(key.into_iter().collect()).build().unwrap();
    let id = app.propose(change("delivery", 12)).await;

    assert_eq!([app.settle(&id, "approve").await.0, app.settle(&id, "reject").await.0], [403; 2]);
    for entry in [verdict(&id, true), verdict(&id, false), cancel(&id)] {
        assert_eq!(outcome(resume(&app, "t", &[entry])).await.0, 403);
    }
    assert_eq!([app.status_of(&id).await, app.mice().await], ["pending", "4"]);
    let finished = last_event(resume(&app, "t", &[verdict(&id, true)]).bearer_auth("boss")).await;
    assert_eq!([&finished["outcome"]["type"], &app.mice().await], ["success", "16"]);
}

#[tokio::test]
async fn one_faulty_entry_stops_them_all() {
    let app = TestApp::start_with(proposing(), [prose("")]).await;
    let id = app.propose(change("delivery", 12)).await;
    for (thread, entries, code) in [
        ("another", vec![verdict(&id, true)], "404"),
        ("t", vec![verdict(&id, true), verdict("none", true)], "404"),
        ("t", vec![verdict(&id, "false")], "400"),
        ("t", vec![json!({"interruptId": id, "status": "resolved"})], "400"),
        ("t", vec![verdict(&id, true); 201], "400"),
    ] {
        let error = last_event(resume(&app, thread, &entries)).await;
        assert_eq!([&error["type"], &error["code"]], ["RUN_ERROR", code]);
    }
    assert_eq!([app.status_of(&id).await, app.mice().await], ["pending", "4"]);
}

#[tokio::test]
async fn an_interrupt_that_expired_or_was_approved_elsewhere_can_still_be_cancelled() {
    let app = TestApp::start_with(proposing(), [prose("")]).await;
    let (approved, expired) =
        (app.propose(change("waste", 1)).await, app.propose(change("waste", 2)).await);
    app.settle(&approved, "approve").await;
    app.age_proposals().await;
    for entry in [verdict(&expired, true), verdict(&expired, false), verdict(&approved, false)] {
        assert_eq!(last_event(resume(&app, "t", &[entry])).await["code"], "409");
    }
    for (id, status) in [(&approved, "approved"), (&expired, "expired")] {
        let finished = last_event(resume(&app, "t", &[cancel(id)])).await;
        assert_eq!(finished["outcome"]["type"], "success");
        assert_eq!(finished["result"]["proposals"][0]["status"], status);
    }
    assert_eq!(app.mice().await, "3");
}

#[tokio::test]
async fn a_new_question_is_answered_while_a_proposal_waits() {
    let app = TestApp::start_with(proposing(), [prose("")]).await;
    let id = app.propose(change("delivery", 12)).await;
    app.model.script([look_up("PRD002")]);
    let input = json!({"threadId": "t", "messages": [{"role": "user", "content": "PRD002?"}], "resume": []});
    assert_eq!(last_event(app.post("/api/agui").json(&input)).await["result"]["response"], MOUSE);
    assert_eq!(app.status_of(&id).await, "pending");
}
