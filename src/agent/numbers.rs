//! Quantities in digits or words, and the currency beside them.

use rust_decimal::Decimal;

use super::tokens::Token;

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(&str, u64); 4] =
    [("dozen", 12), ("hundred", 100), ("thousand", 1000), ("million", 1_000_000)];
/// Each row spells one currency.
const CURRENCIES: [&[&str]; 5] = [
    &["$", "usd", "dollar", "buck"],
    &["£", "gbp", "pound"],
    &["€", "eur", "euro"],
    &["¥", "jpy", "yen"],
    &["₹", "inr", "rupee"],
];
/// After these, "one" is a pronoun.
const BEFORE_PRONOUN_ONE: [&str; 10] =
    ["other", "the", "this", "that", "which", "each", "no", "any", "another", "right"];

/// The number at `tokens[at]`: each value that it could mean, and how many tokens it takes.
pub fn read(tokens: &[Token], at: usize) -> Option<(Vec<Decimal>, usize)> {
    let key = |index: usize| tokens.get(index).map_or("", |token| token.key.as_str());
    if matches!(key(at), "minus" | "negative") {
        let (values, length) = read_unsigned(tokens.get(at + 1..)?)?;
        return Some((values.into_iter().map(|value| -value).collect(), length + 1));
    }
    let (values, length) = read_unsigned(&tokens[at..])?;
    let before = at.checked_sub(1).map_or("", key);
    let is_pronoun = key(at) == "one"
        && length == 1
        && (BEFORE_PRONOUN_ONE.contains(&before) || key(at + 1) == "of");
    (!is_pronoun).then_some((values, length))
}

fn read_unsigned(tokens: &[Token]) -> Option<(Vec<Decimal>, usize)> {
    let values = in_digits(&tokens.first()?.key);
    if values.is_empty() {
        return in_words(tokens).map(|(value, length)| (vec![value.into()], length));
    }
    match tokens.get(1).and_then(|token| scale(&token.key)) {
        Some(scale) => Some((values.iter().map(|v| v.saturating_mul(scale.into())).collect(), 2)),
        None => Some((values, 1)),
    }
}

/// "1,250" is read both ways; the results say which was meant.
pub fn in_digits(key: &str) -> Vec<Decimal> {
    if !key.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let read = |groups: char, point: char| {
        let (whole, fraction) = key.split_once(point).unwrap_or((key, "0"));
        let mut parts = whole.split([groups, ' ', '\'']);
        let first = parts.next()?;
        let well_formed =
            first.ends_with(|c: char| c.is_ascii_digit()) && parts.all(|part| part.len() == 3);
        let whole = whole.replace([groups, ' ', '\''], "");
        Decimal::from_str_exact(&format!("{whole}.{fraction}")).ok().filter(|_| well_formed)
    };
    [read(',', '.'), read('.', ',')].into_iter().flatten().collect()
}

fn in_words(tokens: &[Token]) -> Option<(u64, usize)> {
    let (mut total, mut group, mut length) = (0u64, 0u64, 0);
    for (index, token) in tokens.iter().enumerate().take(16) {
        let room = match group % 100 {
            0 => 100,
            tens if tens >= 20 && tens % 10 == 0 => 10,
            _ => 0,
        };
        match (below_hundred(&token.key), scale(&token.key)) {
            (Some(value), _) if value < room => group = group.saturating_add(value),
            (_, Some(scale @ ..1000)) => group = group.max(1).saturating_mul(scale),
            (_, Some(scale)) => {
                total = total.saturating_add(group.max(1).saturating_mul(scale));
                group = 0;
            }
            _ if token.key == "and"
                && length == index
                && index > 0
                && room == 100
                && total.max(group) > 0 =>
            {
                continue;
            }
            _ => break,
        }
        length = index + 1;
    }
    (length > 0).then(|| (total.saturating_add(group), length))
}

pub fn below_hundred(key: &str) -> Option<u64> {
    let tens = || TENS.iter().position(|word| *word == key).map(|index| (index + 2) * 10);
    SMALL.iter().position(|word| *word == key).or_else(tens).map(|value| value as u64)
}

fn scale(key: &str) -> Option<u64> {
    SCALES.iter().find(|(word, _)| *word == key).map(|(_, scale)| *scale)
}

/// Every spelling of the currency that `key` spells.
pub fn currency(key: &str) -> Option<&'static [&'static str]> {
    CURRENCIES.into_iter().find(|spellings| spellings.contains(&key))
}
