//! HTTP to a model server.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, ClientBuilder, RequestBuilder, Response, Url};
use secrecy::ExposeSecret;
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::io::StreamReader;

use super::secrets::Secrets;
use super::{Chunk, ChunkStream, ModelError, ModelSettings, Provider};
use crate::text::{printable, shorten};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
pub const CHECK_TIMEOUT: Duration = Duration::from_secs(5);
/// A server that never ends a line must not fill our memory.
const LONGEST_LINE: usize = 1024 * 1024;

/// Reads one server's form of a streamed reply.
pub trait Decoder: Send + 'static {
    fn line(&mut self, line: &str) -> Result<Vec<Chunk>, ModelError>;

    /// What was still held back when the body ended.
    fn end(&mut self) -> Result<Vec<Chunk>, ModelError> {
        Ok(Vec::new())
    }
}

/// The start of an HTTP client that speaks only to the server at `base`.
pub fn client_for(base: &Url) -> ClientBuilder {
    // Fails only where a provider is already installed, which is as good.
    #[expect(deprecated, reason = "ring lacks post-quantum ciphers, but builds minutes sooner")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A redirect would carry the question, and perhaps a key, to a server that nobody chose.
    let builder = Client::builder()
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(reqwest::redirect::Policy::none());
    if is_loopback(base) { builder.no_proxy() } else { builder }
}

/// A client that sends the credentials, and keeps them out of all that it hands on or logs.
pub struct Transport {
    pub client: Client,
    secrets: Arc<Secrets>,
}

impl Transport {
    pub fn new(base: &Url, settings: &ModelSettings) -> Result<Self, ModelError> {
        let key = settings.api_key.as_ref().map(ExposeSecret::expose_secret);
        let builder = client_for(base).default_headers(key_header(key, settings.provider)?);
        let client = builder.build().map_err(|error| {
            ModelError::Unavailable(format!("Cannot set up HTTP for the model server: {error}"))
        })?;
        Ok(Self { secrets: Arc::new(Secrets::of(&client, base, key)), client })
    }

    /// A JSON request, which is logged in full at debug level.
    pub fn post(
        &self,
        url: &Url,
        body: &impl serde::Serialize,
    ) -> Result<RequestBuilder, ModelError> {
        let mut body =
            serde_json::to_string(body).map_err(|e| ModelError::Failed(e.to_string()))?;
        // Every question in flight holds its body until the reply starts, so free the spare
        // capacity.
        body.shrink_to_fit();
        tracing::debug!("Model request: {}", printable(&body));
        let post = self.client.post(url.clone());
        Ok(post
            .header(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))
            .body(body))
    }

    pub fn chunks(&self, response: Response, decoder: impl Decoder) -> ChunkStream {
        let bytes = response.bytes_stream().map_err(|e| std::io::Error::other(e.without_url()));
        self.decode(bytes, decoder)
    }

    /// Each line is logged in full at debug level.
    pub fn decode<B: tokio_util::bytes::Buf + Send + 'static>(
        &self,
        bytes: impl Stream<Item = std::io::Result<B>> + Send + 'static,
        mut decoder: impl Decoder,
    ) -> ChunkStream {
        let codec = LinesCodec::new_with_max_length(LONGEST_LINE);
        let lines = FramedRead::with_capacity(StreamReader::new(bytes), codec, 1024);
        let secrets = Arc::clone(&self.secrets);
        let batches = lines.map(Some).chain(stream::iter([None])).map(move |line| match line {
            Some(Ok(line)) => {
                tracing::debug!("Model reply: {}", printable(&secrets.hide(&line)));
                // Only errors are changed: a key such as "ollama" must not alter an answer.
                let is_error = line.contains("\"error\":") || line.starts_with("error:");
                decoder.line(&if is_error { secrets.hide(&line) } else { line })
            }
            Some(Err(error)) => Err(ModelError::Failed(format!(
                "The model server's reply broke off ({error}). Check its log."
            ))),
            None => decoder.end(),
        });
        batches.map_ok(|chunks| stream::iter(chunks).map(Ok)).try_flatten().boxed()
    }

    /// The start of an error's body.
    pub async fn error_text(&self, mut response: Response) -> String {
        let mut body = Vec::new();
        while body.len() < 16 * 1024
            && let Ok(Some(bytes)) = response.chunk().await
        {
            body.extend_from_slice(&bytes);
        }
        let text = self.secrets.hide(&String::from_utf8_lossy(&body));
        let text = shorten(text.trim(), 1000).into_owned();
        tracing::debug!("Model reply: {}", printable(&text));
        text
    }
}

/// The parser's own message is left out, since it quotes the line.
pub fn unreadable(error: &serde_json::Error, expected: &str) -> ModelError {
    ModelError::Failed(format!(
        "The model server's reply cannot be read (at column {} of a line). \
         Check that --model-url points at {expected}.",
        error.column()
    ))
}

fn key_header(key: Option<&str>, provider: Provider) -> Result<HeaderMap, ModelError> {
    let Some(key) = key else { return Ok(HeaderMap::new()) };
    let (name, value) = match provider {
        Provider::Azure => (HeaderName::from_static("api-key"), key.to_owned()),
        Provider::Ollama | Provider::Openai => (header::AUTHORIZATION, format!("Bearer {key}")),
    };
    let mut value = HeaderValue::try_from(value).map_err(|_| {
        ModelError::Unavailable("AGENT_MODEL_API_KEY holds a control character. Mend it.".into())
    })?;
    value.set_sensitive(true);
    Ok(HeaderMap::from_iter([(name, value)]))
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}
