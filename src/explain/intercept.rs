//! Stands between a call and its tool: validates the insight and strips it.

use serde_json::{Map, Value, json};

use super::repair::same_name;
use super::{ARGUMENTS_KEY, AugmentedTool, Augmenter, MORE_LOOKUPS, repair};
use crate::runs::{Decision, Explanation, new_id};
use crate::text::shorten;
use crate::tool::schema;

/// A call as it was read from a reply, in either tool mode.
#[derive(Debug, Clone, Default)]
pub struct RawCall {
    pub name: String,
    /// The insight's fields and the tool's arguments, side by side.
    pub fields: Value,
    pub raw: String,
    pub repairs: Vec<String>,
    /// Why the call could not be read at all.
    pub unreadable: Option<String>,
}

impl RawCall {
    pub fn new(name: &str, fields: Value) -> Self {
        let raw = format!(r#"{{"name":{},"arguments":{fields}}}"#, json!(name));
        Self { name: name.to_owned(), fields, raw, ..Self::default() }
    }

    pub fn unreadable(raw: &str, fault: impl Into<String>) -> Self {
        Self { raw: raw.to_owned(), unreadable: Some(fault.into()), ..Self::default() }
    }
}

pub struct Intercepted {
    /// Still marked as rejected: only running the tool changes that.
    pub decision: Decision,
    pub wants_more: bool,
    /// The insight of a call that its tool would take, or what the model must mend.
    pub verdict: Result<Explanation, String>,
}

impl Augmenter {
    pub fn intercept(&self, call: &RawCall) -> Intercepted {
        let mut decision = Decision {
            id: new_id(),
            tool: shorten(&call.name, 100).into_owned(),
            arguments: json!({}),
            repairs: call.repairs.clone(),
            raw_call: call.raw.clone(),
            ..Decision::default()
        };
        let mut wants_more = false;
        let verdict = self.find(call, &mut decision).and_then(|tool| {
            let mut fields = unwrap_fields(&call.fields, tool, &mut decision.repairs)?;
            let more = fields.shift_remove(MORE_LOOKUPS);
            wants_more = more.is_some_and(|more| more == true || more == "true");
            self.admit(tool, fields, &mut decision)
        });
        Intercepted { decision, wants_more, verdict }
    }

    fn find(&self, call: &RawCall, decision: &mut Decision) -> Result<&AugmentedTool, String> {
        if let Some(fault) = &call.unreadable {
            return Err(fault.clone());
        }
        let exact = self.tools.iter().find(|tool| tool.spec.name == call.name);
        let respelled = || self.tools.iter().find(|t| same_name(&t.spec.name, &call.name));
        let tool = exact.or_else(respelled).ok_or_else(|| {
            let names = Vec::from_iter(self.specs().map(|spec| spec.name.as_str())).join(", ");
            let names = shorten(&names, 600);
            format!("There is no tool named {:?}. The tools are {names}.", decision.tool)
        })?;
        if exact.is_none() {
            decision.repairs.push(format!("tool: read {:?} as {}", decision.tool, tool.spec.name));
            decision.tool = tool.spec.name.clone();
        }
        Ok(tool)
    }

    fn admit(
        &self,
        tool: &AugmentedTool,
        mut fields: Map<String, Value>,
        decision: &mut Decision,
    ) -> Result<Explanation, String> {
        let mut faults = Vec::new();
        let insight = if tool.spec.is_foreign() {
            let is_insight = |key: &str| self.insight.field_names().any(|it| same_name(it, key));
            let mut insight;
            (insight, fields) = fields.into_iter().partition(|(key, _)| is_insight(key));
            faults.extend(repair::conform(
                &mut insight,
                &self.insight.schema,
                &mut decision.repairs,
            ));
            faults.extend(tool.conform(&mut fields, &mut decision.repairs));
            insight
        } else {
            faults.extend(repair::conform(&mut fields, &tool.schema, &mut decision.repairs));
            self.take_insight(&mut fields)
        };
        decision.arguments = tool.with_own_names(fields);
        let insight = Value::from(insight);
        let explanation = (self.insight.read)(&insight).and_then(checked);
        if let Ok(explanation) = explanation.clone() {
            decision.reasoning_explanation = Some(explanation.reasoning_explanation);
            decision.confidence = Some(explanation.confidence);
            decision.contextual_notes = explanation.contextual_notes;
            decision.insight = (!self.insight.is_stated_reason).then_some(insight);
        }
        none_of(&faults)?;
        let explanation = explanation?;
        tool.spec.check(&decision.arguments).map(|()| explanation)
    }

