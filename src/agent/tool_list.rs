//! The tools as the prompt lists them. The model never sees the grammar, so this is all that it knows of them.

use std::fmt::Write;

use serde_json::{Map, Value};

use crate::model::defuse;
use crate::text::{one_line, shorten};
use crate::tool::{ToolSpec, schema};

/// A server's own words can run to pages, and each token is read on every question.
const LONGEST_DESCRIPTION: usize = 300;
const LONGEST_ARGUMENT_NOTE: usize = 120;
const LONGEST_SIGNATURE: usize = 600;

/// A line for each tool.
pub fn lines<'a>(tools: impl Iterator<Item = &'a ToolSpec>) -> String {
    let mut list = String::new();
    for tool @ ToolSpec { name, guide, schema, .. } in tools {
        let _ = match tool.is_foreign() {
            false => writeln!(list, "- {name}({}): {}", fields(schema, choices), guide.description),
            // No examples teach its arguments, so their shapes and meanings are spelled out.
            true => writeln!(
                list,
                "- {name}({}): {}{}",
                brief(&fields(schema, shape), LONGEST_SIGNATURE),
                brief(&guide.description, LONGEST_DESCRIPTION),
                notes(schema)
            ),
        };
    }
    list
}

pub fn choices(property: &Value) -> String {
    let names = property["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let names: Vec<_> = names.collect();
    if names.is_empty() { String::new() } else { format!(": {}", names.join("|")) }
}

fn fields(object: &Map<String, Value>, describe: fn(&Value) -> String) -> String {
    let field = |(name, property): (&String, &Value)| {
        let optional = if schema::is_required(object, name) { "" } else { "?" };
        format!("{name}{optional}{}", describe(property))
    };
    Vec::from_iter(schema::properties(object).map(field)).join(", ")
}

/// As in `: [{name, tags: [string]}]`. A plain text or number goes without saying.
fn shape(property: &Value) -> String {
    match (property["type"].as_str(), property.as_object()) {
        (Some("object"), Some(object)) => format!(": {{{}}}", fields(object, shape)),
        (Some("array"), _) => {
            let items = &property["items"];
            let plain = items["type"].as_str().unwrap_or_default();
            format!(": [{}]", shape(items).strip_prefix(": ").unwrap_or(plain))
        }
        _ => choices(property),
    }
}

fn notes(object: &Map<String, Value>) -> String {
    let note = |(name, property): (&String, &Value)| {
        let meaning = property["description"].as_str()?;
        Some(format!(" {}.", brief(&format!("{name}: {meaning}"), LONGEST_ARGUMENT_NOTE)))
    };
    shorten(&String::from_iter(schema::properties(object).filter_map(note)), LONGEST_SIGNATURE)
        .into()
}

/// On one line, so that a description cannot pass for another part of the prompt.
fn brief(text: &str, limit: usize) -> String {
    let mut line = shorten(&one_line(text), limit).into_owned();
    defuse(&mut line);
    line
}
