//! The phrases that the check understands, from the config. `config/grounding.toml` explains each key.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::tokens::{Token, phrase};
use crate::tool::Fact;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroundingSettings {
    common_words: String,
    inquiry_words: String,
    relative_dates: Vec<String>,
    roles: BTreeMap<Role, String>,
    domain_roles: BTreeMap<Role, String>,
    weak_cues: Vec<String>,
    usual_kinds: Vec<String>,
    parts: Vec<String>,
    kinds_without_figure: Vec<String>,
    units: BTreeMap<String, String>,
    cues: BTreeMap<String, Vec<String>>,
    labels: BTreeMap<String, Label>,
}

impl GroundingSettings {
    /// Only what holds for any domain.
    pub fn without_domain(self) -> Self {
        let Self { common_words, inquiry_words, relative_dates, roles, .. } = self;
        Self { common_words, inquiry_words, relative_dates, roles, ..Self::default() }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Label {
    pub kind: String,
    phrases: Vec<String>,
    pub opener: Option<String>,
    #[serde(default)]
    pub implied_by: Vec<String>,
    #[serde(default)]
    pub denied_by: Vec<String>,
    #[serde(default)]
    pub follows_quantities: bool,
}

/// What a phrase does in a sentence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A cue or a label, which a fact must bear out.
    #[default]
    #[serde(skip)]
    Claim,
    /// A cue that counts only where a figure has no other.
    #[serde(skip)]
    WeakCue,
    #[serde(skip)]
    RelativeDate,
    Filler,
    Greeting,
    Negation,
    Joiner,
    Pronoun,
    Inquiry,
    Asking,
    Only,
    Part,
    Per,
    Below,
    Above,
    AtMost,
    AtLeast,
}

impl Role {
    pub fn compares(self) -> bool {
        matches!(self, Self::Below | Self::Above | Self::AtMost | Self::AtLeast)
    }
}

#[derive(Debug, Default)]
pub struct Phrase {
    pub keys: Vec<String>,
    pub role: Role,
    /// The kinds of figure that it announces.
    pub kinds: Vec<String>,
    /// The labels that it spells.
    pub labels: Vec<String>,
}

impl Phrase {
    pub fn means(&self, sense: &str) -> bool {
        self.kinds.iter().chain(&self.labels).any(|it| it == sense)
    }
}

pub struct Vocabulary {
    /// By their first word, the longest first.
    phrases: HashMap<String, Vec<Arc<Phrase>>>,
    pub inquiry_words: HashSet<String>,
    pub usual_kinds: Vec<String>,
    pub parts: Vec<String>,
    pub kinds_without_figure: Vec<String>,
    /// For each kind that has a unit of its own, the spellings of that unit.
    pub units: BTreeMap<String, Vec<String>>,
    pub labels: BTreeMap<String, Label>,
    without_domain: Option<Box<Self>>,
}

impl Vocabulary {
    pub fn new(settings: &GroundingSettings) -> Self {
        let general = Self::of(&settings.clone().without_domain());
        Self { without_domain: Some(Box::new(general)), ..Self::of(settings) }
    }

    fn of(settings: &GroundingSettings) -> Self {
        let mut all = BTreeMap::<Vec<String>, Phrase>::new();
        for (kind, cues) in &settings.cues {
            cues.iter()
                .for_each(|cue| all.entry(phrase(cue)).or_default().kinds.push(kind.clone()));
        }
        for (name, label) in &settings.labels {
            for text in &label.phrases {
                all.entry(phrase(text)).or_default().labels.push(name.clone());
            }
        }
        let mut set = |text: &str, role| all.entry(phrase(text)).or_default().role = role;
        settings.common_words.split_whitespace().for_each(|word| set(word, Role::Filler));
        settings.relative_dates.iter().for_each(|date| set(date, Role::RelativeDate));
        for (role, list) in settings.roles.iter().chain(&settings.domain_roles) {
            list.split(',').for_each(|text| set(text, *role));
        }
        settings.weak_cues.iter().for_each(|cue| set(cue, Role::WeakCue));

        let mut phrases = HashMap::<_, Vec<_>>::new();
        // In reverse order, a phrase comes before any that it starts with.
        for (keys, meaning) in all.into_iter().rev().filter(|(keys, _)| !keys.is_empty()) {
            phrases.entry(keys[0].clone()).or_default().push(Arc::new(Phrase { keys, ..meaning }));
        }
        let spellings = |words: &str| words.split_whitespace().map(crate::text::stem).collect();
        Self {
            phrases,
            inquiry_words: phrase(&settings.inquiry_words).into_iter().collect(),
            parts: settings.parts.clone(),
            usual_kinds: settings.usual_kinds.clone(),
            kinds_without_figure: settings.kinds_without_figure.clone(),
            units: settings.units.iter().map(|(kind, it)| (kind.clone(), spellings(it))).collect(),
            labels: settings.labels.clone(),
            without_domain: None,
        }
    }

    /// Whether things are counted in this unit, as in "3 items".
    pub fn is_counted_in(&self, unit: &str) -> bool {
        self.units.get(Fact::COUNT).is_some_and(|spellings| spellings.iter().any(|it| it == unit))
    }

    /// The vocabulary for results that give no facts.
    pub fn general(&self) -> &Self {
        self.without_domain.as_deref().unwrap_or(self)
    }

    /// The longest phrase that `tokens` start with. A denial does not take the first word of a
    /// longer phrase: "not sold out" is not "not sold".
    pub fn phrase_at(&self, tokens: &[Token]) -> Option<&Arc<Phrase>> {
        let shortest = self.starting(tokens).last()?;
        self.starting(tokens).find(|it| {
            let last = it.keys.len() - 1;
            let splits = || self.starting(&tokens[last..]).any(|next| next.keys.len() > 1);
            shortest.role != Role::Negation || last == 0 || !splits()
        })
    }

    fn starting<'v>(&'v self, tokens: &[Token]) -> impl Iterator<Item = &'v Arc<Phrase>> {
        let candidates = tokens.first().and_then(|token| self.phrases.get(&token.key));
        candidates.into_iter().flatten().filter(move |it| {
            it.keys.iter().eq(tokens.iter().take(it.keys.len()).map(|token| &token.key))
        })
    }
}
