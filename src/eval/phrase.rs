//! Finding a fact in an answer, however its numbers are grouped and its words are inflected.

use chrono::{Local, NaiveDate};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text;

const TODAY: &str = "{today}";
const DATE_FORMATS: [&str; 5] = ["%Y-%m-%d", "%-d %B %Y", "%B %-d %Y", "%-d %b %Y", "%b %-d %Y"];
const NUMBER_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Number(Decimal),
    /// The digits of a code are words, so "AR-12" does not hold the number 12.
    Word(String),
}

/// A text as it is compared.
#[derive(Debug, Clone, PartialEq)]
pub struct Phrase(pub Vec<Token>);

impl Phrase {
    pub fn new(text: &str) -> Self {
        let is_inside = |c: char| c.is_alphanumeric() || "-.,'’".contains(c);
        let folded = text::fold(text);
        Self(folded.split(|c| !is_inside(c)).flat_map(tokens).collect())
    }

    pub fn contains(&self, part: &Self) -> bool {
        !part.0.is_empty() && self.0.windows(part.0.len()).any(|window| window == part.0)
    }
}

fn tokens(chunk: &str) -> Vec<Token> {
    let chunk = chunk.trim_matches(['.', ',', '\'', '’']);
    if let Some(number) = NUMBER_WORDS.split(' ').position(|word| word == chunk) {
        return vec![Token::Number(number.into())];
    }
    let figure = chunk.trim_end_matches(char::is_alphabetic);
    let (number, rest) = match (number(figure), &chunk[figure.len()..]) {
        (None, _) => (None, chunk),
        (ordinal, "st" | "nd" | "rd" | "th") => (ordinal, ""),
        (number, unit) => (number, unit),
    };
    let words = text::words(rest).into_iter().map(Token::Word);
    number.map(Token::Number).into_iter().chain(words).collect()
}

/// With a leading zero it is a code.
fn number(figure: &str) -> Option<Decimal> {
    let is_code = matches!(figure.as_bytes(), [b'0', b'0'..=b'9', ..]);
    figure.replace(',', "").parse().ok().filter(|_| !is_code)
}

/// Something that an answer can say, in any of its spellings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub struct Fact(Vec<String>);

impl Fact {
    pub fn is_in(&self, text: &Phrase) -> bool {
        self.0.iter().flat_map(|spelling| phrases(spelling)).any(|phrase| text.contains(&phrase))
    }

    pub fn label(&self) -> String {
        text::shorten(&self.0[0], 60).into_owned()
    }
}

fn phrases(spelling: &str) -> Vec<Phrase> {
    let today = (spelling == TODAY).then(|| Local::now().date_naive());
    match today.or_else(|| spelling.parse::<NaiveDate>().ok().filter(|_| spelling.len() == 10)) {
        Some(date) => DATE_FORMATS.map(|form| Phrase::new(&date.format(form).to_string())).into(),
        None => vec![Phrase::new(spelling)],
    }
}

impl TryFrom<Value> for Fact {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let spelling = |value: &Value| match value {
            Value::String(text) if !Phrase::new(text).0.is_empty() => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        };
        let listed = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        let spellings: Option<Vec<_>> = listed.iter().map(spelling).collect();
        spellings.filter(|spellings| !spellings.is_empty()).map(Self).ok_or(
            "a fact is a number, a text in quotes with a letter or a digit, or a list of those",
        )
    }
}

impl From<Fact> for Value {
    fn from(Fact(spellings): Fact) -> Self {
        match spellings.as_slice() {
            [only] => only.as_str().into(),
            _ => spellings.into(),
        }
    }
}
