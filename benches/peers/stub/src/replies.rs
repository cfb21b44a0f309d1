//! The canned replies, serialised once in each wire format.

use std::sync::LazyLock;

use serde_json::{Value, json};

pub struct Reply {
    pub native: String,
    pub ndjson: String,
    pub openai: String,
}

pub static TOOL_CALL: LazyLock<Reply> = LazyLock::new(|| {
    let arguments = json!({
        "productId": "PRD002",
        "reasoningExplanation": "The user asked about stock, so I need the current level.",
        "confidence": "high",
        "contextualNotes": ["The question names PRD002."],
    });
    let calling = |arguments: Value| {
        let function = json!({"name": "getProductStockStatus", "arguments": arguments});
        let call = json!({"id": "call_1", "type": "function", "function": function});
        json!({"role": "assistant", "content": "", "tool_calls": [call]})
    };
    let as_text = arguments.to_string().into();
    reply(calling(arguments), calling(as_text), "tool_calls")
});

/// The same call, as a grammar has it written.
pub static GRAMMAR_CALL: LazyLock<Reply> = LazyLock::new(|| {
    let call = json!({
        "reasoningExplanation": "The user asked about stock, so I need the current level.",
        "tool": "getProductStockStatus",
        "arguments": {"productId": "PRD002"},
        "confidence": 0.9,
        "contextualNotes": ["The question names PRD002."],
        "moreLookups": false,
    });
    let message = json!({"role": "assistant", "content": call.to_string()});
    reply(message.clone(), message, "stop")
});

pub static ANSWER: LazyLock<Reply> = LazyLock::new(|| {
    let message = json!({"role": "assistant", "content": "PRD002 is low on stock, with 4 left."});
    reply(message.clone(), message, "stop")
});

fn reply(native: Value, openai: Value, finish_reason: &str) -> Reply {
    let at = "2026-01-01T00:00:00Z";
    let last = |message: &Value| {
        json!({
            "model": "stub", "created_at": at, "message": message, "done": true,
            "done_reason": "stop", "prompt_eval_count": 100, "eval_count": 20,
        })
    };
    let first = json!({"model": "stub", "created_at": at, "message": native, "done": false});
    let empty = json!({"role": "assistant", "content": ""});
    let completion = json!({
        "id": "chatcmpl-1", "object": "chat.completion", "created": 1767225600, "model": "stub",
        "choices": [{"index": 0, "message": openai, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120},
    });
    Reply {
        native: last(&native).to_string(),
        ndjson: format!("{first}\n{}\n", last(&empty)),
        openai: completion.to_string(),
    }
}
