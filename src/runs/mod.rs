//! The stored record of every question.

mod doubt;
mod lease;
mod record;
mod retention;
mod store;
#[cfg(test)]
mod tests;
mod writer;

pub use doubt::*;
pub use record::*;
pub use store::{RunFilter, RunPage, RunStore};
