//! One MCP server: its connection, the tools that it lists, and calls to them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use rmcp::model::{CallToolRequestParams, CallToolResponse, Tool};
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::timeout;

use super::connect::{self, Connection};
use super::output;
use super::settings::ServerSettings;
use crate::text::{printable, shorten};
use crate::tool::{Effect, ToolError, ToolOutput, ToolSpec, Toolset};

/// `npx` and `uvx` download a server the first time that it starts.
const LONGEST_START: Duration = Duration::from_secs(120);
/// How often a server is asked for its tools, and the longest pause before one that is down is tried again.
const LIST_EVERY: Duration = Duration::from_secs(60);
const FIRST_RETRY: Duration = Duration::from_secs(1);
/// A server that never stops giving a cursor is given up on.
const MOST_PAGES: usize = 200;

pub struct Server {
    pub name: String,
    pub(super) settings: ServerSettings,
    connection: tokio::sync::Mutex<Option<Connection>>,
    /// The tools stay while it is down, so that a call says what is wrong.
    listing: Mutex<(Status, Vec<Tool>)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    Starting,
    Up,
    /// With the cause and the remedy.
    Down(String),
}

/// Why a call that was sent has no result.
pub enum CallFailure {
    /// The server answered, and said no.
    Refused(Box<ToolOutput>),
    /// It may have run all the same.
    NoReply(String),
}

impl Server {
    pub(super) fn new(name: &str, settings: ServerSettings) -> Self {
        let listing = Mutex::new((Status::Starting, Vec::new()));
        Self { name: name.to_owned(), settings, connection: Default::default(), listing }
    }

    fn listing(&self) -> MutexGuard<'_, (Status, Vec<Tool>)> {
        self.listing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn status(&self) -> Status {
        self.listing().0.clone()
    }

    pub fn tools(&self) -> Vec<Tool> {
        self.listing().1.clone()
    }

    pub fn timeout(&self) -> Duration {
        self.settings.timeout()
    }

    /// Lists the tools now and from time to time, and starts the server again where it has ended.
    pub(super) async fn keep_listed(self: Arc<Self>, changed: watch::Sender<()>) {
        let mut retry = FIRST_RETRY;
        loop {
            let listed = self.list().await;
            let pause = if listed.is_ok() { LIST_EVERY } else { retry };
            retry = if listed.is_ok() { FIRST_RETRY } else { (retry * 2).min(LIST_EVERY) };
            if self.note(listed) {
                changed.send_replace(());
            }
            tokio::time::sleep(pause).await;
        }
    }

    async fn list(&self) -> Result<Vec<Tool>, String> {
        let peer = self.connected_within(LONGEST_START).await?;
        match timeout(self.timeout(), peer.list_all_tools_with_max_pages(MOST_PAGES)).await {
            Ok(Ok(listed)) => Ok(listed.items),
            Ok(Err(error)) => Err(self.unavailable(&self.lost(&error))),
            Err(_) => Err(self.unavailable("it does not list its tools")),
        }
    }

    /// Whether that is news.
    fn note(&self, listed: Result<Vec<Tool>, String>) -> bool {
        let mut listing = self.listing();
        let now = match listed {
            Ok(tools) => (Status::Up, tools),
            Err(cause) => (Status::Down(cause), listing.1.clone()),
        };
        if now == *listing {
            return false;
        }
        match &now {
            (Status::Down(cause), _) => tracing::warn!("{}", printable(cause)),
            (_, tools) => tracing::info!("The MCP server {} has {} tools", self.name, tools.len()),
        }
        *listing = now;
        true
    }

    /// A connection that a call can be sent on. On an error, nothing was sent.
    pub async fn connected(&self) -> Result<Peer<RoleClient>, String> {
        self.connected_within(self.timeout()).await
    }

    /// The same, for a call that cannot be sent twice: the server has just answered on it.
    pub async fn answering(&self) -> Result<Peer<RoleClient>, String> {
        let peer = self.connected().await?;
        match timeout(self.timeout(), peer.list_tools(None)).await {
            Ok(Ok(_)) => Ok(peer),
            Ok(Err(error)) => Err(self.unavailable(&self.lost(&error))),
            Err(_) => Err(self.unavailable("it does not answer")),
        }
    }

