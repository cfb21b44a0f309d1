//! Works out the days that English words mean.

use std::ops::Range;

use chrono::{Datelike, Days, Month, Months, NaiveDate, Weekday};

use super::{Period, Tense};

/// These are times, but no dates that can be worked out.
const VAGUE: [&str; 10] = [
    "christmas",
    "xmas",
    "easter",
    "spring",
    "summer",
    "autumn",
    "winter",
    "holiday",
    "season",
    "halloween",
];
const COUNTS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];
const BEFORE_A_TIME: [&str; 11] =
    ["in", "of", "for", "over", "during", "at", "since", "by", "before", "last", "this"];
const PARTS: [&str; 4] = ["half", "middle", "weekend", "rest"];
const MOST_WORDS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Days(u32),
    Months(u32),
}

/// The days that some words mean, if they can be worked out, and the index of the word after them.
type Reading = (Option<Period>, usize);

pub struct Reader {
    words: Vec<(String, Range<usize>)>,
    today: NaiveDate,
    tense: Tense,
}

impl Reader {
    pub fn new(text: &str, today: NaiveDate, tense: Tense) -> Self {
        let is_gap = |c: char| !c.is_alphanumeric() && !"/-.'’".contains(c);
        let parts =
            text.split(is_gap).map(|part| part.trim_matches(|c: char| !c.is_alphanumeric()));
        let word = |part: &str| {
            let start = part.as_ptr() as usize - text.as_ptr() as usize;
            (part.to_lowercase().replace(['\'', '’'], ""), start..start + part.len())
        };
        let words = parts.filter(|part| !part.is_empty()).take(MOST_WORDS).map(word).collect();
        Self { words, today, tense }
    }

    pub fn all(&self) -> Vec<(Range<usize>, Option<Period>)> {
        let (mut found, mut at) = (Vec::new(), 0);
        while at < self.words.len() {
            match self.whole(at) {
                Some((period, end)) => {
                    found.push((self.words[at].1.start..self.words[end - 1].1.end, period));
                    at = end;
                }
                None => at += 1,
            }
        }
        found
    }

    fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", |(word, _)| word)
    }

    /// Without the s of "weeks" or "yesterday's".
    fn singular(&self, at: usize) -> &str {
        self.word(at).strip_suffix('s').unwrap_or(self.word(at))
    }

    /// A period with the words around it that change its meaning. Those that are not understood
    /// leave it without dates, since a part of it would be another period.
    fn whole(&self, at: usize) -> Option<Reading> {
        let words = [self.singular(at), self.word(at + 1)];
        let unread = |(_, end): Reading| (None, end);
        let reading = match words {
            ["week", "of" | "commencing" | "beginning" | "starting"] if !self.is_a_part(at) => {
                let (day, end) = self.range(at + 2)?;
                let week = day
                    .filter(|it| it.from == it.to)
                    .and_then(|it| it.to.week(Weekday::Mon).checked_days());
                Some((week.map(|week| Period { from: *week.start(), to: *week.end() }), end))
            }
            [part, "of" | "in" | "ending" | "after" | "before"]
                if unit(part).is_some() || PARTS.contains(&part) =>
            {
                let before_last =
                    unit(part).filter(|_| words[1] == "before" && self.word(at + 2) == "last");
                let before_last = before_last.map(|unit| (self.calendar(unit, -2), at + 3));
                before_last.or_else(|| self.range(at + 2).map(unread))
            }
            ["early" | "late" | "mid", _] => self.range(at + 1).map(unread),
            ["until" | "till", _] if self.tense == Tense::Past => {
                self.range(at + 1).map(|it| self.if_today(it))
            }
            ["up", "to"] if self.tense == Tense::Past => {
                self.range(at + 2).map(|it| self.if_today(it))
            }
            _ => None,
        };
        let (period, end) = self.range(at).or(reading).or_else(|| self.unknown(at))?;
        Some(match [self.word(end), self.word(end + 1)] {
            ["to" | "until" | "till", last] if day_number(last).is_some() => {
                let to = period.zip(day_number(last)).and_then(|(it, day)| it.to.with_day(day));
                let is_a_day = period.filter(|it| it.from == it.to && Some(it.from) <= to);
                (is_a_day.zip(to).map(|(it, to)| Period { to, ..it }), end + 2)
            }
            ["onwards" | "onward", _] => {
                (period.map(|it| Period { to: self.today.max(it.to), ..it }), end + 1)
            }
            ["of" | "in", _] => self.range(end + 1).map_or((period, end), unread),
            _ => (period, end),
        })
    }

    /// "The first week".
    fn is_a_part(&self, at: usize) -> bool {
        at.checked_sub(1)
            .is_some_and(|it| ["first", "second", "third", "final"].contains(&self.word(it)))
    }

    /// "Up to the 10th" has no start.
    fn if_today(&self, (period, end): Reading) -> Reading {
        (period.filter(|it| it.to >= self.today), end)
    }

    /// Words that are plainly a time, in a form that is not read.
    fn unknown(&self, at: usize) -> Option<Reading> {
        let before = at.checked_sub(1).map_or("", |it| self.word(it));
        let is_unit = |at: usize| unit(self.singular(at)).is_some() || self.singular(at) == "hour";
        let is_short_date = self
            .word(at)
            .split_once('/')
            .is_some_and(|(a, b)| day_number(a).and(day_number(b)).is_some());
        match self.word(at) {
            "last" | "past" | "next" => (at + 1..at + 4)
                .find(|it| is_unit(*it))
                .filter(|it| self.word(*it).ends_with('s'))
                .map(|it| (None, it + 1)),
            _ => (is_short_date && ["on", "since", "from", "by", "before"].contains(&before))
                .then_some((None, at + 1)),
        }
    }

    fn range(&self, at: usize) -> Option<Reading> {
        let lead = self.word(at);
        let has_lead = matches!(lead, "since" | "from" | "between" | "before" | "after");
        let start = at + usize::from(has_lead);
        let (first, end) = self.days_of_one_month(start).or_else(|| self.point(start))?;
        let joiner = self.word(end);
        let is_list = matches!(joiner, "and" | "or") && lead != "between";
        if matches!(joiner, "to" | "until" | "till" | "through" | "and" | "or")
            && let Some((second, end)) = self.point(end + 1)
        {
            let join = |(a, b): (Period, Period)| {
                let are_apart = (a.from.max(b.from) - a.to.min(b.to)).num_days() > 1;
                let both = Period { from: a.from.min(b.from), to: a.to.max(b.to) };
                (if is_list { !are_apart } else { a.from <= b.to }).then_some(both)
            };
            return Some((first.zip(second).and_then(join), end));
        }
        let period = match (lead, self.tense) {
            ("since", _) => first.map(|it| Period { from: it.from, to: self.today.max(it.from) }),
            ("before", Tense::Future) => {
                first.and_then(|it| Some(Period::day(it.from.pred_opt()?)))
            }
            ("before" | "after", _) => None,
            _ => first,
        };
        Some((period, end))
    }

    /// "1 to 14 March", or "1-14 March".
    fn days_of_one_month(&self, at: usize) -> Option<Reading> {
        let (first, (last, end)) = match self.word(at).split_once('-') {
            Some((first, last)) => {
                let (day, month) = (day_number(last)?, month(self.word(at + 1))?);
                let in_year = |year| NaiveDate::from_ymd_opt(year, month, day).map(Period::day);
                (day_number(first)?, self.in_nearest_year(in_year, at + 2))
            }
            None if matches!(self.word(at + 1), "to" | "and") => {
                (day_number(self.word(at))?, self.date(at + 2)?)
            }
            None => return None,
        };
        let period = last.and_then(|it| Some(Period { from: it.to.with_day(first)?, to: it.to }));
        Some((period.filter(|it| it.from <= it.to), end))
    }

    fn point(&self, at: usize) -> Option<Reading> {
        let shifted = |days: i64| self.shift(Unit::Days(1), days).map(Period::day);
        let words = [self.singular(at), self.singular(at + 1), self.singular(at + 2)];
        let is_led = at.checked_sub(1).is_some_and(|it| BEFORE_A_TIME.contains(&self.word(it)));
        let simple = match words {
            ["day", "before", "yesterday"] => (shifted(-2), 3),
            ["today" | "tonight", ..] => (shifted(0), 1),
            ["thi", "morning" | "afternoon" | "evening", _] => (shifted(0), 2),
            ["yesterday", ..] => (shifted(-1), 1),
            ["last", "night", _] => (shifted(-1), 2),
            ["tomorrow", ..] => (shifted(1), 1),
            ["ytd", ..] => (self.calendar(Unit::Months(12), 0), 1),
            ["year", "to", "date"] => (self.calendar(Unit::Months(12), 0), 3),
            ["all", "time", _] => (Some(Period::days_up_to(self.today, 36_500)), 2),
            ["the", "last" | "past" | "next" | "coming", _] => return self.counted(at + 1, true),

            ["the", ..] if self.word(at + 1) != "the" => {
                return self.point(at + 1).or_else(|| self.day_alone(at + 1));
            }
            [edge @ ("end" | "start" | "beginning"), "of", _] => {
                let this = unit(self.singular(at + 3)).filter(|_| words[2] == "the");
                let this = this.map(|unit| (self.calendar(unit, 0), at + 4));
                let (period, end) = this.or_else(|| self.point(at + 2))?;
                return Some((
                    period.map(|it| Period::day(if edge == "end" { it.to } else { it.from })),
                    end,
                ));
            }
            [feast @ ("christma" | "xma" | "boxing"), day @ ("eve" | "day"), _] => {
                let day = if feast == "boxing" { 26 } else { 24 + u32::from(day == "day") };
                let in_year = |year| NaiveDate::from_ymd_opt(year, 12, day).map(Period::day);
                return Some(self.in_nearest_year(in_year, at + 2));
            }
            _ if is_led && VAGUE.contains(&self.word(at)) => (None, 1),
            _ => {
                let named = self.counted(at, false).or_else(|| self.weekday(at));
                return named.or_else(|| self.date(at)).or_else(|| self.month_or_year(at, is_led));
            }
        };
        Some((simple.0, at + simple.1))
    }

    /// "Last week" is the calendar's, but "the last week" and "the last 2 weeks" end today.
    fn counted(&self, at: usize, has_article: bool) -> Option<Reading> {
        let lead = self.word(at);
        let direction = match lead {
            "last" | "past" | "previous" => Some(-1),
            "next" | "coming" => Some(1),
            "this" | "within" => Some(0),
            _ => None,
        };
        let start = at + usize::from(direction.is_some());
        let (count, after) = match [self.word(start), self.word(start + 1), self.word(start + 2)] {
            ["a", "couple", "of"] => (Some(2), start + 3),
            ["couple", "of", _] => (Some(2), start + 2),
            ["few", ..] => (Some(3), start + 1),
            ["a", _, after] if lead == "within" || after == "ago" => (Some(1), start + 1),
            [word, ..] => count(word).map_or((None, start), |count| (Some(count), start + 1)),
        };
        let whole_days = count.filter(|hours| self.singular(after) == "hour" && hours % 24 == 0);
        let (count, unit) = match whole_days.filter(|_| direction.is_some()) {
            Some(hours) => (Some(hours / 24), Unit::Days(1)),
            None => (count, unit(self.singular(after))?),
        };
        if self.word(after + 1) == "ago" {
            return Some((self.shift(unit, -count?).map(Period::day), after + 2));
        }
        let is_rolling = count.is_some() || has_article || matches!(lead, "past" | "coming");
        if !is_rolling && unit != Unit::Days(14) {
            return Some((self.calendar(unit, direction?), after + 1));
        }
        let (count, to) = (count.or(direction.map(|_| 1))?, self.today);
        let is_ahead = direction == Some(1) || direction != Some(-1) && self.tense == Tense::Future;
        let period = match is_ahead {
            true => self.shift(unit, count).map(|last| Period { from: to, to: last }),
            false => {
                self.shift(unit, -count).and_then(|it| Some(Period { from: it.succ_opt()?, to }))
            }
        };
        Some((period.filter(|it| it.from <= it.to), after + 1))
    }

    fn weekday(&self, at: usize) -> Option<Reading> {
        let lead = Some(self.word(at)).filter(|it| matches!(*it, "last" | "next" | "this"));
        let at = at + usize::from(lead.is_some());
        let (day, length) = match self.singular(at) {
            "weekend" => (Weekday::Sat, 1),
            name => (name.parse().ok().filter(|_| name.ends_with("day"))?, 0),
        };
        let ahead = i64::from(day.days_since(self.today.weekday()));
        let offset = match (lead, self.tense) {
            (Some("last"), _) if length == 1 && ahead == 6 => -8,
            (Some("last"), _) => ahead - 7,
            (Some("next"), _) => (ahead + 6) % 7 + 1,
            (_, Tense::Future) if length == 1 && ahead == 6 => -1,
            (_, Tense::Future) => ahead,
            (_, Tense::Past) => -((7 - ahead) % 7),
        };
        let [from, to] = [offset, offset + length].map(|days| self.shift(Unit::Days(1), days));
        // "Friday 6 March" is the date.
        self.date(at + 1).or(Some((from.zip(to).map(|(from, to)| Period { from, to }), at + 1)))
    }

    fn date(&self, at: usize) -> Option<Reading> {
        let parts: Vec<_> = self.word(at).split(['/', '-', '.']).map(str::parse::<u32>).collect();
        if let [Ok(a), Ok(b), Ok(c)] = parts[..] {
            let date = |year: u32, month, day| NaiveDate::from_ymd_opt(year as i32, month, day);
            let date = match (a, c) {
                (1900..2200, ..=31) => date(a, b, c),
                // 3/4 is in April or in March.
                (..=31, 1900..2200) if a == b || a > 12 || b > 12 => {
                    date(c, b, a).or(date(c, a, b))
                }
                (..=31, 1900..2200) => None,
                _ => return None,
            };
            return Some((date.map(Period::day), at + 1));
        }
        let month_at = at + 1 + usize::from(self.word(at + 1) == "of");
        let (day, month, end) = match (day_number(self.word(at)), month(self.word(month_at))) {
            (Some(day), Some(month)) => (day, month, month_at + 1),
            _ => (day_number(self.word(at + 1))?, month(self.word(at))?, at + 2),
        };
        let in_year = |year| NaiveDate::from_ymd_opt(year, month, day).map(Period::day);
        Some(self.in_nearest_year(in_year, end))
    }

    /// "The 24th".
    fn day_alone(&self, at: usize) -> Option<Reading> {
        let day =
            day_number(self.word(at)).filter(|_| self.word(at).ends_with(char::is_alphabetic))?;
        let months = match self.tense {
            Tense::Past => -i64::from(day > self.today.day()),
            Tense::Future => i64::from(day < self.today.day()),
        };
        let date = self.shift(Unit::Months(1), months).and_then(|it| it.with_day(day));
        Some((date.map(Period::day), at + 1))
    }

    fn month_or_year(&self, at: usize, is_led: bool) -> Option<Reading> {
        let word = self.word(at);
        let quarter = word.strip_prefix('q').and_then(|it| it.parse::<u32>().ok());
        let (first, months) = match (month(word), quarter) {
            // "May" and "Mar" are other words too.
            (Some(month), _) if is_led || word.len() > 3 => (month, 1),
            (_, Some(quarter @ 1..=4)) => (quarter * 3 - 2, 3),
            _ => {
                let year = year(word).filter(|_| is_led && self.word(at - 1) != "for")?;
                return Some((months_from(year, 1, 12), at + 1));
            }
        };
        Some(self.in_nearest_year(|year| months_from(year, first, months), at + 1))
    }

    /// In the year that the word at `end` gives, or else the latest or the next, by the tense.
    fn in_nearest_year(&self, in_year: impl Fn(i32) -> Option<Period>, end: usize) -> Reading {
        if let Some(year) = year(self.word(end)) {
            return (in_year(year), end + 1);
        }
        let step = match (in_year(self.today.year()), self.tense) {
            (Some(period), Tense::Past) if period.from > self.today => -1,
            (Some(period), Tense::Future) if period.to < self.today => 1,
            _ => 0,
        };
        (in_year(self.today.year() + step), end)
    }

    fn shift(&self, unit: Unit, count: i64) -> Option<NaiveDate> {
        let (Unit::Days(size) | Unit::Months(size)) = unit;
        let amount = u32::try_from(count.unsigned_abs()).ok()?.checked_mul(size)?;
        match (unit, count < 0) {
            (Unit::Days(_), true) => self.today.checked_sub_days(Days::new(amount.into())),
            (Unit::Days(_), false) => self.today.checked_add_days(Days::new(amount.into())),
            (Unit::Months(_), true) => self.today.checked_sub_months(Months::new(amount)),
            (Unit::Months(_), false) => self.today.checked_add_months(Months::new(amount)),
        }
    }

    /// This week, month, quarter or year, or the one `offset` from it. A week starts on Monday.
    fn calendar(&self, unit: Unit, offset: i64) -> Option<Period> {
        let day = self.shift(unit, offset)?;
        match unit {
            Unit::Days(1) => Some(Period::day(day)),
            Unit::Days(_) => {
                let week = day.week(Weekday::Mon).checked_days()?;
                Some(Period { from: *week.start(), to: *week.end() })
            }
            Unit::Months(size) => months_from(day.year(), day.month0() / size * size + 1, size),
        }
    }
}

