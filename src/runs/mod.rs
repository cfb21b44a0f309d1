//! The stored record of every question.

mod doubt;
#[cfg(feature = "service")]
mod feedback;
#[cfg(feature = "service")]
mod lease;
mod proposal;
#[cfg(feature = "service")]
mod proposal_store;
mod reading;
mod record;
#[cfg(feature = "service")]
mod retention;
#[cfg(feature = "service")]
mod store;
#[cfg(test)]
mod tests;
#[cfg(feature = "service")]
mod writer;

pub use doubt::*;
#[cfg(feature = "service")]
pub use feedback::LessonsVersion;
pub use proposal::{CallOutcome, CallStatus, Intent, Proposal, ProposalStatus, ProposedCall};
#[cfg(feature = "service")]
pub use proposal_store::{ProposalFilter, ProposalPage};
pub use record::*;
#[cfg(feature = "service")]
pub use store::{RunFilter, RunPage, RunStore};
