//! What a program that uses the library can read of a run.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Decision, Explanation, GroundingStatus, Outcome, Run};

impl Run {
    /// Its id. Later ids sort after earlier ones.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Every call that the model made, in order, whether or not it ran.
    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }

    /// Whether the model's answer was checked against the results and stood. Where it did not,
    /// the answer is in the tools' own words.
    pub fn is_verified(&self) -> bool {
        self.answer().is_ok() && self.grounding.status == GroundingStatus::Verified
    }
}

impl Decision {
    /// The tool's name. It is empty where the call was too broken to name one.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// What the tool received, without the insight.
    pub fn arguments(&self) -> &Value {
        &self.arguments
    }

    /// `None` only in a rejected decision.
    pub fn explanation(&self) -> Option<Explanation> {
        let reason = self.reasoning_explanation.clone()?;
        Some(Explanation::new(reason, self.confidence?, self.contextual_notes.clone()))
    }

    /// The insight as the model stated it. `I` is the type that the agent was built with.
    pub fn insight<I: DeserializeOwned>(&self) -> Option<I> {
        match &self.insight {
            Some(fields) => I::deserialize(fields).ok(),
            None => I::deserialize(serde_json::to_value(self.explanation()?).ok()?).ok(),
        }
    }

    /// The probability of the tool's name, where the model's server gives those of its tokens.
    pub fn measured_confidence(&self) -> Option<f64> {
        self.measured_confidence
    }

    /// Whether the tool ran, and how that ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The tool's data, or null where it did not run.
    pub fn result(&self) -> &Value {
        &self.result
    }

    /// Why the call was rejected, or failed.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }
}

impl Explanation {
    /// Why the model says that it chose the tool.
    pub fn reason(&self) -> &str {
        &self.reasoning_explanation
    }

    /// From 0 to 1.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// What the model noted for later questions.
    pub fn notes(&self) -> &[String] {
        &self.contextual_notes
    }
}
