//! A tool's own words are true, wherever they are still about the same thing.

use super::clauses::{self, Clause};
use super::evidence::Evidence;
use super::reading::{self, Term};
use super::vocabulary::Vocabulary;
use crate::tool::ToolOutput;

/// The clauses of one result's sentence.
pub struct Quotable {
    clauses: Vec<Clause>,
    /// It tells of several things in turn, so a sentence of it that names none is about the last named.
    takes_turns: bool,
}

impl Quotable {
    pub fn new(result: &ToolOutput, evidence: &Evidence, vocabulary: &Vocabulary) -> Self {
        let clauses =
            clauses::split_into_claims(reading::terms(&result.sentence, evidence, vocabulary));
        let has_whole = result.subjects.iter().any(|subject| subject.names.is_empty());
        Self { clauses, takes_turns: !has_whole && evidence.things.len() > 1 }
    }

    /// Whether `quoted` are clauses of this text, in a row. `focus` is what the answer spoke of last.
    pub fn has(&self, quoted: &[Clause], focus: &[usize], as_whole_sentences: bool) -> bool {
        fn words(clause: &Clause) -> impl Iterator<Item = &String> {
            clause.terms.iter().flat_map(|term| &term.keys)
        }
        let is_same = |(own, other): (&Clause, &Clause)| {
            words(own).eq(words(other)) && marks(own).eq(marks(other))
        };
        let ends_a_sentence = |clause: &Clause| matches!(clause.stop, Some('.' | '?' | '!'));
        (0..self.clauses.len().saturating_sub(quoted.len().saturating_sub(1))).any(|start| {
            let (before, rest) = self.clauses.split_at(start);
            let in_sentence = before.iter().rev().take_while(|it| !ends_a_sentence(it)).count();
            let scope = if self.takes_turns { before } else { &before[start - in_sentence..] };
            let subject = scope.iter().rev().find_map(|clause| clause.first_name()?.things());
            let is_about_the_same =
                quoted[0].first_name().is_some() || subject.is_none_or(|it| it == focus);
            let is_whole = in_sentence == 0 && ends_a_sentence(&rest[quoted.len() - 1]);
            rest.iter().zip(quoted).all(is_same)
                && is_about_the_same
                && (is_whole || !as_whole_sentences)
        })
    }
}

/// The units and currencies of a clause, which are not among its words.
fn marks(clause: &Clause) -> impl Iterator<Item = Option<&String>> {
    fn unit(term: &Term) -> Option<&String> {
        if let reading::Meaning::Number(_, unit) = &term.meaning { unit.as_ref() } else { None }
    }
    clause.terms.iter().map(unit)
}
