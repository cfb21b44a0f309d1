//! Dates as people and spreadsheets write them.

use std::str::FromStr;

use chrono::{Days, NaiveDate};

use crate::import::columns::Words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl FromStr for DateOrder {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err("The date order is `dmy` (31/01/2025) or `mdy` (1/31/2025).".to_owned()),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Date {
    /// With the order that it proves its column to have, as 31/01/2025 does.
    Known(NaiveDate, Option<DateOrder>),
    Either {
        day_first: NaiveDate,
        month_first: NaiveDate,
        /// Few who write dates with points put the month first.
        has_points: bool,
    },
}

impl Date {
    pub fn read(text: &str, words: &Words) -> Option<Self> {
        let text = without_time(super::code(text));
        let known = |date: Option<NaiveDate>| Some(Self::Known(date?, None));
        let parts = text.split(|c: char| !c.is_alphanumeric() || "年月日".contains(c));
        let (numbers, names): (Vec<_>, Vec<_>) = parts
            .filter(|part| !part.is_empty())
            .partition(|part| part.starts_with(|c: char| c.is_ascii_digit()));
        // From the end, since a weekday may start like a month.
        let named = names.iter().rev().find_map(|n| words.months.iter().position(|m| m.starts(n)));
        let month = named.map(|index| (index + 1).to_string());
        match (&numbers[..], month.as_deref()) {
            (&[year, day], Some(month)) if is_year(year) => known(date(year, month, day)),
            (&[day, year], Some(month)) => known(date(year, month, day)),
            _ if !names.is_empty() => None,
            (&[packed], _) if packed.len() == 8 && packed.is_ascii() => {
                known(date(&packed[..4], &packed[4..6], &packed[6..]))
            }
            (&[serial] | &[serial, _], _) if serial.len() == 5 => known(from_serial(serial)),
            (&[year, month, day], _) if is_year(year) => known(date(year, month, day)),
            // 25-03-04 may also start with its year.
            (&[_, _, year], _) if !is_year(year) && text.contains('-') => None,
            (&[a, b, year], _) => match (date(year, b, a), date(year, a, b)) {
                (Some(date), Some(other)) if date == other => known(Some(date)),
                (Some(day_first), Some(month_first)) => {
                    Some(Self::Either { day_first, month_first, has_points: text.contains('.') })
                }
                (Some(date), None) => Some(Self::Known(date, Some(DateOrder::DayFirst))),
                (None, date) => Some(Self::Known(date?, Some(DateOrder::MonthFirst))),
            },
            _ => None,
        }
    }

    pub fn value(self, order: Option<DateOrder>) -> Option<NaiveDate> {
        match (self, order) {
            (Self::Known(date, _), _)
            | (Self::Either { day_first: date, .. }, Some(DateOrder::DayFirst))
            | (Self::Either { day_first: date, has_points: true, .. }, None)
            | (Self::Either { month_first: date, .. }, Some(DateOrder::MonthFirst)) => Some(date),
            (Self::Either { .. }, None) => None,
        }
    }
}

fn without_time(text: &str) -> &str {
    let Some((before, _)) = text.split_once(':') else { return text };
    let before = before.trim_end_matches(|c: char| c.is_ascii_digit());
    before.trim_end_matches(['T', ' ', ',']).trim_end_matches(" at")
}

fn is_year(part: &str) -> bool {
    part.len() == 4 && part.bytes().all(|b| b.is_ascii_digit())
}

fn date(year: &str, month: &str, day: &str) -> Option<NaiveDate> {
    let year = match (year.len(), year.parse().ok()?) {
        (2, year @ 0..70) => year + 2000,
        (2, year) => year + 1900,
        (4, year @ 1900..2200) => year,
        _ => return None,
    };
    let day = day.trim_end_matches(char::is_alphabetic);
    NaiveDate::from_ymd_opt(year, month.parse().ok()?, day.parse().ok()?)
}

/// A spreadsheet's count of days, within the years that a stock date could have.
fn from_serial(serial: &str) -> Option<NaiveDate> {
    let days = serial.parse().ok().filter(|days| (25_569..73_051).contains(days))?;
    NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(Days::new(days))
}
