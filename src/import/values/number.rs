//! Numbers as people and spreadsheets write them.

use std::borrow::Cow;
use std::str::FromStr;

use rust_decimal::Decimal;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Comma => "comma",
        }
    }

    fn of(mark: char) -> Self {
        if mark == ',' { Self::Comma } else { Self::Point }
    }
}

impl FromStr for DecimalMark {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err("The decimal mark is `point` (1,234.5) or `comma` (1.234,5).".to_owned()),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Number {
    value: Decimal,
    /// The decimal mark under which it is `value`. `None` for plain digits.
    pub mark: Option<DecimalMark>,
    /// As "1,000" is: under the other mark it is a thousand times `value`.
    pub ambiguous: bool,
    /// What stood beside it, such as "kg" or "£".
    pub label: String,
}

impl Number {
    pub fn read(text: &str) -> Option<Self> {
        if text.len() > 60 {
            return None;
        }
        if let Ok(whole) = text.parse::<i64>() {
            let (value, label) = (whole.into(), String::new());
            return Some(Self { value, mark: None, ambiguous: false, label });
        }
        let text = plain_signs(super::code(text));
        let first = text.find(|c: char| c.is_ascii_digit())?;
        let last = text.rfind(|c: char| c.is_ascii_digit())?;
        // The point of ".5" belongs to the number; that of "Rs.5" does not.
        let start = match text[..first].strip_suffix(['.', ',']) {
            Some(before) if !before.ends_with(char::is_alphabetic) => before.len(),
            _ => first,
        };
        let (negative, label) = surroundings(&text[..start], &text[last + 1..])?;
        let mut number = digits(&text[start..=last])?;
        number.value = if negative { Decimal::ZERO - number.value } else { number.value };
        number.label = label.to_owned();
        Some(number)
    }

    /// A workbook's own number, which is written with a point and never in doubt.
    pub fn exact(text: &str) -> Option<Self> {
        let value = text.parse().or_else(|_| Decimal::from_scientific(text)).ok()?;
        Some(Self { value, mark: None, ambiguous: false, label: String::new() })
    }

    /// Its value in a column that uses `mark`.
    pub fn value(&self, mark: DecimalMark) -> Decimal {
        let grouped = self.ambiguous && self.mark != Some(mark);
        if grouped { self.value * Decimal::ONE_THOUSAND } else { self.value }.normalize()
    }
}

fn plain_signs(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let plain = |c| match c {
        '−' | '–' | '‐' | '‑' => '-',
        '’' => '\'',
        // The same byte in Windows text, and often the only one that is not ASCII.
        'Ł' => '£',
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    Cow::Owned(text.chars().map(plain).collect())
}

/// The sign and the label, from what stands before and after the digits.
fn surroundings<'t>(before: &'t str, after: &'t str) -> Option<(bool, &'t str)> {
    // "12,-" is a round price, not a negative one.
    let after = after.strip_prefix(",-").or(after.strip_prefix(".-")).unwrap_or(after);
    let after = if after == "." { "" } else { after };
    let count = |sign| before.matches(sign).count() + after.matches(sign).count();
    let brackets = usize::from(before.contains('(') && after.contains(')'));
    let minuses = count('-') + brackets;
    let balanced = count('(') == brackets && count(')') == brackets;
    let before = before.trim_matches([' ', '-', '+', '(']);
    let after = after.trim_matches([' ', '-', ')']);
    let label = if before.is_empty() { after } else { before };
    (minuses < 2 && balanced && (before.is_empty() || after.is_empty()))
        .then_some((minuses == 1, label))
}

fn digits(text: &str) -> Option<Number> {
    let number = |value, mark, ambiguous| Number { value, mark, ambiguous, label: String::new() };
    if text.contains(['e', 'E']) {
        let mark = text.chars().find(|c| matches!(c, '.' | ',')).map(DecimalMark::of);
        let (_, power) = text.split_once(['e', 'E'])?;
        power.parse::<i8>().ok().filter(|power| (-28..=28).contains(power))?;
        return Some(number(Decimal::from_scientific(&text.replace(',', ".")).ok()?, mark, false));
    }
    let last_mark = text.chars().rev().find(|c| matches!(c, '.' | ','));
    let (whole, fraction, mark) = match last_mark {
        Some(mark) if text.matches(mark).count() == 1 => {
            let (whole, fraction) = text.split_once(mark)?;
            (whole, fraction, Some(DecimalMark::of(mark)))
        }
        // A mark that comes twice separates thousands.
        mark => (text, "", mark.map(|mark| DecimalMark::of(mark).other())),
    };
    let separator = whole.chars().find(|c| !c.is_ascii_digit());
    if separator.is_some_and(|separator| !is_grouped(whole, separator))
        || !fraction.bytes().all(|b| b.is_ascii_digit())
    {
        return None;
    }
    let mut all = whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
    let units =
        all.try_fold(0_i128, |sum, b| sum.checked_mul(10)?.checked_add((b - b'0').into()))?;
    let value = Decimal::try_from_i128_with_scale(units, fraction.len() as u32).ok()?;
    let ambiguous = fraction.len() == 3
        && (1..=3).contains(&whole.len())
        && separator.is_none()
        && !whole.starts_with('0');
    Some(number(value, mark, ambiguous))
}

/// Groups of three, or India's groups of two before the last.
fn is_grouped(whole: &str, separator: char) -> bool {
    let groups: Vec<_> = whole.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else { return false };
    matches!(separator, '.' | ',' | ' ' | '\'')
        && groups.iter().all(|group| group.bytes().all(|b| b.is_ascii_digit()))
        && (1..=3).contains(&first.len())
        && middle.iter().all(|group| group.len() == 3 || (group.len() == 2 && separator == ','))
        && last.len() == 3
}
