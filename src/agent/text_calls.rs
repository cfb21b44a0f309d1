//! Reads calls that were written as text: by the grammar, or by a model whose server missed them.

use serde_json::{Map, Value};

use super::call_keys::CallKeys;
use crate::explain::{ARGUMENTS_KEY, RawCall, TOOL_KEY};

const CALL_OPENINGS: [&str; 6] = ["{", "[{", "<tool_call", "<function", "[TOOL_CALLS]", "```"];
const CALL_SIGNS: [&str; 7] = [
    "[TOOL_CALLS]",
    "<tool_call",
    "</tool_call",
    "<function=",
    "\"arguments\"",
    "\"name\":",
    "\"tool\":",
];
/// Each try may scan the rest of the text, so the tries are bounded.
const MOST_OBJECTS_TRIED: usize = 64;

/// Where text stops being safe to show as prose.
pub fn possible_start(text: &str) -> Option<usize> {
    CALL_OPENINGS.iter().filter_map(|opening| text.find(opening)).min()
}

/// Whether text that holds no readable call was still meant as one.
pub fn looks_like_call(text: &str) -> bool {
    text.trim_start().starts_with('{') || CALL_SIGNS.iter().any(|sign| text.contains(sign))
}

pub fn read(text: &str, keys: &CallKeys) -> Vec<RawCall> {
    // Inside a JSON call, the marks of another form are only some field's text.
    let is_json = text.trim_start().starts_with('{');
    if !is_json && text.contains("[ARGS]") {
        return text.split("[TOOL_CALLS]").filter_map(mistral_call).collect();
    }
    if !is_json && text.contains("<function=") {
        return text.split("<function=").skip(1).filter_map(xml_call).collect();
    }
    let mut calls = Vec::new();
    let mut rest = text;
    for _ in 0..MOST_OBJECTS_TRIED {
        let Some(start) = rest.find('{') else { break };
        rest = &rest[start..];
        let mut objects =
            serde_json::Deserializer::from_str(rest).into_iter::<Map<String, Value>>();
        let object = objects.next().and_then(Result::ok);
        let end = if object.is_some() { objects.byte_offset() } else { 1 };
        calls.extend(object.and_then(|object| json_call(object, &rest[..end], keys)));
        rest = &rest[end..];
    }
    calls
}

/// `{"tool" or "name", "arguments" or "parameters"}`, with the insight beside or among the arguments.
fn json_call(mut object: Map<String, Value>, raw: &str, keys: &CallKeys) -> Option<RawCall> {
    if let Some(Value::Object(function)) = object.get("function") {
        return json_call(function.clone(), raw, keys);
    }
    let name = object.shift_remove(TOOL_KEY).or_else(|| object.shift_remove("name"))?;
    let arguments =
        object.shift_remove(ARGUMENTS_KEY).or_else(|| object.shift_remove("parameters"));
    // Before the two are merged, since a short key such as "notes" can be an argument too.
    keys.restore(&mut object);
    let fields = match arguments {
        Some(Value::Object(arguments)) => object.into_iter().chain(arguments).collect(),
        Some(other) if object.is_empty() => other,
        Some(other) => {
            let parsed =
                other.as_str().and_then(|text| serde_json::from_str::<Map<_, _>>(text).ok());
            parsed.map_or(other, |arguments| object.into_iter().chain(arguments).collect())
        }
        None => object.into(),
    };
    Some(RawCall {
        name: name.as_str()?.to_owned(),
        fields,
        raw: raw.to_owned(),
        ..RawCall::default()
    })
}

/// `NAME[ARGS]{…}`, as Mistral's models write, some with `[CALL_ID]…` after the name.
fn mistral_call(text: &str) -> Option<RawCall> {
    let (head, arguments) = text.split_once("[ARGS]")?;
    let name = head.split("[CALL_ID]").next()?.trim().to_owned();
    let mut values = serde_json::Deserializer::from_str(arguments).into_iter();
    // Broken arguments stay text, so that the call is recorded and asked for again.
    let fields = values.next().and_then(Result::ok).unwrap_or_else(|| arguments.into());
    Some(RawCall { name, fields, raw: format!("[TOOL_CALLS]{text}"), ..RawCall::default() })
}

/// `NAME><parameter=KEY>VALUE</parameter>…</function>`, as qwen3-coder writes. Values stay strings.
fn xml_call(text: &str) -> Option<RawCall> {
    let (call, _) = text.split_once("</function>")?;
    let (name, body) = call.split_once('>')?;
    let field = |parameter: &str| {
        let (key, value) = parameter.split_once("</parameter>")?.0.split_once('>')?;
        Some((key.trim().to_owned(), Value::from(value.trim())))
    };
    let fields: Map<_, _> = body.split("<parameter=").skip(1).filter_map(field).collect();
    let raw = format!("<function={call}</function>");
    Some(RawCall { name: name.trim().to_owned(), fields: fields.into(), raw, ..RawCall::default() })
}