fn months_from(year: i32, month: u32, months: u32) -> Option<Period> {
    let from = NaiveDate::from_ymd_opt(year, month, 1)?;
    Some(Period { from, to: from.checked_add_months(Months::new(months))?.pred_opt()? })
}

fn unit(word: &str) -> Option<Unit> {
    Some(match word {
        "day" => Unit::Days(1),
        "week" | "wk" => Unit::Days(7),
        "fortnight" => Unit::Days(14),
        "month" => Unit::Months(1),
        "quarter" => Unit::Months(3),
        "year" => Unit::Months(12),
        _ => return None,
    })
}

fn count(word: &str) -> Option<i64> {
    let spelled = (1..).zip(COUNTS).find(|(_, name)| *name == word).map(|(count, _)| count);
    spelled.or_else(|| word.parse().ok().filter(|count| (0..1000).contains(count)))
}

fn day_number(word: &str) -> Option<u32> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
    digits.unwrap_or(word).parse().ok().filter(|day| (1..=31).contains(day))
}

fn month(word: &str) -> Option<u32> {
    let name = if word == "sept" { "sep" } else { word.strip_suffix('s').unwrap_or(word) };
    name.parse::<Month>().ok().filter(|_| word != "mars").map(|month| month.number_from_month())
}

fn year(word: &str) -> Option<i32> {
    word.parse().ok().filter(|year| (2000..2100).contains(year))
}
