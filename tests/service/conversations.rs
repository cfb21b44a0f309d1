use serde_json::json;

use crate::support::*;

fn last_prompt(app: &TestApp) -> String {
    app.model.requests().last().unwrap()["messages"].to_string()
}

#[tokio::test]
async fn a_thread_survives_a_restart_and_stays_out_of_other_threads() {
    let launch = Launch::args(&["--answers", "direct"]).trusting();
    let mut app = TestApp::start_with(launch, [look_up("PRD002")]).await;
    app.ask(json!({"query": "any mice left?", "threadId": "a"})).await;
    app.restart().await;

    app.ask(json!({"query": "and when?", "threadId": "a"})).await;
    for earlier in ["any mice left?", MOUSE, "Product ID: PRD002"] {
        assert!(last_prompt(&app).contains(earlier), "{earlier}");
    }
    for body in [json!({"query": "and when?", "threadId": "A"}), json!("and when?")] {
        app.ask(body).await;
        assert!(!last_prompt(&app).contains("PRD002"));
    }
}

#[tokio::test]
async fn a_figure_from_an_earlier_turn_is_not_evidence() {
    let date = decision("getLastStockUpdate", json!({"productId": "PRD002"}));
    let app = TestApp::start_with(
        Launch::default().trusting(),
        [look_up("PRD004"), prose("There are 17."), date, prose("The monitor has 17.")],
    )
    .await;
    app.ask(json!({"query": "monitors?", "threadId": "a"})).await;
    let run = app.ask(json!({"query": "and the mouse's date?", "threadId": "a"})).await;
    assert_eq!(run["grounding"]["status"], "replaced");
}

#[tokio::test]
async fn history_keeps_its_newest_turns_within_the_budget() {
    let launch = Launch::args(&["--answers", "direct"]).config("model.context_size = 1024");
    let app = TestApp::start_with(launch, [look_up("PRD002")]).await;
    for question in ["oldest", "newest", "now"] {
        app.ask(json!({"query": format!("{question} {}", "x".repeat(400)), "threadId": "a"})).await;
    }
    assert!(last_prompt(&app).contains("newest") && !last_prompt(&app).contains("oldest"));
}
