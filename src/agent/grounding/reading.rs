//! Reads a sentence into the things that it mentions and the claims that it makes.

use std::ops::Range;

use rust_decimal::Decimal;

use super::dates::{self, WrittenDate};
use super::evidence::{Evidence, Held, Place};
use super::tokens::{Token, spelled_by, tokenize};
use super::{Vocabulary, numbers};
use crate::runs::{ClaimKind, Unsupported};

const CLAUSE_WORDS: [&str; 9] =
    ["and", "but", "while", "wherea", "which", "so", "because", "or", "although"];
/// After these, a short number is a code and not a quantity.
const CODE_WORDS: [&str; 8] = ["sku", "id", "product", "item", "code", "barcode", "number", "#"];
const VERBS: [&str; 6] = ["is", "are", "has", "have", "was", "("];

#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    /// Any one of these subjects. None, for a code that a result repeats but knows nothing about.
    Mention(Vec<usize>),
    /// A location, supplier or other text that a result holds.
    Text(Vec<String>),
    Number {
        values: Vec<Decimal>,
        currency: Option<&'static [&'static str]>,
    },
    /// With no readings, a date such as "yesterday" that results cannot support.
    Date(Vec<WrittenDate>),
    Label(usize),
    /// A name or code that no result holds.
    Foreign(ClaimKind),
    /// A word that is neither common nor in a result. It may name something that was not looked up.
    Stranger,
    Word,
    /// The end of a clause.
    Break,
}

#[derive(Debug)]
pub struct Item {
    pub meaning: Meaning,
    pub tokens: Range<usize>,
}

pub struct Sentence<'a> {
    source: &'a str,
    pub tokens: Vec<Token>,
    pub items: Vec<Item>,
}

impl<'a> Sentence<'a> {
    pub fn read(source: &'a str, evidence: &Evidence, vocabulary: &Vocabulary) -> Self {
        let mut sentence = Self { source, tokens: tokenize(source), items: Vec::new() };
        let mut at = sentence.list_number().map_or(0, |number| number + 2);
        while at < sentence.tokens.len() {
            let (meaning, length) = sentence.meaning_at(at, evidence, vocabulary);
            sentence.push(meaning, at..at + length);
            at += length;
        }
        sentence
    }

    /// The token that numbers a list's line, as in "2. Tea" or "### 1) Tea".
    fn list_number(&self) -> Option<usize> {
        let at = self.tokens.iter().position(|token| token.key != "#")?;
        let number: u8 = self.key_at(at).parse().ok()?;
        let starts_a_line = number == 1 || self.source[..self.tokens[at].span.start].contains('\n');
        (starts_a_line && matches!(self.key_at(at + 1), "." | ")") && self.tokens.len() > at + 2)
            .then_some(at)
    }

    pub fn is_list_item(&self) -> bool {
        self.source.trim_start().starts_with(['-', '*', '•']) || self.list_number().is_some()
    }

    pub fn is_heading(&self) -> bool {
        self.tokens.last().is_some_and(|token| token.key == ":")
    }

    pub fn key_at(&self, token: usize) -> &str {
        self.tokens.get(token).map_or("", |token| &token.key)
    }

    pub fn key_before(&self, token: usize) -> &str {
        token.checked_sub(1).map_or("", |before| self.key_at(before))
    }

    pub fn key(&self, item: &Item) -> &str {
        self.key_at(item.tokens.start)
    }

