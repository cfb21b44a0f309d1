use proptest::prelude::*;

use super::*;

/// A Saturday.
fn today() -> NaiveDate {
    "2026-12-26".parse().unwrap()
}

fn days(text: &str, tense: Tense) -> String {
    read(text, today(), tense).map_or("none".into(), |it| format!("{} {}", it.from, it.to))
}

#[test]
fn past_periods() {
    for (text, expected) in [
        ("yesterday's takings", "2026-12-25 2026-12-25"),
        ("this week", "2026-12-21 2026-12-27"),
        ("last weeks sales", "2026-12-14 2026-12-20"),
        ("in the last week", "2026-12-20 2026-12-26"),
        ("over the past 10 days", "2026-12-17 2026-12-26"),
        ("in four weeks", "2026-11-29 2026-12-26"),
        ("last fortnight", "2026-12-13 2026-12-26"),
        ("Last Month?", "2026-11-01 2026-11-30"),
        ("last quarter", "2026-07-01 2026-09-30"),
        ("on tuesday", "2026-12-22 2026-12-22"),
        ("last saturday", "2026-12-19 2026-12-19"),
        ("last weekend", "2026-12-19 2026-12-20"),
        ("on 30 november", "2026-11-30 2026-11-30"),
        ("Dec 31st", "2025-12-31 2025-12-31"),
        ("on the 28th", "2026-11-28 2026-11-28"),
        ("since the 1st of december", "2026-12-01 2026-12-26"),
        ("from 1 to 14 december", "2026-12-01 2026-12-14"),
        ("between 2026-11-03 and 24/12/2026", "2026-11-03 2026-12-24"),
        ("at the end of march", "2026-03-31 2026-03-31"),
        ("1-14 december", "2026-12-01 2026-12-14"),
        ("december 1 to 14", "2026-12-01 2026-12-14"),
        ("the week of 9 december", "2026-12-07 2026-12-13"),
        ("the week before last", "2026-12-07 2026-12-13"),
        ("on christmas eve", "2026-12-24 2026-12-24"),
        ("last 48 hours", "2026-12-25 2026-12-26"),
        ("10 december onwards", "2026-12-10 2026-12-26"),
        ("in may", "2026-05-01 2026-05-31"),
        ("in 2025", "2025-01-01 2025-12-31"),
        ("two weeks ago", "2026-12-12 2026-12-12"),
        ("a month ago", "2026-11-26 2026-11-26"),
    ] {
        assert_eq!(days(text, Tense::Past), expected, "{text}");
    }
}

#[test]
fn periods_to_come() {
    for (text, expected) in [
        ("in the next 3 days", "2026-12-26 2026-12-29"),
        ("in the next 48 hours", "2026-12-26 2026-12-28"),
        ("within a week", "2026-12-26 2027-01-02"),
        ("next week", "2026-12-28 2027-01-03"),
        ("by tuesday", "2026-12-29 2026-12-29"),
        ("before january", "2026-12-31 2026-12-31"),
        ("today or tomorrow", "2026-12-26 2026-12-27"),
        ("by the end of the month", "2026-12-31 2026-12-31"),
    ] {
        assert_eq!(days(text, Tense::Future), expected, "{text}");
    }
}

#[test]
fn a_time_without_sure_dates_is_found_but_not_guessed() {
    for text in [
        "over christmas",
        "on 03/04/2026",
        "31 february",
        "monday and thursday",
        "after june",
        "the first week of december",
        "the last week of november",
        "early december",
        "up to 10 december",
        "on 12/12",
        "last twenty days",
        "the past 5 hours",
    ] {
        assert_eq!((find(text).len(), days(text, Tense::Past).as_str()), (1, "none"), "{text}");
    }
}

#[test]
fn other_words_are_no_period() {
    for text in [
        "may i have 2 mars bars",
        "the last one",
        "month end, whats it worth",
        "enough for 2000",
        "sun hats",
        "1/2 kilo of brie",
    ] {
        assert!(find(text).is_empty(), "{text}");
    }
}

proptest! {
    #![proptest_config(crate::import::seeded())]

    #[test]
    fn any_words_give_ordered_days_or_none(
        text in "((the|last|next|of|end|since|to|and|ago|a|999|0|31st|years|day|may|q4|é|1/1/2020|weekend|week|in|up|until|hours|3-9|boxing|before) ){0,8}"
    ) {
        for tense in [Tense::Past, Tense::Future] {
            prop_assert!(read(&text, today(), tense).is_none_or(|it| it.from <= it.to));
        }
        prop_assert!(find(&text).into_iter().all(|bytes| text.get(bytes).is_some()));
    }
}
