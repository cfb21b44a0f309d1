//! What a tool gives back.

use serde::Serialize;
use serde_json::Value;

use super::Subject;

/// A result, in the forms that the client, the model and a person each need.
#[derive(Debug, Clone)]
pub struct ToolOutput {
    pub(crate) data: Value,
    pub(crate) sentence: String,
    pub(crate) card: Option<Value>,
    pub(crate) subjects: Vec<Subject>,
    pub(crate) unsettled: Vec<Unsettled>,
    pub(crate) proposal: Option<Proposed>,
    /// The model may not put it in its own words: it could say that a change was made.
    pub(crate) is_verbatim: bool,
    /// The end of the sentence that every answer must have, such as the period that it is for.
    pub(crate) method: Option<String>,
    /// An MCP server's reply as it came, for an MCP client. `data` may be cut short.
    pub(crate) mcp_reply: Option<Value>,
}

/// A change that waits for a person to approve it.
#[derive(Debug, Clone)]
pub(crate) struct Proposed {
    pub summary: String,
    pub changes: Vec<Value>,
    /// What approving it does. Only the tool's own domain reads it.
    pub plan: Value,
}

/// What a result leaves for the asker to settle.
#[derive(Debug, Clone)]
pub(crate) enum Unsettled {
    /// A name could mean any of the candidates, each of which would do in its place.
    Choice {
        name: String,
        question: String,
        candidates: Vec<String>,
    },
    /// The call needs one of the candidates for an argument that it left out.
    Missing {
        argument: &'static str,
        question: String,
        candidates: Vec<String>,
    },
    NotFound {
        name: String,
    },
    /// Part of the question is unanswered, for this reason.
    Unanswered(String),
}

impl ToolOutput {
    /// `data` reaches the client untouched. `sentence` says the same to a person, and to the model.
    pub fn new(data: impl Serialize, sentence: impl Into<String>) -> Self {
        Self {
            data: serde_json::to_value(data).unwrap_or_default(),
            sentence: sentence.into(),
            card: None,
            subjects: Vec::new(),
            unsettled: Vec::new(),
            proposal: None,
            is_verbatim: false,
            method: None,
            mcp_reply: None,
        }
    }

    pub(crate) fn refusal(sentence: String) -> Self {
        Self::new(serde_json::json!({ "error": sentence }), sentence)
    }

    pub(crate) fn with_method(mut self, method: String) -> Self {
        self.sentence = format!("{} {method}", self.sentence);
        self.method = Some(method);
        self
    }

    pub(crate) fn with_card(mut self, card: impl Serialize) -> Self {
        self.card = serde_json::to_value(card).ok();
        self
    }

    pub(crate) fn leaving(mut self, unsettled: impl IntoIterator<Item = Unsettled>) -> Self {
        self.unsettled.extend(unsettled);
        self
    }

    pub(crate) fn with_subjects(mut self, subjects: Vec<Subject>) -> Self {
        self.subjects = subjects;
        self
    }
}

/// Why a tool gave no result, split by what happens next.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ToolError {
    /// The request cannot be met, as for an unknown id. The model is told and the run goes on.
    #[error("{}", .0.sentence)]
    Refused(Box<ToolOutput>),
    /// What the tool depends on is down. The run ends.
    #[error("{0}")]
    Unavailable(String),
}

impl ToolError {
    /// A refusal that is just one sentence.
    pub fn refused(sentence: impl Into<String>) -> Self {
        Self::Refused(Box::new(ToolOutput::refusal(sentence.into())))
    }
}
