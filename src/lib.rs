//! A stock assistant that shows why it did what it did, and the parts that do the same for your tools.
//!
//! Every call to a tool must carry an [`Insight`]: the model's reason, and whatever else you ask for.
//! Take as much of that as you need:
//!
//! | To | Start with | Cargo feature |
//! |---|---|---|
//! | add the insight and take it off again, in a loop of your own | [`Explainer`] | none |
//! | run our loop, with its limits and its check of answers | `Agent::builder` | `agent` |
//! | serve your tools with our routes, run store, page, replay and eval | `Service` | `service`, the default |
//!
//! The last two take your [`Tool`]s in a [`Toolbox`]:
//!
//! ```
//! use inventory_agent::{Tool, ToolError, ToolGuide, ToolOutput, Toolbox};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct Bed {
//!     /// Such as B7.
//!     bed: String,
//! }
//!
//! struct FindPatient;
//!
//! impl Tool for FindPatient {
//!     const NAME: &'static str = "findPatient";
//!     type Args = Bed;
//!
//!     async fn call(&self, Bed { bed }: Bed) -> Result<ToolOutput, ToolError> {
//!         let data = serde_json::json!({"bed": bed, "id": "P-1042"});
//!         Ok(ToolOutput::new(data, format!("The patient in bed {bed} has the id P-1042.")))
//!     }
//! }
//!
//! let tools = Toolbox::new().with(FindPatient, ToolGuide::new("The id of the patient in a bed."));
//! ```

#![warn(missing_docs)]
// The lower layers keep what only the higher ones use. The full build finds what nothing uses.
#![cfg_attr(not(feature = "service"), allow(dead_code, unused_imports))]

mod explain;
mod runs;
mod text;
mod tool;

pub use explain::{ExplainedCall, Explainer, Insight, Rejection, SetupError, StatedReason};
pub use runs::{Decision, Explanation, Outcome, Run};
pub use tool::{Tool, ToolDefinition, ToolError, ToolGuide, ToolOutput, Toolbox};

#[cfg(feature = "agent")]
mod agent;
#[cfg(feature = "agent")]
mod builder;
#[cfg(feature = "agent")]
mod config;
#[cfg(feature = "agent")]
mod model;
#[cfg(feature = "agent")]
mod period;
#[cfg(feature = "agent")]
mod units;

#[cfg(feature = "agent")]
pub use {
    agent::{Agent, Inquiry, RunEvent},
    builder::AgentBuilder,
    model::Provider,
};

#[cfg(feature = "service")]
mod app;
#[cfg(feature = "service")]
mod cli;
#[cfg(feature = "service")]
mod db;
#[cfg(feature = "service")]
mod eval;
#[cfg(feature = "service")]
mod gateway;
#[cfg(feature = "service")]
mod http;
#[cfg(feature = "service")]
mod import;
#[cfg(feature = "service")]
mod inventory;
#[cfg(feature = "service")]
mod mcp;
#[cfg(feature = "service")]
mod service;
#[cfg(feature = "service")]
mod spreadsheet;
#[cfg(feature = "service")]
mod telemetry;

#[cfg(feature = "service")]
pub use {cli::run_command_line, service::Service};