    /// Arguments as a model should write them, or why the tool would not take them.
    pub fn conform_arguments(
        &self,
        tool: &str,
        mut arguments: Map<String, Value>,
    ) -> Result<Map<String, Value>, String> {
        let tool =
            self.tools.iter().find(|it| it.spec.name == tool).ok_or("There is no such tool.")?;
        for (own, written) in &tool.renamed {
            let value = arguments.shift_remove(own);
            arguments.extend(value.map(|value| (written.clone(), value)));
        }
        none_of(&tool.conform(&mut arguments, &mut Vec::new()))?;
        tool.spec.check(&tool.with_own_names(arguments.clone())).map(|()| arguments)
    }
}

impl AugmentedTool {
    /// Repairs the tool's own arguments, and returns the faults that remain.
    fn conform(
        &self,
        arguments: &mut Map<String, Value>,
        repairs: &mut Vec<String>,
    ) -> Vec<String> {
        // An empty text or a null can mean something to a foreign tool, so what fits it is left alone.
        let Some(foreign) = self.spec.foreign_schema() else {
            return repair::conform(arguments, &self.spec.schema, repairs);
        };
        let fits =
            |it: &Map<String, Value>| foreign.validate(&self.with_own_names(it.clone())).is_ok();
        let is_listed = |name: &String| self.spec.schema["properties"].get(name).is_some();
        if (foreign.is_open() || arguments.keys().all(is_listed)) && fits(arguments) {
            return Vec::new();
        }
        let given = arguments.clone();
        let mut faults = repair::conform(arguments, &self.spec.schema, repairs);
        // One slip is no reason to change the other arguments.
        for (name, value) in given.into_iter().filter(|(name, _)| is_listed(name)) {
            let mut restored = arguments.clone();
            if restored.insert(name.clone(), value.clone()) != Some(value) && fits(&restored) {
                *arguments = restored;
                repairs.retain(|repair| !repair.starts_with(&format!("{name}: ")));
                faults.retain(|fault| !fault.starts_with(&format!("{name} ")));
            }
        }
        faults
    }
}

fn none_of(faults: &[String]) -> Result<(), String> {
    match faults {
        [] => Ok(()),
        _ => Err(shorten(&faults.join(" "), 600).into_owned()),
    }
}

fn checked(mut explanation: Explanation) -> Result<Explanation, String> {
    if !explanation.reasoning_explanation.chars().any(char::is_alphabetic) {
        return Err("The reason is blank. Say why you chose this tool.".into());
    }
    if !(0.0..=1.0).contains(&explanation.confidence) {
        return Err("The confidence must be from 0 to 1.".into());
    }
    explanation.contextual_notes.retain(|note| !note.trim().is_empty());
    Ok(explanation)
}

/// The call's fields as one object, also where they came as a string of JSON or nested twice.
fn unwrap_fields(
    fields: &Value,
    tool: &AugmentedTool,
    repairs: &mut Vec<String>,
) -> Result<Map<String, Value>, String> {
    let mut fields = match fields {
        Value::Object(fields) => fields.clone(),
        Value::Null => Map::new(),
        other => {
            let parsed = other.as_str().and_then(|text| serde_json::from_str(text).ok());
            repairs.extend(parsed.is_some().then(|| "arguments: read from a JSON string".into()));
            parsed.ok_or("The arguments must be a JSON object.")?
        }
    };
    let is_listed = |key: &str| schema::properties(&tool.schema).any(|(name, _)| name == key);
    let is_own =
        is_listed(ARGUMENTS_KEY) || tool.spec.foreign_schema().is_some_and(|it| it.is_open());
    if let (false, Some(Value::Object(inner))) = (is_own, fields.get(ARGUMENTS_KEY).cloned()) {
        fields.retain(|key, value| {
            key != ARGUMENTS_KEY && (*value != tool.spec.name || is_listed(key))
        });
        fields.extend(inner);
        repairs.push("arguments: unwrapped from a second nesting".into());
    }
    Ok(fields)
}
