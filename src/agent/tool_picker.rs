//! Which of the MCP servers' tools a question is offered. A small model cannot choose among dozens.

use std::collections::{HashMap, HashSet};

use super::question::WordList;
use crate::text;
use crate::tool::{ToolSpec, schema};

/// A word of a tool's name or examples counts this many times one of its description.
const IN_NAME: f64 = 2.5;
/// How fast a word's weight falls as a tool's text grows, so that the wordiest does not always win.
const LENGTH_PENALTY: f64 = 0.3;

pub struct ToolPicker {
    /// Each foreign tool, with the weight of each of its words.
    tools: Vec<(String, HashMap<String, f64>)>,
    name_words: HashSet<String>,
    most: usize,
}

impl ToolPicker {
    pub fn new<'a>(
        specs: impl Iterator<Item = &'a ToolSpec>,
        most: usize,
        fillers: &WordList,
    ) -> Self {
        let foreign: Vec<_> = specs.filter(|spec| spec.is_foreign()).collect();
        let mut tools: Vec<_> = foreign.iter().map(|it| (it.name.clone(), words_of(it))).collect();
        tools.iter_mut().for_each(|(_, words)| words.retain(|word, _| !fillers.has(word)));
        let mut tools_with: HashMap<String, f64> = HashMap::new();
        for word in tools.iter().flat_map(|(_, words)| words.keys()) {
            *tools_with.entry(word.clone()).or_default() += 1.0;
        }
        for (_, words) in &mut tools {
            let length = (words.len() as f64).powf(LENGTH_PENALTY);
            for (word, weight) in words {
                *weight *= ((1.0 + foreign.len() as f64) / tools_with[word]).ln() / length;
            }
        }
        let name_words = foreign.iter().flat_map(|spec| name_words(&spec.name));
        let name_words = name_words.filter(|word| !fillers.has(word)).collect();
        Self { tools, name_words, most }
    }

    fn offers_all(&self) -> bool {
        self.tools.len() <= self.most
    }

    /// Whether every question is offered the tool, so that it belongs in the shared prompt.
    pub fn always_offers(&self, spec: &ToolSpec) -> bool {
        !spec.is_foreign() || self.offers_all()
    }

    /// Whether the question has a word of a foreign tool's name.
    pub fn has_a_tool_for(&self, question: &str) -> bool {
        !self.tools.is_empty()
            && text::words(question).iter().any(|it| self.name_words.contains(it))
    }

    /// The further tools to offer, nearest first. Those that are `wanted` lead.
    pub fn pick(&self, question: &str, wanted: &[&str]) -> Vec<String> {
        if self.offers_all() {
            return Vec::new();
        }
        let mut asked = text::words(question);
        asked.sort();
        asked.dedup();
        let score = |(name, words): &(String, HashMap<String, f64>)| -> (bool, f64) {
            let shared = asked.iter().filter_map(|word| words.get(word));
            (wanted.contains(&name.as_str()), shared.fold(0.0, |sum, weight| sum + weight))
        };
        let mut ranked: Vec<_> = self.tools.iter().map(|tool| (score(tool), &tool.0)).collect();
        ranked
            .sort_by(|(left, _), (right, _)| right.0.cmp(&left.0).then(right.1.total_cmp(&left.1)));
        ranked.into_iter().take(self.most).map(|(_, name)| name.clone()).collect()
    }
}

fn words_of(spec: &ToolSpec) -> HashMap<String, f64> {
    let arguments = schema::properties(&spec.schema).flat_map(|(name, property)| {
        let described = text::words(property["description"].as_str().unwrap_or_default());
        name_words(name).into_iter().chain(described)
    });
    let described = text::words(&spec.guide.description).into_iter().chain(arguments);
    let examples = spec.guide.examples.iter().flat_map(|example| text::words(&example.question));
    let telling = name_words(&spec.name).into_iter().chain(examples);
    described.map(|word| (word, 1.0)).chain(telling.map(|word| (word, IN_NAME))).collect()
}

/// The words of `get_current_time`, and of `getCurrentTime`.
fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    text::words(&spaced)
}
