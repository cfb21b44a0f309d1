//! Which descriptions, examples and settings differ between the setups of two runs.

use serde_json::{Map, Value};

use super::changes::{Change, ChangeKind};
use crate::text::shorten;

pub fn between(before: &Value, after: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    compare(&mut Vec::new(), &keyed(before), &keyed(after), &mut changes);
    changes
}

/// With tools under their names and examples under their questions, so that order does not matter.
fn keyed(setup: &Value) -> Value {
    let by = |key: &str, list: &Value| -> Map<String, Value> {
        let entries = list.as_array().into_iter().flatten();
        entries.map(|it| (it[key].as_str().unwrap_or_default().to_owned(), it.clone())).collect()
    };
    let mut tools = by("name", &setup["tools"]);
    for examples in tools.values_mut().filter_map(|tool| tool.get_mut("examples")) {
        *examples = by("question", examples).into();
    }
    let mut setup = setup.as_object().cloned().unwrap_or_default();
    setup.insert("tools".to_owned(), tools.into());
    setup.into()
}

fn compare<'a>(path: &mut Vec<&'a str>, old: &'a Value, new: &'a Value, changes: &mut Vec<Change>) {
    let is_whole = matches!(path[..], ["tools", _, "parameters"] | ["tools", _, "examples", _]);
    match (old, new) {
        _ if old == new => {}
        (Value::Object(before), Value::Object(after)) if !is_whole => {
            for key in before.keys().chain(after.keys().filter(|key| !before.contains_key(*key))) {
                path.push(key);
                compare(path, &old[key], &new[key], changes);
                path.pop();
            }
        }
        _ => changes.push(Change::new(ChangeKind::Setup, old, new, summary(path, old, new))),
    }
}

fn summary(path: &[&str], old: &Value, new: &Value) -> String {
    let fate = match (old, new) {
        (Value::Null, _) => "was added",
        (_, Value::Null) => "was removed",
        _ => "changed",
    };
    match path {
        ["tools", tool] => format!("The tool {tool} {fate}."),
        ["tools", tool, "examples", question] => {
            format!("The example \"{}\" of {tool} {fate}.", shorten(question, 80))
        }
        ["tools", tool, "called"] => format!("What reasons call {tool} {fate}."),
        ["tools", tool, part, ..] => format!("The {part} of {tool} {fate}."),
        ["prompt" | "grounding", ..] => format!("The text of {} {fate}.", path.join(".")),
        _ => format!("{} went from {old} to {new}.", path.join(".")),
    }
}
