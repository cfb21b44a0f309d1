//! The runs of a question's words that could be a name.

use super::{Asked, MOST_WORDS_SEARCHED};
use crate::tool::{Certainty, NameKind, Usage};

/// A name that the catalogue has may be longer.
const MOST_WORDS: usize = 5;
const MOST_WORDS_QUOTED_FROM: usize = 40;

impl Asked {
    /// Each as typed. A run never cuts a name of the catalogue, whose parts would find other things.
    pub fn spans(&self) -> Vec<&str> {
        let is_named = |at: usize| self.name_at(at).is_some_and(|it| it.kind != NameKind::Place);
        let is_place = |at: usize| self.name_at(at).is_some() && !is_named(at);
        let may_be_in_a_name = |at: usize| {
            is_named(at)
                || matches!(self.words[at].usage, Usage::Rare | Usage::Unknown)
                    && !is_place(at)
                    && !self.is_in_period(at)
                    && self.quantity_at(at).is_none()
        };
        let cuts_a_name = |before: usize| {
            let mut whole = self.names.iter().filter(|name| name.certainty > Certainty::Possible);
            whole.any(|name| name.words.start < before && before < name.words.end)
        };
        let named = self.names.iter().filter(|name| name.kind != NameKind::Place);
        let mut spans: Vec<_> = named.map(|name| self.text_of(&name.words)).collect();
        let searched = 0..self.words.len().min(MOST_WORDS_SEARCHED);
        let starts = searched.filter(|&at| may_be_in_a_name(at) && !cuts_a_name(at));
        for start in starts {
            for last in (start..self.words.len()).take(MOST_WORDS) {
                // A size may end a name: "boots in 9".
                let may_end = may_be_in_a_name(last) || self.words[last].usage == Usage::Figure;
                if may_end && !cuts_a_name(last + 1) {
                    spans.push(self.text_of(&(start..last + 1)));
                }
                let is_second_gap = !may_be_in_a_name(last) && !may_be_in_a_name(last - 1);
                if self.words[last].ends_clause || is_place(last) || is_second_gap {
                    break;
                }
            }
        }
        // With nothing else to go by, a number may be a SKU.
        if self.likely_names().all(|name| name.kind == NameKind::Place) {
            let is_bare = |text: &&str| text.bytes().all(|byte| byte.is_ascii_digit());
            let numbers = self.quantities.iter().map(|it| &self.text[it.span.clone()]);
            spans.extend(numbers.filter(is_bare));
        }
        spans
    }

    /// Each word and pair of words that is neither a filler nor in the name of a thing or a group.
    pub fn phrases(&self) -> Vec<&str> {
        let is_free = |at: usize| {
            self.words.get(at).is_some_and(|word| word.usage != Usage::Filler)
                && self.name_at(at).is_none_or(|name| {
                    name.kind == NameKind::Place || name.certainty == Certainty::Possible
                })
        };
        let runs = (0..self.words.len()).flat_map(|start| [start..start + 1, start..start + 2]);
        runs.filter(|run| run.clone().all(is_free)).map(|run| self.text_of(&run)).collect()
    }

    /// Each short run of words that needs no escaping in a grammar. None for a long question.
    pub fn quotes(&self) -> Vec<&str> {
        let count = if self.words.len() > MOST_WORDS_QUOTED_FROM { 0 } else { self.words.len() };
        let runs =
            (0..count).flat_map(|start| (start + 1..=count).take(4).map(move |end| start..end));
        let is_plain =
            |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || " '-".contains(c));
        runs.map(|run| self.text_of(&run)).filter(is_plain).collect()
    }

    /// Mostly words that neither the examples nor the catalogue know, as in another language.
    pub fn is_foreign(&self) -> bool {
        let unknown = self.words.iter().filter(|word| word.usage == Usage::Unknown).count();
        self.likely_names().next().is_none() && unknown > 0 && unknown * 2 >= self.words.len()
    }
}
