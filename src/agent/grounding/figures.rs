//! Ties each figure of a clause to a fact of the same value, unit, kind, place and entry.

use rust_decimal::Decimal;

use super::claims::Hearing;
use super::evidence::Known;
use super::numbers;
use super::reading::{Meaning, Term};
use super::vocabulary::{Phrase, Role};
use crate::tool::{Fact, FactValue};
use crate::units;

/// The key in `[grounding.units]` of the words for one of anything.
const PIECE: &str = "piece";
/// After one of these, a figure may be rounded.
const ROUGHLY: [&str; 4] = ["about", "approximately", "around", "roughly"];

impl<'a> Hearing<'a> {
    /// Texts and dates go first, so that the cues which they leave are the numbers'.
    pub(super) fn tie_figures(&mut self) -> Result<(), usize> {
        let types: [fn(&Term) -> bool; 3] = [
            |term| matches!(term.meaning, Meaning::Text(_)),
            |term| matches!(term.meaning, Meaning::Date(_)),
            Term::is_number,
        ];
        for is_of_type in types {
            let terms = self.terms;
            let figures = Vec::from_iter((0..terms.len()).filter(|at| is_of_type(&terms[*at])));
            let mut start = 0;
            for (index, &at) in figures.iter().enumerate() {
                // In "5 of 77 products are low", the last words are about the 5.
                let is_a_share = terms.get(at + 1).is_some_and(|next| next.spells(&["of"]));
                let end = figures.get(index + 1).filter(|_| !is_a_share);
                let taken_to = self.tie(at, start, end.copied()).ok_or(at)?;
                start = if is_a_share { at + 1 } else { taken_to };
            }
        }
        Ok(())
    }

    /// Ties the figure at `at` to the fact that takes most of the cues from `start` up to the `next`
    /// figure, and returns where the cues that it leaves to that one begin.
    fn tie(&mut self, at: usize, start: usize, next: Option<usize>) -> Option<usize> {
        let fits = |fact: &&Known| {
            (self.has_value(fact, &self.terms[at]) || self.is_rounded(fact, at))
                && self.is_in_place(fact)
                && self.is_in_entry(fact)
        };
        let candidates = self.facts.iter().copied().filter(fits).rev().filter_map(|fact| {
            let is_refused = |it: &usize| {
                self.terms[*it].is(Role::Claim) && !self.is_tied[*it] && !self.takes(fact, *it)
            };
            let end =
                next.map_or(self.terms.len(), |next| (at..next).find(is_refused).unwrap_or(next));
            // A word as common as "for" announces only the figure right after it.
            let is_near =
                |it: &usize| Some(*it) == self.word_before(at) || !self.terms[*it].is(Role::Filler);
            let cues =
                Vec::from_iter((start..end).filter(|it| is_near(it) && self.takes(fact, *it)));
            self.is_announced(fact, at, start..end, &cues).then_some((fact, cues))
        });
        let (fact, cues) = candidates.max_by_key(|(_, cues)| cues.len())?;
        cues.iter().for_each(|cue| self.is_tied[*cue] = true);
        self.tied.push((at, fact));
        let strong = cues.into_iter().filter(|cue| self.terms[*cue].is(Role::Claim));
        Some(strong.fold(at, usize::max) + 1)
    }

    fn word_before(&self, at: usize) -> Option<usize> {
        self.terms[..at].iter().rposition(|term| !term.spells(&["the"]))
    }

    fn takes(&self, fact: &Known, at: usize) -> bool {
        self.terms[at].phrase().is_some_and(|phrase| {
            phrase.kinds.iter().any(|kind| kind == fact.kind)
                || fact.counting.is_some_and(|counted| phrase.means(counted))
        })
    }

