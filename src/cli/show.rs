//! Runs and decisions as a terminal shows them.

use std::io::Write;

use crate::explain::log::probabilities;
use crate::runs::{Decision, GroundingStatus, Proposal, Run};
use crate::text::{json_for_terminal, printable, printable_lines};

pub fn json(value: &impl serde::Serialize) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{}", json_for_terminal(&serde_json::to_string_pretty(value)?))
}

fn field(label: &str, value: &str) -> String {
    format!("  {label:<15}{}\n", printable(value))
}

/// The call, and what the model stated about it.
pub fn insight(decision: &Decision) -> String {
    let mut text = format!("{}\n", printable(&format!("{} {}", decision.tool, decision.arguments)));
    text.extend(decision.reasoning_explanation.iter().map(|reason| field("Stated reason", reason)));
    if let Some(stated) = decision.confidence {
        let measured = decision
            .measured_confidence
            .map(|p| format!(", measured {}", probabilities(p, decision)));
        text += &field("Confidence", &format!("stated {stated}{}", measured.unwrap_or_default()));
    }
    text.extend(decision.contextual_notes.iter().map(|note| field("Note", note)));
    text.extend(decision.examples_shown.iter().map(|it| field("Example shown", &it.question)));
    text.extend(decision.signals.iter().map(|signal| field("Doubted", &signal.detail)));
    text.extend(decision.repairs.iter().map(|repair| field("Repaired", repair)));
    text.extend(decision.unsupported_in_reason.iter().map(|claim| field("Not looked up", claim)));
    text
}

pub fn outcome(decision: &Decision) -> String {
    let cause = decision.error.as_ref().map(|error| format!(": {error}")).unwrap_or_default();
    field("Outcome", &format!("{}{cause}", decision.outcome.as_str()))
}

/// A line about a replaced answer, or nothing.
pub fn grounding(run: &Run) -> String {
    if run.grounding.status != GroundingStatus::Replaced {
        return String::new();
    }
    let claims: Vec<_> =
        run.grounding.unsupported.iter().map(|claim| printable(&claim.text)).collect();
    format!("The model's draft was replaced. No result supports: {}\n", claims.join("; "))
}

pub fn proposal(Proposal { id, status, summary, .. }: &Proposal) -> String {
    format!("{id}  {:<8}  {}\n", status.as_str(), printable(summary))
}

pub fn run(run: &Run) -> String {
    let mut text = format!("Run {}\n", run.id);
    text += &field("Question", &run.query);
    text += &field("Status", &format!("{} in {:.1} s", run.status.as_str(), run.duration_ms / 1e3));
    text += &field("Model", &run.model);
    text += &field("Thread", &run.thread_id);
    for decision in &run.decisions {
        text += &format!("\n{}{}", insight(decision), outcome(decision));
    }
    text.extend(run.proposals.iter().map(|it| format!("\nProposal {}", proposal(it))));
    let ending = run.error.as_ref().map_or(&run.response, |failure| &failure.detail);
    format!("{text}\n{}\n{}", printable_lines(ending), grounding(run))
}
