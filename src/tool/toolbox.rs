//! A set of tools with their types erased.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};

use super::{Tool, ToolError, ToolGuide, ToolOutput, schema};

/// A call whose arguments were accepted. Nothing runs until it is awaited.
pub(crate) type PreparedCall = BoxFuture<'static, Result<ToolOutput, ToolError>>;

type Prepare = dyn Fn(&Value) -> Result<PreparedCall, String> + Send + Sync;

/// The tools that an agent may call.
#[derive(Default)]
pub struct Toolbox {
    pub(crate) entries: Vec<ToolEntry>,
}

pub(crate) struct ToolEntry {
    pub name: &'static str,
    pub guide: ToolGuide,
    pub schema: Map<String, Value>,
    pub prepare: Box<Prepare>,
}

impl ToolEntry {
    /// What a reason calls it.
    pub fn called(&self) -> &str {
        self.guide.called.first().map_or(self.name, String::as_str)
    }
}

impl Toolbox {
    /// An empty toolbox.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each tool's in turn, so that no tool is favoured by coming last.
    pub(crate) fn example_questions(&self) -> Vec<String> {
        let guides = self.entries.iter().map(|entry| &entry.guide);
        let mut numbered: Vec<_> = guides.flat_map(|it| it.examples.iter().enumerate()).collect();
        numbered.sort_by_key(|(number, _)| *number);
        numbered.into_iter().map(|(_, example)| example.question.clone()).collect()
    }

    /// Adds a tool. The model sees tools in the order that they were added.
    #[must_use]
    pub fn with<T: Tool>(mut self, tool: T, guide: ToolGuide) -> Self {
        let tool = Arc::new(tool);
        let prepare = move |arguments: &Value| -> Result<PreparedCall, String> {
            let args = serde_path_to_error::deserialize(arguments).map_err(|e| e.to_string())?;
            let tool = Arc::clone(&tool);
            Ok(Box::pin(async move { tool.call(args).await }))
        };
        self.entries.push(ToolEntry {
            name: T::NAME,
            guide,
            schema: schema::of::<T::Args>(),
            prepare: Box::new(prepare),
        });
        self
    }
}
