//! Building an agent on a program's own tools.

use std::time::Duration;

use crate::agent::Agent;
use crate::config::{Config, Sources};
use crate::explain::{Insight, InsightShape, SetupError};
use crate::model::Provider;
use crate::tool::Toolbox;

/// An agent's model and limits. What is not set is as in the service's own defaults.
#[must_use = "no agent is made until `build` is called"]
pub struct AgentBuilder {
    role: String,
    toolbox: Toolbox,
    model: Option<(Provider, String, String)>,
    api_key: Option<secrecy::SecretString>,
    max_steps: Option<usize>,
    timeout: Option<Duration>,
    settings: String,
}

impl Agent {
    /// Starts an agent for your own tools. `role` tells the model what it is for.
    ///
    /// ```
    /// use std::time::Duration;
    /// use inventory_agent::{Agent, Provider, RunEvent, StatedReason, Toolbox};
    ///
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() -> Result<(), inventory_agent::SetupError> {
    /// # let (tools, stop_button) = (Toolbox::new(), async {});
    /// let agent = Agent::builder("You help ward staff look up patients.", tools)
    ///     .model(Provider::Openai, "http://localhost:8000/v1", "qwen3-8b")
    ///     .timeout(Duration::from_secs(30))
    ///     .build::<StatedReason>()?;
    ///
    /// let mut thread = Vec::new();
    /// let run = agent
    ///     .question("Who is in bed B7?")
    ///     .after(&thread)
    ///     .on_event(|event| if let RunEvent::Text(text) = event { print!("{text}") })
    ///     .cancel_on(stop_button)
    ///     .ask()
    ///     .await;
    /// for decision in run.decisions() {
    ///     println!("{}: {:?}", decision.tool(), decision.insight::<StatedReason>());
    /// }
    /// # assert_eq!(run.answer(), Err("cancelled"));
    /// thread.push(run);
    /// # Ok(())
    /// # }
    /// ```
    pub fn builder(role: impl Into<String>, toolbox: Toolbox) -> AgentBuilder {
        AgentBuilder {
            role: role.into(),
            toolbox,
            model: None,
            api_key: None,
            max_steps: None,
            timeout: None,
            settings: String::new(),
        }
    }

    /// An agent for your own tools, on an Ollama server, with the default limits.
    ///
    /// `role` tells the model what it is for. Every call must carry an insight of type `I`.
    /// Unlike one from [`Self::builder`], it has the same prompt for every model and voices no doubt.
    pub fn on_ollama<I: Insight>(
        url: &str,
        model: &str,
        role: &str,
        toolbox: Toolbox,
    ) -> Result<Self, SetupError> {
        let builder = Self::builder(role, toolbox).model(Provider::Ollama, url, model);
        builder.settings("profile = 'general'\ndoubt.signals = false").build::<I>()
    }
}

impl AgentBuilder {
    /// The model's server, its address, and the model's name there.
    pub fn model(
        self,
        provider: Provider,
        url: impl Into<String>,
        name: impl Into<String>,
    ) -> Self {
        Self { model: Some((provider, url.into(), name.into())), ..self }
    }

    /// The key that the model's server asks for.
    pub fn api_key(self, key: impl Into<String>) -> Self {
        Self { api_key: Some(key.into().into()), ..self }
    }

    /// The most calls to the model in one run.
    pub fn max_steps(self, steps: usize) -> Self {
        Self { max_steps: Some(steps), ..self }
    }

    /// The longest that a run may take, rounded up to whole seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Any other key of the service's config file, as TOML: `agent.max_reply_tokens = 200`.
    /// The other methods win over it.
    pub fn settings(self, toml: impl Into<String>) -> Self {
        Self { settings: toml.into(), ..self }
    }

    /// Every call must carry an insight of type `I`. The model's server need not be up yet.
    pub fn build<I: Insight>(mut self) -> Result<Agent, SetupError> {
        let mut config = Config::general(Sources {
            file: &self.settings,
            model: self.model.as_ref().map(|(_, _, name)| name.as_str()),
            role: Some(&self.role),
            ..Sources::default()
        })?;
        let Config { model, agent, .. } = &mut config;
        if let Some(chosen) = self.model {
            (model.provider, model.url, model.name) = chosen;
        }
        model.api_key = self.api_key;
        agent.max_steps = self.max_steps.unwrap_or(agent.max_steps);
        let seconds = self.timeout.map(|timeout| timeout.as_secs_f64().ceil() as u32);
        agent.timeout_seconds = seconds.unwrap_or(agent.timeout_seconds);
        let config = config.finish()?;
        config.amend_guides(&mut self.toolbox)?;
        Agent::new(config.agent_parts(None)?, self.toolbox, InsightShape::of::<I>())
    }
}
