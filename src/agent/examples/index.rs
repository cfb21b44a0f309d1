//! How alike two questions are worded: the cosine of their words, word pairs and pieces of words.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::nearest::MOST_WEIGHED;
use super::{Entry, Meaning, Near, Nearest, Term};
use crate::agent::arguments::ArgumentKinds;
use crate::runs::ExampleSource;

/// The weights of a question's features, where a plain word has 1.
const CUE_WEIGHT: f32 = 1.4;
const STAND_IN_WEIGHT: f32 = 1.5;
const PAIR_WEIGHT: f32 = 0.6;
/// Shared among a word's pieces, which let a typo or another form of it match.
const PIECES_WEIGHT: f32 = 0.6;
const PIECE_LENGTH: usize = 4;
/// A feature that no example has makes the question less like all of them, but may be mere chatter.
const UNSEEN_WEIGHT: f32 = 0.3;
/// How far an example's likeness rests on all the examples of its meaning, rather than on itself.
const SHARE_OF_MEANING: f32 = 0.3;

/// Factors on an example's likeness.
const FITTING_FOLLOW_UP: f32 = 1.2;
const OTHER_FOLLOW_UP: f32 = 0.6;
const OTHER_CHOICES: f32 = 0.7;
const NAME_ON_ONE_SIDE: f32 = 0.75;
/// An operator's example is there because the built-in ones fell short.
const OPERATOR_EXAMPLE: f32 = 1.3;

/// Sorted maps fix the order of sums, so that rounding never changes which examples a question gets.
type Features = BTreeMap<u64, f32>;

pub struct Index {
    entries: Vec<Arc<Entry>>,
    /// For each entry, its place in `meanings`.
    meaning_of: Vec<usize>,
    traits: Vec<Traits>,
    meanings: Vec<Meaning>,
    meaning_lengths: Vec<f32>,
    features: BTreeMap<u64, Feature>,
}

/// What ranking asks of every entry, kept together so that it need not visit each one.
struct Traits {
    is_follow_up: bool,
    narrows: bool,
    has_name: bool,
    source: ExampleSource,
}

impl Traits {
    fn of(entry: &Entry) -> Self {
        let has_name = entry.wording.iter().any(|it| matches!(it, Term::Thing | Term::Group));
        Self {
            is_follow_up: entry.after.is_some(),
            narrows: entry.narrows,
            has_name,
            source: entry.source,
        }
    }
}

#[derive(Default)]
struct Feature {
    weight: f32,
    /// Its share in each entry that has it.
    entries: Vec<(u32, f32)>,
}

impl Index {
    pub fn new(entries: Vec<Arc<Entry>>, kinds: &ArgumentKinds) -> Self {
        let (mut meanings, mut meaning_of) = (Vec::new(), Vec::new());
        let mut features: BTreeMap<u64, Feature> = BTreeMap::new();
        for (number, entry) in (0..).zip(&entries) {
            let meaning = Meaning::of(&entry.tool, &entry.arguments, kinds);
            meaning_of.push(meanings.iter().position(|it| *it == meaning).unwrap_or_else(|| {
                meanings.push(meaning);
                meanings.len() - 1
            }));
            for (key, share) in features_of(&entry.wording, &entry.cue) {
                features.entry(key).or_default().entries.push((number, share));
            }
        }
        let mut lengths = vec![0.0; entries.len()];
        for feature in features.values_mut() {
            feature.weight = weight(&feature.entries, &entries);
            for (number, share) in &mut feature.entries {
                *share *= feature.weight;
                lengths[*number as usize] += *share * *share;
            }
        }
        for (number, share) in features.values_mut().flat_map(|feature| &mut feature.entries) {
            *share /= f32::sqrt(lengths[*number as usize]);
        }
        let traits = entries.iter().map(|entry| Traits::of(entry)).collect();
        let mut index =
            Self { entries, meaning_of, traits, meanings, features, meaning_lengths: Vec::new() };
        index.meaning_lengths = index.lengths_of_meanings();
        index
    }

    /// The length of the sum of each meaning's examples.
    fn lengths_of_meanings(&self) -> Vec<f32> {
        let (mut squares, mut sums) =
            (vec![0.0; self.meanings.len()], vec![0.0; self.meanings.len()]);
        for feature in self.features.values() {
            let meanings =
                || feature.entries.iter().map(|it| (self.meaning_of[it.0 as usize], it.1));
            meanings().for_each(|(meaning, share)| sums[meaning] += share);
            for (meaning, _) in meanings() {
                squares[meaning] += f32::powi(std::mem::take(&mut sums[meaning]), 2);
            }
        }
        squares.into_iter().map(f32::sqrt).collect()
    }

