//! `POST /api/inventory/query`: a question in, and its answer as text, JSON or a stream.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::Deserialize;

use super::problem::Problem;
use super::{agui, body};
use crate::agent::Access;
use crate::app::{App, AskError, Question, QuestionError};
use crate::runs::{FailureKind, Run};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueryBody {
    /// The question, of up to 8 KiB. `prompt` is another name for it.
    #[serde(alias = "prompt")]
    query: String,
    /// Questions with the same thread id form a conversation.
    thread_id: Option<String>,
}

pub async fn ask(
    State(app): State<Arc<App>>,
    Extension(access): Extension<Access>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Problem> {
    let question = read_question(&body::bytes(body, body::SMALL_BODY).await?)?.with_access(access);
    if accepts(&headers, "text/event-stream") {
        return Ok(agui::stream(app.ask_streaming(question).await?, None));
    }
    let run = app.ask(question).await?;
    let reply = match failure(&run) {
        Some(problem) => problem.into_response(),
        None if accepts(&headers, "application/json") => Json(&*run).into_response(),
        None => format!("{}\n", crate::text::printable_lines(&run.response)).into_response(),
    };
    Ok(with_run_headers(reply, &run.id, &run.thread_id))
}

fn read_question(bytes: &[u8]) -> Result<Question, Problem> {
    let text = std::str::from_utf8(bytes)
        .map_err(|_| Problem::bad_request("The question must be UTF-8 text."))?;
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.starts_with('{') {
        let body: QueryBody = serde_json::from_str(text).map_err(|error| {
            let remedy = r#"Send {"query": "…"}, a JSON string, or plain text."#;
            Problem::bad_request(format!("The JSON body is not valid: {error}. {remedy}"))
        })?;
        return Ok(Question::new(&body.query, body.thread_id)?);
    }
    let quoted: Option<String> = serde_json::from_str(text).ok();
    Ok(Question::new(quoted.as_deref().unwrap_or(text), None)?)
}

pub fn accepts(headers: &HeaderMap, media_type: &str) -> bool {
    let ranges = headers.get_all(header::ACCEPT).iter().filter_map(|value| value.to_str().ok());
    ranges.flat_map(|ranges| ranges.split(',')).any(|range| {
        let mut parts = range.split(';').map(str::trim);
        parts.next().is_some_and(|name| name.eq_ignore_ascii_case(media_type))
            && !parts
                .any(|parameter| parameter.strip_prefix("q=").is_some_and(|q| q.parse() == Ok(0.0)))
    })
}

pub fn with_run_headers(mut response: Response, run_id: &str, thread_id: &str) -> Response {
    for (name, id) in [("x-run-id", run_id), ("x-thread-id", thread_id)] {
        if let Ok(value) = HeaderValue::from_str(id) {
            response.headers_mut().insert(name, value);
        }
    }
    response
}

pub fn status_of(kind: FailureKind) -> StatusCode {
    match kind {
        FailureKind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        FailureKind::ModelFailed => StatusCode::BAD_GATEWAY,
        FailureKind::TooLong => StatusCode::PAYLOAD_TOO_LARGE,
        FailureKind::TimedOut => StatusCode::GATEWAY_TIMEOUT,
        FailureKind::Rejected => StatusCode::UNPROCESSABLE_ENTITY,
    }
}

/// The problem to reply with, for a run that failed.
pub fn failure(run: &Run) -> Option<Problem> {
    let failure = run.error.as_ref()?;
    Some(Problem::new(status_of(failure.kind), &failure.detail).with("runId", &run.id))
}

impl From<QuestionError> for Problem {
    fn from(error: QuestionError) -> Self {
        match error {
            QuestionError::TooLong => Self::new(StatusCode::PAYLOAD_TOO_LARGE, error),
            QuestionError::Empty | QuestionError::BadThread => Self::bad_request(error),
        }
    }
}

impl From<AskError> for Problem {
    fn from(error: AskError) -> Self {
        match error {
            AskError::QueueFull | AskError::TooManyCalls => {
                Self::new(StatusCode::TOO_MANY_REQUESTS, error)
            }
            AskError::NoSuchTool(_) => Self::new(StatusCode::NOT_FOUND, error),
            AskError::Database(error) => error.into(),
            AskError::NoQuestion => Self::new(StatusCode::CONFLICT, error),
            AskError::Lost => Self::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        }
    }
}
