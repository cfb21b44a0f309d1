//! HTTP to a model server.

use std::time::Duration;

use futures_util::{Stream, TryStreamExt};
use reqwest::{Client, Response};
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::io::StreamReader;

use super::ModelError;
use crate::text::{printable, shorten};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
pub const CHECK_TIMEOUT: Duration = Duration::from_secs(5);
/// A server that never ends a line must not fill our memory.
const LONGEST_LINE: usize = 1024 * 1024;

pub fn client() -> Result<Client, ModelError> {
    // Fails only where a provider is already installed, which is as good.
    #[expect(deprecated, reason = "ring lacks post-quantum ciphers, but builds minutes sooner")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder().connect_timeout(CONNECT_TIMEOUT);
    // A redirect would carry the question, and perhaps a key, to a server that nobody chose.
    builder.redirect(reqwest::redirect::Policy::none()).build().map_err(|error| {
        ModelError::Unavailable(format!("Cannot set up HTTP for the model server: {error}"))
    })
}

/// The body's lines as they arrive, each logged in full at debug level.
pub fn lines(response: Response) -> impl Stream<Item = Result<String, ModelError>> + Send + use<> {
    let bytes = response.bytes_stream().map_err(|e| std::io::Error::other(e.without_url()));
    let codec = LinesCodec::new_with_max_length(LONGEST_LINE);
    FramedRead::with_capacity(StreamReader::new(bytes), codec, 1024)
        .inspect_ok(|line| tracing::debug!("Model reply: {}", printable(line)))
        .map_err(|error| {
            ModelError::Failed(format!(
                "The model server's reply broke off ({error}). Check its log."
            ))
        })
}

/// The start of an error's body.
pub async fn error_text(mut response: Response) -> String {
    let mut body = Vec::new();
    while let (true, Ok(Some(bytes))) = (body.len() < 4096, response.chunk().await) {
        body.extend_from_slice(&bytes);
    }
    let text = String::from_utf8_lossy(&body);
    tracing::debug!("Model reply: {}", printable(&text));
    shorten(text.trim(), 1000).into_owned()
}

/// Serializes a request, and logs it in full at debug level.
pub fn body(request: &impl serde::Serialize) -> Result<String, ModelError> {
    let body = serde_json::to_string(request).map_err(|e| ModelError::Failed(e.to_string()))?;
    tracing::debug!("Model request: {}", printable(&body));
    Ok(body)
}
