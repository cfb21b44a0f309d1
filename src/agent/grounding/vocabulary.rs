//! The domain's words, from the config. `config/grounding.toml` explains each key.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::tokens::phrase;

type Phrase = Vec<String>;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroundingSettings {
    common_words: String,
    inquiry_words: String,
    relative_dates: Vec<String>,
    weak_cues: Vec<String>,
    cues: BTreeMap<String, Vec<String>>,
    labels: BTreeMap<String, LabelSettings>,
}

impl GroundingSettings {
    /// Only what holds for any domain.
    pub fn without_domain(self) -> Self {
        Self { cues: BTreeMap::new(), labels: BTreeMap::new(), ..self }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LabelSettings {
    pub kind: String,
    phrases: Vec<String>,
    pub opener: Option<String>,
    #[serde(default)]
    pub implied_by: Vec<String>,
    #[serde(default)]
    pub follows_quantities: bool,
}

pub struct Label {
    pub name: String,
    pub phrases: Vec<Phrase>,
    pub settings: LabelSettings,
}

pub struct Vocabulary {
    pub common_words: HashSet<String>,
    pub inquiry_words: HashSet<String>,
    pub relative_dates: Vec<Phrase>,
    /// For each kind of figure, the phrases that announce it.
    pub cues: BTreeMap<String, Vec<Phrase>>,
    pub weak_cues: Vec<Phrase>,
    pub labels: Vec<Label>,
}

impl Vocabulary {
    pub fn new(settings: &GroundingSettings) -> Self {
        let phrases = |texts: &[String]| -> Vec<Phrase> {
            texts.iter().map(|text| phrase(text)).filter(|keys| !keys.is_empty()).collect()
        };
        let label = |(name, label): (&String, &LabelSettings)| Label {
            name: name.clone(),
            phrases: phrases(&label.phrases),
            settings: label.clone(),
        };
        let labels: Vec<Label> = settings.labels.iter().map(label).collect();
        let cues: BTreeMap<_, _> =
            settings.cues.iter().map(|(kind, cues)| (kind.clone(), phrases(cues))).collect();
        let inquiry_words: HashSet<_> = phrase(&settings.inquiry_words).into_iter().collect();
        let mut common_words: HashSet<_> = phrase(&settings.common_words).into_iter().collect();
        let domain_phrases =
            cues.values().chain(labels.iter().map(|label| &label.phrases)).flatten();
        common_words.extend(domain_phrases.flatten().chain(&inquiry_words).cloned());
        Self {
            common_words,
            inquiry_words,
            relative_dates: phrases(&settings.relative_dates),
            weak_cues: phrases(&settings.weak_cues),
            cues,
            labels,
        }
    }

    pub fn is_label(&self, name: &str) -> bool {
        self.labels.iter().any(|label| label.name == name)
    }
}
