//! The facts of a run's results, arranged for look-up.

use super::tokens::{phrase, tokenize};
use crate::tool::{Fact, FactValue, RANK, ToolOutput};

#[derive(Default)]
pub struct Evidence {
    pub things: Vec<Thing>,
    /// Facts about a result as a whole, such as its totals.
    pub whole: Vec<Known>,
    /// The things of each ranking, from its top.
    pub rankings: Vec<Vec<usize>>,
    /// Every token of each name or text that starts or ends with a sign: "🍵 Matcha", "Cocoa 70%".
    pub signed_names: Vec<Vec<String>>,
}

/// The subjects that have the same names.
pub struct Thing {
    /// The name first, then the codes.
    pub names: Vec<Vec<String>>,
    pub facts: Vec<Known>,
}

/// A fact, with its texts as keys.
pub struct Known {
    pub kind: &'static str,
    pub value: FactValue,
    /// Empty unless the value is a text.
    pub text: Vec<String>,
    pub place: Option<Vec<String>>,
    pub unit: Option<String>,
    pub counting: Option<&'static str>,
    /// Which subject it came from.
    pub entry: usize,
}

impl Evidence {
    pub fn new<'a>(results: impl Iterator<Item = &'a ToolOutput>) -> Self {
        let (mut evidence, mut entry) = (Self::default(), 0);
        for result in results {
            let mut ranking = Vec::new();
            for subject in &result.subjects {
                entry += 1;
                let texts = subject.facts.iter().filter_map(|fact| match &fact.value {
                    FactValue::Text(text) => Some(text),
                    _ => None,
                });
                let names = subject.names.iter().chain(texts);
                evidence.signed_names.extend(names.filter_map(|it| with_its_signs(it)));
                let facts = subject.facts.iter().map(|it| Known::new(it, &subject.unit, entry));
                let Some(thing) = evidence.thing_named(&subject.names) else {
                    evidence.whole.extend(facts);
                    continue;
                };
                evidence.things[thing].facts.extend(facts);
                ranking.extend(subject.facts.iter().any(|it| it.kind == RANK).then_some(thing));
            }
            evidence.rankings.push(ranking);
        }
        evidence
    }

    fn thing_named(&mut self, names: &[String]) -> Option<usize> {
        let names: Vec<_> = names.iter().map(|it| phrase(it)).filter(|it| !it.is_empty()).collect();
        let index = self.things.iter().position(|thing| thing.names == names);
        if index.is_some() || names.is_empty() {
            return index;
        }
        self.things.push(Thing { names, facts: Vec::new() });
        Some(self.things.len() - 1)
    }

    pub fn facts(&self) -> impl Iterator<Item = &Known> {
        self.things.iter().flat_map(|thing| &thing.facts).chain(&self.whole)
    }

    pub fn is_a_list_of_one(&self) -> bool {
        let mut counts = self.whole.iter().filter(|fact| fact.kind == Fact::COUNT).peekable();
        counts.peek().is_some() && counts.all(|fact| fact.amount() == Some(1.into()))
    }

    /// Whether the results count or rank things, so that a sentence naming none is about them all.
    pub fn is_a_list(&self) -> bool {
        self.whole.iter().any(|fact| fact.kind == Fact::COUNT)
            || self.rankings.iter().any(|ranking| ranking.len() > 1)
    }
}

/// A bare "70%" is left out, since its sign is a unit.
fn with_its_signs(name: &str) -> Option<Vec<String>> {
    let is_signed = name.trim_matches(|it: char| !it.is_alphanumeric()) != name;
    (is_signed && name.contains(char::is_alphabetic))
        .then(|| tokenize(name).into_iter().map(|token| token.key).collect())
}

impl Thing {
    pub fn has_label(&self, name: &str) -> bool {
        self.facts.iter().any(|fact| fact.label() == Some(name))
    }
}

impl Known {
    fn new(fact: &Fact, usual_unit: &Option<String>, entry: usize) -> Self {
        let (text, usual_unit) = match &fact.value {
            FactValue::Text(text) => (phrase(text), None),
            FactValue::Number(_) => (Vec::new(), usual_unit.as_ref()),
            _ => (Vec::new(), None),
        };
        let key = |unit: &String| crate::text::stem(&crate::text::fold(unit));
        Self {
            kind: fact.kind,
            value: fact.value.clone(),
            text,
            place: fact.place.as_deref().map(phrase),
            unit: fact.unit.as_ref().or(usual_unit).map(key),
            counting: fact.counting,
            entry,
        }
    }

    pub fn label(&self) -> Option<&'static str> {
        if let FactValue::Label(label) = self.value { Some(label) } else { None }
    }

    pub fn amount(&self) -> Option<rust_decimal::Decimal> {
        match self.value {
            FactValue::Number(amount) | FactValue::Money(amount) => Some(amount),
            _ => None,
        }
    }

    /// Whether both are numbers, both money, both dates, and so on.
    pub fn has_the_type_of(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.value) == std::mem::discriminant(&other.value)
    }
}
