mod built_in;
mod changes;
mod figures;
mod grounding;
mod judging;
mod scripted;

use serde_json::{Value, json};

use crate::runs::{Decision, Outcome, Run, RunStatus};

fn call(tool: &str, arguments: Value, result: Value) -> Decision {
    Decision { tool: tool.into(), arguments, result, outcome: Outcome::Ok, ..Decision::default() }
}

fn plain_call(tool: &str) -> Decision {
    call(tool, json!({}), json!({}))
}

fn run(decisions: Vec<Decision>, response: &str) -> Run {
    Run { decisions, response: response.into(), status: RunStatus::Completed, ..Run::default() }
}
