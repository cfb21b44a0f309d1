//! The runs that people have marked right or wrong.

use crate::db::DbError;
use crate::runs::{Feedback, Run, RunFilter, RunSource, RunStore};

/// How far back the quality figures and the export look.
pub const MOST_RUNS: usize = 1000;

/// Runs of questions, newest first. Results are dropped as pages arrive, since a list's can be large.
pub async fn recent_runs(store: &RunStore, marked: bool) -> Result<Vec<Run>, DbError> {
    let mut filter = RunFilter {
        source: Some(RunSource::Query),
        marked: Some(marked),
        limit: Some(100),
        ..RunFilter::default()
    };
    let mut runs = Vec::new();
    loop {
        let mut page = store.list(&filter).await?;
        for decision in page.items.iter_mut().flat_map(|run| &mut run.decisions) {
            (decision.result, decision.card) = Default::default();
        }
        runs.extend(page.items);
        filter.cursor = page.next;
        if filter.cursor.is_none() || runs.len() >= MOST_RUNS {
            return Ok(runs);
        }
    }
}

pub fn with_feedback(runs: &[Run]) -> impl Iterator<Item = (&Run, &Feedback)> {
    runs.iter().filter_map(|run| Some((run, run.feedback.as_ref()?)))
}
