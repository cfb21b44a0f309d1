//! Names, codes and headers.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::text::{fold, is_unprintable, printable, shorten};

/// In characters. Longer text is a description, and would not fit a database index.
pub const LONGEST_TEXT: usize = 300;

/// One line with single spaces, in one Unicode form, so that what looks equal is equal.
pub fn clean(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    let plain = text.bytes().all(|b| (b' '..=b'~').contains(&b)) && !text.contains("  ");
    if plain {
        return shorten(text, LONGEST_TEXT);
    }
    let invisible =
        |c: &char| matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}');
    let text: String = text.nfc().filter(|c| !invisible(c)).collect();
    let words = text.split(|c: char| c.is_whitespace() || is_unprintable(c));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    Cow::Owned(shorten(&words.join(" "), LONGEST_TEXT).into_owned())
}

/// A code without the `'0017` or `="0017"` that keeps a spreadsheet from making it a number.
pub fn code(text: &str) -> &str {
    let formula = text.strip_prefix("=\"").and_then(|text| text.strip_suffix('"'));
    formula.or_else(|| text.strip_prefix('\'')).unwrap_or(text)
}

/// What programs write where they have no value.
pub fn is_placeholder(text: &str) -> bool {
    const ANY_CASE: [&str; 15] = [
        "(null)",
        "<null>",
        "null",
        "\\N",
        "n/a",
        "#n/a",
        "undefined",
        "(blank)",
        "(empty)",
        "(none)",
        "-",
        "--",
        "–",
        "—",
        "?",
    ];
    // "NAN" and "Nan" are products.
    matches!(text, "nan" | "NaN") || ANY_CASE.iter().any(|it| it.eq_ignore_ascii_case(text))
}

/// Whether a spreadsheet has turned a long code into something like `7.67E+11`.
pub fn is_rounded_code(code: &str) -> bool {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let Some((front, power)) = code.split_once('+') else { return false };
    let Some(front) = front.strip_suffix(['E', 'e']) else { return false };
    let (whole, fraction) = front.split_once(['.', ',']).unwrap_or((front, "0"));
    whole.len() == 1 && digits(whole) && digits(fraction) && digits(power)
}

/// What is left of a header to compare. "In stock?" and "Item #" need their signs.
pub fn key(header: &str) -> String {
    fold(header).chars().filter(|&c| c.is_alphanumeric() || matches!(c, '?' | '#' | '%')).collect()
}

/// What is left of a keyword to compare.
pub fn word(text: &str) -> String {
    fold(text.trim().trim_end_matches('.'))
}

/// A value as it stands in a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&shorten(text, 80)))
}
