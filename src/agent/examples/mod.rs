//! The bank of worked examples, and which of them are nearest to a question.

mod built_in;
mod index;
mod lesson;
mod nearest;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use built_in::read as read_built_in;
pub use lesson::from_guides;
pub use nearest::{MOST_WEIGHED, Near, Nearest};

use super::arguments::ArgumentKinds;
use crate::runs::{Decision, ExampleSource};
use crate::tool::ToolSpec;
use index::Index;

/// A word of a question, or what stands in for a name or a number.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Term {
    Thing,
    Group,
    Place,
    Number,
    Money,
    Word(String),
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub question: String,
    /// An earlier question and its answer, which may be empty.
    pub after: Option<[String; 2]>,
    pub tool: String,
    pub arguments: Map<String, Value>,
    /// The insight's fields, the reason first, and `moreLookups` where it is true.
    pub insight: Packed,
    /// The tool's result and the answer written from it.
    pub then: Option<[String; 2]>,
    pub source: ExampleSource,
    pub wording: Vec<Term>,
    /// The words that decide the call.
    pub cue: Vec<Term>,
    /// For a follow-up that only makes sense after one tool.
    pub follows: Option<String>,
    /// It keeps the choices of the call before it, such as a list's status, whatever they were.
    pub narrows: bool,
}

/// An object kept as its JSON. As maps, the bank's insights take megabytes, and few are ever shown.
#[derive(Debug, Clone)]
pub struct Packed(Box<str>);

impl Packed {
    pub fn fields(&self) -> Map<String, Value> {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

impl From<Map<String, Value>> for Packed {
    fn from(fields: Map<String, Value>) -> Self {
        Self(Value::from(fields).to_string().into())
    }
}

/// What a call means apart from its names and numbers: the tool, and choices such as a status.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Meaning {
    pub tool: String,
    choices: String,
}

impl Meaning {
    pub fn of(tool: &str, arguments: &Map<String, Value>, kinds: &ArgumentKinds) -> Self {
        let choices = arguments.iter().filter(|(name, _)| kinds.of(name).is_none());
        let mut choices: Vec<_> = choices.map(|(name, value)| format!("{name}={value}")).collect();
        choices.sort();
        Self { tool: tool.to_owned(), choices: choices.join(" ") }
    }

    pub fn of_call(call: &Decision, kinds: &ArgumentKinds) -> Self {
        Self::of(&call.tool, call.arguments.as_object().unwrap_or(&Map::new()), kinds)
    }
}

/// The examples that ask `questions`. Several may ask the same, so each is taken only once.
pub fn that_ask(entries: &[Entry], questions: &[String]) -> Result<Vec<Entry>, String> {
    let mut untaken: Vec<_> = entries.iter().collect();
    let take = |question: &String| {
        let at = untaken.iter().position(|entry| entry.question == *question);
        let unknown = || format!("examples.fixed: no example asks {question:?}.");
        at.map(|at| untaken.remove(at).clone()).ok_or_else(unknown)
    };
    questions.iter().map(take).collect()
}

/// Each tool's first example, then each one's second, so that no tool is favoured by coming last.
pub fn in_turn<'a>(entries: &[Entry], tools: impl Iterator<Item = &'a ToolSpec>) -> Vec<Entry> {
    let of = |tool: &'a ToolSpec| entries.iter().filter(|it| it.tool == tool.name).enumerate();
    let mut numbered: Vec<_> = tools.flat_map(of).collect();
    numbered.sort_by_key(|(number, _)| *number);
    numbered.into_iter().map(|(_, entry)| entry.clone()).collect()
}

#[derive(Default)]
pub struct Bank {
    /// The built-in examples and the config's.
    standing: Vec<Arc<Entry>>,
    examples_by_word: HashMap<String, usize>,
    kinds: ArgumentKinds,
    learned: Mutex<Learned>,
}

#[derive(Default)]
struct Learned {
    entries: Vec<Arc<Entry>>,
    /// Of all the examples. It is built by the first question after a change.
    index: Option<Arc<Index>>,
}

impl Bank {
    pub fn new(entries: Vec<Entry>, kinds: ArgumentKinds) -> Self {
        let mut examples_by_word = HashMap::new();
        for term in entries.iter().flat_map(|entry| HashSet::<&Term>::from_iter(&entry.wording)) {
            if let Term::Word(word) = term {
                *examples_by_word.entry(word.clone()).or_insert(0) += 1;
            }
        }
        let standing = entries.into_iter().map(Arc::new).collect();
        Self { standing, examples_by_word, kinds, learned: Mutex::default() }
    }

    pub fn standing(&self) -> impl Iterator<Item = &Entry> {
        self.standing.iter().map(|entry| &**entry)
    }

    /// How many of the standing examples ask with this word.
    pub fn examples_with(&self, word: &str) -> usize {
        self.examples_by_word.get(word).copied().unwrap_or(0)
    }

    /// Replaces the examples that came from marked runs.
    pub fn set_learned(&self, entries: impl Iterator<Item = Entry>) {
        let learned = Learned { entries: entries.map(Arc::new).collect(), index: None };
        *self.learned.lock().unwrap_or_else(PoisonError::into_inner) = learned;
    }

    pub fn index(&self) -> Arc<Index> {
        let mut learned = self.learned.lock().unwrap_or_else(PoisonError::into_inner);
        let Learned { entries, index } = &mut *learned;
        let all = || entries.iter().chain(&self.standing).cloned().collect();
        Arc::clone(index.get_or_insert_with(|| Arc::new(Index::new(all(), &self.kinds))))
    }
}
