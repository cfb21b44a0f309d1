//! A chat request and its streamed reply, in no server's particular form.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

pub use crate::tool::ToolDefinition;

#[derive(Debug, Clone, Copy)]
pub struct ChatRequest<'a> {
    /// The same bytes for every question, so that the server's prompt cache holds.
    pub system: &'a Encoded<String>,
    pub messages: &'a [Message],
    pub form: ReplyForm<'a>,
    pub max_tokens: u32,
}

/// A large part that many requests share, with its JSON written once.
#[derive(Debug)]
pub struct Encoded<T> {
    pub value: T,
    pub json: Box<RawValue>,
}

impl<T: Serialize> Encoded<T> {
    pub fn new(value: T) -> Self {
        Self { json: to_raw_value(&value).unwrap_or_default(), value }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum ReplyForm<'a> {
    Prose,
    /// JSON that fits this schema, which is an `anyOf` of objects at its root.
    Grammar(&'a RawValue),
    /// `Grammar`, in a turn that follows a native one. Ollama is sent the same tools again, so
    /// that the start of the prompt stays in its cache.
    GrammarAfterTools(&'a RawValue, &'a [ToolDefinition]),
    /// Prose, or native calls to these tools.
    Tools(&'a [ToolDefinition]),
}

impl ReplyForm<'_> {
    pub fn is_under_grammar(&self) -> bool {
        matches!(self, Self::Grammar(_) | Self::GrammarAfterTools(..))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    User(String),
    Assistant(String),
    /// Followed by one `ToolResult` for each call, in order.
    Calls {
        calls: Vec<NativeCall>,
        thinking: String,
    },
    ToolResult {
        call_id: String,
        tool: String,
        content: String,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct NativeCall {
    pub id: String,
    pub name: String,
    /// Whatever the model gave; an object when sent back.
    pub arguments: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Chunk {
    Text(String),
    Thinking(String),
    Call(NativeCall),
    Tokens(Vec<TokenChoice>),
    Done { out_of_tokens: bool, input_tokens: u64, output_tokens: u64 },
}

/// A generated token and its likeliest rivals. Ollama and OpenAI use the same names.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct TokenChoice {
    #[serde(default)]
    pub token: String,
    #[serde(default)]
    pub logprob: f64,
    #[serde(default)]
    pub top_logprobs: Vec<TokenChoice>,
}

impl TokenChoice {
    /// Keeps no more rivals than can have been asked for, and none too long to be a token.
    pub fn bound_rivals(&mut self) {
        const LONGEST_TOKEN: usize = 128;
        self.top_logprobs.retain(|rival| rival.token.len() <= LONGEST_TOKEN);
        // Some servers add the chosen token to the list.
        self.top_logprobs.truncate(usize::from(TOP_TOKENS) + 1);
        self.top_logprobs.shrink_to_fit();
        self.top_logprobs.iter_mut().for_each(|rival| rival.top_logprobs = Vec::new());
    }
}

/// How many rivals of each token are asked for, at most.
pub const TOP_TOKENS: u8 = 5;
