//! The debugging loop: score a suite of questions, compare a run with its replay, learn from feedback.

mod audit;
mod calibration;
mod changes;
mod compare;
mod export;
mod judge;
mod marked;
mod pairing;
mod phrase;
mod quality;
mod replay;
mod report;
mod runner;
mod scores;
mod setup_changes;
mod suite;
#[cfg(test)]
mod tests;

pub use calibration::Calibration;
pub use compare::Comparison;
pub use export::export_marked_runs;
pub use judge::CaseResult;
pub use quality::Quality;
pub use replay::Replay;
pub use report::Report;
pub use runner::Evaluation;
pub use scores::{Scores, Share};
pub use suite::{Catalogue, Split, Suite};

use crate::app::App;
use crate::text::shorten;

/// The error lists the tools that there are.
pub fn require_tool(app: &App, name: &str) -> Result<(), String> {
    let tools: Vec<_> = app.agent().definitions().into_iter().map(|tool| tool.name).collect();
    if tools.iter().any(|tool| tool == name) {
        return Ok(());
    }
    Err(format!("There is no tool \"{}\". The tools are {}.", shorten(name, 60), tools.join(", ")))
}
