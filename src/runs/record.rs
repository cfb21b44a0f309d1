//! A run as clients see it. This is also its stored form, so a new field needs a default.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Doubt, Proposal, ShownExample, Signal};

/// One question, with every decision made to answer it. It serializes to the run of the HTTP API.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub(crate) id: String,
    pub(crate) thread_id: String,
    #[serde(default)]
    pub(crate) source: RunSource,
    pub(crate) status: RunStatus,
    pub(crate) model: String,
    pub(crate) query: String,
    pub(crate) response: String,
    /// The insight of the last accepted decision.
    pub(crate) thinking: Option<Explanation>,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) grounding: Grounding,
    /// Null unless the question may have been misread. `response` ends with the same in words.
    #[serde(default)]
    pub(crate) doubt: Option<Doubt>,
    /// The changes that it put to a person, as they stand now.
    #[serde(default)]
    pub(crate) proposals: Vec<Proposal>,
    /// Where the model put cards inside `response`.
    pub(crate) placements: Vec<Placement>,
    /// Why the run answered from its results instead of going on.
    pub(crate) limit: Option<Limit>,
    pub(crate) error: Option<Failure>,
    pub(crate) started_at: DateTime<Utc>,
    pub(crate) duration_ms: f64,
    /// Each call to the model.
    pub(crate) turns: Vec<Turn>,
    /// The run that this one asked again.
    pub(crate) replay_of: Option<String>,
    pub(crate) setup_id: String,
    /// The model, settings and tool definitions that the run saw. Given when one run is fetched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) setup: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) feedback: Option<Feedback>,
}

impl Run {
    /// A run that has just begun, in the given thread or a new one.
    pub(crate) fn begin(query: String, thread_id: Option<String>) -> Self {
        let id = new_id();
        let thread_id = thread_id.unwrap_or_else(|| id.clone());
        Self { id, thread_id, query, started_at: Utc::now(), ..Self::default() }
    }

    /// The answer, or why there is none.
    pub fn answer(&self) -> Result<&str, &str> {
        match (&self.error, self.status) {
            (Some(failure), _) => Err(&failure.detail),
            (None, RunStatus::Completed) => Ok(&self.response),
            (None, status) => Err(status.as_str()),
        }
    }

    /// The response without the words of doubt that end it.
    pub(crate) fn findings(&self) -> &str {
        let doubt = self.doubt.as_ref().map(Doubt::in_words).unwrap_or_default();
        self.response.strip_suffix(&doubt).unwrap_or(&self.response).trim_end()
    }

    /// The decisions whose tool ran.
    pub(crate) fn accepted(&self) -> impl DoubleEndedIterator<Item = &Decision> {
        self.decisions.iter().filter(|decision| decision.outcome != Outcome::Rejected)
    }
}

/// What started a run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum RunSource {
    /// A question put to the agent.
    #[default]
    Query,
    /// An import that asked what a file's columns are.
    Import,
    /// A call that an MCP client made.
    Mcp,
    /// A call made with `POST /api/tools/{name}`.
    Direct,
}

/// A unique id. Later ids sort after earlier ones.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().to_string()
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum RunStatus {
    #[default]
    Running,
    Completed,
    Failed,
    Cancelled,
    Interrupted,
}

impl RunStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Completed => "completed",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
            Self::Interrupted => "interrupted",
        }
    }
}

/// What the model stated about a call. Nothing proves that the reason was the cause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub(crate) reasoning_explanation: String,
    pub(crate) confidence: f64,
    pub(crate) contextual_notes: Vec<String>,
}

impl Explanation {
    /// `confidence` runs from 0 to 1. `notes` are kept for later questions in the same thread.
    pub fn new(reason: String, confidence: f64, notes: Vec<String>) -> Self {
        Self { reasoning_explanation: reason, confidence, contextual_notes: notes }
    }
}

