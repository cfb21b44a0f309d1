//! Which subjects a claim is about.

use std::ops::Range;

use super::reading::{Item, Meaning, Sentence};

const PLURAL_VERBS: [&str; 5] = ["are", "were", "have", "need", "both"];
const LIST_WORDS: [&str; 5] = [",", "and", "the", "(", ")"];

/// What earlier sentences leave for "it" and for the lines of a list.
#[derive(Default)]
pub struct Carried {
    /// Those of the latest sentence that had any. A claim about "it" or "they" must hold for each.
    pub mentions: Vec<Vec<usize>>,
    /// The label of a heading such as "Out of stock:", which holds for the bare names under it.
    pub heading: Option<usize>,
}

impl Carried {
    pub fn advance(&mut self, sentence: &Sentence<'_>) {
        let mentions: Vec<_> =
            sentence.items.iter().filter_map(mention).map(<[_]>::to_vec).collect();
        let goes_on_listing = !mentions.is_empty() || sentence.is_list_item();
        if !mentions.is_empty() {
            self.mentions = mentions;
        }
        if sentence.is_heading() {
            let labels: Vec<_> = sentence.items.iter().filter_map(label).collect();
            self.heading = labels.first().copied().filter(|_| labels.len() == 1);
        } else if !goes_on_listing {
            self.heading = None;
        }
    }
}

pub fn mention(item: &Item) -> Option<&[usize]> {
    match &item.meaning {
        Meaning::Mention(subjects) => Some(subjects),
        _ => None,
    }
}

pub fn label(item: &Item) -> Option<usize> {
    match item.meaning {
        Meaning::Label(label) => Some(label),
        _ => None,
    }
}

pub fn is_number(item: &Item) -> bool {
    matches!(item.meaning, Meaning::Number { .. })
}

/// The items around a claim that describe it: up to the ends of its clause, or to another number.
pub fn surroundings(sentence: &Sentence<'_>, claim: usize) -> Range<usize> {
    let bounds = |item: &Item| item.meaning == Meaning::Break || is_number(item);
    let before = sentence.items[..claim].iter().rev().take_while(|item| !bounds(item)).count();
    let after = sentence.items[claim + 1..]
        .iter()
        .take_while(|item| !bounds(item) && sentence.key(item) != "(");
    claim - before..claim + 1 + after.count()
}

/// The mentions that the claim must hold for, each of them. Empty where the sentence names none for it.
pub fn of<'s>(sentence: &'s Sentence<'_>, claim: usize) -> Vec<&'s [usize]> {
    let items = &sentence.items;
    let unbroken =
        |range: Range<usize>| items[range].iter().all(|item| item.meaning != Meaning::Break);
    let before = (0..claim).rfind(|&index| mention(&items[index]).is_some());
    let after = (claim + 1..items.len()).find(|&index| mention(&items[index]).is_some());
    let points_to = |next: usize| {
        items[claim + 1..next].iter().all(|item| ["for", "of", "the"].contains(&sentence.key(item)))
    };
    // "4 mice" and "low on tea" look ahead; "the mouse has 4" looks back.
    let ahead = after.filter(|&next| {
        unbroken(claim..next) && before.is_none_or(|last| !unbroken(last..claim) || points_to(next))
    });
    match (ahead, before) {
        (Some(_), _) if label(&items[claim]).is_some() => {
            let rest = items[claim + 1..].iter();
            let listed = rest.take_while(|item| label(item).is_none() && sentence.key(item) != ";");
            listed.filter_map(mention).collect()
        }
        (Some(next), _) => mention(&items[next]).into_iter().collect(),
        (None, Some(last)) => joint_subjects(sentence, last, claim),
        (None, None) => Vec::new(),
    }
}

/// "A, B and C are low" speaks of all three, and "A and B have 4 and 17" of each in turn.
fn joint_subjects<'s>(sentence: &'s Sentence<'_>, last: usize, claim: usize) -> Vec<&'s [usize]> {
    let items = &sentence.items;
    let is_plural =
        items[last..claim].iter().any(|item| PLURAL_VERBS.contains(&sentence.key(item)));
    let listed = items[..=last].iter().rev().take_while(|item| {
        mention(item).is_some()
            || LIST_WORDS.contains(&sentence.key(item))
            || sentence.key_before(item.tokens.start) == "("
    });
    let mut subjects: Vec<_> =
        listed.filter_map(mention).take(if is_plural { usize::MAX } else { 1 }).collect();
    subjects.reverse();
    let numbers: Vec<_> = (last..items.len()).filter(|&index| is_number(&items[index])).collect();
    match numbers.iter().position(|&index| index == claim) {
        Some(turn) if numbers.len() == subjects.len() => vec![subjects[turn]],
        _ => subjects,
    }
}
