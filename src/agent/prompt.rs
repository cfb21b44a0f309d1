//! Everything that is said to the model.

use std::fmt::Write;

use serde_json::{Value, json};

use super::grammar::{LONGEST_TEXT, in_call_order};
use super::{AgentSettings, Answers, PromptSettings, ToolMode, grammar};
use crate::explain::{Augmenter, MORE_LOOKUPS};
use crate::model::{Encoded, Message, ReplyForm, ToolDefinition};
use crate::runs::Run;
use crate::text::shorten;
use crate::tool::{Example, schema};

/// A cautious guess, for fitting history into a context that is counted in tokens.
const BYTES_PER_TOKEN: usize = 3;

const MORE_LOOKUPS_MEANS: &str = "true only if you must call another tool before the answer";
const CARD_RULE: &str = "In an answer, [[card:1]] shows the card of result 1.";

pub struct Prompt {
    system: Encoded<String>,
    form: Form,
    answer_request: String,
    history_bytes: usize,
}

enum Form {
    Grammar(Encoded<Value>),
    Tools(Vec<ToolDefinition>),
}

impl Prompt {
    pub fn new(
        tools: &Augmenter,
        words: PromptSettings,
        settings: &AgentSettings,
        context: u32,
    ) -> Self {
        let PromptSettings { role, rules, answer_request } = words;
        let (system, form) = match settings.tool_mode() {
            ToolMode::Constrained => {
                let (list, examples) = (tool_list(tools), worked_examples(tools, &answer_request));
                let system = format!("{role}\n\n{list}\n{rules}\n{CARD_RULE}{examples}");
                (system, Form::Grammar(grammar::of(tools, None)))
            }
            ToolMode::Native => {
                let system = format!("{role}\n{rules}\n{answer_request}\n{CARD_RULE}");
                (system, Form::Tools(native_tools(tools, settings.answers)))
            }
        };
        Self {
            system: Encoded::new(system),
            form,
            answer_request,
            history_bytes: context as usize / 4 * BYTES_PER_TOKEN,
        }
    }

    pub fn system(&self) -> &Encoded<String> {
        &self.system
    }

    /// For a turn in which the model must call a tool.
    pub fn decision_form(&self) -> ReplyForm<'_> {
        match &self.form {
            Form::Grammar(grammar) => ReplyForm::Grammar(grammar),
            Form::Tools(tools) => ReplyForm::Tools(tools),
        }
    }

    /// For a turn in which it may answer, or call again.
    pub fn open_form(&self) -> ReplyForm<'_> {
        match &self.form {
            Form::Grammar(_) => ReplyForm::Prose,
            Form::Tools(tools) => ReplyForm::Tools(tools),
        }
    }

    /// The question, after as many of the latest turns as fit.
    pub fn question(&self, question: &str, history: &[Run]) -> Message {
        let mut room = self.history_bytes;
        let mut turns = Vec::new();
        for run in history.iter().rev() {
            let mut turn = earlier_turn(&shorten(&run.query, 400), &shorten(&run.response, 400));
            for note in run.accepted().flat_map(|decision| &decision.contextual_notes) {
                let _ = writeln!(turn, "Your note: {}", shorten(note, LONGEST_TEXT));
            }
            let Some(left) = room.checked_sub(turn.len()) else { break };
            room = left;
            turns.insert(0, turn);
        }
        Message::User(after_history(&turns.concat(), question))
    }

    /// The results of calls that were written as text, and what to do next.
    pub fn results(&self, results: &[String], question: &str, answer_next: bool) -> Message {
        let request = if answer_next { &self.answer_request } else { "Reply with your next call." };
        Message::User(after_results(&results.join("\n"), question, request))
    }
}

pub fn numbered_result(number: usize, result: &str) -> String {
    format!("Result {number}: {result}")
}

fn after_results(results: &str, question: &str, request: &str) -> String {
    format!("{results}\n\nQuestion: {}\n{request}", shorten(question, 400))
}

