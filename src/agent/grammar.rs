//! The JSON schema that a call is written under.

use serde_json::{Map, Value, json};

use super::Agent;
use super::arguments::{Offer, Offers};
use crate::explain::{ARGUMENTS_KEY, MORE_LOOKUPS, TOOL_KEY};
use crate::model::Encoded;
use crate::tool::schema;

/// The grammar bounds these, so that a rambling model still reaches the end of its call.
pub const LONGEST_TEXT: usize = 240;
const MOST_NOTES: usize = 3;

/// A call to a tool that is always offered or was `picked`, with only the arguments and values in `offers`.
pub fn of(
    agent: &Agent,
    picked: &[String],
    offers: Option<&Offers<'_>>,
    reason_pattern: Option<String>,
) -> Encoded<Value> {
    let keys = &agent.prompt.keys;
    let insight = schema::properties(&agent.augmenter.insight.schema);
    let mut insight: Map<_, _> =
        insight.map(|(name, field)| (keys.written(name).into(), bounded(field.clone()))).collect();
    if let Some((reason, pattern)) = insight.values_mut().next().zip(reason_pattern) {
        *reason = json!({"type": "string", "pattern": pattern});
    }
    // A tool's own arguments are nested: a grammar puts every optional property last, which would
    // part them from the tool's name.
    let tools = agent.augmenter.specs();
    let offered = tools.filter(|it| agent.picker.always_offers(it) || picked.contains(&it.name));
    let calls = offered.map(|tool| {
        let mut properties = in_call_order(
            insight.clone(),
            json!({"type": "string", "enum": [tool.name]}),
            arguments(&tool.schema, offers.filter(|_| !tool.is_foreign())),
        );
        let required = properties.keys().cloned().collect();
        properties.insert(MORE_LOOKUPS.into(), json!({"type": "boolean"}));
        closed_object(properties, required)
    });
    Encoded::new(object([("anyOf", calls.collect())]))
}

/// One call's parts in the order that the model writes them. The reason must precede the choice.
pub fn in_call_order(
    mut insight: Map<String, Value>,
    tool: Value,
    arguments: Value,
) -> Map<String, Value> {
    let after_reason = insight.len().min(1);
    insight.shift_insert(after_reason, TOOL_KEY.into(), tool);
    insight.shift_insert(after_reason + 1, ARGUMENTS_KEY.into(), arguments);
    insight
}

fn arguments(tool: &Map<String, Value>, offers: Option<&Offers<'_>>) -> Value {
    let mut properties = Map::new();
    let (mut required, mut optional) = (Vec::new(), Vec::new());
    // The arguments that the model must give at least one of, each with how many optional ones
    // precede it.
    let mut due = Vec::new();
    for (name, property) in schema::properties(tool) {
        let is_required = schema::is_required(tool, name);
        let values = match offers.map_or(Offer::Any, |offers| offers.of(name, property)) {
            Offer::Withheld if !is_required => continue,
            // Every tool stays on offer, and the check refuses a name from nowhere.
            Offer::Withheld | Offer::Any => None,
            Offer::OneOf(values) => Some(values),
            Offer::Due(values) => {
                due.extend((!is_required).then_some((name.as_str(), optional.len())));
                Some(values)
            }
        };
        if is_required { &mut required } else { &mut optional }.push(name.as_str());
        properties.insert(name.clone(), limited(property.clone(), values));
    }
    if due.is_empty() {
        return closed_object(properties, required.into());
    }
    // Required properties come first, so each argument that may lead needs a shape of its own.
    let is_free = |name: &&str| due.iter().all(|(other, _)| other != name);
    let shapes = due.iter().flat_map(|&(due, earlier)| {
        let leads = optional[..earlier].iter().copied().filter(is_free).map(Some).chain([None]);
        leads.map(move |lead| (lead, due))
    });
    let shapes = shapes.map(|(lead, due)| {
        let required = required.iter().copied().chain(lead).chain([due]).collect();
        closed_object(properties.clone(), required)
    });
    object([("anyOf", shapes.collect())])
}

fn limited(mut property: Value, values: Option<Vec<Value>>) -> Value {
    match values {
        Some(values) if property["type"] == "array" => property["items"]["enum"] = values.into(),
        Some(values) => property["enum"] = values.into(),
        None => {}
    }
    property
}

fn closed_object(properties: Map<String, Value>, required: Value) -> Value {
    object([
        ("type", "object".into()),
        ("properties", properties.into()),
        ("required", required),
        ("additionalProperties", false.into()),
    ])
}

/// Unlike `json!`, it moves its values. A grammar is built for every question.
fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().collect()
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
    } else if field["type"] == "number" && field["minimum"] == 0 && field["maximum"] == 1 {
        // A grammar bounds only whole numbers, and lets the digits of any other run on.
        field["enum"] = (0..=10).map(|tenths| f64::from(tenths) / 10.0).collect();
    }
    field
}
