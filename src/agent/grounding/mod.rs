//! Checks prose against a run's results, in code and without knowing the domain.
//!
//! The check fails closed: a sentence passes only if each of its words is accounted for.

mod claims;
mod clauses;
mod dates;
mod evidence;
mod figures;
mod general;
mod grounds;
mod judge;
mod opener;
mod quoting;
mod ranges;
mod reading;
mod table;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use vocabulary::{GroundingSettings, Vocabulary};

use super::{numbers, tokens};
use crate::runs::{ClaimKind, Unsupported};
use crate::tool::ToolOutput;
use evidence::Evidence;
use grounds::Grounds;
use judge::{Judge, Memory};
use quoting::Quotable;
use reading::{Meaning, Term};
use vocabulary::Role;

/// Checks the sentences of one answer, in order.
pub struct Checker {
    question: String,
    evidence: Evidence,
    memory: Memory,
    table: table::Table,
    /// For the results that give no facts, if there are any.
    sources: Option<general::Sources>,
}

impl Checker {
    pub fn new(results: &[&ToolOutput], question: &str, vocabulary: &Vocabulary) -> Self {
        let factless = Vec::from_iter(results.iter().copied().filter(|it| it.subjects.is_empty()));
        Self {
            question: question.to_owned(),
            evidence: Evidence::new(results.iter().copied()),
            memory: Memory::default(),
            table: table::Table::default(),
            sources: (!factless.is_empty())
                .then(|| general::Sources::new(&factless, question, vocabulary.general())),
        }
    }

    /// Whether the sentence informs, which a greeting or a heading does not. The error holds what
    /// the results do not bear out.
    pub fn check(
        &mut self,
        text: &str,
        results: &[&ToolOutput],
        vocabulary: &Vocabulary,
    ) -> Result<bool, Vec<Unsupported>> {
        let row = self.table.sentence(text);
        let text = row.as_deref().unwrap_or(text);
        let by_text = self.sources.as_mut().map(|it| it.check(text, vocabulary.general()));
        let informs = match by_text {
            Some(Ok(informs)) => informs,
            Some(Err(term)) if results.iter().all(|it| it.subjects.is_empty()) => {
                return Err(vec![unsupported(&term, text)]);
            }
            _ => self.check_by_facts(text, results, vocabulary)?,
        };
        Ok(informs && !text.trim_end_matches(['*', ' ']).ends_with(':'))
    }

    fn check_by_facts(
        &mut self,
        text: &str,
        results: &[&ToolOutput],
        vocabulary: &Vocabulary,
    ) -> Result<bool, Vec<Unsupported>> {
        let (evidence, in_full) = (&self.evidence, ranges::spelled_out(text));
        let text = in_full.as_deref().unwrap_or(text);
        let mut terms = reading::terms(text, evidence, vocabulary);
        let whole = terms.clone();
        let opener = opener::take(&mut terms);
        let clauses = clauses::split_into_claims(terms);
        let (asked, earlier_focus) = (tokens::phrase(&self.question), self.memory.focus.clone());
        if text.trim_end_matches(['*', ' ']).ends_with('?') && tokens::phrase(text) == asked {
            return Ok(false);
        }
        let Judge { informs, mut faults, .. } = Judge::hear(
            text,
            &clauses,
            Grounds { evidence, vocabulary, question: &asked },
            &mut self.memory,
        );
        let opener = opener
            .filter(|it| !opener::is_right(it, &clauses, &self.question, evidence, vocabulary));
        if faults.is_empty() && opener.is_none() {
            return Ok(informs);
        }

        let quotable =
            Vec::from_iter(results.iter().map(|it| Quotable::new(it, evidence, vocabulary)));
        let sentence = clauses::split_into_claims(whole);
        if quotable.iter().any(|it| it.has(&sentence, &earlier_focus, true)) {
            return Ok(true);
        }
        // A clause in words that only the tool uses may be quoted on its own.
        faults.retain(|(clause, _)| {
            let before = clauses.iter().take_while(|it| !std::ptr::eq(*it, *clause));
            let focus =
                before.filter_map(|it| it.first_name()?.things()).last().unwrap_or(&earlier_focus);
            let is_strange =
                clause.terms.iter().any(|term| matches!(term.meaning, Meaning::Unknown));
            !(is_strange
                && quotable.iter().any(|it| it.has(std::slice::from_ref(clause), focus, false)))
        });
        let faults = opener.iter().chain(faults.iter().map(|(_, term)| *term));
        let faults = Vec::from_iter(faults.map(|term| unsupported(term, text)));
        if faults.is_empty() { Ok(informs) } else { Err(faults) }
    }
}

fn unsupported(term: &Term, sentence: &str) -> Unsupported {
    let text = sentence[term.span.clone()].to_owned();
    let kind = match &term.meaning {
        _ if term.is_money() => ClaimKind::Money,
        Meaning::Number(..) | Meaning::Per(_) => ClaimKind::Quantity,
        Meaning::Date(_) => ClaimKind::Date,
        Meaning::Name(_) | Meaning::Text(_) => ClaimKind::Name,
        Meaning::Phrase(phrase) if phrase.role == Role::RelativeDate => ClaimKind::Date,
        Meaning::Phrase(phrase) if !phrase.labels.is_empty() => ClaimKind::Status,
        Meaning::Unknown if text.contains(char::is_numeric) => ClaimKind::Code,
        _ => ClaimKind::Wording,
    };
    Unsupported { kind, text }
}

/// The figures and statuses that a reason states as fact, which nothing can support before a look-up.
pub fn assertions(reason: &str, question: &str, vocabulary: &Vocabulary) -> Vec<String> {
    let (nothing, asked) = (Evidence::default(), std::cell::OnceCell::new());
    let is_asked = |term: &Term| {
        let asked: &Vec<Term> =
            asked.get_or_init(|| reading::terms(question, &nothing, vocabulary));
        asked.iter().any(|other| match (&term.meaning, &other.meaning) {
            (Meaning::Number(said, _), Meaning::Number(asked, _)) => said == asked,
            (Meaning::Date(said), Meaning::Date(asked)) => said == asked,
            _ => term.keys == other.keys,
        })
    };
    let terms = reading::terms(reason, &nothing, vocabulary);
    let mut asserted = Vec::new();
    for clause in terms.split(|term| matches!(term.meaning, Meaning::Stop(',' | ';' | '.'))) {
        for (at, term) in clause.iter().enumerate() {
            // "It is low" states something; "they ask if it is low" and "one product" describe the question.
            let mut before =
                clause[..at].iter().flat_map(|it| &it.keys).skip_while(|key| *key == "which");
            let states =
                before.clone().any(|key| ["is", "are", "has", "have"].contains(&key.as_str()))
                    && !before.any(|key| vocabulary.inquiry_words.contains(key));
            let text = &reason[term.span.clone()];
            let is_assertion = match &term.meaning {
                Meaning::Number(..) if text.starts_with(char::is_alphabetic) => {
                    states && !is_asked(term)
                }
                Meaning::Number(..) | Meaning::Date(_) => !is_asked(term),
                Meaning::Phrase(phrase) if phrase.role == Role::RelativeDate => {
                    states && !is_asked(term)
                }
                Meaning::Phrase(phrase) => {
                    let is_status =
                        |name| vocabulary.labels.get(name).is_some_and(|it| it.opener.is_some());
                    states && phrase.role == Role::Claim && phrase.labels.iter().any(is_status)
                }
                _ => false,
            };
            asserted.extend(is_assertion.then(|| text.to_owned()));
        }
    }
    asserted
}
