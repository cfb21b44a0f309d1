//! The flags and the environment, which win over the config file.

use std::net::SocketAddr;
use std::path::PathBuf;

use super::{
    ApiKeys, Config, ConfigError, HostName, Origin, OwnTools, Sources, in_the_settings, require,
};
use crate::agent::{Answers, ToolMode};
use crate::model::Provider;
use crate::telemetry::LogFormat;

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
    pub fn load(flags: Flags, own_tools: Option<OwnTools>) -> Result<Self, ConfigError> {
        let sources = Sources {
            file: "",
            profile: flags.profile.as_deref(),
            model: flags.model.as_deref(),
            role: own_tools.as_ref().map(|own| own.role.as_str()),
            is_without_inventory: own_tools.is_some(),
        };
        let mut config = match &flags.config {
            None => sources.read().map_err(in_the_settings)?,
            Some(path) => std::fs::read_to_string(path)
                .map_err(|error| error.to_string())
                .and_then(|text| Sources { file: &text, ..sources }.read())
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
        agent.tool_mode = flags.tool_mode.or(agent.tool_mode);
        set(&mut config.log_format, flags.log_format);
        config.database = flags.database.or(config.database);
        config.own_tools = own_tools;
        config.mcp.validate().map_err(in_the_settings)?;
        require([
            (config.server.model_concurrency > 0, "model concurrency must be at least 1"),
            (config.server.keep_runs_days != Some(0), "runs must be kept for at least 1 day"),
            (
                config.has_inventory
                    || config.own_tools.is_some()
                    || !config.mcp.servers.is_empty(),
                "with the inventory off there are no tools, so add an [mcp.servers.NAME] table",
            ),
        ])?;
        config.finish()
    }

    pub fn program_name(&self) -> &'static str {
        self.own_tools.as_ref().map_or(env!("CARGO_PKG_NAME"), |own| own.name)
    }

    pub fn database_url(&self) -> Result<String, ConfigError> {
        let in_data_folder = || {
            let name = if self.own_tools.is_some() { "runs.db" } else { "inventory.db" };
            let file = dirs::data_dir()?.join(self.program_name()).join(name);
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

fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let address = text.replacen("localhost:", "127.0.0.1:", 1).parse();
    address.map_err(|_| "expected an address and a port, such as 127.0.0.1:8080".to_owned())
}
