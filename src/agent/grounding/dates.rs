//! Dates in their common spellings.

use chrono::{Datelike, Month, NaiveDate};

use super::numbers;
use super::tokens::Token;

#[rustfmt::skip]
const ORDINALS: [&str; 20] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh",
    "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth", "twentieth",
];

/// As much of a date as was written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WrittenDate {
    year: Option<u32>,
    month: u32,
    day: Option<u32>,
}

impl WrittenDate {
    pub fn fits(self, date: NaiveDate) -> bool {
        self.month == date.month()
            && self.day.is_none_or(|day| day == date.day())
            && self.year.is_none_or(|year| year == date.year_ce().1)
    }

    pub fn whole(self) -> Option<NaiveDate> {
        NaiveDate::from_ymd_opt(self.year?.try_into().ok()?, self.month, self.day?)
    }

    /// Another day of the same month.
    pub fn on(self, day: u32, year: Option<u32>) -> Self {
        Self { day: Some(day), year: year.or(self.year), ..self }
    }
}

impl std::fmt::Display for WrittenDate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let month = Month::try_from(self.month as u8).ok().map(|month| month.name().to_owned());
        let [day, year] = [self.day, self.year].map(|part| part.map(|it| it.to_string()));
        out.write_str(&Vec::from_iter([day, month, year].into_iter().flatten()).join(" "))
    }
}

/// The date that `tokens` start with: each way to read it, and how many tokens it takes.
pub fn read(tokens: &[Token]) -> Option<(Vec<WrittenDate>, usize)> {
    let keys: Vec<&str> = tokens.iter().take(8).map(|token| token.key.as_str()).collect();
    compact(keys.first()?)
        .map(|dates| (dates, 1))
        .or_else(|| spelled_out(&keys).map(|(d, n)| (vec![d], n)))
}

/// 2025-07-05, 5/7/25, 05.07.2025 or 5-Jul-2025. Day and month in digits may stand either way round.
fn compact(key: &str) -> Option<Vec<WrittenDate>> {
    let without_time = key.get(..10).filter(|_| key[10..].starts_with('t')).unwrap_or(key);
    let parts: Vec<&str> = without_time.split(['-', '/', '.']).collect();
    let [first, second, third] = parts[..] else { return None };
    let date = |year: &str, month: &str, day: &str| {
        let century = if year.len() == 2 { 2000 } else { 0 };
        let year = year.parse::<u32>().ok().filter(|_| matches!(year.len(), 2 | 4))? + century;
        let month = month.parse().ok().or_else(|| month_named(month))?;
        Some(WrittenDate { year: Some(year), month, day: Some(day.parse().ok()?) })
    };
    let readings = if first.len() == 4 {
        [date(first, second, third), None]
    } else {
        [date(third, second, first), date(third, first, second)]
    };
    let valid: Vec<_> =
        readings.into_iter().flatten().filter(|date| date.whole().is_some()).collect();
    (!valid.is_empty()).then_some(valid)
}

/// "5th of July 2025", "July the fifth, 2025", "July 2025" or just "July".
fn spelled_out(keys: &[&str]) -> Option<(WrittenDate, usize)> {
    let skipping = |at: usize, fillers: &[&str]| {
        at + keys.iter().skip(at).take_while(|key| fillers.contains(key)).count()
    };
    let (mut day, mut end) =
        day_of(keys).map_or((None, 0), |(day, n)| (Some(day), skipping(n, &["of", "."])));
    let name = *keys.get(end)?;
    let month = month_named(name)?;
    end += 1;
    let next = skipping(end, &[".", "the"]);
    if let (None, Some((found, length))) = (day, day_of(&keys[next..])) {
        (day, end) = (Some(found), next + length);
    }
    let next = skipping(end, &[".", ",", "of"]);
    let year = keys.get(next).filter(|key| key.len() == 4).and_then(|key| key.parse().ok());
    end = if year.is_some() { next + 1 } else { end };
    // "May" and "mar" are also ordinary words: "4 may be left".
    let is_ordinary =
        name.len() == 3 && year.is_none() && (day.is_none() || keys.get(end) == Some(&"be"));
    (!is_ordinary).then_some((WrittenDate { year, month, day }, end))
}

pub fn day_of(keys: &[&str]) -> Option<(u32, usize)> {
    let ordinal =
        |key: &str| ORDINALS.iter().position(|word| *word == key).map(|index| index as u32 + 1);
    let first = *keys.first()?;
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| first.strip_suffix(ending));
    let tens = numbers::below_hundred(first).zip(keys.get(1).and_then(|key| ordinal(key)));
    let (day, length) = match (digits.unwrap_or(first).parse(), ordinal(first), tens) {
        (Ok(day), ..) | (_, Some(day), _) => (day, 1),
        (.., Some((tens, unit))) => (tens as u32 + unit, 2),
        _ if first == "thirtieth" => (30, 1),
        _ => return None,
    };
    (1..=31).contains(&day).then_some((day, length))
}

fn month_named(key: &str) -> Option<u32> {
    let name = if key == "sept" { "sep" } else { key };
    name.parse::<Month>().ok().map(|month| month.number_from_month())
}
