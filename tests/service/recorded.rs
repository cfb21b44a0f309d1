//! Replies recorded from Ollama 0.24.0 and SmolLM2-1.7B with `RUST_LOG=inventory_agent=debug`.

use serde_json::json;

use crate::support::*;

/// In pieces that end in the middle of lines.
fn recording(traffic: &str) -> Reply {
    reply(traffic.as_bytes().chunks(97).map(|piece| Part::Bytes(piece.to_vec())))
}

#[tokio::test]
async fn a_real_constrained_run_gives_its_decision_its_probability_and_a_verified_answer() {
    let decision = recording(include_str!("../fixtures/ollama/decision.ndjson"));
    let answer = recording(include_str!("../fixtures/ollama/answer.ndjson"));
    let app = TestApp::start([decision, answer]).await;
    let run = app.ask("What is the stock status of product PRD002?").await;

    let said = "The stock status of the product PRD002 is Low Stock: 4 left, reorder point 20.";
    assert_eq!([&run["response"], &run["grounding"]["status"]], [said, "verified"]);
    let decision = &run["decisions"][0];
    assert_eq!(decision["arguments"], json!({"productId": "PRD002"}));
    assert_eq!((&decision["confidence"], &decision["repairs"]), (&json!(0.9), &json!([])));
    assert_eq!(format!("{:.2}", decision["measuredConfidence"].as_f64().unwrap()), "0.99");
}
