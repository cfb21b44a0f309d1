//! A question that is fit to ask.

use std::sync::Arc;

use super::equipping::Equipped;
use crate::agent::Access;
use crate::runs::{Run, RunSource};

const LONGEST_QUESTION: usize = 8 * 1024;
const LONGEST_THREAD_ID: usize = 200;

#[derive(Clone, Default)]
pub struct Question {
    pub(super) text: String,
    pub(super) thread_id: Option<String>,
    /// The run that is being asked again, and its thread.
    pub(super) replay_of: Option<(String, String)>,
    /// For an import's question: the agent that takes it.
    pub(super) column_agent: Option<Arc<Equipped>>,
    pub(super) access: Access,
}

#[derive(Debug, thiserror::Error)]
pub enum QuestionError {
    #[error("The question is empty. Send one, such as \"What is out of stock?\".")]
    Empty,
    #[error("The question is over 8 KiB. Shorten it.")]
    TooLong,
    #[error("The threadId must be 1 to 200 bytes of text without control characters.")]
    BadThread,
}

impl Question {
    pub fn new(text: &str, thread_id: Option<String>) -> Result<Self, QuestionError> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let is_bad = |id: &String| {
            id.is_empty() || id.len() > LONGEST_THREAD_ID || id.chars().any(char::is_control)
        };
        match text.len() {
            0 => Err(QuestionError::Empty),
            length if length > LONGEST_QUESTION => Err(QuestionError::TooLong),
            _ if thread_id.as_ref().is_some_and(is_bad) => Err(QuestionError::BadThread),
            _ => Ok(Self { text: text.to_owned(), thread_id, ..Self::default() }),
        }
    }

    /// Without this, a tool that the operator trusts to make changes is only proposed.
    pub fn with_access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    pub(super) fn for_import(text: String, agent: Equipped) -> Self {
        Self { text, column_agent: Some(Arc::new(agent)), ..Self::default() }
    }

    /// A stored run's question, with the history that it had. Its thread is left as it is.
    pub fn replaying(run: &Run) -> Result<Self, super::AskError> {
        run.require_question()?;
        let replay_of = Some((run.id.clone(), run.thread_id.clone()));
        Ok(Self { text: run.query.clone(), replay_of, ..Self::default() })
    }
}

impl Run {
    /// Only a question can be put to the agent again.
    pub(super) fn require_question(&self) -> Result<(), super::AskError> {
        (self.source == RunSource::Query).then_some(()).ok_or(super::AskError::NoQuestion)
    }
}
