//! An import as server-sent events, for a client that shows how far it has come.

use std::convert::Infallible;
use std::future::ready;

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde::Serialize;
use tokio::sync::watch;

use crate::http::problem::Problem;
use crate::import::ImportReport;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Update {
    /// Once all the rows are read, they are compared with the stock and stored.
    Progress {
        read: u64,
        rows: u64,
    },
    Report(Box<ImportReport>),
    Problem(Problem),
}

/// Streams the counts of rows, then the report or the problem. The stream itself drives `import`,
/// so a client that leaves stops it.
pub fn events(
    counts: watch::Receiver<(u64, u64)>,
    import: impl Future<Output = Result<ImportReport, Problem>> + Send + 'static,
) -> Response {
    // It ends when the import drops the sender.
    let progress = stream::unfold(counts, |mut counts| async move {
        counts.changed().await.ok()?;
        let (read, rows) = *counts.borrow_and_update();
        Some((Update::Progress { read, rows }, counts))
    });
    let ending = stream::once(async {
        import.await.map_or_else(Update::Problem, |report| Update::Report(Box::new(report)))
    });
    // A count that comes after the ending is left out.
    let mut has_ended = false;
    let updates = stream::select(progress, ending).take_while(move |update| {
        ready(!std::mem::replace(&mut has_ended, !matches!(update, Update::Progress { .. })))
    });
    let events = updates.map(|update| {
        Ok::<_, Infallible>(Event::default().data(serde_json::json!(update).to_string()))
    });
    Sse::new(events).keep_alive(KeepAlive::default()).into_response()
}
