use std::collections::BTreeSet;
use std::sync::Mutex;

use axum::response::IntoResponse;
use futures_util::future::join_all;
use serde_json::json;
use sqlx::{AnyConnection, Connection};

use crate::support::*;

fn direct() -> Launch {
    Launch::args(&["--answers", "direct"]).config("server.warm_up = false")
}

async fn execute(app: &TestApp, sql: &'static str) {
    sqlx::any::install_default_drivers();
    let url = format!("sqlite://{}", app.path("test.db").display());
    let mut connection = AnyConnection::connect(&url).await.unwrap();
    sqlx::raw_sql(sql).execute(&mut connection).await.unwrap();
}

#[tokio::test]
async fn no_answered_run_is_lost_to_a_kill_under_load() {
    let mut app = TestApp::start_with(direct(), [look_up("PRD002")]).await;
    let answered = Mutex::new(BTreeSet::new());
    for round in 1..=3 {
        let question = app.post("/api/inventory/query").body("PRD002?");
        let client = async || {
            while let Ok(reply) = question.try_clone().unwrap().send().await {
                assert_eq!(reply.status(), 200);
                let id = reply.headers()["x-run-id"].to_str().unwrap().to_owned();
                answered.lock().unwrap().insert(id);
            }
        };
        tokio::join!(join_all((0..16).map(|_| client())), async {
            let enough = async || (answered.lock().unwrap().len() >= 50 * round).then_some(());
            eventually("answers", enough).await;
            app.kill();
        });
        app.restart().await;
    }
    for id in answered.into_inner().unwrap() {
        let run = app.get_json(&format!("/api/runs/{id}")).await;
        assert_eq!((&run["status"], &run["response"]), (&json!("completed"), &json!(MOUSE)));
    }
}

#[tokio::test]
async fn an_unwritable_database_gives_503_and_its_runs_are_stored_once_it_mends() {
    let app = TestApp::start_with(direct(), [look_up("PRD002")]).await;
    // File permissions would not stop root, nor a connection that is already open.
    execute(
        &app,
        "CREATE TRIGGER no_runs BEFORE INSERT ON runs BEGIN SELECT RAISE(FAIL, 'disk full'); END;
         CREATE TRIGGER no_lease BEFORE INSERT ON leases BEGIN SELECT RAISE(FAIL, 'disk full'); END",
    )
    .await;
    let reply = app.query(json!("PRD002?"), "text/plain").await;
    let run = format!("/api/runs/{}", reply.headers()["x-run-id"].to_str().unwrap());
    assert_eq!(reply.status(), 503);
    assert!(reply.text().await.unwrap().contains("disk full"));
    let ready_is = async |status: u16| (app.get("/readyz").await.status() == status).then_some(());
    eventually("readiness to fail", async || ready_is(503).await).await;
    assert_eq!(app.get("/healthz").await.status(), 200);

    execute(&app, "DROP TRIGGER no_runs; DROP TRIGGER no_lease").await;
    assert_eq!(app.ask("PRD002?").await["response"], MOUSE);
    eventually("readiness", async || ready_is(200).await).await;
    let failed = async || (app.get_json(&run).await["status"] == "failed").then_some(());
    eventually("the failed run to be stored", failed).await;
}

#[tokio::test]
async fn a_connection_that_drops_mid_reply_is_a_502_and_the_next_question_is_answered() {
    let server = Recorder::start(|_, earlier| {
        let line = |part| match part {
            Part::Bytes(line) => String::from_utf8(line).unwrap(),
            _ => unreachable!(),
        };
        let whole: String = look_up("PRD002").parts.into_iter().map(line).collect();
        if earlier == 0 { breaking_after(whole[..40].to_owned()) } else { whole.into_response() }
    })
    .await;
    let app = TestApp::start_with(direct().env("AGENT_MODEL_URL", &server.url), []).await;
    let run = app.ask("PRD002?").await;
    assert_eq!((&run["http"], &run["status"]), (&json!(502), &json!("failed")));
    assert_eq!(app.ask("PRD002?").await["response"], MOUSE);
}

#[tokio::test]
async fn an_endless_line_or_endless_silence_ends_the_run_and_frees_its_slot() {
    let launch = Launch::args(&["--answers", "direct", "--model-concurrency", "1"]);
    let app = TestApp::start_with(launch.config("agent.timeout_seconds = 3"), []).await;
    for (bytes, status) in [(vec![b'x'; 65536], 502), (vec![b'\n'; 64], 504)] {
        app.model.script([reply([Part::Endless(bytes)]), look_up("PRD002")]);
        assert_eq!(app.ask("PRD002?").await["http"], status);
        eventually("the hang-up", async || (app.model.open_replies() == 0).then_some(())).await;
        assert_eq!(app.ask("PRD002?").await["response"], MOUSE);
    }
}

#[tokio::test]
async fn runs_past_their_retention_go_when_the_service_starts() {
    let launch = direct().env("AGENT_KEEP_RUNS_DAYS", "30");
    let mut app = TestApp::start_with(launch, [look_up("PRD002")]).await;
    app.ask("old").await;
    execute(&app, "UPDATE runs SET id = '0170' || substr(id, 5)").await;
    app.ask("new").await;
    app.restart().await;
    let only_run = async || {
        let runs = app.get_json("/api/runs").await["items"].take();
        runs.get(1).is_none().then(|| runs[0]["query"].clone())
    };
    assert_eq!(eventually("the sweep", only_run).await, "new");
}

#[tokio::test]
async fn endless_call_ids_meet_the_size_cap() {
    let call = json!({"id": "x".repeat(500_000), "function": {"name": "a", "arguments": {}}});
    let Part::Bytes(bytes) = line(json!({"message": {"tool_calls": [call]}})) else { panic!() };
    let app = TestApp::start_with(direct(), [reply([Part::Endless(bytes)])]).await;
    let run = app.ask("PRD002?").await;
    assert_eq!(run["http"], 502);
    assert_eq!(each(&run, "tool").len(), run["turns"].as_array().unwrap().len());
}
