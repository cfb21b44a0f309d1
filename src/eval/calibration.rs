//! How well a confidence tells right from wrong.

use schemars::JsonSchema;
use serde::Serialize;

const BINS: u8 = 5;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Calibration {
    /// Decisions that have this confidence.
    pub count: usize,
    /// The chance that a right decision is more confident than a wrong one. Null without both.
    pub auroc: Option<f64>,
    /// The mean squared gap between confidence and outcome.
    pub brier: Option<f64>,
    pub bins: Vec<Bin>,
}

/// Confidences from `from` up to `to`. Only the last bin includes its `to`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Bin {
    pub from: f64,
    pub to: f64,
    pub count: usize,
    pub correct: usize,
}

impl Calibration {
    /// From each decision's confidence, if it has one, and whether it was right.
    pub fn of(decisions: impl Iterator<Item = (Option<f64>, bool)>) -> Self {
        let points: Vec<(f64, bool)> =
            decisions.filter_map(|(confidence, right)| Some((confidence?, right))).collect();
        let side = |is_right: bool| points.iter().filter(move |it| it.1 == is_right).map(|it| it.0);
        let wins = side(true).flat_map(|right| {
            side(false)
                .map(move |wrong| if right == wrong { 0.5 } else { f64::from(right > wrong) })
        });
        let errors =
            points.iter().map(|&(confidence, right)| (confidence - f64::from(right)).powi(2));
        let bin = |index: u8| {
            let [from, to] = [index, index + 1].map(|edge| f64::from(edge) / f64::from(BINS));
            let is_inside = |it: &f64| *it >= from && (*it < to || index + 1 == BINS);
            let [correct, wrong] = [true, false].map(|it| side(it).filter(is_inside).count());
            Bin { from, to, count: correct + wrong, correct }
        };
        Self {
            count: points.len(),
            auroc: mean(wins),
            brier: mean(errors),
            bins: (0..BINS).map(bin).collect(),
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
