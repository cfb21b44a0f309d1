//! Settings: flags over the environment, over the config file, over the defaults in `config/`.

mod keys;
mod profiles;
mod server;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;

use serde::Deserialize;
use toml::{Table, Value};

pub use keys::{ApiKeys, Rights};
pub use server::{HostName, Origin, ServerSettings};

use crate::agent::{
    AgentSettings, Answers, ArgumentKinds, DeclineSettings, DoubtSettings, ExampleSettings,
    GroundingSettings, Language, MOST_WEIGHED, PromptSettings, ToolMode,
};
use crate::import::ColumnSettings;
use crate::inventory::StockSettings;
use crate::model::{ModelSettings, Provider};
use crate::telemetry::LogFormat;
use crate::tool::ToolGuide;

pub const EXAMPLES: &str = include_str!("../config/examples.toml");
const BUILT_IN: [&str; 5] = [
    include_str!("../config/defaults.toml"),
    include_str!("../config/tools.toml"),
    include_str!("../config/grounding.toml"),
    include_str!("../config/language.toml"),
    include_str!("../config/profiles.toml"),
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
    pub argument_kinds: ArgumentKinds,
    pub tools: BTreeMap<String, ToolGuide>,
    pub decline: DeclineSettings,
    pub grounding: GroundingSettings,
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
    /// The prompt and checks for a kind of model: auto, general or small [default: auto]
    #[arg(long, global = true, env = "AGENT_PROFILE", value_name = "NAME")]
    profile: Option<String>,
    /// How the model is asked for calls [default: constrained on Ollama, native elsewhere]
    #[arg(long, global = true, env = "AGENT_TOOL_MODE")]
    tool_mode: Option<ToolMode>,
    /// Who words the answer [default: model]
    #[arg(long, global = true, env = "AGENT_ANSWERS")]
    answers: Option<Answers>,
    /// Questions with the model at once; more wait in a queue [default: 4]
    #[arg(long, global = true, env = "AGENT_MODEL_CONCURRENCY", value_name = "N")]
    model_concurrency: Option<u32>,
    /// Further names by which the service is reached
    #[arg(long, global = true, env = "AGENT_ALLOWED_HOSTS", value_name = "NAME,…", value_parser = list::<HostName>)]
    allowed_hosts: Option<List<HostName>>,
    /// Other sites whose pages may call the service
    #[arg(long, global = true, env = "AGENT_ALLOWED_ORIGINS", value_name = "URL,…", value_parser = list::<Origin>)]
    allowed_origins: Option<List<Origin>>,
    /// Listens beyond loopback although AGENT_API_KEYS is not set
    #[arg(long, global = true, env = "AGENT_ALLOW_NO_KEYS", value_parser = clap::builder::BoolishValueParser::new())]
    allow_no_keys: bool,
    /// Deletes runs after this many days [default: never]
    #[arg(long, global = true, env = "AGENT_KEEP_RUNS_DAYS", value_name = "DAYS")]
    keep_runs_days: Option<u16>,
    /// The form of the log [default: text]
    #[arg(long, global = true, env = "AGENT_LOG_FORMAT")]
    log_format: Option<LogFormat>,
    /// A TOML file of settings, tool descriptions and examples
    #[arg(long, global = true, env = "AGENT_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
}

/// Under another name, so that clap takes one value for the whole list.
type List<T> = Vec<T>;

impl Config {
    pub fn built_in() -> Result<Self, ConfigError> {
        Self::with_file("", &Flags::default()).map_err(ConfigError)
    }

