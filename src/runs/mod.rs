//! The stored record of every question.

mod doubt;
mod feedback;
mod lease;
mod record;
mod retention;
mod store;
#[cfg(test)]
mod tests;
mod writer;

pub use doubt::*;
pub use feedback::LessonsVersion;
pub use record::*;
pub use store::{RunFilter, RunPage, RunStore};
