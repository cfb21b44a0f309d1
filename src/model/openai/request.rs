//! The body of a chat completion, less whatever this server has refused.

use serde_json::{Value, json};

use super::strict;
use crate::model::{
    ChatRequest, Message, ModelSettings, NativeCall, ReplyForm, TOP_TOKENS, ToolDefinition,
};

/// A part of the request that some servers refuse, and that a question can be answered without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    TokenProbabilities,
    /// The limit under its old name, which is the only one that Ollama reads.
    MaxTokens,
    Temperature,
    Usage,
    RequiredCall,
    SchemaBounds,
    Strict,
}

/// A refusal that has the word is taken to be about the feature. The first that fits is given up.
const COMPLAINTS: [(&str, Feature); 8] = [
    ("logprobs", Feature::TokenProbabilities),
    ("max_completion_tokens", Feature::MaxTokens),
    ("temperature", Feature::Temperature),
    ("stream_options", Feature::Usage),
    ("tool_choice", Feature::RequiredCall),
    ("schema", Feature::SchemaBounds),
    ("schema", Feature::Strict),
    ("strict", Feature::Strict),
];

pub fn refused_feature(said: &str, given_up: &[Feature]) -> Option<Feature> {
    let said = said.to_lowercase();
    let named = COMPLAINTS.into_iter().filter(|(word, _)| said.contains(word));
    named.map(|(_, feature)| feature).find(|feature| !given_up.contains(feature))
}

pub fn body(settings: &ModelSettings, chat: &ChatRequest<'_>, given_up: &[Feature]) -> Value {
    let has = |feature| !given_up.contains(&feature);
    let shaped = |mut schema: Value| {
        if has(Feature::Strict) {
            strict::tighten(&mut schema, has(Feature::SchemaBounds));
        }
        schema
    };
    let system = json!({"role": "system", "content": chat.system.value});
    let messages: Value = [system].into_iter().chain(chat.messages.iter().map(message)).collect();
    let mut body = json!({"model": settings.name, "stream": true});
    body["messages"] = messages;
    let limit = if has(Feature::MaxTokens) { "max_tokens" } else { "max_completion_tokens" };
    body[limit] = chat.max_tokens.into();
    if has(Feature::Temperature) {
        body["temperature"] = settings.temperature.into();
    }
    if has(Feature::Usage) {
        body["stream_options"] = json!({"include_usage": true});
    }
    match chat.form {
        ReplyForm::Prose => {}
        ReplyForm::Grammar(grammar) | ReplyForm::GrammarAfterTools(grammar, _) => {
            let schema = shaped(strict::wrapped(&grammar.value));
            let format = json!({"name": "call", "strict": has(Feature::Strict), "schema": schema});
            body["response_format"] = json!({"type": "json_schema", "json_schema": format});
        }
        ReplyForm::Tools(tools) => {
            let define = |tool: &ToolDefinition| {
                let mut function = json!({"name": tool.name, "description": tool.description});
                function["parameters"] = shaped(tool.parameters.clone());
                if has(Feature::Strict) {
                    function["strict"] = true.into();
                }
                json!({"type": "function", "function": function})
            };
            body["tools"] = tools.iter().map(define).collect();
            // Only until the first call: a model that must always call never answers.
            let has_called = chat.messages.iter().any(|m| !matches!(m, Message::User(_)));
            if !has_called && has(Feature::RequiredCall) {
                body["tool_choice"] = "required".into();
            }
        }
    }
    let chooses = !matches!(chat.form, ReplyForm::Prose);
    if chooses && settings.token_probabilities && has(Feature::TokenProbabilities) {
        body["logprobs"] = true.into();
        body["top_logprobs"] = TOP_TOKENS.into();
    }
    for (name, value) in &settings.extra {
        body[name] = value.clone();
    }
    body
}

fn message(message: &Message) -> Value {
    match message {
        Message::User(content) => json!({"role": "user", "content": content}),
        Message::Assistant(content) => json!({"role": "assistant", "content": content}),
        Message::Calls { calls, .. } => {
            let calls: Value = calls.iter().map(call).collect();
            json!({"role": "assistant", "content": null, "tool_calls": calls})
        }
        Message::ToolResult { call_id, content, .. } => {
            json!({"role": "tool", "tool_call_id": call_id, "content": content})
        }
    }
}

fn call(call: &NativeCall) -> Value {
    // A name that the model invented would otherwise make the server refuse the whole request.
    let allowed = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = call.name.chars().take(64).map(allowed).collect();
    let function = json!({"name": name, "arguments": call.arguments.to_string()});
    json!({"id": call.id, "type": "function", "function": function})
}
