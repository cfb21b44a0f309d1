//! The word lists that questions are read with. `config/language.toml` explains each.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::text;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    pub fillers: WordList,
    pub everyday_words: WordList,
    pub list_words: WordList,
    pub negations: WordList,
    pub money_words: WordList,
    pub hundredths: WordList,
    pub towards: WordList,
    pub away_from: WordList,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct WordList {
    written: String,
    keys: HashSet<String>,
}

impl WordList {
    /// `key` is folded and stemmed.
    pub fn has(&self, key: &str) -> bool {
        self.keys.contains(key)
    }
}

impl From<String> for WordList {
    fn from(written: String) -> Self {
        Self { keys: text::words(&written).into_iter().collect(), written }
    }
}

impl From<WordList> for String {
    fn from(list: WordList) -> Self {
        list.written
    }
}
