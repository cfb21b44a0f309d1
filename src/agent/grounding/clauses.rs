//! Groups a sentence's terms into clauses, within which words and figures belong together.

use std::sync::Arc;

use super::reading::{Meaning, Term};
use super::vocabulary::{Phrase, Role};

#[derive(Debug, Default)]
pub struct Clause {
    pub terms: Vec<Term>,
    /// The punctuation after it.
    pub stop: Option<char>,
    pub is_bracketed: bool,
}

impl Clause {
    pub fn has(&self, role: Role) -> bool {
        self.terms.iter().any(|term| term.is(role))
    }

    pub fn has_figure(&self) -> bool {
        self.terms.iter().any(Term::is_figure)
    }

    pub fn has_number(&self) -> bool {
        self.terms.iter().any(Term::is_number)
    }

    pub fn first_name(&self) -> Option<&Term> {
        self.terms.iter().find(|term| term.things().is_some())
    }

    /// Its cues and labels.
    pub fn claims(&self) -> impl Iterator<Item = &Arc<Phrase>> + Clone {
        self.terms.iter().filter_map(Term::phrase).filter(|it| it.role == Role::Claim)
    }

    /// Whether it has a label that cannot be a figure's cue.
    pub fn has_label(&self) -> bool {
        self.claims().any(|it| it.kinds.is_empty())
    }
}

/// Splits at punctuation and at words such as "and".
pub fn split(terms: Vec<Term>) -> Vec<Clause> {
    let (mut clauses, mut open) = (Vec::<Clause>::new(), Clause::default());
    for term in terms {
        let stop = match term.meaning {
            Meaning::Stop(stop) => Some(stop),
            _ if term.is(Role::Joiner) => None,
            _ => {
                open.terms.push(term);
                continue;
            }
        };
        let is_bracketed = stop == Some('(') || open.is_bracketed && stop != Some(')');
        let closed = std::mem::replace(&mut open, Clause { is_bracketed, ..Clause::default() });
        match clauses.last_mut() {
            _ if !closed.terms.is_empty() => clauses.push(Clause { stop, ..closed }),
            Some(last) if stop.is_some() && last.stop != Some(':') => last.stop = stop,
            // In "Tea (T1) and rice", the bracket does not lead on to the next name.
            Some(last) if last.stop == Some(')') => last.stop = None,
            _ => {}
        }
    }
    clauses.extend((!open.terms.is_empty()).then_some(open));
    clauses
}

/// Like [`split`], but keeps together what punctuation parts only for show.
pub fn split_into_claims(mut terms: Vec<Term>) -> Vec<Clause> {
    // In "£4 at cost, or £6 at retail" both sides hold. Any other "or" is part of a denial.
    let is_aside = |it: &[Term]| {
        matches!(it[0].meaning, Meaning::Stop(',')) && it[1].spells(&["or"]) && it[2].is_money()
    };
    while let Some(comma) = terms.windows(3).position(is_aside) {
        terms.remove(comma + 1);
    }
    let mut clauses = Vec::<Clause>::new();
    for clause in split(terms) {
        match clauses.last_mut() {
            Some(last) if belongs_to(last, &clause) => {
                last.terms.extend(clause.terms);
                last.stop = clause.stop;
            }
            _ => clauses.push(clause),
        }
    }
    for index in 0..clauses.len() {
        join_names(&mut clauses[index].terms);
        name_a_group(&mut clauses[index..]);
    }
    clauses
}

fn belongs_to(last: &Clause, next: &Clause) -> bool {
    let is_cue = |term: &Term| term.phrase().is_some_and(|it| !it.kinds.is_empty());
    let is_filler = |term: &Term| term.is(Role::Filler);
    let (end, start) = (&last.terms[last.terms.len() - 1], &next.terms[0]);
    // "Mouse (PRD002) is low".
    let is_code = next.is_bracketed
        && end.things().is_some()
        && next.first_name().is_some()
        && next.terms.iter().all(|term| term.things().is_some() || is_filler(term));
    let follows_a_code = last.stop == Some(')') && end.things().is_some() && !last.is_bracketed;
    // "Reorder point: 20", but not "It is in stock: 20 left".
    let states_a_label =
        last.terms.len() > 1 && end.phrase().is_some_and(|it| !it.labels.is_empty());
    // "Out of stock: 2" is a count.
    let is_count = matches!((&last.terms[..], &next.terms[..]), ([label], [count]) if label.is(Role::Claim) && count.is_number());
    let is_field = last.stop == Some(':')
        && !last.has_figure()
        && !last.has(Role::Negation)
        && (is_cue(end) && !states_a_label && start.is_figure()
            || is_count
            || last.terms.iter().all(is_filler));
    // "£5 (at cost)" and "17 left, in the Van".
    let is_text = |term: &Term| matches!(term.meaning, Meaning::Text(None));
    let is_place =
        next.terms.iter().any(is_text) && next.terms.iter().all(|it| is_text(it) || is_filler(it));
    let is_afterthought = matches!(last.stop, Some(',' | '('))
        && next.stop != Some(':')
        && (end.is_number() && next.terms.len() == 1 && is_cue(start)
            || is_place && last.has_number());
    // "At cost, it is worth £5" and "Value (at cost):".
    let is_lead_in = matches!(last.stop, Some(',' | '('))
        && last.claims().next().is_some()
        && last.terms.iter().all(|it| {
            is_filler(it)
                || it.phrase().is_some_and(|it| !it.kinds.is_empty() && it.labels.is_empty())
        });
    is_lead_in || is_code || follows_a_code || is_field || is_afterthought
}

/// "Black tee" and "Mouse (PRD002)" are each one name, which must agree with itself.
fn join_names(terms: &mut Vec<Term>) {
    let mut joined = Vec::<Term>::new();
    for term in terms.drain(..) {
        let earlier = joined.iter().rposition(|it| !it.is(Role::Filler));
        if let (Some(these), Some(earlier)) = (term.things(), earlier)
            && let Some(those) = joined[earlier].things()
        {
            let both: Vec<_> = these.iter().copied().filter(|it| those.contains(it)).collect();
            joined.truncate(earlier + 1);
            joined[earlier].meaning =
                if both.is_empty() { Meaning::Unknown } else { Meaning::Name(both) };
            joined[earlier].span.end = term.span.end;
        } else {
            joined.push(term);
        }
    }
    *terms = joined;
}

/// A group's name stands for the group itself where its own figures follow: "Acme, 3 products".
fn name_a_group(clauses: &mut [Clause]) {
    let has_figures =
        clauses.get(1).is_some_and(|next| next.first_name().is_none() && next.has_figure());
    let clause = &mut clauses[0];
    let is_nameless = clause.first_name().is_none();
    let is_alone = clause.terms.len() == 1;
    let has_number = clause.has_number();
    for term in &mut clause.terms {
        if let Meaning::Text(Some(thing)) = term.meaning
            && is_nameless
            && (has_number || is_alone && has_figures)
        {
            term.meaning = Meaning::Name(vec![thing]);
        }
    }
}
