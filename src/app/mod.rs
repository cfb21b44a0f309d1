//! The only place where the concrete parts are wired together.

mod approval;
mod asking;
mod column_choice;
mod probing;
mod question;
mod readiness;
mod setup;
mod teaching;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use asking::{AskError, RunHandle};
pub use probing::ProbeError;
pub use question::{Question, QuestionError};
pub use teaching::MarkError;

use crate::agent::{Agent, AgentParts, ArgumentKinds, ExampleSettings};
use crate::config::{self, Config};
use crate::db::Database;
use crate::explain::{Insight, SetupError, StatedReason};
use crate::import::Importer;
use crate::inventory::{self, Inventory};
use crate::runs::RunStore;
use crate::telemetry::Telemetry;
use crate::tool::{Lexicon, Toolbox};

pub type AnyError = Box<dyn std::error::Error + Send + Sync>;

pub struct App {
    pub config: Config,
    pub inventory: Inventory,
    pub importer: Importer,
    pub runs: RunStore,
    pub agent: Agent,
    pub telemetry: Telemetry,
    /// Every run in flight, so that a shutdown can wait for them.
    tasks: TaskTracker,
    /// The parent of every run's own token.
    stopping: CancellationToken,
    setup_id: String,
    /// One permit for each question that may be answered or waiting.
    admissions: Arc<Semaphore>,
    model_slots: Semaphore,
    warming_up: AtomicBool,
    learning: teaching::Learning,
}

impl App {
    /// Opens the database. The model server need not be up.
    pub async fn open(config: Config) -> Result<Arc<Self>, AnyError> {
        let database = Database::open(&config.database_url()?).await?;
        let inventory = Inventory::open(database.clone(), config.inventory).await?;
        let guide = |name: &str| config.tools.get(name).cloned().unwrap_or_default();
        let toolbox = inventory::toolbox(&inventory, guide);
        let parts = agent_parts(config.clone(), Some(Arc::new(inventory.clone())))?;
        let agent = Agent::new::<StatedReason>(parts, toolbox)?;

        let runs = RunStore::open(database).await?;
        let setup_id = setup::save(&runs, &config, &agent).await?;

        let slots = config.server.model_concurrency as usize;
        let tools = agent.definitions().into_iter().map(|tool| tool.name).collect();
        Ok(Arc::new(Self {
            telemetry: Telemetry::new(config.model.provider, tools),
            stopping: CancellationToken::new(),
            importer: Importer::new(inventory.clone(), &config.columns)?,
            admissions: Arc::new(Semaphore::new(slots + config.server.queue as usize)),
            model_slots: Semaphore::new(slots),
            tasks: TaskTracker::new(),
            warming_up: AtomicBool::new(false),
            learning: teaching::Learning::default(),
            config,
            inventory,
            runs,
            agent,
            setup_id,
        }))
    }
}

/// An importer alone, since an import needs no model and must not fail for its settings.
pub async fn importer(config: &Config) -> Result<Importer, AnyError> {
    let database = Database::open(&config.database_url()?).await?;
    Ok(Importer::new(Inventory::open(database, config.inventory).await?, &config.columns)?)
}

fn agent_parts(
    config: Config,
    lexicon: Option<Arc<dyn Lexicon>>,
) -> Result<AgentParts, SetupError> {
    Ok(AgentParts {
        model: crate::model::connect(&config.model)
            .map_err(|error| SetupError(error.to_string()))?,
        model_name: config.model.name,
        context_size: config.model.context_size,
        settings: config.agent,
        prompt: config.prompt,
        examples: config.examples,
        built_in_examples: config::EXAMPLES,
        doubt: config.doubt,
        kinds: config.argument_kinds,
        language: config.language,
        decline: config.decline,
        grounding: config.grounding,
        lexicon,
    })
}

impl Agent {
    /// An agent for your own tools, on an Ollama server, with the default limits.
    ///
    /// `role` tells the model what it is for. Every call must carry an insight of type `I`.
    pub fn on_ollama<I: Insight>(
        url: &str,
        model: &str,
        role: &str,
        toolbox: Toolbox,
    ) -> Result<Self, SetupError> {
        let mut config = Config::built_in().map_err(|error| SetupError(error.to_string()))?;
        (config.model.url, config.model.name) = (url.to_owned(), model.to_owned());
        config.prompt.role = role.to_owned();
        config.prompt.rules =
            "Copy names and ids exactly from the question or from a result.".to_owned();
        config.decline.description = "For a question that no other tool can answer.".to_owned();
        general_agent::<I>(&mut config, toolbox)
    }
}

/// An agent that knows nothing of stock. It takes all that does out of `config`.
fn general_agent<I: Insight>(config: &mut Config, toolbox: Toolbox) -> Result<Agent, SetupError> {
    config.decline.reply = "I cannot answer that with the tools that I have.".to_owned();
    config.decline.causes.clear();
    config.decline.examples.clear();
    config.grounding = config.grounding.clone().without_domain();
    config.argument_kinds = ArgumentKinds::default();
    (config.agent.narrow_arguments, config.doubt.signals) = (false, false);
    // A guide's examples are few, and may be for a later call, so the model sees all of them.
    let fixed = toolbox.example_questions();
    config.examples = ExampleSettings { fixed, shown: 0, shown_in_doubt: 0 };
    Agent::new::<I>(
        AgentParts { built_in_examples: "", ..agent_parts(config.clone(), None)? },
        toolbox,
    )
}
