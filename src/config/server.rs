//! The `[server]` table. `config/defaults.toml` explains each key.

use std::net::SocketAddr;
use std::str::FromStr;

use reqwest::Url;
use serde::Deserialize;

use super::ApiKeys;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServerSettings {
    pub bind: SocketAddr,
    pub model_concurrency: u32,
    pub queue: u32,
    pub warm_up: bool,
    pub allow_no_keys: bool,
    pub allowed_hosts: Vec<HostName>,
    pub allowed_origins: Vec<Origin>,
    pub drain_seconds: u32,
    pub keep_runs_days: Option<u16>,
    #[serde(skip)]
    pub keys: ApiKeys,
}

impl ServerSettings {
    pub fn is_local(&self) -> bool {
        self.bind.ip().to_canonical().is_loopback()
    }
}

/// A host as a URL holds it: in lower case, without a port or a final dot.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct HostName(pub String);

impl FromStr for HostName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = bare_url(&format!("http://{}", text.trim()));
        let host = url.as_ref().and_then(Url::host_str);
        let host = host.ok_or("expected a host's name, such as stock.example.com")?;
        Ok(Self(host.trim_end_matches('.').to_owned()))
    }
}

impl TryFrom<String> for HostName {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// An origin as a browser spells it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Origin(pub String);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = bare_url(text).ok_or("expected an origin, such as https://shop.example.com")?;
        Ok(Self(url.origin().ascii_serialization()))
    }
}

impl TryFrom<String> for Origin {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// A scheme, a host and perhaps a port. A wildcard is refused, since it would match nothing.
fn bare_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    (url.path() == "/" && !text.contains(['*', '@', '?', '#'])).then_some(url)
}