/// One call that the model made, whether or not it ran.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub(crate) id: String,
    /// Empty where the call was too broken to name one.
    pub(crate) tool: String,
    /// What the tool received, without the insight.
    pub(crate) arguments: Value,
    /// Null only in a rejected decision.
    pub(crate) reasoning_explanation: Option<String>,
    /// As the model stated it.
    pub(crate) confidence: Option<f64>,
    pub(crate) contextual_notes: Vec<String>,
    /// The insight's own fields, where a program that uses the library has declared another one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) insight: Option<Value>,
    /// The probability of the tool's name, from the server's token probabilities.
    pub(crate) measured_confidence: Option<f64>,
    pub(crate) alternatives: Vec<Alternative>,
    /// Harmless slips that were put right before the call ran.
    pub(crate) repairs: Vec<String>,
    /// Facts that the stated reason asserted before any look-up could have shown them.
    pub(crate) unsupported_in_reason: Vec<String>,
    /// The examples that were picked for the question, nearest first.
    #[serde(default)]
    pub(crate) examples_shown: Vec<ShownExample>,
    /// Where the MCP servers have too many tools to offer at once: those picked for the question.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tools_offered: Vec<String>,
    /// The share of the nearest examples, weighed by similarity, that were read the same way.
    #[serde(default)]
    pub(crate) example_agreement: Option<f64>,
    /// Signs that the call misreads the question.
    #[serde(default)]
    pub(crate) signals: Vec<Signal>,
    pub(crate) outcome: Outcome,
    /// Why the call was rejected, or failed.
    pub(crate) error: Option<String>,
    pub(crate) result: Value,
    /// The tool's own words for its result.
    pub(crate) sentence: Option<String>,
    pub(crate) card: Option<Value>,
    /// The call as the model wrote it.
    pub(crate) raw_call: String,
    /// When the call was made, from the start of the run.
    pub(crate) start_ms: f64,
    /// How long the tool took.
    pub(crate) duration_ms: f64,
}

/// A tool that the model might have chosen instead.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alternative {
    pub tool: String,
    pub probability: f64,
    /// The probability is an even share of a token that starts several tools' names.
    pub shared: bool,
}

/// What came of a call.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Outcome {
    /// The tool ran.
    Ok,
    /// The tool ran and failed.
    Error,
    /// The tool did not run.
    #[default]
    Rejected,
}

impl Outcome {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Error => "error",
            Self::Rejected => "rejected",
        }
    }
}

/// How the answer stood up to the results.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Grounding {
    pub status: GroundingStatus,
    pub unsupported: Vec<Unsupported>,
    /// What the model wrote, where it was replaced.
    pub draft: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum GroundingStatus {
    #[default]
    Verified,
    Replaced,
    Unchecked,
}

/// A claim that no result of the run supports.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unsupported {
    pub kind: ClaimKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ClaimKind {
    Quantity,
    Money,
    Date,
    Code,
    Name,
    Status,
    /// Words that no result accounts for.
    Wording,
}

/// A decision's card belongs after this many characters (Unicode code points) of the response.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Placement {
    pub decision_id: String,
    pub offset: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Limit {
    Steps,
    Tokens,
    Time,
    Context,
    Retries,
    RepeatedCall,
    ModelFailure,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub kind: FailureKind,
    /// The cause and the remedy.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum FailureKind {
    /// The model server or the database is down, or the model cannot be used.
    Unavailable,
    /// The model server failed, or the model never gave a usable reply.
    ModelFailed,
    /// The question does not fit the model's context.
    TooLong,
    TimedOut,
    /// An outside client's call had no valid insight, or arguments that its tool would not take.
    Rejected,
}

/// One call to the model.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    pub start_ms: f64,
    pub duration_ms: f64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The model's own thinking, where it shows any.
    pub thinking: Option<String>,
}

/// A person's verdict on a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Feedback {
    pub correct: bool,
    pub expected_tool: Option<String>,
    /// The arguments that the tool should have been given. With them, the run becomes an example.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_arguments: Option<Map<String, Value>>,
    pub comment: Option<String>,
}
