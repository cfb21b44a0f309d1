//! What a tool is, whatever its domain.

mod facts;
mod foreign;
mod lexicon;
mod output;
pub(crate) mod schema;
mod spec;
mod toolbox;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) use facts::{Fact, FactValue, LEADER, RANK, Subject};
pub(crate) use foreign::ForeignSchema;
pub(crate) use lexicon::{Certainty, Lexicon, Name, NameKind, Named, Places, Usage, Word};
pub(crate) use output::{Proposed, Unsettled};
pub use output::{ToolError, ToolOutput};
pub use spec::ToolDefinition;
pub(crate) use spec::{Effect, ToolOrigin, ToolSpec};
pub use toolbox::Toolbox;
pub(crate) use toolbox::Toolset;

/// Something the model can call. Its schema is derived from `Args`, so the two cannot drift.
pub trait Tool: Send + Sync + 'static {
    /// The name that the model calls it by.
    const NAME: &'static str;
    /// The arguments. Doc comments on the fields describe them to the model.
    type Args: DeserializeOwned + JsonSchema + Send + 'static;

    /// Runs the tool. The insight fields have already been checked and removed.
    fn call(&self, args: Self::Args) -> impl Future<Output = Result<ToolOutput, ToolError>> + Send;
}

/// What the model is told about a tool.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolGuide {
    #[serde(default)]
    pub(crate) description: String,
    /// What the examples' reasons call the tool. Its confidence is measured there too.
    #[serde(default)]
    pub(crate) called: Vec<String>,
    /// The call as a question, which tells people how theirs was read. `{argument}` is its value,
    /// and a part in square brackets is left out where an argument in it is missing.
    #[serde(default)]
    pub(crate) reading: Option<String>,
    #[serde(default)]
    pub(crate) examples: Vec<Example>,
}

impl ToolGuide {
    /// A guide that says when to use the tool.
    pub fn new(description: impl Into<String>) -> Self {
        Self { description: description.into(), ..Self::default() }
    }

    /// Takes each part that `changes` gives.
    pub(crate) fn amend(&mut self, changes: &Self) {
        if !changes.description.is_empty() {
            self.description.clone_from(&changes.description);
        }
        if !changes.called.is_empty() {
            self.called.clone_from(&changes.called);
        }
        if !changes.examples.is_empty() {
            self.examples.clone_from(&changes.examples);
        }
        self.reading = changes.reading.clone().or(self.reading.take());
    }

    /// Adds a worked example. `call` is an object of the insight's fields and the tool's arguments.
    #[must_use]
    pub fn example(mut self, question: impl Into<String>, call: Value) -> Self {
        self.examples.push(Example {
            question: question.into(),
            call: call.as_object().cloned().unwrap_or_default(),
            ..Example::default()
        });
        self
    }
}

/// A question with the call that answers it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Example {
    pub question: String,
    /// The insight's fields and the tool's arguments, side by side. After a tool's first example,
    /// the reason is enough of the insight.
    pub call: Map<String, Value>,
    /// An earlier question and its answer, where the example is a follow-up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<[String; 2]>,
    /// The tool's result and the answer written from it, where the example shows that step too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub then: Option<[String; 2]>,
}
