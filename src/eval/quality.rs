//! What feedback on stored runs says about confidence and the choice of tools.

use schemars::JsonSchema;
use serde::Serialize;

use super::calibration::Calibration;
use super::marked::{recent_runs, with_feedback};
use super::scores::{Confusion, count_pairs};
use crate::db::DbError;
use crate::runs::{Decision, Run, RunStore};

/// Over the latest 1,000 marked runs and the latest 1,000 others, by each run's first executed call.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Quality {
    pub runs: usize,
    pub marked: usize,
    pub correct: usize,
    pub stated: Calibration,
    pub measured: Calibration,
    /// From runs that were marked wrong, with another tool expected.
    pub confusions: Vec<Confusion>,
    pub runners_up: Vec<RunnerUp>,
}

/// The tool that came second, by measured confidence.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunnerUp {
    pub chosen: String,
    pub runner_up: String,
    pub count: usize,
}

impl Quality {
    pub async fn of_stored_runs(store: &RunStore) -> Result<Self, DbError> {
        let mut runs = recent_runs(store, Some(true)).await?;
        runs.append(&mut recent_runs(store, Some(false)).await?);
        Ok(Self::of(&runs))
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
            let rivals = call.alternatives.iter().rev();
            let best =
                rivals.max_by(|left, right| left.probability.total_cmp(&right.probability))?;
            Some((call.tool.as_str(), best.tool.as_str()))
        });
        Self {
            runs: runs.len(),
            marked: with_feedback(runs).count(),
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
