//! Tests a stated reason: asks again with each part of the question left out, and runs no tool.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::deliberation::{Deliberation, relevant_history};
use super::ending::Stop;
use super::probability::Measurer;
use super::question::Asked;
use super::session::{Next, Session};
use super::{Access, Agent, Unobserved};
use crate::runs::{Decision, Failure, Run};
use crate::text;
use crate::tool::Usage;

/// Each takes a call to the model. A longer question has several words in a part.
const MOST_PARTS: usize = 8;

/// What a run's first decision rested on.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Probe {
    pub run_id: String,
    /// The run's first choice, and the reason stated for it.
    pub tool: String,
    pub reasoning_explanation: String,
    /// The whole question, asked again with today's settings.
    pub whole: Choice,
    pub words: Vec<Part>,
    pub summary: String,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    /// Null where the model named no tool, or nothing was left to ask.
    pub tool: Option<String>,
    pub arguments: Value,
    /// Of the run's own tool. Null where the server gives no probability for its tokens.
    pub probability: Option<f64>,
}

/// A part of the question, and what was chosen without it.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    pub text: String,
    #[serde(flatten)]
    pub choice: Choice,
    /// Without it, the tool is not the one chosen for the whole question.
    pub changes_the_tool: bool,
    /// The stated reason has one of its words.
    pub is_in_reason: bool,
}

impl Agent {
    /// `call` is the run's first decision.
    pub(crate) async fn probe(
        &self,
        run: &Run,
        call: &Decision,
        history: &[Run],
    ) -> Result<Probe, Failure> {
        let history = relevant_history(&run.query, history);
        let asked = self.read_conversation(&run.query, history).await.asked;
        let reason = call.reasoning_explanation.clone().unwrap_or_default();
        let cited = text::words(&reason);
        let whole = self.choose(&run.query, history, &call.tool).await?;
        let mut words = Vec::new();
        for part in parts(&asked) {
            let bytes = asked.bytes_of(&part);
            let rest = [asked.text[..bytes.start].trim_end(), asked.text[bytes.end..].trim_start()];
            let choice = self.choose(rest.join(" ").trim(), history, &call.tool).await?;
            let mut telling =
                asked.words[part.clone()].iter().filter(|it| it.usage != Usage::Filler);
            words.push(Part {
                text: asked.text_of(&part).to_owned(),
                changes_the_tool: choice.tool != whole.tool,
                is_in_reason: telling
                    .any(|it| text::words(&it.text).iter().all(|it| cited.contains(it))),
                choice,
            });
        }
        let summary = summary(&call.tool, &whole, &words);
        let (run_id, tool) = (run.id.clone(), call.tool.clone());
        Ok(Probe { run_id, tool, reasoning_explanation: reason, whole, words, summary })
    }

    /// The model's first call for a question, and how likely `original` was.
    async fn choose(
        &self,
        question: &str,
        history: &[Run],
        original: &str,
    ) -> Result<Choice, Failure> {
        let nothing = Choice { tool: None, arguments: Value::Null, probability: None };
        if !question.contains(char::is_alphanumeric) {
            return Ok(nothing);
        }
        let deliberation = Deliberation::begin(self, question, history).await;
        let (mut unstored, mut observer) = (Run::begin(question.to_owned(), None), Unobserved);
        let mut session =
            Session::new(self, &mut unstored, history, Access::ReadOnly, &mut observer);
        session.put_question(&deliberation);
        let asked = session.ask_for(Next::CallAgain, &deliberation).await;
        let (reply, calls) =
            asked.map_err(|(Stop::Limit(_, failure) | Stop::Failed(failure))| failure)?;
        let Some(call) = calls.first().filter(|call| !call.name.is_empty()) else {
            return Ok(nothing);
        };
        let Decision { tool, arguments, .. } = self.augmenter.intercept(call).decision;
        let measured = Measurer::new(&reply.tokens).measure(&tool, &self.spellings);
        let probability = measured.and_then(|(own, rivals)| match tool == original {
            true => Some(own),
            false => rivals.iter().find(|it| it.tool == original).map(|it| it.probability),
        });
        Ok(Choice { tool: Some(tool), arguments, probability })
    }
}

/// A name is one part, and a filler goes with the word after it.
fn parts(asked: &Asked) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    for at in 0..asked.words.len() {
        let is_inside_a_name = asked.name_at(at).is_some_and(|name| name.words.start < at);
        let is_filler = |at: usize| asked.words[at].usage == Usage::Filler;
        match parts.last_mut() {
            Some(last) if is_inside_a_name || is_filler(at - 1) && last.len() < 3 => {
                last.end = at + 1
            }
            _ => parts.push(at..at + 1),
        }
    }
    while parts.len() > MOST_PARTS {
        let size = parts.len().div_ceil(MOST_PARTS);
        parts = parts.chunks(size).map(|run| run[0].start..run[run.len() - 1].end).collect();
    }
    parts
}

fn summary(tool: &str, whole: &Choice, parts: &[Part]) -> String {
    let quoted = |holds: fn(&&Part) -> bool| {
        let texts =
            parts.iter().filter(holds).map(|part| format!("\"{}\"", text::shorten(&part.text, 60)));
        Some(Vec::from_iter(texts).join(", ")).filter(|list| !list.is_empty())
    };
    let mut sentences = Vec::new();
    if whole.tool.as_deref() != Some(tool) {
        let now = whole.tool.as_deref().unwrap_or("no tool");
        sentences.push(format!("Asked again, the whole question goes to {now}, not {tool}."));
    }
    sentences.push(match quoted(|part| part.changes_the_tool) {
        Some(list) => format!("The choice rests on {list}."),
        None => "No one part decides the choice: it stays the same without each.".to_owned(),
    });
    let unsaid = quoted(|part| part.changes_the_tool && !part.is_in_reason);
    sentences.extend(unsaid.map(|list| format!("The stated reason does not mention {list}.")));
    sentences.join(" ")
}
