//! Importing a file, and undoing an import.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Path, Query, Request, State};
use axum::http::{HeaderName, StatusCode, header};
use axum::routing::{delete, post};
use axum::{Json, Router};
use futures_util::{Stream, StreamExt};
use schemars::JsonSchema;
use serde::Serialize;
use tempfile::NamedTempFile;
use tokio::io::{AsyncWriteExt, BufWriter};
use tokio::sync::Semaphore;

use super::problem::Problem;
use crate::import::{Field, ImportError, ImportOptions, ImportReport, Importer, MAX_BYTES};
use crate::inventory::Summary;
use crate::text::shorten;

/// Further uploads wait, which bounds the disk and memory that imports take.
const AT_ONCE: usize = 3;
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// Room for a form's boundaries and options, besides the file.
const FORM_OVERHEAD: u64 = 64 * 1024;

#[derive(Clone)]
struct Imports {
    importer: Importer,
    slots: Arc<Semaphore>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Undone {
    /// The id of the import.
    pub undone: String,
    /// The whole inventory afterwards.
    pub totals: Summary,
}

pub fn routes(importer: Importer) -> Router {
    let limit = DefaultBodyLimit::max((MAX_BYTES + 2 * FORM_OVERHEAD) as usize);
    Router::new()
        .route("/api/inventory/imports", post(import).layer(limit))
        .route("/api/inventory/imports/{id}", delete(undo))
        .with_state(Imports { importer, slots: Arc::new(Semaphore::new(AT_ONCE)) })
}

async fn import(
    State(imports): State<Imports>,
    query: Result<Query<Vec<(String, String)>>, QueryRejection>,
    request: Request,
) -> Result<Json<ImportReport>, Problem> {
    let mut upload = Upload::default();
    for (name, value) in query?.0 {
        upload.set(&name, value).map_err(Problem::bad_request)?;
    }
    let is_form = text(&request, header::CONTENT_TYPE).to_lowercase().starts_with("multipart/");
    let length = text(&request, header::CONTENT_LENGTH).parse::<u64>().ok();
    if length > Some(MAX_BYTES + if is_form { FORM_OVERHEAD } else { 0 }) {
        return Err(ImportError::TooLarge.into());
    }

    let _slot = imports.slots.acquire().await;
    let file = if is_form {
        upload.read_form(request).await?
    } else {
        spool(request.into_body().into_data_stream(), MAX_BYTES).await?
    };
    let name = upload.name.as_deref().unwrap_or("upload");
    Ok(Json(imports.importer.import(file.path(), name, upload.options, |_, _| {}).await?))
}

fn text(request: &Request, name: HeaderName) -> &str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

async fn undo(
    State(imports): State<Imports>,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Undone>, Problem> {
    let Path(id) = id?;
    let totals = imports.importer.undo(&id).await?;
    Ok(Json(Undone { undone: id, totals }))
}

#[derive(Default)]
struct Upload {
    name: Option<String>,
    options: ImportOptions,
}

impl Upload {
    /// An unknown option is refused: a misspelt `dryRun` would otherwise replace the stock.
    fn set(&mut self, name: &str, value: String) -> Result<(), String> {
        let options = &mut self.options;
        match name {
            "dryRun" => {
                options.dry_run |= match value.to_lowercase().as_str() {
                    "" | "true" | "1" => true,
                    "false" | "0" => false,
                    _ => return Err("dryRun is true or false.".to_owned()),
                }
            }
            "map" => options.map.push(value.parse()?),
            "sheet" => options.sheet = Some(value),
            "decimal" => options.decimal = Some(value.parse()?),
            "dateOrder" => options.date_order = Some(value.parse()?),
            "encoding" => options.encoding = Some(value.parse()?),
            "name" => self.name = Some(value),
            _ => {
                return Err(format!(
                    "There is no option {:?}. The options are dryRun, map, sheet, decimal, \
                     dateOrder, encoding and name.",
                    shorten(name, 40)
                ));
            }
        }
        Ok(())
    }

    /// The part that has a file name, or is called `file`, is the file. The others are options.
    async fn read_form(&mut self, request: Request) -> Result<NamedTempFile, Problem> {
        let form = Multipart::from_request(request, &()).await;
        let mut form = form.map_err(|rejection| broken(rejection.body_text()))?;
        let mut file = None;
        while let Some(part) = timely(form.next_field()).await?.map_err(broken)? {
            let name = part.name().unwrap_or_default().to_owned();
            if part.file_name().is_none() && name != "file" {
                let value = spool(part, FORM_OVERHEAD).await?;
                let value = tokio::fs::read(value.path()).await.map_err(ImportError::Io)?;
                let value = String::from_utf8_lossy(&value).into_owned();
                self.set(&name, value).map_err(Problem::bad_request)?;
            } else if file.is_none() {
                self.name = self.name.take().or(part.file_name().map(str::to_owned));
                file = Some(spool(part, MAX_BYTES).await?);
            } else {
                return Err(Problem::bad_request("The form holds several files. Send one."));
            }
        }
        file.ok_or_else(|| Problem::bad_request("The form holds no file. Send one, as `file`."))
    }
}

async fn spool<E: std::fmt::Display>(
    chunks: impl Stream<Item = Result<Bytes, E>>,
    limit: u64,
) -> Result<NamedTempFile, Problem> {
    let file = NamedTempFile::new().map_err(ImportError::Io)?;
    let handle = tokio::fs::File::from_std(file.reopen().map_err(ImportError::Io)?);
    let mut writer = BufWriter::with_capacity(1 << 18, handle);
    let mut chunks = std::pin::pin!(chunks);
    let mut size = 0;
    while let Some(chunk) = timely(chunks.next()).await? {
        let chunk = chunk.map_err(broken)?;
        size += chunk.len() as u64;
        if size > limit {
            return Err(ImportError::TooLarge.into());
        }
        writer.write_all(&chunk).await.map_err(ImportError::Io)?;
    }
    writer.flush().await.map_err(ImportError::Io)?;
    Ok(file)
}

async fn timely<T>(arrival: impl Future<Output = T>) -> Result<T, Problem> {
    tokio::time::timeout(IDLE_TIMEOUT, arrival).await.map_err(|_| broken("it stalled"))
}

fn broken(cause: impl std::fmt::Display) -> Problem {
    Problem::bad_request(format!(
        "The upload did not arrive whole ({cause}), so nothing was imported. Send it again."
    ))
}

impl From<ImportError> for Problem {
    fn from(error: ImportError) -> Self {
        let status = match error {
            ImportError::Inventory(error) => return error.into(),
            ImportError::Option(_) => StatusCode::BAD_REQUEST,
            ImportError::TooLarge | ImportError::TooManyRows => StatusCode::PAYLOAD_TOO_LARGE,
            ImportError::Columns { .. } | ImportError::Content(_) => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            ImportError::Open { .. } | ImportError::Io(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        match &error {
            ImportError::Columns { headers, .. } => {
                Self::new(status, &error).with("headers", headers).with("fields", Field::names())
            }
            _ => Self::new(status, &error),
        }
    }
}

#[cfg(test)]
mod tests;
