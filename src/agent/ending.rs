//! How a run ends, and the closing text of its response.

use std::time::Duration;

use super::Event;
use super::deliberation::Deliberation;
use super::session::Session;
use crate::model::ModelError;
use crate::runs::{Doubt, Failure, FailureKind, Limit, RunStatus};
use crate::text::printable;

/// How long the closing text may wait for a reader that has stalled.
const CLOSING_TEXT_TIMEOUT: Duration = Duration::from_secs(5);

pub enum Ending {
    /// The model's own answer has been given.
    ModelAnswered,
    /// The tools' sentences are the answer.
    ToolsAnswer,
    /// No call had arguments that the conversation supports.
    NotUnderstood,
}

/// Why the loop could not go on.
pub enum Stop {
    /// The results so far are the answer. With none, the run fails.
    Limit(Limit, Failure),
    Failed(Failure),
}

impl Session<'_> {
    pub(super) async fn end(
        &mut self,
        ending: Result<Ending, Stop>,
        deliberation: Option<&Deliberation<'_>>,
    ) -> RunStatus {
        let (ending, limit) = match ending {
            Ok(ending) => (ending, None),
            Err(Stop::Limit(limit, failure)) if !self.results.is_empty() => {
                tracing::warn!("Answering from the results so far: {}", printable(&failure.detail));
                (Ending::ToolsAnswer, Some(limit))
            }
            Err(Stop::Limit(_, failure) | Stop::Failed(failure)) => {
                self.run.error = Some(failure);
                return RunStatus::Failed;
            }
        };
        let doubt = deliberation.and_then(|deliberation| match ending {
            Ending::NotUnderstood => Some(deliberation.not_understood()),
            Ending::ModelAnswered | Ending::ToolsAnswer => self.doubt(deliberation),
        });
        let last_words = async {
            match ending {
                Ending::ToolsAnswer => self.answer_from_results(limit).await,
                Ending::ModelAnswered => self.state_methods().await,
                Ending::NotUnderstood => {}
            }
            if let Some(doubt) = doubt {
                self.append_doubt(doubt).await;
            }
        };
        match tokio::time::timeout(CLOSING_TEXT_TIMEOUT, last_words).await {
            Ok(()) => RunStatus::Completed,
            Err(_) => RunStatus::Cancelled,
        }
    }

    fn doubt(&self, deliberation: &Deliberation<'_>) -> Option<Doubt> {
        let calls: Vec<_> = self.run.accepted().collect();
        let outputs = calls.iter().zip(&self.results);
        let unsettled: Vec<_> = outputs
            .flat_map(|(call, (_, output))| output.unsettled.iter().map(|it| (*call, it)))
            .collect();
        deliberation.doubt(&calls, &unsettled)
    }

    async fn append_doubt(&mut self, doubt: Doubt) {
        let words = doubt.in_words();
        // A tool's sentence may have put the question already.
        let text = match self.run.response.ends_with(&doubt.message) {
            true => words[doubt.message.len()..].to_owned(),
            false if self.run.response.is_empty() => words,
            false => format!("\n\n{words}"),
        };
        self.run.doubt = Some(doubt.clone());
        self.run.response.push_str(&text);
        self.notify(Event::Doubted(doubt)).await;
        if !text.is_empty() {
            self.notify(Event::Text(text)).await;
        }
    }
}

impl From<ModelError> for Stop {
    fn from(error: ModelError) -> Self {
        let (limit, kind) = match error {
            ModelError::Unavailable(_) => (Limit::ModelFailure, FailureKind::Unavailable),
            ModelError::ContextFull => (Limit::Context, FailureKind::TooLong),
            ModelError::Failed(_) | ModelError::UnreadableCall(_) => {
                (Limit::ModelFailure, FailureKind::ModelFailed)
            }
        };
        Self::Limit(limit, Failure { kind, detail: error.to_string() })
    }
}

pub fn model_limit(limit: Limit, detail: &str) -> Stop {
    Stop::Limit(limit, Failure { kind: FailureKind::ModelFailed, detail: detail.to_owned() })
}

pub fn unusable(fault: &str) -> Stop {
    let remedy = "Reword the question, or try a larger model.";
    model_limit(
        Limit::Retries,
        &format!("The model never gave a usable, explained call. {fault} {remedy}"),
    )
}

pub fn out_of_tokens() -> Stop {
    let remedy = "Raise agent.max_reply_tokens and agent.max_run_tokens.";
    model_limit(Limit::Tokens, &format!("The model ran out of tokens. {remedy}"))
}

pub fn timed_out(seconds: u32) -> Stop {
    let detail = format!(
        "The run passed its deadline of {seconds} s. Use a smaller model, or raise agent.timeout_seconds."
    );
    Stop::Limit(Limit::Time, Failure { kind: FailureKind::TimedOut, detail })
}
