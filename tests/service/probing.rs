//! Testing a stated reason by leaving parts of the question out.

use serde_json::{Value, json};

use crate::support::*;

async fn asked(launch: Launch, question: &str) -> (TestApp, String) {
    let date = decision("getLastStockUpdate", json!({"productId": "wireless mouse"}));
    let app = TestApp::start_with(launch, [date]).await;
    let id = app.ask(question).await["id"].as_str().unwrap().to_owned();
    (app, id)
}

fn direct() -> Launch {
    Launch::args(&["--answers", "direct"])
}

#[tokio::test]
async fn each_part_is_left_out_in_turn_and_nothing_is_stored() {
    let (app, id) = asked(direct(), "wireless mouse last updated").await;
    let date = || decision("getLastStockUpdate", json!({"productId": "wireless mouse"}));
    app.model.script([date(), date(), date(), look_up("wireless mouse")]);
    let probe: Value =
        app.post(&format!("/api/runs/{id}/probe")).send().await.unwrap().json().await.unwrap();

    let field = |name: &str| {
        Value::from_iter(probe["words"].as_array().unwrap().iter().map(|it| it[name].clone()))
    };
    assert_eq!(field("text"), json!(["wireless mouse", "last", "updated"]));
    assert_eq!(field("tool")[2], "getProductStockStatus");
    assert_eq!(
        probe["summary"],
        "The choice rests on \"updated\". The stated reason does not mention \"updated\"."
    );
    let last = app.model.requests().last().unwrap()["messages"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()
        .clone();
    assert_eq!(last["content"], "Question: wireless mouse last");
    assert_eq!(app.get_json("/api/runs").await["items"].as_array().unwrap().len(), 1);

    let shown = String::from_utf8(app.cli(&["probe", &id]).await.stdout).unwrap();
    assert!(shown.contains("the whole question goes to getProductStockStatus"), "{shown}");
}

#[tokio::test]
async fn a_long_question_takes_at_most_nine_calls() {
    let (app, id) =
        asked(direct(), &format!("wireless mouse last updated {}", "zork blip ".repeat(300))).await;
    let before = app.model.requests().len();
    assert_eq!(app.post(&format!("/api/runs/{id}/probe")).send().await.unwrap().status(), 200);
    assert_eq!(app.model.requests().len() - before, 9);
}

#[tokio::test]
async fn it_takes_a_place_in_the_queue_and_has_a_deadline() {
    let config = "server = { model_concurrency = 1, queue = 0 }\nagent.timeout_seconds = 3";
    let (app, id) = asked(direct().config(config), "wireless mouse last updated").await;
    app.model.script([stall()]);
    let probe = || app.post(&format!("/api/runs/{id}/probe")).send();
    let waiting = tokio::spawn(probe());
    eventually("the probe to reach the model", async || {
        (app.model.requests().len() == 2).then_some(())
    })
    .await;
    assert_eq!(probe().await.unwrap().status(), 429);
    assert_eq!(waiting.await.unwrap().unwrap().status(), 504);
}

#[tokio::test]
async fn a_run_without_a_decision_has_no_reason_to_test() {
    let app = TestApp::start([refusal(500, "broken")]).await;
    let id = app.ask("any mice").await["id"].as_str().unwrap().to_owned();
    assert_eq!(app.post(&format!("/api/runs/{id}/probe")).send().await.unwrap().status(), 409);
}
