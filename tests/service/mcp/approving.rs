//! A tool that is not read-only runs only after approval, and at most once.

use super::*;

async fn notes() -> FakeServer {
    FakeServer::start([writing("save", "Saves a note.")]).await
}

async fn proposed(app: &TestApp, text: &str) -> String {
    id_of(&app.call("save", json!({"text": text})).await.1["proposals"][0])
}

fn approve(app: &TestApp, id: &str) -> reqwest::RequestBuilder {
    app.post(&format!("/api/proposals/{id}/approve"))
}

#[tokio::test]
async fn the_models_call_waits_and_approvals_that_race_send_it_once() {
    let server = notes().await;
    let launch = Launch::default().config(&server.table("notes"));
    let replies = [decision("save", json!({"text": "wait"})), prose("I saved it.")];
    let app = TestApp::start_with(launch, replies).await;

    let run = app.ask("save a note").await;

    let waits =
        r#"Proposed: Call save with {"text":"wait"}. It has not run, and waits for approval."#;
    assert_eq!((text(&run["response"]), server.calls().len()), (waits, 0));
    assert_eq!(run["proposals"][0]["call"]["arguments"], json!({"text": "wait"}));
    let id = id_of(&run["proposals"][0]);
    let approvals = futures_util::future::join_all((0..8).map(|_| outcome(approve(&app, &id))));
    let release = async {
        eventually("the call", async || server.calls().pop()).await;
        server.inner.release.notify_one();
    };
    let (replies, ()) = tokio::join!(approvals, release);
    assert_eq!((replies[0].0, text(&replies[0].1["outcome"]["sentence"])), (200, "Waited."));
    assert!(replies.iter().all(|reply| *reply == replies[0]), "{replies:?}");
    assert_eq!(server.calls(), [json!(["save", {"text": "wait"}])]);
    assert_eq!(outcome(app.post(&format!("/api/proposals/{id}/reject"))).await.0, 409);
    let stored = app.get_json(&format!("/api/runs/{}", id_of(&run))).await;
    assert_eq!(stored["proposals"][0], replies[0].1);
}

#[tokio::test]
async fn a_call_that_was_under_way_at_a_crash_is_never_sent_again() {
    let server = notes().await;
    let mut app = in_front_of(&server, "timeout_seconds = 3").await;
    let id = proposed(&app, "wait").await;
    tokio::spawn(approve(&app, &id).send());
    eventually("the call", async || server.calls().pop()).await;

    app.restart().await;
    let (status, proposal) = outcome(approve(&app, &id)).await;

    assert_eq!((status, text(&proposal["outcome"]["status"])), (200, "unknown"));
    assert_eq!(server.calls().len(), 1);
}

#[tokio::test]
async fn a_rejected_call_never_runs_and_one_whose_server_is_down_stays_pending() {
    let server = notes().await;
    let app = in_front_of(&server, "").await;
    let (rejected, failing) = (proposed(&app, "a").await, proposed(&app, "fail").await);
    assert!(app.cli(&["reject", &rejected]).await.status.success());
    assert_eq!(outcome(approve(&app, &rejected)).await.0, 409);

    server.set_down(true);
    assert!(!app.cli(&["approve", &failing]).await.status.success());
    assert_eq!(outcome(approve(&app, &failing)).await.0, 503);
    assert_eq!(app.get_json(&format!("/api/proposals/{failing}")).await["status"], "pending");
    server.set_down(false);
    let approved = app.cli(&["approve", &failing]).await;

    let said = String::from_utf8(approved.stdout).unwrap();
    assert_eq!(said, "Approved, but the tool failed: No such page.\n");
    assert!(!approved.status.success());
    assert_eq!(server.calls(), [json!(["save", {"text": "fail"}])]);
}

#[tokio::test]
async fn a_trusted_tool_runs_at_once_but_not_for_a_reader_a_replay_or_an_evaluation() {
    const WRITER: &str = "a-key-that-may-write-0123";
    const READER: &str = "a-key-that-only-reads-0123";
    let server = notes().await;
    let launch = launch(&format!("{NO_INVENTORY}{}trusted = ['save']", server.table("notes")))
        .env("AGENT_API_KEYS", &format!("{WRITER},{READER}:read"));
    let app = TestApp::start_with(launch, [decision("save", json!({"text": "a"}))]).await;
    let each_way = async |key: &str| {
        let call = explained(json!({"text": "a"}));
        let message = json!({"messages": [{"role": "user", "content": "save a"}]});
        for request in [
            app.post("/api/inventory/query").body("save a"),
            app.post("/api/agui").json(&message),
            app.post("/api/tools/save").json(&call),
            app.rpc("tools/call", json!({"name": "save", "arguments": call})),
        ] {
            let reply = request.bearer_auth(key).send().await.unwrap();
            assert_eq!(reply.status(), 200);
            reply.text().await.unwrap();
        }
    };

    each_way(READER).await;
    assert_eq!(server.calls().len(), 0);
    each_way(WRITER).await;
    assert_eq!(server.calls().len(), 4);

    let run: Value =
        serde_json::from_slice(&app.cli(&["ask", "--json", "save a"]).await.stdout).unwrap();
    std::fs::write(app.path("suite.toml"), "[[cases]]\nquestion = 'save a'\ntools = ['save']")
        .unwrap();
    for command in [["replay", &id_of(&run)], ["eval", "suite.toml"]] {
        let output = app.cli(&command).await;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    assert_eq!(server.calls().len(), 5);
}
