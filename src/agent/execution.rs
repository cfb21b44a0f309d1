//! The one way from an intercepted call to its tool.

use serde_json::json;

use super::Agent;
use crate::runs::{Decision, ProposedCall};
use crate::text::shorten;
use crate::tool::{Effect, Proposed, ToolError, ToolOutput, ToolSpec, Toolset};

/// A proposal holds its arguments whole. Its summary shows this much of them.
const LONGEST_ARGUMENTS_SHOWN: usize = 300;

/// Whether a run may change things without approval, through the tools that the operator trusts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Access {
    /// For a replay, an evaluation, and a key that may only ask and read.
    #[default]
    ReadOnly,
    MayWrite,
}

/// An explained call whose arguments its tool takes.
pub struct ReadyCall<'a> {
    spec: &'a ToolSpec,
    toolset: &'a dyn Toolset,
    is_proposed: bool,
}

impl Agent {
    /// The error says why the decision's tool may not run. One without a reason never may.
    pub(super) fn prepare(&self, call: &Decision, access: Access) -> Result<ReadyCall<'_>, String> {
        let mut tools = self.augmenter.specs().zip(&self.toolsets);
        let (spec, toolset) = tools
            .find(|(spec, _)| spec.name == call.tool && call.reasoning_explanation.is_some())
            .ok_or("The call was not explained.")?;
        spec.check(&call.arguments)?;
        let is_proposed = match spec.effect {
            Effect::ReadOnly | Effect::Unstated => false,
            Effect::Trusted => access != Access::MayWrite,
            Effect::NeedsApproval => true,
        };
        Ok(ReadyCall { spec, toolset: &**toolset, is_proposed })
    }
}

impl ReadyCall<'_> {
    /// Where the call needs approval: what approving it will send.
    pub fn proposed(&self, call: &Decision) -> Option<ProposedCall> {
        let origin = self.spec.origin.clone().filter(|_| self.is_proposed)?;
        let (tool, arguments) = (call.tool.clone(), call.arguments.clone());
        Some(ProposedCall { tool, arguments, server: origin.server, server_tool: origin.tool })
    }

    pub async fn run(&self, call: &Decision) -> Result<ToolOutput, ToolError> {
        if !self.is_proposed {
            return self.toolset.call(self.spec, &call.arguments).await;
        }
        let arguments = call.arguments.to_string();
        let summary =
            format!("Call {} with {}.", call.tool, shorten(&arguments, LONGEST_ARGUMENTS_SHOWN));
        let sentence = format!("Proposed: {summary} It has not run, and waits for approval.");
        let mut output = ToolOutput::new(json!({"proposed": true, "summary": summary}), sentence)
            .with_card(json!({"type": "proposal", "summary": summary, "changes": []}));
        output.proposal = Some(Proposed { summary, changes: Vec::new(), plan: json!(null) });
        output.is_verbatim = true;
        Ok(output)
    }
}
