//! Spots the names of products, suppliers, categories and locations among a question's words.

use std::ops::Range;

use sqlx::AnyConnection;

use super::{filler, spelling};
use crate::inventory::store::terms::{self, Hit, Term};
use crate::inventory::{Result, keys};
use crate::tool::{Certainty, Name, NameKind, Usage, Word};

/// Looking for what a word was meant to be reads every known word, so it is done for few.
const MOST_RESPELLED: usize = 6;

/// The items that have a word.
#[derive(Clone, Default)]
struct Matches {
    in_name: Vec<Hit>,
    /// In the name, the category or the supplier.
    anywhere: Vec<Hit>,
    is_respelled: bool,
}

impl Matches {
    fn and(&self, other: &Self) -> Self {
        let common = |left: &[Hit], right: &[Hit]| {
            left.iter().copied().filter(|hit| right.binary_search(hit).is_ok()).collect()
        };
        Self {
            in_name: common(&self.in_name, &other.in_name),
            anywhere: common(&self.anywhere, &other.anywhere),
            is_respelled: self.is_respelled || other.is_respelled,
        }
    }
}

/// Each run of words that some item has all of. Words inside `places` are left alone.
pub async fn items(
    db: &mut AnyConnection,
    generation: i64,
    words: &[Word],
    places: &[Name],
) -> Result<Vec<Name>> {
    let mut matches = look_up(db, generation, words).await?;
    for place in places {
        matches[place.words.clone()].fill(Matches::default());
    }
    let mut names = Vec::new();
    let mut start = 0;
    while start < words.len() {
        let name = longest_from(start, words, &matches);
        start = name.as_ref().map_or(start + 1, |name| name.words.end);
        names.extend(name);
    }
    Ok(names)
}

async fn look_up(db: &mut AnyConnection, generation: i64, words: &[Word]) -> Result<Vec<Matches>> {
    // "500ml" and "t-shirt" have two parts each, and an item must have both.
    let parts: Vec<_> = words.iter().map(|word| keys::words(&word.text)).collect();
    let spellings: Vec<_> = parts.iter().flatten().map(|part| filler::spellings(part)).collect();
    let mut found = matches_of(db, generation, &spellings).await?.into_iter();
    let whole = |parts: &Vec<String>| found.by_ref().take(parts.len()).reduce(|a, b| a.and(&b));
    let mut matches: Vec<_> = parts.iter().map(whole).map(Option::unwrap_or_default).collect();

    let may_be_a_typo = |&at: &usize| {
        words[at].usage == Usage::Unknown
            && matches[at].anywhere.is_empty()
            && spelling::can_be_mended(&words[at].key)
    };
    let typos: Vec<_> = (0..words.len()).filter(may_be_a_typo).take(MOST_RESPELLED).collect();
    let Some(shortest) = typos.iter().map(|&at| words[at].key.chars().count()).min() else {
        return Ok(matches);
    };
    let lists = terms::spellings(db, generation, shortest.saturating_sub(2)).await?;
    let known = || lists.iter().flat_map(|list| list.lines());
    let meant: Vec<_> = typos
        .iter()
        .map(|&at| spelling::nearest(&words[at].key, known(), spelling::Tolerance::Strict))
        .collect();
    for (at, found) in typos.into_iter().zip(matches_of(db, generation, &meant).await?) {
        matches[at] = Matches { is_respelled: true, ..found };
    }
    Ok(matches)
}

/// For each word, given as its spellings.
async fn matches_of(
    db: &mut AnyConnection,
    generation: i64,
    words: &[Vec<&str>],
) -> Result<Vec<Matches>> {
    let mut sets = Vec::new();
    for spellings in words {
        let in_name: Vec<_> = spellings.iter().map(|it| Term::NameWord(it)).collect();
        let in_group = spellings.iter().map(|it| Term::GroupWord(it));
        sets.extend([in_name.clone(), in_name.into_iter().chain(in_group).collect()]);
    }
    let mut hits = terms::hits(db, generation, &sets).await?.into_iter();
    let pairs = std::iter::from_fn(|| Some((hits.next()?, hits.next()?)));
    Ok(pairs
        .map(|(in_name, anywhere)| Matches { in_name, anywhere, is_respelled: false })
        .collect())
}

fn longest_from(start: usize, words: &[Word], matches: &[Matches]) -> Option<Name> {
    if words[start].usage == Usage::Filler || matches[start].anywhere.is_empty() {
        return None;
    }
    let (mut common, mut end) = (matches[start].clone(), start + 1);
    for next in start + 1..words.len() {
        let narrowed = common.and(&matches[next]);
        let is_filler = words[next].usage == Usage::Filler;
        // "The apron in small" and "brie de meaux" are one name each.
        let may_skip = is_filler && next == end && filler::is_filler(&words[next].key);
        match (words[next - 1].ends_clause, narrowed.anywhere.is_empty()) {
            (false, false) if !is_filler => (common, end) = (narrowed, next + 1),
            (false, is_unmatched) if !is_unmatched || may_skip => {}
            _ => break,
        }
    }
    let count = |usage: Usage| words[start..end].iter().filter(|it| it.usage == usage).count();
    let certainty = match end - start {
        length if count(Usage::Figure) == length => return None,
        _ if common.is_respelled => Certainty::Likely,
        _ if count(Usage::Unknown) > 0 => Certainty::Sure,
        1 => Certainty::Possible,
        _ if count(Usage::Rare) > 0 => Certainty::Likely,
        _ => Certainty::Possible,
    };
    // A category's word is often in a few names too, as "cheese" is.
    let is_group = common.in_name.len() * 2 < common.anywhere.len();
    let kind = if is_group { NameKind::Group } else { NameKind::Thing };
    Some(Name { words: start..end, kind, certainty })
}

/// The locations that are spelled out, and then the words that may be short for one.
pub fn places(labels: &[String], words: &[Word]) -> (Vec<Name>, Vec<Name>) {
    let parts: Vec<_> = words.iter().map(|word| keys::words(&word.text)).collect();
    let place = |words: Range<usize>, certainty| Name { words, kind: NameKind::Place, certainty };
    let (mut whole, mut partial) = (Vec::<Name>::new(), Vec::new());
    for label in labels.iter().map(|label| keys::words(label)) {
        let is_part = |at: &usize| parts[*at].iter().all(|part| label.contains(part));
        for start in (0..words.len()).filter(is_part) {
            let end = (start..words.len()).take_while(is_part).take(label.len()).count() + start;
            let is_telling = words[start..end].iter().any(|word| word.usage != Usage::Filler);
            if is_telling && parts[start..end].concat() == label {
                whole.push(place(start..end, Certainty::Sure));
            } else if is_telling && start > 0 && words[start - 1].key == "the" {
                partial.push(place(start..end, Certainty::Likely));
            }
        }
    }
    (whole, partial)
}

/// In the order of their words. Of two that overlap, the one given first stays.
pub fn without_overlaps(candidates: impl Iterator<Item = Name>) -> Vec<Name> {
    let mut names: Vec<Name> = Vec::new();
    for name in candidates {
        let overlaps =
            |it: &Name| it.words.start < name.words.end && name.words.start < it.words.end;
        if !names.iter().any(overlaps) {
            names.push(name);
        }
    }
    names.sort_by_key(|name| name.words.start);
    names
}
