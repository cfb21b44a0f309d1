//! Adds an insight's fields to every tool's schema.

use serde_json::{Map, Value, json};

use super::{Insight, RawCall};
use crate::model::ToolDefinition;
use crate::runs::Explanation;
use crate::tool::{ToolEntry, Toolbox, schema};

/// The keys that a call written as JSON has beside its insight.
pub const TOOL_KEY: &str = "tool";
pub const ARGUMENTS_KEY: &str = "arguments";
/// Says whether the model wants another call before the answer.
pub const MORE_LOOKUPS: &str = "moreLookups";

/// Why an agent cannot be built.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub(crate) String);

/// Tools that ask for an insight, and run only when given one.
pub struct Augmenter {
    pub tools: Vec<AugmentedTool>,
    pub insight_schema: Map<String, Value>,
    pub(super) read_insight: fn(Value) -> Result<Explanation, String>,
}

pub struct AugmentedTool {
    pub entry: ToolEntry,
    /// The tool's own arguments and the insight's fields, the reason first.
    pub schema: Map<String, Value>,
}

impl Augmenter {
    pub fn new<I: Insight>(toolbox: Toolbox) -> Result<Self, SetupError> {
        let insight_schema = schema::of::<I>();
        let mut tools: Vec<AugmentedTool> = Vec::new();
        for entry in toolbox.entries {
            if tools.iter().any(|tool| tool.entry.name == entry.name) {
                return Err(SetupError(format!("Two tools are named {}.", entry.name)));
            }
            tools.push(AugmentedTool { schema: augment(&entry, &insight_schema)?, entry });
        }
        let read_insight = |fields: Value| {
            let insight = serde_path_to_error::deserialize::<_, I>(fields);
            insight.map(I::into_explanation).map_err(|error| error.to_string())
        };
        let augmenter = Self { tools, insight_schema, read_insight };
        augmenter.check_examples()?;
        Ok(augmenter)
    }

    pub fn definitions(&self) -> Vec<ToolDefinition> {
        let define = |tool: &AugmentedTool| ToolDefinition {
            name: tool.entry.name.to_owned(),
            description: tool.entry.guide.description.clone(),
            parameters: tool.schema.clone().into(),
        };
        self.tools.iter().map(define).collect()
    }

    pub fn tool(&self, name: &str) -> Option<&ToolEntry> {
        self.tools.iter().map(|tool| &tool.entry).find(|entry| entry.name == name)
    }

    pub fn tool_names(&self) -> Vec<&'static str> {
        self.tools.iter().map(|tool| tool.entry.name).collect()
    }

    /// Moves the insight's fields out of a call, in declared order, and leaves the tool's arguments.
    pub fn take_insight(&self, fields: &mut Map<String, Value>) -> Map<String, Value> {
        schema::properties(&self.insight_schema)
            .filter_map(|(name, _)| fields.shift_remove_entry(name))
            .collect()
    }

    /// An example that would be rejected teaches the model to be rejected.
    fn check_examples(&self) -> Result<(), SetupError> {
        for ToolEntry { name, guide, .. } in self.tools.iter().map(|tool| &tool.entry) {
            let mut first = guide.examples.first().map(|it| it.call.clone()).unwrap_or_default();
            let after_reason = self.take_insight(&mut first).into_iter().skip(1);
            let borrowed: Map<_, _> = after_reason.collect();
            for example in &guide.examples {
                let mut fields = borrowed.clone();
                fields.extend(example.call.clone());
                let call = RawCall::new(name, fields.into());
                if let Err(fault) = self.intercept(&call).verdict {
                    let question = &example.question;
                    return Err(SetupError(format!("The example {question:?} of {name}: {fault}")));
                }
            }
        }
        Ok(())
    }
}

fn augment(
    tool: &ToolEntry,
    insight: &Map<String, Value>,
) -> Result<Map<String, Value>, SetupError> {
    let taken = |name: &str| {
        name == MORE_LOOKUPS || schema::properties(insight).any(|(field, _)| field == name)
    };
    if let Some((name, _)) = schema::properties(&tool.schema).find(|(name, _)| taken(name)) {
        return Err(SetupError(format!(
            "The argument {name} of the tool {} has a name that every call already uses. Rename it.",
            tool.name
        )));
    }
    let fields = schema::properties(insight)
        .take(1)
        .chain(schema::properties(&tool.schema))
        .chain(schema::properties(insight).skip(1));
    let properties: Map<_, _> = fields.map(|(name, field)| (name.clone(), field.clone())).collect();
    let required: Vec<_> = properties
        .keys()
        .filter(|name| {
            schema::is_required(insight, name) || schema::is_required(&tool.schema, name)
        })
        .collect();
    let mut augmented = tool.schema.clone();
    augmented["required"] = json!(required);
    augmented["properties"] = properties.into();
    Ok(augmented)
}
