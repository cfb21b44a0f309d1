//! Whether an opening "Yes" or "No" is the right one.

use super::claims::{Claim, Hearing, Setting};
use super::clauses::Clause;
use super::evidence::{Evidence, Known};
use super::reading::{self, Term};
use super::vocabulary::{Role, Vocabulary};
use crate::tool::Fact;

/// Removes the opening word from the terms. "No tea is left" has none, and "Sadly not" is a "No".
pub fn take(terms: &mut Vec<Term>) -> Option<Term> {
    let end = terms.iter().position(|term| term.keys.is_empty()).unwrap_or(terms.len());
    let mut meaningful = (0..end).filter(|at| !terms[*at].is(Role::Filler));
    let at = meaningful.next()?;
    let is_no = terms[at].spells(&["no", "not"]) && meaningful.next().is_none();
    // "Not in the inventory" denies something of its own.
    let is_bare = terms[..end].iter().filter_map(Term::phrase).all(|it| it.labels.is_empty());
    let word =
        if terms[at].spells(&["yes"]) { "yes" } else { (is_no && is_bare).then_some("no")? };
    Some(Term { keys: vec![word.to_owned()], ..terms.remove(at) })
}

/// A tool's verdict decides, or else what the question asks, or else the labels that things have.
pub fn is_right(
    opener: &Term,
    rest: &[Clause],
    question: &str,
    evidence: &Evidence,
    vocabulary: &Vocabulary,
) -> bool {
    let is_yes = opener.spells(&["yes"]);
    let fits = |fact: &Known| {
        let label = vocabulary.labels.get(fact.label()?).filter(|it| it.kind == fact.kind)?;
        let word = label.opener.as_deref()?;
        Some(opener.spells(&[word]))
    };
    let verdicts = evidence.facts().filter(|fact| fact.kind == Fact::VERDICT).filter_map(fits);
    if let Some(agrees) = verdicts.reduce(|all, this| all && this) {
        return agrees;
    }
    if let Some(answer) = answer_to(question, evidence, vocabulary) {
        return answer == is_yes;
    }
    // "Yes, it is sold out" and "No, it is not low" say for themselves what the word means.
    let explains_itself = rest
        .first()
        .is_some_and(|it| it.has(Role::Negation) != is_yes && (it.has_label() || !is_yes));
    explains_itself
        || evidence.facts().filter_map(fits).reduce(|all, this| all && this) == Some(true)
}

/// `None` unless the question asks about one label.
fn answer_to(question: &str, evidence: &Evidence, vocabulary: &Vocabulary) -> Option<bool> {
    let terms = reading::terms(question, evidence, vocabulary);
    let phrases = terms.iter().filter(|term| term.is(Role::Claim)).filter_map(Term::phrase);
    let [phrase] = Vec::from_iter(phrases.filter(|it| !it.labels.is_empty()))[..] else {
        return None;
    };
    if terms.iter().any(|term| term.is(Role::Negation)) {
        return None;
    }
    let words = super::tokens::phrase(question);
    let setting = Setting {
        question: &words,
        topic: &[],
        place: None,
        entry: &[],
        is_exact: true,
        is_heading: true,
    };
    let is_true = |facts: &[Known], is_denied| {
        let claim = Claim { phrase: phrase.clone(), is_denied };
        Hearing::new(&[], facts.iter().collect(), setting, vocabulary).holds(&claim)
    };
    let of_all = |is_denied| {
        is_true(&evidence.whole, is_denied)
            || !evidence.things.is_empty()
                && evidence.things.iter().all(|it| is_true(&it.facts, is_denied))
    };
    [true, false].into_iter().find(|answer| of_all(!answer))
}
