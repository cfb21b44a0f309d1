//! Our own MCP server: every tool with its augmented schema, for any client's model to call.

use std::sync::Arc;

use axum::http::request::Parts;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::agent::{Access, DECLINE};
use crate::app::{App, AskError, OutsideCall};
use crate::runs::{Outcome, Run, RunSource};
use crate::tool::{Effect, ToolDefinition, ToolOutput};

const INSTRUCTIONS: &str = "Every call must say why it is made, in the required fields that all \
    of these tools share. A call without them does not run.";

#[derive(Clone)]
pub struct Gateway(pub Arc<App>);

impl ServerHandler for Gateway {
    fn get_info(&self) -> ServerConfig {
        let name = self.0.config.program_name();
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(name, env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let agent = self.0.agent();
        // Another agent declines in its own way.
        let offered = agent.definitions().into_iter().filter(|tool| tool.name != DECLINE);
        let tools = offered.map(|ToolDefinition { name, description, mut parameters }| {
            let is_read_only = agent.tool(&name).is_some_and(|it| it.effect == Effect::ReadOnly);
            let schema = parameters.as_object_mut().map(std::mem::take).unwrap_or_default();
            Tool::new(name, description, schema)
                .annotate(ToolAnnotations::new().read_only(is_read_only))
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // Over stdio there is no request: whoever started us has our rights.
        let access = context.extensions.get::<Parts>().map_or(Access::MayWrite, |request| {
            request.extensions.get().copied().unwrap_or_default()
        });
        let call = OutsideCall {
            tool: request.name.into_owned(),
            fields: request.arguments.unwrap_or_default().into(),
            source: RunSource::Mcp,
            client: context.client_info().map(|client| client.name).unwrap_or_default(),
            access,
        };
        match context.ct.run_until_cancelled(self.0.take_call(call)).await {
            Some(Ok((run, output))) => Ok(reply(&run, output).into()),
            Some(Err(AskError::NoSuchTool(name))) => {
                Err(ErrorData::invalid_params(format!("There is no tool {name:?}."), None))
            }
            Some(Err(error)) => Ok(failure(&error.to_string()).into()),
            None => Ok(failure("The call was cancelled.").into()),
        }
    }
}

fn reply(run: &Run, output: Option<ToolOutput>) -> CallToolResult {
    let mut reply = match (run.answer(), output) {
        (Ok(_), Some(output)) => result(run, output),
        // The tool has run, so to call it a failure could bring about a second call.
        (Err(_), Some(output)) if run.proposals.is_empty() => result(run, output),
        (Ok(cause) | Err(cause), _) => failure(cause),
    };
    reply
        .meta
        .get_or_insert_default()
        .insert("inventory-agent/runId".into(), run.id.clone().into());
    reply
}

fn result(run: &Run, output: ToolOutput) -> CallToolResult {
    let passed_on =
        output.mcp_reply.and_then(|it| serde_json::from_value::<CallToolResult>(it).ok());
    let mut reply = CallToolResult::success(vec![ContentBlock::text(output.sentence)]);
    reply.is_error = Some(run.decisions.iter().any(|decision| decision.outcome != Outcome::Ok));
    if let Some(theirs) = passed_on {
        (reply.content, reply.structured_content) = (theirs.content, theirs.structured_content);
    } else if let Some(proposal) = run.proposals.first() {
        let id = &proposal.id;
        reply.content.push(ContentBlock::text(format!(
            "Do not call it again. Tell the user that proposal {id} needs their approval: on its \
             run's page, with the command `approve {id}`, or with POST /api/proposals/{id}/approve."
        )));
        reply.structured_content = Some(serde_json::json!({"proposal": proposal}));
    } else {
        // Clients of the older protocol take only an object there.
        reply.content.push(ContentBlock::text(output.data.to_string()));
        reply.structured_content = Some(output.data).filter(|data| data.is_object());
    }
    let repairs = Vec::from_iter(run.decisions.iter().flat_map(|it| it.repairs.clone()));
    if !repairs.is_empty() {
        let told = format!("The call was repaired first. {}.", repairs.join("; "));
        reply.content.push(ContentBlock::text(told));
    }
    reply
}

fn failure(cause: &str) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(cause)])
}
