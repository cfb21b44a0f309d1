//! The numbers that a question gives, each with its unit.

use std::ops::Range;

use rust_decimal::Decimal;

use super::Language;
use crate::agent::numbers;
use crate::agent::tokens::Token;
use crate::units;

/// More digits than this make a barcode.
const LONGEST_NUMBER: usize = 7;

#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    /// Its bytes in the question, with the unit.
    pub span: Range<usize>,
    /// "1,250" has two readings, and "20-25" two ends.
    pub values: Vec<Decimal>,
    pub unit: Option<String>,
    pub is_money: bool,
}

pub fn read(tokens: &[Token], language: &Language) -> Vec<Quantity> {
    let key = |at: usize| tokens.get(at).map_or("", |token| token.key.as_str());
    let is_money = |key: &str| {
        numbers::currency(key).is_some()
            || language.money_words.has(key)
            || language.hundredths.has(key)
    };
    let (mut quantities, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let Some((values, mut length, suffix)) = number_at(tokens, at) else {
            at += 1;
            continue;
        };
        let after = if suffix.is_empty() { key(at + length) } else { suffix };
        // "2 pounds of nails" is a weight, and "under 2 pounds" a price.
        let is_measure = units::is_unit(after)
            && (!is_money(after) || key(at + length + usize::from(suffix.is_empty())) == "of");
        let follows_symbol = at > 0 && !tokens[at - 1].is_word() && is_money(key(at - 1));
        length += usize::from(suffix.is_empty() && (is_measure || is_money(after)));
        // Any other suffix makes it something else, such as "3pm" or "30th".
        if suffix.is_empty() || suffix == "x" || is_measure || is_money(after) {
            let start = tokens[at - usize::from(follows_symbol)].span.start;
            let part = Decimal::new(1, if language.hundredths.has(after) { 2 } else { 0 });
            let mut values: Vec<_> =
                values.iter().map(|it| it.saturating_mul(part).normalize()).collect();
            values.dedup();
            quantities.push(Quantity {
                span: start..tokens[at + length - 1].span.end,
                values,
                unit: (is_measure || units::is_container(after)).then(|| after.to_owned()),
                is_money: follows_symbol || !is_measure && is_money(after),
            });
        }
        at += length;
    }
    quantities
}

/// Its values, how many tokens it takes, and the letters joined to its digits.
fn number_at(tokens: &[Token], at: usize) -> Option<(Vec<Decimal>, usize, &str)> {
    let keys: Vec<_> = tokens[at..].iter().take(3).map(|token| token.key.as_str()).collect();
    let half = Decimal::new(5, 1);
    let (value, length) = match keys[..] {
        ["half", "a", "dozen"] => (6.into(), 3),
        ["half", "a" | "an", unit] if units::is_unit(unit) => (half, 2),
        ["half" | "1/2", unit, ..] if units::is_unit(unit) => (half, 1),
        ["a" | "an", unit, "of"] if units::is_unit(unit) => (Decimal::ONE, 1),
        ["couple", ..] => (Decimal::TWO, 1),
        [code, ..] if is_code(code) => return None,
        _ => {
            let Some((mut values, mut length)) = numbers::read(tokens, at) else {
                return with_letters(keys[0]);
            };
            let next = tokens[at + length..].iter().take(3).map(|token| token.key.as_str());
            if next.eq(["and", "a", "half"]) {
                values.iter_mut().for_each(|value| *value = value.saturating_add(half));
                length += 3;
            }
            return Some((values, length, ""));
        }
    };
    Some((vec![value], length, ""))
}

/// "20kg", "x20", "top-5" and "20-25" hold numbers. "PRD002" and "88-1407" do not.
fn with_letters(key: &str) -> Option<(Vec<Decimal>, usize, &str)> {
    let bare = key.trim_start_matches("top-").trim_start_matches('x');
    let digits = bare.trim_end_matches(char::is_alphabetic);
    let ends: Vec<_> = digits.split('-').collect();
    let is_range = matches!(ends[..], [low, high] if low.len() <= high.len() && high.len() <= 2);
    let values = ends.iter().map(|end| numbers::in_digits(end));
    let are_numbers = values.clone().all(|it| !it.is_empty()) && !is_code(digits);
    (are_numbers && (ends.len() == 1 || is_range))
        .then(|| (values.flatten().collect(), 1, &bare[digits.len()..]))
}

fn is_code(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_digit())
        && (key.len() > LONGEST_NUMBER || key.len() > 1 && key.starts_with('0'))
}
