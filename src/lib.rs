//! A stock assistant that shows why it did what it did, and the agent behind it.
//!
//! The agent knows nothing of stock. Give [`Agent::on_ollama`] your own [`Tool`]s and an [`Insight`]
//! type, and every call must carry that insight before it runs. `examples/patients.rs` shows how.

#![warn(missing_docs)]

mod agent;
mod app;
mod cli;
mod config;
mod db;
mod eval;
mod explain;
mod http;
mod import;
mod inventory;
mod model;
mod period;
mod runs;
mod spreadsheet;
mod telemetry;
mod text;
mod tool;
mod units;

pub use agent::Agent;
pub use cli::run_command_line;
pub use explain::{Insight, SetupError};
pub use runs::{Explanation, Run};
pub use tool::{Tool, ToolError, ToolGuide, ToolOutput, Toolbox};
