//! Reads text into terms: names, figures, known phrases, and words that are none of these.

use std::ops::Range;
use std::sync::Arc;

use rust_decimal::Decimal;

use super::dates::{self, WrittenDate};
use super::evidence::Evidence;
use super::numbers;
use super::tokens::{Token, spelled_by, tokenize};
use super::vocabulary::{Phrase, Role, Vocabulary};
use crate::units;

/// After these, a short number may be a code and not a quantity.
const CODE_WORDS: [&str; 5] = ["id", "code", "number", "#", "sku"];
const STOPS: &str = ",;:.!?()[]|—–-•…";

#[derive(Debug, Clone)]
pub enum Meaning {
    /// Each of the things that the words could name.
    Name(Vec<usize>),
    /// A text that a fact holds, and the thing that has it as its name, if one does.
    Text(Option<usize>),
    /// With its unit or currency, where one is written.
    Number(Decimal, Option<String>),
    /// Each way to read it.
    Date(Vec<WrittenDate>),
    Phrase(Arc<Phrase>),
    /// The unit in "£3 per kg".
    Per(String),
    /// Punctuation that ends a clause.
    Stop(char),
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Term {
    pub meaning: Meaning,
    /// Its words, without punctuation.
    pub keys: Vec<String>,
    pub span: Range<usize>,
}

impl Term {
    pub fn phrase(&self) -> Option<&Arc<Phrase>> {
        if let Meaning::Phrase(phrase) = &self.meaning { Some(phrase) } else { None }
    }

    pub fn is(&self, role: Role) -> bool {
        self.phrase().is_some_and(|phrase| phrase.role == role)
    }

    pub fn spells(&self, words: &[&str]) -> bool {
        matches!(&self.keys[..], [key] if words.contains(&key.as_str()))
    }

    pub fn things(&self) -> Option<&[usize]> {
        if let Meaning::Name(things) = &self.meaning { Some(things) } else { None }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.meaning, Meaning::Number(..))
    }

    pub fn is_money(&self) -> bool {
        matches!(&self.meaning, Meaning::Number(_, Some(unit)) if numbers::currency(unit).is_some())
    }

    /// Whether it gives a value that a fact must hold.
    pub fn is_figure(&self) -> bool {
        matches!(self.meaning, Meaning::Number(..) | Meaning::Date(_) | Meaning::Text(_))
    }
}

pub fn terms(source: &str, evidence: &Evidence, vocabulary: &Vocabulary) -> Vec<Term> {
    let tokens = without_signs_of_names(tokenize(source), evidence);
    let mut reader = Reader { source, tokens: &tokens, evidence, vocabulary, terms: Vec::new() };
    let mut at = list_marker(source, &tokens);
    while at < tokens.len() {
        at += reader.read(at);
    }
    reader.terms
}

/// Where a name is written whole, its signs belong to it and claim nothing.
fn without_signs_of_names(mut tokens: Vec<Token>, evidence: &Evidence) -> Vec<Token> {
    let mut is_in_a_name = vec![false; tokens.len()];
    for name in &evidence.signed_names {
        for (at, written) in tokens.windows(name.len()).enumerate() {
            if written.iter().map(|token| &token.key).eq(name) {
                is_in_a_name[at..at + name.len()].fill(true);
            }
        }
    }
    let mut is_in_a_name = is_in_a_name.into_iter();
    tokens
        .retain(|it| is_in_a_name.next() == Some(false) || it.is_word() || STOPS.contains(&it.key));
    tokens
}

/// How many tokens only mark a line, as in "- Tea" or "### 2. Tea".
pub fn list_marker(source: &str, tokens: &[Token]) -> usize {
    let at = tokens.iter().take_while(|it| ["#", ">", "-", "•", "+"].contains(&&*it.key)).count();
    let [number, mark, _, ..] = &tokens[at..] else { return at };
    let starts_a_line = number.key == "1" || source[..number.span.start].contains('\n');
    let is_numbered = number.key.parse::<u8>().is_ok() && [".", ")"].contains(&&*mark.key);
    if starts_a_line && is_numbered { at + 2 } else { at }
}

