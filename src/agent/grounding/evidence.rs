//! What a run's results say, arranged for look-up.

use std::collections::HashSet;

use chrono::NaiveDate;
use rust_decimal::Decimal;

use super::reading::{Meaning, Sentence};
use super::tokens::{phrase, tokenize};
use super::{Vocabulary, numbers};
use crate::tool::{Fact, FactValue, ToolOutput};

/// The kind of a figure that was read from a tool's sentence, for want of facts.
pub const ANY_KIND: &str = "";
pub const COUNT: &str = "count";

#[derive(Default)]
pub struct Evidence {
    pub named: Vec<Known>,
    /// Facts about a result as a whole, such as its totals.
    pub whole: Known,
    /// Every token that a result used.
    pub words: HashSet<String>,
    pub question_words: Vec<String>,
}

#[derive(Default)]
pub struct Known {
    /// The name first, then the codes.
    pub names: Vec<Vec<String>>,
    pub facts: Vec<KnownFact>,
}

pub struct KnownFact {
    pub kind: &'static str,
    pub value: Held,
    pub place: Option<Place>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    Named(Vec<String>),
    /// A count of the things that have this label.
    Label(String),
}

#[derive(PartialEq)]
pub enum Held {
    Number(Decimal),
    Money(Decimal),
    Date(NaiveDate),
    Label(&'static str),
    Text(Vec<String>),
}

impl Evidence {
    pub fn new<'a>(
        results: impl Iterator<Item = &'a ToolOutput>,
        question: &str,
        vocabulary: &Vocabulary,
    ) -> Self {
        let mut evidence = Self { question_words: phrase(question), ..Self::default() };
        for result in results {
            evidence.learn_words(&result.sentence);
            if result.subjects.is_empty() {
                evidence.learn_figures(&result.sentence, vocabulary);
            }
            for subject in &result.subjects {
                subject.names.iter().for_each(|name| evidence.learn_words(name));
                let facts: Vec<_> =
                    subject.facts.iter().map(|fact| evidence.learn(fact, vocabulary)).collect();
                evidence.subject(&subject.names).facts.extend(facts);
            }
        }
        // "All three products" is true of three look-ups.
        if evidence.named.len() > 1 && !evidence.whole.has_kind(COUNT) {
            let value = Held::Number(evidence.named.len().into());
            evidence.whole.facts.push(KnownFact { kind: COUNT, value, place: None });
        }
        evidence
    }

    pub fn has_figures(&self) -> bool {
        self.all().any(Known::has_figures)
    }

    pub fn all(&self) -> impl Iterator<Item = &Known> {
        self.named.iter().chain([&self.whole])
    }

    /// Two results about one thing add up.
    fn subject(&mut self, names: &[String]) -> &mut Known {
        let names: Vec<_> =
            names.iter().map(|name| phrase(name)).filter(|keys| !keys.is_empty()).collect();
        if names.is_empty() {
            return &mut self.whole;
        }
        let index = self.named.iter().position(|known| known.names == names).unwrap_or_else(|| {
            self.named.push(Known { names, facts: Vec::new() });
            self.named.len() - 1
        });
        &mut self.named[index]
    }

    fn learn_words(&mut self, text: &str) {
        self.words.extend(tokenize(text).into_iter().map(|token| token.key));
    }

    fn learn(&mut self, fact: &Fact, vocabulary: &Vocabulary) -> KnownFact {
        let value = match &fact.value {
            FactValue::Number(number) => Held::Number(*number),
            FactValue::Money(amount) => Held::Money(*amount),
            FactValue::Date(date) => Held::Date(*date),
            FactValue::Label(label) => Held::Label(label),
            FactValue::Text(text) => {
                self.learn_words(text);
                // A supplier can be called "7".
                numbers::in_digits(text)
                    .first()
                    .map_or_else(|| Held::Text(phrase(text)), |n| Held::Number(*n))
            }
        };
        let place = fact.place.as_deref().map(|place| match vocabulary.is_label(place) {
            true => Place::Label(place.to_owned()),
            false => Place::Named(phrase(place)),
        });
        KnownFact { kind: fact.kind, value, place }
    }

    /// A tool that gives no facts vouches for the figures in its sentence.
    fn learn_figures(&mut self, text: &str, vocabulary: &Vocabulary) {
        for item in Sentence::read(text, &Self::default(), vocabulary).items {
            let values: Vec<Held> = match item.meaning {
                Meaning::Number { values, .. } => values.into_iter().map(Held::Money).collect(),
                Meaning::Date(dates) => {
                    dates.iter().filter_map(|date| date.whole()).map(Held::Date).collect()
                }
                _ => continue,
            };
            let facts =
                values.into_iter().map(|value| KnownFact { kind: ANY_KIND, value, place: None });
            self.whole.facts.extend(facts);
        }
    }
}

impl Known {
    /// False for a name that a result only repeats, as when it was not found.
    pub fn has_figures(&self) -> bool {
        self.facts.iter().any(|fact| !matches!(fact.value, Held::Text(_)))
    }

    pub fn has_label(&self, name: &str) -> bool {
        self.facts.iter().any(|fact| matches!(fact.value, Held::Label(label) if label == name))
    }

    pub fn has_kind(&self, kind: &str) -> bool {
        self.facts.iter().any(|fact| fact.kind == kind)
    }
}
