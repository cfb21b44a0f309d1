//! One run's loop: ask the model, run its calls, and end with an answer or a cause.

use std::time::{Duration, Instant};

use super::answer::Draft;
use super::deliberation::Deliberation;
use super::dispatch::Step;
use super::ending::{Ending, Stop, model_limit, out_of_tokens, timed_out, unusable};
use super::reply::Reply;
use super::{Access, Agent, Answers, Event, Observer};
use crate::explain::RawCall;
use crate::model::{Message, ReplyForm};
use crate::runs::{GroundingStatus, Limit, Run, RunStatus};
use crate::text::printable;
use crate::tool::ToolOutput;

pub struct Session<'a> {
    pub agent: &'a Agent,
    pub run: &'a mut Run,
    /// The thread before it, oldest first.
    pub history: &'a [Run],
    pub access: Access,
    observer: &'a mut dyn Observer,
    started: Instant,
    pub messages: Vec<Message>,
    /// How many of them, at the start, are examples.
    pub example_messages: usize,
    /// What the tools returned, each with its decision's id.
    pub results: Vec<(String, ToolOutput)>,
    pub draft: Draft,
}

/// What the model is asked for next.
#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    Call,
    /// A call under the grammar, whatever the tool mode.
    CallAgain,
    CallOrAnswer,
    Answer,
}

impl<'a> Session<'a> {
    pub fn new(
        agent: &'a Agent,
        run: &'a mut Run,
        history: &'a [Run],
        access: Access,
        observer: &'a mut dyn Observer,
    ) -> Self {
        if !agent.settings.check_answers {
            run.grounding.status = GroundingStatus::Unchecked;
        }
        // The run may have waited in a queue, and that time counts.
        let waited = (chrono::Utc::now() - run.started_at).to_std().unwrap_or_default();
        let started = Instant::now().checked_sub(waited).unwrap_or_else(Instant::now);
        let (messages, results) = (Vec::new(), Vec::new());
        Self {
            agent,
            run,
            history,
            access,
            observer,
            started,
            messages,
            example_messages: 0,
            results,
            draft: Draft::default(),
        }
    }

    pub async fn run(mut self, cancelled: impl Future<Output = ()>) {
        let seconds = self.agent.settings.timeout_seconds;
        let deadline = self.started + Duration::from_secs(seconds.into());
        // It outlives the conversation, since a run that meets a limit still says what it doubts.
        let mut deliberation = None;
        let conversation = async {
            let begun = Deliberation::begin(self.agent, &self.run.query, self.history).await;
            self.converse(deliberation.insert(begun)).await
        };
        let ending = tokio::select! {
            biased;
            () = cancelled => None,
            () = tokio::time::sleep_until(deadline.into()) => Some(Err(timed_out(seconds))),
            ending = conversation => Some(ending),
        };
        self.run.status = match ending {
            None => RunStatus::Cancelled,
            Some(ending) => self.end(ending, deliberation.as_ref()).await,
        };
        self.run.duration_ms = self.elapsed_ms();
    }

    /// Starts the messages afresh, with the examples that are now to be shown.
    pub(super) fn put_question(&mut self, deliberation: &Deliberation<'_>) {
        let prompt = &self.agent.prompt;
        let doubts = deliberation.set_aside.as_ref().map_or(&[][..], |call| &call.signals);
        let picked = deliberation.picked_tools.iter().filter_map(|name| self.agent.tool(name));
        let history = deliberation.conversation.history;
        let question = prompt.question(&self.run.query, history, doubts, picked);
        self.messages = prompt.examples(&deliberation.shown);
        self.example_messages = self.messages.len();
        self.messages.push(question);
    }

