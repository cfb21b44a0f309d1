//! The forms in which names and codes are compared.

pub use crate::text::words_and_digits as words;
use crate::text::{self, runs};

/// Keeps an index entry within what PostgreSQL allows.
const LONGEST_CODE: usize = 100;

/// A location, category, supplier or unit, whatever its letter case or closing point.
pub fn label(name: Option<&str>) -> String {
    text::caseless(name.unwrap_or_default().trim_end_matches('.'))
}

/// Whether one of two labels is the other typed without its accents.
pub fn lacks_accents(left: &str, right: &str) -> bool {
    let is_bare = |bare: &str, marked: &str| bare.is_ascii() && text::fold(marked) == bare;
    left != right && (is_bare(left, right) || is_bare(right, left))
}

/// Whether two names could be one product's, reworded or respelled.
pub fn are_alike(left: &str, right: &str) -> bool {
    let (ours, theirs) = (words(left), words(right));
    let shared = ours.iter().filter(|word| theirs.contains(word)).count();
    shared * 2 > ours.len().min(theirs.len())
        || strsim::sorensen_dice(&ours.concat(), &theirs.concat()) >= 0.5
}

/// FNV-1a, because the standard hasher may change between releases and this one is stored.
pub fn digest(text: &str) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325, step);
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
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
