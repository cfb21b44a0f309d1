//! Which kind of figure the words around a number announce.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Vocabulary;
use super::reading::{Meaning, Sentence};
use super::ties;
use super::tokens::spelled_by;

struct Cue<'v> {
    tokens: Range<usize>,
    kinds: BTreeSet<&'v str>,
    is_weak: bool,
}

/// The kinds that the number at `claim` may be of. Empty where nothing says.
///
/// The nearest cue before it and the cue right after it decide. Weak cues, such as "has", count only
/// without those: "has 4 on order" says nothing about stock.
pub fn announced<'v>(
    sentence: &Sentence<'_>,
    claim: usize,
    vocabulary: &'v Vocabulary,
) -> BTreeSet<&'v str> {
    let around = ties::surroundings(sentence, claim);
    let follows_a_number =
        around.start.checked_sub(1).is_some_and(|before| ties::is_number(&sentence.items[before]));
    let first_token = sentence.items[around.start].tokens.start;
    let mut before = cues_in(sentence, around.start..claim, vocabulary);
    // In "4 left of 20", "left" is the earlier number's.
    before.retain(|cue| !follows_a_number || cue.tokens.start != first_token);
    let after = cues_in(sentence, claim + 1..around.end, vocabulary);

    let is_passed_over = |token: usize| {
        let item = sentence.items.iter().find(|item| item.tokens.contains(&token));
        item.is_some_and(|item| matches!(item.meaning, Meaning::Mention(_) | Meaning::Text(_)))
            || after.iter().any(|cue| cue.tokens.contains(&token))
    };
    let number_end = sentence.items[claim].tokens.end;
    let next = after
        .iter()
        .find(|cue| !cue.is_weak)
        .filter(|cue| (number_end..cue.tokens.start).all(is_passed_over));
    let nearest = before.iter().rfind(|cue| !cue.is_weak);
    let strong: Vec<_> = nearest.into_iter().chain(next).collect();
    if !strong.is_empty() {
        return agreed(&strong);
    }
    agreed(&before.iter().chain(&after).filter(|cue| cue.is_weak).collect::<Vec<_>>())
}

/// The kinds that all these cues announce or, where they disagree, that any does.
fn agreed<'v>(cues: &[&Cue<'v>]) -> BTreeSet<&'v str> {
    let any: BTreeSet<_> = cues.iter().flat_map(|cue| cue.kinds.clone()).collect();
    let is_shared = |kind: &&str| cues.iter().all(|cue| cue.kinds.contains(kind));
    let all: BTreeSet<_> = any.iter().copied().filter(is_shared).collect();
    if all.is_empty() { any } else { all }
}

/// The cues among these items, outside names. Of those that overlap, the longest stands.
fn cues_in<'v>(
    sentence: &Sentence<'_>,
    items: Range<usize>,
    vocabulary: &'v Vocabulary,
) -> Vec<Cue<'v>> {
    let items = &sentence.items[items];
    let end = items.last().map_or(0, |item| item.tokens.end);
    let mut cues: Vec<Cue<'v>> = Vec::new();
    for at in items
        .iter()
        .filter(|item| ties::mention(item).is_none())
        .flat_map(|item| item.tokens.clone())
    {
        let phrases =
            vocabulary.cues.iter().flat_map(|(kind, cues)| cues.iter().map(move |cue| (kind, cue)));
        let found: Vec<_> = phrases
            .filter_map(|(kind, cue)| {
                Some((kind.as_str(), cue, spelled_by(cue, &sentence.tokens[at..end])?))
            })
            .collect();
        let Some(&(_, longest, length)) = found.iter().max_by_key(|(.., length)| *length) else {
            continue;
        };
        if cues.last().is_none_or(|cue| cue.tokens.end <= at) {
            let kinds = found
                .iter()
                .filter(|(_, cue, _)| *cue == longest)
                .map(|(kind, ..)| *kind)
                .collect();
            cues.push(Cue {
                tokens: at..at + length,
                kinds,
                is_weak: vocabulary.weak_cues.contains(longest),
            });
        }
    }
    cues
}
