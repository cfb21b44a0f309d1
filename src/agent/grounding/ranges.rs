//! Writes a short range of dates out in full, so that each end is read as a date of its own kind.

use std::ops::Range;

use super::dates::{self, WrittenDate};
use super::tokens::{Token, tokenize};

/// "Between 1 and 7 May" and "May 1–7" become "from 1 May to 7 May". `None` where there is no range.
pub fn spelled_out(text: &str) -> Option<String> {
    if !text.contains(char::is_numeric) {
        return None;
    }
    let tokens = tokenize(text);
    let (span, [from, to]) = (0..tokens.len()).find_map(|at| range(&tokens[at..]))?;
    Some(format!("{}from {from} to {to}{}", &text[..span.start], &text[span.end..]))
}

fn range(tokens: &[Token]) -> Option<(Range<usize>, [WrittenDate; 2])> {
    let (start, links): (_, &[&str]) = match tokens[0].key.as_str() {
        "between" => (1, &["and"]),
        "from" => (1, &["to", "until", "through", "–"]),
        _ => (0, &["–"]),
    };
    let (first, first_length) = end_at(&tokens[start..])?;
    let link = start + first_length;
    tokens.get(link).filter(|token| links.contains(&token.key.as_str()))?;
    let (second, second_length) = end_at(&tokens[link + 1..])?;
    let ends = match (first, second) {
        (End::Date(from), End::Date(to)) => [from, to],
        (End::Day(day, _), End::Date(to)) => [to.on(day, None), to],
        (End::Date(from), End::Day(day, year)) => [from, from.on(day, year)],
        (End::Day(..), End::Day(..)) => return None,
    };
    Some((tokens[0].span.start..tokens[link + second_length].span.end, ends))
}

enum End {
    Date(WrittenDate),
    /// With any year after it. Its month is that of the other end.
    Day(u32, Option<u32>),
}

/// With the number of tokens that it takes.
fn end_at(tokens: &[Token]) -> Option<(End, usize)> {
    if let Some((readings, length)) = dates::read(tokens) {
        let [date] = readings[..] else { return None };
        return Some((End::Date(date), length));
    }
    let keys = Vec::from_iter(tokens.iter().take(4).map(|token| token.key.as_str()));
    let (day, length) = dates::day_of(&keys)?;
    let year = match keys[length..] {
        [",", year, ..] if year.len() == 4 => year.parse().ok(),
        _ => None,
    };
    Some((End::Day(day, year), length + year.map_or(0, |_| 2)))
}
