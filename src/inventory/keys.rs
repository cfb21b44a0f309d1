//! The forms in which names and codes are compared.

use crate::text;

/// Keeps an index entry within what PostgreSQL allows.
const LONGEST_CODE: usize = 100;

/// A location, category, supplier or unit, whatever its letter case, accents or closing point.
pub fn label(name: Option<&str>) -> String {
    text::fold(name.unwrap_or_default().trim_end_matches('.'))
}

/// A SKU, whatever its case and separators: "PRD002" meets "prd-002", but never "PRD02".
pub fn code(sku: &str) -> String {
    let folded = text::fold(&text::shorten(sku, LONGEST_CODE));
    let separator = |c: char| c.is_whitespace() || c.is_control() || "-_./".contains(c);
    folded.split(separator).flat_map(runs).collect::<Vec<_>>().join(" ")
}

/// A UPC is the same barcode as the EAN that adds a zero to it.
pub fn barcode(barcode: &str) -> String {
    let digits = if barcode.len() >= 8 { barcode.trim_start_matches('0') } else { barcode };
    digits.to_lowercase()
}

/// Like [`text::words`], but "500ml" meets "500 ml".
pub fn words(name: &str) -> Vec<String> {
    let mut split = Vec::new();
    for word in text::words(name) {
        if runs(&word).nth(1).is_none() {
            split.push(word);
        } else {
            split.extend(runs(&word).map(text::stem));
        }
    }
    split
}

/// Cuts a text wherever digits start or stop.
fn runs(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let digits = rest.chars().next()?.is_ascii_digit();
        let end = rest.find(|c: char| c.is_ascii_digit() != digits).unwrap_or(rest.len());
        let (run, tail) = rest.split_at(end);
        rest = tail;
        Some(run)
    })
}

/// Text on one line with single spaces, or `None` if that leaves nothing.
pub fn tidy(text: String, limit: usize) -> Option<String> {
    let is_gap = |c: char| c.is_whitespace() || text::is_unprintable(c);
    let is_tidy = text.split(' ').all(|word| !word.is_empty() && !word.contains(is_gap));
    if is_tidy && text.len() <= limit {
        return Some(text);
    }
    let words: Vec<_> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| text::shorten(&words.join(" "), limit).into_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn spellings_of_one_location_share_a_label() {
        for spelling in ["SHOP", "Shop.", "Ｓｈｏｐ"] {
            assert_eq!(super::label(Some(spelling)), "shop");
        }
    }
}
