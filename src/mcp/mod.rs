//! The MCP servers behind us, as tools like any other.

mod catalogue;
mod connect;
mod output;
mod server;
mod settings;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub use server::{CallFailure, Server, Status};
pub use settings::McpSettings;

use crate::tool::Toolbox;

pub struct Servers {
    all: Vec<Arc<Server>>,
    patience_at_start: Duration,
    /// Signalled when a server comes up, goes down or lists other tools.
    changed: watch::Sender<()>,
}

impl Servers {
    /// Nothing is started or connected to yet.
    pub fn new(settings: &McpSettings) -> Self {
        let all = settings.servers.iter().map(|(name, it)| Arc::new(Server::new(name, it.clone())));
        let patience_at_start = Duration::from_secs(settings.start_seconds.into());
        Self { all: all.collect(), patience_at_start, changed: watch::Sender::new(()) }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Server>> {
        self.all.iter()
    }

    /// Keeps each server connected until `stopping`. It returns once each has answered or failed,
    /// or the wait is over, with a receiver of later changes.
    pub async fn start(&self, stopping: &CancellationToken) -> watch::Receiver<()> {
        let mut changes = self.changed.subscribe();
        for server in &self.all {
            let watching = Arc::clone(server).keep_listed(self.changed.clone());
            tokio::spawn(stopping.clone().run_until_cancelled_owned(watching));
        }
        let starting = || self.all.iter().filter(|server| server.status() == Status::Starting);
        let settled = async {
            while starting().next().is_some() {
                let _ = changes.changed().await;
            }
        };
        let _ = tokio::time::timeout(self.patience_at_start, settled).await;
        for server in starting() {
            tracing::warn!(
                "The MCP server {} is slow to start. Its tools join when it answers",
                server.name
            );
        }
        changes
    }

    pub async fn close(&self) {
        futures_util::future::join_all(self.all.iter().map(|server| server.close())).await;
    }

    /// Whether every server's tools are known.
    pub fn are_up(&self) -> bool {
        self.all.iter().all(|server| server.status() == Status::Up)
    }

    /// Adds the tools that the servers last listed. `reserved` is a name that none may take.
    pub fn add_tools(&self, toolbox: &mut Toolbox, reserved: &str) {
        catalogue::add(&self.all, toolbox, reserved);
    }
}
