//! Our schemas in the form that strict mode takes, and its replies in the form that we take.

use serde_json::{Map, Value, json};

/// A strict schema's root cannot be a union, so the grammar's goes under this key.
const WRAPPER: &str = "call";

const BOUNDS: [&str; 10] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
    "format",
];

pub fn wrapped(grammar: &Value) -> Value {
    json!({"type": "object", "properties": {WRAPPER: grammar}, "required": [WRAPPER]})
}

/// Every property is required, so an optional one becomes nullable; no others are allowed.
pub fn tighten(schema: &mut Value, keep_bounds: bool) {
    let Value::Object(keywords) = schema else { return };
    keywords.retain(|keyword, _| keep_bounds || !BOUNDS.contains(&keyword.as_str()));
    if let Some(items) = keywords.get_mut("items") {
        tighten(items, keep_bounds);
    }
    if let Some(Value::Array(members)) = keywords.get_mut("anyOf") {
        members.iter_mut().for_each(|member| tighten(member, keep_bounds));
    }
    let required = keywords.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let Some(Value::Object(properties)) = keywords.get_mut("properties") else { return };
    for (name, property) in properties.iter_mut() {
        tighten(property, keep_bounds);
        if let (false, Value::Object(property)) = (required.contains(&json!(name)), property) {
            allow_null(property);
        }
    }
    let names: Value = properties.keys().cloned().collect();
    keywords.insert("required".into(), names);
    keywords.insert("additionalProperties".into(), false.into());
}

fn allow_null(property: &mut Map<String, Value>) {
    for (keyword, value) in property {
        match (keyword.as_str(), value) {
            ("type", Value::Array(types)) => types.push("null".into()),
            ("type", only) => *only = json!([only.take(), "null"]),
            ("enum", Value::Array(choices)) => choices.push(Value::Null),
            ("anyOf", Value::Array(members)) => members.push(json!({"type": "null"})),
            _ => {}
        }
    }
}

/// A null is how strict mode leaves an argument out. It is no slip of the model's.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// The call inside a reply to the wrapped grammar. Any other text is left as it is.
pub fn unwrapped(text: String) -> String {
    let Ok(mut reply @ Value::Object(_)) = serde_json::from_str(&text) else { return text };
    drop_nulls(&mut reply);
    reply.get(WRAPPER).unwrap_or(&reply).to_string()
}
