//! The JSON of `/api/chat`.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::model::transport::{self, Decoder};
use crate::model::{
    ChatRequest, Chunk, Message, ModelError, ModelSettings, NativeCall, ReplyForm, TokenChoice,
    ToolDefinition,
};

#[derive(Serialize)]
pub struct Request<'a> {
    model: &'a str,
    messages: Vec<Sent<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<SentTool<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<&'a RawValue>,
    stream: bool,
    think: bool,
    truncate: bool,
    shift: bool,
    keep_alive: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    logprobs: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    top_logprobs: Option<u8>,
    options: Options,
}

#[derive(Serialize)]
struct Options {
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<f64>,
    repeat_penalty: f64,
    num_ctx: u32,
    num_predict: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    num_thread: Option<u32>,
}

#[derive(Serialize)]
struct SentTool<'a> {
    r#type: &'static str,
    function: &'a ToolDefinition,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Sent<'a> {
    System { role: &'static str, content: &'a RawValue },
    Other(SentMessage<'a>),
}

#[derive(Default, Serialize)]
struct SentMessage<'a> {
    role: &'static str,
    content: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    thinking: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Value>,
    #[serde(skip_serializing_if = "str::is_empty")]
    tool_name: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    tool_call_id: &'a str,
}

pub fn request<'a>(
    settings: &'a ModelSettings,
    chat: &ChatRequest<'a>,
    may_measure: bool,
) -> Request<'a> {
    let (format, tools) = match chat.form {
        ReplyForm::Prose => (None, [].as_slice()),
        ReplyForm::Grammar(schema) => (Some(schema), [].as_slice()),
        ReplyForm::GrammarAfterTools(schema, tools) => (Some(schema), tools),
        ReplyForm::Tools(tools) => (None, tools),
    };
    let measured =
        may_measure && settings.token_probabilities && !matches!(chat.form, ReplyForm::Prose);
    // A thinking model can slip past the grammar, so only native turns may think.
    let think = settings.think && matches!(chat.form, ReplyForm::Tools(_));
    let system = Sent::System { role: "system", content: &chat.system.json };
    let others = chat.messages.iter().map(|it| Sent::Other(message(it)));
    Request {
        model: &settings.name,
        messages: [system].into_iter().chain(others).collect(),
        tools: tools.iter().map(|function| SentTool { r#type: "function", function }).collect(),
        format,
        stream: true,
        think,
        // Otherwise Ollama silently drops old messages, the question among them.
        truncate: false,
        shift: false,
        keep_alive: settings.keep_alive_seconds,
        logprobs: measured.then_some(true),
        top_logprobs: settings.top_logprobs().filter(|_| measured),
        options: Options {
            // Greedy thinking tends to repeat itself without end, so the model's own setting applies.
            temperature: Some(settings.temperature).filter(|given| !think || *given > 0.0),
            // Ollama's default of 1.1 steers a model away from the names and figures that it must copy.
            repeat_penalty: 1.0,
            num_ctx: settings.context_size,
            num_predict: chat.max_tokens,
            num_thread: settings.threads,
        },
    }
}

fn message(message: &Message) -> SentMessage<'_> {
    let blank = SentMessage::default();
    match message {
        Message::User(content) => SentMessage { role: "user", content, ..blank },
        Message::Assistant(content) => SentMessage { role: "assistant", content, ..blank },
        // No content: qwen3's template prints a message's content or its calls, never both.
        Message::Calls { calls, thinking } => {
            let call = |call: &NativeCall| json!({"id": call.id, "function": {"name": call.name, "arguments": call.arguments}});
            let tool_calls = calls.iter().map(call).collect();
            SentMessage { role: "assistant", thinking, tool_calls, ..blank }
        }
        Message::ToolResult { call_id, tool, content } => {
            SentMessage { role: "tool", content, tool_name: tool, tool_call_id: call_id, ..blank }
        }
    }
}

/// Ollama leaves out zero values, and proxies write them as null.
#[derive(Deserialize)]
struct Line {
    message: Option<ReceivedMessage>,
    logprobs: Option<Vec<TokenChoice>>,
    done: Option<bool>,
    done_reason: Option<String>,
    prompt_eval_count: Option<u64>,
    eval_count: Option<u64>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
struct ReceivedMessage {
    content: Option<String>,
    thinking: Option<String>,
    tool_calls: Option<Vec<Value>>,
}

/// A reply of one JSON object to a line.
pub struct Lines;

impl Decoder for Lines {
    fn line(&mut self, line: &str) -> Result<Vec<Chunk>, ModelError> {
        chunks(line)
    }
}

fn chunks(line: &str) -> Result<Vec<Chunk>, ModelError> {
    if line.trim().is_empty() {
        return Ok(Vec::new());
    }
    let line: Line =
        serde_json::from_str(line).map_err(|error| transport::unreadable(&error, "Ollama"))?;
    if let Some(error) = line.error {
        return Err(server_error(error.as_str().unwrap_or("no cause given")));
    }
    let message = line.message.unwrap_or_default();
    let mut chunks = Vec::new();
    chunks.extend(line.logprobs.map(Chunk::Tokens));
    chunks.extend(message.thinking.filter(|text| !text.is_empty()).map(Chunk::Thinking));
    chunks.extend(message.content.filter(|text| !text.is_empty()).map(Chunk::Text));
    // Each call arrives whole. Its index is ignored, since several calls can share one.
    for mut call in message.tool_calls.into_iter().flatten() {
        chunks.push(Chunk::Call(NativeCall {
            id: call["id"].as_str().unwrap_or_default().to_owned(),
            name: call["function"]["name"].as_str().unwrap_or_default().to_owned(),
            arguments: call.pointer_mut("/function/arguments").map(Value::take).unwrap_or_default(),
        }));
    }
    if line.done == Some(true) {
        chunks.push(Chunk::Done {
            out_of_tokens: line.done_reason.as_deref() == Some("length"),
            input_tokens: line.prompt_eval_count.unwrap_or(0),
            output_tokens: line.eval_count.unwrap_or(0),
        });
    }
    Ok(chunks)
}

/// Ollama's built-in parsers report the model's broken call as their own failure.
pub fn server_error(said: &str) -> ModelError {
    let parser_complaints = ["error parsing tool call", "failed to parse JSON", "XML syntax error"];
    let said = crate::text::shorten(said, 1000);
    if parser_complaints.iter().any(|complaint| said.contains(complaint)) {
        return ModelError::UnreadableCall(said.into_owned());
    }
    ModelError::Failed(format!("Ollama failed ({said}). Check its log, then ask again."))
}
