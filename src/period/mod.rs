//! Spans of days as people say them: "last week", "since 3 March", "the next 3 days".

mod reader;
#[cfg(test)]
mod tests;

use std::ops::Range;

use chrono::{Days, NaiveDate};
use schemars::JsonSchema;
use serde::Serialize;

use reader::Reader;

/// Both days are in it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Period {
    pub from: NaiveDate,
    pub to: NaiveDate,
}

/// Which "Friday" or "March" is meant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tense {
    Past,
    Future,
}

impl Period {
    pub fn day(day: NaiveDate) -> Self {
        Self { from: day, to: day }
    }

    pub fn days_up_to(to: NaiveDate, days: u64) -> Self {
        Self { from: to.checked_sub_days(Days::new(days.saturating_sub(1))).unwrap_or(to), to }
    }

    /// The days that are in both.
    pub fn within(self, other: Self) -> Option<Self> {
        let (from, to) = (self.from.max(other.from), self.to.min(other.to));
        (from <= to).then_some(Self { from, to })
    }
}

/// The bytes of each period that a text speaks of.
pub fn find(text: &str) -> Vec<Range<usize>> {
    // Which words make a period does not depend on the day.
    let reader = Reader::new(text, NaiveDate::default(), Tense::Past);
    reader.all().into_iter().map(|(bytes, _)| bytes).collect()
}

/// The first period in a text. `None` where it has none, or one without dates, such as "Easter".
pub fn read(text: &str, today: NaiveDate, tense: Tense) -> Option<Period> {
    Reader::new(text, today, tense).all().first()?.1
}