    /// Ends the connection, and with it a child process and all that the child started.
    pub(super) async fn close(&self) {
        // One that is still connecting is ended when that is dropped.
        let open = self.connection.try_lock().ok().and_then(|mut it| it.take());
        if let Some(connection) = open {
            let _ = connection.cancel().await;
        }
    }

    async fn connected_within(&self, patience: Duration) -> Result<Peer<RoleClient>, String> {
        let connecting = async {
            let mut connection = self.connection.lock().await;
            if let Some(open) = connection.as_ref().filter(|it| !it.peer().is_transport_closed()) {
                return Ok(open.peer().clone());
            }
            *connection = None;
            Ok(connection.insert(connect::open(&self.name, &self.settings).await?).peer().clone())
        };
        let silent = || Err(format!("it did not answer in {} s", patience.as_secs()));
        let peer = timeout(patience, connecting).await.unwrap_or_else(|_| silent());
        peer.map_err(|cause: String| self.unavailable(&cause))
    }

    /// Sends the call once, whatever happens.
    pub async fn send(
        &self,
        peer: &Peer<RoleClient>,
        tool: &str,
        arguments: &Value,
    ) -> Result<ToolOutput, CallFailure> {
        let mut request = CallToolRequestParams::new(tool.to_owned());
        request.arguments = arguments.as_object().cloned();
        let refused = |cause: &str| {
            let sentence =
                format!("The MCP server {} refused the call: {}", self.name, shorten(cause, 1000));
            CallFailure::Refused(Box::new(ToolOutput::refusal(sentence)))
        };
        let no_reply = |cause: &str| {
            CallFailure::NoReply(format!("The MCP server {} gave no reply{cause}.", self.name))
        };
        match timeout(self.timeout(), peer.call_tool_once(request)).await {
            Ok(Ok(CallToolResponse::Complete(reply))) => match reply.is_error {
                Some(true) => Err(CallFailure::Refused(Box::new(output::of(&reply)))),
                _ => Ok(output::of(&reply)),
            },
            Ok(Ok(_)) => Err(refused("it wants more input or a task, which are not passed on.")),
            Ok(Err(ServiceError::McpError(error))) => Err(refused(&error.message)),
            Ok(Err(error)) => Err(no_reply(&format!(": {}", self.lost(&error)))),
            Err(_) => Err(no_reply(&format!(
                " in {} s. If it needs longer, raise mcp.servers.{}.timeout_seconds",
                self.timeout().as_secs(),
                self.name
            ))),
        }
    }

    /// Gives the cause. A server that could not be reached may come back in another generation of
    /// the protocol, or without our session, so the next call connects afresh.
    fn lost(&self, error: &ServiceError) -> String {
        if let (ServiceError::TransportSend(_), Ok(mut open)) = (error, self.connection.try_lock())
        {
            *open = None;
        }
        connect::cause(error)
    }

    fn unavailable(&self, cause: &str) -> String {
        format!("The MCP server {0} is not available: {cause}. Check [mcp.servers.{0}].", self.name)
    }
}

#[async_trait]
impl Toolset for Server {
    async fn call(&self, tool: &ToolSpec, arguments: &Value) -> Result<ToolOutput, ToolError> {
        let name = tool.origin.as_ref().map_or(&tool.name, |origin| &origin.tool);
        let peer = self.connected().await.map_err(ToolError::Unavailable)?;
        self.send(&peer, name, arguments).await.map_err(|failure| match failure {
            CallFailure::Refused(output) => ToolError::Refused(output),
            CallFailure::NoReply(cause) if tool.effect == Effect::ReadOnly => {
                ToolError::Unavailable(cause)
            }
            CallFailure::NoReply(cause) => {
                ToolError::Unavailable(format!("{cause} The call may have run."))
            }
        })
    }
}