    /// Whether the words `around` a figure say that it is this fact. `cues` are those that fit it.
    fn is_announced(
        &self,
        fact: &Known,
        at: usize,
        around: std::ops::Range<usize>,
        cues: &[usize],
    ) -> bool {
        let phrases = || cues.iter().filter_map(|cue| self.terms[*cue].phrase());
        let term = &self.terms[at];
        if let Some(counted) = fact.counting {
            return phrases().any(|phrase| phrase.means(counted)) || self.is_a_bare_count(fact, at);
        }
        let is_a_part = self.terms[..at].iter().any(|it| it.is(Role::Part));
        let can_be_a_part =
            fact.place.is_some() || self.vocabulary.parts.iter().any(|it| it == fact.kind);
        if is_a_part && term.is_number() && !can_be_a_part {
            return false;
        }
        // "From" and "for" claim nothing, unless there is a fact that they announce.
        let before = self.word_before(at).and_then(|it| self.terms[it].phrase());
        let announces_another = |it: &Phrase| {
            !it.means(fact.kind)
                && self
                    .facts
                    .iter()
                    .any(|other| other.has_the_type_of(fact) && it.means(other.kind))
        };
        if before.is_some_and(|it| it.role == Role::Filler && announces_another(it)) {
            return false;
        }
        if matches!(term.meaning, Meaning::Text(_)) {
            // In "Acme has 4", Acme is taken for a place.
            let is_holder = at == 0 && self.terms.get(1).is_some_and(|it| it.is(Role::WeakCue));
            return !is_holder
                || self.place.is_some()
                || self.facts.iter().all(|it| it.place.is_none());
        }
        if fact.kind == Fact::LIMIT {
            return phrases().any(|phrase| phrase.role.compares());
        }
        if fact.kind == Fact::NEEDED {
            // "We have the 10 that you need" is a verdict, which only a label can give.
            let is_label = |it: &Phrase| it.role == Role::Claim && it.kinds.is_empty();
            let has_verdict = self.terms.iter().filter_map(Term::phrase).any(|it| is_label(it));
            let is_had = self.terms[around].iter().any(|it| it.is(Role::WeakCue));
            return before.is_some_and(|it| is_label(it))
                || !cues.is_empty() && (has_verdict || !is_had);
        }
        if phrases().any(|phrase| phrase.role != Role::WeakCue)
            || !fact.text.is_empty() && fact.place.is_some()
        {
            return true;
        }
        let is_usual = self.vocabulary.usual_kinds.iter().any(|kind| kind == fact.kind);
        if self.vocabulary.units.contains_key(fact.kind) {
            // In "4 tools" what was searched for stands as the unit, and in "Products: 4" the title does.
            let next = self.terms.get(at + 1).map(|it| &it.meaning);
            let is_titled = matches!(self.terms, [title, _] if title.keys.iter().any(|it| self.vocabulary.is_counted_in(it)));
            let is_counted = fact.kind == Fact::COUNT
                && (is_titled || matches!(next, Some(Meaning::Text(None))));
            return is_usual && (is_counted || matches!(term.meaning, Meaning::Number(_, Some(_))));
        }
        let mut rivals = self.facts.iter().filter(|other| {
            other.has_the_type_of(fact) && !self.vocabulary.units.contains_key(other.kind)
        });
        // In "Order 10 pens and 4 pads", the 4 is an order too.
        let is_topic = |it: &Known| self.setting.topic.iter().any(|phrase| phrase.means(it.kind));
        let has_topic = rivals.clone().any(|it| is_topic(it)) && fact.place.is_none();
        let mut weak = around.filter(|it| self.terms[*it].is(Role::WeakCue)).peekable();
        if term.is_number() && weak.peek().is_some() {
            // "The margin is 60%, or £3 each" is still about the margin.
            let fits_too = |it: &Known| is_topic(it) && cues.iter().all(|cue| self.takes(it, *cue));
            let leaves_the_topic =
                term.is_money() && !is_topic(fact) && rivals.any(|it| fits_too(it));
            return weak.all(|it| cues.contains(&it)) && !leaves_the_topic;
        }
        if has_topic {
            return is_topic(fact);
        }
        is_usual || fact.text.is_empty() && rivals.all(|other| other.kind == fact.kind)
    }

    /// "Yes, two products:" says no more than the count, where the result has only that one.
    fn is_a_bare_count(&self, fact: &Known, at: usize) -> bool {
        let mut counts = self.facts.iter().filter(|it| it.kind == fact.kind);
        let is_idle =
            |term: &Term| term.is_number() || term.is(Role::Filler) || term.is(Role::Only);
        matches!(self.terms[at].meaning, Meaning::Number(_, Some(_)))
            && self.terms.iter().all(is_idle)
            && counts.all(|it| it.value == fact.value)
    }

