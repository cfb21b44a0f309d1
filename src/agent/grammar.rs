//! The JSON schema that a call is written under in constrained mode.

use serde_json::{Map, Value, json};

use super::narrowing::{Offer, Supplies};
use crate::explain::{ARGUMENTS_KEY, Augmenter, MORE_LOOKUPS, TOOL_KEY};
use crate::model::Encoded;
use crate::tool::schema;

/// The grammar bounds these, so that a rambling model still reaches the end of its call.
pub const LONGEST_TEXT: usize = 240;
const MOST_NOTES: usize = 3;

/// A call to any of the tools, with only the optional arguments that `supplies` allows.
pub fn of(tools: &Augmenter, supplies: Option<&Supplies>) -> Encoded<Value> {
    let insight = schema::properties(&tools.insight_schema);
    let insight: Map<_, _> =
        insight.map(|(name, field)| (name.clone(), bounded(field.clone()))).collect();
    // A tool's own arguments are nested: a grammar puts every optional property last, which would
    // part them from the tool's name.
    let calls = tools.tools.iter().map(|tool| {
        let properties = in_call_order(
            insight.clone(),
            json!({"type": "string", "enum": [tool.entry.name]}),
            arguments(&tool.entry.schema, supplies),
            json!({"type": "boolean"}),
        );
        let required: Vec<_> = properties.keys().map(String::as_str).collect();
        closed_object(&properties, &required)
    });
    Encoded::new(json!({"anyOf": Value::from_iter(calls)}))
}

/// One call's parts in the order that the model writes them. The reason must precede the choice.
pub fn in_call_order(
    mut insight: Map<String, Value>,
    tool: Value,
    arguments: Value,
    more: Value,
) -> Map<String, Value> {
    let after_reason = insight.len().min(1);
    insight.shift_insert(after_reason, TOOL_KEY.into(), tool);
    insight.shift_insert(after_reason + 1, ARGUMENTS_KEY.into(), arguments);
    insight.insert(MORE_LOOKUPS.into(), more);
    insight
}

fn arguments(tool: &Map<String, Value>, supplies: Option<&Supplies>) -> Value {
    let mut properties = Map::new();
    let (mut required, mut optional) = (Vec::new(), Vec::new());
    // The argument that must be settled, and how many optional ones are declared before it.
    let mut due = None;
    for (name, property) in schema::properties(tool) {
        let mut property = property.clone();
        if schema::is_required(tool, name) {
            required.push(name.as_str());
        } else {
            match supplies.map_or(Offer::Any, |supplies| supplies.offer(name, &property)) {
                Offer::Withheld => continue,
                Offer::Any => {}
                Offer::OneOf(mention) => {
                    property["enum"] = json!(mention.values);
                    due = due.or(mention.is_certain.then_some((name.as_str(), optional.len())));
                }
            }
            optional.push(name.as_str());
        }
        properties.insert(name.clone(), property);
    }
    let Some((due, earlier)) = due else { return closed_object(&properties, &required) };
    // Required properties come first, so each argument that may lead needs a shape of its own.
    let leads = optional[..earlier].iter().copied().map(Some).chain([None]);
    let shapes = leads.map(|lead| {
        let required: Vec<_> = required.iter().copied().chain(lead).chain([due]).collect();
        closed_object(&properties, &required)
    });
    json!({"anyOf": Value::from_iter(shapes)})
}

fn closed_object(properties: &Map<String, Value>, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn bounded(mut field: Value) -> Value {
    // The prompt says what the field means, once rather than for each tool.
    field.as_object_mut().and_then(|keywords| keywords.shift_remove("description"));
    if field["type"] == "string" && field["enum"].is_null() {
        field["minLength"] = 1.into();
        field["maxLength"] = LONGEST_TEXT.into();
    } else if field["type"] == "array" && field["items"].is_object() {
        field["maxItems"] = MOST_NOTES.into();
        field["items"] = bounded(field["items"].take());
    }
    field
}
