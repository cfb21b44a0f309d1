//! Augmenting and intercepting for a program that has its own model client and runs its own tools.

use std::marker::PhantomData;

use serde_json::Value;

use super::{Augmenter, Insight, InsightShape, RawCall, SetupError, StatedReason, log};
use crate::tool::{ToolDefinition, ToolSpec};

/// A stated confidence under this is logged as a warning.
const LOW_CONFIDENCE: f64 = 0.5;

/// Adds an insight to your tools' schemas, and takes it off each call again.
///
/// ```
/// use inventory_agent::{Explainer, StatedReason, ToolDefinition};
/// use serde_json::json;
///
/// let city = json!({"properties": {"city": {"type": "string"}}, "required": ["city"]});
/// let weather = ToolDefinition::new("getWeather", "Today's weather in a city.", city);
/// let explainer = Explainer::<StatedReason>::new([weather])?;
///
/// // Offer these to your model.
/// assert_eq!(explainer.tools()[0].parameters["required"][0], "reasoningExplanation");
///
/// // Pass each of its calls through here before you run it.
/// let call = explainer.intercept("getWeather", &json!({
///     "reasoningExplanation": "They ask about rain.", "city": "Leeds",
///     "confidence": 0.9, "contextualNotes": [],
/// }))?;
/// assert_eq!(call.arguments, json!({"city": "Leeds"}));
/// assert_eq!(call.insight.confidence, 0.9);
///
/// // Send a rejection's text back to the model as the tool's result.
/// let rejection = explainer.intercept("getWeather", &json!({"city": "Leeds"})).unwrap_err();
/// assert!(rejection.to_string().starts_with("reasoningExplanation is missing."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Explainer<I = StatedReason> {
    augmenter: Augmenter,
    insight: PhantomData<fn() -> I>,
}

/// A call that is explained, and fits its tool's schema.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ExplainedCall<I> {
    /// The tool's name, spelled as you gave it.
    pub tool: String,
    /// What to give the tool. The insight's fields are gone.
    pub arguments: Value,
    /// What the model stated.
    pub insight: I,
    /// Harmless slips that were put right, such as a number sent as text.
    pub repairs: Vec<String>,
}

/// Why a call must not run, in words that let a model mend it.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct Rejection(String);

impl<I: Insight> Explainer<I> {
    /// An argument that has the name of a field of `I` is offered with `tool_` before it, and
    /// gets its own name back in each call.
    pub fn new(tools: impl IntoIterator<Item = ToolDefinition>) -> Result<Self, SetupError> {
        let spec = |tool: ToolDefinition| {
            let name = tool.name.clone();
            ToolSpec::foreign(tool)
                .map_err(|fault| SetupError(format!("The tool {name}: {fault}.")))
        };
        let specs = tools.into_iter().map(spec).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            augmenter: Augmenter::new(specs, InsightShape::of::<I>())?,
            insight: PhantomData,
        })
    }

    /// The tools, each with the insight's fields among its arguments.
    pub fn tools(&self) -> Vec<ToolDefinition> {
        self.augmenter.definitions()
    }

    /// Checks a call, and logs it through `tracing`. `fields` is an object, or a string of its JSON.
    pub fn intercept(&self, tool: &str, fields: &Value) -> Result<ExplainedCall<I>, Rejection> {
        let intercepted = self.augmenter.intercept(&RawCall::new(tool, fields.clone()));
        let mut decision = intercepted.decision;
        let unread = || "The insight could not be read.".to_owned();
        match intercepted.verdict.and_then(|_| decision.insight().ok_or_else(unread)) {
            Ok(insight) => {
                log::insight(&decision, LOW_CONFIDENCE);
                let (tool, arguments) = (decision.tool, decision.arguments);
                Ok(ExplainedCall { tool, arguments, insight, repairs: decision.repairs })
            }
            Err(fault) => {
                decision.error = Some(fault.clone());
                log::outcome(&decision, LOW_CONFIDENCE);
                Err(Rejection(fault))
            }
        }
    }
}
