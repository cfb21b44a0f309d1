//! Ollama's native API.

mod caveats;
mod wire;

use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use reqwest::{RequestBuilder, Response, StatusCode, Url};
use serde_json::{Value, json};

use super::transport::{CHECK_TIMEOUT, Transport};
use super::{ChatModel, ChatRequest, ChunkStream, ModelError, ModelSettings, ReplyForm, address};
pub use wire::Lines;

pub struct Ollama {
    transport: Transport,
    base: Url,
    chat_url: Url,
    settings: ModelSettings,
    refuses_logprobs_with_tools: AtomicBool,
    refuses_tools_with_grammar: AtomicBool,
    has_warned: AtomicBool,
}

impl Ollama {
    pub fn new(settings: ModelSettings) -> Result<Self, ModelError> {
        let base = address::parse(&settings.url)?;
        let chat_url = address::join(&base, "api/chat");
        Ok(Self {
            transport: Transport::new(&base, &settings)?,
            base,
            chat_url,
            settings,
            refuses_logprobs_with_tools: AtomicBool::new(false),
            refuses_tools_with_grammar: AtomicBool::new(false),
            has_warned: AtomicBool::new(false),
        })
    }

    async fn begin(
        &self,
        chat: &ChatRequest<'_>,
        may_measure: bool,
    ) -> Result<ChunkStream, ModelError> {
        let post = self
            .transport
            .post(&self.chat_url, &wire::request(&self.settings, chat, may_measure))?;
        Ok(self.transport.chunks(self.send(post).await?, Lines))
    }

    /// Where llama-server reads the calls, it gives no token probabilities with them.
    async fn begin_native(&self, chat: &ChatRequest<'_>) -> Result<ChunkStream, ModelError> {
        if !self.refuses_logprobs_with_tools.load(Ordering::Relaxed) {
            match self.begin(chat, true).await {
                Err(ModelError::Failed(said)) if said.contains("logprobs") => {}
                outcome => return outcome,
            }
        }
        let chunks = self.begin(chat, false).await?;
        if !self.refuses_logprobs_with_tools.swap(true, Ordering::Relaxed) {
            tracing::warn!("Ollama refuses token probabilities with tools; going on without");
        }
        Ok(chunks)
    }

    /// The tools only keep the cache warm, so they go if the request fails with them.
    async fn begin_after_tools(
        &self,
        chat: &ChatRequest<'_>,
        without_tools: &ChatRequest<'_>,
    ) -> Result<ChunkStream, ModelError> {
        if self.refuses_tools_with_grammar.load(Ordering::Relaxed) {
            return self.begin(without_tools, true).await;
        }
        let error = match self.begin(chat, true).await {
            Ok(chunks) => return Ok(chunks),
            Err(error) => error,
        };
        let chunks = self.begin(without_tools, true).await?;
        // A busy server or a full context says nothing about the next request.
        if matches!(error, ModelError::Failed(_)) {
            self.refuses_tools_with_grammar.store(true, Ordering::Relaxed);
        }
        Ok(chunks)
    }

    async fn show(&self) -> Result<Value, ModelError> {
        let show = self.transport.client.post(address::join(&self.base, "api/show"));
        let show = show.json(&json!({"model": self.settings.name})).timeout(CHECK_TIMEOUT);
        Ok(self.send(show).await?.json().await.unwrap_or_default())
    }

    async fn version(&self) -> Option<String> {
        let get = self.transport.client.get(address::join(&self.base, "api/version"));
        let reply: Value = self.send(get.timeout(CHECK_TIMEOUT)).await.ok()?.json().await.ok()?;
        reply["version"].as_str().map(str::to_owned)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, ModelError> {
        let server = || address::shown(&self.base);
        let response = request.send().await.map_err(|error| {
            if error.is_connect() || error.is_timeout() {
                ModelError::Unavailable(format!(
                    "Ollama does not answer at {}. Start it with `ollama serve`, or set --model-url.",
                    server()
                ))
            } else {
                let server = server();
                ModelError::Failed(format!("Ollama at {server} dropped the request. Check its log."))
            }
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        Err(self.refusal(status, &self.transport.error_text(response).await))
    }

    fn refusal(&self, status: StatusCode, body: &str) -> ModelError {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        let said = parsed["error"].as_str().unwrap_or(body);
        let model = &self.settings.name;
        let unavailable = match status.as_u16() {
            404 if parsed["error"].is_string() => {
                format!("The model {model} is not installed. Run `ollama pull {model}`.")
            }
            400 if said.contains("does not support tools") => return self.no_tools(),
            400 if said.contains("does not support thinking") => {
                format!("The model {model} cannot think. Set model.think to false.")
            }
            400 if said.contains("does not support") => {
                format!("The model {model} cannot chat. Choose a chat model with --model.")
            }
            400 if said.contains("context") => return ModelError::ContextFull,
            401 => format!(
                "The server at {} wants a valid key. Set AGENT_MODEL_API_KEY.",
                address::shown(&self.base)
            ),
            403 | 404 => format!(
                "The server at {} answered {status}. Check that --model-url points at Ollama.",
                address::shown(&self.base)
            ),
            429 | 503 => format!("Ollama is busy ({said}). Try again shortly."),
            _ => return wire::server_error(&format!("{status}: {said}")),
        };
        ModelError::Unavailable(unavailable)
    }

    fn no_tools(&self) -> ModelError {
        ModelError::Unavailable(format!(
            "The model {} does not support tools natively. Use --tool-mode constrained, or another model.",
            self.settings.name
        ))
    }
}

#[async_trait]
impl ChatModel for Ollama {
    async fn chat(&self, request: &ChatRequest<'_>) -> Result<ChunkStream, ModelError> {
        match request.form {
            ReplyForm::Prose | ReplyForm::Grammar(_) => self.begin(request, true).await,
            ReplyForm::Tools(_) => self.begin_native(request).await,
            ReplyForm::GrammarAfterTools(grammar, _) => {
                let without_tools = ChatRequest { form: ReplyForm::Grammar(grammar), ..*request };
                self.begin_after_tools(request, &without_tools).await
            }
        }
    }

    async fn check(&self, needs_native_tools: bool) -> Result<(), ModelError> {
        let details = self.show().await?;
        // Old servers do not list capabilities.
        let lacks = |capability: &str| {
            details["capabilities"].as_array().is_some_and(|all| !all.contains(&json!(capability)))
        };
        if lacks("completion") {
            return Err(self.refusal(StatusCode::BAD_REQUEST, "does not support chat"));
        }
        if needs_native_tools && lacks("tools") {
            return Err(self.no_tools());
        }
        if caveats::loses_the_grammar(&details) && !self.has_warned.swap(true, Ordering::Relaxed) {
            for caveat in self.caveats().await {
                tracing::warn!("{}", crate::text::printable(&caveat));
            }
        }
        Ok(())
    }

    async fn caveats(&self) -> Vec<String> {
        let Some(version) = self.version().await else { return Vec::new() };
        caveats::of(&version, &self.show().await.unwrap_or_default(), &self.settings)
    }
}
