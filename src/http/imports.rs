//! Importing a file, listing the imports, and undoing one.

mod progress;
mod upload;

use std::sync::Arc;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{DefaultBodyLimit, Path, Query, Request, State};
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, watch};

pub use self::upload::OPTIONS;
use self::upload::{Upload, spool};
use super::problem::Problem;
use super::query::accepts;
use crate::app::App;
use crate::import::{Field, ImportError, Importer, MAX_BYTES, Outline};
use crate::inventory::{ImportList, Summary};

/// Bounds the memory that imports take. A file waits for its turn only once it has arrived, so
/// a slow upload holds up no other.
const AT_ONCE: usize = 3;
/// Room for a form's boundaries and options, besides the file.
const FORM_OVERHEAD: u64 = 64 * 1024;

#[derive(Clone)]
struct Imports {
    importer: Importer,
    /// What asks the model about columns.
    app: Option<Arc<App>>,
    slots: Arc<Semaphore>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ImportListQuery {
    /// Lets the imports that are under way end first, to learn what became of one that was stopped.
    wait: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Undone {
    /// The id of the import.
    pub undone: String,
    /// The whole inventory afterwards.
    pub totals: Summary,
}

pub fn routes(importer: Importer, app: Option<Arc<App>>) -> Router {
    let limit = DefaultBodyLimit::max((MAX_BYTES + 2 * FORM_OVERHEAD) as usize);
    Router::new()
        .route("/api/inventory/imports", post(import).layer(limit))
        .route("/api/inventory/imports", get(list))
        .route("/api/inventory/imports/{id}", delete(undo))
        .with_state(Imports { importer, app, slots: Arc::new(Semaphore::new(AT_ONCE)) })
}

async fn import(
    State(imports): State<Imports>,
    query: Result<Query<Vec<(String, String)>>, QueryRejection>,
    request: Request,
) -> Result<Response, Problem> {
    let mut upload = Upload::begin();
    for (name, value) in query?.0 {
        upload.set(&name, value).map_err(Problem::bad_request)?;
    }
    let is_form = text(&request, header::CONTENT_TYPE).to_lowercase().starts_with("multipart/");
    let length = text(&request, header::CONTENT_LENGTH).parse::<u64>().ok();
    if length > Some(MAX_BYTES + if is_form { FORM_OVERHEAD } else { 0 }) {
        return Err(ImportError::TooLarge.into());
    }

    let wants_progress = accepts(request.headers(), "text/event-stream");

    let file = if is_form {
        upload.read_form(request).await?
    } else {
        spool(request.into_body().into_data_stream(), MAX_BYTES).await?
    };
    let (counter, counts) = watch::channel((0, 0));
    let work = async move {
        let slot = imports.slots.acquire().await;
        let count = |read, rows| {
            counter.send_replace((read, rows));
        };
        let name = upload.name.as_deref().unwrap_or("upload");
        let mut outcome = imports.importer.import(file.path(), name, upload.options, count).await;
        drop((file, slot));
        if let Some(unsettled) = outcome.as_mut().err().and_then(ImportError::open_question)
            && let Some(app) = imports.app.filter(|_| upload.asks_model)
        {
            app.suggest_columns(unsettled).await;
        }
        Ok(outcome?)
    };
    match wants_progress {
        true => Ok(progress::events(counts, work)),
        false => Ok(Json(work.await?).into_response()),
    }
}

async fn list(
    State(imports): State<Imports>,
    query: Result<Query<ImportListQuery>, QueryRejection>,
) -> Result<Json<ImportList>, Problem> {
    if query?.wait {
        imports.importer.inventory.imports_ended().await;
    }
    Ok(Json(imports.importer.inventory.imports().await?))
}

fn text(request: &Request, name: HeaderName) -> &str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

async fn undo(
    State(imports): State<Imports>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Undone>, Problem> {
    let Path(id) = id?;
    let totals = imports.importer.inventory.undo(&id).await?;
    Ok(Json(Undone { undone: id, totals }))
}

impl From<ImportError> for Problem {
    fn from(error: ImportError) -> Self {
        let status = match error {
            ImportError::Inventory(error) => return error.into(),
            ImportError::Option(_) => StatusCode::BAD_REQUEST,
            ImportError::TooLarge | ImportError::TooManyRows | ImportError::TooHeavy => {
                StatusCode::PAYLOAD_TOO_LARGE
            }
            ImportError::Columns { .. } | ImportError::Unclear(_) | ImportError::Content(_) => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            ImportError::Open { .. } | ImportError::Io(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        let refusal = Self::new(status, &error);
        match error {
            ImportError::Columns { problem, outline, unsettled } => {
                let Outline { headers, has_header, first_row, sheet, sheets } = *outline;
                refusal
                    .with("detailParts", problem.parts())
                    .with("suggestions", unsettled.map(|it| it.suggestions).unwrap_or_default())
                    .with("fields", Field::names())
                    .with("headers", headers)
                    .with("hasHeader", has_header)
                    .with("firstRow", first_row)
                    .with("sheet", sheet)
                    .with("sheets", sheets)
            }
            ImportError::Unclear(advice) => refusal.with("detailParts", advice.parts()),
            _ => refusal,
        }
    }
}

#[cfg(test)]
mod tests;
