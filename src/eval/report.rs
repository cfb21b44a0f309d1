//! The result of an evaluation, as `--json` and `--save` give it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::compare::Comparison;
use super::judge::CaseResult;
use super::scores::Scores;
use super::suite::{Case, Split};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub model: String,
    pub scores: Scores,
    /// Spent before the cases, so no score counts it.
    pub warm_up_seconds: f64,
    pub by_split: BTreeMap<String, Scores>,
    pub by_kind: BTreeMap<String, Scores>,
    pub comparison: Option<Comparison>,
    /// The model, settings and tool definitions that every case saw.
    pub setup: Option<Value>,
    pub cases: Vec<CaseResult>,
}

impl Report {
    pub fn new(
        model: String,
        setup: Option<Value>,
        warm_up: Duration,
        cases: Vec<CaseResult>,
        earlier: Option<&[CaseResult]>,
    ) -> Self {
        Self {
            model,
            scores: Scores::of(&Vec::from_iter(&cases)),
            warm_up_seconds: warm_up.as_secs_f64(),
            by_split: grouped(
                &cases,
                |it| if it.split == Some(Split::Test) { "test" } else { "dev" },
            ),
            by_kind: grouped(&cases, |it| it.kind.split('/').next().unwrap_or_default()),
            comparison: earlier.map(|earlier| Comparison::between(earlier, &cases)),
            setup,
            cases,
        }
    }
}

fn grouped(results: &[CaseResult], group_of: fn(&Case) -> &str) -> BTreeMap<String, Scores> {
    let mut groups: BTreeMap<&str, Vec<&CaseResult>> = BTreeMap::new();
    for result in results {
        groups.entry(group_of(&result.case)).or_default().push(result);
    }
    groups.into_iter().map(|(name, group)| (name.to_owned(), Scores::of(&group))).collect()
}
