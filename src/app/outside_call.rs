//! A call from someone else's agent, over MCP or HTTP. It is a run with one decision and no model.

use std::sync::Arc;

use serde_json::Value;
use tracing::Instrument;

use super::asking::Recorder;
use super::{App, AskError};
use crate::agent::Access;
use crate::explain::{RawCall, log};
use crate::runs::{Run, RunSource};
use crate::telemetry::Caller;
use crate::text::{shorten, without_controls};
use crate::tool::ToolOutput;

/// In bytes, with its insight.
pub const LARGEST_CALL: usize = 1024 * 1024;
pub(super) const MOST_AT_ONCE: usize = 256;
const LONGEST_TITLE: usize = 300;

pub struct OutsideCall {
    pub tool: String,
    /// The insight's fields and the tool's arguments, side by side.
    pub fields: Value,
    pub source: RunSource,
    /// What the client calls itself. It stands where a run has its model's name.
    pub client: String,
    pub access: Access,
}

impl App {
    /// The stored run, and what the tool returned if it ran. Dropping the future cancels the call.
    pub async fn take_call(
        self: &Arc<Self>,
        call: OutsideCall,
    ) -> Result<(Arc<Run>, Option<ToolOutput>), AskError> {
        let equipped = self.equipped();
        if equipped.agent.tool(&call.tool).is_none() {
            return Err(AskError::NoSuchTool(shorten(&call.tool, 100).into_owned()));
        }
        let permit = Arc::clone(&self.outside_calls).try_acquire_owned();
        let permit = permit.map_err(|_| AskError::TooManyCalls)?;
        let title = format!("{} {}", call.tool, equipped.agent.without_insight(&call.fields));
        let mut run = Run::begin(shorten(&title, LONGEST_TITLE).into_owned(), None);
        (run.source, run.setup_id) = (call.source, equipped.setup_id.clone());
        run.model = without_controls(&shorten(&call.client, 100));

        let cancel = self.stopping.child_token();
        let _cancel_on_drop = cancel.clone().drop_guard();
        let span = tracing::error_span!("run", id = %run.id);
        let (app, caller) = (Arc::clone(self), Caller::current());
        let work = async move {
            log::question(&run);
            let raw = RawCall::new(&call.tool, call.fields);
            let mut recorder = Recorder { runs: app.runs.clone(), sender: None };
            let taking = equipped.agent.take_call(
                &mut run,
                &raw,
                call.access,
                &mut recorder,
                cancel.cancelled(),
            );
            let output = super::asking::despite_panic(taking).await;
            drop(permit);
            let run = app.conclude(run, output.is_some(), &equipped, &caller).await;
            Some((run, output?))
        };
        self.tasks.spawn(Box::pin(work).instrument(span)).await.ok().flatten().ok_or(AskError::Lost)
    }
}
