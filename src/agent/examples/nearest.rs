//! The examples nearest to one question: which to show, and what they agree on.

use std::sync::Arc;

use super::{Entry, Meaning};
use crate::runs::{ExampleSource, ShownExample};

/// How many examples are weighed, and so the most that can be shown.
pub const MOST_WEIGHED: usize = 12;
/// An example's vote is its similarity to this power, so that near ones outweigh many far ones.
const VOTE_EXPONENT: i32 = 4;
/// An operator's example this near overrules the built-in ones that contradict it.
const OVERRULING_SIMILARITY: f64 = 0.5;
/// When the model thinks again, it sees no more than this many examples of one meaning.
const MOST_PER_MEANING: usize = 2;

#[derive(Clone)]
pub struct Near {
    pub entry: Arc<Entry>,
    pub meaning: Meaning,
    pub similarity: f64,
}

impl Near {
    pub fn record(&self) -> ShownExample {
        let Entry { question, source, tool, .. } = &*self.entry;
        let similarity = (self.similarity * 100.0).round() / 100.0;
        ShownExample { question: question.clone(), source: *source, tool: tool.clone(), similarity }
    }
}

/// Nearest first.
pub struct Nearest(Vec<Near>);

impl Nearest {
    pub fn of(ranked: impl Iterator<Item = Near>) -> Self {
        let mut all: Vec<_> = ranked.take(MOST_WEIGHED).collect();
        let overrules = |it: &&Near| {
            it.entry.source != ExampleSource::BuiltIn && it.similarity >= OVERRULING_SIMILARITY
        };
        if let Some(meaning) = all.first().filter(overrules).map(|it| it.meaning.clone()) {
            all.retain(|it| it.meaning == meaning);
        }
        Self(all)
    }

    pub fn retain(&mut self, keeps: impl Fn(&Entry) -> bool) {
        self.0.retain(|near| keeps(&near.entry));
    }

    /// The first examples to show. The nearest one of the meaning with the most votes comes first,
    /// so that a single stray example cannot lead.
    pub fn first(&self, count: usize) -> Vec<Near> {
        let leader = self.by_votes().first().map(|(near, _)| *near);
        let others = self.0.iter().filter(|near| leader.is_none_or(|it| !std::ptr::eq(it, *near)));
        leader.into_iter().chain(others).take(count).cloned().collect()
    }

    /// The nearest of several meanings, so that the model sees what it is choosing between.
    pub fn varied(&self, count: usize) -> Vec<Near> {
        let mut picked: Vec<Near> = Vec::new();
        for near in self.first(MOST_WEIGHED) {
            let alike = picked.iter().filter(|it| it.meaning == near.meaning).count();
            if picked.len() < count && alike < MOST_PER_MEANING {
                picked.push(near);
            }
        }
        picked
    }

    /// The share of the votes that go to a meaning. `None` where no example is related at all.
    pub fn agreement(&self, meaning: &Meaning) -> Option<f64> {
        self.share(|it| it == meaning)
    }

    pub fn share(&self, agrees: impl Fn(&Meaning) -> bool) -> Option<f64> {
        let vote = |near: &Near| near.similarity.powi(VOTE_EXPONENT);
        let all: f64 = self.0.iter().map(vote).sum();
        let agreeing: f64 = self.0.iter().filter(|it| agrees(&it.meaning)).map(vote).sum();
        (all > 0.0).then(|| (agreeing / all * 100.0).round().abs() / 100.0)
    }

    pub fn nearest_with(&self, meaning: &Meaning) -> Option<&Near> {
        self.0.iter().find(|near| near.meaning == *meaning)
    }

    /// The nearest example of each meaning with its share of the votes, the largest first.
    pub fn by_votes(&self) -> Vec<(&Near, f64)> {
        let leads = |near: &&Near| {
            self.nearest_with(&near.meaning).is_some_and(|first| std::ptr::eq(first, *near))
        };

        let mut ranked: Vec<_> = self
            .0
            .iter()
            .filter(leads)
            .map(|it| (it, self.agreement(&it.meaning).unwrap_or(0.0)))
            .collect();
        ranked.sort_by(|left, right| right.1.total_cmp(&left.1));
        ranked
    }
}
