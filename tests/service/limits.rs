use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_run_with_results_answers_from_them_at_any_limit_and_says_so() {
    let cut_off =
        reply([says("The mouse has 4"), line(json!({"done": true, "done_reason": "length"}))]);
    for (config, next, limit) in [
        ("agent.max_steps = 1", prose("unused"), "steps"),
        ("agent.max_run_tokens = 20", prose("unused"), "tokens"),
        ("", cut_off, "tokens"),
        ("agent.timeout_seconds = 3", stall(), "time"),
        ("", refusal(500, "runner crashed"), "modelFailure"),
    ] {
        let app =
            TestApp::start_with(Launch::default().config(config), [look_up("PRD002"), next]).await;
        let run = app.ask("PRD002?").await;
        assert_eq!((&run["http"], &run["limit"]), (&json!(200), &json!(limit)));
        let response = run["response"].as_str().unwrap();
        assert!(
            response.starts_with(MOUSE) && response.contains("looked up by then"),
            "{response}"
        );
    }
}

#[tokio::test]
async fn a_deadline_without_results_is_a_504_and_hangs_up_on_the_model() {
    let app =
        TestApp::start_with(Launch::default().config("agent.timeout_seconds = 1"), [stall()]).await;
    assert_eq!(app.ask("PRD002?").await["http"], 504);
    eventually("the hang-up", async || (app.model.open_replies() == 0).then_some(())).await;
}

#[tokio::test]
async fn a_model_that_never_stops_writing_is_cut_off() {
    let Part::Bytes(chatter) = says("and so on ") else { unreachable!() };
    let app = TestApp::start([reply([Part::Endless(chatter)])]).await;
    assert_eq!(app.ask("PRD002?").await["http"], 502);
}

#[tokio::test]
async fn a_client_that_leaves_cancels_the_generation() {
    let app = TestApp::start([stall()]).await;
    for (earlier, accept) in ["text/plain", "text/event-stream"].into_iter().enumerate() {
        tokio::select! {
            _ = async { app.query(json!("PRD002?"), accept).await.text().await } => panic!("it answered"),
            () = eventually("the request", async || (app.model.requests().len() > earlier).then_some(())) => {}
        }
        let cancelled = async || {
            app.get_json("/api/runs?status=cancelled").await["items"].get(earlier).cloned()
        };
        eventually("the cancelled run", cancelled).await;
        eventually("the hang-up", async || (app.model.open_replies() == 0).then_some(())).await;
    }
}
