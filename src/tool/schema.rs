//! JSON schemas in the plain form that model servers keep.
//!
//! Ollama drops `$ref`, `oneOf` and `const` from a tool without a word, and refuses boolean schemas.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

/// The schema of `T`: an object that always has `properties` and `required`.
pub fn of<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    of_object(settings.into_generator().into_root_schema_for::<T>().to_value())
}

/// The same for a schema that has no references.
pub fn of_object(mut schema: Value) -> Map<String, Value> {
    flatten(&mut schema);
    let mut part = |key: &str, empty: Value| schema.get_mut(key).map_or(empty, Value::take);
    Map::from_iter([
        ("type".to_owned(), json!("object")),
        ("properties".to_owned(), part("properties", json!({}))),
        ("required".to_owned(), part("required", json!([]))),
    ])
}

/// The properties of an object schema, in declared order.
pub fn properties(schema: &Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    let declared = schema.get("properties").and_then(Value::as_object);
    declared.into_iter().flatten()
}

pub fn is_required(schema: &Map<String, Value>, name: &str) -> bool {
    let required = schema.get("required").and_then(Value::as_array);
    required.is_some_and(|names| names.iter().any(|required| required == name))
}

fn flatten(schema: &mut Value) {
    if schema.is_boolean() {
        *schema = json!({});
    }
    let Value::Object(keywords) = schema else {
        return;
    };
    if let Some(value) = keywords.shift_remove("const") {
        keywords.insert("enum".into(), json!([value]));
    }
    for union in ["oneOf", "anyOf"] {
        if let Some(Value::Array(members)) = keywords.shift_remove(union) {
            merge_union(keywords, members);
        }
    }
    // An optional argument is left out, never null: fewer tokens, and one way to say it.
    if let Some(Value::Array(types)) = keywords.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            keywords["type"] = only.clone();
        }
    }
    if let Some(Value::Array(values)) = keywords.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if keywords.get("type").is_none_or(|name| name != "string") {
        keywords.shift_remove("format");
    }
    keywords.shift_remove("default");
    keywords.shift_remove("title");
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        properties.values_mut().for_each(flatten);
    }
    if let Some(items) = keywords.get_mut("items") {
        flatten(items);
    }
}

/// An optional value becomes its one real member, and an enum with doc comments a plain `enum`.
fn merge_union(keywords: &mut Map<String, Value>, mut members: Vec<Value>) {
    members.retain(|member| member["type"] != "null");
    members.iter_mut().for_each(flatten);
    let choices: Option<Vec<&Vec<Value>>> = members.iter().map(|m| m["enum"].as_array()).collect();
    if let [Value::Object(only)] = members.as_slice() {
        for (keyword, value) in only {
            keywords.entry(keyword).or_insert_with(|| value.clone());
        }
    } else if let Some(choices) = choices {
        if choices.iter().copied().flatten().all(Value::is_string) {
            keywords.insert("type".into(), json!("string"));
        }
        keywords.insert("enum".into(), choices.into_iter().flatten().cloned().collect());
    } else {
        keywords.insert("anyOf".into(), members.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(JsonSchema)]
    #[expect(dead_code)]
    enum Size {
        /// A doc comment makes schemars write `oneOf`.
        Small,
        Large,
    }

    #[derive(JsonSchema)]
    #[expect(dead_code)]
    struct Args {
        /// Which one.
        size: Option<Size>,
        count: Option<i32>,
        anything: Value,
    }

    #[test]
    fn keeps_only_what_ollama_keeps() {
        let schema = of::<Args>();
        let size = &schema["properties"]["size"];
        assert_eq!(size["type"], "string");
        assert_eq!(size["description"], "Which one.");
        assert_eq!(size["enum"], json!(["Large", "Small"]));
        assert_eq!(schema["properties"]["count"], json!({"type": "integer"}));
        assert_eq!(schema["properties"]["anything"], json!({}));
        assert_eq!(schema["required"], json!(["anything"]));
    }
}
