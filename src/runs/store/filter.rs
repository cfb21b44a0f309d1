//! Which runs a list holds. SQL narrows them down, and each run's own record has the last word.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::runs::writer::{search_key, searched_text, source_key};
use crate::runs::{Decision, Run, RunSource, RunStatus};

/// A tool that is less probable than this was no real rival.
const LEAST_RUNNER_UP: f64 = 0.01;
/// SQLite limits the depth of a condition and the length of a pattern.
const MOST_TERMS_IN_SQL: usize = 16;
const LONGEST_TERM_IN_SQL: usize = 200;

/// Hops along the index from each distinct list of tools to the next, without reading the runs between.
const WITH_TOOL: &str = "tools IN (WITH RECURSIVE lists (list) AS (
        SELECT MIN(tools) FROM runs UNION ALL
        SELECT (SELECT MIN(tools) FROM runs WHERE tools > list) FROM lists WHERE list IS NOT NULL
    ) SELECT list FROM lists WHERE list LIKE ? ESCAPE '!')";

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RunFilter {
    /// Runs that called this tool.
    pub tool: Option<String>,
    /// Runs whose first executed call was to this tool.
    pub first_tool: Option<String>,
    /// Runs whose first executed call had this tool as its best rival, at 1% or more.
    pub runner_up: Option<String>,
    pub status: Option<RunStatus>,
    pub source: Option<RunSource>,
    pub thread_id: Option<String>,
    /// The replays of the run with this id.
    pub replay_of: Option<String>,
    /// Runs with a decision whose stated or measured confidence is at most this. With `tool`, a decision for that tool.
    pub max_confidence: Option<f64>,
    /// Words that are all in the question or the answer, in any order. Double quotes keep a phrase together.
    pub q: Option<String>,
    /// Runs with, or without, a rejected call.
    pub rejected: Option<bool>,
    /// Runs whose draft answer was, or was not, replaced.
    pub replaced: Option<bool>,
    /// Runs with, or without, feedback.
    pub marked: Option<bool>,
    /// Runs that are marked right, or wrong.
    pub correct: Option<bool>,
    /// Runs whose mark expects this tool.
    pub expected_tool: Option<String>,
    /// The `next` of the page before.
    #[serde(alias = "next")]
    pub cursor: Option<String>,
    /// Runs on a page: 50 unless set, and 200 at most.
    pub limit: Option<u32>,
}

impl RunFilter {
    /// An SQL condition that every matching run meets, and the texts to bind to it.
    pub(super) fn condition(&self) -> (String, Vec<String>) {
        let tools = [&self.tool, &self.first_tool].into_iter().filter_map(given);
        let tools = tools.map(|tool| (WITH_TOOL, containing(&format!(",{tool},"))));
        let terms = self.terms().into_iter().take(MOST_TERMS_IN_SQL);
        let terms = terms.map(|term| ("search LIKE ? ESCAPE '!'", containing(&term)));
        // A condition on `replay_of`, `status` or `source` repeats its partial index's, so that SQLite uses it.
        let keys = [
            ("thread_id = ?", &self.thread_id),
            ("replay_of <> '' AND replay_of = ?", &self.replay_of),
            ("id < ?", &self.cursor),
        ];
        let keys = keys
            .into_iter()
            .filter_map(|(clause, key)| Some((clause, given(key)?.replace('\0', " "))));

        let (mut clauses, mut values) = (vec!["TRUE".to_owned()], Vec::new());
        for (clause, value) in tools.chain(terms).chain(keys) {
            values.push(value);
            clauses.push(clause.replace('?', &format!("${}", values.len())));
        }
        clauses.extend(self.status.map(|status| match status {
            RunStatus::Completed => "status = 'completed'".to_owned(),
            other => format!("status <> 'completed' AND status = '{}'", other.as_str()),
        }));
        clauses.extend(self.source.map(|source| match source {
            RunSource::Query => "source = 'query'".to_owned(),
            other => format!("source <> 'query' AND source = '{}'", source_key(other)),
        }));
        clauses.extend(self.max_confidence.map(|most| match most {
            0.0.. => at_most_confident(most.clamp(1e-12, 1.0)),
            _ => "FALSE".to_owned(),
        }));
        clauses.extend(self.rejected.map(|rejected| format!("rejected = {}", u8::from(rejected))));
        clauses.extend(self.replaced.map(|replaced| format!("replaced = {}", u8::from(replaced))));
        let marked = self.marked.into_iter().chain(given(&self.expected_tool).map(|_| true));
        clauses.extend(marked.map(|marked| {
            format!("id {} (SELECT run_id FROM feedback)", if marked { "IN" } else { "NOT IN" })
        }));
        clauses.extend(self.correct.map(marked_as));
        (clauses.join(" AND "), values)
    }

