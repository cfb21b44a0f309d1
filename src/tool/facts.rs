//! The plain facts of a result, which let an answer be checked without knowing the domain.

use chrono::NaiveDate;
use rust_decimal::Decimal;

/// One thing that a result speaks of, with what it says about it. Several may have the same names,
/// such as two entries of one history: an answer may not mix their facts.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Subject {
    /// Its name first, then its codes. Empty for the result as a whole, as with a total.
    pub names: Vec<String>,
    /// The unit of those of its numbers that have none of their own.
    pub unit: Option<String>,
    pub facts: Vec<Fact>,
}

/// The kind of the label that names a ranking. Each of its entries has that label, the top one first.
pub const RANK: &str = "rank";
/// The label of a ranking's top entry.
pub const LEADER: &str = "leader";

#[derive(Debug, Clone, PartialEq)]
pub struct Fact {
    /// What the value measures. The grounding settings list the words that announce each kind.
    pub kind: &'static str,
    pub value: FactValue,
    /// The part of the subject that the value holds for, such as one location.
    pub place: Option<String>,
    /// A number's unit, or an amount's currency.
    pub unit: Option<String>,
    /// For a count, the label or kind of figure that the counted things have.
    pub counting: Option<&'static str>,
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

impl Fact {
    /// The kind of the number of things that a result is about.
    pub const COUNT: &str = "count";
    /// The kind of a bound that things were picked by.
    pub const LIMIT: &str = "limit";
    /// The kind of a quantity that was asked for, and that a thing may not have.
    pub const NEEDED: &str = "needed";
    /// The kind of the label that answers a yes-or-no question.
    pub const VERDICT: &str = "verdict";
    /// The label of a name that was looked for in vain.
    pub const MISSING: &str = "missing";
}

impl Subject {
    pub fn named(names: impl IntoIterator<Item = String>) -> Self {
        Self { names: names.into_iter().collect(), ..Self::default() }
    }

    /// Returns the new fact, so that its place or unit can be set.
    pub fn add(&mut self, kind: &'static str, value: FactValue) -> &mut Fact {
        self.facts.push_mut(Fact { kind, value, place: None, unit: None, counting: None })
    }
}