fn earlier_turn(question: &str, answer: &str) -> String {
    format!("Earlier question: {question}\nEarlier answer: {answer}\n")
}

fn after_history(history: &str, question: &str) -> String {
    if history.is_empty() {
        question.to_owned()
    } else {
        format!("{history}New question: {question}")
    }
}

/// The model never sees the grammar, so the tools and the call's fields are spelled out.
fn tool_list(tools: &Augmenter) -> String {
    let mut list = "Tools:\n".to_owned();
    for tool in tools.tools.iter().map(|tool| &tool.entry) {
        let argument = |(name, property): (&String, &Value)| {
            let optional = if schema::is_required(&tool.schema, name) { "" } else { "?" };
            format!("{name}{optional}{}", choices(property))
        };
        let arguments: Vec<_> = schema::properties(&tool.schema).map(argument).collect();
        let _ =
            writeln!(list, "- {}({}): {}", tool.name, arguments.join(", "), tool.guide.description);
    }
    list.push_str(
        "\nTo call a tool, reply with one JSON object. Beside tool and arguments it has:\n",
    );
    for (name, field) in schema::properties(&tools.insight_schema) {
        let meaning = field["description"].as_str().unwrap_or_default();
        let _ = writeln!(list, "- {name}{}: {meaning}", choices(field));
    }
    let _ = writeln!(list, "- {MORE_LOOKUPS}: {MORE_LOOKUPS_MEANS}.");
    list
}

fn choices(property: &Value) -> String {
    let names = property["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let names: Vec<_> = names.collect();
    if names.is_empty() { String::new() } else { format!(": {}", names.join("|")) }
}

/// Each tool's examples are spread evenly, so that none is favoured by coming last. They are text,
/// not earlier turns: a small model repeats its latest turns whatever it is asked.
fn worked_examples(tools: &Augmenter, answer_request: &str) -> String {
    let mut examples: Vec<(f64, &str, &Example)> = Vec::new();
    for tool in tools.tools.iter().map(|tool| &tool.entry) {
        let count = tool.guide.examples.len() as f64;
        let numbered = tool.guide.examples.iter().enumerate();
        examples
            .extend(numbered.map(|(i, example)| ((i as f64 + 0.5) / count, tool.name, example)));
    }
    examples.sort_by(|left, right| left.0.total_cmp(&right.0));
    let mut text =
        if examples.is_empty() { "" } else { "\n\nExamples, with made-up data:" }.to_owned();
    for (_, tool, example) in examples {
        let history =
            example.after.as_ref().map(|[question, answer]| earlier_turn(question, answer));
        let question = after_history(&history.unwrap_or_default(), &example.question);
        let mut arguments = example.call.clone();
        let more = arguments.shift_remove(MORE_LOOKUPS).unwrap_or(false.into());
        let insight = tools.take_insight(&mut arguments);
        let is_brief = insight.len() < schema::properties(&tools.insight_schema).count();
        let mut call = in_call_order(insight, tool.into(), arguments.into(), more);
        if is_brief && call[MORE_LOOKUPS] == false {
            call.shift_remove(MORE_LOOKUPS);
        }
        let _ = write!(text, "\n\nUser: {question}\nYou: {}", Value::from(call));
        if let Some([result, answer]) = &example.then {
            let request =
                after_results(&numbered_result(1, result), &example.question, answer_request);
            let _ = write!(text, "\n{request}\nYou: {answer}");
        }
    }
    text
}

fn native_tools(tools: &Augmenter, answers: Answers) -> Vec<ToolDefinition> {
    let mut definitions = tools.definitions();
    // With direct answers there is no later turn in which to call again, unless the call asks for one.
    if answers == Answers::Direct {
        for definition in &mut definitions {
            definition.parameters["properties"][MORE_LOOKUPS] =
                json!({"type": "boolean", "description": MORE_LOOKUPS_MEANS});
        }
    }
    definitions
}
