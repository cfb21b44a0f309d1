//! Holds one clause against the facts of one thing. Each of its terms must be accounted for.

use std::cmp::Ordering;
use std::sync::Arc;

use rust_decimal::Decimal;

use super::evidence::{Evidence, Known};
use super::reading::{Meaning, Term};
use super::vocabulary::{Phrase, Role, Vocabulary};
use crate::tool::{Fact, FactValue, LEADER, RANK};

/// A phrase that is said of a thing without a figure, or denied of it.
#[derive(Clone)]
pub struct Claim {
    pub phrase: Arc<Phrase>,
    pub is_denied: bool,
}

/// What the text around a clause adds to it.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub question: &'a [String],
    /// The cues of the heading or of the sentence's first figure, for a figure that has none.
    pub topic: &'a [Arc<Phrase>],
    pub place: Option<&'a Vec<String>>,
    /// The facts that earlier clauses gave about the same entry.
    pub entry: &'a [&'a Known],
    /// The sentence gives a quantity, or a label that narrows a wider one.
    pub is_exact: bool,
    /// The clause only introduces what follows, or the thing is one of several in a row.
    pub is_heading: bool,
}

/// What a clause was found to say.
pub struct Heard<'a> {
    pub claims: Vec<Claim>,
    /// The facts of its figures.
    pub facts: Vec<&'a Known>,
    pub place: Option<Vec<String>>,
}

pub struct Hearing<'a> {
    pub(super) terms: &'a [Term],
    /// The facts that the clause may draw on.
    pub(super) facts: Vec<&'a Known>,
    pub(super) setting: Setting<'a>,
    pub(super) vocabulary: &'a Vocabulary,
    pub(super) is_tied: Vec<bool>,
    pub place: Option<Vec<String>>,
    /// Each figure's position, with its fact.
    pub tied: Vec<(usize, &'a Known)>,
    pub claims: Vec<Claim>,
}

impl<'a> Hearing<'a> {
    pub fn new(
        terms: &'a [Term],
        facts: Vec<&'a Known>,
        setting: Setting<'a>,
        vocabulary: &'a Vocabulary,
    ) -> Self {
        let is_place = |term: &&Term| {
            term.is_figure() && facts.iter().any(|it| it.place.as_ref() == Some(&term.keys))
        };
        let place = terms.iter().find(is_place).map(|term| &term.keys).or(setting.place).cloned();
        let (is_tied, tied, claims) = (vec![false; terms.len()], Vec::new(), Vec::new());
        Self { terms, facts, setting, vocabulary, is_tied, place, tied, claims }
    }

    /// The error is the position of the first term that no fact bears out.
    pub fn hear(&mut self, evidence: &'a Evidence) -> Result<(), usize> {
        let terms = self.terms;
        let position = |test: &dyn Fn(&Term) -> bool| terms.iter().position(test);
        let first_number = position(&Term::is_number);
        let denials = Vec::from_iter((0..terms.len()).filter(|at| terms[*at].is(Role::Negation)));
        // Only "neither … nor" denies twice without undoing itself.
        if let Some(twice) = denials.iter().skip(1).find(|at| !terms[**at].spells(&["nor", "or"])) {
            return Err(*twice);
        }
        let denial = denials.first().copied();
        if let Some(at) = denial.filter(|at| terms[*at].spells(&["or"])) {
            return Err(at);
        }
        self.tie_figures()?;
        let is_counted =
            self.tied.iter().any(|(_, fact)| fact.kind == Fact::COUNT || fact.counting.is_some());
        let mut has_compared = false;
        for (at, term) in terms.iter().enumerate() {
            let is_denied = denial.is_some_and(|denial| denial < at);
            let holds = match &term.meaning {
                Meaning::Unknown => false,
                Meaning::Per(unit) => {
                    let of_numbers = |it: &&&Known| {
                        matches!(it.value, FactValue::Number(_)) || it.kind == "unit"
                    };
                    let mut known = self.facts.iter().filter(of_numbers).peekable();
                    first_number.is_some()
                        && (known.peek().is_none() && !crate::units::is_unit(unit)
                            || known.any(|it| self.is_own_unit(unit, it)))
                }
                Meaning::Phrase(phrase) => match phrase.role {
                    Role::RelativeDate | Role::Greeting | Role::Inquiry | Role::Asking => false,
                    // "It exists" is idle, unless it does not.
                    Role::Filler if denial.is_none() && !phrase.labels.is_empty() => {
                        !self.holds(&Claim { phrase: phrase.clone(), is_denied: true })
                    }
                    Role::Only => {
                        let mut next = terms[at..].iter().take(4);
                        match next.find(|it| it.is_number() || it.things().is_some()) {
                            Some(term) => term.is_number() || evidence.is_a_list_of_one(),
                            None => false,
                        }
                    }
                    role if role.compares() => {
                        has_compared = true;
                        self.compare(at, evidence) == Some(!is_denied)
                    }
                    Role::Claim if !self.is_tied[at] => {
                        // Beside a number, a cue is about that number, and so is a label beside a count.
                        let is_misplaced =
                            first_number.filter(|_| is_counted || !phrase.kinds.is_empty());
                        if let Some(number) = is_misplaced {
                            return Err(number);
                        }
                        let claim = Claim { phrase: phrase.clone(), is_denied };
                        let holds = self.holds(&claim)
                            || self.only_introduces(at)
                            || self.qualifies_a_label(phrase);
                        self.claims.push(claim);
                        holds
                    }
                    _ => true,
                },
                _ => true,
            };
            if !holds {
                return Err(at);
            }
        }
        if !has_compared && self.claims.is_empty() && first_number.is_none() {
            self.hear_weak_cues(denial)?;
        }
        // A denial must have found something to deny, and that is never a figure.
        let has_figure = self.tied.iter().any(|(_, fact)| fact.text.is_empty());
        let is_object = |it: &Claim| it.is_denied && !(has_figure && it.phrase.labels.is_empty());
        denial.filter(|_| !has_compared && !self.claims.iter().any(is_object)).map_or(Ok(()), Err)
    }

