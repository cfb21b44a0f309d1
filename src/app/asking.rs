//! A run from admission to storage. It is a task of its own, so it is stored even when its client leaves.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::FutureExt;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};
use tracing::Instrument;

use super::equipping::Equipped;
use super::{App, Question};
use crate::agent::{Access, Event, Observer};
use crate::db::DbError;
use crate::explain::log;
use crate::runs::{Failure, FailureKind, Run, RunSource, RunStatus, RunStore};
use crate::telemetry::Caller;

/// Behind a slow reader, the run waits once this many events are unread.
const UNREAD_EVENTS: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum AskError {
    #[error(
        "Too many questions are waiting for the model. Try again shortly, or raise server.queue."
    )]
    QueueFull,
    #[error("Too many calls are under way. Try again shortly.")]
    TooManyCalls,
    #[error("There is no tool {0:?}. GET /api/tools lists them.")]
    NoSuchTool(String),
    #[error(
        "This run chose a file's columns, or was another agent's call, so there is no question to ask again."
    )]
    NoQuestion,
    #[error(transparent)]
    Database(#[from] DbError),
    #[error("The run ended unexpectedly. Please report this with the service's log.")]
    Lost,
}

/// A run in flight. Dropping it cancels the run.
pub struct RunHandle {
    pub id: String,
    pub thread_id: String,
    events: Option<mpsc::Receiver<Event>>,
    task: JoinHandle<Option<Arc<Run>>>,
    cancel: CancellationToken,
    _cancel_on_drop: DropGuard,
}

impl RunHandle {
    /// `None` once the run has ended.
    pub async fn next_event(&mut self) -> Option<Event> {
        self.events.as_mut()?.recv().await
    }

    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    /// The run, once it is stored.
    pub async fn finish(mut self) -> Result<Arc<Run>, AskError> {
        self.events = None;
        self.task.await.ok().flatten().ok_or(AskError::Lost)
    }
}

impl App {
    /// Answers a question without streaming. A run that failed is still `Ok`: see its `error`.
    pub async fn ask(self: &Arc<Self>, question: Question) -> Result<Arc<Run>, AskError> {
        self.start(question, false).await?.finish().await
    }

    pub async fn ask_streaming(
        self: &Arc<Self>,
        question: Question,
    ) -> Result<RunHandle, AskError> {
        self.start(question, true).await
    }

    /// A place with the model or in its queue.
    pub(super) fn admit(&self) -> Result<OwnedSemaphorePermit, AskError> {
        Arc::clone(&self.admissions).try_acquire_owned().map_err(|_| {
            self.telemetry.metrics.count_queue_refusal();
            AskError::QueueFull
        })
    }

    async fn start(
        self: &Arc<Self>,
        question: Question,
        streaming: bool,
    ) -> Result<RunHandle, AskError> {
        let admission = self.admit()?;
        let Question { text, thread_id, replay_of, column_agent, access } = question;
        let mut run = Run::begin(text, thread_id.clone());
        run.source = if column_agent.is_some() { RunSource::Import } else { RunSource::Query };
        let equipped = column_agent.unwrap_or_else(|| self.equipped());
        run.model.clone_from(&self.config.model.name);
        run.setup_id.clone_from(&equipped.setup_id);
        run.replay_of = replay_of.as_ref().map(|(id, _)| id.clone());
        let history = match replay_of.or(thread_id.map(|thread| (run.id.clone(), thread))) {
            Some((before, thread)) => {
                self.runs.history(&thread, &before, self.config.agent.history_turns).await?
            }
            None => Vec::new(),
        };

        let (id, thread_id) = (run.id.clone(), run.thread_id.clone());
        let (sender, events) = streaming.then(|| mpsc::channel(UNREAD_EVENTS)).unzip();
        let cancel = self.stopping.child_token();
        // At the highest level, so that no log filter takes the run's id off its lines.
        let span = tracing::error_span!("run", id = %id);
        let (app, cancelled, caller) = (Arc::clone(self), cancel.clone(), Caller::current());
        let work = async move {
            let mut recorder = Recorder { runs: app.runs.clone(), sender };
            let work = app.work(&equipped, &mut run, &history, access, &mut recorder, &cancelled);
            let survived = despite_panic(work).await.is_some();
            drop(admission);
            let run = app.conclude(run, survived, &equipped, &caller).await;
            survived.then_some(run)
        };
        let task = self.tasks.spawn(Box::pin(work).instrument(span));
        Ok(RunHandle {
            id,
            thread_id,
            events,
            task,
            _cancel_on_drop: cancel.clone().drop_guard(),
            cancel,
        })
    }

