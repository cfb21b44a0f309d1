//! The figures of a set of judged cases.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::audit::Likeness;
use super::calibration::Calibration;
use super::judge::CaseResult;
use crate::runs::{Decision, GroundingStatus, Outcome};

const NO_TOOL: &str = "(none)";

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Share {
    pub count: usize,
    pub of: usize,
}

impl Share {
    fn among(outcomes: impl Iterator<Item = bool>) -> Self {
        outcomes.fold(Self { count: 0, of: 0 }, |Self { count, of }, outcome| Self {
            count: count + usize::from(outcome),
            of: of + 1,
        })
    }

    pub fn rate(self) -> Option<f64> {
        (self.of > 0).then(|| self.count as f64 / self.of as f64)
    }
}

/// `docs/evaluation.md` says what each one means.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scores {
    pub right_answer: Share,
    pub right_tool: Share,
    pub right_arguments: Share,
    pub wrong_without_doubt: Share,
    pub doubt_on_right_answers: Share,
    pub declined_with_expected_cause: Share,
    pub thought_again: Share,
    pub explained_calls: Share,
    pub rejected_calls: Share,
    pub drafts_replaced: Share,
    pub unsupported_answers: Share,
    pub reasons_copied: Share,
    pub reasons_nearly_copied: Share,
    pub failed_runs: Share,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub total_seconds: f64,
    pub median_seconds: f64,
    pub slowest_seconds: f64,
    pub stated: Calibration,
    pub measured: Calibration,
    pub confusions: Vec<Confusion>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Confusion {
    pub expected: String,
    pub chosen: String,
    pub count: usize,
}

impl Scores {
    pub fn of(results: &[&CaseResult]) -> Self {
        let cases =
            |holds: fn(&CaseResult) -> bool| Share::among(results.iter().map(|it| holds(it)));
        let calls = || results.iter().flat_map(|it| &it.run.decisions);
        let reasons = |likeness: Likeness| {
            Share::among(results.iter().flat_map(|it| &it.reasons).map(|it| *it == likeness))
        };
        let calibration = |confidence: fn(&Decision) -> Option<f64>| {
            let first_calls = results.iter().map(|it| (it.first_call(), it.right_tool));
            Calibration::of(first_calls.map(|(call, right)| (call.and_then(confidence), right)))
        };
        let turns = || results.iter().flat_map(|it| &it.run.turns);
        let mut seconds: Vec<_> = results.iter().map(|it| it.run.duration_ms / 1e3).collect();
        seconds.sort_by(f64::total_cmp);
        let confused = results.iter().filter(|it| !it.right_tool).filter_map(|it| {
            let chosen = it.first_call().map_or(NO_TOOL, |call| &call.tool);
            Some((it.case.tools.first()?.as_str(), chosen))
        });
        let plainly_right = results.iter().filter(|it| it.right_answer && !it.case.doubt);
        Self {
            right_answer: cases(|it| it.right_answer),
            right_tool: cases(|it| it.right_tool),
            right_arguments: Share::among(results.iter().filter_map(|it| it.right_arguments)),
            wrong_without_doubt: cases(|it| !it.right_answer && it.run.doubt.is_none()),
            doubt_on_right_answers: Share::among(plainly_right.map(|it| it.run.doubt.is_some())),
            declined_with_expected_cause: Share::among(
                results.iter().filter_map(|it| it.has_expected_cause()),
            ),
            thought_again: cases(|it| it.run.decisions.iter().any(was_set_aside)),
            explained_calls: Share::among(
                results.iter().flat_map(|it| it.run.accepted()).map(is_explained),
            ),
            rejected_calls: Share::among(calls().map(|call| call.outcome == Outcome::Rejected)),
            drafts_replaced: cases(|it| it.run.grounding.status == GroundingStatus::Replaced),
            unsupported_answers: cases(|it| !it.unsupported_numbers.is_empty()),
            reasons_copied: reasons(Likeness::Copy),
            reasons_nearly_copied: reasons(Likeness::NearCopy),
            failed_runs: cases(|it| it.run.answer().is_err()),
            input_tokens: turns().map(|turn| turn.input_tokens).fold(0, u64::saturating_add),
            output_tokens: turns().map(|turn| turn.output_tokens).fold(0, u64::saturating_add),
            total_seconds: seconds.iter().sum(),
            median_seconds: seconds.get(seconds.len() / 2).copied().unwrap_or_default(),
            slowest_seconds: seconds.last().copied().unwrap_or_default(),
            stated: calibration(|call| call.confidence),
            measured: calibration(|call| call.measured_confidence),
            confusions: count_pairs(confused, Confusion::new),
        }
    }
}

impl Confusion {
    pub fn new(expected: String, chosen: String, count: usize) -> Self {
        Self { expected, chosen, count }
    }
}

fn was_set_aside(call: &Decision) -> bool {
    call.outcome == Outcome::Rejected && !call.signals.is_empty()
}

fn is_explained(call: &Decision) -> bool {
    let reason = call.reasoning_explanation.as_deref().unwrap_or_default();
    !reason.trim().is_empty() && call.confidence.is_some()
}

/// Each distinct pair with its count, the commonest first.
pub fn count_pairs<'a, T>(
    pairs: impl Iterator<Item = (&'a str, &'a str)>,
    entry: fn(String, String, usize) -> T,
) -> Vec<T> {
    let mut counts = BTreeMap::new();
    for pair in pairs {
        *counts.entry(pair).or_insert(0) += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts
        .into_iter()
        .map(|((left, right), count)| entry(left.into(), right.into(), count))
        .collect()
}
