//! Native turns for a model that takes no tools: the prompt lists them, and calls are JSON text.

use std::fmt::Write;

use serde_json::{Map, Value, json};

use crate::explain::{ARGUMENTS_KEY, TOOL_KEY};
use crate::model::{Message, NativeCall, ToolDefinition};

pub fn system(system: &str, tools: &[ToolDefinition]) -> String {
    let mut text = format!("{system}\n\nTools:\n");
    for tool in tools {
        let _ = writeln!(text, "{}", json!(tool));
    }
    let _ = write!(
        text,
        "To call one, reply with only a JSON object: the tool's first parameter, then its name as \
         \"{TOOL_KEY}\", then its other parameters inside \"{ARGUMENTS_KEY}\"."
    );
    text
}

/// A tool's first parameter is the reason, which must be written before the choice.
pub fn grammar(tools: &[ToolDefinition]) -> Value {
    let call = |tool: &ToolDefinition| {
        let mut arguments = tool.parameters.clone();
        let mut properties = Map::new();
        if let Some(Value::Object(fields)) = arguments.get_mut("properties") {
            let reason = fields.keys().next().cloned();
            properties.extend(reason.and_then(|reason| fields.shift_remove_entry(&reason)));
        }
        if let Some(Value::Array(required)) = arguments.get_mut("required") {
            required.retain(|name| name.as_str().is_none_or(|name| !properties.contains_key(name)));
        }
        properties.insert(TOOL_KEY.into(), json!({"type": "string", "enum": [tool.name]}));
        properties.insert(ARGUMENTS_KEY.into(), arguments);
        let required: Vec<_> = properties.keys().collect();
        json!({"type": "object", "properties": properties, "required": required})
    };
    json!({"anyOf": Value::from_iter(tools.iter().map(call))})
}

/// The call in a reply to [`grammar`].
pub fn read(text: &str) -> Option<NativeCall> {
    let mut fields: Map<String, Value> = serde_json::from_str(text).ok()?;
    let name = fields.shift_remove(TOOL_KEY)?.as_str()?.to_owned();
    let Value::Object(arguments) = fields.shift_remove(ARGUMENTS_KEY)? else { return None };
    fields.extend(arguments);
    Some(NativeCall { id: String::new(), name, arguments: fields.into() })
}

/// Calls and results as the plain messages that such a model takes.
pub fn plain(message: &Message) -> Message {
    match message {
        Message::Calls { calls, .. } => {
            let calls: Vec<_> = calls.iter().map(written).collect();
            Message::Assistant(calls.join("\n"))
        }
        Message::ToolResult { content, .. } => Message::User(content.clone()),
        other => other.clone(),
    }
}

fn written(call: &NativeCall) -> String {
    let mut fields = call.arguments.as_object().cloned().unwrap_or_default().into_iter();
    let mut object: Map<_, _> = fields.next().into_iter().collect();
    object.insert(TOOL_KEY.into(), call.name.clone().into());
    object.insert(ARGUMENTS_KEY.into(), fields.collect());
    Value::from(object).to_string()
}