struct Reader<'a> {
    source: &'a str,
    tokens: &'a [Token],
    evidence: &'a Evidence,
    vocabulary: &'a Vocabulary,
    terms: Vec<Term>,
}

impl Reader<'_> {
    /// Adds the term that starts at a token, and returns how many tokens it took.
    fn read(&mut self, at: usize) -> usize {
        let rest = &self.tokens[at..];
        // The longest reading wins, and of equal ones the last.
        let readings = [
            self.part_of_a_name(at),
            self.text(at),
            self.vocabulary.phrase_at(rest).map(|it| (Meaning::Phrase(it.clone()), it.keys.len())),
            self.text(at).filter(|(_, length)| self.outranks_a_phrase(at, *length)),
            self.number(at),
            dates::read(rest).map(|(dates, length)| (Meaning::Date(dates), length)),
            self.name(at),
        ];
        let best = readings.into_iter().flatten().max_by_key(|(_, length)| *length);
        let (mut meaning, length) = best.unwrap_or_else(|| (self.mark(at), 1));
        let key = self.key(at).to_owned();
        let span = rest[0].span.start..rest[length - 1].span.end;
        if length == 1 && self.is_unit(&key) {
            if let Some(unit) = self.number_without_unit(&meaning) {
                *unit = Some(key);
                return 1;
            }
            if at > 0 && (self.key(at - 1) == "/" || self.follows(Role::Per)) {
                self.terms.pop();
                meaning = Meaning::Per(key.clone());
            }
        }
        // Keys have no apostrophes, so "we're" would be read as "were".
        let is_we_are = key == "were" && self.source[rest[0].span.clone()].len() > key.len();
        let is_greeting = matches!(&meaning, Meaning::Phrase(it) if it.role == Role::Greeting)
            && self.terms.iter().all(|term| term.keys.is_empty());
        if is_we_are || is_greeting || key == "+" && self.number(at + 1).is_some() || key == "#" {
            return length;
        }
        let keys = rest[..length].iter().filter(|it| it.is_word()).map(|it| it.key.clone());
        self.terms.push(Term { meaning, keys: keys.collect(), span });
        length
    }

    fn key(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.key)
    }

    fn follows(&self, role: Role) -> bool {
        self.terms.last().is_some_and(|term| term.is(role))
    }

    fn mark(&self, at: usize) -> Meaning {
        // "–4" is neither a dash and 4, nor known to be -4.
        let next =
            self.tokens.get(at + 1).filter(|next| next.span.start == self.tokens[at].span.end);
        if self.key(at) == "–" && next.is_some_and(Token::has_digit) {
            return Meaning::Unknown;
        }
        let stop = self.key(at).chars().next().filter(|mark| STOPS.contains(*mark));
        stop.map_or(Meaning::Unknown, Meaning::Stop)
    }

    fn is_unit(&self, key: &str) -> bool {
        self.vocabulary.units.values().flatten().any(|unit| unit == key)
            || self.evidence.facts().any(|fact| fact.unit.as_deref() == Some(key))
            || numbers::currency(key).is_some()
            || !self.vocabulary.units.is_empty() && units::is_unit(key)
    }

    /// The unit of the number that a unit here would belong to, as in "4 kg" or "2 low stock items".
    fn number_without_unit(&mut self, otherwise: &Meaning) -> Option<&mut Option<String>> {
        let reach = if matches!(otherwise, Meaning::Name(_)) { 1 } else { 3 };
        let describes = |term: &Term| {
            matches!(term.meaning, Meaning::Text(_) | Meaning::Name(_))
                || term.is(Role::Claim)
                || term.spells(&["different", "distinct", "more"])
        };
        match &mut self.terms.iter_mut().rev().take(reach).find(|it| !describes(it))?.meaning {
            Meaning::Number(_, unit @ None) => Some(unit),
            _ => None,
        }
    }

    fn number(&self, at: usize) -> Option<(Meaning, usize)> {
        let key = self.tokens.get(at)?.key.as_str();
        let is_money =
            |fact: &&super::evidence::Known| matches!(fact.value, crate::tool::FactValue::Money(_));
        let is_currency = numbers::currency(key).is_some()
            || self.evidence.facts().filter(is_money).any(|it| it.unit.as_deref() == Some(key));
        let start = at + usize::from(is_currency);
        // Of the two readings of "4,000" the English one comes first.
        if let Some((values, length)) =
            self.tokens.get(start).and_then(|_| numbers::read(self.tokens, start))
        {
            let currency = is_currency.then(|| key.to_owned());
            return Some((Meaning::Number(*values.first()?, currency), start + length - at));
        }
        let digits = key.trim_end_matches(char::is_alphabetic);
        let unit = &key[digits.len()..];
        let value = *numbers::in_digits(digits).first()?;
        Some((Meaning::Number(value, Some(unit.to_owned())), 1))
            .filter(|_| self.is_unit(unit) || self.vocabulary.units.is_empty())
    }

    fn name(&self, at: usize) -> Option<(Meaning, usize)> {
        let lengths = self.evidence.things.iter().enumerate().map(|(index, thing)| {
            let names = thing.names.iter().filter(|name| self.can_be_a_code(name, at, index));
            names.filter_map(|name| spelled_by(name, &self.tokens[at..])).max()
        });
        let lengths: Vec<_> = lengths.collect();
        let longest = lengths.iter().copied().max()??;
        let things = Vec::from_iter((0..lengths.len()).filter(|it| lengths[*it] == Some(longest)));
        match self.text(at) {
            Some((_, length)) if length == longest && self.is_a_value_of_others(&things) => {
                Some((Meaning::Text(Some(things[0])), longest))
            }
            _ => Some((Meaning::Name(things), longest)),
        }
    }

    /// Whether other things have this one as a fact, as when it is the group that they belong to.
    fn is_a_value_of_others(&self, things: &[usize]) -> bool {
        let name = &self.evidence.things[things[0]].names[0];
        let others = self.evidence.things.iter().filter(|it| it.names[0] != *name);
        others.flat_map(|it| &it.facts).any(|fact| fact.text == *name)
    }

    /// A code such as "17" is read as a quantity, unless its place in the sentence says otherwise.
    fn can_be_a_code(&self, name: &[String], at: usize, thing: usize) -> bool {
        let [only] = name else { return true };
        let is_padded = only.len() > 1 && only.starts_with('0');
        if only.len() > 4 || is_padded || numbers::in_digits(only).is_empty() {
            return true;
        }
        let before = at.checked_sub(1).map_or("", |at| self.key(at));
        let its_name = self.terms.iter().rev().nth(1).and_then(Term::things);
        CODE_WORDS.contains(&before)
            || (before, self.key(at + 1)) == ("(", ")")
                && its_name.is_some_and(|things| things.contains(&thing))
    }

    fn part_of_a_name(&self, at: usize) -> Option<(Meaning, usize)> {
        let things = self.evidence.things.iter().enumerate();
        let named = things.filter(|(_, it)| it.names[0].contains(&self.tokens[at].key));
        let named: Vec<_> = named.map(|(index, _)| index).collect();
        (!named.is_empty()).then_some((Meaning::Name(named), 1))
    }

    fn text(&self, at: usize) -> Option<(Meaning, usize)> {
        let lengths =
            self.evidence.facts().filter_map(|it| spelled_by(&it.text, &self.tokens[at..]));
        lengths.max().map(|length| (Meaning::Text(None), length))
    }

    /// A place can be called "Store", and a period "last week", but a note "sold" is still a claim.
    fn outranks_a_phrase(&self, at: usize, length: usize) -> bool {
        let phrase = self.vocabulary.phrase_at(&self.tokens[at..]);
        let is_capitalised =
            self.source[self.tokens[at].span.clone()].starts_with(char::is_uppercase);
        phrase.is_none_or(|phrase| {
            phrase.role == Role::RelativeDate
                || length > 1
                || (phrase.role == Role::Filler || is_capitalised && at > 0)
                    && self.key(at).len() > 3
        })
    }
}
