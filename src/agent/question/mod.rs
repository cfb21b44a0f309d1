//! A question taken apart: its words, the names among them, and its numbers.

mod language;
mod quantities;
mod spans;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use language::{Language, WordList};
pub use quantities::Quantity;

use super::examples::{Bank, Term};
use super::tokens::{Token, tokenize};
use crate::period;
use crate::tool::{Certainty, Lexicon, Name, NameKind, Places, Usage, Word};

/// Names are looked for among this many words, which bounds the work for a pasted page.
const MOST_WORDS_SEARCHED: usize = 100;
/// A word in this many examples is a way of asking, and seldom a name.
const EXAMPLES_FOR_COMMON_WORD: usize = 4;
const LIST_MARKS: [char; 4] = [',', ';', '/', '\n'];

#[derive(Debug)]
pub struct Asked {
    pub text: String,
    pub words: Vec<Word>,
    /// Each word's bytes in `text`.
    bytes: Vec<Range<usize>>,
    pub names: Vec<Name>,
    pub quantities: Vec<Quantity>,
    /// The words of each time that it speaks of.
    pub periods: Vec<Range<usize>>,
    /// `None` where a place could be anything.
    pub places: Option<Places>,
    /// It may ask about several things.
    pub has_list: bool,
    /// It has a word such as "and", which says so more surely than a comma.
    pub has_list_word: bool,
}

