//! A probe takes one place in the queue, and has one question's time for all of its calls.

use std::time::Duration;

use super::{App, AskError};
use crate::agent::Probe;
use crate::runs::{Failure, FailureKind, Run};

#[derive(Debug, thiserror::Error)]
pub enum ProbeError {
    #[error("The run made no explained call, so there is no reason to test. Replay it first.")]
    NoDecision,
    #[error(transparent)]
    NotAsked(#[from] AskError),
    #[error("{}", .0.detail)]
    Failed(Failure),
}

impl App {
    pub async fn probe(&self, run: &Run) -> Result<Probe, ProbeError> {
        run.require_question()?;
        let call = run.accepted().next().ok_or(ProbeError::NoDecision)?;
        let _admission = self.admit()?;
        let history = self.history_of(run).await.map_err(AskError::from)?;
        let work = async {
            let _slot = self.model_slots.acquire().await;
            let equipped = self.equipped();
            self.learn(&equipped).await;
            equipped.agent.probe(run, call, &history).await
        };
        let seconds = self.config.agent.timeout_seconds;
        let timed = tokio::time::timeout(Duration::from_secs(seconds.into()), work);
        let (kind, detail) = match self.stopping.run_until_cancelled(timed).await {
            Some(Ok(outcome)) => return outcome.map_err(ProbeError::Failed),
            Some(Err(_)) => (
                FailureKind::TimedOut,
                format!(
                    "The probe passed its deadline of {seconds} s. Raise agent.timeout_seconds."
                ),
            ),
            None => (FailureKind::Unavailable, "The service is stopping. Probe again.".to_owned()),
        };
        Err(ProbeError::Failed(Failure { kind, detail }))
    }
}
