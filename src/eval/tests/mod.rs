mod built_in;
mod changes;
mod doubt;
mod figures;
mod grounding;
mod judging;
mod marks;
mod scripted;

use std::path::Path;

use serde_json::{Value, json};

use crate::eval::{CaseResult, Suite};
use crate::runs::{Decision, Doubt, DoubtOption, Outcome, Run, RunStatus};

fn call(tool: &str, arguments: Value, result: Value) -> Decision {
    Decision { tool: tool.into(), arguments, result, outcome: Outcome::Ok, ..Decision::default() }
}

fn plain_call(tool: &str) -> Decision {
    call(tool, json!({}), json!({}))
}

fn run(decisions: Vec<Decision>, response: &str) -> Run {
    Run { decisions, response: response.into(), status: RunStatus::Completed, ..Run::default() }
}

/// The run, ending in doubt that offers these questions.
fn doubting(run: Run, queries: &[&str]) -> Run {
    let option = |query: &&str| DoubtOption { label: "This".into(), query: (*query).into() };
    let options = queries.iter().map(option).collect();
    let doubt = Doubt { message: "I may have misread that.".into(), options };
    Run { response: format!("{}\n\n{}", run.response, doubt.in_words()), doubt: Some(doubt), ..run }
}

fn judge(case: &str, run: Run) -> CaseResult {
    let suite = Suite::parse(&format!("[[cases]]\nquestion = 'q'\n{case}"), Path::new(""));
    CaseResult::judge(suite.unwrap().cases.remove(0), run, &[])
}
