//! Settings: flags over the environment, over the config file, over the defaults in `config/`.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;

use serde::Deserialize;
use toml::{Table, Value};

use crate::agent::{
    AgentSettings, Answers, DeclineSettings, GroundingSettings, PromptSettings, ToolMode,
};
use crate::import::ColumnSettings;
use crate::inventory::StockSettings;
use crate::model::{ModelSettings, Provider};
use crate::telemetry::LogFormat;
use crate::tool::ToolGuide;

const BUILT_IN: [&str; 3] = [
    include_str!("../config/defaults.toml"),
    include_str!("../config/tools.toml"),
    include_str!("../config/grounding.toml"),
];

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

/// `config/defaults.toml` explains each key.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub database: Option<String>,
    pub log_format: LogFormat,
    pub server: ServerSettings,
    pub model: ModelSettings,
    pub agent: AgentSettings,
    pub inventory: StockSettings,
    #[serde(default)]
    pub columns: ColumnSettings,
    pub prompt: PromptSettings,
    pub tools: BTreeMap<String, ToolGuide>,
    pub decline: DeclineSettings,
    pub grounding: GroundingSettings,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServerSettings {
    pub bind: SocketAddr,
    pub model_concurrency: u32,
    pub queue: u32,
    pub warm_up: bool,
}

/// The settings that every command takes.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Settings")]
pub struct Flags {
    /// The address to listen on [default: 127.0.0.1:8080]
    #[arg(long, global = true, env = "AGENT_BIND", value_name = "IP:PORT", value_parser = socket_address)]
    bind: Option<SocketAddr>,
    /// sqlite://PATH or postgres://… [default: a SQLite file in your data folder]
    #[arg(long, global = true, env = "DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
    /// The kind of model server [default: ollama]
    #[arg(long, global = true, env = "AGENT_PROVIDER")]
    provider: Option<Provider>,
    /// The model server's address [default: OLLAMA_HOST, else http://localhost:11434]
    #[arg(
        long,
        global = true,
        env = "AGENT_MODEL_URL",
        value_name = "URL",
        hide_env_values = true
    )]
    model_url: Option<String>,
    /// The model's name [default: qwen3:8b]
    #[arg(long, global = true, env = "AGENT_MODEL")]
    model: Option<String>,
    /// How the model is asked for calls [default: constrained on Ollama, native elsewhere]
    #[arg(long, global = true, env = "AGENT_TOOL_MODE")]
    tool_mode: Option<ToolMode>,
    /// Who words the answer [default: model]
    #[arg(long, global = true, env = "AGENT_ANSWERS")]
    answers: Option<Answers>,
    /// Questions with the model at once; more wait in a queue [default: 4]
    #[arg(long, global = true, env = "AGENT_MODEL_CONCURRENCY", value_name = "N")]
    model_concurrency: Option<u32>,
    /// The form of the log [default: text]
    #[arg(long, global = true, env = "AGENT_LOG_FORMAT")]
    log_format: Option<LogFormat>,
    /// A TOML file of settings, tool descriptions and examples
    #[arg(long, global = true, env = "AGENT_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Config {
    pub fn built_in() -> Result<Self, ConfigError> {
        Self::with_file("").map_err(ConfigError)
    }

    pub fn load(flags: Flags) -> Result<Self, ConfigError> {
        let mut config = match &flags.config {
            None => Self::built_in()?,
            Some(path) => std::fs::read_to_string(path)
                .map_err(|error| error.to_string())
                .and_then(|text| Self::with_file(&text))
                .map_err(|cause| {
                    ConfigError(format!("In the config file {}: {cause}", path.display()))
                })?,
        };
        let Self { server, model, agent, .. } = &mut config;
        set(&mut server.bind, flags.bind);
        set(&mut server.model_concurrency, flags.model_concurrency);
        set(&mut model.provider, flags.provider);
        let ollama_host =
            std::env::var("OLLAMA_HOST").ok().filter(|_| model.provider == Provider::Ollama);
        set(&mut model.url, flags.model_url.or(ollama_host));
        set(&mut model.name, flags.model);
        set(&mut agent.answers, flags.answers);
        let usual = if model.provider == Provider::Ollama {
            ToolMode::Constrained
        } else {
            ToolMode::Native
        };
        agent.tool_mode = flags.tool_mode.or(agent.tool_mode).or(Some(usual));
        set(&mut config.log_format, flags.log_format);
        config.database = flags.database.or(config.database);
        config.validate()?;
        Ok(config)
    }

    fn with_file(text: &str) -> Result<Self, String> {
        let parse = |text: &str| text.parse::<Table>().map_err(|error| error.to_string());
        let mut table = parse(&BUILT_IN.join("\n"))?;
        let known_tools = tool_names(&table);
        merge(&mut table, parse(text)?);
        if let Some(name) = tool_names(&table).iter().find(|name| !known_tools.contains(name)) {
            return Err(format!(
                "there is no tool {name}; the tools are {}",
                known_tools.join(", ")
            ));
        }
        serde_path_to_error::deserialize(table)
            .map_err(|error| format!("{}: {}", error.path(), error.inner().message()))
    }

    fn validate(&self) -> Result<(), ConfigError> {
        let Self { server, model, agent, .. } = self;
        let rules = [
            (server.model_concurrency > 0, "model concurrency must be at least 1"),
            ((0.0..=2.0).contains(&model.temperature), "model.temperature must be from 0 to 2"),
            (model.context_size > 0, "model.context_size must be at least 1"),
            (!model.name.trim().is_empty(), "the model's name must not be empty"),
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
        match rules.into_iter().find(|(holds, _)| !holds) {
            Some((_, rule)) => Err(ConfigError(format!("In the settings: {rule}."))),
            None => Ok(()),
        }
    }

    pub fn database_url(&self) -> Result<String, ConfigError> {
        let in_data_folder = || {
            let file = dirs::data_dir()?.join("inventory-agent").join("inventory.db");
            Some(format!("sqlite://{}", file.display()))
        };
        let remedy = "This user has no data folder. Give --database sqlite://PATH.";
        self.database.clone().or_else(in_data_folder).ok_or_else(|| ConfigError(remedy.to_owned()))
    }
}