    async fn converse(&mut self, deliberation: &mut Deliberation<'_>) -> Result<Ending, Stop> {
        let settings = &self.agent.settings;
        self.put_question(deliberation);
        let (mut next, mut retries, mut repeats) = (Next::Call, 0, 0);
        while self.run.turns.len() < settings.max_steps {
            if self.tokens_left() == 0 {
                return Err(out_of_tokens());
            }
            let (mut reply, calls) = self.ask_for(next, deliberation).await?;
            if calls.is_empty() && !self.results.is_empty() {
                let answered =
                    self.model_may_answer() && self.finish_draft(reply.take_rest()).await;
                return match (reply.out_of_tokens, answered) {
                    (true, _) => Err(out_of_tokens()),
                    (false, true) => Ok(Ending::ModelAnswered),
                    (false, false) => Ok(Ending::ToolsAnswer),
                };
            }
            // It ran out of tokens with no call even under the grammar, so a retry would too.
            if calls.is_empty() && reply.out_of_tokens && next == Next::CallAgain {
                return Err(out_of_tokens());
            }
            let mut step = self.dispatch(deliberation, &reply, calls.clone()).await?;
            if step == Step::Doubted {
                step = self.think_again(deliberation, &reply, calls).await?;
            }
            next = match step {
                Step::Unsupported(_)
                    if retries == settings.max_retries && self.results.is_empty() =>
                {
                    return Ok(Ending::NotUnderstood);
                }
                Step::Rejected(fault) | Step::Unsupported(fault)
                    if retries == settings.max_retries =>
                {
                    return Err(unusable(&fault));
                }
                Step::Rejected(_) | Step::Unsupported(_) | Step::Doubted => {
                    retries += 1;
                    Next::CallAgain
                }
                Step::Repeated if repeats > 0 || !self.model_may_answer() => {
                    return Err(model_limit(Limit::RepeatedCall, "The model repeated its call."));
                }
                Step::Repeated => {
                    repeats += 1;
                    Next::Answer
                }
                Step::WantsMore => Next::Call,
                Step::Done if self.model_may_answer() => Next::CallOrAnswer,
                Step::Done | Step::Declined => return Ok(Ending::ToolsAnswer),
            };
        }
        Err(model_limit(Limit::Steps, "The model gave no usable reply within agent.max_steps."))
    }

    /// Asks once more. The first reply stands if the second brings no result.
    async fn think_again(
        &mut self,
        deliberation: &mut Deliberation<'_>,
        first_reply: &Reply,
        first_calls: Vec<RawCall>,
    ) -> Result<Step, Stop> {
        self.put_question(deliberation);
        match self.ask_for(Next::CallAgain, deliberation).await {
            Ok((reply, calls)) => {
                let step = self.dispatch(deliberation, &reply, calls).await?;
                if !self.results.is_empty() {
                    return Ok(step);
                }
            }
            Err(Stop::Limit(_, failure) | Stop::Failed(failure)) => {
                tracing::warn!("Could not think again: {}", printable(&failure.detail));
            }
        }
        deliberation.show_first_examples();
        self.put_question(deliberation);
        self.dispatch(deliberation, first_reply, first_calls).await
    }

    /// One reply, and its calls under their own field names.
    pub(super) async fn ask_for(
        &mut self,
        next: Next,
        deliberation: &Deliberation<'_>,
    ) -> Result<(Reply, Vec<RawCall>), Stop> {
        let prompt = &self.agent.prompt;
        let tools = prompt.native_tools_with(&deliberation.picked_tools);
        let (tools, has_results) = (&*tools, !self.results.is_empty());
        let under_grammar = next == Next::CallAgain || next == Next::Call && tools.is_empty();
        let grammar = under_grammar.then(|| deliberation.grammar(has_results, next == Next::Call));
        let form = match &grammar {
            Some(grammar) if tools.is_empty() => ReplyForm::Grammar(grammar),
            Some(grammar) => ReplyForm::GrammarAfterTools(grammar, tools),
            None if tools.is_empty() || next == Next::Answer => ReplyForm::Prose,
            None => ReplyForm::Tools(tools),
        };
        let may_answer = has_results && !under_grammar && self.model_may_answer();
        let reply = self.take_turn(form, may_answer).await?;
        let mut calls = reply.calls(under_grammar, &prompt.keys);
        let fields = calls.iter_mut().filter_map(|call| call.fields.as_object_mut());
        fields.for_each(|fields| prompt.keys.restore(fields));
        Ok((reply, calls))
    }

    fn model_may_answer(&self) -> bool {
        self.agent.settings.answers == Answers::Model
            && self.results.iter().all(|(_, output)| !output.is_verbatim)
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
