//! AG-UI's `resume`: a person's verdicts on the proposals that interrupted a run.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::Response;
use futures_util::stream;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::events::{Encoder, error};
use super::send;
use crate::app::{App, ProposalError};
use crate::http::problem::Problem;
use crate::http::query::with_run_headers;
use crate::http::runs;
use crate::runs::{Proposal, ProposalStatus, new_id};

/// Far more than one run can propose.
const MOST_ENTRIES: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// The proposal's id.
    interrupt_id: String,
    status: Status,
    /// `{"approved": true}` or `{"approved": false}`, where it is resolved.
    #[serde(default)]
    payload: Value,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Status {
    Resolved,
    Cancelled,
}

enum Verdict {
    Approve,
    Reject,
    Cancel,
}

/// No run is stored for it: it ends with the run that made the proposals, as that stands now.
pub async fn run(
    app: &Arc<App>,
    entries: &[Entry],
    thread_id: &str,
    clients_run_id: Option<String>,
) -> Response {
    let clients_run_id = clients_run_id.unwrap_or_else(new_id);
    let failed = |problem: Problem| error(&problem.detail, problem.status);
    let (run_id, verdicts) = match read(app, entries, thread_id).await {
        Ok(read) => read,
        Err(problem) => {
            let started = Encoder::new(&clients_run_id, thread_id, None).started();
            return send(stream::iter([started, failed(problem)]));
        }
    };
    let mut encoder = Encoder::new(&run_id, thread_id, Some(clients_run_id));
    let (mut events, mut failure) = (vec![encoder.started()], None);
    for (entry, verdict) in entries.iter().zip(verdicts) {
        match settle(app, &entry.interrupt_id, verdict).await {
            Ok(proposal) => events.extend(encoder.settled(&proposal)),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    events.push(match failure {
        Some(error) => failed(error.into()),
        None => runs::find(app, &run_id).await.map_or_else(failed, |run| encoder.finished(&run)),
    });
    with_run_headers(send(stream::iter(events)), &run_id, thread_id)
}

/// The latest of their runs, and each entry's verdict. One faulty entry stops them all.
async fn read(
    app: &App,
    entries: &[Entry],
    thread_id: &str,
) -> Result<(String, Vec<Verdict>), Problem> {
    if entries.len() > MOST_ENTRIES {
        return Err(Problem::bad_request(format!(
            "Resume at most {MOST_ENTRIES} interrupts at once."
        )));
    }
    let (mut latest_run, mut verdicts) = (String::new(), Vec::new());
    for entry in entries {
        let proposal = app.runs.proposal(&entry.interrupt_id).await?;
        let in_thread = proposal.filter(|it| it.thread_id.as_deref() == Some(thread_id));
        let run_id = in_thread.and_then(|proposal| proposal.run_id).ok_or_else(|| {
            let detail = "This thread has no such interrupt. Send an id and the threadId from its RUN_FINISHED.";
            Problem::new(StatusCode::NOT_FOUND, detail)
        })?;
        latest_run = latest_run.max(run_id);
        verdicts.push(match (&entry.status, entry.payload["approved"].as_bool()) {
            (Status::Cancelled, _) => Verdict::Cancel,
            (Status::Resolved, Some(true)) => Verdict::Approve,
            (Status::Resolved, Some(false)) => Verdict::Reject,
            (Status::Resolved, None) => {
                let detail = r#"The payload must be {"approved": true} or {"approved": false}."#;
                return Err(Problem::bad_request(detail));
            }
        });
    }
    Ok((latest_run, verdicts))
}

async fn settle(app: &Arc<App>, id: &str, verdict: Verdict) -> Result<Proposal, ProposalError> {
    match verdict {
        Verdict::Approve => app.approve(id).await,
        Verdict::Reject => match app.reject(id).await? {
            late if late.status == ProposalStatus::Expired => {
                Err(ProposalError::Settled(late.in_words()))
            }
            rejected => Ok(rejected),
        },
        // Cancelling is the official client's only way past an expired interrupt, so it never gets
        // a 409.
        Verdict::Cancel => match app.reject(id).await {
            Err(ProposalError::Settled(_)) => app.proposal(id).await,
            outcome => outcome,
        },
    }
}
