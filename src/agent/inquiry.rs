//! Asking an agent from another program: in a thread, with events, and with a way to cancel.

use std::pin::Pin;

use async_trait::async_trait;

use super::{Access, Agent, Event, Observer};
use crate::explain::log;
use crate::runs::{Decision, Run};

/// What happens in a run, as it happens.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum RunEvent<'a> {
    /// A call is explained, and its tool is about to run.
    Decided(&'a Decision),
    /// Its tool has returned, or the call was rejected.
    Settled(&'a Decision),
    /// The next part of the answer. It has passed the check against the results.
    Text(&'a str),
}

/// A question that is about to be asked. [`Agent::question`] makes one.
#[must_use = "nothing is asked until `ask` is awaited"]
pub struct Inquiry<'a> {
    agent: &'a Agent,
    question: &'a str,
    earlier: &'a [Run],
    listener: Listener<'a>,
    cancelled: Pin<Box<dyn Future<Output = ()> + Send + 'a>>,
}

struct Listener<'a>(Box<dyn FnMut(RunEvent<'_>) + Send + 'a>);

impl Agent {
    /// Answers one question. Each decision is logged through `tracing` before its tool runs.
    pub async fn ask(&self, question: &str) -> Run {
        self.question(question).ask().await
    }

    /// Like [`Self::ask`], with more to say about how.
    pub fn question<'a>(&'a self, question: &'a str) -> Inquiry<'a> {
        let (listener, cancelled) = (Listener(Box::new(|_| {})), Box::pin(std::future::pending()));
        Inquiry { agent: self, question, earlier: &[], listener, cancelled }
    }
}

impl<'a> Inquiry<'a> {
    /// Goes on with a thread, given its runs from the oldest. A [`Run`] can be stored with serde.
    pub fn after(self, earlier: &'a [Run]) -> Self {
        Self { earlier, ..self }
    }

    /// Calls `listener` with each event.
    pub fn on_event(self, listener: impl FnMut(RunEvent<'_>) + Send + 'a) -> Self {
        Self { listener: Listener(Box::new(listener)), ..self }
    }

    /// Ends the run when `signal` completes. The run keeps the decisions made by then.
    pub fn cancel_on(self, signal: impl Future<Output = ()> + Send + 'a) -> Self {
        Self { cancelled: Box::pin(signal), ..self }
    }

    /// Asks it.
    pub async fn ask(mut self) -> Run {
        let thread_id = self.earlier.last().map(|run| run.thread_id.clone());
        let mut run = Run::begin(self.question.to_owned(), thread_id);
        let forgotten =
            self.earlier.len().saturating_sub(self.agent.settings.history_turns as usize);
        let history = &self.earlier[forgotten..];
        log::question(&run);
        self.agent
            .answer(&mut run, history, Access::MayWrite, &mut self.listener, self.cancelled)
            .await;
        log::ending(&run);
        run
    }
}

#[async_trait]
impl Observer for Listener<'_> {
    async fn notice(&mut self, event: Event, _: &Run) {
        match &event {
            Event::Decided(decision) => self.0(RunEvent::Decided(decision)),
            Event::Settled(decision) => self.0(RunEvent::Settled(decision)),
            Event::Text(text) => self.0(RunEvent::Text(text)),
            Event::Thinking(_) | Event::CardPlaced(_) | Event::Doubted(_) => {}
        }
    }
}
