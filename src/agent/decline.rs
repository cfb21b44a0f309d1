//! Declining is a tool like any other, so that it is explained and recorded like any other.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::DeclineSettings;
use crate::tool::{Tool, ToolError, ToolGuide, ToolOutput, Toolbox, Unsettled};

pub const DECLINE: &str = "decline";
/// The cause whose reply asks back, and so is a doubt.
const UNCLEAR: &str = "unclear";

struct Decline(DeclineSettings);

#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Why the question cannot be answered.
    cause: Option<String>,
}

impl Tool for Decline {
    const NAME: &'static str = DECLINE;
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let reply = args.cause.as_ref().and_then(|cause| self.0.causes.get(cause));
        let data = json!({"declined": true, "cause": args.cause});
        let reply = reply.unwrap_or(&self.0.reply);
        let is_unclear = args.cause.as_deref() == Some(UNCLEAR);
        Ok(ToolOutput::new(data, reply)
            .leaving(is_unclear.then(|| Unsettled::Unanswered(reply.clone()))))
    }
}

pub fn add_to(toolbox: Toolbox, settings: DeclineSettings) -> Toolbox {
    let causes: Vec<_> = settings.causes.keys().cloned().collect();
    let guide = ToolGuide {
        description: settings.description.clone(),
        called: settings.called.clone(),
        reading: None,
        examples: settings.examples.clone(),
    };
    let mut toolbox = toolbox.with(Decline(settings), guide);
    // The causes come from the config, so the derived schema cannot list them.
    match toolbox.specs_mut().last() {
        Some(spec) if causes.is_empty() => spec.schema["properties"] = json!({}),
        Some(spec) => spec.schema["properties"]["cause"]["enum"] = json!(causes),
        None => {}
    }
    toolbox
}
