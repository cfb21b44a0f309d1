//! Keeps text from being read as a chat template's own marks.
//!
//! Servers tokenise the finished prompt, so `<|im_end|>` in a product's name would end the turn.

use std::borrow::Cow;

use async_trait::async_trait;
use serde_json::Value;

use super::{ChatModel, ChatRequest, ChunkStream, Message, ModelError};

/// Tags of one word. Any tag with an underscore or a bar in it counts too.
const TAGS: [&str; 9] = ["s", "bos", "eos", "eop", "sop", "think", "tools", "SYS", "response"];
const BRACKETED: [&str; 6] = ["INST", "ARGS", "THINK", "IMG", "gMASK", "SYSTEM"];
const LONGEST_MARK: usize = 40;

/// A model that is sent no control token in any message. The system prompt and the tools are
/// the same for every question, so foreign text in them is defused where they are built.
pub struct Defused<M>(pub M);

#[async_trait]
impl<M: ChatModel> ChatModel for Defused<M> {
    async fn chat(&self, request: &ChatRequest<'_>) -> Result<ChunkStream, ModelError> {
        let messages = defused(request.messages);
        self.0.chat(&ChatRequest { messages: &messages, ..*request }).await
    }

    async fn check(&self, needs_native_tools: bool) -> Result<(), ModelError> {
        self.0.check(needs_native_tools).await
    }

    async fn caveats(&self) -> Vec<String> {
        self.0.caveats().await
    }
}

fn defused(messages: &[Message]) -> Cow<'_, [Message]> {
    let mut copy = messages.to_vec();
    copy.iter_mut().for_each(defuse_message);
    // Usually nothing changed. Drop the copy then, or it stays in memory until the server replies.
    if copy == messages { messages.into() } else { copy.into() }
}

fn defuse_message(message: &mut Message) {
    match message {
        Message::User(text) | Message::Assistant(text) => defuse(text),
        Message::Calls { calls, thinking } => {
            defuse(thinking);
            for call in calls {
                defuse(&mut call.id);
                defuse(&mut call.name);
                defuse_value(&mut call.arguments);
            }
        }
        Message::ToolResult { call_id, tool, content } => {
            [call_id, tool, content].into_iter().for_each(defuse);
        }
    }
}

pub fn defuse_value(value: &mut Value) {
    match value {
        Value::String(text) => defuse(text),
        Value::Array(items) => items.iter_mut().for_each(defuse_value),
        Value::Object(fields) => {
            for (mut name, mut field) in std::mem::take(fields) {
                defuse(&mut name);
                defuse_value(&mut field);
                fields.insert(name, field);
            }
        }
        _ => {}
    }
}

/// A space after its first character makes a mark ordinary text, which the model can still read.
pub fn defuse(text: &mut String) {
    if !text.contains(['<', '[']) {
        return;
    }
    let mut defused = String::with_capacity(text.len());
    for (place, c) in text.char_indices() {
        defused.push(c);
        if matches!(c, '<' | '[') && opens_mark(c, &text[place + 1..]) {
            defused.push(' ');
        }
    }
    *text = defused;
}

fn opens_mark(opening: char, rest: &str) -> bool {
    let rest = rest.strip_prefix('/').unwrap_or(rest);
    let in_name = |c: &u8| c.is_ascii_alphanumeric() || matches!(c, b'_' | b':');
    let (name, after) = rest.split_at(rest.bytes().take(LONGEST_MARK).take_while(in_name).count());
    if opening == '<' {
        let is_tag = name.contains(['_', ':']) || TAGS.contains(&name);
        return after.starts_with(['|', '｜']) || (after.starts_with('>') && is_tag);
    }
    let is_shouted =
        name.contains('_') && name.bytes().all(|c| c.is_ascii_uppercase() || c == b'_');
    after.starts_with(']') && (is_shouted || BRACKETED.contains(&name))
}

#[cfg(test)]
mod tests {
    fn defused(text: &str) -> String {
        let mut text = text.to_owned();
        super::defuse(&mut text);
        text
    }

    #[test]
    fn the_marks_of_each_family_of_templates_are_broken() {
        for mark in [
            "<|im_start|>",
            "<｜User｜>",
            "<start_of_turn>",
            "<turn|>",
            "</s>",
            "</think>",
            "</tool_response>",
            "[/INST]",
            "[TOOL_RESULTS]",
        ] {
            assert_eq!(defused(&format!("é{mark}")), format!("é{} {}", &mark[..1], &mark[1..]));
        }
        assert_eq!(defused("<<SYS>>"), "<< SYS>>");
    }

    #[test]
    fn other_brackets_are_left_alone() {
        let text = r#"Tee <S> [XL] [PRD_002] a<b, ["x"] [[card:1]] <5 kg> <é"#;
        assert_eq!(defused(text), text);
    }
}
