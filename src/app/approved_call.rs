//! Sends an approved call to its MCP server, at most once.
//!
//! No transaction spans our database and the server. So the approval is stored first: a crash
//! leaves a call whose outcome is unknown, never one that could be sent again.

use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use serde_json::Value;

use super::approval::log;
use super::{App, ProposalError};
use crate::mcp::CallFailure;
use crate::runs::{CallOutcome, CallStatus, Proposal, ProposalStatus, ProposedCall};
use crate::text::{printable, shorten};
use crate::tool::ToolOutput;

const UNKNOWN: &str = "It may or may not have run, and is never sent again. Check with the server.";
const LOOK_EVERY: Duration = Duration::from_millis(100);

impl App {
    /// It is a task of its own, so that the reply is stored even when the approver leaves.
    pub(super) async fn make_call(
        self: &Arc<Self>,
        proposal: Proposal,
        call: ProposedCall,
    ) -> Result<(), ProposalError> {
        let app = Arc::clone(self);
        let task = self.tasks.spawn(async move { app.claim_and_send(proposal, call).await });
        task.await.map_err(|_| ProposalError::Unavailable(super::AskError::Lost.to_string()))?
    }

    async fn claim_and_send(
        &self,
        mut proposal: Proposal,
        call: ProposedCall,
    ) -> Result<(), ProposalError> {
        let server = self.servers.iter().find(|server| server.name == call.server);
        let server = server.ok_or_else(|| {
            let name = &call.server;
            ProposalError::Unavailable(format!(
                "The config has no [mcp.servers.{name}]. Give the one that has, with --config."
            ))
        })?;
        let peer = server.answering().await.map_err(ProposalError::Unavailable)?;
        proposal.status = ProposalStatus::Approved;
        let awaited_until = Some(Utc::now() + server.timeout());
        let unanswered = unknown("No reply to the call was recorded.");
        proposal.outcome = Some(CallOutcome { awaited_until, ..unanswered });
        if !self.runs.close_proposal(&proposal).await? {
            return Ok(());
        }
        log(&proposal);
        let outcome = match server.send(&peer, &call.server_tool, &call.arguments).await {
            Ok(output) => replied(CallStatus::Ok, output),
            Err(CallFailure::Refused(output)) => replied(CallStatus::Error, *output),
            Err(CallFailure::NoReply(cause)) => unknown(&cause),
        };
        tracing::info!("Proposal {}: {}", proposal.id, printable(&shorten(&outcome.sentence, 500)));
        proposal.outcome = Some(outcome);
        Ok(self.runs.rewrite_proposal(&proposal).await?)
    }

    /// Waits for a call that another request is making, so that a repeat gets the same reply.
    pub(super) async fn once_replied(
        &self,
        mut proposal: Proposal,
    ) -> Result<Proposal, ProposalError> {
        let is_under_way = |it: &CallOutcome| it.awaited_until.is_some_and(|end| end > Utc::now());
        while proposal.outcome.as_ref().is_some_and(is_under_way) {
            tokio::time::sleep(LOOK_EVERY).await;
            proposal = self.proposal(&proposal.id).await?;
        }
        Ok(proposal)
    }
}

fn replied(status: CallStatus, output: ToolOutput) -> CallOutcome {
    CallOutcome { status, sentence: output.sentence, result: output.data, awaited_until: None }
}

fn unknown(cause: &str) -> CallOutcome {
    let sentence = format!("{cause} {UNKNOWN}");
    CallOutcome { status: CallStatus::Unknown, sentence, result: Value::Null, awaited_until: None }
}
