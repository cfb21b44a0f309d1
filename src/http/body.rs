//! Reading small request bodies, whatever their content type says.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use futures_util::TryStreamExt;
use serde::de::DeserializeOwned;

use super::problem::Problem;

/// Room for the longest question with every character escaped.
pub const SMALL_BODY: usize = 64 * 1024;

const READ_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn bytes(body: Body, limit: usize) -> Result<Bytes, Problem> {
    let read = tokio::time::timeout(READ_TIMEOUT, read_up_to(body, limit));
    read.await.map_err(|_| incomplete("it was too slow"))?
}

async fn read_up_to(body: Body, limit: usize) -> Result<Bytes, Problem> {
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.try_next().await.map_err(incomplete)? {
        if bytes.len() + chunk.len() > limit {
            let detail = format!("The request body is over {} KiB. Send less.", limit / 1024);
            return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes.into())
}

fn incomplete(cause: impl std::fmt::Display) -> Problem {
    Problem::bad_request(format!(
        "The request body never arrived in full ({cause}). Send it again."
    ))
}

pub async fn json<T: DeserializeOwned>(body: Body, limit: usize) -> Result<T, Problem> {
    let bytes = bytes(body, limit).await?;
    let invalid = |error: &dyn std::fmt::Display| {
        Problem::bad_request(format!("The JSON body is not valid: {error}"))
    };
    let value: serde_json::Value = serde_json::from_slice(&bytes).map_err(|e| invalid(&e))?;
    if !value.is_object() {
        return Err(invalid(&"it must be an object"));
    }
    serde_path_to_error::deserialize(value).map_err(|e| invalid(&e))
}
