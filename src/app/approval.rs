//! A person's verdict on a proposal. No tool can reach this, so the model cannot approve.

use super::App;
use crate::inventory::{DraftQuery, InventoryError, Origin};
use crate::runs::{Intent, Proposal, ProposalStatus};
use crate::text::printable;

const DRAFT_NOTE: &str = "Draft order marked as ordered";

type Outcome = Result<Proposal, InventoryError>;

impl App {
    pub async fn proposal(&self, id: &str) -> Outcome {
        let unknown = "There is no such proposal. GET /api/proposals and `inventory-agent proposals` list them.";
        self.runs.proposal(id).await?.ok_or_else(|| InventoryError::NotFound(unknown.into()))
    }

    /// Proposes to mark a draft as ordered.
    pub async fn propose_orders(&self, query: &DraftQuery) -> Outcome {
        let proposed = self.inventory.propose_orders(query).await?;
        let mut proposal = Proposal::new(proposed, DRAFT_NOTE, None);
        proposal.open_for(self.config.inventory.proposal_minutes);
        self.runs.save_proposal(&proposal).await?;
        Ok(proposal)
    }

    /// Applies it once. A repeat changes nothing, and gets the same proposal.
    pub async fn approve(&self, id: &str) -> Outcome {
        let mut proposal = self.proposal(id).await?;
        if proposal.is_pending() {
            match self.apply(proposal.clone()).await {
                Ok(()) => {}
                Err(error @ (InventoryError::Database(_) | InventoryError::Scratch(_))) => {
                    return Err(error);
                }
                Err(misfit) => {
                    proposal.expire(&misfit.to_string());
                    self.close(&proposal).await?;
                }
            }
            // Another request may have settled it first.
            proposal = self.proposal(id).await?;
        }
        match proposal.status {
            ProposalStatus::Approved => Ok(proposal),
            _ => Err(InventoryError::Conflict(proposal.in_words())),
        }
    }

    /// One that has expired stays so.
    pub async fn reject(&self, id: &str) -> Outcome {
        let mut proposal = self.proposal(id).await?;
        if proposal.is_pending() {
            proposal.status = ProposalStatus::Rejected;
            self.close(&proposal).await?;
            proposal = self.proposal(id).await?;
        }
        match &proposal.movement_id {
            None => Ok(proposal),
            Some(movement) => Err(InventoryError::Conflict(format!(
                "The proposal has been approved already. To take it back, reverse the movement {movement}."
            ))),
        }
    }

    /// The stock and the proposal change in one transaction, or neither does.
    async fn apply(&self, mut proposal: Proposal) -> Result<(), InventoryError> {
        let mut applying = self.inventory.begin_applying().await?;
        proposal.status = ProposalStatus::Approved;
        let claimed = proposal.leave_pending(applying.transaction()).await?;
        let Some(Intent { plan, note, reason }) = claimed else { return Ok(()) };
        let origin = Origin { run_id: proposal.run_id.clone(), reason };
        let (done, movement_id) = applying.apply(&plan, &note, origin).await?;
        (proposal.summary, proposal.changes) = (done.summary, done.changes);
        proposal.movement_id = Some(movement_id);
        proposal.rewrite(applying.transaction()).await?;
        applying.commit().await?;
        log(&proposal);
        Ok(())
    }

    async fn close(&self, proposal: &Proposal) -> Result<(), InventoryError> {
        if self.runs.close_proposal(proposal).await? {
            log(proposal);
        }
        Ok(())
    }
}

fn log(Proposal { id, status, summary, detail, .. }: &Proposal) {
    let words = printable(detail.as_ref().unwrap_or(summary));
    tracing::info!("Proposal {id} {}: {words}", status.as_str());
}
