//! The body of a chat completion, less whatever this server has refused.

use serde_json::{Value, json};

use super::feature::Feature;
use super::{strict, unions, written_calls};
use crate::model::{
    ChatRequest, Message, ModelSettings, NativeCall, Provider, ReplyForm, ToolDefinition,
};

/// Some servers refuse a lower limit, such as the warm-up's.
const FEWEST_TOKENS: u32 = 16;

pub fn body(settings: &ModelSettings, chat: &ChatRequest<'_>, given_up: &[Feature]) -> Value {
    let has = |feature| !given_up.contains(&feature);
    let mut body = json!({"model": settings.name, "stream": true});
    body["messages"] = messages(chat, has(Feature::Tools));
    let limit = if has(Feature::MaxTokens) { "max_tokens" } else { "max_completion_tokens" };
    body[limit] = chat.max_tokens.max(FEWEST_TOKENS).into();
    if has(Feature::Temperature) {
        body["temperature"] = settings.temperature.into();
    }
    if has(Feature::Usage) {
        body["stream_options"] = json!({"include_usage": true});
    }
    if !has(Feature::Reasoning) && has(Feature::ReasoningEffort) {
        // Where it cannot be off it is kept short, since it counts towards the token limit.
        body["reasoning_effort"] = if has(Feature::Tools) { "none" } else { "low" }.into();
    }
    match chat.form {
        ReplyForm::Grammar(grammar) | ReplyForm::GrammarAfterTools(grammar, _) => {
            let schema = serde_json::to_value(grammar).unwrap_or_default();
            body["response_format"] = response_format(&schema, given_up);
        }
        ReplyForm::Tools(tools) if has(Feature::Tools) => {
            body["tools"] = tools.iter().map(|tool| definition(tool, given_up)).collect();
            if must_call(chat) && has(Feature::RequiredCall) {
                body["tool_choice"] = "required".into();
            }
            // Azure enforces a strict schema only on a call that comes alone.
            if settings.provider == Provider::Azure
                && has(Feature::Strict)
                && has(Feature::OneCallAtATime)
            {
                body["parallel_tool_calls"] = false.into();
            }
        }
        ReplyForm::Tools(tools) if must_call(chat) => {
            body["response_format"] = response_format(&written_calls::grammar(tools), given_up);
        }
        ReplyForm::Tools(_) | ReplyForm::Prose => {}
    }
    let chooses = !matches!(chat.form, ReplyForm::Prose);
    if chooses && settings.token_probabilities && has(Feature::TokenProbabilities) {
        body["logprobs"] = true.into();
        if let Some(count) = settings.top_logprobs() {
            body["top_logprobs"] = count.into();
        }
    }
    for (name, value) in &settings.extra {
        body[name] = value.clone();
    }
    body
}

/// Whether a native turn is sent as a grammar, so that the text of its reply is a call.
pub fn is_written_call(chat: &ChatRequest<'_>, given_up: &[Feature]) -> bool {
    matches!(chat.form, ReplyForm::Tools(_))
        && given_up.contains(&Feature::Tools)
        && must_call(chat)
}

/// Only until the first call: a model that must always call never answers.
fn must_call(chat: &ChatRequest<'_>) -> bool {
    chat.messages.iter().all(|message| matches!(message, Message::User(_)))
}

fn response_format(grammar: &Value, given_up: &[Feature]) -> Value {
    let schema = shaped(strict::wrapped(grammar), given_up);
    let is_strict = !given_up.contains(&Feature::Strict);
    json!({"type": "json_schema", "json_schema": {"name": "call", "strict": is_strict, "schema": schema}})
}

fn definition(tool: &ToolDefinition, given_up: &[Feature]) -> Value {
    let mut function = json!({"name": tool.name, "description": tool.description});
    function["parameters"] = shaped(tool.parameters.clone(), given_up);
    if !given_up.contains(&Feature::Strict) {
        function["strict"] = true.into();
    }
    json!({"type": "function", "function": function})
}

fn shaped(mut schema: Value, given_up: &[Feature]) -> Value {
    if !given_up.contains(&Feature::Strict) {
        if given_up.contains(&Feature::ObjectUnions) {
            unions::merge(&mut schema);
        }
        strict::tighten(&mut schema, !given_up.contains(&Feature::SchemaBounds));
    }
    schema
}

fn messages(chat: &ChatRequest<'_>, takes_tools: bool) -> Value {
    let system = match chat.form {
        ReplyForm::Tools(tools) | ReplyForm::GrammarAfterTools(_, tools) if !takes_tools => {
            written_calls::system(&chat.system.value, tools)
        }
        _ => chat.system.value.clone(),
    };
    let others = chat.messages.iter().map(|it| match takes_tools {
        true => message(it),
        false => message(&written_calls::plain(it)),
    });
    let mut all = vec![json!({"role": "system", "content": system})];
    for message in others {
        match (all.last_mut(), message["content"].as_str()) {
            // Some chat templates refuse two turns of the user's in a row.
            (Some(last), Some(text)) if last["role"] == "user" && message["role"] == "user" => {
                let before = last["content"].as_str().unwrap_or_default();
                last["content"] = format!("{before}\n\n{text}").into();
            }
            _ => all.push(message),
        }
    }
    all.into()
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
