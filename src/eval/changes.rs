//! How a replay differs from the run that it asked again.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::pairing::Pair;
use super::setup_changes;
use crate::runs::{Decision, GroundingStatus, Outcome, Run};
use crate::text::shorten;

/// A measured confidence moves by a point or two between identical requests.
const LEAST_CHANGE_IN_POINTS: f64 = 5.0;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Change {
    pub kind: ChangeKind,
    /// An index into the new run's `decisions`, or the old one's for a call that is no longer made.
    pub decision: Option<usize>,
    pub before: Value,
    pub after: Value,
    pub summary: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ChangeKind {
    /// A description, an example or a setting.
    Setup,
    /// The examples that were picked for the question.
    Examples,
    /// A call that did not run.
    Rejected,
    Tool,
    Arguments,
    /// The same call gave another result.
    Stock,
    Reason,
    Confidence,
    Status,
    Doubt,
    /// Whether the model's draft was replaced.
    Draft,
    Answer,
}

impl Change {
    pub(super) fn new(
        kind: ChangeKind,
        before: impl Serialize,
        after: impl Serialize,
        summary: String,
    ) -> Self {
        Self { kind, decision: None, before: json!(before), after: json!(after), summary }
    }

    /// The old and the new text of a description, a prompt or an example, which a summary is too short for.
    pub fn texts(&self) -> Option<[String; 2]> {
        let sides = [&self.before, &self.after];
        let has_text = sides.iter().any(|it| it.is_string() || it.is_object() || it.is_array());
        (self.kind == ChangeKind::Setup && has_text).then(|| {
            sides.map(|side| match side {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            })
        })
    }
}

pub(super) fn between(old: &Run, new: &Run, pairs: &[Pair]) -> Vec<Change> {
    let mut changes = Vec::new();
    if let (Some(before), Some(after)) = (&old.setup, &new.setup) {
        changes = setup_changes::between(before, after);
    }
    changes.extend(examples_change(old, new));
    for pair in pairs {
        let before = pair.before.map(|index| &old.decisions[index]);
        let after = pair.after.map(|index| &new.decisions[index]);
        let decision = pair.after.or(pair.before);
        let found = call_changes(before, after).into_iter();
        changes.extend(found.map(|change| Change { decision, ..change }));
    }
    changes.extend(ending_changes(old, new));
    changes
}

/// A mark teaches by adding an example, which is no part of the setup.
fn examples_change(old: &Run, new: &Run) -> Option<Change> {
    let [before, after] = [old, new].map(|run| {
        let shown = run.decisions.first()?.examples_shown.iter();
        Some(Vec::from_iter(shown.map(|example| example.question.as_str())))
    });
    let (before, after) = before.zip(after)?;
    let only_in = |these: &[&str], those: &[&str], lead: &str| {
        let questions = these.iter().filter(|question| !those.contains(question));
        let quoted = Vec::from_iter(questions.map(|it| format!("\"{}\"", shorten(it, 80))));
        (!quoted.is_empty()).then(|| format!("{lead}: {}.", quoted.join(", ")))
    };
    let added = only_in(&after, &before, "Now shown as an example");
    let dropped = only_in(&before, &after, "No longer shown as an example");
    let summary = Vec::from_iter(added.into_iter().chain(dropped)).join(" ");
    (!summary.is_empty()).then(|| Change::new(ChangeKind::Examples, before, after, summary))
}

fn call_changes(old: Option<&Decision>, new: Option<&Decision>) -> Vec<Change> {
    if old.or(new).is_some_and(|call| call.outcome == Outcome::Rejected) {
        return Vec::from_iter(rejection_change(old, new));
    }
    let summary = match (old, new) {
        (Some(old), Some(new)) if old.tool == new.tool => return same_tool_changes(old, new),
        (Some(old), Some(new)) => format!("The model chose {} instead of {}.", new.tool, old.tool),
        (Some(old), None) => format!("The model no longer calls {}.", old.tool),
        (None, Some(new)) => format!("The model now calls {}.", new.tool),
        (None, None) => return Vec::new(),
    };
    let [before, after] = [old, new].map(|call| call.map(|call| &call.tool));
    vec![Change::new(ChangeKind::Tool, before, after, summary)]
}

fn rejection_change(old: Option<&Decision>, new: Option<&Decision>) -> Option<Change> {
    let named = |call: &Decision| match call.tool.as_str() {
        "" => "an unreadable call".to_owned(),
        tool => format!("a call to {}", shorten(tool, 60)),
    };
    let summary = match (old, new) {
        (Some(old), None) => format!("The model no longer makes {} that is rejected.", named(old)),
        (None, Some(new)) => format!("The model now makes {} that is rejected.", named(new)),
        _ => "Another call is rejected, or for another cause.".to_owned(),
    };
    let [before, after] = [old, new].map(|call| {
        call.map(|it| json!({"tool": it.tool, "arguments": it.arguments, "error": it.error}))
    });
    (before != after).then(|| Change::new(ChangeKind::Rejected, before, after, summary))
}

fn same_tool_changes(old: &Decision, new: &Decision) -> Vec<Change> {
    let (tool, mut changes) = (&new.tool, Vec::new());
    // A call that was cut short has no result to compare.
    let have_results = !old.result.is_null() && !new.result.is_null();
    if old.arguments != new.arguments {
        let (before, after) = (&old.arguments, &new.arguments);
        let summary = format!("{tool} was called with {after} instead of {before}.");
        changes.push(Change::new(ChangeKind::Arguments, before, after, summary));
    } else if have_results && old.result != new.result {
        let summary = format!("The data changed: the same call to {tool} gave another result.");
        changes.push(Change::new(ChangeKind::Stock, &old.result, &new.result, summary));
    }
    let (before, after) = (&old.reasoning_explanation, &new.reasoning_explanation);
    if before != after {
        let summary = format!("The stated reason for {tool} changed.");
        changes.push(Change::new(ChangeKind::Reason, before, after, summary));
    }
    for (kind, before, after) in [
        ("stated", old.confidence, new.confidence),
        ("measured", old.measured_confidence, new.measured_confidence),
    ] {
        let Some((before, after)) = before.zip(after) else { continue };
        let [from, to] = [before, after].map(|share| (share * 100.0).round());
        if (from - to).abs() >= LEAST_CHANGE_IN_POINTS {
            let summary = format!("The {kind} confidence in {tool} went from {from}% to {to}%.");
            changes.push(Change::new(ChangeKind::Confidence, before, after, summary));
        }
    }
    changes
}

fn ending_changes(old: &Run, new: &Run) -> Vec<Change> {
    let mut changes = Vec::new();
    let now = |holds: bool| if holds { "now" } else { "no longer" };
    if old.status != new.status {
        let (before, after) = (old.status.as_str(), new.status.as_str());
        let summary = format!("The run's status went from {before} to {after}.");
        changes.push(Change::new(ChangeKind::Status, before, after, summary));
    } else if let (Err(before), Err(after)) = (old.answer(), new.answer())
        && before != after
    {
        let summary = "The run failed for another cause.".to_owned();
        changes.push(Change::new(ChangeKind::Status, before, after, summary));
    }
    if old.doubt.is_some() != new.doubt.is_some() {
        let summary = format!("The run {} shows doubt.", now(new.doubt.is_some()));
        changes.push(Change::new(ChangeKind::Doubt, &old.doubt, &new.doubt, summary));
    }
    let [before, after] = [old, new].map(|run| run.grounding.status == GroundingStatus::Replaced);
    if before != after {
        let summary = format!("The model's draft is {} replaced.", now(after));
        changes.push(Change::new(ChangeKind::Draft, &old.grounding, &new.grounding, summary));
    }
    if old.response != new.response {
        let summary = "The answer changed.".to_owned();
        changes.push(Change::new(ChangeKind::Answer, &old.response, &new.response, summary));
    }
    changes
}
