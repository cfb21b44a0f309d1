//! Reads `config/examples.toml`, whose head explains the marks in its questions.

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Bank, Entry, Packed, Term};
use crate::agent::question::{Asked, Language};
use crate::agent::template;
use crate::runs::ExampleSource;
use crate::tool::{Certainty, Name, NameKind};

const FOLLOWED_BY: &str = " >> ";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    tool: String,
    follows: Option<String>,
    #[serde(default)]
    narrows: bool,
    insight: Map<String, Value>,
    arguments: Map<String, Value>,
    questions: String,
}

/// A question without its marks, and the bytes that each covered.
#[derive(Default)]
struct Marked {
    text: String,
    cue: Range<usize>,
    names: Vec<(NameKind, Range<usize>)>,
    /// Where the name of the place that things go to starts.
    destination_start: Option<usize>,
    number_start: Option<usize>,
}

pub fn read(text: &str, language: &Language) -> Result<Vec<Entry>, String> {
    let file: File = toml::from_str(text).map_err(|error| error.to_string())?;
    let lines = file.groups.iter().flat_map(|it| it.questions.lines().map(move |line| (it, line)));
    let no_examples = Bank::default();
    Ok(lines.map(|(group, line)| entry(group, line, language, &no_examples)).collect())
}

fn entry(group: &Group, line: &str, language: &Language, bank: &Bank) -> Entry {
    let (earlier, question) = line.split_once(FOLLOWED_BY).unwrap_or(("", line));
    let (earlier, marked) = (unmark(earlier), unmark(question));
    let number = |of: &Marked| -> Option<Value> {
        let start = of.number_start?;
        let quantities = Asked::new(&of.text, language, bank).quantities;
        let quantity = quantities.iter().find(|it| it.span.contains(&start))?;
        quantity.values.first()?.to_string().parse().ok()
    };
    let mut asked = Asked::new(&marked.text, language, bank);
    let name = |(kind, bytes): &(NameKind, Range<usize>)| Name {
        words: asked.words_in(bytes),
        kind: *kind,
        certainty: Certainty::Sure,
    };
    asked.set_names(marked.names.iter().map(name).collect());

    let names = |kind| {
        Some(marked.names_of(kind)).filter(|it| !it.is_empty()).unwrap_or(earlier.names_of(kind))
    };
    let slot = |slot: &str| -> Option<Value> {
        let first = |kind| names(kind).first().map(|name| Value::from(*name));
        match slot {
            "cue" => Some(marked.text[marked.cue.clone()].into()),
            "product" => first(NameKind::Thing),
            "group" => first(NameKind::Group).or_else(|| first(NameKind::Thing)),
            "place" => first(NameKind::Place),
            "others" => Some(names(NameKind::Thing).get(1..)?.into()),
            "to" => marked.destination().or(earlier.destination()).map(Value::from),
            "number" => number(&marked).or_else(|| number(&earlier)),
            _ => None,
        }
    };
    let filled = |fields: &Map<String, Value>| -> Map<String, Value> {
        fields
            .iter()
            .filter_map(|(name, value)| Some((name.clone(), fill(value, &slot)?)))
            .collect()
    };
    let cue = &asked.words[asked.words_in(&marked.cue)];
    Entry {
        question: marked.text.clone(),
        after: (!earlier.text.is_empty()).then(|| [earlier.text.clone(), String::new()]),
        tool: group.tool.clone(),
        arguments: filled(&group.arguments),
        insight: Packed::from(filled(&group.insight)),
        then: None,
        source: ExampleSource::BuiltIn,
        wording: asked.wording(),
        cue: cue.iter().map(|word| Term::Word(word.key.clone())).collect(),
        follows: group.follows.clone(),
        narrows: group.narrows,
    }
}

/// A text that is one slot takes that slot's type. What lacks its slot is left out.
fn fill(value: &Value, slot: &dyn Fn(&str) -> Option<Value>) -> Option<Value> {
    let as_text =
        |name: &str| slot(name).map(|it| it.as_str().map_or(it.to_string(), str::to_owned));
    match value {
        Value::Array(items) => Some(items.iter().filter_map(|item| fill(item, slot)).collect()),
        Value::String(text) => match text.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
            Some(name) if !name.contains('{') => slot(name),
            _ => template::fill(text, &as_text).map(Value::from),
        },
        other => Some(other.clone()),
    }
}

fn unmark(line: &str) -> Marked {
    let mut marked = Marked::default();
    let (mut name_start, mut cue_start) = (0, None);
    for c in line.chars() {
        let here = marked.text.len();
        match c {
            '[' | '{' | '<' => name_start = here,
            ']' => marked.names.push((NameKind::Thing, name_start..here)),
            '}' => marked.names.push((NameKind::Group, name_start..here)),
            '>' => marked.names.push((NameKind::Place, name_start..here)),
            '*' => marked.cue = *cue_start.get_or_insert(here)..here,
            '^' => marked.destination_start = Some(here),
            '#' => marked.number_start = Some(here),
            _ => marked.text.push(c),
        }
    }
    marked
}

impl Marked {
    fn names_of(&self, kind: NameKind) -> Vec<&str> {
        let fitting = self.names.iter().filter(|(its_kind, bytes)| {
            *its_kind == kind && Some(bytes.start) != self.destination_start
        });
        fitting.map(|(_, bytes)| &self.text[bytes.clone()]).collect()
    }

    fn destination(&self) -> Option<&str> {
        let name = self.names.iter().find(|(_, bytes)| Some(bytes.start) == self.destination_start);
        name.map(|(_, bytes)| &self.text[bytes.clone()])
    }
}
