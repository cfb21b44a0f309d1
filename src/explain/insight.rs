//! What the model must state with every call.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::runs::Explanation;

/// A struct whose fields are added to every tool's schema.
///
/// Declare the reason first: the first field is written before the tool is chosen, the rest after.
pub trait Insight: DeserializeOwned + JsonSchema + 'static {
    /// The insight as it is logged and stored.
    fn into_explanation(self) -> Explanation;
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatedReason {
    /// Which words of the question call for this tool, and which other tool they rule out.
    reasoning_explanation: String,
    /// How sure you are that this is the right tool, from 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    confidence: f64,
    /// Short notes on what a follow-up question would need.
    contextual_notes: Vec<String>,
}

impl Insight for StatedReason {
    fn into_explanation(self) -> Explanation {
        Explanation::new(self.reasoning_explanation, self.confidence, self.contextual_notes)
    }
}
