//! The check for results that give no facts: an answer must say what their own text or data says.

mod clock;
mod prose;
mod records;

use rust_decimal::Decimal;
use serde_json::Value;

use super::clauses::{self, Clause};
use super::dates::WrittenDate;
use super::evidence::Evidence;
use super::opener;
use super::reading::{self, Meaning, Term};
use super::vocabulary::{Role, Vocabulary};
use crate::tool::ToolOutput;
use prose::Prose;
use records::Records;

/// These say who did what to whom, so they count although they are common.
const DIRECTIONS: [&str; 3] = ["from", "to", "by"];
/// These count at the end of a clause: "the light is on".
const STATES: [&str; 2] = ["on", "in"];
const HALVES_OF_DAY: [&str; 2] = ["am", "pm"];

/// A word that carries meaning.
#[derive(Debug, Clone, PartialEq)]
enum Word {
    Plain(String),
    /// One with a capital or a digit.
    Name(String),
    /// With its currency, or the letters attached to it.
    Number(Decimal, Option<String>),
    Date(Vec<WrittenDate>),
    Not,
}

impl Word {
    fn key(&self) -> Option<&str> {
        if let Self::Plain(key) | Self::Name(key) = self { Some(key) } else { None }
    }

    fn is_figure(&self) -> bool {
        matches!(self, Self::Number(..) | Self::Date(_))
    }

    fn starts_with_a_digit(&self) -> bool {
        self.is_figure() || self.key().is_some_and(|it| it.starts_with(char::is_numeric))
    }

    /// Whether an answer with this word says what a result says with `own`.
    fn repeats(&self, own: &Self) -> bool {
        match (self, own) {
            (Self::Date(said), Self::Date(own)) => {
                let fits = |it: &WrittenDate| {
                    own.first().and_then(|it| it.whole()).is_some_and(|date| it.fits(date))
                };
                said == own || own.len() == 1 && said.iter().any(fits)
            }
            _ => self == own || self.key().is_some() && self.key() == own.key(),
        }
    }
}

/// "Takes" meets "taking". "Took" and "taken" stay apart, since they speak of the past.
fn root(key: &str) -> String {
    let bare = key.strip_suffix("ing").or(key.strip_suffix('e')).filter(|bare| bare.len() > 2);
    bare.unwrap_or(key).to_owned()
}

fn words(clause: &Clause, source: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for (at, term) in clause.terms.iter().enumerate() {
        let text = &source[term.span.clone()];
        let is_last = at + 1 == clause.terms.len();
        if let Some(time) = time_at(&clause.terms[at..], source) {
            words.push(Word::Name(time));
            continue;
        }
        match &term.meaning {
            _ if term.spells(&HALVES_OF_DAY)
                && at > 0
                && time_at(&clause.terms[at - 1..], source).is_some() => {}
            Meaning::Number(value, Some(unit)) if unit.starts_with(char::is_alphabetic) => {
                words.extend([Word::Number(*value, None), Word::Plain(root(unit))]);
            }
            Meaning::Number(value, sign) => words.push(Word::Number(*value, sign.clone())),
            Meaning::Date(readings) => words.push(Word::Date(readings.clone())),
            _ if term.is(Role::Negation) && !term.spells(&["or"]) => words.push(Word::Not),
            _ if term.spells(&DIRECTIONS) || is_last && term.spells(&STATES) => {
                words.push(Word::Plain(term.keys[0].clone()))
            }
            _ if term.is(Role::Filler) || term.is(Role::Pronoun) => {}
            _ if term.keys.is_empty() => words.push(Word::Plain(text.to_owned())),
            _ if text.starts_with(char::is_uppercase) || text.contains(char::is_numeric) => {
                words.extend(term.keys.iter().map(|key| Word::Name(root(key))));
            }
            _ => words.extend(term.keys.iter().map(|key| Word::Plain(root(key)))),
        }
    }
    words
}

/// The time of day that the terms start with.
fn time_at(terms: &[Term], source: &str) -> Option<String> {
    let text = source[terms[0].span.clone()].to_lowercase();
    let attached =
        HALVES_OF_DAY.into_iter().find_map(|half| Some((text.strip_suffix(half)?, half)));
    let next =
        HALVES_OF_DAY.into_iter().find(|half| terms.get(1).is_some_and(|it| it.spells(&[half])));
    match attached {
        Some((digits, half)) => clock::in_24_hours(digits, Some(half)),
        None => clock::in_24_hours(&text, next),
    }
}

fn terms(text: &str, vocabulary: &Vocabulary) -> Vec<Term> {
    reading::terms(text, &Evidence::default(), vocabulary)
}

fn all_words(text: &str, vocabulary: &Vocabulary) -> Vec<Word> {
    clauses::split(terms(text, vocabulary)).iter().flat_map(|clause| words(clause, text)).collect()
}

