//! A person's verdict on a proposal. No tool can reach this, so the model cannot approve.

use std::sync::Arc;

use super::{App, NO_INVENTORY};
use crate::db::DbError;
use crate::inventory::{DraftQuery, Inventory, InventoryError, Origin};
use crate::runs::{Intent, Proposal, ProposalStatus};
use crate::text::printable;

const DRAFT_NOTE: &str = "Draft order marked as ordered";

/// Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum ProposalError {
    #[error("There is no such proposal. GET /api/proposals and the command `proposals` list them.")]
    NotFound,
    /// It was settled the other way, or has expired.
    #[error("{0}")]
    Settled(String),
    /// What would carry it out is down. It is still pending.
    #[error("{0}")]
    Unavailable(String),
    #[error(transparent)]
    Database(#[from] DbError),
    #[error(transparent)]
    Stock(#[from] InventoryError),
}

type Outcome = Result<Proposal, ProposalError>;

impl App {
    pub async fn proposal(&self, id: &str) -> Outcome {
        self.runs.proposal(id).await?.ok_or(ProposalError::NotFound)
    }

    /// Proposes to mark a draft as ordered.
    pub async fn propose_orders(&self, query: &DraftQuery) -> Outcome {
        let proposed = self.inventory()?.propose_orders(query).await?;
        let mut proposal = Proposal::new(proposed, DRAFT_NOTE, None);
        proposal.open_for(self.config.inventory.proposal_minutes);
        self.runs.save_proposal(&proposal).await?;
        Ok(proposal)
    }

    /// Applies it once. A repeat changes nothing, and gets the same proposal.
    pub async fn approve(self: &Arc<Self>, id: &str) -> Outcome {
        let mut proposal = self.proposal(id).await?;
        if proposal.is_pending() {
            match proposal.call.clone() {
                Some(call) => self.make_call(proposal, call).await?,
                None => self.change_stock(proposal).await?,
            }
            // Another request may have settled it first.
            proposal = self.proposal(id).await?;
        }
        let proposal = self.once_replied(proposal).await?;
        match proposal.status {
            ProposalStatus::Approved => Ok(proposal),
            _ => Err(ProposalError::Settled(proposal.in_words())),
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
        let approved = "The proposal has been approved already.";
        match (&proposal.movement_id, proposal.status) {
            (Some(movement), _) => Err(ProposalError::Settled(format!(
                "{approved} To take it back, reverse the movement {movement}."
            ))),
            (None, ProposalStatus::Approved) => Err(ProposalError::Settled(approved.to_owned())),
            (None, _) => Ok(proposal),
        }
    }

    fn inventory(&self) -> Result<&Inventory, ProposalError> {
        let inventory = self.shop.as_ref().map(|shop| &shop.inventory);
        inventory.ok_or_else(|| ProposalError::Unavailable(NO_INVENTORY.to_owned()))
    }

    /// One that no longer fits the stock expires.
    async fn change_stock(&self, mut proposal: Proposal) -> Result<(), ProposalError> {
        match apply(self.inventory()?, proposal.clone()).await {
            Ok(()) => Ok(()),
            Err(error @ (InventoryError::Database(_) | InventoryError::Scratch(_))) => {
                Err(error.into())
            }
            Err(misfit) => {
                proposal.expire(&misfit.to_string());
                Ok(self.close(&proposal).await?)
            }
        }
    }

    async fn close(&self, proposal: &Proposal) -> Result<(), DbError> {
        if self.runs.close_proposal(proposal).await? {
            log(proposal);
        }
        Ok(())
    }
}

/// The stock and the proposal change in one transaction, or neither does.
async fn apply(inventory: &Inventory, mut proposal: Proposal) -> Result<(), InventoryError> {
    let mut applying = inventory.begin_applying().await?;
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

pub(super) fn log(Proposal { id, status, summary, detail, .. }: &Proposal) {
    let words = printable(detail.as_ref().unwrap_or(summary));
    tracing::info!("Proposal {id} {}: {words}", status.as_str());
}
