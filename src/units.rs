//! Units of measure, how they convert, and how amounts are written.

use rust_decimal::{Decimal, RoundingStrategy};

use crate::text;

#[derive(Clone, Copy, PartialEq)]
enum Dimension {
    Mass,
    Volume,
    Length,
}

/// Each unit's spellings, and its size in grams, millilitres or millimetres.
/// Pints and gallons are left out: they differ from country to country.
const UNITS: [(&[&str], Dimension, &str); 14] = [
    (&["g", "gm", "gms", "gr", "gram", "gramme", "gramo"], Dimension::Mass, "1"),
    (&["kg", "kgs", "kilo", "kilogram", "kilogramme"], Dimension::Mass, "1000"),
    (&["tonne"], Dimension::Mass, "1000000"),
    (&["oz", "ounce"], Dimension::Mass, "28.349523125"),
    (&["lb", "lbs", "pound"], Dimension::Mass, "453.59237"),
    (&["ml", "millilitre", "milliliter"], Dimension::Volume, "1"),
    (&["cl"], Dimension::Volume, "10"),
    (&["l", "ltr", "litre", "liter", "litro"], Dimension::Volume, "1000"),
    (&["mm", "millimetre", "millimeter"], Dimension::Length, "1"),
    (&["cm", "centimetre", "centimeter"], Dimension::Length, "10"),
    (&["m", "mtr", "metre", "meter", "metro"], Dimension::Length, "1000"),
    (&["inch"], Dimension::Length, "25.4"),
    (&["ft", "foot"], Dimension::Length, "304.8"),
    (&["yd", "yard"], Dimension::Length, "914.4"),
];
/// These hold an amount that only the product's own unit can settle.
const UNCONVERTED: [&str; 6] = ["case", "crate", "pallet", "pint", "gallon", "ton"];
/// These say what is being counted, which is no amount of a product that is weighed or measured.
const CONTAINERS: &str = "bag barrel bottle box bunch can carton drum jar pack packet piece portion \
    pot reel roll sack slice tin tray tub wheel";

/// These all mean one of whatever the product is.
const PIECES: &str =
    "piece pc pcs each ea unit item no nos st stk stuck pz pza ud uds un unidad szt шт";

fn key(unit: &str) -> String {
    text::words(unit).concat()
}

fn size(unit: &str) -> Option<(Dimension, Decimal)> {
    let key = key(unit);
    let (_, dimension, size) = UNITS.iter().find(|(spellings, ..)| spellings.contains(&&*key))?;
    Some((*dimension, size.parse().ok()?))
}

pub fn is_unit(word: &str) -> bool {
    size(word).is_some() || UNCONVERTED.contains(&key(word).as_str())
}

pub fn is_container(word: &str) -> bool {
    let key = key(word);
    CONTAINERS.split(' ').any(|container| container == key)
}

pub fn is_case(word: &str) -> bool {
    key(word) == "case"
}

pub fn is_piece(word: &str) -> bool {
    let key = key(word);
    PIECES.split(' ').any(|piece| piece == key)
}

/// The unit, unless it is one such as "each", which says nothing.
pub fn unless_piece<U: AsRef<str>>(unit: Option<U>) -> Option<U> {
    unit.filter(|unit| !is_piece(unit.as_ref()))
}

/// How many of `to` one `from` is. `None` where the units do not measure the same thing.
pub fn ratio(from: &str, to: &str) -> Option<Decimal> {
    if key(from) == key(to) || is_piece(from) && is_piece(to) {
        return Some(Decimal::ONE);
    }
    let ((measured, from), (wanted, to)) = (size(from)?, size(to)?);
    from.checked_div(to).filter(|_| measured == wanted)
}

pub fn convert(amount: Decimal, from: &str, to: &str) -> Option<Decimal> {
    scale(amount, ratio(from, to)?)
}

/// To six decimals.
pub fn scale(amount: Decimal, ratio: Decimal) -> Option<Decimal> {
    let converted = amount.checked_mul(ratio)?;
    Some(if ratio == Decimal::ONE { amount } else { converted.round_dp(6).normalize() })
}

/// The same amount in each unit that it converts to.
pub fn equivalents(amount: Decimal, unit: &str) -> Vec<Decimal> {
    UNITS.iter().filter_map(|(spellings, ..)| convert(amount, unit, spellings[0])).collect()
}

/// One file writes "£" where another writes "GBP".
pub fn is_same_currency(left: &str, right: &str) -> bool {
    const SIGNS: [(&str, &str); 6] =
        [("£", "GBP"), ("€", "EUR"), ("$", "USD"), ("$", "CAD"), ("$", "AUD"), ("¥", "JPY")];
    left == right || SIGNS.contains(&(left, right)) || SIGNS.contains(&(right, left))
}

/// An amount as it is rounded, and as it is written with its currency.
pub fn money(exact: Decimal, decimals: u32, currency: Option<&str>) -> (Decimal, String) {
    let mut amount =
        exact.round_dp_with_strategy(decimals, RoundingStrategy::MidpointAwayFromZero).normalize();
    amount.rescale(amount.scale().max(2));
    let text = match currency {
        Some(code) if code.ends_with(char::is_alphabetic) => format!("{code} {}", grouped(amount)),
        symbol => format!("{}{}", symbol.unwrap_or_default(), grouped(amount)),
    };
    (amount, text)
}

/// With commas between thousands, from five digits up.
pub fn grouped(number: Decimal) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    let mut end = text.find('.').unwrap_or(text.len());
    if end - first_digit > 4 {
        while end > first_digit + 3 {
            end -= 3;
            text.insert(end, ',');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn converts_only_within_one_dimension() {
        for (amount, from, to, expected) in [
            ("500", "g", "kg", Some("0.5")),
            ("2", "Kilos", "KG", Some("2")),
            ("1.5", "litres", "ml", Some("1500")),
            ("3", "feet", "m", Some("0.9144")),
            ("2", "cases", "Case", Some("2")),
            ("2", "cases", "bottle", None),
            ("500", "g", "l", None),
        ] {
            let converted = super::convert(amount.parse().unwrap(), from, to);
            assert_eq!(converted.map(|it| it.to_string()).as_deref(), expected, "{from} to {to}");
        }
    }
}
