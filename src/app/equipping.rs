//! Gives the agent its tools: the inventory's or a program's own, then those of the MCP servers.

use std::sync::{Arc, PoisonError};

use super::teaching::Learning;
use super::{AnyError, App, Shop, setup};
use crate::agent::{Agent, DECLINE};
use crate::config::Config;
use crate::db::DbError;
use crate::explain::{InsightShape, StatedReason};
use crate::inventory;
use crate::mcp::Servers;
use crate::runs::RunStore;
use crate::text::printable;
use crate::tool::{Effect, Lexicon, ToolGuide, Toolbox};

/// The one tool of the inventory that leaves something behind: a proposal.
const PROPOSES: &str = "proposeStockChange";

/// An agent, with what the service keeps about it.
pub struct Equipped {
    pub agent: Arc<Agent>,
    /// The id of the stored record of its settings and tools.
    pub setup_id: String,
    pub tool_names: Vec<String>,
    pub learning: Learning,
}

impl Equipped {
    pub async fn new(agent: Agent, config: &Config, runs: &RunStore) -> Result<Self, DbError> {
        Ok(Self {
            setup_id: setup::save(runs, config, &agent).await?,
            tool_names: agent.definitions().into_iter().map(|tool| tool.name).collect(),
            agent: Arc::new(agent),
            learning: Learning::default(),
        })
    }

    pub async fn for_service(
        config: &Config,
        shop: Option<&Shop>,
        servers: &Servers,
        runs: &RunStore,
    ) -> Result<Self, AnyError> {
        let (mut toolbox, insight) = match &config.own_tools {
            Some(own) => (own.toolbox.clone(), own.insight.clone()),
            None => (shop.map(tools_of).unwrap_or_default(), InsightShape::of::<StatedReason>()),
        };
        servers.add_tools(&mut toolbox, DECLINE);
        let lexicon = shop.map(|shop| Arc::new(shop.inventory.clone()) as Arc<dyn Lexicon>);
        let mut parts = config.agent_parts(lexicon)?;
        match config.amend_guides(&mut toolbox) {
            Ok(()) => {}
            Err(unknown_tool) if servers.are_up() => return Err(unknown_tool.into()),
            // The tool may be that of a server that has not answered. Its examples wait with it.
            Err(_) => {
                let asks =
                    |guide: &ToolGuide, it: &str| guide.examples.iter().any(|e| e.question == it);
                parts.examples.fixed.retain(|question| {
                    toolbox.specs().any(|spec| asks(&spec.guide, question))
                        || !config.tools.values().any(|guide| asks(guide, question))
                });
            }
        }
        Ok(Self::new(Agent::new(parts, toolbox, insight)?, config, runs).await?)
    }
}

fn tools_of(shop: &Shop) -> Toolbox {
    let mut toolbox = inventory::toolbox(&shop.inventory, |_| ToolGuide::default());
    for spec in toolbox.specs_mut().filter(|spec| spec.name != PROPOSES) {
        spec.effect = Effect::ReadOnly;
    }
    toolbox
}

impl App {
    /// [`Self::open`], for a command that needs the tools of the MCP servers too.
    pub async fn open_with_servers(config: Config) -> Result<Arc<Self>, AnyError> {
        let app = Self::open(config).await?;
        if app.config.mcp.servers.is_empty() {
            return Ok(app);
        }
        let mut changes = app.servers.start(&app.stopping).await;
        changes.mark_unchanged();
        app.equip_again().await?;
        let watched = Arc::downgrade(&app);
        tokio::spawn(async move {
            while let (Ok(()), Some(app)) = (changes.changed().await, watched.upgrade()) {
                if let Err(error) = app.equip_again().await {
                    let error = printable(&error.to_string()).into_owned();
                    tracing::error!(
                        "The tools stay as they were, though a server's have changed: {error}"
                    );
                }
            }
        });
        Ok(app)
    }

    /// Does the work, and then stops the MCP servers that were started for it.
    pub async fn closing_after<T>(self: Arc<Self>, work: impl AsyncFnOnce(Arc<Self>) -> T) -> T {
        let outcome = work(Arc::clone(&self)).await;
        self.close_servers().await;
        outcome
    }

    pub async fn close_servers(&self) {
        self.stopping.cancel();
        self.servers.close().await;
    }

    async fn equip_again(&self) -> Result<(), AnyError> {
        let Self { config, shop, servers, runs, .. } = self;
        let equipped = Equipped::for_service(config, shop.as_ref(), servers, runs).await?;
        *self.equipped.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(equipped);
        Ok(())
    }

    pub(super) fn equipped(&self) -> Arc<Equipped> {
        Arc::clone(&self.equipped.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// The agent, with the tools that there are now.
    pub fn agent(&self) -> Arc<Agent> {
        Arc::clone(&self.equipped().agent)
    }
}
