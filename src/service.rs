//! The whole service on a program's own tools, in place of the inventory.

use std::process::ExitCode;

use crate::config::OwnTools;
use crate::explain::{Insight, InsightShape};
use crate::tool::Toolbox;

/// Your tools behind our routes, run store, page, replay, eval and MCP server.
///
/// ```no_run
/// use inventory_agent::{Service, StatedReason, Toolbox};
///
/// fn main() -> std::process::ExitCode {
///     # let tools = Toolbox::new();
///     Service::new::<StatedReason>("ward", "You help ward staff.", tools).run_command_line()
/// }
/// ```
#[must_use = "nothing is served until `run_command_line` is called"]
pub struct Service(OwnTools);

impl Service {
    /// `name` is the program's, and names the folder of its default database. `role` tells the
    /// model what it is for. Every call must carry an insight of type `I`.
    pub fn new<I: Insight>(name: &'static str, role: impl Into<String>, toolbox: Toolbox) -> Self {
        Self(OwnTools { name, role: role.into(), toolbox, insight: InsightShape::of::<I>() })
    }

    /// Runs on this process's arguments and environment, with the commands, flags and config keys
    /// of `inventory-agent`. It starts a Tokio runtime, so call it from a plain `main`.
    pub fn run_command_line(self) -> ExitCode {
        crate::cli::run_with(Some(self.0))
    }
}
