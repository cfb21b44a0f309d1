//! Settings: flags over the environment, over the config file, over the defaults in `config/`.

#[cfg(feature = "service")]
mod flags;
#[cfg(feature = "service")]
mod keys;
mod layers;
mod profiles;
#[cfg(feature = "service")]
mod server;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
// An agent alone reads the same defaults, and passes over the service's tables.
#[cfg(not(feature = "service"))]
use serde::de::{
    IgnoredAny as ColumnSettings, IgnoredAny as LogFormat, IgnoredAny as McpSettings,
    IgnoredAny as ServerSettings, IgnoredAny as StockSettings,
};

pub use layers::Sources;
#[cfg(feature = "service")]
pub use {
    flags::Flags,
    keys::{ApiKeys, Rights},
    server::{HostName, Origin, ServerSettings},
};

use crate::agent::{
    AgentParts, AgentSettings, ArgumentKinds, DeclineSettings, DoubtSettings, ExampleSettings,
    GroundingSettings, Language, MOST_WEIGHED, PromptSettings, ToolMode,
};
use crate::explain::{InsightShape, SetupError};
use crate::model::{ModelSettings, Provider};
use crate::tool::{Lexicon, ToolGuide, Toolbox};
#[cfg(feature = "service")]
use crate::{
    import::ColumnSettings, inventory::StockSettings, mcp::McpSettings, telemetry::LogFormat,
};

pub const EXAMPLES: &str = include_str!("../../config/examples.toml");

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

impl From<ConfigError> for SetupError {
    fn from(error: ConfigError) -> Self {
        Self(error.0)
    }
}

/// `config/defaults.toml` explains each key.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub database: Option<String>,
    pub log_format: LogFormat,
    /// The profile in force, never `auto`.
    pub profile: String,
    pub server: ServerSettings,
    pub model: ModelSettings,
    pub agent: AgentSettings,
    pub inventory: StockSettings,
    #[serde(default)]
    pub columns: ColumnSettings,
    pub prompt: PromptSettings,
    pub examples: ExampleSettings,
    pub doubt: DoubtSettings,
    pub language: Language,
    #[serde(default)]
    pub argument_kinds: ArgumentKinds,
    #[serde(default)]
    pub tools: BTreeMap<String, ToolGuide>,
    pub decline: DeclineSettings,
    pub grounding: GroundingSettings,
    pub mcp: McpSettings,
    /// `inventory.enabled`.
    #[serde(skip)]
    pub has_inventory: bool,
    #[serde(skip)]
    pub own_tools: Option<OwnTools>,
}

/// What a program that uses the library serves in place of the inventory.
#[derive(Clone)]
pub struct OwnTools {
    /// The program's name.
    pub name: &'static str,
    pub role: String,
    pub toolbox: Toolbox,
    pub insight: InsightShape,
}

impl Config {
    #[cfg(test)]
    pub fn built_in() -> Result<Self, ConfigError> {
        Sources::default().read().map_err(ConfigError)
    }

    /// The settings of an agent that has no inventory.
    pub fn general(sources: Sources<'_>) -> Result<Self, ConfigError> {
        Sources { is_without_inventory: true, ..sources }.read().map_err(in_the_settings)
    }

    pub fn agent_parts(&self, lexicon: Option<Arc<dyn Lexicon>>) -> Result<AgentParts, SetupError> {
        let model = crate::model::connect(&self.model);
        Ok(AgentParts {
            model: model.map_err(|error| SetupError(error.to_string()))?,
            model_name: self.model.name.clone(),
            context_size: self.model.context_size,
            settings: self.agent.clone(),
            prompt: self.prompt.clone(),
            examples: self.examples.clone(),
            built_in_examples: if self.has_inventory { EXAMPLES } else { "" },
            doubt: self.doubt.clone(),
            kinds: self.argument_kinds.clone(),
            language: self.language.clone(),
            decline: self.decline.clone(),
            grounding: self.grounding.clone(),
            lexicon,
        })
    }

    /// Puts each `[tools.NAME]` table over its tool's own guide. The error names one that has no tool.
    pub fn amend_guides(&self, toolbox: &mut Toolbox) -> Result<(), SetupError> {
        let mut unused: Vec<_> = self.tools.keys().collect();
        for spec in toolbox.specs_mut() {
            // This name holds whether or not another server has a tool of the same name.
            let qualified = spec.origin.as_ref().map(|origin| origin.qualified_name());
            for name in [Some(spec.name.clone()), qualified].into_iter().flatten() {
                self.tools.get(&name).inspect(|changes| spec.guide.amend(changes));
                unused.retain(|it| **it != name);
            }
        }
        let Some(name) = unused.first() else { return Ok(()) };
        let known = Vec::from_iter(toolbox.specs().map(|spec| spec.name.as_str())).join(", ");
        Err(in_the_settings(format!("there is no tool {name}; the tools are {known}")).into())
    }

    /// Settles the tool mode, which depends on the provider, and checks the values.
    pub fn finish(mut self) -> Result<Self, ConfigError> {
        let is_ollama = self.model.provider == Provider::Ollama;
        let usual = if is_ollama { ToolMode::Constrained } else { ToolMode::Native };
        self.agent.tool_mode.get_or_insert(usual);
        let Self { model, agent, examples, doubt, .. } = &self;
        let shares = [
            doubt.least_agreement,
            doubt.convincing_similarity,
            doubt.least_similarity,
            doubt.least_probability,
            doubt.least_confidence,
        ];
        let rules = [
            (
                examples.shown.max(examples.shown_in_doubt) <= MOST_WEIGHED,
                "at most 12 examples can be shown",
            ),
            (
                shares.iter().all(|it| (0.0..=1.0).contains(it)),
                "the figures of doubt must be from 0 to 1",
            ),
            (
                model.extra.is_empty() || model.provider != Provider::Ollama,
                "model.extra is for the providers openai and azure",
            ),
            ((0.0..=2.0).contains(&model.temperature), "model.temperature must be from 0 to 2"),
            (model.context_size > 0, "model.context_size must be at least 1"),
            (!model.name.trim().is_empty(), "the model's name must not be empty"),
            (agent.most_mcp_tools > 0, "agent.most_mcp_tools must be at least 1"),
            (agent.max_steps > 0, "agent.max_steps must be at least 1"),
            (
                agent.max_reply_tokens.min(agent.max_run_tokens) > 0,
                "token limits must be at least 1",
            ),
            (agent.timeout_seconds > 0, "agent.timeout_seconds must be at least 1"),
            (
                (0.0..=1.0).contains(&agent.low_confidence),
                "agent.low_confidence must be from 0 to 1",
            ),
        ];
        require(rules).map(|()| self)
    }
}

/// Each rule has whether it holds, and its words.
fn require<'a>(rules: impl IntoIterator<Item = (bool, &'a str)>) -> Result<(), ConfigError> {
    match rules.into_iter().find(|(holds, _)| !holds) {
        Some((_, rule)) => Err(in_the_settings(rule)),
        None => Ok(()),
    }
}

fn in_the_settings(cause: impl std::fmt::Display) -> ConfigError {
    ConfigError(format!("In the settings: {cause}."))
}