    /// Whether a run that meets [`Self::condition`] also meets what the columns cannot tell.
    pub(super) fn accepts(&self, run: &Run) -> bool {
        let first = run.accepted().next();
        let expected = run.feedback.as_ref().and_then(|mark| mark.expected_tool.as_deref());
        let terms = self.terms();
        let text = if terms.is_empty() { String::new() } else { searched_text(run) };
        is_wanted(&self.first_tool, first.map(|call| call.tool.as_str()))
            && is_wanted(&self.runner_up, first.and_then(Decision::runner_up))
            && is_wanted(&self.expected_tool, expected)
            && terms.iter().all(|term| text.contains(term))
            && self.max_confidence.is_none_or(|most| {
                self.least_confident(run).and_then(lower_confidence).is_some_and(|it| it <= most)
            })
    }

    /// The decision that `max_confidence` is tested on.
    pub fn least_confident<'a>(&self, run: &'a Run) -> Option<&'a Decision> {
        let calls = run.decisions.iter().filter(|call| is_wanted(&self.tool, Some(&call.tool)));
        let rated = calls.filter_map(|call| Some((lower_confidence(call)?, call)));
        rated.min_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, call)| call)
    }

    /// The words and quoted phrases of `q`, as they are searched.
    fn terms(&self) -> Vec<String> {
        let text = search_key(given(&self.q).unwrap_or_default());
        // A quote with no partner is part of a word, as in 12".
        if text.matches('"').count() % 2 == 1 {
            return text.split_whitespace().map(str::to_owned).collect();
        }
        let mut terms = Vec::new();
        for (part, is_quoted) in text.split('"').zip([false, true].into_iter().cycle()) {
            match is_quoted {
                true => terms.push(part.trim().to_owned()),
                false => terms.extend(part.split_whitespace().map(str::to_owned)),
            }
        }
        terms
    }
}

impl Decision {
    /// The tool that came second, by measured confidence.
    pub(crate) fn runner_up(&self) -> Option<&str> {
        let rivals = self.alternatives.iter().rev().filter(|it| it.probability >= LEAST_RUNNER_UP);
        let best = rivals.max_by(|left, right| left.probability.total_cmp(&right.probability));
        best.map(|rival| rival.tool.as_str())
    }
}

/// A stored mark begins with its verdict.
pub(super) fn marked_as(correct: bool) -> String {
    format!(r#"id IN (SELECT run_id FROM feedback WHERE record LIKE '{{"correct":{correct}%')"#)
}

fn lower_confidence(call: &Decision) -> Option<f64> {
    call.confidence.into_iter().chain(call.measured_confidence).reduce(f64::min)
}

/// The list of whole percentages lets the index be used. The exact comparison then decides.
fn at_most_confident(most: f64) -> String {
    let percentages: Vec<_> = (0..=(most * 100.0).round() as u8).map(|p| p.to_string()).collect();
    format!(
        "ROUND(min_confidence * 100) IN ({}) AND min_confidence <= {most:e}",
        percentages.join(",")
    )
}

fn containing(text: &str) -> String {
    let start: String = search_key(text).chars().take(LONGEST_TERM_IN_SQL).collect();
    format!("%{}%", start.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

/// True too where the filter names no tool.
fn is_wanted(wanted: &Option<String>, tool: Option<&str>) -> bool {
    given(wanted).is_none_or(|wanted| tool.is_some_and(|it| search_key(it) == search_key(wanted)))
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}
