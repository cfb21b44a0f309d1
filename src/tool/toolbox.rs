//! A set of tools with their types erased: what each is, apart from what runs it.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value;

use super::spec::read_arguments;
use super::{Tool, ToolError, ToolGuide, ToolOutput, ToolSpec};

/// What runs tools. A [`Tool`] is one, and an MCP server another.
#[async_trait]
pub(crate) trait Toolset: Send + Sync {
    /// The arguments have passed [`ToolSpec::check`].
    async fn call(&self, tool: &ToolSpec, arguments: &Value) -> Result<ToolOutput, ToolError>;
}

struct Typed<T>(T);

#[async_trait]
impl<T: Tool> Toolset for Typed<T> {
    async fn call(&self, _: &ToolSpec, arguments: &Value) -> Result<ToolOutput, ToolError> {
        self.0.call(read_arguments(arguments).map_err(ToolError::refused)?).await
    }
}

/// The tools that an agent may call.
#[derive(Default, Clone)]
pub struct Toolbox {
    pub(crate) tools: Vec<(ToolSpec, Arc<dyn Toolset>)>,
}

impl Toolbox {
    /// An empty toolbox.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a tool. The model sees tools in the order that they were added.
    #[must_use]
    pub fn with<T: Tool>(mut self, tool: T, guide: ToolGuide) -> Self {
        self.tools.push((ToolSpec::typed::<T::Args>(T::NAME, guide), Arc::new(Typed(tool))));
        self
    }

    pub(crate) fn specs(&self) -> impl Iterator<Item = &ToolSpec> {
        self.tools.iter().map(|(spec, _)| spec)
    }

    pub(crate) fn specs_mut(&mut self) -> impl Iterator<Item = &mut ToolSpec> {
        self.tools.iter_mut().map(|(spec, _)| spec)
    }
}
