//! Everything that is said to the model. The system prompt is the same for every question, so that
//! the server's cache holds; the examples picked for a question come after it.

use std::borrow::Cow;
use std::fmt::Write;

use serde_json::{Map, Value, json};

use super::call_keys::CallKeys;
use super::examples::{Entry, Near};
use super::grammar::{LONGEST_TEXT, in_call_order};
use super::tool_list::{self, choices};
use super::tool_picker::ToolPicker;
use super::{AgentSettings, Answers, PromptSettings, ToolMode};
use crate::explain::{ARGUMENTS_KEY, AugmentedTool, Augmenter, MORE_LOOKUPS};
use crate::model::{Encoded, Message, ToolDefinition, defuse, defuse_value};
use crate::runs::{Run, Signal, SignalKind};
use crate::text::shorten;
use crate::tool::{ToolSpec, schema};

/// A cautious guess, for fitting history into a context that is counted in tokens.
const BYTES_PER_TOKEN: usize = 3;
const LONGEST_QUOTE: usize = 400;

const MORE_LOOKUPS_MEANS: &str = "true only if you must call another tool before the answer";
/// Without it, a native turn often answers the examples' questions.
const END_OF_EXAMPLES: &str = "That was the last example. Reply only to the real question:";

pub struct Prompt {
    pub words: PromptSettings,
    pub keys: CallKeys,
    /// The examples in the system prompt.
    pub fixed: Vec<Entry>,
    /// What every native turn offers. Empty in constrained mode.
    pub native_tools: Vec<ToolDefinition>,
    /// The tools that a native turn offers only if they are picked for the question.
    further_native_tools: Vec<ToolDefinition>,
    system: Encoded<String>,
    history_bytes: usize,
}

impl Prompt {
    pub fn new(
        tools: &Augmenter,
        picker: &ToolPicker,
        words: PromptSettings,
        fixed: Vec<Entry>,
        settings: &AgentSettings,
        context: u32,
    ) -> Self {
        let is_native = settings.tool_mode() == ToolMode::Native;
        let native = |always_offered: bool| {
            let tools = tools.tools.iter().filter(|_| is_native);
            let tools = tools.filter(|tool| picker.always_offers(&tool.spec) == always_offered);
            tools.map(|tool| native_tool(tool, settings.answers)).collect()
        };
        let mut prompt = Self {
            // A native call has the names of the tool's schema.
            keys: if is_native { CallKeys::default() } else { words.keys.clone() },
            native_tools: native(true),
            further_native_tools: native(false),
            system: Encoded::new(String::new()),
            history_bytes: context as usize / 4 * BYTES_PER_TOKEN,
            words,
            fixed,
        };
        prompt.system = Encoded::new(prompt.system_text(tools, picker, settings.answers));
        prompt
    }

    fn system_text(&self, tools: &Augmenter, picker: &ToolPicker, answers: Answers) -> String {
        let PromptSettings { role, rules, native_rules, answer_request, card_rule, .. } =
            &self.words;
        let is_native = !self.native_tools.is_empty();
        // A native turn that fails is asked again under the grammar, where some servers take no tools.
        let listed = tool_list::lines(tools.specs().filter(|spec| picker.always_offers(spec)));
        let mut text = format!("{role}\n\nTools:\n{listed}");
        text += &if is_native { format!("\n{native_rules}\n") } else { self.field_list(tools) };
        text += rules;
        if answers == Answers::Model {
            let request = if is_native { format!("\n{answer_request}") } else { String::new() };
            text += format!("{request}\n{card_rule}").trim_end();
        }
        if !self.fixed.is_empty() {
            text += "\n\nExamples, with made-up data:";
        }
        text.extend(
            self.fixed.iter().map(|entry| format!("\n\n{}", as_text(self.example(entry, true)))),
        );
        text
    }

    pub fn system(&self) -> &Encoded<String> {
        &self.system
    }

