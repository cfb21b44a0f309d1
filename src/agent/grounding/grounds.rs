//! Which facts a clause may draw on, once it is known what the clause is about.

use super::claims::{Claim, Heard, Hearing, Setting};
use super::clauses::Clause;
use super::evidence::{Evidence, Known};
use super::reading::{Meaning, Term};
use super::vocabulary::{Role, Vocabulary};
use crate::tool::{Fact, FactValue};

/// All that an answer is held against.
#[derive(Clone, Copy)]
pub struct Grounds<'a> {
    pub evidence: &'a Evidence,
    pub vocabulary: &'a Vocabulary,
    pub question: &'a [String],
}

/// What a clause is heard as being about.
#[derive(Clone, Copy)]
pub enum About {
    Whole,
    /// A thing that the sentence names, or points to with a pronoun.
    Named(usize),
    /// A thing that the sentence only may be about.
    Implied(usize),
}

impl<'a> Grounds<'a> {
    pub fn hear(
        self,
        clause: &'a Clause,
        about: About,
        setting: Setting<'_>,
    ) -> Result<Heard<'a>, &'a Term> {
        let facts = self.facts_for(clause, about);
        let mut hearing = Hearing::new(&clause.terms, facts.clone(), setting, self.vocabulary);
        hearing.hear(self.evidence).map_err(|at| &clause.terms[at])?;
        let is_tied =
            |fact: &&Known| hearing.tied.iter().any(|(_, tied)| std::ptr::eq(*fact, *tied));
        let facts = facts.into_iter().filter(is_tied).collect();
        Ok(Heard { facts, claims: hearing.claims, place: hearing.place })
    }

    pub fn holds_of(self, thing: usize, claim: &Claim, setting: Setting<'_>) -> bool {
        let facts = self.evidence.things[thing].facts.iter().collect();
        Hearing::new(&[], facts, setting, self.vocabulary).holds(claim)
    }

    /// A total is never one thing's figure, nor one thing's figure the total.
    fn facts_for(self, clause: &Clause, about: About) -> Vec<&'a Known> {
        let whole = &self.evidence.whole;
        let (About::Named(thing) | About::Implied(thing)) = about else {
            return whole.iter().collect();
        };
        let own = &self.evidence.things[thing].facts;
        let has_rival = |fact: &Known, among: &[Known]| {
            let is_money = |it: &Known| matches!(it.value, FactValue::Money(_));
            let is_alike = |it: &Known| it.kind == fact.kind || is_money(it) && is_money(fact);
            fact.amount().is_some() && among.iter().any(is_alike)
        };
        let is_sure = matches!(about, About::Named(_)) || self.evidence.things.len() == 1;
        let counts_things = clause.terms.iter().any(|term| {
            matches!(&term.meaning, Meaning::Number(_, Some(unit)) if self.vocabulary.is_counted_in(unit))
        });
        let is_shared = |fact: &&Known| match fact.amount() {
            None => fact.label().is_none(),
            Some(_) if fact.kind == Fact::LIMIT => true,
            Some(_) if fact.kind == Fact::COUNT && counts_things => !has_rival(fact, own),
            Some(_) => {
                clause.first_name().is_none() && fact.counting.is_none() && !has_rival(fact, own)
            }
        };
        let own = own.iter().filter(|fact| is_sure || !has_rival(fact, whole));
        own.chain(whole.iter().filter(is_shared)).collect()
    }

    /// "You asked whether tea is low" and "Shall I check another?" claim nothing, if they add no
    /// figure. `start` is where the asking begins.
    pub fn hear_inquiry(self, terms: &'a [Term], start: usize) -> Result<(), &'a Term> {
        let is_asked = |term: &Term| term.keys.iter().all(|key| self.question.contains(key));
        let is_restated = terms[start].keys[0] == "you";
        // In "If you need tea it is in stock", a comma is missing before a claim.
        let has_verb =
            terms[start..].iter().any(|it| it.spells(&["is", "are", "its", "has", "have"]));
        let is_idle = |at: usize, term: &Term| match term.meaning {
            _ if at < start => term.is(Role::Filler),
            Meaning::Number(..) | Meaning::Date(_) | Meaning::Unknown => {
                !term.keys.is_empty() && is_asked(term)
            }
            _ if term.is(Role::Claim) || term.is(Role::WeakCue) => is_restated || !has_verb,
            _ => true,
        };
        let stranger = terms.iter().enumerate().find(|(at, term)| !is_idle(*at, term));
        stranger.map_or(Ok(()), |(_, term)| Err(term))
    }
}
