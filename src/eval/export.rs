//! Marked runs as a suite, so that a mended mistake stays mended.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Map, Value};

use super::judge::CaseResult;
use super::marked::{recent_runs, with_feedback};
use super::phrase::Fact;
use super::suite::{Call, Case};
use crate::app::App;
use crate::db::DbError;
use crate::runs::{Feedback, Run};
use crate::text::printable;

const HEADING: &str = "\
# Runs that were marked right or wrong. Run them with: inventory-agent eval THIS_FILE
# They are asked about a copy of the current stock, unless you add: catalogue = \"stock.csv\"
";
const ONLY_WORDING: &str = "\
# The call was right and the answer wrong, so any rewording passes. Add what the answer needs as: holds = [...]
";

#[derive(Serialize)]
struct Entry<'a> {
    cases: [&'a Case; 1],
}

#[derive(Clone, Copy)]
pub(super) struct Mark<'a> {
    pub run: &'a Run,
    pub feedback: &'a Feedback,
}

/// TOML, newest first. The marks on one question, after the same earlier ones, make one case.
pub async fn export_marked_runs(app: &App) -> Result<String, DbError> {
    let runs = recent_runs(&app.runs, true).await?;
    let (mut questions, mut places) = (Vec::<(Vec<String>, Vec<Mark>)>::new(), HashMap::new());
    for (run, feedback) in with_feedback(&runs) {
        let earlier = Vec::from_iter(app.history_of(run).await?.into_iter().map(|run| run.query));
        let place = *places.entry((earlier.clone(), &run.query)).or_insert_with(|| {
            questions.push((earlier, Vec::new()));
            questions.len() - 1
        });
        questions[place].1.push(Mark { run, feedback });
    }
    let entries = questions
        .into_iter()
        .map(|(earlier, marks)| entry(&Case { earlier, ..case(&marks) }, &marks));
    Ok(entries.fold(HEADING.to_owned(), |text, entry| text + &entry))
}

/// `marks` are on runs of one question, newest first. Where two contradict each other, the newer stands.
pub(super) fn case(marks: &[Mark]) -> Case {
    let mut case = expected_call(marks);
    let has_wrong = marks.iter().any(|mark| !mark.feedback.correct);
    case.kind = if has_wrong { "marked-wrong" } else { "marked-right" }.to_owned();
    case.question = marks.first().map(|mark| mark.run.query.clone()).unwrap_or_default();
    for (index, wrong) in marks.iter().enumerate() {
        if wrong.feedback.correct || !wrong.passes(&case) {
            continue;
        }
        let mut stricter = case.clone();
        stricter.lacks.extend(Fact::try_from(Value::from(wrong.run.findings())));
        // Forbid the call too, or a rewording of the same mistake would pass. Not if a mark expects
        // it.
        if !case.doubt && !marks.iter().any(|mark| mark.expects_the_call_of(wrong.run)) {
            let calls = wrong.run.accepted().map(Call::of);
            stricter.wrong_calls.get_or_insert_default().extend(calls);
        }
        let mut newer_right = marks[..index].iter().filter(|mark| mark.feedback.correct);
        if newer_right.all(|mark| mark.passes(&stricter) || !mark.passes(&case)) {
            case = stricter;
        }
    }
    case
}

/// A case with the tools, arguments and doubt that the marks ask for.
fn expected_call(marks: &[Mark]) -> Case {
    let (mut case, mut refused) = (Case::default(), Vec::new());
    for mark in marks {
        let Some(tool) = mark.tool() else {
            let rightly_asked_back = mark.feedback.correct && mark.run.doubt.is_some();
            case.doubt |= rightly_asked_back && case.tools.is_empty();
            continue;
        };
        if !refused.contains(&tool) && !case.tools.iter().any(|it| it == tool) {
            case.tools.push(tool.to_owned());
        }
        refused.extend(mark.called().filter(|called| *called != tool));
    }
    let first_tool = case.tools.first().map(String::as_str);
    let mut of_first_tool = marks.iter().filter(|mark| mark.tool() == first_tool);
    case.arguments = of_first_tool.find_map(Mark::arguments).unwrap_or_default();
    case
}

impl Mark<'_> {
    fn called(&self) -> Option<&str> {
        self.run.accepted().next().map(|call| call.tool.as_str())
    }

    /// The tool that should be called, where the mark tells.
    fn tool(&self) -> Option<&str> {
        let Feedback { correct, expected_tool, expected_arguments, .. } = self.feedback;
        if *correct {
            return self.called();
        }
        // Arguments without a tool are for the one that was called.
        expected_tool.as_deref().or(self.called().filter(|_| expected_arguments.is_some()))
    }

    /// The arguments that it should be given, where the mark tells.
    fn arguments(&self) -> Option<Map<String, Value>> {
        let own = self.run.accepted().next().filter(|_| self.feedback.correct);
        let expected = self.feedback.expected_arguments.as_ref().map(Call::without_nulls);
        expected.or(own.map(|call| Call::of(call).arguments))
    }

    fn expects_the_call_of(&self, run: &Run) -> bool {
        run.accepted().next().map(Call::of).is_some_and(|call| {
            self.tool() == Some(&call.tool) && self.arguments() == Some(call.arguments)
        })
    }

    fn passes(&self, case: &Case) -> bool {
        CaseResult::judge(case.clone(), self.run.clone(), &[]).right_answer
    }
}

fn entry(case: &Case, marks: &[Mark]) -> String {
    let mut text = "\n".to_owned();
    for Mark { run, feedback } in marks {
        let verdict = if feedback.correct { "right" } else { "wrong" };
        let expected = feedback.expected_tool.as_ref().map(|tool| format!(", expected {tool}"));
        let comment = feedback.comment.as_ref().map(|comment| format!(": {comment}"));
        let remarks = expected.unwrap_or_default() + &comment.unwrap_or_default();
        text += &format!("# Run {}, {verdict}{}\n", run.id, printable(&remarks));
    }
    if !case.lacks.is_empty() && case.wrong_calls.is_none() {
        text += ONLY_WORDING;
    }
    let table = toml::to_string(&Entry { cases: [case] });
    text + &table.unwrap_or_else(|error| format!("# Left out: {}\n", printable(&error.to_string())))
}