fn set<T>(setting: &mut T, flag: Option<T>) {
    if let Some(value) = flag {
        *setting = value;
    }
}

fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let address = text.replacen("localhost:", "127.0.0.1:", 1).parse();
    address.map_err(|_| "expected an address and a port, such as 127.0.0.1:8080".to_owned())
}

fn tool_names(config: &Table) -> Vec<String> {
    config
        .get("tools")
        .and_then(Value::as_table)
        .into_iter()
        .flat_map(Table::keys)
        .cloned()
        .collect()
}

/// Tables merge key by key. Anything else, a list included, is replaced.
fn merge(base: &mut Table, changes: Table) {
    for (key, value) in changes {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(inner)), Value::Table(changes)) => merge(inner, changes),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_changes_only_the_keys_that_it_holds() {
        let config = Config::with_file("[tools.listProducts]\ndescription = 'Lists.'").unwrap();
        assert_eq!(config.tools["listProducts"].description, "Lists.");
        assert!(!config.tools["listProducts"].examples.is_empty());
        assert_eq!(config.model.name, "qwen3:8b");
    }

    #[test]
    fn an_unknown_key_is_an_error_that_names_it() {
        for (file, named) in [
            ("modle = 1", "modle"),
            ("[model]\ntemprature = 1", "temprature"),
            ("[tools.listProduct]\ndescription = 'x'", "no tool listProduct"),
        ] {
            let error = Config::with_file(file).err().unwrap();
            assert!(error.contains(named), "{error}");
        }
    }
}
