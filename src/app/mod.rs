//! The only place where the concrete parts are wired together.

mod approval;
mod approved_call;
mod asking;
mod column_choice;
mod equipping;
mod outside_call;
mod probing;
mod question;
mod readiness;
mod setup;
mod teaching;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, RwLock};

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use approval::ProposalError;
pub use asking::{AskError, RunHandle};
pub use outside_call::{LARGEST_CALL, OutsideCall};
pub use probing::ProbeError;
pub use question::{Question, QuestionError};
pub use teaching::MarkError;

use crate::config::Config;
use crate::db::Database;
use crate::import::Importer;
use crate::inventory::Inventory;
use crate::mcp::Servers;
use crate::runs::RunStore;
use crate::telemetry::Telemetry;
use equipping::Equipped;

pub type AnyError = Box<dyn std::error::Error + Send + Sync>;

pub const NO_INVENTORY: &str = "This service has no inventory: see inventory.enabled.";

pub struct App {
    pub config: Config,
    /// `None` where the service has only other tools.
    pub shop: Option<Shop>,
    pub servers: Servers,
    pub runs: RunStore,
    pub telemetry: Telemetry,
    /// Replaced whenever the MCP servers list other tools. A run keeps the one that it began with.
    equipped: RwLock<Arc<Equipped>>,
    /// Every run in flight, so that a shutdown can wait for them.
    tasks: TaskTracker,
    /// The parent of every run's own token.
    stopping: CancellationToken,
    /// One permit for each question that may be answered or waiting.
    admissions: Arc<Semaphore>,
    model_slots: Semaphore,
    outside_calls: Arc<Semaphore>,
    warming_up: AtomicBool,
}

pub struct Shop {
    pub inventory: Inventory,
    pub importer: Importer,
}

impl Shop {
    async fn open(config: &Config, database: Database) -> Result<Self, AnyError> {
        let inventory = Inventory::open(database, config.inventory).await?;
        Ok(Self { importer: Importer::new(inventory.clone(), &config.columns)?, inventory })
    }
}

impl App {
    /// Opens the database, and starts no MCP server. The model server need not be up.
    pub async fn open(config: Config) -> Result<Arc<Self>, AnyError> {
        let database = Database::open(&config.database_url()?).await?;
        let shop = match config.has_inventory {
            true => Some(Shop::open(&config, database.clone()).await?),
            false => None,
        };
        let (runs, servers) = (RunStore::open(database).await?, Servers::new(&config.mcp));
        let equipped = Equipped::for_service(&config, shop.as_ref(), &servers, &runs).await?;
        let slots = config.server.model_concurrency as usize;
        Ok(Arc::new(Self {
            telemetry: Telemetry::new(config.model.provider),
            equipped: RwLock::new(Arc::new(equipped)),
            stopping: CancellationToken::new(),
            admissions: Arc::new(Semaphore::new(slots + config.server.queue as usize)),
            model_slots: Semaphore::new(slots),
            outside_calls: Arc::new(Semaphore::new(outside_call::MOST_AT_ONCE)),
            tasks: TaskTracker::new(),
            warming_up: AtomicBool::new(false),
            config,
            shop,
            servers,
            runs,
        }))
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.stopping.cancel();
    }
}

/// An importer alone, since an import needs no model and must not fail for its settings.
pub async fn importer(config: &Config) -> Result<Importer, AnyError> {
    if !config.has_inventory {
        return Err(NO_INVENTORY.into());
    }
    Ok(Shop::open(config, Database::open(&config.database_url()?).await?).await?.importer)
}