    pub fn native_tools_with(&self, picked: &[String]) -> Cow<'_, [ToolDefinition]> {
        if picked.is_empty() {
            return Cow::Borrowed(&self.native_tools);
        }
        let further = self.further_native_tools.iter().filter(|tool| picked.contains(&tool.name));
        self.native_tools.iter().chain(further).cloned().collect()
    }

    /// The nearest comes last, where it weighs most.
    pub fn examples(&self, shown: &[Near]) -> Vec<Message> {
        let is_native = !self.native_tools.is_empty();
        // The grammar forces a whole insight, so examples can show just the reason. In native mode
        // they show all of it, since the model omits whatever they omit.
        let examples = shown.iter().rev().map(|near| self.example(&near.entry, is_native));
        if self.words.examples_as_turns && !is_native {
            let turns =
                |[asked, call]: [String; 2]| [Message::User(asked), Message::Assistant(call)];
            return examples.flatten().flat_map(turns).collect();
        }
        let text = Vec::from_iter(examples.map(as_text)).join("\n\n");
        let framed = format!("More examples:\n\n{text}\n\n{END_OF_EXAMPLES}");
        Vec::from_iter((!shown.is_empty()).then_some(Message::User(framed)))
    }

    /// An example as pairs of message and reply. Without `is_whole`, the insight is cut to its
    /// reason.
    fn example(&self, entry: &Entry, is_whole: bool) -> Vec<[String; 2]> {
        let fields = entry.insight.fields().into_iter();
        let mut fields = fields.map(|(name, value)| (self.keys.written(&name).to_owned(), value));
        let reason = fields.next();
        let rest = fields.filter(|(name, _)| is_whole || name == MORE_LOOKUPS);
        let call = if self.native_tools.is_empty() {
            let (tool, arguments) = (entry.tool.as_str().into(), entry.arguments.clone().into());
            Value::from_iter(in_call_order(reason.into_iter().chain(rest), tool, arguments))
        } else {
            let mut fields: Map<_, _> =
                reason.into_iter().chain(entry.arguments.clone()).chain(rest).collect();
            self.complete_insight(&mut fields);
            json!({"name": entry.tool, ARGUMENTS_KEY: fields})
        };
        let history = entry.after.as_ref().map(|[question, answer]| earlier_turn(question, answer));
        let asked = after_history(&history.unwrap_or_default(), &entry.question);
        let answered = entry.then.iter().map(|[result, answer]| {
            let result = numbered_result(1, result);
            [after_results(&result, &entry.question, &self.words.answer_request), answer.clone()]
        });
        [[asked, call.to_string()]].into_iter().chain(answered).collect()
    }

    /// An operator's example may give only a reason, and a native call that copied it would be rejected.
    fn complete_insight(&self, fields: &mut Map<String, Value>) {
        let pattern = self.fixed.first().into_iter().flat_map(|entry| entry.insight.fields());
        for (name, value) in pattern.filter(|(name, _)| *name != MORE_LOOKUPS) {
            // Borrowed notes would be about another question, so lists are left empty.
            fields.entry(name).or_insert(if value.is_array() { json!([]) } else { value });
        }
    }

    /// The question, after as many of the latest turns as fit. `doubts` are about a first reading of it.
    pub fn question<'a>(
        &self,
        question: &str,
        history: &[Run],
        doubts: &[Signal],
        picked_tools: impl Iterator<Item = &'a ToolSpec>,
    ) -> Message {
        let mut room = self.history_bytes;
        let mut turns = Vec::new();
        for run in history.iter().rev() {
            let answer = shorten(&run.response, self.words.earlier_answer_length);
            let mut turn = earlier_turn(&shorten(&run.query, LONGEST_QUOTE), &answer);
            for note in run.accepted().flat_map(|decision| &decision.contextual_notes) {
                let _ = writeln!(turn, "Your note: {}", shorten(note, LONGEST_TEXT));
            }
            let Some(left) = room.checked_sub(turn.len()) else { break };
            room = left;
            turns.insert(0, turn);
        }
        // The examples speak for themselves, but a name that was left out must be pointed at.
        let ignored = doubts.iter().filter(|signal| signal.kind == SignalKind::Ignored);
        let hint: String =
            ignored.map(|it| format!("{} {}\n", self.words.second_look, it.detail)).collect();
        let tools = tool_list::lines(picked_tools);
        let tools = if tools.is_empty() { tools } else { format!("More tools:\n{tools}\n") };
        Message::User(tools + &hint + &after_history(&turns.concat(), question))
    }

    /// The results of calls that were written as text, and what to do next.
    pub fn results(&self, results: &[String], question: &str, answer_next: bool) -> Message {
        let request =
            if answer_next { &self.words.answer_request } else { "Reply with your next call." };
        Message::User(after_results(&results.join("\n"), question, request))
    }

    /// The model never sees the grammar, so the call's fields are spelled out.
    fn field_list(&self, tools: &Augmenter) -> String {
        let mut list =
            "\nTo call a tool, reply with one JSON object. Beside tool and arguments it has:\n"
                .to_owned();
        for (name, field) in schema::properties(&tools.insight.schema) {
            let meaning = field["description"].as_str().unwrap_or_default();
            let _ = writeln!(list, "- {}{}: {meaning}", self.keys.written(name), choices(field));
        }
        let _ = writeln!(list, "- {MORE_LOOKUPS}?: {MORE_LOOKUPS_MEANS}.");
        list
    }
}

fn as_text(exchanges: Vec<[String; 2]>) -> String {
    exchanges.concat().join("\n")
}

pub fn numbered_result(number: usize, result: &str) -> String {
    format!("Result {number}: {result}")
}

fn after_results(results: &str, question: &str, request: &str) -> String {
    format!("{results}\n\nQuestion: {}\n{request}", shorten(question, LONGEST_QUOTE))
}

fn earlier_turn(question: &str, answer: &str) -> String {
    let answer =
        if answer.is_empty() { String::new() } else { format!("Earlier answer: {answer}\n") };
    format!("Earlier question: {question}\n{answer}")
}

fn after_history(history: &str, question: &str) -> String {
    if history.is_empty() {
        format!("Question: {question}")
    } else {
        format!("{history}New question: {question}")
    }
}

fn native_tool(tool: &AugmentedTool, answers: Answers) -> ToolDefinition {
    let mut definition = tool.definition(tool.schema.clone());
    if tool.spec.is_foreign() {
        defuse(&mut definition.description);
        defuse_value(&mut definition.parameters);
    }
    // With direct answers there is no later turn in which to call again, unless the call asks for one.
    if answers == Answers::Direct {
        definition.parameters["properties"][MORE_LOOKUPS] =
            json!({"type": "boolean", "description": MORE_LOOKUPS_MEANS});
    }
    definition
}
