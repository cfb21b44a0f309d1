//! OpenAI's chat completions, as OpenAI, Azure, vLLM, llama.cpp and others serve them.

mod calls;
mod events;
mod feature;
mod refusal;
mod request;
mod route;
mod strict;
#[cfg(test)]
mod tests;
mod unions;
mod written_calls;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use reqwest::{RequestBuilder, Response};
use serde_json::Value;

use super::transport::{CHECK_TIMEOUT, Transport};
use super::{
    ChatModel, ChatRequest, Chunk, ChunkStream, ModelError, ModelSettings, Provider, address,
};
pub use events::Events;
use feature::Feature;
use refusal::Refusal;
use route::Routes;

/// The waits before each further try, where the server names none.
const BACKOFF: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(1)];
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub struct OpenAi {
    transport: Transport,
    routes: Routes,
    settings: ModelSettings,
    given_up: Mutex<Vec<Feature>>,
    /// Once the model has replied, it no longer matters whether the server lists it.
    has_replied: AtomicBool,
}

/// Why a try ended before the model's first token.
enum TryError {
    Refused(Box<Refusal>),
    Retryable(ModelError),
    Final(ModelError),
}

impl OpenAi {
    pub fn new(settings: ModelSettings) -> Result<Self, ModelError> {
        let routes = route::routes(&settings)?;
        // Azure's strict mode takes no bounds. Every call is checked against them here anyway.
        let given_up = (settings.provider == Provider::Azure).then_some(Feature::SchemaBounds);
        Ok(Self {
            transport: Transport::new(&routes.chat, &settings)?,
            routes,
            settings,
            given_up: Mutex::new(given_up.into_iter().collect()),
            has_replied: AtomicBool::new(false),
        })
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, TryError> {
        let response = request.send().await.map_err(|error| {
            let server = address::shown(&self.routes.chat);
            if error.is_connect() || error.is_timeout() {
                TryError::Final(ModelError::Unavailable(format!(
                    "The model server does not answer at {server}. Start it, or set --model-url."
                )))
            } else {
                TryError::Retryable(ModelError::Failed(format!(
                    "The model server at {server} dropped the request. Check its log."
                )))
            }
        })?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status(), response.headers().clone());
        let body = self.transport.error_text(response).await;
        Err(TryError::Refused(Box::new(Refusal { status, headers, body })))
    }

    /// One try, up to the model's first token.
    async fn begin(
        &self,
        chat: &ChatRequest<'_>,
        given_up: &[Feature],
    ) -> Result<ChunkStream, TryError> {
        let body = request::body(&self.settings, chat, given_up);
        let post = self.transport.post(&self.routes.chat, &body).map_err(TryError::Final)?;
        drop(body);
        let response = match self.send(post).await {
            Err(TryError::Refused(refusal)) if refusal.is_out_of_tokens() => {
                let output_tokens = chat.max_tokens.into();
                let done = Chunk::Done { out_of_tokens: true, input_tokens: 0, output_tokens };
                return Ok(stream::iter([Ok(done)]).boxed());
            }
            response => response?,
        };
        let events = match request::is_written_call(chat, given_up) {
            true => Events::of_written_call(chat),
            false => Events::new(chat),
        };
        let mut chunks = self.transport.chunks(response, events);
        match chunks.next().await {
            Some(Ok(first)) => Ok(stream::iter([Ok(first)]).chain(chunks).boxed()),
            Some(Err(error @ ModelError::Failed(_))) => Err(TryError::Retryable(error)),
            Some(Err(error)) => Err(TryError::Final(error)),
            None => Err(TryError::Retryable(ModelError::Failed(
                "The model server's reply ended before it began. Check its log.".to_owned(),
            ))),
        }
    }

    /// Only a try that succeeded shows that the features left out were the trouble.
    fn remember(&self, features: &[Feature]) {
        self.has_replied.store(true, Ordering::Relaxed);
        let mut given_up = self.given_up.lock().unwrap_or_else(PoisonError::into_inner);
        for feature in features {
            if !given_up.contains(feature) {
                tracing::warn!("The model server refuses {feature:?}; going on without");
                given_up.push(*feature);
            }
        }
    }

    /// llama.cpp serves its one model under any name, and Azure lists models, not deployments.
    fn is_missing_from(&self, list: &Value) -> bool {
        let name = &self.settings.name;
        let serves = |model: &Value| {
            let id = model["id"].as_str().unwrap_or(name);
            model["owned_by"] == "llamacpp"
                || id == name
                || id.strip_suffix(":latest").or(id.strip_prefix("models/")) == Some(name)
        };
        self.settings.provider == Provider::Openai
            && !self.has_replied.load(Ordering::Relaxed)
            && list["data"].as_array().is_some_and(|all| !all.is_empty() && !all.iter().any(serves))
    }
}

#[async_trait]
impl ChatModel for OpenAi {
    async fn chat(&self, chat: &ChatRequest<'_>) -> Result<ChunkStream, ModelError> {
        let mut given_up = self.given_up.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let mut backoff = BACKOFF.into_iter();
        loop {
            let (error, asked_wait) = match self.begin(chat, &given_up).await {
                Ok(chunks) => {
                    self.remember(&given_up);
                    return Ok(chunks);
                }
                Err(TryError::Final(error)) => return Err(error),
                Err(TryError::Retryable(error)) => (error, None),
                Err(TryError::Refused(refusal)) => {
                    if refusal.may_be_about_a_feature()
                        && feature::give_up(&refusal.body, &mut given_up)
                    {
                        continue;
                    }
                    let error = refusal.error(&self.settings.name);
                    if !refusal.is_passing() {
                        return Err(error);
                    }
                    (error, refusal.wait())
                }
            };
            let wait = backoff.next().map(|usual| asked_wait.unwrap_or(usual));
            let Some(wait) = wait.filter(|wait| *wait <= LONGEST_WAIT) else { return Err(error) };
            tracing::warn!(
                "Trying again in {wait:.1?}: {}",
                crate::text::printable(&error.to_string())
            );
            tokio::time::sleep(wait).await;
        }
    }

    async fn check(&self, _needs_native_tools: bool) -> Result<(), ModelError> {
        let list = self.transport.client.get(self.routes.models.clone()).timeout(CHECK_TIMEOUT);
        let list: Value = match self.send(list).await {
            Ok(response) => response.json().await.unwrap_or_default(),
            Err(TryError::Retryable(error) | TryError::Final(error)) => return Err(error),
            Err(TryError::Refused(refusal))
                if matches!(refusal.status.as_u16(), 401 | 502..=504) =>
            {
                return Err(refusal.error(&self.settings.name));
            }
            // The server is there. It has no list, or this key may not read it.
            Err(TryError::Refused(_)) => return Ok(()),
        };
        if self.is_missing_from(&list) {
            return Err(ModelError::Unavailable(format!(
                "The model server does not list the model {}. Name one of its own with --model.",
                self.settings.name
            )));
        }
        Ok(())
    }
}
