//! Marked runs as a suite, so that a mended mistake stays mended.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value;

use super::judge::CaseResult;
use super::marked::{recent_runs, with_feedback};
use super::phrase::Fact;
use super::suite::Case;
use crate::app::App;
use crate::db::DbError;
use crate::runs::{Feedback, Run};
use crate::text::printable;

const HEADING: &str = "\
# Runs that were marked right or wrong. Run them with: inventory-agent eval THIS_FILE
# They are asked about a copy of the current stock, unless you add: catalogue = \"stock.csv\"
";

#[derive(Serialize)]
struct Entry {
    cases: [Case; 1],
}

/// TOML, newest first. Of a question that was marked twice, the newer run stands.
pub async fn export_marked_runs(app: &App) -> Result<String, DbError> {
    let runs = recent_runs(&app.runs, Some(true)).await?;
    let (mut text, mut seen) = (HEADING.to_owned(), HashSet::new());
    for (run, feedback) in with_feedback(&runs) {
        let Run { thread_id, id, .. } = app.origin(run).await?;
        let history = app.runs.history(&thread_id, &id, app.config.agent.history_turns).await?;
        let earlier: Vec<_> = history.into_iter().map(|run| run.query).collect();
        if seen.insert((earlier.clone(), &run.query)) {
            text += &entry(Case { earlier, ..case(run, feedback) }, run, feedback);
        }
    }
    Ok(text)
}

pub(super) fn case(run: &Run, feedback: &Feedback) -> Case {
    let mut case = Case { question: run.query.clone(), ..Case::default() };
    let first = run.accepted().next();
    let called = first.map(|call| call.tool.clone());
    let mut arguments = feedback.expected_arguments.clone();
    if feedback.correct {
        case.kind = "marked-right".to_owned();
        case.tools.extend(called);
        case.doubt = first.is_none() && run.doubt.is_some();
        arguments = arguments.or_else(|| first?.arguments.as_object().cloned());
    } else {
        case.kind = "marked-wrong".to_owned();
        // Arguments without a tool are for the one that was called.
        case.tools
            .extend(feedback.expected_tool.clone().or(called.filter(|_| arguments.is_some())));
    }
    case.arguments = arguments.unwrap_or_default();
    // TOML has no null.
    case.arguments.retain(|_, value| !value.is_null());
    // Unless the call was to blame, all that is known is that this answer must not come again.
    if !feedback.correct && CaseResult::judge(case.clone(), run.clone(), &[]).right_answer {
        case.lacks.extend(Fact::try_from(Value::from(run.findings())));
    }
    case
}

fn entry(case: Case, run: &Run, feedback: &Feedback) -> String {
    let comment = feedback.comment.as_ref().map(|comment| format!(": {comment}"));
    let note = format!("Run {}{}", run.id, comment.unwrap_or_default());
    let table = toml::to_string(&Entry { cases: [case] });
    let table =
        table.unwrap_or_else(|error| format!("# Left out: {}\n", printable(&error.to_string())));
    format!("\n# {}\n{table}", printable(&note))
}
