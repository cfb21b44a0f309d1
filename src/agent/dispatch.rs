//! Takes a reply's calls through the interceptor to their tools, and tells the model what came of them.

use serde_json::json;

use super::deliberation::Deliberation;
use super::ending::Stop;
use super::examples::Near;
use super::execution::ReadyCall;
use super::probability::Measurer;
use super::reply::Reply;
use super::session::Session;
use super::{Answers, DECLINE, Event, grounding, prompt};
use crate::explain::{Intercepted, RawCall, log};
use crate::model::{Message, NativeCall};
use crate::runs::{Decision, Failure, FailureKind, Outcome, Proposal, Run, SignalKind};
use crate::text::shorten;
use crate::tool::ToolError;

const MOST_CALLS_IN_A_TURN: usize = 12;
const CALL_A_TOOL: &str =
    "You called no tool. Call the tool that answers the question, or decline it with that tool.";
const REPEATED: &str = "This same call was already made. Use its result.";
const SET_ASIDE: &str = "It was set aside, to think again with more examples.";

/// What came of a call. Of several in a turn, the one listed last decides what happens next.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Repeated,
    Done,
    WantsMore,
    Declined,
    /// It was set aside, for the model to think again.
    Doubted,
    /// It has a name or a number that the conversation does not give.
    Unsupported(String),
    Rejected(String),
}

impl<'a> Session<'a> {
    pub(super) async fn dispatch(
        &mut self,
        deliberation: &mut Deliberation<'_>,
        reply: &Reply,
        mut calls: Vec<RawCall>,
    ) -> Result<Step, Stop> {
        if calls.is_empty() {
            calls.push(RawCall::unreadable(reply.text(), CALL_A_TOOL));
        }
        if let Some(extra) = calls.get_mut(MOST_CALLS_IN_A_TURN) {
            extra.unreadable =
                Some(format!("Only the first {MOST_CALLS_IN_A_TURN} calls of a turn are made."));
            calls.truncate(MOST_CALLS_IN_A_TURN + 1);
        }
        let mut measurer = Measurer::new(&reply.tokens);
        let before_any_result = self.results.is_empty();
        let mut next = Step::Repeated;
        let mut reports = Vec::new();
        for call in &calls {
            let mut intercepted = self.agent.augmenter.intercept(call);
            self.assess(&mut intercepted.decision, &mut measurer, before_any_result);
            let (step, report) = self.settle(deliberation, intercepted, calls.len() == 1).await?;
            next = next.max(step);
            reports.push(report);
        }
        // Once there is a result, drop the examples, or the model writes its answer as another
        // call.
        if !self.results.is_empty() {
            self.messages.drain(..std::mem::take(&mut self.example_messages));
        }
        let answer_next = next <= Step::Done && self.agent.settings.answers == Answers::Model;
        self.report(reply, calls, reports, answer_next);
        Ok(next)
    }

    /// Adds what we can tell about a decision to what the model stated.
    fn assess(
        &self,
        decision: &mut Decision,
        measurer: &mut Measurer<'_>,
        before_any_result: bool,
    ) {
        decision.start_ms = self.elapsed_ms();
        let tools = &self.agent.spellings;
        if let Some((probability, rivals)) = measurer.measure(&decision.tool, tools) {
            (decision.measured_confidence, decision.alternatives) = (Some(probability), rivals);
        }
        let checked = before_any_result && self.agent.settings.check_answers;
        if let Some(reason) = decision.reasoning_explanation.as_ref().filter(|_| checked) {
            decision.unsupported_in_reason =
                grounding::assertions(reason, &self.run.query, &self.agent.vocabulary);
        }
    }

    /// Runs or rejects one call. Returns its step, and what the model is told.
    async fn settle(
        &mut self,
        deliberation: &mut Deliberation<'_>,
        intercepted: Intercepted,
        is_alone: bool,
    ) -> Result<(Step, String), Stop> {
        let Intercepted { mut decision, wants_more, verdict } = intercepted;
        if self.results.is_empty() {
            decision.examples_shown = deliberation.shown.iter().map(Near::record).collect();
        }
        decision.tools_offered.clone_from(&deliberation.picked_tools);
        let is_whole_reading = is_alone && !wants_more && self.results.is_empty();
        let admitted = match verdict {
            Ok(explanation) => {
                let call = self.admit(deliberation, &mut decision, is_whole_reading).await;
                call.map(|call| (explanation, call))
            }
            Err(fault) => Err(Step::Rejected(fault)),
        };
        let step = match admitted {
            Err(step) => step,
            Ok((explanation, call)) => {
                let step = match wants_more {
                    _ if decision.tool == DECLINE => Step::Declined,
                    true => Step::WantsMore,
                    false => Step::Done,
                };
                self.run.thinking = Some(explanation);
                return Ok((step, self.execute(decision, call).await?));
            }
        };
        let fault = match &step {
            Step::Rejected(fault) | Step::Unsupported(fault) => fault,
            Step::Doubted => SET_ASIDE,
            _ => REPEATED,
        };
        decision.error = Some(fault.to_owned());
        let report = format!("The call was not made. {fault}");
        if step == Step::Doubted {
            deliberation.think_again(decision.clone());
        }
        self.record(decision).await;
        Ok((step, report))
    }

