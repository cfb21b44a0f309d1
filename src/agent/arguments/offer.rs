//! The values that the grammar allows for each argument. A small model fills in whatever it is
//! offered, and garbles a number that it is free to spell.

use serde_json::Value;

use super::{ArgumentKind, ArgumentKinds, Conversation};
use crate::agent::examples::{Near, Term};
use crate::text;
use crate::tool::Places;

/// A longer list would make the grammar slow, so the value is left free and only checked.
const MOST_VALUES: usize = 150;
const LONGEST_NAME: usize = 120;

pub enum Offer {
    Any,
    OneOf(Vec<Value>),
    /// The question spells a value out, so the model may not pass the argument over.
    Due(Vec<Value>),
    Withheld,
}

pub struct Offers<'a> {
    kinds: &'a ArgumentKinds,
    /// `None` leaves a name free.
    names: Option<Vec<Value>>,
    places: Option<Places>,
    numbers: Vec<Value>,
    /// The numbers, and the amounts of money.
    prices: Vec<Value>,
    has_list: bool,
}

impl Conversation<'_> {
    /// For a call before any result. With `may_translate`, a foreign question's names are left free.
    pub fn offers(&self, may_translate: bool, shown: &[Near]) -> Offers<'_> {
        let is_free = may_translate && self.asked.is_foreign();
        Offers {
            names: Some(self.names_on_offer(shown))
                .filter(|it| !is_free && it.len() <= MOST_VALUES),
            places: self
                .asked
                .places
                .clone()
                .or_else(|| self.unknown_places().filter(|_| !is_free)),
            has_list: self.questions().any(|asked| asked.has_list),
            ..self.later_offers()
        }
    }

    /// A later call may take its names from a result.
    pub fn later_offers(&self) -> Offers<'_> {
        let [numbers, prices] = [false, true].map(|with_money| {
            let quantities = self.questions().flat_map(|asked| &asked.quantities);
            let values =
                quantities.filter(|it| with_money || !it.is_money).flat_map(|it| &it.values);
            distinct(values.filter_map(|value| value.to_string().parse().ok()))
        });
        Offers { kinds: self.kinds, names: None, places: None, numbers, prices, has_list: true }
    }

    /// The tool must get a place that the stock lacks, to say so, but only in the question's words.
    fn unknown_places(&self) -> Option<Places> {
        let earlier = self.earlier_names().into_iter().filter(|it| it.0 == ArgumentKind::Place);
        let values = self.asked.phrases().into_iter().chain(earlier.map(|(_, name)| name));
        let values: Vec<_> = values.map(str::to_owned).collect();
        (values.len() <= MOST_VALUES).then_some(Places { values, is_certain: false })
    }

    fn names_on_offer(&self, shown: &[Near]) -> Vec<Value> {
        // A word in a shown example's phrasing is not offered as a name, unless the catalogue has
        // it.
        let is_asking = |word: String| {
            let term = Term::Word(word);
            shown.iter().any(|near| near.entry.wording.contains(&term))
        };
        let is_known =
            |span: &str| self.asked.names.iter().any(|it| self.asked.text_of(&it.words) == span);
        let mut spans = self.asked.spans();
        spans.retain(|span| is_known(span) || !text::words(span).into_iter().all(is_asking));
        let mut earlier = self.earlier_names();
        earlier.retain(|(kind, _)| *kind != ArgumentKind::Place);
        let mut names: Vec<_> = spans.iter().map(|span| span.to_string()).collect();
        names.extend(earlier.iter().map(|(_, name)| name.to_string()));
        match earlier.first() {
            // "And in large?" adds to the last name, or replaces its last word.
            Some((_, last)) if spans.len() <= 3 => {
                let stems = [Some(*last), last.rsplit_once(' ').map(|(stem, _)| stem)];
                for stem in stems.into_iter().flatten() {
                    names.extend(spans.iter().map(|span| format!("{stem} {span}")));
                }
            }
            _ => {}
        }
        // A question that was declined still named something.
        if let (Some(before), true) = (self.earlier.last(), earlier.is_empty()) {
            names.extend(before.spans().into_iter().map(str::to_owned));
        }
        distinct(names.iter().filter_map(|name| as_literal(name)))
    }
}

impl Offers<'_> {
    pub fn of(&self, argument: &str, property: &Value) -> Offer {
        let one_of = |values: &[Value]| match values {
            [] => Offer::Withheld,
            values => Offer::OneOf(values.to_vec()),
        };
        match self.kinds.of(argument) {
            _ if property["type"] == "array" && !self.has_list => Offer::Withheld,
            None | Some(ArgumentKind::Emphasis) => Offer::Any,
            Some(ArgumentKind::Unit | ArgumentKind::Period) => Offer::Withheld,
            Some(ArgumentKind::Thing | ArgumentKind::Search) => {
                self.names.as_deref().map_or(Offer::Any, one_of)
            }
            Some(ArgumentKind::Number | ArgumentKind::Money) if self.prices.len() > MOST_VALUES => {
                Offer::Any
            }
            Some(ArgumentKind::Money) => one_of(&self.prices),
            Some(ArgumentKind::Number) => {
                let fits = |number: &&Value| property["type"] != "integer" || number.is_i64();
                one_of(&Vec::from_iter(self.numbers.iter().filter(fits).cloned()))
            }
            Some(ArgumentKind::Place | ArgumentKind::Destination) => {
                self.places.as_ref().map_or(Offer::Any, |places| {
                    let values: Vec<_> =
                        places.values.iter().filter_map(|it| as_literal(it)).collect();
                    if places.is_certain { Offer::Due(values) } else { one_of(&values) }
                })
            }
        }
    }
}

/// OpenAI refuses a schema with a quote or a line break in a value. The search ignores both.
fn as_literal(name: &str) -> Option<Value> {
    let parts = name.split(|c| matches!(c, '"' | '\\' | ' ') || text::is_unprintable(c));
    let literal = Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" ");
    (1..=LONGEST_NAME).contains(&literal.chars().count()).then(|| literal.into())
}

/// Stops just past the limit.
fn distinct(values: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut kept = Vec::new();
    for value in values {
        if kept.len() <= MOST_VALUES && !kept.contains(&value) {
            kept.push(value);
        }
    }
    kept
}
