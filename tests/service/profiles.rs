//! How the model is asked, by profile and by tool mode.

use serde_json::json;

use crate::support::*;

const QUESTION: &str = "What is the stock status of product PRD002?";

#[tokio::test]
async fn the_small_profile_has_short_keys_which_are_stored_under_their_own_names() {
    let call = json!({"why": "One product.", "tool": "getProductStockStatus", "arguments": {"productId": "PRD002"}, "sure": 0.7, "notes": ["PRD002"]});
    let launch = Launch::args(&["--answers", "direct", "--model", "smollm2-1.7b"]);
    let app = TestApp::start_with(launch, [prose(&call.to_string())]).await;
    let run = app.ask(QUESTION).await;
    let insight = json!({"reasoningExplanation": "One product.", "confidence": 0.7, "contextualNotes": ["PRD002"]});
    assert_eq!([&run["thinking"], &run["setup"]["profile"]], [&insight, &json!("small")]);
    let reason = &app.model.requests()[0]["format"]["anyOf"][0]["properties"]["why"]["pattern"];
    assert!(reason.as_str().unwrap().contains("|stock status|"), "{reason}");
    let required = &app.model.requests()[0]["format"]["anyOf"][0]["required"];
    assert_eq!(*required, json!(["why", "tool", "arguments", "sure", "notes"]));
}

#[tokio::test]
async fn a_native_turn_has_examples_and_without_a_call_is_asked_again_under_the_grammar() {
    let launch = Launch::args(&["--answers", "direct", "--tool-mode", "native"]);
    let app =
        TestApp::start_with(launch, [prose("I would look that up."), look_up("PRD002")]).await;
    let run = app.ask(QUESTION).await;
    assert_eq!(run["response"], MOUSE);
    assert_eq!(each(&run, "outcome"), ["rejected", "ok"]);
    assert_eq!(run["decisions"][0]["rawCall"], "I would look that up.");
    let [native, again] = [0, 1].map(|at| app.model.requests()[at].clone());
    assert!(native["format"].is_null() && again["format"].is_object());
    assert!(native["messages"][1].to_string().contains("reasoningExplanation"));
    assert_eq!(
        [&native["tools"], &native["messages"][0]],
        [&again["tools"], &again["messages"][0]]
    );
}