pub struct Sources {
    prose: Prose,
    records: Records,
    question: Vec<Word>,
}

impl Sources {
    pub fn new(results: &[&ToolOutput], question: &str, vocabulary: &Vocabulary) -> Self {
        let (mut prose, mut records) = (Prose::default(), Records::default());
        for (index, result) in results.iter().enumerate() {
            let parsed = serde_json::from_str(&result.sentence)
                .ok()
                .filter(|it: &Value| it.is_object() || it.is_array());
            if parsed.is_none() {
                prose.learn(&result.sentence, index, vocabulary);
            }
            let data = Some(&result.data).filter(|data| Some(*data) != parsed.as_ref());
            for value in parsed.iter().chain(data) {
                records.learn(value, results.len() > 1, vocabulary);
            }
        }
        Self { prose, records, question: all_words(question, vocabulary) }
    }

    /// Whether the sentence informs. The error is its first term that nothing accounts for.
    pub fn check(&mut self, text: &str, vocabulary: &Vocabulary) -> Result<bool, Term> {
        let mut terms = terms(text, vocabulary);
        let opener = opener::take(&mut terms);
        // In "When it is 9:00 here, it is 4:00 there", both halves must hold.
        if terms.len() > 1 && terms[0].spells(&["when"]) && !self.prose.has_conditions() {
            terms.remove(0);
        }
        let clauses = clauses::split(terms);
        let (mut last_quoted, mut is_in_a_list) = (None, false);
        let (mut said, mut informs, mut title) = (Vec::new(), false, Vec::new());
        for (index, clause) in clauses.iter().enumerate() {
            let words = [std::mem::take(&mut title), words(clause, text)].concat();
            let is_asked = |word: &Word| self.question.iter().any(|it| word.repeats(it));
            if let Some(start) = clause.terms.iter().position(|term| term.is(Role::Inquiry)) {
                let is_idle = |term: &&Term| {
                    term.phrase().is_some()
                        || all_words(&text[term.span.clone()], vocabulary).iter().all(is_asked)
                };
                match clause.terms.iter().find(|term| !is_idle(term)) {
                    None if words.is_empty()
                        || clause.terms[..start].iter().all(|it| it.is(Role::Filler)) =>
                    {
                        continue;
                    }
                    stranger => return Err(stranger.unwrap_or(&clause.terms[0]).clone()),
                }
            }
            if words.is_empty() {
                continue;
            }
            let goes_on = index + 1 < clauses.len() || clause.stop == Some(':');
            let is_quoted = self.prose.follow(&words, &self.question, goes_on);
            last_quoted = is_quoted.then_some(clause).or(last_quoted);
            // A name alone would answer any question, or share the next clause's claim unchecked.
            let is_a_name = !is_quoted && self.records.is_only_a_name(&words);
            let is_set_apart = clause.stop == Some(':')
                || clauses.len() == 1 && text.trim_start().starts_with(['*', '#', '-'])
                || goes_on && clause.terms[0].spells(&["in", "for"]);
            if is_a_name && !is_set_apart && !is_in_a_list {
                return Err(clause.terms[0].clone());
            }
            is_in_a_list = is_in_a_list && is_a_name || self.records.opens_a_list(&words);
            let is_borne_out = is_quoted || self.records.follow(&words, &self.question);
            if !is_borne_out && clause.stop == Some(':') && index + 1 < clauses.len() {
                // "Age: 30" is one claim.
                title = words;
                continue;
            }
            if !is_borne_out {
                return Err(self.culprit(clause, text, vocabulary).clone());
            }
            informs |= !is_a_name && (words.len() > 1 || index > 0 || !goes_on);
            said.extend(words);
        }
        if let Some(clause) = last_quoted.filter(|_| self.prose.has_a_condition_left()) {
            return Err(clause.terms[clause.terms.len() - 1].clone());
        }
        // "Yes" agrees with the question, so the sentence must go on to say all that the question does.
        let is_answered = self.question.iter().all(|asked| said.iter().any(|it| asked.repeats(it)));
        match opener {
            Some(word) if !is_answered || word.spells(&["yes"]) == said.contains(&Word::Not) => {
                Err(word)
            }
            _ => Ok(informs),
        }
    }

    /// The first term that no result has, or else the first that carries meaning.
    fn culprit<'c>(&self, clause: &'c Clause, text: &str, vocabulary: &Vocabulary) -> &'c Term {
        let is_known = |word: &Word| {
            self.prose.words().chain(self.records.words()).any(|own| word.repeats(own))
        };
        let meaningful = || clause.terms.iter().filter(|term| !term.is(Role::Filler));
        let is_strange =
            |term: &&Term| !all_words(&text[term.span.clone()], vocabulary).iter().all(is_known);
        meaningful().find(is_strange).or(meaningful().next_back()).unwrap_or(&clause.terms[0])
    }
}
