//! A run as a stream of AG-UI events, and `POST /api/agui`.

mod events;
mod resume;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::response::sse::{Event as SseEvent, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::problem::Problem;
use super::query::with_run_headers;
use super::{body, guard};
use crate::agent::Access;
use crate::app::{App, Question, RunHandle};
use crate::config::Rights;
use events::Encoder;

const HEARTBEAT: Duration = Duration::from_secs(5);
/// Clients resend the whole conversation, results included.
const LARGEST_INPUT: usize = 4 * 1024 * 1024;

/// The part of AG-UI's `RunAgentInput` that is used.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunAgentInput {
    thread_id: Option<String>,
    run_id: Option<String>,
    messages: Vec<InputMessage>,
    /// Verdicts on proposals. With any, no question is asked, and the key must have every right.
    resume: Option<Vec<resume::Entry>>,
}

#[derive(Deserialize, JsonSchema)]
struct InputMessage {
    role: String,
    /// Text, or a list of parts.
    #[serde(default)]
    content: Value,
}

pub async fn run(
    State(app): State<Arc<App>>,
    Extension(held): Extension<Rights>,
    Extension(access): Extension<Access>,
    body: Body,
) -> Result<Response, Problem> {
    let input: RunAgentInput = body::json(body, LARGEST_INPUT).await?;
    if let Some(entries) = input.resume.filter(|entries| !entries.is_empty()) {
        guard::require(Rights::All, held)?;
        let thread_id = input.thread_id.ok_or_else(|| {
            Problem::bad_request("Add the threadId of the run that was interrupted.")
        })?;
        return Ok(resume::run(&app, &entries, &thread_id, input.run_id).await);
    }
    let asked = input.messages.iter().rfind(|message| message.role == "user");
    let asked = asked.ok_or_else(|| {
        Problem::bad_request("Add a message with the role \"user\": it is the question.")
    })?;
    let text = match &asked.content {
        Value::Array(parts) => {
            parts.iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n")
        }
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    let run = app.ask_streaming(Question::new(&text, input.thread_id)?.with_access(access)).await?;
    Ok(stream(run, input.run_id))
}

/// The terminal event comes from the run's task ending, so there is always exactly one.
pub fn stream(run: RunHandle, clients_run_id: Option<String>) -> Response {
    let (id, thread_id) = (run.id.clone(), run.thread_id.clone());
    let encoder = Encoder::new(&id, &thread_id, clients_run_id);
    let opening = stream::iter([encoder.started()]);
    let rest = stream::unfold(Some((run, encoder)), async |state| {
        let (mut run, mut encoder) = state?;
        Some(match run.next_event().await {
            Some(event) => (encoder.encode(event), Some((run, encoder))),
            None => (encoder.ended(run.finish().await), None),
        })
    });
    with_run_headers(send(opening.chain(rest.flat_map(stream::iter))), &id, &thread_id)
}

fn send(events: impl Stream<Item = Value> + Send + 'static) -> Response {
    let frames =
        events.map(|event| Ok::<_, Infallible>(SseEvent::default().data(event.to_string())));
    let sse = Sse::new(frames).keep_alive(KeepAlive::new().interval(HEARTBEAT).text("ping"));
    // Tells a reverse proxy not to hold the events back.
    ([("x-accel-buffering", "no")], sse).into_response()
}
