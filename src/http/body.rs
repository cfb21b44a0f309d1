//! Reading small request bodies, whatever their content type says.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use serde::de::DeserializeOwned;

use super::problem::Problem;

/// Room for the longest question with every character escaped.
pub const SMALL_BODY: usize = 64 * 1024;

const READ_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn bytes(body: Body, limit: usize) -> Result<Bytes, Problem> {
    match tokio::time::timeout(READ_TIMEOUT, axum::body::to_bytes(body, limit)).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(_)) => Err(Problem::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("The request body is over {} KiB. Send less.", limit / 1024),
        )),
        Err(_) => {
            Err(Problem::bad_request("The request body never arrived in full. Send it again."))
        }
    }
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
