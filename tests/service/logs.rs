use serde_json::{Value, json};

use crate::support::*;

fn call_with(fields: Value) -> Reply {
    reply([native_call("getProductStockStatus", explained(fields)), done()])
}

#[tokio::test]
async fn the_text_log_gives_the_decision_line_by_line_with_the_run_id() {
    let call = call_with(
        json!({"productId": "PRD002", "confidence": 0.3, "contextualNotes": ["one", "two"]}),
    );
    let app = TestApp::start_with(Launch::default().trusting(), [call, prose("It is low.")]).await;
    let id = app.ask("Is \"PRD002\" low?").await["id"].as_str().unwrap().to_owned();
    let log = app.log();
    let mut lines = log.lines().filter(|line| line.contains(&id));
    for (level, message) in [
        ("INFO", "User query: Is \"PRD002\" low?"),
        ("INFO", "Tool Selected: getProductStockStatus"),
        ("INFO", "Reasoning: They ask about one product."),
        ("WARN", "Confidence: 0.3"),
        ("INFO", "Memory Note: one"),
        ("INFO", "Memory Note: two"),
    ] {
        let line = lines.next().unwrap();
        assert!(line.contains(level) && line.ends_with(message), "{line}");
    }
    assert!(lines.any(|line| line.contains("Outcome: ok")));
}

#[tokio::test]
async fn the_json_log_gives_one_object_for_each_decision() {
    let launch = Launch::args(&["--log-format", "json"]);
    let app = TestApp::start_with(launch, [look_up("PRD002"), prose("It is low.")]).await;
    let run = app.ask("PRD002?").await;
    let lines: Vec<Value> =
        app.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let decisions: Vec<_> =
        lines.iter().filter(|line| line.to_string().contains("They ask about")).collect();
    let [decision] = decisions[..] else { panic!("{lines:?}") };
    assert_eq!(decision["runId"], run["id"]);
    for field in ["tool", "arguments", "confidence", "contextualNotes", "outcome"] {
        assert_eq!(decision[field], run["decisions"][0][field], "{field}");
    }
}

#[tokio::test]
async fn no_text_can_forge_a_line_or_drive_the_terminal_even_at_debug_level() {
    let forged = "x\nFORGED\r\x1b[31m\u{9b}\u{2028}";
    for format in ["text", "json"] {
        let launch = Launch::args(&["--log-format", format]).env("RUST_LOG", "debug");
        let bad_tool = reply([native_call(forged, json!({forged: forged})), done()]);
        let call = call_with(
            json!({"productId": forged, "reasoningExplanation": forged, "contextualNotes": [forged]}),
        );
        let app = TestApp::start_with(launch, [bad_tool, call, prose(forged)]).await;
        app.ask(forged).await;
        let log = app.log();
        assert!(log.contains("Model request: ") && log.contains("Model reply: "));
        assert!(
            !log.contains("\nFORGED") && !log.contains(['\r', '\x1b', '\u{9b}', '\u{2028}']),
            "{log}"
        );
    }
}
