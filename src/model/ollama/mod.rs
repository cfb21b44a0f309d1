//! Ollama's native API.

mod wire;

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
}

impl Ollama {
    pub fn new(settings: ModelSettings) -> Result<Self, ModelError> {
        let base = address::parse(&settings.url)?;
        let chat_url = address::join(&base, "api/chat");
        Ok(Self { transport: Transport::new(&base, &settings)?, base, chat_url, settings })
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
        let post = self.transport.post(&self.chat_url, &wire::request(&self.settings, request))?;
        match (self.send(post).await, request.form) {
            // The tools only keep the cache warm.
            (Err(_), ReplyForm::GrammarAfterTools(grammar, _)) => {
                self.chat(&ChatRequest { form: ReplyForm::Grammar(grammar), ..*request }).await
            }
            (response, _) => Ok(self.transport.chunks(response?, Lines)),
        }
    }

    async fn check(&self, needs_native_tools: bool) -> Result<(), ModelError> {
        let show = self.transport.client.post(address::join(&self.base, "api/show"));
        let show = show.json(&json!({"model": self.settings.name})).timeout(CHECK_TIMEOUT);
        let details: Value = self.send(show).await?.json().await.unwrap_or_default();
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
        Ok(())
    }
}
