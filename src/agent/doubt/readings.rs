//! Calls put back into words: how a question was read, and how else it could be.

use serde_json::{Map, Value};

use crate::agent::arguments::{ArgumentKind, each_mut};
use crate::agent::deliberation::Deliberation;
use crate::agent::template;
use crate::runs::{Decision, DoubtOption};
use crate::text::{self, shorten};
use crate::tool::{NameKind, schema};

const LONGEST_VALUE: usize = 120;

impl Deliberation<'_> {
    /// The question that a call answers. `None` for a tool whose guide has no wording for it.
    pub fn reading(&self, tool: &str, arguments: &Value) -> Option<String> {
        let wording = self.agent.augmenter.tool(tool)?.guide.reading.as_deref()?;
        template::fill(wording, &|argument| {
            let text = match arguments.get(argument)? {
                Value::Array(items) if items.is_empty() => return None,
                Value::Array(items) => {
                    Vec::from_iter(items.iter().filter_map(Value::as_str)).join(" and ")
                }
                Value::String(choice) if self.agent.kinds.of(argument).is_none() => {
                    choice.replace('_', " ")
                }
                Value::String(name) => name.clone(),
                other => other.to_string(),
            };
            Some(shorten(&text, LONGEST_VALUE).into_owned())
        })
    }

    /// The same call, about `other` in place of `name`.
    pub(super) fn renamed(&self, call: &Decision, name: &str, other: &str) -> Option<DoubtOption> {
        let mut arguments = call.arguments.clone();
        let values = arguments.as_object_mut()?.values_mut().flat_map(each_mut);
        // The tool may have tidied the name, or taken it from a list in one text.
        let wanted = text::words(name);
        let holding = values.map(|value| (text::words(value.as_str().unwrap_or_default()), value));
        let holding = holding.filter(|(words, _)| wanted.iter().all(|it| words.contains(it)));
        *holding.min_by_key(|(words, _)| words.len())?.1 = other.into();
        Some(DoubtOption { label: other.to_owned(), query: self.reading(&call.tool, &arguments)? })
    }

    /// The same call, with an argument that it lacked.
    pub(super) fn completed(
        &self,
        call: &Decision,
        argument: &str,
        value: &str,
    ) -> Option<DoubtOption> {
        let mut arguments = call.arguments.as_object()?.clone();
        arguments.insert(argument.to_owned(), value.into());
        Some(DoubtOption {
            label: value.to_owned(),
            query: self.reading(&call.tool, &arguments.into())?,
        })
    }

    /// The same call without `name`, which may have been no name at all. `None` where it needs one.
    pub(super) fn unnamed(&self, call: &Decision, name: &str) -> Option<DoubtOption> {
        let mut arguments = call.arguments.as_object()?.clone();
        arguments.retain(|_, value| value != name);
        let query = self.reading(&call.tool, &arguments.into())?;
        (Some(&query) != self.reading(&call.tool, &call.arguments).as_ref())
            .then(|| DoubtOption { label: query.clone(), query })
    }

    /// What the model first thought, then what the nearest examples mean, about this question's names.
    pub(super) fn other_readings(&self, taken: Option<&Decision>) -> Vec<DoubtOption> {
        let first_thought =
            self.set_aside.iter().map(|call| (call.tool.as_str(), call.arguments.clone()));
        let by_votes = self.nearest.by_votes();
        let of_examples =
            by_votes.iter().map(|(near, _)| (near.entry.tool.as_str(), &near.entry.arguments));
        // With nothing else to offer, a named product can be looked up by the first tool.
        let (no_arguments, tools) = (Map::new(), &self.agent.augmenter.tools);
        let plainest = tools.first().map(|tool| (tool.spec.name.as_str(), &no_arguments));
        let adapted = of_examples
            .chain(plainest)
            .filter_map(|(tool, model)| Some((tool, self.adapted(tool, model)?)));

        let answered = taken.and_then(|call| self.reading(&call.tool, &call.arguments));
        let mut queries = Vec::new();
        for (tool, arguments) in first_thought.chain(adapted) {
            let query = self.reading(tool, &arguments);
            if query != answered {
                queries.extend(query.filter(|query| !queries.contains(query)));
            }
        }
        queries
            .into_iter()
            .map(|query: String| DoubtOption { label: query.clone(), query })
            .collect()
    }

    /// An example's choices, with this conversation's names and number. `None` where it needs a number.
    fn adapted(&self, tool: &str, example: &Map<String, Value>) -> Option<Value> {
        let asked = &self.conversation.asked;
        let named = |kind: NameKind| {
            let name = asked.likely_names().find(|name| name.kind == kind)?;
            Some(Value::from(asked.text_of(&name.words)))
        };
        let earlier = || {
            let names = self.conversation.earlier_names();
            names
                .iter()
                .find(|(kind, _)| *kind == ArgumentKind::Thing)
                .map(|(_, name)| (*name).into())
        };
        let quantity = asked.free_quantities().find(|quantity| !quantity.is_money);
        let (kinds, mut arguments) = (&self.agent.kinds, Map::new());
        let has_destination = example.keys().any(|name| kinds.is_destination(name));
        for (name, property) in schema::properties(&self.agent.augmenter.tool(tool)?.schema) {
            let value = match kinds.of(name) {
                None | Some(ArgumentKind::Emphasis) => example.get(name).cloned(),
                Some(_) if property["type"] == "array" => None,
                Some(ArgumentKind::Thing) => named(NameKind::Thing).or_else(earlier),
                Some(ArgumentKind::Search) => {
                    named(NameKind::Group).or_else(|| named(NameKind::Thing))
                }
                Some(ArgumentKind::Place | ArgumentKind::Destination) => {
                    named(NameKind::Place).filter(|_| kinds.is_destination(name) == has_destination)
                }
                Some(ArgumentKind::Period) => {
                    asked.periods.first().map(|it| asked.text_of(it).into())
                }
                Some(ArgumentKind::Money) if example.contains_key(name) => {
                    Some(asked.free_quantities().next()?.values.first()?.to_string().into())
                }
                Some(ArgumentKind::Number) if example.contains_key(name) => {
                    Some(quantity?.values.first()?.to_string().into())
                }
                Some(ArgumentKind::Unit) if !kinds.numbers(example).is_empty() => {
                    quantity?.unit.as_deref().map(Value::from)
                }
                Some(ArgumentKind::Number | ArgumentKind::Money | ArgumentKind::Unit) => None,
            };
            arguments.extend(value.map(|value| (name.clone(), value)));
        }
        Some(arguments.into())
    }
}