    pub fn text(&self, item: &Item) -> &'a str {
        &self.source
            [self.tokens[item.tokens.start].span.start..self.tokens[item.tokens.end - 1].span.end]
    }

    pub fn claim(&self, kind: ClaimKind, item: &Item) -> Unsupported {
        Unsupported { kind, text: self.text(item).to_owned() }
    }

    /// "Black tee" and "Mouse (PRD002)" are each one mention, and must agree with themselves.
    fn push(&mut self, meaning: Meaning, tokens: Range<usize>) {
        let bracketed = self.key_before(tokens.start) == "(" && self.key_at(tokens.end) == ")";
        let earlier = self.items.len().checked_sub(if bracketed { 2 } else { 1 });
        if let (Meaning::Mention(these), Some(index)) = (&meaning, earlier)
            && let Meaning::Mention(those) = &self.items[index].meaning
            && !these.is_empty()
            && !those.is_empty()
        {
            let both: Vec<_> =
                these.iter().copied().filter(|subject| those.contains(subject)).collect();
            let meaning = if both.is_empty() {
                Meaning::Foreign(ClaimKind::Name)
            } else {
                Meaning::Mention(both)
            };
            let tokens = self.items[index].tokens.start..tokens.end;
            self.items.truncate(index);
            self.items.push(Item { meaning, tokens });
        } else {
            self.items.push(Item { meaning, tokens });
        }
    }

    fn meaning_at(
        &self,
        at: usize,
        evidence: &Evidence,
        vocabulary: &Vocabulary,
    ) -> (Meaning, usize) {
        let rest = &self.tokens[at..];
        let longest =
            |phrases: &[Vec<String>]| phrases.iter().filter_map(|p| spelled_by(p, rest)).max();
        let labels = vocabulary.labels.iter().enumerate();
        let relative = longest(&vocabulary.relative_dates)
            .filter(|&n| !evidence.words.contains(&rest[n - 1].key));
        // The longest reading wins; of equal ones, the last.
        let readings = [
            self.number_at(at),
            labels
                .filter_map(|(i, label)| Some((Meaning::Label(i), longest(&label.phrases)?)))
                .max_by_key(|r| r.1),
            relative.map(|length| (Meaning::Date(Vec::new()), length)),
            dates::read(rest).map(|(dates, length)| (Meaning::Date(dates), length)),
            known_text(rest, evidence, vocabulary),
            self.name_at(at, evidence),
        ];
        let best = readings.into_iter().flatten().max_by_key(|(_, length)| *length);
        best.unwrap_or_else(|| (self.word_at(at, evidence, vocabulary), 1))
    }

    fn number_at(&self, at: usize) -> Option<(Meaning, usize)> {
        let before = numbers::currency(self.key_at(at));
        let start = at + usize::from(before.is_some());
        let (values, length) =
            self.tokens.get(start).and_then(|_| numbers::read(&self.tokens, start))?;
        let after = numbers::currency(self.key_at(start + length));
        let end = start + length + usize::from(after.is_some());
        Some((Meaning::Number { values, currency: before.or(after) }, end - at))
    }

    fn name_at(&self, at: usize, evidence: &Evidence) -> Option<(Meaning, usize)> {
        let mut found: Vec<(usize, usize)> = Vec::new();
        for (subject, known) in evidence.named.iter().enumerate() {
            let plausible = known.names.iter().filter(|name| self.can_be_code(name, at, subject));
            found.extend(
                plausible
                    .filter_map(|name| spelled_by(name, &self.tokens[at..]))
                    .map(|n| (subject, n)),
            );
        }
        let longest = found.iter().map(|(_, length)| *length).max()?;
        let subjects =
            found.iter().filter(|(_, length)| *length == longest).map(|(subject, _)| *subject);
        Some((Meaning::Mention(subjects.collect()), longest))
    }

    /// A SKU such as "17" is read as a quantity, unless its place in the sentence says otherwise.
    fn can_be_code(&self, name: &[String], at: usize, subject: usize) -> bool {
        let [only] = name else { return true };
        if only.len() > 4
            || (only.len() > 1 && only.starts_with('0'))
            || numbers::in_digits(only).is_empty()
        {
            return true;
        }
        let follows_its_name = self.items.iter().rev().nth(1).is_some_and(|item| {
            matches!(&item.meaning, Meaning::Mention(subjects) if subjects.contains(&subject))
        });
        let bracketed = self.key_before(at) == "(" && self.key_at(at + 1) == ")";
        CODE_WORDS.contains(&self.key_before(at)) || (bracketed && follows_its_name)
    }

    fn word_at(&self, at: usize, evidence: &Evidence, vocabulary: &Vocabulary) -> Meaning {
        let token = &self.tokens[at];
        let key = token.key.as_str();
        if matches!(key, "," | ";" | ")" | "." | "—") || CLAUSE_WORDS.contains(&key) {
            return Meaning::Break;
        }
        if (self.key_before(at), key) == ("in", "may") {
            return Meaning::Date(vec![dates::MAY]);
        }
        if !token.is_word() || vocabulary.common_words.contains(key) {
            return Meaning::Word;
        }
        let naming = evidence
            .named
            .iter()
            .enumerate()
            .filter(|(_, known)| known.names[0].contains(&token.key));
        let subjects: Vec<_> = naming.map(|(subject, _)| subject).collect();
        let in_results = evidence.words.contains(key);
        if !subjects.is_empty() || (in_results && token.has_digit()) {
            return Meaning::Mention(subjects);
        }
        if token.has_digit() {
            // "20kg" is a quantity where kg is a result's unit.
            let digits = key.trim_end_matches(char::is_alphabetic);
            let values = numbers::in_digits(digits);
            return match values.is_empty() || !evidence.words.contains(&key[digits.len()..]) {
                true => Meaning::Foreign(ClaimKind::Code),
                false => Meaning::Number { values, currency: None },
            };
        }
        // Any word has a capital at the start, so there only a verb after it marks a name.
        let capital = self.source[token.span.clone()].starts_with(char::is_uppercase);
        let is_abstract = ["ing", "ment", "tion", "ity"].iter().any(|ending| key.ends_with(ending));
        let capital = capital && !is_abstract;
        let starts_a_clause = self.key_before(at) == ":"
            && self
                .tokens
                .get(at + 1)
                .is_some_and(|next| self.source[next.span.clone()].starts_with(char::is_lowercase));
        let opens = starts_a_clause || self.tokens[..at].iter().all(|token| !token.is_word());
        match in_results {
            true => Meaning::Word,
            false if capital && (!opens || VERBS.contains(&self.key_at(at + 1))) => {
                Meaning::Foreign(ClaimKind::Name)
            }
            false => Meaning::Stranger,
        }
    }
}

fn known_text(
    tokens: &[Token],
    evidence: &Evidence,
    vocabulary: &Vocabulary,
) -> Option<(Meaning, usize)> {
    let facts = evidence.all().flat_map(|known| &known.facts);
    let texts = facts.filter_map(|fact| match (&fact.place, &fact.value) {
        (Some(Place::Named(place)), _) if spelled_by(place, tokens).is_some() => Some(place),
        // A unit such as "each" says nothing here.
        (_, Held::Text(text))
            if !text.iter().all(|word| vocabulary.common_words.contains(word)) =>
        {
            Some(text)
        }
        _ => None,
    });
    let spelled = texts.filter_map(|text| Some((text, spelled_by(text, tokens)?)));
    spelled
        .max_by_key(|(_, length)| *length)
        .map(|(text, length)| (Meaning::Text(text.clone()), length))
}
