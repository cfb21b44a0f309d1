//! Arguments that the conversation supports: offered by the grammar, and checked in every mode.

mod check;
mod complete;
mod offer;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use check::{Sources, is_among};
pub use offer::{Offer, Offers};

use super::examples::Meaning;
use super::question::Asked;
use crate::runs::Run;
use crate::text;

/// What an argument holds. One that has no kind is the model's to choose, as a status is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ArgumentKind {
    /// The name or code of one thing.
    Thing,
    /// The name of a thing, or of a group of them.
    Search,
    Place,
    /// A place that things go to, beside one that they come from.
    Destination,
    Number,
    /// A number that may be written as an amount of money.
    Money,
    /// The question's words for a time. They are taken from the question, never from the model.
    Period,
    /// A choice that only orders the answer, so that two calls mean the same whatever it is.
    Emphasis,
    /// The unit of the call's number. It is taken from the question, never from the model.
    Unit,
}

/// By the argument's name, whichever tool takes it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ArgumentKinds(BTreeMap<String, ArgumentKind>);

impl ArgumentKinds {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An argument's kind. A destination is reported as `Place`.
    pub fn of(&self, argument: &str) -> Option<ArgumentKind> {
        let is_a_place = self.is_destination(argument).then_some(ArgumentKind::Place);
        is_a_place.or(self.0.get(argument).copied())
    }

    pub fn is_destination(&self, argument: &str) -> bool {
        self.0.get(argument) == Some(&ArgumentKind::Destination)
    }

    /// Each text that a call gives for a thing, a search or a place.
    pub fn names<'a>(&self, arguments: &'a Map<String, Value>) -> Vec<(ArgumentKind, &'a str)> {
        let mut names = Vec::new();
        for (argument, value) in arguments {
            let Some(kind) = self.of(argument).filter(|kind| kind.is_name()) else { continue };
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            names.extend(values.iter().filter_map(Value::as_str).map(|name| (kind, name)));
        }
        names
    }

    /// A name is repeated in the answer, which may be printed in a terminal.
    pub fn strip_controls(&self, arguments: &mut Value) {
        let given = arguments.as_object_mut().into_iter().flatten();
        let named = given.filter(|(argument, _)| self.of(argument).is_some());
        for value in named.flat_map(|(_, value)| each_mut(value)) {
            if let Value::String(name) = value {
                *name = text::without_controls(name);
            }
        }
    }

    pub fn numbers(&self, arguments: &Map<String, Value>) -> Vec<rust_decimal::Decimal> {
        let numeric =
            arguments.iter().filter(|(it, _)| self.of(it).is_some_and(ArgumentKind::is_number));
        numeric.filter_map(|(_, value)| value.to_string().parse().ok()).collect()
    }
}

/// The items of a list, or a single value itself.
pub fn each_mut(value: &mut Value) -> &mut [Value] {
    match value {
        Value::Array(items) => items,
        single => std::slice::from_mut(single),
    }
}

impl ArgumentKind {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Number | Self::Money)
    }

    pub fn is_name(self) -> bool {
        matches!(self, Self::Thing | Self::Search | Self::Place)
    }
}

/// A question with the thread before it.
pub struct Conversation<'a> {
    pub asked: Asked,
    /// The questions of `history`, oldest first.
    pub earlier: Vec<Asked>,
    pub history: &'a [Run],
    pub kinds: &'a ArgumentKinds,
}

impl Conversation<'_> {
    /// The latest question first.
    fn questions(&self) -> impl Iterator<Item = &Asked> {
        [&self.asked].into_iter().chain(self.earlier.iter().rev())
    }

    /// What the thread's earlier calls looked up, the latest first.
    pub fn earlier_names(&self) -> Vec<(ArgumentKind, &str)> {
        let calls = self.history.iter().rev().flat_map(|run| run.accepted().rev());
        let arguments = calls.filter_map(|call| call.arguments.as_object());
        arguments.flat_map(|arguments| self.kinds.names(arguments)).collect()
    }

    /// What the question before this one was taken to mean. Its tool is empty if it called none.
    pub fn previous_meaning(&self) -> Option<Meaning> {
        let call = self.history.last()?.accepted().last();
        Some(call.map(|call| Meaning::of_call(call, self.kinds)).unwrap_or_default())
    }
}
