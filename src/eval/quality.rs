//! What feedback on stored runs says about confidence and the choice of tools.

use schemars::JsonSchema;
use serde::Serialize;

use super::calibration::Calibration;
use super::marked::{recent_runs, with_feedback};
use super::scores::{Confusion, count_pairs};
use crate::db::DbError;
use crate::runs::{Decision, Run, RunStore};

/// The counts are of all runs of questions. The rest is by the first executed call of those in `sample`.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Quality {
    pub runs: usize,
    pub marked: usize,
    pub correct: usize,
    pub sample: Sample,
    pub stated: Calibration,
    pub measured: Calibration,
    /// From runs that were marked wrong, with another tool expected.
    pub confusions: Vec<Confusion>,
    pub runners_up: Vec<RunnerUp>,
}

/// How many runs were read: the latest marked ones and the latest others, up to 1,000 of each.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Sample {
    pub marked: usize,
    pub unmarked: usize,
}

/// The tool that came second by measured confidence, with at least 1%.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunnerUp {
    pub chosen: String,
    pub runner_up: String,
    pub count: usize,
}

impl Quality {
    pub async fn of_stored_runs(store: &RunStore) -> Result<Self, DbError> {
        let mut runs = recent_runs(store, true).await?;
        runs.append(&mut recent_runs(store, false).await?);
        let counts = store.count_questions().await?;
        Ok(Self {
            runs: counts.runs,
            marked: counts.marked,
            correct: counts.correct,
            ..Self::of(&runs)
        })
    }

    pub(super) fn of(runs: &[Run]) -> Self {
        let calibration = |confidence: fn(&Decision) -> Option<f64>| {
            Calibration::of(with_feedback(runs).map(|(run, feedback)| {
                (run.accepted().next().and_then(confidence), feedback.correct)
            }))
        };
        let wrong = with_feedback(runs).filter(|(_, feedback)| !feedback.correct);
        let confused = wrong.filter_map(|(run, feedback)| {
            Some((feedback.expected_tool.as_deref()?, run.accepted().next()?.tool.as_str()))
        });
        let close = runs.iter().filter_map(|run| {
            let call = run.accepted().next()?;
            Some((call.tool.as_str(), call.runner_up()?))
        });
        let marked = with_feedback(runs).count();
        Self {
            runs: runs.len(),
            marked,
            sample: Sample { marked, unmarked: runs.len() - marked },
            correct: with_feedback(runs).filter(|(_, feedback)| feedback.correct).count(),
            stated: calibration(|call| call.confidence),
            measured: calibration(|call| call.measured_confidence),
            confusions: count_pairs(confused.filter(|pair| pair.0 != pair.1), Confusion::new),
            runners_up: count_pairs(close, |chosen, runner_up, count| RunnerUp {
                chosen,
                runner_up,
                count,
            }),
        }
    }
}
