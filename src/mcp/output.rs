//! An MCP server's reply as a tool's output.

use rmcp::model::CallToolResult;
use serde_json::{Value, json};

use crate::tool::{ToolOutput, Unsettled};

/// What a model is given, and a person is shown. A small model's whole context is not much more.
const MOST_CHARACTERS_READ: usize = 4000;
/// What a run keeps. An MCP client gets the whole reply, whatever its size.
const MOST_BYTES_STORED: usize = 256 * 1024;

pub fn of(reply: &CallToolResult) -> ToolOutput {
    let mut data = json!({"content": reply.content});
    let blocks = data["content"].as_array().into_iter().flatten();
    let mut text = Vec::from_iter(blocks.map(in_words)).join("\n");
    if let Some(structured) = &reply.structured_content {
        data["structuredContent"] = structured.clone();
        if text.trim().is_empty() {
            text = structured.to_string();
        }
    }
    if text.trim().is_empty() {
        "The tool returned nothing.".clone_into(&mut text);
    }
    let bytes = data.to_string().len();
    if bytes > MOST_BYTES_STORED {
        data = json!({"omitted": format!("The result is {bytes} bytes, too large to keep.")});
    }
    let cut_at = text.char_indices().nth(MOST_CHARACTERS_READ).map(|(place, _)| place);
    let notice = cut_at.map(|place| {
        let length = text.chars().count();
        let notice = format!(
            "Only the first {MOST_CHARACTERS_READ} of the result's {length} characters were read."
        );
        text.replace_range(place.., &format!("…\n{notice}"));
        Unsettled::Unanswered(notice)
    });
    let mut output = ToolOutput::new(data, text).leaving(notice);
    output.mcp_reply = serde_json::to_value(reply).ok();
    output
}

/// What is not text is named, so that the model knows that there was more than it can read.
fn in_words(block: &Value) -> String {
    let part = block.get("resource").unwrap_or(block);
    if let Some(text) = part["text"].as_str() {
        // Servers indent their JSON, and each space would cost a token. Numbers keep their digits.
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
        return match is_json {
            true => Vec::from_iter(text.lines().map(str::trim)).join(" "),
            false => text.to_owned(),
        };
    }
    let known =
        [&block["type"], &part["mimeType"], &part["uri"]].into_iter().filter_map(Value::as_str);
    format!("[not text: {}]", Vec::from_iter(known).join(", "))
}
