//! What is known of a tool without running it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{ForeignSchema, ToolGuide, schema};

/// A tool as a model is told of it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ToolDefinition {
    /// The name that the model calls it by.
    pub name: String,
    /// When to use it.
    pub description: String,
    /// The JSON schema of its arguments.
    pub parameters: Value,
}

impl ToolDefinition {
    /// `parameters` is the JSON schema of an object. It may be nested, and use `$ref` within itself.
    pub fn new(name: impl Into<String>, description: impl Into<String>, parameters: Value) -> Self {
        Self { name: name.into(), description: description.into(), parameters }
    }
}

#[derive(Clone)]
pub(crate) struct ToolSpec {
    pub name: String,
    pub guide: ToolGuide,
    /// Of its arguments, in the plain form that model servers keep.
    pub schema: Map<String, Value>,
    pub effect: Effect,
    /// Where it is the tool of an MCP server.
    pub origin: Option<ToolOrigin>,
    arguments: Arguments,
}

/// What decides whether a tool takes some arguments.
#[derive(Clone)]
enum Arguments {
    Typed(fn(&Value) -> Result<(), String>),
    Foreign(Arc<ForeignSchema>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    ReadOnly,
    /// A tool written in Rust, whose author decides what is safe to run at once.
    Unstated,
    /// It may change things, and the operator lets it do so without approval.
    Trusted,
    NeedsApproval,
}

#[derive(Debug, Clone)]
pub(crate) struct ToolOrigin {
    pub server: String,
    /// The server's own name for it.
    pub tool: String,
}

impl ToolOrigin {
    /// The tool's name where another has its plain one.
    pub fn qualified_name(&self) -> String {
        callable_name(&format!("{}_{}", self.server, self.tool))
    }

    pub fn plain_name(&self) -> String {
        callable_name(&self.tool)
    }
}

/// A name that every model server takes.
fn callable_name(name: &str) -> String {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-';
    name.chars().take(64).map(|c| if is_allowed(c) { c } else { '_' }).collect()
}

impl ToolSpec {
    pub fn typed<Args: DeserializeOwned + JsonSchema>(name: &str, guide: ToolGuide) -> Self {
        Self {
            name: name.to_owned(),
            guide,
            schema: schema::of::<Args>(),
            effect: Effect::Unstated,
            origin: None,
            arguments: Arguments::Typed(|arguments| read_arguments::<Args>(arguments).map(drop)),
        }
    }

    /// A tool whose schema someone else wrote. The error says what is wrong with that.
    pub fn foreign(definition: ToolDefinition) -> Result<Self, String> {
        let foreign = ForeignSchema::new(definition.parameters)?;
        Ok(Self {
            name: definition.name,
            guide: ToolGuide::new(definition.description),
            schema: foreign.plain(),
            effect: Effect::NeedsApproval,
            origin: None,
            arguments: Arguments::Foreign(Arc::new(foreign)),
        })
    }

    pub fn foreign_schema(&self) -> Option<&ForeignSchema> {
        match &self.arguments {
            Arguments::Typed(_) => None,
            Arguments::Foreign(schema) => Some(schema),
        }
    }

    pub fn is_foreign(&self) -> bool {
        self.foreign_schema().is_some()
    }

    /// The error says why the tool would not take them.
    pub fn check(&self, arguments: &Value) -> Result<(), String> {
        match &self.arguments {
            Arguments::Typed(check) => check(arguments),
            Arguments::Foreign(schema) => schema.validate(arguments),
        }
    }

    /// What a reason calls it.
    pub fn called(&self) -> &str {
        self.guide.called.first().unwrap_or(&self.name)
    }
}

pub(super) fn read_arguments<Args: DeserializeOwned>(arguments: &Value) -> Result<Args, String> {
    serde_path_to_error::deserialize(arguments).map_err(|error| error.to_string())
}
