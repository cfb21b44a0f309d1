//! Starting or reaching an MCP server, in whichever generation of the protocol it speaks.

use std::process::Stdio;
use std::time::Duration;

use futures_util::StreamExt;
use reqwest::Url;
use rmcp::RoleClient;
use rmcp::model::{ClientCapabilities, ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport, TokioChildProcess};
use tokio::process::{ChildStderr, Command};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use super::settings::ServerSettings;
use crate::text::{printable, shorten};

pub type Connection = RunningService<RoleClient, ClientConfig>;

/// All that a child has of our environment: what a program needs to start, and no secret.
const INHERITED: [&str; 15] = [
    "HOME",
    "LANG",
    "LC_ALL",
    "LOGNAME",
    "PATH",
    "TMPDIR",
    "TZ",
    "USER",
    "APPDATA",
    "LOCALAPPDATA",
    "PATHEXT",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "USERPROFILE",
];
const LONGEST_LOG_LINE: usize = 64 * 1024;
/// How long a child that failed to start gets to finish saying why.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// The error is the cause, for a person.
pub async fn open(name: &str, settings: &ServerSettings) -> Result<Connection, String> {
    match (&settings.command, &settings.url) {
        // Servers on older SDKs end when they are asked which generation they speak.
        (Some(program), _) => match start(name, program, settings, either_generation()).await {
            Err(_) => start(name, program, settings, ClientLifecycleMode::Initialize).await,
            started => started,
        },
        (None, url) => reach(url.as_deref().unwrap_or_default(), settings).await,
    }
}

async fn start(
    name: &str,
    program: &str,
    settings: &ServerSettings,
    greeting: ClientLifecycleMode,
) -> Result<Connection, String> {
    // Otherwise a child, being the same user, could read our environment in /proc.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
    let passed = INHERITED.into_iter().chain(settings.pass_env.iter().map(String::as_str));
    let mut command = Command::new(program);
    command
        .args(&settings.args)
        .env_clear()
        .envs(passed.filter_map(|name| Some((name, std::env::var_os(name)?))))
        .envs(&settings.env)
        .kill_on_drop(true);
    let (child, log) = TokioChildProcess::builder(command)
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| format!("{program} cannot be started: {error}"))?;
    let last_line = tokio::spawn(relay_log(name.to_owned(), log));
    match shake_hands(child, greeting).await {
        Ok(connection) => Ok(connection),
        Err(cause) => match tokio::time::timeout(LAST_WORDS, last_line).await {
            Ok(Ok(Some(line))) => Err(format!("{cause}; its last words were: {line}")),
            _ => Err(cause),
        },
    }
}

/// Logs each line that the child writes, as text under its name, and returns the last.
async fn relay_log(name: String, log: Option<ChildStderr>) -> Option<String> {
    let codec = AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), LONGEST_LOG_LINE);
    let (mut lines, mut last) = (FramedRead::new(log?, codec), None);
    while let Some(Ok(line)) = lines.next().await {
        let line = shorten(String::from_utf8_lossy(&line).trim(), 500).into_owned();
        if !line.is_empty() {
            tracing::info!("The MCP server {name} says: {}", printable(&line));
            last = Some(line);
        }
    }
    // After a line that is too long. A child whose log is not read would stall.
    let _ = tokio::io::copy(lines.get_mut(), &mut tokio::io::sink()).await;
    last
}

async fn reach(url: &str, settings: &ServerSettings) -> Result<Connection, String> {
    let url = Url::parse(url).map_err(|error| error.to_string())?;
    let client = crate::model::client_for(&url).build().map_err(|error| error.to_string())?;
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
    if let Some(variable) = &settings.key_env {
        let key = std::env::var(variable).map_err(|_| format!("{variable} is not set"))?;
        config = config.auth_header(key.trim());
    }
    shake_hands(StreamableHttpClientTransport::with_client(client, config), either_generation())
        .await
}

fn either_generation() -> ClientLifecycleMode {
    ClientLifecycleMode::Auto {
        preferred_versions: vec![ProtocolVersion::LATEST],
        legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
    }
}

async fn shake_hands<E: std::error::Error + Send + Sync + 'static, A>(
    transport: impl IntoTransport<RoleClient, E, A>,
    greeting: ClientLifecycleMode,
) -> Result<Connection, String> {
    let us = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    let client = ClientConfig::new(ClientCapabilities::default(), us);
    client.serve_with_lifecycle(transport, greeting).await.map_err(|error| cause(&error))
}

/// The innermost cause, without any address: one may hold a key, and this text reaches clients.
pub fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |error| error.source()).last();
    let text = innermost.unwrap_or(error).to_string();
    // The SDK names its transport's type in square brackets.
    let text = text.rsplit_once("] error: ").map_or(text.as_str(), |(_, rest)| rest);
    let words =
        text.split_whitespace().map(|word| if word.contains("://") { "(its url)" } else { word });
    shorten(&Vec::from_iter(words).join(" "), 300).into_owned()
}
