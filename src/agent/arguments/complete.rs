//! Arguments that the question's own wording settles: its period, and which way things go.

use serde_json::{Map, Value};

use super::{ArgumentKind, Conversation};
use crate::agent::examples::Meaning;
use crate::agent::question::{Language, WordList};
use crate::runs::Decision;
use crate::text;
use crate::tool::{NameKind, schema};

impl Conversation<'_> {
    /// `tool` is the schema of the call's own arguments.
    pub fn complete(
        &self,
        decision: &mut Decision,
        tool: &Map<String, Value>,
        language: &Language,
    ) {
        let declared = || schema::properties(tool).map(|(name, _)| name.as_str());
        if let Some(argument) =
            declared().find(|it| self.kinds.of(it) == Some(ArgumentKind::Period))
        {
            self.set_period(decision, argument);
        }
        let (to, from): (Vec<_>, Vec<_>) = declared()
            .filter(|it| self.kinds.of(it) == Some(ArgumentKind::Place))
            .partition(|it| self.kinds.is_destination(it));
        if let ([from], [to]) = (&from[..], &to[..]) {
            self.set_direction(decision, from, to, language);
        }
    }

    fn set_period(&self, decision: &mut Decision, argument: &str) {
        let said = self.asked.periods.first().map(|words| Value::from(self.asked.text_of(words)));
        // "And the brie?" is about the same days as the question before.
        let meaning = Meaning::of_call(decision, self.kinds);
        let before = self.history.last().and_then(|run| run.accepted().last());
        let before = before.filter(|call| Meaning::of_call(call, self.kinds) == meaning);
        let kept = before.and_then(|call| call.arguments.get(argument));
        let Some(arguments) = decision.arguments.as_object_mut() else { return };
        // Where the model may write it, it can choose among several periods.
        let is_usable = |given: &Value| {
            let words = text::words(given.as_str().unwrap_or_default());
            self.asked.periods.iter().any(|it| text::words(self.asked.text_of(it)) == words)
        };
        if arguments.get(argument).is_some_and(is_usable) {
            return;
        }
        let given = arguments.shift_remove(argument);
        let period = said.or(kept.cloned());
        if given.is_some() && given != period {
            decision.repairs.push(format!("{argument}: taken from the conversation's own words"));
        }
        arguments.extend(period.map(|period| (argument.to_owned(), period)));
    }

    /// Swaps source and destination where the question's "to" or "from" contradicts them. A model
    /// often puts the only place named into the tool's first place argument.
    fn set_direction(&self, decision: &mut Decision, from: &str, to: &str, language: &Language) {
        let Some(arguments) = decision.arguments.as_object_mut() else { return };
        let follows = |argument: &str, prepositions: &WordList| {
            let place =
                text::words(arguments.get(argument).and_then(Value::as_str).unwrap_or_default());
            let mut said = self.asked.names.iter().filter(|name| name.kind == NameKind::Place);
            said.any(|name| {
                let before =
                    self.asked.words[..name.words.start].iter().rev().find(|it| it.key != "the");
                text::words(self.asked.text_of(&name.words)).iter().all(|word| place.contains(word))
                    && before.is_some_and(|word| prepositions.has(&word.key))
            })
        };
        let is_doubled = arguments.get(from) == arguments.get(to);
        let (leads_to, leads_from) =
            (follows(from, &language.towards), follows(to, &language.away_from));
        if !leads_to && !leads_from {
            return;
        }
        let [source, destination] = [from, to].map(|argument| arguments.shift_remove(argument));
        let swapped = [(from, destination, leads_to), (to, source, leads_from)];
        for (argument, place, is_the_double) in swapped {
            arguments.extend(
                place
                    .filter(|_| !(is_doubled && is_the_double))
                    .map(|it| (argument.to_owned(), it)),
            );
        }
        decision.repairs.push(format!("{from} and {to}: put the way round that the question says"));
    }
}
