//! The servers' tools under names that do not clash, each with whether it needs approval.

use std::sync::Arc;

use rmcp::model::Tool;

use super::Server;
use crate::text::printable;
use crate::tool::{Effect, ToolDefinition, ToolOrigin, ToolSpec, Toolbox};

pub fn add(servers: &[Arc<Server>], toolbox: &mut Toolbox, reserved: &str) {
    let mut listed = Vec::new();
    for server in servers {
        let tools = server.tools();
        let is_missing =
            |name: &&String| !tools.is_empty() && tools.iter().all(|it| it.name != **name);
        for name in server.settings.trusted.iter().filter(is_missing) {
            tracing::warn!(
                "mcp.servers.{}.trusted: it has no tool {}",
                server.name,
                printable(name)
            );
        }
        listed.extend(tools.into_iter().map(|tool| {
            (server, ToolOrigin { server: server.name.clone(), tool: tool.name.to_string() }, tool)
        }));
    }
    let ours = toolbox.specs().map(|spec| spec.name.clone()).chain([reserved.to_owned()]);
    let wanted: Vec<_> =
        ours.chain(listed.iter().map(|(_, origin, _)| origin.plain_name())).collect();
    for (server, origin, tool) in listed {
        // Both of two namesakes are renamed, so that neither passes for the other.
        let is_shared = wanted.iter().filter(|name| **name == origin.plain_name()).count() > 1;
        let name = if is_shared { origin.qualified_name() } else { origin.plain_name() };
        let spec = match name.is_empty() || toolbox.specs().any(|spec| spec.name == name) {
            true => Err("its name is empty or taken".to_owned()),
            false => spec(name, &tool, server),
        };
        match spec {
            Ok(mut spec) => {
                spec.origin = Some(origin);
                toolbox.tools.push((spec, server.clone()));
            }
            Err(fault) => tracing::warn!(
                "The tool {} of the MCP server {} is left out: {}",
                printable(&tool.name),
                server.name,
                printable(&fault)
            ),
        }
    }
}

fn spec(name: String, tool: &Tool, server: &Server) -> Result<ToolSpec, String> {
    let description = tool.description.as_deref().or(tool.title.as_deref()).unwrap_or_default();
    let definition = ToolDefinition::new(name, description, tool.schema_as_json_value());
    let mut spec = ToolSpec::foreign(definition)?;
    spec.effect = if tool.annotations.as_ref().is_some_and(|it| it.read_only_hint == Some(true)) {
        Effect::ReadOnly
    } else if server.settings.trusted.iter().any(|trusted| *trusted == tool.name) {
        Effect::Trusted
    } else {
        Effect::NeedsApproval
    };
    Ok(spec)
}
