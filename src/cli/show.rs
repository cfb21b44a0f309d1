//! Runs and decisions as a terminal shows them.

use std::io::Write;

use crate::explain::log::probabilities;
use crate::runs::{Decision, GroundingStatus, Proposal, Run, RunSource, RunStatus};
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

fn status(run: &Run) -> String {
    let status = run.status.as_str();
    match run.status {
        // A run is timed when it ends, and these never did.
        RunStatus::Running | RunStatus::Interrupted => status.to_owned(),
        _ => format!("{status} in {:.1} s", run.duration_ms / 1e3),
    }
}

pub fn run(run: &Run) -> String {
    let mut text = format!("Run {}\n", run.id);
    let (asked, source, asker) = match run.source {
        RunSource::Query => ("Question", "a question", "Model"),
        RunSource::Import => ("Question", "an import", "Model"),
        RunSource::Mcp => ("Call", "an MCP client", "Client"),
        RunSource::Direct => ("Call", "a direct call", "Client"),
    };
    text += &field(asked, &run.query);
    text += &field("Source", source);
    text += &field("Status", &status(run));
    if !run.model.is_empty() {
        text += &field(asker, &run.model);
    }
    text += &field("Thread", &run.thread_id);
    text.extend(run.replay_of.iter().map(|original| field("Replay of", original)));
    if let Some(mark) = &run.feedback {
        text += &field("Marked", if mark.correct { "right" } else { "wrong" });
        text.extend(mark.expected_tool.iter().map(|tool| field("Expected tool", tool)));
        text.extend(mark.comment.iter().map(|comment| field("Comment", comment)));
    }
    for decision in &run.decisions {
        text += &format!("\n{}{}", insight(decision), outcome(decision));
    }
    text.extend(run.proposals.iter().map(|it| format!("\nProposal {}", proposal(it))));
    let ending = run.error.as_ref().map_or(&run.response, |failure| &failure.detail);
    format!("{text}\n{}\n{}", printable_lines(ending), grounding(run))
}
