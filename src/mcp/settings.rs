//! The `[mcp]` table. `docs/mcp.md` explains each key.

use std::collections::BTreeMap;
use std::time::Duration;

use reqwest::Url;
use serde::Deserialize;

/// The variables that hold this service's own secrets.
const OUR_SECRETS: [&str; 4] =
    ["AGENT_API_KEYS", "AGENT_MODEL_API_KEY", "AGENT_MODEL_URL", "DATABASE_URL"];

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct McpSettings {
    pub start_seconds: u16,
    #[serde(default)]
    pub servers: BTreeMap<String, ServerSettings>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ServerSettings {
    pub command: Option<String>,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Variables of our own environment that the command is given too.
    pub pass_env: Vec<String>,
    pub url: Option<String>,
    /// The variable that holds the key for `url`.
    pub key_env: Option<String>,
    /// Tools that run without approval, by the server's own names for them.
    pub trusted: Vec<String>,
    timeout_seconds: Option<u16>,
}

impl McpSettings {
    pub fn validate(&self) -> Result<(), String> {
        for (name, server) in &self.servers {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
            if name.is_empty() || !name.chars().all(is_plain) {
                return Err(format!("mcp.servers: {name:?} must be letters, digits, _ and -"));
            }
            server.validate().map_err(|fault| format!("mcp.servers.{name} {fault}"))?;
        }
        Ok(())
    }
}

impl ServerSettings {
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.unwrap_or(60).into())
    }

    fn validate(&self) -> Result<(), &'static str> {
        let is_for_a_command =
            !(self.args.is_empty() && self.env.is_empty() && self.pass_env.is_empty());
        let is_http = |url| Url::parse(url).is_ok_and(|it| matches!(it.scheme(), "http" | "https"));
        let mut passed = self.pass_env.iter().chain(&self.key_env);
        match (&self.command, &self.url) {
            (Some(_), Some(_)) | (None, None) => Err("needs either `command` or `url`"),
            (None, _) if is_for_a_command => Err("has a url, so it takes no args, env or pass_env"),
            (_, None) if self.key_env.is_some() => {
                Err("has a command, so use pass_env, not key_env")
            }
            (_, Some(url)) if !is_http(url) => Err("has a url that is not http://… or https://…"),
            _ if self.timeout().is_zero() => Err("must have a timeout_seconds of at least 1"),
            _ if passed.any(|name| OUR_SECRETS.contains(&name.as_str())) => {
                Err("names a variable that holds this service's own secrets. Use another")
            }
            _ => Ok(()),
        }
    }
}
