//! The JSON schema that a call is written under.

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};

use super::Agent;
use super::arguments::{Offer, Offers};
use super::json_parts::{Fields, Part};
use crate::explain::{ARGUMENTS_KEY, MORE_LOOKUPS, TOOL_KEY};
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
) -> Box<RawValue> {
    let keys = &agent.prompt.keys;
    let mut pattern = reason_pattern.map(|it| json!({"type": "string", "pattern": it}));
    // The reason is the first field.
    let insight =
        Vec::from_iter(schema::properties(&agent.augmenter.insight.schema).map(|(name, field)| {
            let field = pattern.take().unwrap_or_else(|| bounded(field.clone()));
            (keys.written(name), to_raw_value(&field).unwrap_or_default())
        }));
    // A tool's own arguments are nested: a grammar puts every optional property last, which would
    // part them from the tool's name.
    let tools = agent.augmenter.specs();
    let offered = tools.filter(|it| agent.picker.always_offers(it) || picked.contains(&it.name));
    let calls = offered.map(|tool| {
        let name = vec![("type", Part::Text("string")), ("enum", Part::Texts(vec![&tool.name]))];
        let arguments = arguments(&tool.schema, offers.filter(|_| !tool.is_foreign()));
        let insight = insight.iter().map(|(key, field)| (*key, Part::Encoded(field)));
        let mut properties = in_call_order(insight, Part::Object(name), arguments);
        let required = properties.iter().map(|(key, _)| *key).collect();
        properties.push((MORE_LOOKUPS, Part::Object(vec![("type", Part::Text("boolean"))])));
        closed_object(properties, required)
    });
    to_raw_value(&any_of(calls)).unwrap_or_default()
}

/// One call's parts in the order that the model writes them. The reason must precede the choice.
pub fn in_call_order<'k, K: From<&'k str>, V>(
    insight: impl IntoIterator<Item = (K, V)>,
    tool: V,
    arguments: V,
) -> Vec<(K, V)> {
    let mut insight = insight.into_iter();
    let reason = insight.next().into_iter();
    reason
        .chain([(TOOL_KEY.into(), tool), (ARGUMENTS_KEY.into(), arguments)])
        .chain(insight)
        .collect()
}

fn arguments<'a>(tool: &'a Map<String, Value>, offers: Option<&Offers<'_>>) -> Part<'a> {
    let mut properties = Fields::new();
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
        properties.push((name, limited(property, values)));
    }
    if due.is_empty() {
        return closed_object(properties, required);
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
    any_of(shapes)
}

fn limited(property: &Value, values: Option<Vec<Value>>) -> Part<'_> {
    match values.map(Part::Values) {
        Some(values) if property["type"] == "array" => {
            Part::with(property, "items", Part::with(&property["items"], "enum", values))
        }
        Some(values) => Part::with(property, "enum", values),
        None => Part::Borrowed(property),
    }
}

fn closed_object<'a>(properties: Fields<'a>, required: Vec<&'a str>) -> Part<'a> {
    Part::Object(vec![
        ("type", Part::Text("object")),
        ("properties", Part::Object(properties)),
        ("required", Part::Texts(required)),
        ("additionalProperties", Part::Flag(false)),
    ])
}

fn any_of<'a>(shapes: impl Iterator<Item = Part<'a>>) -> Part<'a> {
    Part::Object(vec![("anyOf", Part::List(shapes.collect()))])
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