    /// "We have tea" and "I could not find tea" claim something, though their words often do not.
    fn hear_weak_cues(&mut self, denial: Option<usize>) -> Result<(), usize> {
        let mut fault = None;
        let has_strong_cue = self.terms.iter().any(|term| term.is(Role::Claim));
        for (at, term) in self.terms.iter().enumerate() {
            let is_denied = denial.is_some();
            let counts = |it: &&Arc<Phrase>| match it.role {
                Role::WeakCue => is_denied || !has_strong_cue && !self.only_introduces(at),
                Role::Filler => is_denied && !it.labels.is_empty(),
                _ => false,
            };
            let Some(phrase) = term.phrase().filter(counts) else { continue };
            let claim = Claim { phrase: phrase.clone(), is_denied };
            if self.holds(&claim) {
                self.claims.push(claim);
                return Ok(());
            }
            fault = fault.or(Some(at));
        }
        fault.map_or(Ok(()), Err)
    }

    /// "Prices:" and "The stock of tea:" say what follows, and claim nothing yet.
    fn only_introduces(&self, at: usize) -> bool {
        let is_cue = self.terms[at]
            .phrase()
            .is_some_and(|it| it.labels.is_empty() || it.role == Role::WeakCue);
        self.setting.is_heading
            && is_cue
            && self.terms[..at].iter().all(|it| it.things().is_none() && !it.is(Role::Negation))
    }

    /// In "it will expire", "will" says nothing that the label does not.
    fn qualifies_a_label(&self, cue: &Phrase) -> bool {
        let others = self.terms.iter().filter(|it| it.is(Role::Claim)).filter_map(Term::phrase);
        others
            .filter(|it| it.keys != cue.keys)
            .flat_map(|it| &it.labels)
            .any(|label| cue.kinds.contains(label))
    }

