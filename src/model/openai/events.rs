//! Reads the server-sent events of a chat completion.

use serde::Deserialize;
use serde_json::Value;

use super::calls::{Calls, Fragment};
use super::{refusal, strict, written_calls};
use crate::model::transport::{self, Decoder};
use crate::model::{ChatRequest, Chunk, ModelError};

const EXPECTED: &str = "an OpenAI-compatible server";
/// Far more than a token takes, so only a server that ignores the token limit meets it.
const HELD_BYTES_PER_TOKEN: usize = 16;

/// Any field may be missing or null.
#[derive(Deserialize)]
struct Frame {
    choices: Option<Vec<Choice>>,
    usage: Option<Usage>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    delta: Option<Delta>,
    #[serde(default)]
    logprobs: Value,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Delta {
    content: Option<String>,
    refusal: Option<String>,
    reasoning: Option<String>,
    reasoning_content: Option<String>,
    tool_calls: Option<Vec<Fragment>>,
}

#[derive(Default, Deserialize)]
struct Usage {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

#[derive(Default)]
pub struct Events {
    calls: Calls,
    /// Under the grammar, text is held until its wrapper can be taken off.
    wrapped: Option<String>,
    /// The caller asked for a native call, so the held text becomes one.
    is_written_call: bool,
    /// How many more bytes may be held.
    room: usize,
    usage: Usage,
    finish_reason: Option<String>,
    any_frame: bool,
    done: bool,
}

impl Events {
    pub fn new(request: &ChatRequest<'_>) -> Self {
        Self {
            wrapped: request.form.is_under_grammar().then(String::new),
            room: 1024 + request.max_tokens as usize * HELD_BYTES_PER_TOKEN,
            ..Self::default()
        }
    }

    pub fn of_written_call(request: &ChatRequest<'_>) -> Self {
        Self { wrapped: Some(String::new()), is_written_call: true, ..Self::new(request) }
    }

    fn choice(&mut self, mut choice: Choice, chunks: &mut Vec<Chunk>) -> Result<(), ModelError> {
        // Probabilities in an odd form are only lost: the answer does not depend on them.
        let tokens = choice.logprobs.get_mut("content").map(Value::take);
        let tokens = tokens.and_then(|tokens| serde_json::from_value::<Vec<_>>(tokens).ok());
        chunks.extend(tokens.filter(|tokens| !tokens.is_empty()).map(Chunk::Tokens));

        let delta = choice.delta.unwrap_or_default();
        let said = |text: Option<String>| text.filter(|text| !text.is_empty());
        chunks.extend(said(delta.reasoning).or(said(delta.reasoning_content)).map(Chunk::Thinking));
        let fragments = delta.tool_calls.into_iter().flatten();
        let mut held: usize = fragments.map(|fragment| self.calls.push(fragment)).sum();
        match (said(delta.content).or(said(delta.refusal)), &mut self.wrapped) {
            (Some(text), Some(wrapped)) => {
                held += text.len();
                wrapped.push_str(&text);
            }
            (text, _) => chunks.extend(text.map(Chunk::Text)),
        }
        if held > 0 {
            // Shows that the model has begun, after which the request is never sent again.
            chunks.push(Chunk::Text(String::new()));
        }

        self.finish_reason = said(choice.finish_reason).or(self.finish_reason.take());
        if self.finish_reason.as_deref() == Some("content_filter") {
            return Err(refusal::filtered());
        }
        match self.room.checked_sub(held) {
            Some(left) => self.room = left,
            None => {
                self.finish_reason = Some("length".to_owned());
                chunks.extend(self.finish());
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Vec<Chunk> {
        self.done = true;
        let text = self.wrapped.take().map(strict::unwrapped).map(|text| {
            let call = self.is_written_call.then(|| written_calls::read(&text)).flatten();
            call.map_or(Chunk::Text(text), Chunk::Call)
        });
        let calls = std::mem::take(&mut self.calls).finish().map(Chunk::Call);
        let done = Chunk::Done {
            out_of_tokens: self.finish_reason.as_deref() == Some("length"),
            input_tokens: self.usage.prompt_tokens.unwrap_or(0),
            output_tokens: self.usage.completion_tokens.unwrap_or(0),
        };
        text.into_iter().chain(calls).chain([done]).collect()
    }
}

impl Decoder for Events {
    fn line(&mut self, line: &str) -> Result<Vec<Chunk>, ModelError> {
        let data = match line.trim_start_matches('\u{feff}').split_once(':') {
            _ if self.done => return Ok(Vec::new()),
            Some(("data", data)) if !data.trim().is_empty() => data.trim(),
            Some(("error", said)) => return Err(refusal::in_stream(said)),
            _ => return Ok(Vec::new()),
        };
        if data == "[DONE]" {
            return Ok(self.finish());
        }
        let frame: Frame =
            serde_json::from_str(data).map_err(|error| transport::unreadable(&error, EXPECTED))?;
        if frame.error.is_some() {
            if data.contains(refusal::OUT_OF_TOKENS_SIGN) {
                self.finish_reason = Some("length".to_owned());
                return Ok(self.finish());
            }
            return Err(refusal::in_stream(data));
        }
        self.any_frame = true;
        if let Some(usage) = frame.usage {
            self.usage = usage;
        }
        let mut chunks = Vec::new();
        if let Some(choice) = frame.choices.into_iter().flatten().next() {
            self.choice(choice, &mut chunks)?;
        }
        Ok(chunks)
    }

    /// Some servers send no `[DONE]`. Without a finish reason too, the reply was cut short.
    fn end(&mut self) -> Result<Vec<Chunk>, ModelError> {
        match (self.done, &self.finish_reason) {
            (false, Some(_)) => Ok(self.finish()),
            (false, None) if !self.any_frame => Err(ModelError::Failed(format!(
                "The model server sent no events. Check that --model-url points at {EXPECTED}."
            ))),
            _ => Ok(Vec::new()),
        }
    }
}
