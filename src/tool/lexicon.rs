//! How the agent learns which words name a domain's things, without knowing the domain.

use std::ops::Range;

use async_trait::async_trait;

use super::ToolError;

#[async_trait]
pub trait Lexicon: Send + Sync {
    /// The names among a question's words, and the places that it or the `earlier` ones may mean.
    async fn read(&self, words: &[Word], earlier: &str) -> Result<Named, ToolError>;

    /// Whether `name` finds a thing that one of `said` finds too.
    async fn finds_the_same(&self, name: &str, said: &[String]) -> Result<bool, ToolError>;
}

/// A word of a question.
#[derive(Debug, Clone)]
pub struct Word {
    /// As typed, without the punctuation around it.
    pub text: String,
    /// Folded and stemmed, so that spellings meet.
    pub key: String,
    pub usage: Usage,
    /// A comma or a stop follows, which no name runs past.
    pub ends_clause: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// It never starts or ends a name: "the", "please".
    Filler,
    /// Many examples ask with it: "order", "low".
    Common,
    /// One or two do.
    Rare,
    /// It has a digit.
    Figure,
    Unknown,
}

#[derive(Debug, Default)]
pub struct Named {
    /// In the order of their words, and never overlapping.
    pub names: Vec<Name>,
    /// `None` where a place may be meant that the domain does not have.
    pub places: Option<Places>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    pub words: Range<usize>,
    pub kind: NameKind,
    pub certainty: Certainty,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Thing,
    /// What things belong to, such as a supplier or a category.
    Group,
    Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Questions are asked with the same word: "date", where dates are sold.
    Possible,
    /// Misspelled, or part of a place's name.
    Likely,
    Sure,
}

/// The values that a conversation leaves for a place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Places {
    pub values: Vec<String>,
    /// The question spells one out, so the model may not pass the argument over.
    pub is_certain: bool,
}
