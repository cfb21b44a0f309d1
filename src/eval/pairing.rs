//! Which decision of a replay stands for which of the original's.

use schemars::JsonSchema;
use serde::Serialize;

use crate::runs::{Decision, Outcome};

/// Indices into the two runs' `decisions`. One is null for a call that only the other run made.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Pair {
    pub before: Option<usize>,
    pub after: Option<usize>,
}

/// An executed call is paired with an executed one, and a rejected call with a rejected one.
pub fn between(old: &[Decision], new: &[Decision]) -> Vec<Pair> {
    let executed = |calls: &[Decision]| -> Vec<usize> {
        (0..calls.len()).filter(|index| calls[*index].outcome != Outcome::Rejected).collect()
    };
    // The rejected calls that came right before the call at `end`.
    let retries = |calls: &[Decision], end: Option<usize>| -> Vec<usize> {
        let end = end.unwrap_or(0);
        let start = calls[..end].iter().rposition(|call| call.outcome != Outcome::Rejected);
        (start.map_or(0, |index| index + 1)..end).collect()
    };
    let align_retries =
        |before, after| align(old, new, &retries(old, before), &retries(new, after));

    let mut pairs = Vec::new();
    for pair in align(old, new, &executed(old), &executed(new)) {
        pairs.extend(align_retries(pair.before, pair.after));
        pairs.push(pair);
    }
    pairs.extend(align_retries(Some(old.len()), Some(new.len())));
    pairs
}

/// In order. Where one side has more calls, those least like the other side's are left unpaired.
fn align(old: &[Decision], new: &[Decision], mut left: &[usize], mut right: &[usize]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    while !left.is_empty() || !right.is_empty() {
        let mut pair = Pair { before: left.first().copied(), after: right.first().copied() };
        if let Pair { before: Some(before), after: Some(after) } = pair {
            let present = likeness(&old[before], &new[after]);
            let has_better = |calls: &[Decision], own: &[usize], other: &[usize], twin| {
                let spare = own.len().saturating_sub(other.len());
                own[1..=spare].iter().any(|index| likeness(&calls[*index], twin) > present)
            };
            if has_better(old, left, right, &new[after]) {
                pair.after = None;
            } else if has_better(new, right, left, &old[before]) {
                pair.before = None;
            }
        }
        left = &left[usize::from(pair.before.is_some())..];
        right = &right[usize::from(pair.after.is_some())..];
        pairs.push(pair);
    }
    pairs
}

/// Orders by the same tool first, and then by the same arguments.
fn likeness(left: &Decision, right: &Decision) -> (bool, bool) {
    let is_same_tool = left.tool == right.tool;
    (is_same_tool, is_same_tool && left.arguments == right.arguments)
}
