//! A change that waits for a person. This is also its stored form.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Decision, Run, RunStatus, new_id};
use crate::tool::Proposed;

const TIMED_OUT: &str = "Nobody approved it in time.";
const OF_A_REPLAY: &str = "A replay changes nothing, so its proposals cannot be approved.";
pub(super) const OF_AN_UNFINISHED_RUN: &str = "Its run did not complete.";

/// A change to the stock or a call to an MCP server's tool, which is made only if a person approves it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub id: String,
    /// Null, like the next two, for a draft order that was proposed without a question.
    pub run_id: Option<String>,
    pub decision_id: Option<String>,
    pub thread_id: Option<String>,
    pub status: ProposalStatus,
    /// Once it is approved, this and `changes` hold what was really done.
    pub summary: String,
    /// Each has `product`, `kind`, `quantity`, `location`, and the figure `before` and `after`.
    pub changes: Vec<Value>,
    pub expires_at: DateTime<Utc>,
    /// The movement that approving it recorded.
    pub movement_id: Option<String>,
    /// Where it is a call to an MCP server's tool. It then has no `changes`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<ProposedCall>,
    /// What came of that call, once it is approved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<CallOutcome>,
    /// Why it expired.
    pub detail: Option<String>,
    /// Held only until it is stored, in a column that no client sees.
    #[serde(skip)]
    pub(super) intent: Option<Intent>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProposedCall {
    pub tool: String,
    /// Exactly what the tool will be given.
    pub arguments: Value,
    pub server: String,
    /// The server's own name for the tool. Ours can change, as other servers come and go.
    pub server_tool: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CallOutcome {
    pub status: CallStatus,
    pub sentence: String,
    pub result: Value,
    /// While the call is under way: when the wait for its reply ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub awaited_until: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum CallStatus {
    Ok,
    Error,
    /// It was sent, and no reply came. It is never sent again.
    Unknown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ProposalStatus {
    #[default]
    Pending,
    Approved,
    Rejected,
    Expired,
}

impl ProposalStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Approved => "approved",
            Self::Rejected => "rejected",
            Self::Expired => "expired",
        }
    }
}

/// What approving a proposal does, and what the ledger then says of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Intent {
    pub plan: Value,
    pub note: String,
    pub reason: Option<String>,
}

impl Proposal {
    /// `note` is for the ledger. It cannot be approved until [`Self::open_for`] gives it a time.
    pub fn new(proposed: Proposed, note: &str, reason: Option<String>) -> Self {
        let Proposed { summary, changes, plan } = proposed;
        let intent = Some(Intent { plan, note: note.to_owned(), reason });
        Self { id: new_id(), summary, changes, intent, ..Self::default() }
    }

    pub fn of_run(proposed: Proposed, run: &Run, decision: &Decision, note: &str) -> Self {
        Self {
            run_id: Some(run.id.clone()),
            decision_id: Some(decision.id.clone()),
            thread_id: Some(run.thread_id.clone()),
            expires_at: run.started_at,
            ..Self::new(proposed, note, decision.reasoning_explanation.clone())
        }
    }

    pub fn is_pending(&self) -> bool {
        self.status == ProposalStatus::Pending
    }

    pub fn open_for(&mut self, minutes: u16) {
        self.expires_at = Utc::now().trunc_subsecs(0) + TimeDelta::minutes(minutes.into());
        self.notice_expiry();
    }

    pub fn expire(&mut self, cause: &str) {
        (self.status, self.detail) = (ProposalStatus::Expired, Some(cause.to_owned()));
    }

    /// Nothing is written when a proposal's time passes, so each reader works it out.
    pub(super) fn notice_expiry(&mut self) {
        if self.is_pending() && self.expires_at <= Utc::now() {
            self.expire(TIMED_OUT);
        }
    }

    /// Where it stands, for a person.
    pub fn in_words(&self) -> String {
        let Self { summary, detail, .. } = self;
        match self.status {
            ProposalStatus::Pending => format!("Waiting for approval: {summary}"),
            ProposalStatus::Approved => match &self.outcome {
                None => format!("Done: {summary}"),
                Some(CallOutcome { status, sentence, .. }) => match status {
                    CallStatus::Ok => format!("Done: {summary} It replied: {sentence}"),
                    CallStatus::Error => format!("Approved, but the tool failed: {sentence}"),
                    CallStatus::Unknown => format!("Approved. {sentence}"),
                },
            },
            ProposalStatus::Rejected => "The proposal was rejected, so nothing changed.".to_owned(),
            ProposalStatus::Expired => format!(
                "The proposal has expired, so nothing changed. {} Ask again for a new one.",
                detail.as_deref().unwrap_or(TIMED_OUT)
            ),
        }
    }
}

impl Run {
    /// For a run that has ended. Only the proposals of an answered question are put to a person.
    pub(crate) fn offer_proposals(&mut self, minutes: u16) {
        for proposal in &mut self.proposals {
            let obstacle = match self.status {
                _ if self.replay_of.is_some() => OF_A_REPLAY,
                RunStatus::Completed => {
                    proposal.open_for(minutes);
                    continue;
                }
                _ => OF_AN_UNFINISHED_RUN,
            };
            proposal.expire(obstacle);
            proposal.intent = None;
        }
    }
}
