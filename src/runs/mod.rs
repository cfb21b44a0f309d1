//! The stored record of every question.

mod doubt;
mod feedback;
mod lease;
mod proposal;
mod proposal_store;
mod record;
mod retention;
mod store;
#[cfg(test)]
mod tests;
mod writer;

pub use doubt::*;
pub use feedback::LessonsVersion;
pub use proposal::{Intent, Proposal, ProposalStatus};
pub use proposal_store::{ProposalFilter, ProposalPage};
pub use record::*;
pub use store::{RunFilter, RunPage, RunStore};
