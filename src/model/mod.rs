//! Model servers, behind one streaming chat call.

mod address;
mod chat;
mod control_tokens;
mod ollama;
mod openai;
mod secrets;
#[cfg(test)]
mod tests;
mod transport;

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::stream::BoxStream;
use serde::{Deserialize, Serialize};

pub use chat::*;
use control_tokens::Defused;
pub use control_tokens::{defuse, defuse_value};
pub use transport::client_for;

/// Dropping it closes the connection, which cancels the generation.
pub type ChunkStream = BoxStream<'static, Result<Chunk, ModelError>>;

#[async_trait]
pub trait ChatModel: Send + Sync {
    /// Starts a reply. A reply that is whole ends with [`Chunk::Done`].
    async fn chat(&self, request: &ChatRequest<'_>) -> Result<ChunkStream, ModelError>;

    /// Whether the server answers and has the model, without generating anything.
    async fn check(&self, needs_native_tools: bool) -> Result<(), ModelError>;

    /// What this server is known to do badly without failing, each with its remedy.
    async fn caveats(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Each text names the cause and the remedy.
#[derive(Debug, Clone, thiserror::Error)]
pub enum ModelError {
    /// The server is down or busy, or the model is missing or cannot do what is asked.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Failed(String),
    /// The server could not parse the model's call. Asking again may mend it.
    #[error("The model wrote a call that its server could not read: {0}")]
    UnreadableCall(String),
    #[error(
        "The question does not fit the model's context. Shorten it, or raise model.context_size."
    )]
    ContextFull,
}

/// A kind of model server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "service", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Provider {
    /// Ollama
    Ollama,
    /// OpenAI, vLLM, llama.cpp and other compatible servers
    Openai,
    /// Azure OpenAI
    Azure,
}

/// The `[model]` table; `config/defaults.toml` explains each key.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelSettings {
    pub provider: Provider,
    /// Never recorded with runs: it may hold a password.
    #[serde(skip_serializing)]
    pub url: String,
    pub name: String,
    pub temperature: f64,
    pub context_size: u32,
    pub threads: Option<u32>,
    pub keep_alive_seconds: i64,
    pub think: bool,
    pub token_probabilities: bool,
    pub rival_tokens: u8,
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub extra: serde_json::Map<String, serde_json::Value>,
    #[serde(skip)]
    pub api_key: Option<secrecy::SecretString>,
}

impl ModelSettings {
    /// How many rivals of each token to ask for, if any.
    fn top_logprobs(&self) -> Option<u8> {
        Some(self.rival_tokens.min(TOP_TOKENS)).filter(|count| *count > 0)
    }
}

pub fn connect(settings: &ModelSettings) -> Result<Arc<dyn ChatModel>, ModelError> {
    match settings.provider {
        Provider::Ollama => Ok(Arc::new(Defused(ollama::Ollama::new(settings.clone())?))),
        Provider::Openai | Provider::Azure => {
            Ok(Arc::new(Defused(openai::OpenAi::new(settings.clone())?)))
        }
    }
}