    pub fn load(flags: Flags) -> Result<Self, ConfigError> {
        let mut config = match &flags.config {
            None => Self::with_file("", &flags)
                .map_err(|cause| ConfigError(format!("In the settings: {cause}.")))?,
            Some(path) => std::fs::read_to_string(path)
                .map_err(|error| error.to_string())
                .and_then(|text| Self::with_file(&text, &flags))
                .map_err(|cause| {
                    ConfigError(format!("In the config file {}: {cause}", path.display()))
                })?,
        };
        let Self { server, model, agent, .. } = &mut config;
        set(&mut server.bind, flags.bind);
        set(&mut server.model_concurrency, flags.model_concurrency);
        set(&mut server.allowed_hosts, flags.allowed_hosts);
        set(&mut server.allowed_origins, flags.allowed_origins);
        server.allow_no_keys |= flags.allow_no_keys;
        server.keep_runs_days = flags.keep_runs_days.or(server.keep_runs_days);
        server.keys = ApiKeys::parse(&secret("AGENT_API_KEYS")).map_err(ConfigError)?;
        model.api_key =
            Some(secret("AGENT_MODEL_API_KEY")).filter(|k| !k.is_empty()).map(Into::into);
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

    /// The model's profile goes between the defaults and the file. `flags` only choose it here.
    fn with_file(text: &str, flags: &Flags) -> Result<Self, String> {
        let mut table = parse(&BUILT_IN.join("\n"))?;
        let known_tools = tool_names(&table);
        let file = parse(text)?;
        merge(&mut table, file.clone());
        let Some(Value::Table(all)) = table.remove("profiles") else {
            return Err("profiles must be a table".to_owned());
        };
        let wanted = flags.profile.as_deref().or(table["profile"].as_str());
        let in_file = table["model"].get("name").and_then(Value::as_str);
        let model = flags.model.as_deref().or(in_file).unwrap_or_default();
        let (name, profile) =
            profiles::choose(all, wanted.ok_or("profile must be a name")?, model)?;
        merge(&mut table, profile);
        merge(&mut table, file);
        table.remove("profiles");
        table.insert("profile".to_owned(), name.into());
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
        let Self { server, model, agent, examples, doubt, .. } = self;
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
            (server.model_concurrency > 0, "model concurrency must be at least 1"),
            (server.keep_runs_days != Some(0), "runs must be kept for at least 1 day"),
            (
                model.extra.is_empty() || model.provider != Provider::Ollama,
                "model.extra is for the providers openai and azure",
            ),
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

/// Bytes that are not text must spoil a secret, not make it count as unset.
fn secret(variable: &str) -> String {
    std::env::var_os(variable).unwrap_or_default().to_string_lossy().trim().to_owned()
}

fn list<T: std::str::FromStr>(text: &str) -> Result<List<T>, T::Err> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::parse).collect()
}

/// The parser's full message would quote the line, which may hold a password.
fn parse(text: &str) -> Result<Table, String> {
    text.parse().map_err(|error: toml::de::Error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        format!("line {}: {}", before.filter(|byte| *byte == b'\n').count() + 1, error.message())
    })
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

    fn with_file(text: &str) -> Result<Config, String> {
        Config::with_file(text, &Flags::default())
    }

    #[test]
    fn a_profile_is_chosen_by_the_model_and_yields_to_the_file() {
        let own = "[profiles.mine]\nmodels = ['SmolLM2-x']\nexamples.shown = 9";
        for (file, model, profile, expected) in [
            ("", "qwen3:8b", None, ("general", 3)),
            ("", "llama3.1:11b", None, ("general", 3)),
            ("", "hf.co/x/SmolLM2-1.7B-Instruct", None, ("small", 1)),
            ("", "smollm2", Some("general"), ("general", 3)),
            ("profile = 'small'", "gpt-5", None, ("small", 1)),
            ("examples.shown = 7", "smollm2", None, ("small", 7)),
            (own, "smollm2-x", None, ("mine", 9)),
        ] {
            let (model, profile) = (Some(model.to_owned()), profile.map(str::to_owned));
            let flags = Flags { model, profile, ..Flags::default() };
            let config = Config::with_file(file, &flags).unwrap();
            assert_eq!((config.profile.as_str(), config.examples.shown), expected, "{file}");
        }
    }

    #[test]
    fn a_file_changes_only_the_keys_that_it_holds() {
        let config = with_file("[tools.listProducts]\ndescription = 'Lists.'").unwrap();
        assert_eq!(config.tools["listProducts"].description, "Lists.");
        assert!(!config.tools["listProducts"].called.is_empty());
        assert_eq!(config.model.name, "qwen3:8b");
    }

    #[test]
    fn an_unknown_key_is_an_error_that_names_it() {
        for (file, named) in [
            ("modle = 1", "modle"),
            ("profile = 'tiny'", "no profile tiny; the profiles are auto, general, small"),
            ("[model]\ntemprature = 1", "temprature"),
            ("[tools.listProduct]\ndescription = 'x'", "no tool listProduct"),
        ] {
            let error = with_file(file).err().unwrap();
            assert!(error.contains(named), "{error}");
        }
    }
}
