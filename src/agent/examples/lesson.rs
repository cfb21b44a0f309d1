//! The examples that operators add: in the config, and by marking a run.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Bank, Entry, Term};
use crate::agent::arguments::{ArgumentKind, ArgumentKinds};
use crate::agent::question::{Asked, Language};
use crate::agent::{Agent, template};
use crate::explain::{Augmenter, MORE_LOOKUPS};
use crate::runs::{ExampleSource, Run};
use crate::text::{self, shorten};
use crate::tool::{Certainty, Example, Name, NameKind};

/// Keeps a marked question from lengthening the prompt.
const LONGEST_QUESTION: usize = 200;
const LONGEST_CUE: usize = 60;
const LONGEST_ARGUMENTS: usize = 500;

/// What a marked run teaches. It is stored, so a new field needs a default.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lesson {
    question: String,
    /// The question before it, where the arguments come from there.
    earlier: Option<String>,
    /// As it was read against the catalogue of its day.
    wording: Vec<Term>,
    tool: String,
    arguments: Map<String, Value>,
    /// What the model chose, where that was another tool.
    mistaken_tool: Option<String>,
}

impl Agent {
    /// The error says why the tool would not take these arguments.
    pub(crate) async fn lesson(
        &self,
        run: &Run,
        history: &[Run],
        tool: &str,
        arguments: &Map<String, Value>,
    ) -> Result<Lesson, String> {
        if Value::from(arguments.clone()).to_string().len() > LONGEST_ARGUMENTS {
            return Err(format!("They are over {LONGEST_ARGUMENTS} bytes."));
        }
        let arguments = self.augmenter.conform_arguments(tool, arguments.clone())?;
        let conversation = self.read_conversation(&run.query, history).await;
        let has = |text: &str, name: &str| {
            let said = text::words(text);
            text::words(name).iter().any(|word| said.contains(word))
        };
        let is_from_earlier = |name: &str| {
            !has(&run.query, name)
                && history.iter().any(|it| has(&it.query, name) || has(&it.response, name))
        };
        let is_follow_up = self.kinds.names(&arguments).iter().any(|it| is_from_earlier(it.1));
        let short = |question: &str| shorten(question, LONGEST_QUESTION).into_owned();
        Ok(Lesson {
            question: short(&run.query),
            earlier: history.last().filter(|_| is_follow_up).map(|earlier| short(&earlier.query)),
            wording: conversation.asked.wording(),
            tool: tool.to_owned(),
            arguments,
            mistaken_tool: run.accepted().next().map(|it| it.tool.clone()).filter(|it| it != tool),
        })
    }

    /// Replaces what marked runs have taught. The latest come first.
    pub(crate) fn teach(&self, lessons: Vec<Lesson>) {
        self.bank.set_learned(lessons.into_iter().filter_map(|lesson| self.entry_of(lesson)));
    }

    /// `None` for a tool that is no longer there.
    fn entry_of(&self, lesson: Lesson) -> Option<Entry> {
        let Lesson { question, earlier, wording, tool, arguments, mistaken_tool } = lesson;
        let called = |name: &str| Some(self.augmenter.tool(name)?.called().to_owned());
        let reason = template::fill(&self.prompt.words.marked_reason, &|slot| match slot {
            "question" => Some(shorten(&question, LONGEST_CUE).into_owned()),
            "tool" => called(&tool),
            "mistaken" => called(mistaken_tool.as_deref()?),
            _ => None,
        })?;
        let reason_field = self.augmenter.insight.field_names().next()?;
        Some(Entry {
            question,
            after: earlier.map(|question| [question, String::new()]),
            tool,
            arguments,
            insight: Map::from_iter([(reason_field.clone(), reason.into())]).into(),
            then: None,
            source: ExampleSource::Feedback,
            wording,
            cue: Vec::new(),
            follows: None,
            narrows: false,
        })
    }
}

/// The examples in the tools' guides.
pub fn from_guides(tools: &Augmenter, kinds: &ArgumentKinds, language: &Language) -> Vec<Entry> {
    let mut entries = Vec::new();
    for tool in tools.specs() {
        for Example { question, call, after, then } in tool.guide.examples.iter().cloned() {
            let mut arguments = call;
            let mut insight = tools.take_insight(&mut arguments);
            insight.extend(
                arguments.shift_remove_entry(MORE_LOOKUPS).filter(|(_, more)| more == true),
            );
            let mut asked = Asked::new(&question, language, &Bank::default());
            let names = kinds.names(&arguments).into_iter().filter_map(|it| name_in(&asked, it));
            asked.set_names(names.collect());
            entries.push(Entry {
                question,
                after,
                tool: tool.name.clone(),
                arguments,
                insight: insight.into(),
                then,
                source: ExampleSource::Config,
                wording: asked.wording(),
                cue: Vec::new(),
                follows: None,
                narrows: false,
            });
        }
    }
    entries
}

/// Where an argument's value stands in its question.
fn name_in(asked: &Asked, (kind, value): (ArgumentKind, &str)) -> Option<Name> {
    let start = asked.text.to_ascii_lowercase().find(&value.to_ascii_lowercase())?;
    let words = Some(asked.words_in(&(start..start + value.len()))).filter(|it| !it.is_empty())?;
    let kind = match kind {
        ArgumentKind::Place => NameKind::Place,
        ArgumentKind::Search => NameKind::Group,
        _ => NameKind::Thing,
    };
    Some(Name { words, kind, certainty: Certainty::Sure })
}