    /// `previous` is what the question before was taken to mean. `may_name` is whether
    /// anything in the conversation could be a name.
    pub fn nearest(&self, wording: &[Term], previous: Option<&Meaning>, may_name: bool) -> Nearest {
        let cosines = self.cosines(wording);
        let mut of_meaning = vec![0.0; self.meanings.len()];
        for (cosine, &meaning) in cosines.iter().zip(&self.meaning_of) {
            of_meaning[meaning] += cosine / self.meaning_lengths[meaning].max(f32::EPSILON);
        }
        let names_a_thing = wording.contains(&Term::Thing);
        let likeness = |(number, cosine): (usize, &f32)| {
            let Traits { is_follow_up, narrows, has_name, source } = self.traits[number];
            let mut factor = 1.0;
            if is_follow_up {
                let (tool, follows) = (&previous?.tool, &self.entries[number].follows);
                let fits = follows.as_ref().is_none_or(|it| it == tool);
                factor = if fits { FITTING_FOLLOW_UP } else { OTHER_FOLLOW_UP };
            }
            // This follow-up would teach other choices than the last call's, so it ranks lower.
            if narrows && previous != Some(&self.meanings[self.meaning_of[number]]) {
                factor *= OTHER_CHOICES;
            }
            if has_name && !may_name || !has_name && names_a_thing {
                factor *= NAME_ON_ONE_SIDE;
            }
            let likeness = match source {
                ExampleSource::BuiltIn => {
                    let shared = of_meaning[self.meaning_of[number]];
                    cosine * (shared / cosine).powf(SHARE_OF_MEANING)
                }
                ExampleSource::Config | ExampleSource::Feedback => cosine * OPERATOR_EXAMPLE,
            };
            Some((number, likeness * factor))
        };
        let related = cosines.iter().enumerate().filter(|(_, cosine)| **cosine > 0.0);
        let mut ranked: Vec<_> = related.filter_map(likeness).collect();
        // Of two equal examples the first wins, which is the later mark.
        let order = |left: &(usize, f32), right: &(usize, f32)| {
            right.1.total_cmp(&left.1).then(left.0.cmp(&right.0))
        };
        if ranked.len() > MOST_WEIGHED {
            ranked.select_nth_unstable_by(MOST_WEIGHED, order);
            ranked.truncate(MOST_WEIGHED);
        }
        ranked.sort_by(order);
        Nearest::of(ranked.into_iter().map(|(number, likeness)| {
            let entry = Arc::clone(&self.entries[number]);
            let kept = previous.filter(|it| entry.narrows && it.tool == entry.tool);
            let meaning = kept.unwrap_or(&self.meanings[self.meaning_of[number]]).clone();
            Near { entry, meaning, similarity: f64::from(likeness.min(1.0)) }
        }))
    }

    fn cosines(&self, wording: &[Term]) -> Vec<f32> {
        let unseen = UNSEEN_WEIGHT * rarity(1, self.entries.len());
        let (mut products, mut length) = (vec![0.0; self.entries.len()], f32::EPSILON);
        for (key, share) in features_of(wording, &[]) {
            let feature = self.features.get(&key);
            let weighed = share * feature.map_or(unseen, |feature| feature.weight);
            length += weighed * weighed;
            for (number, theirs) in feature.iter().flat_map(|feature| &feature.entries) {
                products[*number as usize] += weighed * theirs;
            }
        }
        products.into_iter().map(|product| product / length.sqrt()).collect()
    }
}

fn rarity(examples: usize, of: usize) -> f32 {
    (1.0 + of as f32 / examples as f32).ln()
}

/// A feature tells more the rarer it is, and the more its examples agree on a tool.
fn weight(having: &[(u32, f32)], entries: &[Arc<Entry>]) -> f32 {
    let mut tools: Vec<_> = having.iter().map(|it| entries[it.0 as usize].tool.as_str()).collect();
    tools.sort_unstable();
    let agreeing_pairs: usize = tools.chunk_by(|a, b| a == b).map(|same| same.len().pow(2)).sum();
    let agreement = (agreeing_pairs as f32 + 0.5) / (tools.len().pow(2) as f32 + 1.0);
    rarity(having.len(), entries.len()) * agreement.sqrt()
}

fn features_of(wording: &[Term], cue: &[Term]) -> Features {
    let mut features = Features::default();
    let mut add = |key: u64, share: f32| {
        let kept = features.entry(key).or_default();
        *kept = kept.max(share);
    };
    let stress = |term: Option<&Term>| {
        if term.is_some_and(|it| cue.contains(it)) { CUE_WEIGHT } else { 1.0 }
    };
    for term in wording {
        let Term::Word(word) = term else {
            add(hash(term), STAND_IN_WEIGHT * stress(Some(term)));
            continue;
        };
        add(hash(term), stress(Some(term)));
        let letters = format!(" {word} ");
        let pieces = letters.as_bytes().windows(PIECE_LENGTH);
        let share = PIECES_WEIGHT * stress(Some(term)) / (pieces.len() as f32).sqrt();
        pieces.for_each(|piece| add(hash(piece), share));
    }
    // In word pairs, a supplier counts as a product. `None` is the question's start or end.
    let general = wording.iter().map(|it| Some(if *it == Term::Group { &Term::Thing } else { it }));
    let terms: Vec<_> = [None].into_iter().chain(general).chain([None]).collect();
    for pair in terms.windows(2) {
        add(hash(pair), PAIR_WEIGHT * stress(pair[0]).min(stress(pair[1])));
    }
    features
}

fn hash(feature: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    feature.hash(&mut hasher);
    hasher.finish()
}
