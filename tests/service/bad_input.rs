use serde_json::{Value, json};

use crate::support::*;

async fn assert_problem(response: reqwest::Response, status: u16, remedy: &str) {
    assert_eq!(response.status(), status, "{remedy}");
    assert_eq!(response.headers()["content-type"], "application/problem+json");
    let problem: Value = response.json().await.unwrap();
    assert!(problem["detail"].as_str().unwrap().contains(remedy), "{problem}");
}

#[tokio::test]
async fn a_bad_question_is_refused_before_the_model_sees_it() {
    let app = TestApp::start([look_up("PRD002")]).await;
    for (body, status, remedy) in [
        (Vec::new(), 400, "empty"),
        (br#"" ""#.to_vec(), 400, "empty"),
        (br#"{"query": "a""#.to_vec(), 400, "Send {"),
        (br#"{"question": "a"}"#.to_vec(), 400, "query"),
        (br#"{"query": "a", "threadId": "\n"}"#.to_vec(), 400, "threadId"),
        (vec![0xff, 0xfe], 400, "UTF-8"),
        (vec![b'a'; 8193], 413, "8 KiB"),
        (vec![b'a'; 70_000], 413, "KiB"),
    ] {
        assert_problem(
            app.post("/api/inventory/query").body(body).send().await.unwrap(),
            status,
            remedy,
        )
        .await;
    }
    assert!(app.model.requests().is_empty());
}

#[tokio::test]
async fn unknown_routes_runs_and_filters_are_problems() {
    let app = TestApp::start([]).await;
    assert_problem(app.get("/api/runs/nope").await, 404, "no such run").await;
    assert_problem(app.get("/api/runs?status=done").await, 400, "completed").await;
    assert_problem(app.get("/api/nope").await, 404, "no such route").await;
    assert_problem(app.get("/api/inventory/query").await, 405, "method").await;
}

#[tokio::test]
async fn the_service_starts_with_ollama_down_and_says_how_to_start_it() {
    // Bound but not listening, so that the port stays ours and refuses connections.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let launch =
        Launch::default().env("AGENT_MODEL_URL", &closed.local_addr().unwrap().to_string());
    let app = TestApp::start_with(launch, []).await;

    assert_eq!(app.get("/healthz").await.status(), 200);
    assert_problem(app.get("/readyz").await, 503, "ollama serve").await;
    assert_problem(app.query(json!("PRD002?"), "*/*").await, 503, "ollama serve").await;
    assert_eq!(app.get_json("/api/runs").await["items"][0]["status"], "failed");
    let doctor = app.cli(&["doctor"]).await;
    assert!(
        !doctor.status.success()
            && String::from_utf8_lossy(&doctor.stdout).contains("ollama serve")
    );
}

#[tokio::test]
async fn each_refusal_by_ollama_names_its_remedy() {
    let app = TestApp::start([]).await;
    for (reply, status, remedy) in [
        (refusal(404, "model 'qwen3:8b' not found"), 503, "ollama pull qwen3:8b"),
        (refusal(400, "library/gemma:2b does not support tools"), 503, "--tool-mode constrained"),
        (refusal(400, "\"nomic\" does not support chat"), 503, "--model"),
        (refusal(400, "the input length exceeds the context length"), 413, "context_size"),
        (refusal(503, "server busy"), 503, "Try again"),
        (refusal(500, "runner crashed"), 502, "runner crashed"),
        (reply([says("{"), line(json!({"error": "out of memory"}))]), 502, "out of memory"),
        (reply([Part::Bytes(b"<html>\n".to_vec())]), 502, "--model-url"),
    ] {
        app.model.script([reply]);
        assert_problem(app.query(json!("PRD002?"), "*/*").await, status, remedy).await;
    }
}