impl Asked {
    /// Without a catalogue, only codes are known to be names.
    pub fn new(text: &str, language: &Language, bank: &Bank) -> Self {
        let tokens = tokenize(text);
        let (mut words, mut bytes) = (Vec::new(), Vec::new());
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_word()) {
            let ends_clause =
                tokens.get(at + 1).is_some_and(|next| ",;:.?!-–—".contains(&next.key));
            let (typed, key) = (text[token.span.clone()].to_owned(), token.key.clone());
            words.push(Word { text: typed, key, usage: usage(token, language, bank), ends_clause });
            bytes.push(token.span.clone());
        }
        let has_list_word = text.contains(['&', '+'])
            || words.iter().any(|word| language.list_words.has(&word.key));
        let has_list = has_list_word || text.contains(LIST_MARKS);
        let quantities = quantities::read(&tokens, language);
        let (text, names) = (text.to_owned(), Vec::new());
        let (periods, places) = (Vec::new(), None);
        let mut asked = Self {
            text,
            words,
            bytes,
            names,
            quantities,
            periods,
            places,
            has_list,
            has_list_word,
        };
        let periods = period::find(&asked.text).into_iter().map(|bytes| asked.words_in(&bytes));
        asked.periods = periods.filter(|words| !words.is_empty()).collect();
        // The 3 of "3 days" is no quantity of anything.
        let mut quantities = std::mem::take(&mut asked.quantities);
        quantities.retain(|it| !asked.words_in(&it.span).any(|at| asked.is_in_period(at)));
        asked.quantities = quantities;
        asked.set_names(Vec::new());
        asked
    }

    /// Adds what the catalogue knows. If it cannot be read, the tool will say so.
    pub async fn look_up(&mut self, lexicon: &dyn Lexicon, earlier: &str) {
        let words = &self.words[..self.words.len().min(MOST_WORDS_SEARCHED)];
        if let Ok(named) = lexicon.read(words, earlier).await {
            self.places = named.places.filter(|_| self.words.len() <= MOST_WORDS_SEARCHED);
            self.set_names(named.names);
        }
    }

    /// These names, and each code outside them.
    pub fn set_names(&mut self, mut names: Vec<Name>) {
        // "Sunday" is part of a name in "Sunday roast", but alone it is a day.
        let is_within = |name: &Name, period: &Range<usize>| {
            period.start <= name.words.start && name.words.end <= period.end
        };
        names.retain(|name| !self.periods.iter().any(|period| is_within(name, period)));
        self.periods.retain(|period| {
            names
                .iter()
                .all(|name| name.words.end <= period.start || period.end <= name.words.start)
        });
        for (at, word) in self.words.iter().enumerate().take(MOST_WORDS_SEARCHED) {
            let is_code = word.usage == Usage::Figure
                && !self.is_in_period(at)
                && self.quantity_at(at).is_none()
                && !is_date_or_time(&word.key);
            if is_code && !names.iter().any(|name| name.words.contains(&at)) {
                let (kind, certainty) = (NameKind::Thing, Certainty::Sure);
                names.push(Name { words: at..at + 1, kind, certainty });
            }
        }
        names.sort_by_key(|name| name.words.start);
        self.has_list |= names.iter().filter(|name| name.kind == NameKind::Thing).count() > 1;
        self.names = names;
    }

    pub fn bytes_of(&self, words: &Range<usize>) -> Range<usize> {
        self.bytes[words.start].start..self.bytes[words.end - 1].end
    }

    /// As typed.
    pub fn text_of(&self, words: &Range<usize>) -> &str {
        &self.text[self.bytes_of(words)]
    }

    /// The words that lie in these bytes.
    pub fn words_in(&self, bytes: &Range<usize>) -> Range<usize> {
        let first = self.bytes.partition_point(|word| word.start < bytes.start);
        first..self.bytes.partition_point(|word| word.end <= bytes.end).max(first)
    }

    pub fn name_at(&self, word: usize) -> Option<&Name> {
        self.names.iter().find(|name| name.words.contains(&word))
    }

    fn is_in_period(&self, word: usize) -> bool {
        self.periods.iter().any(|period| period.contains(&word))
    }

    pub fn quantity_at(&self, word: usize) -> Option<&Quantity> {
        self.quantities.iter().find(|quantity| quantity.span.contains(&self.bytes[word].start))
    }

    /// The names that are more than a possible match.
    pub fn likely_names(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().filter(|name| name.certainty > Certainty::Possible)
    }

    /// Whether only a mark such as a comma parts this name from another thing's.
    pub fn is_listed(&self, name: &Name) -> bool {
        let is_followed_by = |left: &Name, right: &Name| {
            left.words.end == right.words.start
                && self.text[self.bytes_of(&left.words).end..self.bytes_of(&right.words).start]
                    .contains(LIST_MARKS)
        };
        let mut things = self.names.iter().filter(|other| other.kind == NameKind::Thing);
        things.any(|other| is_followed_by(other, name) || is_followed_by(name, other))
    }

    /// The quantities that are no part of a name, as "2L" is of "milk 2L".
    pub fn free_quantities(&self) -> impl Iterator<Item = &Quantity> {
        let is_free = |it: &&Quantity| self.words_in(&it.span).all(|at| self.name_at(at).is_none());
        self.quantities.iter().filter(is_free)
    }

    /// The question as it is compared with examples: what it is about matters less than how it asks.
    pub fn wording(&self) -> Vec<Term> {
        let term = |(at, word): (usize, &Word)| {
            let name = self.name_at(at).filter(|name| name.certainty > Certainty::Possible);
            match (name.map(|name| name.kind), self.quantity_at(at)) {
                (Some(NameKind::Thing), _) => Term::Thing,
                (Some(NameKind::Group), _) => Term::Group,
                (Some(NameKind::Place), _) => Term::Place,
                (None, Some(quantity)) if quantity.is_money => Term::Money,
                (None, Some(_)) => Term::Number,
                (None, None) if word.usage == Usage::Figure && self.is_in_period(at) => {
                    Term::Number
                }
                (None, None) => Term::Word(word.key.clone()),
            }
        };
        let words = self.words.iter().enumerate().take(MOST_WORDS_SEARCHED);
        let mut terms: Vec<_> = words.map(term).collect();
        terms.dedup();
        terms
    }
}

fn usage(token: &Token, language: &Language, bank: &Bank) -> Usage {
    match bank.examples_with(&token.key) {
        _ if token.has_digit() => Usage::Figure,
        _ if language.fillers.has(&token.key) => Usage::Filler,
        0 if language.everyday_words.has(&token.key) => Usage::Rare,
        0 => Usage::Unknown,
        1..EXAMPLES_FOR_COMMON_WORD => Usage::Rare,
        _ => Usage::Common,
    }
}

fn is_date_or_time(key: &str) -> bool {
    let suffix = key.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    key.contains([':', '/'])
        || ["st", "nd", "rd", "th", "am", "pm", "ish"].contains(&suffix)
        || key.parse::<chrono::NaiveDate>().is_ok()
}
