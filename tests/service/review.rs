use std::process::Output;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::replicas::{SERVER, new_postgres_database};
use crate::support::*;

const SUITE: &str = r#"
catalogue = "stock.csv"
movements = [{ product = "A1", kind = "sale", quantity = 3 }]

[[cases]]
question = "how much tape"
tools = ["getProductStockStatus"]
holds = [17]

[[cases]]
question = "a poem please"
split = "test"
tools = ["decline"]
"#;

fn direct() -> Launch {
    Launch::args(&["--answers", "direct"]).trusting()
}

fn stdout(output: &Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn stderr(output: &Output) -> String {
    assert!(!output.status.success());
    String::from_utf8_lossy(&output.stderr).into_owned()
}

async fn cli_json(app: &TestApp, args: &[&str]) -> Value {
    serde_json::from_str(&stdout(&app.cli(&[args, &["--json"]].concat()).await)).unwrap()
}

async fn post_to(app: &TestApp, run: &Value, action: &str, body: Value) -> (u16, Value) {
    let path = format!("/api/runs/{}/{action}", run["id"].as_str().unwrap());
    let response = app.post(&path).json(&body).send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

async fn replay(app: &TestApp, run: &Value) -> (Value, Vec<String>) {
    let (status, reply) = post_to(app, run, "replay", Value::Null).await;
    assert_eq!(status, 200, "{reply}");
    let kinds = reply["changes"].as_array().unwrap().iter();
    let kinds = kinds.map(|change| change["kind"].as_str().unwrap().to_owned()).collect();
    (reply, kinds)
}

async fn comparison(app: &TestApp, id: &Value) -> Value {
    app.get_json(&format!("/api/runs/{}/comparison", id.as_str().unwrap())).await
}

async fn with_suite(replies: impl IntoIterator<Item = Reply>) -> TestApp {
    let app = TestApp::without_service(direct(), replies).await;
    std::fs::write(app.path("stock.csv"), "sku,name,qty\nA1,Tape,20\n").unwrap();
    std::fs::write(app.path("suite.toml"), SUITE).unwrap();
    app
}

#[tokio::test]
async fn a_replay_tells_changed_stock_from_a_changed_choice() {
    let mut app = TestApp::start_with(direct(), [look_up("PRD002")]).await;
    let run = app.ask("mouse?").await;
    let (same, kinds) = replay(&app, &run).await;
    assert!(kinds.is_empty(), "{same}");
    assert_eq!(same["run"]["replayOf"], run["id"]);

    let sale = json!({"product": "PRD002", "kind": "sale", "quantity": "1"});
    app.post("/api/inventory/movements").json(&sale).send().await.unwrap();
    assert_eq!(replay(&app, &run).await.1, ["stock", "answer"]);

    let config = std::fs::read_to_string(app.path("config.toml")).unwrap();
    let changed = config + "\ntools.listProducts.description = 'Lists.'";
    std::fs::write(app.path("config.toml"), changed).unwrap();
    app.restart().await;
    app.model.script([decision("listProducts", json!({}))]);
    let (other, kinds) = replay(&app, &run).await;
    assert_eq!(kinds, ["setup", "tool", "answer"]);
    assert_eq!(other["changes"][0]["summary"], "The description of listProducts changed.");

    let shown = stdout(&app.cli(&["replay", run["id"].as_str().unwrap()]).await);
    let tools = shown.lines().find(|line| line.starts_with("Tool")).unwrap();
    let tools: Vec<_> = tools.split_whitespace().collect();
    assert_eq!(tools, ["Tool", "getProductStockStatus", "listProducts"]);
    let (_, changes) = shown.split_once("The description of listProducts changed.\n").unwrap();
    assert!(changes.lines().next().unwrap().ends_with("  Lists."), "{shown}");
}

#[tokio::test]
async fn every_replay_of_a_follow_up_sees_the_history_that_it_had() {
    let app = TestApp::start_with(direct(), [look_up("PRD002")]).await;
    let ask = async |query: &str| app.ask(json!({"query": query, "threadId": "t"})).await;
    ask("mouse?").await;
    let follow_up = ask("and now?").await;
    ask("a later question").await;
    let (first, _) = replay(&app, &follow_up).await;
    replay(&app, &first["run"]).await;

    let requests = app.model.requests();
    assert_eq!([&requests[3], &requests[4]], [&requests[1]; 2]);
    assert_eq!(app.get_json("/api/runs?threadId=t").await["items"].as_array().unwrap().len(), 3);
}

#[tokio::test]
async fn a_replay_that_fails_is_an_error_with_its_run() {
    let app = TestApp::start_with(direct(), [look_up("PRD002"), refusal(503, "busy")]).await;
    let run = app.ask("mouse?").await;
    let (status, problem) = post_to(&app, &run, "replay", Value::Null).await;
    assert_eq!(status, 503, "{problem}");
    let stored = comparison(&app, &problem["runId"]).await;
    assert_eq!(
        (&stored["run"]["status"], &stored["changes"]),
        (&json!("failed"), &problem["changes"])
    );
    assert_eq!(comparison(&app, &run["id"]).await["status"], 409);

    let shown = app.cli(&["replay", run["id"].as_str().unwrap()]).await;
    assert!(stderr(&shown).contains("busy"));
    assert!(String::from_utf8_lossy(&shown.stdout).contains("from completed to failed"));
    assert_eq!(post_to(&app, &json!({"id": "nope"}), "replay", Value::Null).await.0, 404);
}

#[tokio::test]
async fn a_replay_goes_on_when_its_client_leaves() {
    let app = TestApp::start_with(direct(), [look_up("PRD002")]).await;
    let id = id_of(&app.ask("mouse?").await);
    let (release, mut held) = (Arc::new(tokio::sync::Notify::new()), look_up("PRD001"));
    held.parts.insert(0, Part::Wait(Arc::clone(&release)));
    app.model.script([held]);
    let replays = format!("/api/runs?replayOf={id}");
    let stored = async || app.get_json(&replays).await["items"].get(0).cloned();
    let replay = tokio::select! {
        _ = app.post(&format!("/api/runs/{id}/replay")).send() => panic!("the model has not replied"),
        replay = eventually("the replay to be stored", stored) => replay,
    };
    assert_eq!(comparison(&app, &replay["id"]).await["status"], 409);

    release.notify_one();
    let ended =
        async || Some(comparison(&app, &replay["id"]).await).filter(|it| it["status"] != 409);
    let ended = eventually("the replay to end", ended).await;
    assert_eq!([&ended["run"]["status"], &ended["changes"][0]["kind"]], ["completed", "arguments"]);
}

#[tokio::test]
async fn a_question_that_was_stopped_after_its_card_is_part_of_the_thread() {
    let replies = [look_up("PRD004"), stall(), look_up("PRD004"), prose("It is in stock.")];
    let app = TestApp::start_with(Launch::default().trusting(), replies).await;
    let question = json!({"query": "monitors?", "threadId": "t"});
    let mut events = Events::of(app.query(question, "text/event-stream").await);
    events.until("ACTIVITY_SNAPSHOT").await;
    eventually("the model to begin", async || (app.model.requests().len() == 2).then_some(()))
        .await;
    drop(events);
    let stopped =
        async || app.get_json("/api/runs?status=cancelled").await["items"].get(0).cloned();
    eventually("the run to stop", stopped).await;

    app.ask(json!({"query": "when was it updated?", "threadId": "t"})).await;
    let prompt = app.model.requests()[2]["messages"].to_string();
    assert!(prompt.contains(r"monitors?\nEarlier answer: Monitor (PRD004)"), "{prompt}");
}

#[tokio::test]
async fn the_runs_command_filters_and_prints_the_confidence_that_matched() {
    let app = TestApp::start_with(direct(), [look_up("PRD002")]).await;
    let run = app.ask("any mice left?").await;
    app.ask("unmarked").await;
    post_to(&app, &run, "feedback", json!({"correct": false, "comment": "Too long."})).await;
    let listed = async |args: &[&str]| stdout(&app.cli(&[&["runs"], args].concat()).await);

    let wrong = listed(&["--wrong", "--source", "query", "--max-confidence", "0.8"]).await;
    assert!(wrong.ends_with("stated 0.80  measured -     any mice left?\n"), "{wrong}");
    assert_eq!(wrong.lines().count(), 1);
    assert!(listed(&["--source", "mcp"]).await.starts_with("No runs"));
    assert!(listed(&[&id_of(&run)]).await.contains("Too long."));
    assert!(stderr(&app.cli(&["runs", "--source", "phone"]).await).contains("`direct`"));
}

/// A wrong choice is marked, exported, failed by `eval`, mended, passed by `eval`, and replayed.
async fn mend_a_wrong_choice(launch: Launch) {
    const QUESTION: &str = "whats on the naughty step";
    let app = TestApp::start_with(launch, [look_up("tape")]).await;
    std::fs::write(app.path("stock.csv"), "sku,name,qty\nA1,Tape,20\nB2,Glue,-2\n").unwrap();
    stdout(&app.cli(&["import", "stock.csv"]).await);
    let ask = async |thread: &str| {
        app.ask(json!({"query": "how much tape", "threadId": thread})).await;
        app.ask(json!({"query": QUESTION, "threadId": thread})).await
    };
    let (run, again) = (ask("a").await, ask("b").await);
    let lesson = json!({"correct": false, "expectedTool": "listProducts", "expectedArguments": {"status": "negative"}, "comment": null});
    assert_eq!(post_to(&app, &run, "feedback", lesson.clone()).await.0, 200);
    assert_eq!(post_to(&app, &again, "feedback", json!({"correct": false})).await.0, 200);
    assert_eq!(app.get_json(&format!("/api/runs/{}/feedback", id_of(&run))).await, lesson);
    let confused = "correct=false&firstTool=getProductStockStatus&expectedTool=listProducts";
    let confused = app.get_json(&format!("/api/runs?{confused}")).await;
    assert_eq!(
        Vec::from_iter(confused["items"].as_array().unwrap().iter().map(id_of)),
        [id_of(&run)]
    );

    let suite = stdout(&app.cli(&["eval", "--export"]).await);
    std::fs::write(app.path("marked.toml"), suite).unwrap();
    let eval = async || cli_json(&app, &["eval", "marked.toml", "--catalogue", "stock.csv"]).await;
    let failing = eval().await;
    assert_eq!(failing["scores"]["rightAnswer"], json!({"count": 0, "of": 1}));
    assert_eq!(failing["cases"][0]["case"]["earlier"], json!(["how much tape"]));
    app.model.script([decision("listProducts", json!({"status": "negative"}))]);
    assert_eq!(eval().await["scores"]["rightAnswer"], json!({"count": 1, "of": 1}));

    let (replayed, kinds) = replay(&app, &run).await;
    assert_eq!(kinds, ["examples", "tool", "answer"]);
    assert!(replayed["changes"][0]["summary"].as_str().unwrap().contains(QUESTION));
    assert!(replayed["run"]["response"].as_str().unwrap().contains("Glue"), "{replayed}");
    let replays = app.get_json(&format!("/api/runs?replayOf={}", id_of(&run))).await;
    assert_eq!(comparison(&app, &replays["items"][0]["id"]).await["changes"], replayed["changes"]);
    let quality = app.get_json("/api/quality").await;
    assert_eq!([&quality["runs"], &quality["marked"], &quality["correct"]], [5, 2, 0]);
}

#[tokio::test]
async fn a_wrong_choice_is_mended_from_mark_to_replay() {
    mend_a_wrong_choice(direct()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see scripts/with-postgres.sh"]
async fn a_wrong_choice_is_mended_from_mark_to_replay_on_postgres() {
    let _shared = SERVER.read().await;
    mend_a_wrong_choice(direct().env("DATABASE_URL", &new_postgres_database().await)).await;
}

#[tokio::test]
async fn bad_feedback_is_refused_and_keeps_the_earlier_mark() {
    let app = TestApp::start_with(direct(), [look_up("PRD002")]).await;
    let run = app.ask("mouse?").await;
    let (_, marked) = post_to(&app, &run, "feedback", json!({"correct": true})).await;
    assert_eq!((&marked["id"], &marked["feedback"]["correct"]), (&run["id"], &json!(true)));
    for (body, cause) in [
        (json!({}), "correct"),
        (json!({"correct": false, "expectedTool": "guess"}), "listProducts"),
        (json!({"correct": false, "comment": "x".repeat(2001)}), "Shorten"),
    ] {
        let (status, problem) = post_to(&app, &run, "feedback", body).await;
        assert!(status == 400 && problem["detail"].as_str().unwrap().contains(cause), "{problem}");
    }
    assert_eq!(app.get_json("/api/quality").await["correct"], 1);
    let missing = post_to(&app, &json!({"id": "nope"}), "feedback", json!({"correct": true})).await;
    assert_eq!(missing.0, 404);
}

#[tokio::test]
async fn marked_runs_become_a_suite_that_fails_until_they_are_mended() {
    let app = TestApp::start_with(direct(), [look_up("PRD002")]).await;
    let comment = "a date!\n[[cases]]\u{0}";
    for (question, feedback) in [
        ("mouse \"\"\"\n?", json!({"correct": true})),
        ("when?", json!({"correct": false, "expectedTool": "getLastStockUpdate"})),
        ("laptop?", json!({"correct": false, "comment": comment})),
    ] {
        let run = app.ask(question).await;
        assert_eq!(post_to(&app, &run, "feedback", feedback).await.0, 200);
    }
    app.ask("unmarked").await;
    let quality = app.get_json("/api/quality").await;
    assert_eq!([&quality["runs"], &quality["marked"], &quality["correct"]], [4, 3, 1]);
    let confusion =
        json!({"expected": "getLastStockUpdate", "chosen": "getProductStockStatus", "count": 1});
    assert_eq!(quality["confusions"], json!([confusion]));

    let suite = app.get("/api/feedback/cases").await.text().await.unwrap();
    assert_eq!(suite, stdout(&app.cli(&["eval", "--export"]).await));
    std::fs::write(app.path("marked.toml"), suite).unwrap();
    let right =
        async || cli_json(&app, &["eval", "marked.toml"]).await["scores"]["rightAnswer"].take();
    assert_eq!(right().await, json!({"count": 1, "of": 3}));
    let date = decision("getLastStockUpdate", json!({"productId": "PRD002"}));
    app.model.script([look_up("PRD001"), date, look_up("PRD002")]);
    assert_eq!(right().await, json!({"count": 3, "of": 3}));
    assert_eq!(app.get_json("/api/quality").await["runs"], 4);
}

#[tokio::test]
async fn a_suite_without_a_catalogue_runs_on_a_copy_of_the_stock() {
    let app = with_suite([look_up("tape")]).await;
    stdout(&app.cli(&["import", "stock.csv"]).await);
    std::fs::write(app.path("suite.toml"), SUITE.replace("catalogue =", "#")).unwrap();
    stdout(&app.cli(&["eval", "suite.toml", "--split", "dev", "--min-right", "1"]).await);
    let answer = cli_json(&app, &["ask", "tape?"]).await["response"].take();
    assert!(answer.as_str().unwrap().contains("20 left"), "{answer}");
}

#[tokio::test]
async fn eval_reports_compares_and_fails_under_its_threshold() {
    let app = with_suite([look_up("tape")]).await;
    let first = app.cli(&["eval", "suite.toml", "--save", "a.json", "--min-right", "0.6"]).await;
    assert!(stderr(&first).contains("1 of 2 answers are right"));
    let report = String::from_utf8_lossy(&first.stdout);
    for part in ["\"a poem please\"", "expected decline", "getProductStockStatus for decline"] {
        assert!(report.contains(part), "{report}");
    }
    let scores = stdout(&app.cli(&["eval", "suite.toml", "--scores-only"]).await);
    assert!(scores.contains("1 of 2 (50%)") && !scores.contains("poem"), "{scores}");

    app.model.script([look_up("tape"), decision("decline", json!({}))]);
    let second = cli_json(&app, &["eval", "suite.toml", "--compare", "a.json"]).await;
    assert_eq!(second["comparison"]["fixed"], json!(["a poem please"]));
    assert_eq!(second["scores"]["outputTokens"], 40);
    assert_eq!(app.model.warm_ups().len(), 3);
    assert!(!app.path("test.db").exists());
}

#[tokio::test]
async fn each_built_in_split_is_asked_about_its_own_shop() {
    let app = with_suite([decision("getInventorySummary", json!({}))]).await;
    let report = cli_json(&app, &["eval", "--only", "totals/count"]).await;
    for (split, cases) in [("dev", 3), ("test", 1)] {
        assert_eq!(report["bySplit"][split]["rightAnswer"], json!({"count": cases, "of": cases}));
    }
    assert!(report["warmUpSeconds"].as_f64().unwrap() > 0.0 && report["setup"].is_object());

    let own =
        "catalogue = 'built-in'\nsplit = 'test'\ncases = [{ question = 'all?', holds = [59] }]";
    std::fs::write(app.path("own.toml"), own).unwrap();
    stdout(&app.cli(&["eval", "own.toml", "--min-right", "1"]).await);
}

#[tokio::test]
async fn scores_only_prints_no_question_even_of_a_faulty_suite() {
    let app = with_suite([look_up("tape")]).await;
    std::fs::write(app.path("tool.toml"), SUITE.replace("decline", "declin")).unwrap();
    std::fs::write(app.path("quote.toml"), SUITE.replace("please\"", "please")).unwrap();
    for (suite, part) in [
        ("suite.toml", "Wrong with no doubt shown"),
        ("tool.toml", "In case 2"),
        ("quote.toml", "without --scores-only"),
    ] {
        let output = app.cli(&["eval", suite, "--scores-only"]).await;
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(part) && !said.contains("poem"), "{said}");
    }
}

#[tokio::test]
async fn eval_stops_at_once_with_the_cause() {
    let app = with_suite([refusal(404, "model not found")]).await;
    std::fs::write(app.path("typo.toml"), SUITE.replace("decline", "declin")).unwrap();
    for (args, cause) in [
        (&["typo.toml"][..], "no tool \"declin\""),
        (&["absent.toml"], "absent.toml"),
        (&["suite.toml", "--catalogue", "absent.csv"], "absent.csv"),
        (&["suite.toml", "--only", "glue"], "No case"),
        (&["suite.toml", "--compare", "stock.csv"], "eval --save"),
        (&["suite.toml", "--save", "absent/a.json"], "--save"),
        (&["suite.toml", "--min-right", "85"], "0 to 1"),
        (&[], "ollama pull"),
    ] {
        let said = stderr(&app.cli(&[&["eval"], args].concat()).await);
        assert!(said.contains(cause), "{said}");
    }
    assert_eq!(app.model.requests().len(), 1);
}