    /// An explained call, ready to run, or the step that it ends in instead.
    async fn admit(
        &mut self,
        deliberation: &Deliberation<'_>,
        decision: &mut Decision,
        is_whole_reading: bool,
    ) -> Result<ReadyCall<'a>, Step> {
        let results = self.results.iter().map(|(_, output)| output.sentence.as_str()).collect();
        deliberation.check(decision, results).await.map_err(Step::Unsupported)?;
        let is_same =
            |it: &Decision| it.tool == decision.tool && it.arguments == decision.arguments;
        if self.run.accepted().any(is_same) {
            return Err(Step::Repeated);
        }
        if self.results.is_empty() {
            decision.example_agreement =
                deliberation.nearest.agreement(&deliberation.meaning_of(decision));
            let signals = deliberation.signals(decision);
            decision.signals.extend(signals);
        }
        if is_whole_reading {
            let ignored = deliberation.ignored(&[decision]);
            decision.signals.extend(ignored);
            if self.may_think_again(deliberation, decision) {
                return Err(Step::Doubted);
            }
        }
        self.agent.prepare(decision, self.access).map_err(Step::Rejected)
    }

    fn may_think_again(&self, deliberation: &Deliberation<'_>, decision: &Decision) -> bool {
        // Asking again cannot clear these two: the question stays unfamiliar, and a second try may
        // not translate names.
        let not_worth_a_retry = [SignalKind::Unfamiliar, SignalKind::Reworded];
        let settings = &self.agent.settings;
        self.agent.doubt.think_again
            && deliberation.set_aside.is_none()
            && self.run.turns.len() + 2 <= settings.max_steps
            && self.tokens_left() >= settings.max_reply_tokens
            && decision.signals.iter().any(|signal| !not_worth_a_retry.contains(&signal.kind))
    }

    pub(super) async fn execute(
        &mut self,
        mut decision: Decision,
        call: ReadyCall<'_>,
    ) -> Result<String, Stop> {
        log::insight(&decision, self.agent.settings.low_confidence);
        // This is what stays on record if the run is cut short while the tool works.
        decision.outcome = Outcome::Error;
        decision.error = Some("The tool did not finish.".to_owned());
        self.run.decisions.push(decision.clone());
        self.notify(Event::Decided(Box::new(decision.clone()))).await;

        let returned = call.run(&decision).await;
        self.run.decisions.pop();
        decision.duration_ms = self.ms_since(decision.start_ms);
        decision.error = returned.as_ref().err().map(ToolError::to_string);
        let output = match returned {
            Ok(output) => {
                decision.outcome = Outcome::Ok;
                if let Some(proposed) = output.proposal.clone() {
                    let note = self.ledger_note(&decision);
                    let mut proposal = Proposal::of_run(proposed, self.run, &decision, &note);
                    proposal.call = call.proposed(&decision);
                    self.run.proposals.push(proposal);
                }
                output
            }
            Err(ToolError::Refused(output)) => *output,
            Err(ToolError::Unavailable(detail)) => {
                self.record(decision).await;
                return Err(Stop::Failed(Failure { kind: FailureKind::Unavailable, detail }));
            }
        };
        decision.result = output.data.clone();
        decision.card.clone_from(&output.card);
        decision.sentence = Some(output.sentence.clone());
        let report = prompt::numbered_result(self.results.len() + 1, &output.sentence);
        self.results.push((decision.id.clone(), output));
        self.record(decision).await;
        Ok(report)
    }

    /// The user's words about a change, for the ledger. If we had to ask back ("At which
    /// location?"), the reply alone says too little, so the questions before it are included.
    fn ledger_note(&self, call: &Decision) -> String {
        let asked_back = |run: &&Run| {
            let is_the_same = |it: &Decision| it.tool == call.tool && it.outcome == Outcome::Error;
            run.doubt.is_some() && run.proposals.is_empty() && run.accepted().any(is_the_same)
        };
        let lead_up = self.history.iter().rev().take_while(asked_back).count();
        let earlier = self.history[self.history.len() - lead_up..].iter();
        Vec::from_iter(earlier.chain([&*self.run]).map(|run| run.query.as_str())).join(" / ")
    }

    pub(super) async fn record(&mut self, decision: Decision) {
        log::outcome(&decision, self.agent.settings.low_confidence);
        self.run.decisions.push(decision.clone());
        self.notify(Event::Settled(Box::new(decision))).await;
    }

    /// Replays the turn in the form that the model used, so that its server's template can print it.
    fn report(
        &mut self,
        reply: &Reply,
        calls: Vec<RawCall>,
        reports: Vec<String>,
        answer_next: bool,
    ) {
        let native = !reply.native_calls.is_empty() || !self.agent.prompt.native_tools.is_empty();
        if !native || calls.iter().any(|call| call.name.is_empty()) {
            let written: Vec<_> = calls.iter().map(|call| shorten(&call.raw, 2000)).collect();
            let written = Some(written.join("\n")).filter(|text| !text.is_empty());
            self.messages.extend(written.map(Message::Assistant));
            self.messages.push(self.agent.prompt.results(&reports, &self.run.query, answer_next));
            return;
        }
        // A model's own ids can be missing or repeated.
        let turn = self.run.turns.len();
        let replayed = calls.into_iter().enumerate().map(|(index, call)| NativeCall {
            id: format!("call{turn:02}{index:03}"),
            name: call.name,
            arguments: if call.fields.is_object() { call.fields } else { json!({}) },
        });
        let calls: Vec<_> = replayed.collect();
        self.messages
            .push(Message::Calls { calls: calls.clone(), thinking: reply.thinking.clone() });
        for (call, content) in calls.into_iter().zip(reports) {
            self.messages.push(Message::ToolResult { call_id: call.id, tool: call.name, content });
        }
    }
}