    pub fn holds(&self, Claim { phrase, is_denied }: &Claim) -> bool {
        let facts = || {
            self.facts
                .iter()
                .copied()
                .filter(|fact| self.is_in_place(fact) && self.is_in_entry(fact))
        };
        let has = |name: &String| facts().any(|fact| fact.label() == Some(name));
        let count =
            |sense: &str| facts().find(|it| it.counting == Some(sense)).and_then(Known::amount);
        let labels =
            phrase.labels.iter().filter_map(|name| Some((name, self.vocabulary.labels.get(name)?)));
        let mut is_settled = false;
        for (name, label) in labels {
            let has_its_kind = facts().any(|fact| fact.kind == label.kind);
            let count = count(name).filter(|_| !has_its_kind);
            let holds = match (count, is_denied) {
                (Some(count), true) => count.is_zero(),
                (Some(count), false) => !count.is_zero() && self.speaks_of_some(),
                (None, true) => label.denied_by.iter().any(has),
                (None, false) => {
                    let may_lead =
                        label.kind != RANK || self.setting.is_heading || has(&LEADER.to_owned());
                    let may_imply = self.setting.is_exact || !label.follows_quantities;
                    has(name) && may_lead || may_imply && label.implied_by.iter().any(has)
                }
            };
            if holds {
                return true;
            }
            is_settled |= has_its_kind || count.is_some();
        }
        let kinds =
            phrase.kinds.iter().filter(|it| self.vocabulary.kinds_without_figure.contains(it));
        let kinds = Vec::from_iter(kinds.map(String::as_str));
        let mut figures =
            facts().filter(|it| kinds.contains(&it.counting.unwrap_or(it.kind))).peekable();
        // An earlier figure of a history is no proof, so all must agree.
        !is_settled
            && figures.peek().is_some()
            && figures
                .all(|it| it.amount().is_none_or(|amount| amount > Decimal::ZERO) != *is_denied)
    }

    /// "Some products are low" is true of any count, and "stock is low" is not.
    fn speaks_of_some(&self) -> bool {
        let mut words = self.terms.iter().flat_map(|term| &term.keys);
        self.setting.is_heading || words.any(|word| self.vocabulary.is_counted_in(word))
    }

    /// Works out the comparison whose word is at `at`. `None` where a side of it is unclear.
    fn compare(&mut self, at: usize, evidence: &'a Evidence) -> Option<bool> {
        let tied = |range: std::ops::Range<usize>| {
            self.tied.iter().filter(move |(at, fact)| range.contains(at) && fact.amount().is_some())
        };
        let cue = (at..self.terms.len()).find(|it| self.terms[*it].is(Role::Claim));
        let other = self.terms[at..].iter().find_map(Term::things);
        let right = match (tied(at..usize::MAX).next(), other, cue) {
            (Some((_, fact)), ..) => *fact,
            (None, Some(&[other]), _) => self.usual(evidence.things[other].facts.iter(), None)?,
            (None, _, cue) => {
                let phrase = self.terms[cue?].phrase()?;
                *self.facts.iter().find(|it| phrase.means(it.kind) && it.amount().is_some())?
            }
        };
        let lefts = match tied(0..at).rfind(|(_, fact)| fact.kind != Fact::COUNT) {
            // "4 below its reorder point" gives a difference.
            Some((before, _)) if before + 1 == at => return None,
            Some((_, fact)) => vec![*fact],
            None => match self.usual(self.facts.iter().copied(), Some(right)) {
                Some(fact) => vec![fact],
                None => evidence
                    .things
                    .iter()
                    .map(|it| self.usual(it.facts.iter(), Some(right)))
                    .collect::<Option<_>>()?,
            },
        };
        let wanted: &[Ordering] = match self.terms[at].phrase()?.role {
            Role::Below => &[Ordering::Less],
            Role::Above => &[Ordering::Greater],
            Role::AtMost => &[Ordering::Less, Ordering::Equal],
            _ => &[Ordering::Greater, Ordering::Equal],
        };
        let is_comparable = |left: &&Known| {
            left.has_the_type_of(right) && (left.unit == right.unit || right.kind == Fact::LIMIT)
        };
        let holds = lefts.iter().all(|left| wanted.contains(&left.amount().cmp(&right.amount())));
        let verdict = (!lefts.is_empty() && lefts.iter().all(is_comparable)).then_some(holds);
        let is_operand =
            |cue: &usize| self.terms[*cue].phrase().is_some_and(|it| it.means(right.kind));
        cue.filter(is_operand).into_iter().for_each(|cue| self.is_tied[cue] = true);
        self.tied.push((at, right));
        verdict
    }

    /// The figure that a thing is compared by, unless the clause names another.
    fn usual<'k>(
        &self,
        mut facts: impl Iterator<Item = &'k Known>,
        like: Option<&Known>,
    ) -> Option<&'k Known> {
        facts.find(|fact| {
            self.vocabulary.usual_kinds.iter().any(|kind| kind == fact.kind)
                && !self.vocabulary.units.contains_key(fact.kind)
                && like.is_none_or(|like| like.has_the_type_of(fact))
        })
    }
}