    async fn work(
        &self,
        equipped: &Equipped,
        run: &mut Run,
        history: &[Run],
        access: Access,
        recorder: &mut Recorder,
        cancel: &CancellationToken,
    ) {
        let agent = &equipped.agent;
        log::question(run);
        self.runs.save_progress(run);
        let patience = Duration::from_secs(agent.timeout_seconds().into());
        // Without a slot the run is cancelled or past its deadline, and the agent ends it as such.
        let _slot = cancel
            .run_until_cancelled(tokio::time::timeout(patience, self.model_slots.acquire()))
            .await;
        if run.source == RunSource::Query {
            cancel.run_until_cancelled(self.learn(equipped)).await;
        }
        agent.answer(run, history, access, recorder, cancel.cancelled()).await;
    }

    /// An answer counts only once it is stored.
    pub(super) async fn conclude(
        &self,
        mut run: Run,
        survived: bool,
        equipped: &Equipped,
        caller: &Caller,
    ) -> Arc<Run> {
        if !survived {
            // Our lease lives on, so nothing else would ever end this run.
            run.status = RunStatus::Interrupted;
        }
        if run.status == RunStatus::Cancelled && self.stopping.is_cancelled() {
            let detail = "The service stopped before the answer was ready. Ask again.".to_owned();
            run.error = Some(Failure { kind: FailureKind::Unavailable, detail });
        }
        let minutes = self.config.inventory.proposal_minutes;
        run.offer_proposals(minutes);
        let mut run = Arc::new(run);
        if let Err(error) = self.runs.save(Arc::clone(&run)).await {
            let unsaved = Arc::make_mut(&mut run);
            unsaved.status = RunStatus::Failed;
            let detail = format!("The run could not be stored: {error}");
            unsaved.error = Some(Failure { kind: FailureKind::Unavailable, detail });
            unsaved.offer_proposals(minutes);
            self.runs.save_progress(&run);
        }
        log::ending(&run);
        self.telemetry.record(&run, caller, &equipped.tool_names);
        run
    }

    /// Returns once no run is in flight.
    pub async fn runs_ended(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// Cancels every run, now and from now on.
    pub fn cancel_runs(&self) {
        self.stopping.cancel();
    }

    /// How many questions are with the model, and how many wait for it.
    pub fn load(&self) -> (usize, usize) {
        let slots = self.config.server.model_concurrency as usize;
        let admitted =
            slots + self.config.server.queue as usize - self.admissions.available_permits();
        let answering = slots - self.model_slots.available_permits();
        (answering, admitted.saturating_sub(answering))
    }
}

/// `None` where it panics, as a program's own tool may.
pub(super) async fn despite_panic<T>(work: impl Future<Output = T>) -> Option<T> {
    AssertUnwindSafe(work).catch_unwind().await.ok()
}

pub(super) struct Recorder {
    pub runs: RunStore,
    pub sender: Option<mpsc::Sender<Event>>,
}

#[async_trait]
impl Observer for Recorder {
    async fn notice(&mut self, event: Event, run: &Run) {
        if matches!(event, Event::Decided(_) | Event::Settled(_)) {
            self.runs.save_progress(run);
        }
        if let Some(sender) = &self.sender {
            // A reader that has gone has also cancelled the run.
            let _ = sender.send(event).await;
        }
    }
}
