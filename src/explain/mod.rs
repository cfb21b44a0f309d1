//! No tool runs unexplained: the insight, the augmenter that asks for it, the interceptor that takes it.

mod augment;
mod explainer;
mod insight;
mod intercept;
pub(crate) mod log;
mod repair;
#[cfg(test)]
mod tests;

pub use augment::SetupError;
pub(crate) use augment::{ARGUMENTS_KEY, AugmentedTool, Augmenter, MORE_LOOKUPS, TOOL_KEY};
pub use explainer::{ExplainedCall, Explainer, Rejection};
pub(crate) use insight::InsightShape;
pub use insight::{Insight, StatedReason};
pub(crate) use intercept::{Intercepted, RawCall};
