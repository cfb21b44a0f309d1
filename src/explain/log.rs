//! The decision log: several lines for people, or one object for programs.

use tracing::{Level, error, event, info, warn};

use crate::runs::{Decision, GroundingStatus, Outcome, Run, RunSource};
use crate::text::{printable, shorten};

/// The text format shows events of this target, and the JSON format hides them.
pub const LINES: &str = "inventory_agent::decision";
/// The other way round. Its `decision` field holds JSON.
pub const RECORDS: &str = "inventory_agent::decision_record";

pub fn question(run: &Run) {
    match run.source {
        RunSource::Query | RunSource::Import => info!("User query: {}", printable(&run.query)),
        RunSource::Mcp => info!("Call over MCP: {}", printable(&run.query)),
        RunSource::Direct => info!("Call over HTTP: {}", printable(&run.query)),
    }
}

/// Logged before the tool runs.
pub fn insight(decision: &Decision, low_confidence: f64) {
    info!(target: LINES, "Tool Selected: {}", decision.tool);
    let reason = decision.reasoning_explanation.as_deref().unwrap_or_default();
    info!(target: LINES, "Reasoning: {}", printable(reason));
    let stated = decision.confidence.unwrap_or_default();
    if stated < low_confidence {
        warn!(target: LINES, "Confidence: {stated}");
    } else {
        info!(target: LINES, "Confidence: {stated}");
    }
    for note in &decision.contextual_notes {
        info!(target: LINES, "Memory Note: {}", printable(note));
    }
    match decision.measured_confidence {
        Some(measured) if measured < low_confidence => {
            warn!(target: LINES, "Measured probability: {}", probabilities(measured, decision));
        }
        Some(measured) => {
            info!(target: LINES, "Measured probability: {}", probabilities(measured, decision));
        }
        None => {}
    }
    if !decision.tools_offered.is_empty() {
        info!(target: LINES, "Tools picked for the question: {}", decision.tools_offered.join(", "));
    }
    if !decision.examples_shown.is_empty() {
        let questions: Vec<_> = decision.examples_shown.iter().map(|it| &*it.question).collect();
        info!(target: LINES, "Examples shown: {}", printable(&questions.join(" | ")));
    }
    signals(decision);
    for repair in &decision.repairs {
        info!(target: LINES, "Repaired: {}", printable(repair));
    }
    for claim in &decision.unsupported_in_reason {
        warn!(target: LINES, "The stated reason asserts, before any look-up: {}", printable(claim));
    }
    info!(target: LINES, "Arguments: {}", printable(&decision.arguments.to_string()));
}

fn signals(decision: &Decision) {
    for signal in &decision.signals {
        warn!(target: LINES, "Sign of a misreading: {}", printable(&signal.detail));
    }
}

/// As in "0.63 (runners-up: listProducts 0.30)".
pub fn probabilities(measured: f64, decision: &Decision) -> String {
    let rivals = decision.alternatives.iter().filter(|rival| rival.probability >= 0.005).take(2);
    let rivals: Vec<_> = rivals.map(|r| format!("{} {:.2}", r.tool, r.probability)).collect();
    match rivals.as_slice() {
        [] => format!("{measured:.2}"),
        _ => format!("{measured:.2} (runners-up: {})", rivals.join(", ")),
    }
}

pub fn outcome(decision: &Decision, low_confidence: f64) {
    let error = printable(decision.error.as_deref().unwrap_or_default());
    if decision.outcome == Outcome::Rejected {
        signals(decision);
    }
    match decision.outcome {
        Outcome::Ok => info!(target: LINES, "Outcome: ok in {} ms", decision.duration_ms),
        Outcome::Error => info!(target: LINES, "Outcome: error: {error}"),
        Outcome::Rejected => warn!(
            target: LINES,
            "Outcome: rejected: {error} The call was: {}",
            printable(&shorten(&decision.raw_call, 500))
        ),
    }
    let record = || {
        let summary = Decision { result: serde_json::Value::Null, card: None, ..decision.clone() };
        serde_json::to_string(&summary).unwrap_or_default()
    };
    let mut confidences = [decision.confidence, decision.measured_confidence].into_iter().flatten();
    if decision.outcome == Outcome::Rejected || confidences.any(|value| value < low_confidence) {
        event!(target: RECORDS, Level::WARN, decision = record(), "Decision");
    } else {
        event!(target: RECORDS, Level::INFO, decision = record(), "Decision");
    }
}

pub fn ending(run: &Run) {
    if run.grounding.status == GroundingStatus::Replaced {
        let claims: Vec<_> = run.grounding.unsupported.iter().map(|c| c.text.as_str()).collect();
        warn!("Answer replaced; no result supports: {}", printable(&claims.join("; ")));
    }
    if let Some(doubt) = &run.doubt {
        warn!("Doubt: {}", printable(&doubt.message));
    }
    match (run.answer(), &run.error) {
        (Ok(answer), _) => info!("Answer: {}", printable(answer)),
        (Err(detail), Some(_)) => error!("Run failed: {}", printable(detail)),
        (Err(status), None) => info!("Run {status}"),
    }
}
