//! The plain facts of a result, which let an answer be checked without knowing the domain.

use chrono::NaiveDate;
use rust_decimal::Decimal;

/// One thing that a result speaks of, with what it says about it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Subject {
    /// Its name first, then its codes. Empty for the result as a whole, as with a total.
    pub names: Vec<String>,
    pub facts: Vec<Fact>,
}

/// The kind of the label that each entry of a ranking has.
pub const RANK: &str = "rank";
/// The label of its first entry.
pub const LEADER: &str = "leader";

#[derive(Debug, Clone, PartialEq)]
pub struct Fact {
    /// What the value measures. The grounding settings list the words that announce each kind.
    pub kind: &'static str,
    pub value: FactValue,
    /// The part of the subject that the value holds for, such as one location.
    pub place: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum FactValue {
    Number(Decimal),
    Money(Decimal),
    Date(NaiveDate),
    /// One of a closed set, such as a status. The grounding settings list its spellings.
    Label(&'static str),
    /// Free text that an answer may repeat, such as a supplier's name.
    Text(String),
}

impl Subject {
    pub fn named(names: impl IntoIterator<Item = String>) -> Self {
        Self { names: names.into_iter().collect(), facts: Vec::new() }
    }

    pub fn add(&mut self, kind: &'static str, value: FactValue) {
        let place = None;
        self.facts.push(Fact { kind, value, place });
    }

    pub fn add_at(&mut self, place: &str, kind: &'static str, value: FactValue) {
        let place = Some(place.to_owned());
        self.facts.push(Fact { kind, value, place });
    }
}
