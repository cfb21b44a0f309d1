//! Adds an insight's fields to every tool's schema.

use serde_json::{Map, Value, json};

use super::repair::same_name;
use super::{InsightShape, RawCall};
use crate::tool::{ToolDefinition, ToolSpec, schema};

/// The keys that a call written as JSON has beside its insight.
pub const TOOL_KEY: &str = "tool";
pub const ARGUMENTS_KEY: &str = "arguments";
/// Says whether the model wants another call before the answer.
pub const MORE_LOOKUPS: &str = "moreLookups";

/// Why an explainer, an agent or a service cannot be built.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub(crate) String);

/// Tools that ask for an insight. It can tell whether a call may run, but runs none.
pub struct Augmenter {
    pub tools: Vec<AugmentedTool>,
    pub insight: InsightShape,
}

pub struct AugmentedTool {
    pub spec: ToolSpec,
    /// The tool's own arguments and the insight's fields, the reason first.
    pub schema: Map<String, Value>,
    /// Arguments whose own name the insight has taken: that name, and the one that a caller writes.
    pub(super) renamed: Vec<(String, String)>,
}

impl Augmenter {
    pub fn new(
        specs: impl IntoIterator<Item = ToolSpec>,
        insight: InsightShape,
    ) -> Result<Self, SetupError> {
        let mut tools: Vec<AugmentedTool> = Vec::new();
        for spec in specs {
            if tools.iter().any(|tool| tool.spec.name == spec.name) {
                return Err(SetupError(format!("Two tools are named {}.", spec.name)));
            }
            tools.push(AugmentedTool::new(spec, &insight)?);
        }
        let augmenter = Self { tools, insight };
        augmenter.check_examples()?;
        Ok(augmenter)
    }

    /// Each tool with its whole schema, for a client.
    pub fn definitions(&self) -> Vec<ToolDefinition> {
        let define = |tool: &AugmentedTool| {
            let written = tool.spec.foreign_schema().and_then(|schema| schema.extensible());
            let whole = written.map(|it| with_insight(&renamed(it, &tool.renamed), &self.insight));
            tool.definition(whole.unwrap_or_else(|| tool.schema.clone()))
        };
        self.tools.iter().map(define).collect()
    }

    pub fn specs(&self) -> impl Iterator<Item = &ToolSpec> + Clone {
        self.tools.iter().map(|tool| &tool.spec)
    }

    pub fn tool(&self, name: &str) -> Option<&ToolSpec> {
        self.specs().find(|spec| spec.name == name)
    }

    /// Moves the insight's fields out of a call, in declared order, and leaves the tool's arguments.
    pub fn take_insight(&self, fields: &mut Map<String, Value>) -> Map<String, Value> {
        self.insight.field_names().filter_map(|name| fields.shift_remove_entry(name)).collect()
    }

    /// An example that would be rejected teaches the model to be rejected.
    fn check_examples(&self) -> Result<(), SetupError> {
        for ToolSpec { name, guide, .. } in self.specs() {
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

impl AugmentedTool {
    fn new(mut spec: ToolSpec, insight: &InsightShape) -> Result<Self, SetupError> {
        let own: Vec<_> = schema::properties(&spec.schema).map(|(name, _)| name.clone()).collect();
        let mut reserved: Vec<_> = insight.field_names().cloned().collect();
        reserved.push(MORE_LOOKUPS.to_owned());
        // Its author can rename it. A foreign tool's cannot be asked to, so that is done here.
        if let Some(name) = own.iter().find(|name| !spec.is_foreign() && reserved.contains(name)) {
            return Err(SetupError(format!(
                "The argument {name} of the tool {} has a name that every call already uses. Rename it.",
                spec.name
            )));
        }
        let clashes = |name: &&String| reserved.iter().any(|taken| same_name(taken, name));
        let mut names: Vec<(String, String)> = Vec::new();
        for name in own.iter().filter(clashes).filter(|_| spec.is_foreign()) {
            let mut free = format!("tool_{name}");
            while own.contains(&free) || reserved.contains(&free) {
                free.insert_str(0, "tool_");
            }
            names.push((name.clone(), free));
        }
        spec.schema = renamed(&spec.schema, &names);
        Ok(Self { schema: with_insight(&spec.schema, insight), spec, renamed: names })
    }

    pub fn definition(&self, schema: Map<String, Value>) -> ToolDefinition {
        ToolDefinition::new(&self.spec.name, &self.spec.guide.description, schema.into())
    }

    /// Arguments as a caller writes them, under the names that the tool itself knows.
    pub(super) fn with_own_names(&self, arguments: Map<String, Value>) -> Value {
        let own = |name: String| match self.renamed.iter().find(|(_, written)| *written == name) {
            Some((own, _)) => own.clone(),
            None => name,
        };
        arguments.into_iter().map(|(name, value)| (own(name), value)).collect()
    }
}

fn renamed(object: &Map<String, Value>, names: &[(String, String)]) -> Map<String, Value> {
    let new =
        |name: &str| names.iter().find(|(own, _)| own == name).map_or(name, |it| &it.1).into();
    let mut object = object.clone();
    if let Some(Value::Object(properties)) = object.get_mut("properties") {
        *properties = std::mem::take(properties).into_iter().map(|(it, v)| (new(&it), v)).collect();
    }
    if let Some(Value::Array(required)) = object.get_mut("required") {
        *required = required.iter().filter_map(Value::as_str).map(new).map(Value::String).collect();
    }
    object
}

fn with_insight(arguments: &Map<String, Value>, insight: &InsightShape) -> Map<String, Value> {
    let insight = &insight.schema;
    let fields = schema::properties(insight)
        .take(1)
        .chain(schema::properties(arguments))
        .chain(schema::properties(insight).skip(1));
    let properties: Map<_, _> = fields.map(|(name, field)| (name.clone(), field.clone())).collect();
    let mut required: Vec<_> = properties
        .keys()
        .filter(|name| schema::is_required(insight, name) || schema::is_required(arguments, name))
        .map(String::as_str)
        .collect();
    // A schema may require a name that it does not describe.
    let all_required = arguments.get("required").and_then(Value::as_array).into_iter().flatten();
    required
        .extend(all_required.filter_map(Value::as_str).filter(|it| !properties.contains_key(*it)));
    let mut augmented = arguments.clone();
    augmented.insert("type".into(), json!("object"));
    augmented.insert("required".into(), json!(required));
    augmented.insert("properties".into(), properties.into());
    augmented
}
