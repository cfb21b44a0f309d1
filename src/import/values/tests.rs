use proptest::prelude::*;
use rust_decimal::Decimal;

use super::*;
use crate::import::ColumnSettings;
use crate::import::columns::Vocabulary;

#[test]
fn numbers_that_can_only_mean_one_thing() {
    for (text, value, label) in [
        ("12.0", "12", ""),
        ("2,3", "2.3", ""),
        (".5", "0.5", ""),
        ("0,125", "0.125", ""),
        ("1234.567", "1234.567", ""),
        ("1,234.5", "1234.5", ""),
        ("1.234,5", "1234.5", ""),
        ("1.234.567", "1234567", ""),
        ("1\u{a0}234,5", "1234.5", ""),
        ("1’234.50", "1234.5", ""),
        ("12,34,567", "1234567", ""),
        ("'-3", "-3", ""),
        ("−3", "-3", ""),
        ("3-", "-3", ""),
        ("(3.50)", "-3.5", ""),
        ("-0.0", "0", ""),
        ("１２", "12", ""),
        ("1.200E+03", "1200", ""),
        ("5E-01", "0.5", ""),
        ("ARS 2625.00", "2625", "ARS"),
        ("-£4.50", "-4.5", "£"),
        ("12,- €", "12", "€"),
        ("2.5 kg", "2.5", "kg"),
    ] {
        let number = Number::read(text).unwrap_or_else(|| panic!("{text}"));
        for mark in [DecimalMark::Point, DecimalMark::Comma] {
            assert_eq!(number.value(mark).to_string(), value, "{text}");
        }
        assert_eq!(number.label, label, "{text}");
    }
}

#[test]
fn three_digits_after_one_mark_depend_on_the_column() {
    for (text, point, comma) in [("1,000", "1000", "1"), ("-12.500", "-12.5", "-12500")] {
        let number = Number::read(text).unwrap();
        assert!(number.ambiguous);
        assert_eq!(number.value(DecimalMark::Point).to_string(), point);
        assert_eq!(number.value(DecimalMark::Comma).to_string(), comma);
    }
}

#[test]
fn no_number_is_picked_out_of_other_text() {
    let long = "9".repeat(40);
    for text in
        ["", "3-5", "1/2", "1 2", "1.2.3", "1,23,4", "2025-01-02", "--3", "(3", "1e99", &long]
    {
        assert_eq!(Number::read(text), None, "{text}");
    }
}

#[test]
fn dates_in_their_usual_spellings() {
    let words = Vocabulary::new(&ColumnSettings::default()).unwrap().words;
    let read = |text| Date::read(text, &words).and_then(|date| date.value(None));
    for text in [
        "2025-03-24",
        "2025-03-24T23:10:00+01:00",
        "2025/3/24 09:15",
        "24/03/2025",
        "3/24/25 4:05 PM",
        "24.03.2025",
        "24 Mar 2025",
        "24-Mar-25",
        "Monday, March 24th, 2025",
        "24. März 2025",
        "2025年3月24日",
        "20250324",
        "45740",
    ] {
        assert_eq!(
            read(text).map(|date| date.to_string()).as_deref(),
            Some("2025-03-24"),
            "{text}"
        );
    }
    for text in ["01/02/2025", "soon", "2025-02-30", "25-03-04", "12"] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn text_that_looks_equal_is_equal() {
    assert_eq!(clean(" Cafe\u{301}\u{a0} au\nlait\u{200b}\0"), "Café au lait");
    assert_eq!([code("'0017"), code("=\"0017\"")], ["0017"; 2]);
    assert_eq!(key("Units_In Stock"), key("unitsInStock"));
    assert_ne!(key("In stock?"), key("In stock"));
}

proptest! {
    #![proptest_config(crate::import::tests::seeded())]

    #[test]
    fn a_number_survives_each_way_of_writing_it(units in 0..10_000_000_000_u64, scale in 0..5_u32) {
        let value = Decimal::new(units as i64, scale);
        let plain = value.to_string();
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let groups: Vec<_> =
            whole.as_bytes().rchunks(3).rev().map(|g| str::from_utf8(g).unwrap()).collect();
        for (between, point, mark) in [
            (",", ".", DecimalMark::Point),
            ("'", ".", DecimalMark::Point),
            (".", ",", DecimalMark::Comma),
            (" ", ",", DecimalMark::Comma),
        ] {
            let point = if scale == 0 { "" } else { point };
            let text = format!("{}{point}{fraction}", groups.join(between));
            prop_assert_eq!(Number::read(&text).map(|n| n.value(mark)), Some(value), "{}", text);
        }
    }
}
