//! One run's loop: ask the model, run its calls, and end with an answer or a cause.

use std::time::{Duration, Instant};

use super::answer::Draft;
use super::dispatch::Step;
use super::{Agent, Answers, Event, Observer};
use crate::model::{Message, ModelError, ReplyForm};
use crate::runs::{Failure, FailureKind, GroundingStatus, Limit, Run, RunStatus};
use crate::tool::ToolOutput;

const CALL_A_TOOL: &str =
    "You called no tool. Call the tool that answers the question, or decline it with that tool.";
/// How long the last words may wait for a reader that has stalled.
const LAST_WORDS_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Session<'a> {
    pub agent: &'a Agent,
    pub run: &'a mut Run,
    history: &'a [Run],
    observer: &'a mut dyn Observer,
    started: Instant,
    pub messages: Vec<Message>,
    /// What the tools returned, each with its decision's id.
    pub results: Vec<(String, ToolOutput)>,
    pub draft: Draft,
}

/// Why the loop ended without the model's own answer.
pub enum Stop {
    /// Nothing went wrong: the tools' sentences are the answer.
    ToolsAnswer,
    /// The results so far are the answer. With none, the run fails.
    Limit(Limit, Failure),
    Failed(Failure),
}

impl<'a> Session<'a> {
    pub fn new(
        agent: &'a Agent,
        run: &'a mut Run,
        history: &'a [Run],
        observer: &'a mut dyn Observer,
    ) -> Self {
        if !agent.settings.check_answers {
            run.grounding.status = GroundingStatus::Unchecked;
        }
        let messages = vec![agent.prompt.question(&run.query, history)];
        // The run may have waited in a queue, and that time counts.
        let waited = (chrono::Utc::now() - run.started_at).to_std().unwrap_or_default();
        let started = Instant::now().checked_sub(waited).unwrap_or_else(Instant::now);
        Self {
            agent,
            run,
            history,
            observer,
            started,
            messages,
            results: Vec::new(),
            draft: Draft::default(),
        }
    }

    pub async fn run(mut self, cancelled: impl Future<Output = ()>) {
        let seconds = self.agent.settings.timeout_seconds;
        let deadline = self.started + Duration::from_secs(seconds.into());
        let ending = tokio::select! {
            biased;
            () = cancelled => None,
            () = tokio::time::sleep_until(deadline.into()) => Some(Err(timed_out(seconds))),
            ending = self.converse() => Some(ending),
        };
        self.run.status = match ending {
            None => RunStatus::Cancelled,
            Some(Ok(())) => RunStatus::Completed,
            Some(Err(stop)) => self.end_early(stop).await,
        };
        self.run.duration_ms = self.elapsed_ms();
    }

    async fn converse(&mut self) -> Result<(), Stop> {
        let Agent { prompt, settings, .. } = self.agent;
        let narrowed = self.agent.narrowed_grammar(&self.run.query, self.history).await;
        let mut form = narrowed.as_deref().map_or(prompt.decision_form(), ReplyForm::Grammar);
        let (mut retries, mut repeats) = (0, 0);
        for _ in 0..settings.max_steps {
            if self.tokens_left() == 0 {
                return Err(out_of_tokens());
            }
            let under_grammar = matches!(form, ReplyForm::Grammar(_));
            let may_answer =
                !self.results.is_empty() && !under_grammar && settings.answers == Answers::Model;
            let mut reply = self.take_turn(form, may_answer).await?;
            let calls = reply.calls(under_grammar);

            if calls.is_empty() && !self.results.is_empty() {
                let answered = settings.answers == Answers::Model
                    && self.finish_draft(reply.take_rest()).await;
                return match (reply.out_of_tokens, answered) {
                    (true, _) => Err(out_of_tokens()),
                    (false, true) => Ok(()),
                    (false, false) => Err(Stop::ToolsAnswer),
                };
            }
            let step = if calls.is_empty() {
                self.messages.extend(
                    (!reply.text().is_empty()).then(|| Message::Assistant(reply.text().to_owned())),
                );
                self.messages.push(Message::User(CALL_A_TOOL.to_owned()));
                Step::Rejected("It called no tool.".to_owned())
            } else {
                self.dispatch(&reply, calls).await?
            };
            form = match step {
                Step::Rejected(fault) if retries == settings.max_retries => {
                    return Err(unusable(&fault));
                }
                Step::Rejected(_) => {
                    retries += 1;
                    prompt.decision_form()
                }
                Step::Repeated if repeats > 0 || settings.answers == Answers::Direct => {
                    return Err(model_limit(Limit::RepeatedCall, "The model repeated its call."));
                }
                Step::Repeated => {
                    repeats += 1;
                    ReplyForm::Prose
                }
                Step::WantsMore => prompt.decision_form(),
                Step::Done if settings.answers == Answers::Model => prompt.open_form(),
                Step::Done | Step::Declined => return Err(Stop::ToolsAnswer),
            };
        }
        Err(model_limit(Limit::Steps, "The model gave no usable reply within agent.max_steps."))
    }

    async fn end_early(&mut self, stop: Stop) -> RunStatus {
        let limit = match stop {
            Stop::ToolsAnswer => None,
            Stop::Limit(limit, failure) if !self.results.is_empty() => {
                tracing::warn!(
                    "Answering from the results so far: {}",
                    crate::text::printable(&failure.detail)
                );
                Some(limit)
            }
            Stop::Limit(_, failure) | Stop::Failed(failure) => {
                self.run.error = Some(failure);
                return RunStatus::Failed;
            }
        };
        match tokio::time::timeout(LAST_WORDS_TIMEOUT, self.answer_from_results(limit)).await {
            Ok(()) => RunStatus::Completed,
            Err(_) => RunStatus::Cancelled,
        }
    }

    pub(super) async fn notify(&mut self, event: Event) {
        self.observer.notice(event, self.run).await;
    }

    pub(super) fn tokens_left(&self) -> u32 {
        let spent =
            self.run.turns.iter().fold(0, |sum: u64, turn| sum.saturating_add(turn.output_tokens));
        self.agent.settings.max_run_tokens.saturating_sub(spent.try_into().unwrap_or(u32::MAX))
    }

    pub(super) fn elapsed_ms(&self) -> f64 {
        self.ms_since(0.0)
    }

    /// To a hundredth of a millisecond.
    pub(super) fn ms_since(&self, start_ms: f64) -> f64 {
        ((self.started.elapsed().as_secs_f64() * 1e3 - start_ms) * 100.0).round().abs() / 100.0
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

fn model_limit(limit: Limit, detail: &str) -> Stop {
    Stop::Limit(limit, Failure { kind: FailureKind::ModelFailed, detail: detail.to_owned() })
}

fn unusable(fault: &str) -> Stop {
    let remedy = "Reword the question, use --tool-mode constrained, or try a larger model.";
    model_limit(
        Limit::Retries,
        &format!("The model never gave a usable, explained call. {fault} {remedy}"),
    )
}

fn out_of_tokens() -> Stop {
    let remedy = "Raise agent.max_reply_tokens and agent.max_run_tokens.";
    model_limit(Limit::Tokens, &format!("The model ran out of tokens. {remedy}"))
}

fn timed_out(seconds: u32) -> Stop {
    let detail = format!(
        "The run passed its deadline of {seconds} s. Use a smaller model, or raise agent.timeout_seconds."
    );
    Stop::Limit(Limit::Time, Failure { kind: FailureKind::TimedOut, detail })
}