    /// "About 33" stands for 33.1, but "about 1" not for 1.4: rounding may move a figure by a twentieth.
    fn is_rounded(&self, fact: &Known, at: usize) -> bool {
        let term = &self.terms[at];
        let (Meaning::Number(said, unit), Some(exact)) = (&term.meaning, fact.amount()) else {
            return false;
        };
        self.terms[..at].last().is_some_and(|it| it.spells(&ROUGHLY))
            && exact.round_dp(said.normalize().scale()) == *said
            && (exact - said).abs() <= exact.abs() / Decimal::from(20)
            && self.has_value(
                fact,
                &Term { meaning: Meaning::Number(exact, unit.clone()), ..term.clone() },
            )
    }

    fn has_value(&self, fact: &Known, term: &Term) -> bool {
        match (&fact.value, &term.meaning) {
            (FactValue::Text(_), _) => fact.text == term.keys,
            (FactValue::Date(date), Meaning::Date(readings)) => {
                readings.iter().any(|it| it.fits(*date))
            }
            (FactValue::Money(amount), Meaning::Number(value, currency)) => {
                let is_its = |written: &String| {
                    let own = fact.unit.as_deref().unwrap_or_default();
                    own == written || numbers::currency(written).is_some_and(|it| it.contains(&own))
                };
                amount == value && currency.as_ref().map_or(fact.unit.is_none(), is_its)
            }
            (FactValue::Number(number), Meaning::Number(value, None)) => number == value,
            (FactValue::Number(number), Meaning::Number(value, Some(unit))) => {
                match (self.vocabulary.units.get(fact.kind), &fact.unit) {
                    (Some(spellings), _) => number == value && spellings.contains(unit),
                    _ if self.is_own_unit(unit, fact) => number == value,
                    (None, own) => {
                        own.as_ref().and_then(|own| units::convert(*value, unit, own))
                            == Some(*number)
                    }
                }
            }
            _ => false,
        }
    }

    /// "Units" are bottles or boxes, but never kilograms.
    pub(super) fn is_own_unit(&self, unit: &str, fact: &Known) -> bool {
        let is_piece =
            self.vocabulary.units.get(PIECE).is_some_and(|it| it.iter().any(|it| it == unit));
        match &fact.unit {
            Some(own) if units::is_unit(own) => units::ratio(unit, own) == Some(1.into()),
            own => is_piece || own.as_deref() == Some(unit),
        }
    }

    /// A figure beside a place must be that place's, and one place's figure is not the total.
    pub(super) fn is_in_place(&self, fact: &Known) -> bool {
        let is_split = || self.facts.iter().any(|it| it.kind == fact.kind && it.place.is_some());
        match (&fact.place, &self.place) {
            (Some(own), Some(named)) => own == named,
            // A label of the whole thing says nothing about one of several places.
            (None, Some(named)) if fact.label().is_some() => {
                self.facts.iter().filter_map(|it| it.place.as_ref()).all(|place| place == named)
            }
            (None, Some(_)) => !is_split(),
            (Some(own), None) => {
                let is_asked =
                    |place: &Vec<String>| place.iter().any(|it| self.setting.question.contains(it));
                let mut others =
                    self.facts.iter().filter(|it| it.kind == fact.kind && it.place != fact.place);
                is_asked(own) && others.all(|it| it.place.as_ref().is_some_and(|it| !is_asked(it)))
            }
            (None, None) => true,
        }
    }

    /// One lot's quantity does not go with another lot's date.
    pub(super) fn is_in_entry(&self, fact: &Known) -> bool {
        let entry = || self.facts.iter().filter(|it| it.entry == fact.entry);
        let is_rival =
            |said: &Known, other: &Known| other.kind == said.kind && other.has_the_type_of(said);
        let here = self.tied.iter().map(|(_, said)| *said);
        // A second figure of one kind begins another entry.
        let earlier = self.setting.entry.iter().copied();
        let begins_anew = self.terms.iter().any(|term| {
            earlier.clone().any(|said| {
                !self.has_value(said, term)
                    && self.facts.iter().any(|it| is_rival(said, it) && self.has_value(it, term))
            })
        });
        here.chain(earlier.filter(|_| !begins_anew))
            .filter(|said| said.kind != fact.kind && said.kind != Fact::COUNT)
            .all(|said| {
                let mut rivals = entry().filter(|it| is_rival(said, it)).peekable();
                rivals.peek().is_none() || rivals.any(|it| it.value == said.value)
            })
    }
}
