//! What the model must state with every call.

use std::any::TypeId;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::runs::Explanation;
use crate::tool::schema;

/// A struct whose fields are added to every tool's schema.
///
/// Declare the reason first: the first field is written before the tool is chosen, the rest after.
pub trait Insight: DeserializeOwned + JsonSchema + 'static {
    /// The insight as it is logged and stored.
    fn into_explanation(self) -> Explanation;
}

/// The service's own insight: a reason, a confidence and notes.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StatedReason {
    /// Which words of the question call for this tool, and which other tool they rule out.
    pub reasoning_explanation: String,
    /// How sure you are that this is the right tool, from 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    pub confidence: f64,
    /// Short notes on what a follow-up question would need.
    pub contextual_notes: Vec<String>,
}

impl Insight for StatedReason {
    fn into_explanation(self) -> Explanation {
        Explanation::new(self.reasoning_explanation, self.confidence, self.contextual_notes)
    }
}

/// An [`Insight`] type as a value, so that what holds it need not be generic.
#[derive(Clone)]
pub struct InsightShape {
    pub schema: Map<String, Value>,
    pub read: fn(&Value) -> Result<Explanation, String>,
    /// A decision's own fields hold all of a [`StatedReason`], but not of any other insight.
    pub is_stated_reason: bool,
}

impl InsightShape {
    pub fn of<I: Insight>() -> Self {
        let read = |fields: &Value| {
            let insight = serde_path_to_error::deserialize::<_, I>(fields);
            insight.map(I::into_explanation).map_err(|error| error.to_string())
        };
        let is_stated_reason = TypeId::of::<I>() == TypeId::of::<StatedReason>();
        Self { schema: schema::of::<I>(), read, is_stated_reason }
    }

    pub fn field_names(&self) -> impl Iterator<Item = &String> {
        schema::properties(&self.schema).map(|(name, _)| name)
    }
}
