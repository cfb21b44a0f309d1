//! Reviewing stored runs: replaying, probing and marking them, and what the marks add up to.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Json, Router};

use super::problem::Problem;
use super::{body, query, runs};
use crate::agent::Probe;
use crate::app::{App, AskError, MarkError, ProbeError};
use crate::eval::{Quality, Replay, export_marked_runs, require_tool};
use crate::runs::{Feedback, Run, RunStatus};
use crate::telemetry::Caller;

pub fn routes(app: Arc<App>) -> Router {
    Router::new()
        .route("/api/runs/{id}/replay", post(replay))
        .route("/api/runs/{id}/comparison", get(comparison))
        .route("/api/runs/{id}/feedback", get(show_mark))
        .route("/api/runs/{id}/feedback", post(mark))
        .route("/api/runs/{id}/feedback", delete(unmark))
        .route("/api/runs/{id}/probe", post(probe))
        .route("/api/quality", get(quality))
        .route("/api/feedback/cases", get(cases))
        .with_state(app)
}

const LONGEST_COMMENT: usize = 2000;

async fn replay(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Response, Problem> {
    let old = runs::find(&app, &id?.0).await?;
    // A task of its own, so that a client that leaves or reloads can still fetch the comparison.
    let task = tokio::spawn(Caller::current().scope(async move { Replay::of(&old, &app).await }));
    let replay = task.await.map_err(|_| AskError::Lost)??;
    let reply = match query::failure(&replay.run) {
        Some(problem) => problem.with("changes", &replay.changes).into_response(),
        None => Json(&replay).into_response(),
    };
    Ok(query::with_run_headers(reply, &replay.run.id, &replay.run.thread_id))
}

/// A stored replay beside the run that it asked again.
async fn comparison(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Replay>, Problem> {
    let run = runs::find(&app, &id?.0).await?;
    let conflict = |detail| Problem::new(StatusCode::CONFLICT, detail);
    let Some(original) = &run.replay_of else {
        return Err(conflict(
            "This run is not a replay. GET /api/runs?replayOf=ID lists its replays.",
        ));
    };
    if run.status == RunStatus::Running {
        return Err(conflict("The replay is still going. Try again when it has ended."));
    }
    let deleted = "The run that this one replays has been deleted, so there is nothing to compare.";
    let original = app.runs.get(original).await?.ok_or_else(|| conflict(deleted))?;
    Ok(Json(Replay::compare(&original, run)))
}

async fn show_mark(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Option<Feedback>>, Problem> {
    let missing = || Problem::new(StatusCode::NOT_FOUND, "There is no such run.");
    Ok(Json(app.runs.feedback(&id?.0).await?.ok_or_else(missing)?))
}

async fn mark(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
    body: Body,
) -> Result<Json<Run>, Problem> {
    let run = runs::find(&app, &id?.0).await?;
    let mut feedback: Feedback = body::json(body, body::SMALL_BODY).await?;
    // A form sends a field that was left empty.
    for field in [&mut feedback.expected_tool, &mut feedback.comment] {
        field.take_if(|text| text.trim().is_empty());
    }
    if let Some(tool) = &feedback.expected_tool {
        require_tool(&app, tool).map_err(Problem::bad_request)?;
    }
    if feedback.comment.as_ref().is_some_and(|it| it.chars().count() > LONGEST_COMMENT) {
        let detail = format!("The comment is over {LONGEST_COMMENT} characters. Shorten it.");
        return Err(Problem::bad_request(detail));
    }
    app.mark(&run, &feedback).await.map_err(|error| match error {
        MarkError::Unfit(detail) => Problem::bad_request(detail),
        MarkError::Database(error) => error.into(),
    })?;
    Ok(Json(Run { feedback: Some(feedback), ..run }))
}

async fn unmark(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Run>, Problem> {
    let run = runs::find(&app, &id?.0).await?;
    app.runs.remove_feedback(&run.id).await?;
    Ok(Json(Run { feedback: None, ..run }))
}

async fn probe(
    State(app): State<Arc<App>>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Probe>, Problem> {
    let run = runs::find(&app, &id?.0).await?;
    app.probe(&run).await.map(Json).map_err(|error| match error {
        ProbeError::NoDecision => Problem::new(StatusCode::CONFLICT, error),
        ProbeError::NotAsked(error) => error.into(),
        ProbeError::Failed(failure) => Problem::new(query::status_of(failure.kind), failure.detail),
    })
}

async fn quality(State(app): State<Arc<App>>) -> Result<Json<Quality>, Problem> {
    Ok(Json(Quality::of_stored_runs(&app.runs).await?))
}

async fn cases(State(app): State<Arc<App>>) -> Result<Response, Problem> {
    let headers = [
        (header::CONTENT_TYPE, "application/toml; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"marked-runs.toml\""),
    ];
    Ok((headers, export_marked_runs(&app).await?).into_response())
}
