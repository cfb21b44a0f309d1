//! A call that someone else's model made. It is intercepted and recorded like one of our own.

use std::time::Duration;

use serde_json::Value;

use super::ending::{Stop, timed_out};
use super::session::Session;
use super::{Access, Agent, Observer};
use crate::explain::RawCall;
use crate::runs::{Failure, FailureKind, Run, RunStatus};
use crate::tool::ToolOutput;

impl Agent {
    /// A call's arguments as they were sent.
    pub(crate) fn without_insight(&self, fields: &Value) -> Value {
        let mut arguments = fields.as_object().cloned().unwrap_or_default();
        self.augmenter.take_insight(&mut arguments);
        arguments.into()
    }

    /// Ends `run` with the call as its one decision, and gives what the tool returned.
    pub(crate) async fn take_call(
        &self,
        run: &mut Run,
        call: &RawCall,
        access: Access,
        observer: &mut dyn Observer,
        cancelled: impl Future<Output = ()>,
    ) -> Option<ToolOutput> {
        let mut session = Session::new(self, run, &[], access, observer);
        let seconds = self.settings.timeout_seconds;
        let ended = tokio::select! {
            biased;
            () = cancelled => None,
            () = tokio::time::sleep(Duration::from_secs(seconds.into())) => Some(Err(timed_out(seconds))),
            ended = session.settle_outside_call(call) => Some(ended),
        };
        let output = session.results.pop().map(|(_, output)| output);
        run.duration_ms = session.elapsed_ms();
        run.response = output.as_ref().map(|it| it.sentence.clone()).unwrap_or_default();
        (run.status, run.error) = match ended {
            None => (RunStatus::Cancelled, None),
            Some(Ok(())) => (RunStatus::Completed, None),
            Some(Err(Stop::Failed(cause) | Stop::Limit(_, cause))) => {
                (RunStatus::Failed, Some(cause))
            }
        };
        output
    }
}

impl Session<'_> {
    async fn settle_outside_call(&mut self, call: &RawCall) -> Result<(), Stop> {
        let agent = self.agent;
        let intercepted = agent.augmenter.intercept(call);
        let mut decision = intercepted.decision;
        if agent.knows_arguments_of(&decision.tool) {
            agent.kinds.strip_controls(&mut decision.arguments);
        }
        match intercepted.verdict.and_then(|it| Ok((it, agent.prepare(&decision, self.access)?))) {
            Ok((explanation, ready)) => {
                self.run.thinking = Some(explanation);
                self.execute(decision, ready).await.map(drop)
            }
            Err(fault) => {
                let detail = format!("The call was not made. {fault}");
                decision.error = Some(fault);
                self.record(decision).await;
                Err(Stop::Failed(Failure { kind: FailureKind::Rejected, detail }))
            }
        }
    }
}
