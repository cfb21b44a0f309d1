//! What a misspelled or unfinished word may have meant.

const SHORTEST: usize = 4;
const MOST_CHOICES: usize = 20;

/// From how many letters on a word may have two slips.
#[derive(Debug, Clone, Copy)]
pub enum Tolerance {
    /// For a name that is acted on.
    Strict = 8,
    /// For a list that a person looks through.
    Generous = 6,
}

/// Short words and anything with a digit are too easily another product.
pub fn can_be_mended(word: &str) -> bool {
    word.chars().count() >= SHORTEST && word.chars().all(char::is_alphabetic)
}

/// The known words that are the fewest slips away, if any is near enough.
pub fn nearest<'a>(
    word: &str,
    known: impl Iterator<Item = &'a str>,
    tolerance: Tolerance,
) -> Vec<&'a str> {
    if !can_be_mended(word) {
        return Vec::new();
    }
    let (length, letters) = (word.chars().count(), letter_set(word));
    let mut fewest = if length >= tolerance as usize { 2 } else { 1 };
    let mut nearest = Vec::new();
    for candidate in known {
        let slips = if candidate.starts_with(word) {
            1
        } else if candidate.chars().count().abs_diff(length) > fewest
            || (letter_set(candidate) ^ letters).count_ones() as usize > 2 * fewest
            // "Milk" is not a slip for "silk", nor "cable" for "table".
            || length <= 5 && candidate.chars().next() != word.chars().next()
        {
            continue;
        } else {
            strsim::osa_distance(word, candidate)
        };
        if slips < fewest {
            fewest = slips;
            nearest.clear();
        }
        if slips == fewest && nearest.len() < MOST_CHOICES {
            nearest.push(candidate);
        }
    }
    nearest.sort_unstable();
    nearest
}

/// A word's letters as a bit set. One typo flips at most two bits, which rules most words out
/// cheaply.
fn letter_set(word: &str) -> u32 {
    word.chars().fold(0, |set, letter| set | 1 << (u32::from(letter) % 32))
}
