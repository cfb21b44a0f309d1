//! What shaped a decision, and what a run says when it may have misread its question.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why an answer may not be what was asked for, and what else may have been meant.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Doubt {
    pub message: String,
    pub options: Vec<DoubtOption>,
}

/// Another reading of the question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DoubtOption {
    pub label: String,
    /// Asked in the same thread, it gets this reading.
    pub query: String,
}

impl Doubt {
    /// As it ends a response.
    pub fn in_words(&self) -> String {
        let queries: String = self.options.iter().map(|it| format!("\n- {}", it.query)).collect();
        let lead = if queries.is_empty() { "" } else { " You can ask:" };
        format!("{}{lead}{queries}", self.message)
    }
}

/// An example that the model was shown for one question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ShownExample {
    pub question: String,
    pub source: ExampleSource,
    pub tool: String,
    /// How alike the two questions are worded, from 0 to 1.
    pub similarity: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ExampleSource {
    BuiltIn,
    Config,
    Feedback,
}

/// One sign that a call misreads its question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Signal {
    pub kind: SignalKind,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum SignalKind {
    /// The nearest examples were read another way.
    ExamplesDisagree,
    /// No example is worded like the question.
    Unfamiliar,
    /// The reason argues for another tool.
    ReasonDisagrees,
    /// The stated or the measured confidence is low.
    LowConfidence,
    /// The question has a name or a number that the call leaves out.
    Ignored,
    /// The call has a name in other words than the question's, such as a translation.
    Reworded,
}
