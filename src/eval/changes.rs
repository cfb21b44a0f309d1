//! How a replay differs from the run that it asked again.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::setup_changes;
use crate::app::{App, AskError, Question};
use crate::runs::{Decision, Outcome, Run};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Replay {
    pub run: Run,
    /// Empty where nothing differs. Causes come before their effects.
    pub changes: Vec<Change>,
}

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
    Tool,
    Arguments,
    /// The same call gave another result.
    Stock,
    Status,
    Answer,
}

impl Replay {
    /// Asks again, with today's settings and stock. `old` must have its setup.
    pub async fn of(old: &Run, app: &Arc<App>) -> Result<Self, AskError> {
        let question = Question::replaying(&app.origin(old).await?)?;
        let mut run = Arc::unwrap_or_clone(app.ask(question).await?);
        run.setup = app.runs.get(&run.id).await?.and_then(|stored| stored.setup);
        Ok(Self { changes: between(old, &run), run })
    }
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
}

pub(super) fn between(old: &Run, new: &Run) -> Vec<Change> {
    let mut changes = Vec::new();
    if let (Some(before), Some(after)) = (&old.setup, &new.setup) {
        changes = setup_changes::between(before, after);
    }
    // A rejected call that was then mended is no change of choice, so executed calls are paired.
    let (mut before, mut after) = (executed_calls(old), executed_calls(new));
    loop {
        let (before, after) = (before.next(), after.next());
        let Some((index, _)) = after.or(before) else { break };
        let change = call_change(before.map(|it| it.1), after.map(|it| it.1));
        changes.extend(change.map(|change| Change { decision: Some(index), ..change }));
    }
    if old.status != new.status {
        let (before, after) = (old.status.as_str(), new.status.as_str());
        let summary = format!("The run's status went from {before} to {after}.");
        changes.push(Change::new(ChangeKind::Status, before, after, summary));
    }
    if old.response != new.response {
        let summary = "The answer changed.".to_owned();
        changes.push(Change::new(ChangeKind::Answer, &old.response, &new.response, summary));
    }
    changes
}

fn executed_calls(run: &Run) -> impl Iterator<Item = (usize, &Decision)> {
    run.decisions.iter().enumerate().filter(|(_, call)| call.outcome != Outcome::Rejected)
}

fn call_change(old: Option<&Decision>, new: Option<&Decision>) -> Option<Change> {
    let tool = |summary| {
        let [before, after] = [old, new].map(|call| call.map(|call| &call.tool));
        Change::new(ChangeKind::Tool, before, after, summary)
    };
    Some(match (old, new) {
        (Some(old), None) => tool(format!("The model no longer calls {}.", old.tool)),
        (None, Some(new)) => tool(format!("The model now calls {}.", new.tool)),
        (Some(old), Some(new)) if old.tool != new.tool => {
            tool(format!("The model chose {} instead of {}.", new.tool, old.tool))
        }
        (
            Some(Decision { arguments: before, .. }),
            Some(Decision { arguments: after, tool, .. }),
        ) if before != after => {
            let summary = format!("{tool} was called with {after} instead of {before}.");
            Change::new(ChangeKind::Arguments, before, after, summary)
        }
        // A call that was cut short has no result to compare.
        (Some(Decision { result: before, .. }), Some(Decision { result: after, tool, .. }))
            if before != after && !before.is_null() && !after.is_null() =>
        {
            let summary =
                format!("The stock changed: the same call to {tool} gave another result.");
            Change::new(ChangeKind::Stock, before, after, summary)
        }
        _ => return None,
    })
}
