//! A result beside an earlier one, over the questions that both asked.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::judge::CaseResult;
use super::scores::Scores;

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub before: Scores,
    pub after: Scores,
    /// Questions that were answered wrongly, and now are not.
    pub fixed: Vec<String>,
    pub broken: Vec<String>,
}

#[derive(Deserialize)]
struct SavedReport {
    cases: Vec<CaseResult>,
}

impl Comparison {
    /// The cases of a saved result.
    pub fn read_earlier(path: &Path) -> Result<Vec<CaseResult>, String> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            format!(
                "Cannot compare with {}: {cause}. Give a file from eval --save.",
                path.display()
            )
        };
        let bytes = std::fs::read(path).map_err(|error| unreadable(&error))?;
        let saved: SavedReport = serde_json::from_slice(&bytes).map_err(|e| unreadable(&e))?;
        Ok(saved.cases)
    }

    pub fn between(earlier: &[CaseResult], later: &[CaseResult]) -> Self {
        let pairs = later.iter().filter_map(|new| {
            let is_same = |old: &&CaseResult| {
                old.case.question == new.case.question && old.case.earlier == new.case.earlier
            };
            Some((earlier.iter().find(is_same)?, new))
        });
        let (before, after): (Vec<_>, Vec<_>) = pairs.unzip();
        let turned = |right: bool| {
            let pairs = before.iter().zip(&after);
            pairs
                .filter(|(old, new)| old.right_answer != right && new.right_answer == right)
                .map(|(_, new)| new.case.question.clone())
                .collect()
        };
        Self {
            before: Scores::of(&before),
            after: Scores::of(&after),
            fixed: turned(true),
            broken: turned(false),
        }
    }
}
