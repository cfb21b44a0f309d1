//! Checks a call's names and numbers against the conversation, since no server enforces every
//! grammar.

use std::collections::HashSet;

use rust_decimal::Decimal;
use serde_json::{Map, Value};

use super::{ArgumentKind, Conversation};
use crate::agent::question::{Language, Quantity};
use crate::runs::{Decision, Signal, SignalKind};
use crate::text::{shorten, words_and_digits as words_of};
use crate::tool::{Lexicon, Usage};
use crate::units;

/// How many of the conversation's names are compared with an argument. Each costs a search.
const MOST_COMPARED: usize = 8;

/// What a call may draw on, beside the conversation.
pub struct Sources<'a> {
    pub lexicon: Option<&'a dyn Lexicon>,
    pub language: &'a Language,
    /// The sentences of this run's results so far.
    pub results: Vec<&'a str>,
    /// The names in the examples that the model was shown.
    pub example_names: Vec<&'a str>,
}

impl Conversation<'_> {
    /// Gives a number the unit that the question gave it. The error tells the model what to mend.
    pub fn check_numbers(
        &self,
        decision: &mut Decision,
        unit_argument: Option<&str>,
        sources: &Sources<'_>,
    ) -> Result<(), String> {
        let Some(arguments) = decision.arguments.as_object_mut() else { return Ok(()) };
        let numeric = |name: &&String| self.kinds.of(name).is_some_and(ArgumentKind::is_number);
        for name in Vec::from_iter(arguments.keys().filter(numeric).cloned()) {
            let written = arguments[&name].to_string();
            let number = written.parse::<Decimal>().ok();
            let is_in_a_result =
                || sources.results.iter().any(|it| words_of(it).contains(&written));
            let may_be_money = self.kinds.of(&name) == Some(ArgumentKind::Money);
            let Some((quantity, value)) =
                number.and_then(|it| self.quantity_behind(it, may_be_money))
            else {
                // The tools read a zero as no number at all.
                if number.is_some_and(|it| it.is_zero()) || is_in_a_result() {
                    continue;
                }
                return Err(format!(
                    "{name} is {}, which the conversation does not give as a quantity. \
                     Copy a number exactly, or leave it out.",
                    shorten(&written, 40)
                ));
            };
            if may_be_money {
                continue;
            }
            let is_converted = Some(value) != number;
            match (unit_argument, &quantity.unit) {
                (Some(argument), Some(unit)) => {
                    arguments[&name] = value.to_string().parse().unwrap_or_default();
                    let stated = arguments.insert(argument.to_owned(), unit.as_str().into());
                    if is_converted || stated.is_none_or(|stated| stated != *unit) {
                        let repair = format!("{name}: read as {value} {unit}, as in the question");
                        decision.repairs.push(repair);
                    }
                }
                (Some(argument), None) if arguments.shift_remove(argument).is_some() => {
                    decision.repairs.push(format!("{argument}: left out, since none was given"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The quantity that has this number, or else one that is this number in another unit.
    fn quantity_behind(&self, number: Decimal, may_be_money: bool) -> Option<(&Quantity, Decimal)> {
        let quantities = || {
            self.questions().flat_map(|it| &it.quantities).filter(|it| may_be_money || !it.is_money)
        };
        let values = || quantities().flat_map(|it| it.values.iter().map(move |value| (it, *value)));
        let converts = |(quantity, value): &(&Quantity, Decimal)| {
            quantity
                .unit
                .as_ref()
                .is_some_and(|unit| units::equivalents(*value, unit).contains(&number))
        };
        values().find(|(_, value)| *value == number).or_else(|| values().find(converts))
    }

    /// A name in other words than the conversation's passes only with a signal.
    pub async fn check_names(
        &self,
        arguments: &Map<String, Value>,
        sources: &Sources<'_>,
    ) -> Result<Vec<Signal>, String> {
        let answers = self.history.iter().map(|run| run.response.as_str());
        let texts = self.questions().map(|asked| asked.text.as_str()).chain(answers);
        let earlier = self.earlier_names().into_iter().map(|(_, name)| name);
        let said: HashSet<_> = texts
            .chain(earlier)
            .chain(sources.results.iter().copied())
            .flat_map(words_of)
            .collect();
        let mut signals = Vec::new();
        for (kind, name) in self.kinds.names(arguments) {
            let mut words =
                words_of(name).into_iter().filter(|it| !sources.language.fillers.has(it));
            if words.all(|word| is_among(&word, &said))
                || self.is_a_match(kind, name, sources).await
            {
                continue;
            }
            let name = shorten(name, 80);
            let is_an_examples =
                sources.example_names.iter().any(|it| words_of(it) == words_of(&name));
            // A shop has few locations, so one may be reworded only if the question is in another
            // language.
            let may_reword = match kind {
                ArgumentKind::Place => self.asked.is_foreign(),
                _ => self.has_unknown_words(),
            };
            if is_an_examples || !may_reword {
                return Err(format!(
                    "\"{name}\" is not in the conversation. Use only its names, never an example's."
                ));
            }
            let detail = format!("I took you to mean \"{name}\".");
            signals.push(Signal { kind: SignalKind::Reworded, detail });
        }
        Ok(signals)
    }

    /// Whether the catalogue gives this name for something that the conversation says.
    async fn is_a_match(&self, kind: ArgumentKind, name: &str, sources: &Sources<'_>) -> bool {
        if kind == ArgumentKind::Place {
            let mut offered = self.asked.places.iter().flat_map(|places| &places.values);
            return offered.any(|place| words_of(place) == words_of(name));
        }
        let current = self.asked.names.iter().map(|name| self.asked.text_of(&name.words));
        let earlier = self.earlier_names().into_iter().map(|(_, name)| name);
        let said: Vec<_> = current.chain(earlier).take(MOST_COMPARED).map(str::to_owned).collect();
        match sources.lexicon {
            // If the stock cannot be read, the tool will say so.
            Some(lexicon) => lexicon.finds_the_same(name, &said).await.unwrap_or(true),
            None => false,
        }
    }

    /// Such a word may be a name in another language, or another word for one.
    fn has_unknown_words(&self) -> bool {
        let words = self.asked.words.iter().enumerate();
        words
            .filter(|(at, _)| self.asked.name_at(*at).is_none())
            .any(|(_, it)| it.usage == Usage::Unknown)
    }
}

/// A model mends a typo as it copies. It may not change a digit.
pub fn is_among(word: &String, said: &HashSet<String>) -> bool {
    let may_slip = word.len() > 4 && word.chars().all(char::is_alphabetic);
    let is_near = |other: &String| {
        other.len().abs_diff(word.len()) <= 1 && strsim::osa_distance(word, other) <= 1
    };
    said.contains(word) || may_slip && said.iter().any(is_near)
}
