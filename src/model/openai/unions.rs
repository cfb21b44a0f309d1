//! Schemas without unions of objects, for servers that refuse branches with the same first key.
//!
//! Ours all begin with the reason. A key that told them apart would have to come first, and so make
//! the choice before the reason. They become one looser object instead: calls are validated anyway.

use serde_json::{Map, Value, json};

pub fn merge(schema: &mut Value) {
    if schema.get("anyOf").is_some() {
        *schema = merged(vec![schema.take()]);
    }
    if let Some(items) = schema.get_mut("items") {
        merge(items);
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(merge);
    }
}

/// A schema that allows whatever one of these allows.
fn merged(mut waiting: Vec<Value>) -> Value {
    let mut members = Vec::new();
    waiting.reverse();
    while let Some(mut schema) = waiting.pop() {
        if let Some(Value::Array(inner)) = schema.get_mut("anyOf") {
            waiting.extend(inner.drain(..).rev());
        } else if !members.contains(&schema) {
            members.push(schema);
        }
    }
    let (objects, others): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|member| member["properties"].is_object());
    let (choices, mut members): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|it| it["type"] == "string" && it["enum"].is_array());
    members.extend((!objects.is_empty()).then(|| one_object(&objects)));
    members.extend((!choices.is_empty()).then(|| one_choice(&choices)));
    match <[Value; 1]>::try_from(members) {
        Ok([only]) => only,
        Err(members) => json!({"anyOf": members}),
    }
}

/// Keys keep the order in which they first appear. One that a branch lacks becomes optional.
fn one_object(objects: &[Value]) -> Value {
    let mut properties = Map::new();
    for (name, _) in objects.iter().filter_map(|it| it["properties"].as_object()).flatten() {
        let forms = objects.iter().filter_map(|object| object["properties"].get(name));
        properties.entry(name).or_insert_with(|| merged(forms.cloned().collect()));
    }
    let requires = |object: &Value, name: &str| {
        object["required"].as_array().is_some_and(|all| all.iter().any(|it| it == name))
    };
    let required: Vec<_> =
        properties.keys().filter(|name| objects.iter().all(|it| requires(it, name))).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn one_choice(choices: &[Value]) -> Value {
    let mut values = Vec::new();
    for value in choices.iter().filter_map(|choice| choice["enum"].as_array()).flatten() {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    json!({"type": "string", "enum": values})
}
