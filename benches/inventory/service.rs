//! Runs the built binary, as a user would.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::Result;

fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inventory-agent"));
    let database = format!("sqlite://{}", folder.join("stock.db").display());
    command.current_dir(folder).env_clear().env("DATABASE_URL", database);
    command
}

/// Linux only.
fn peak_megabytes(process: &Child) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM"))?;
    Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? * 1024 / 1_000_000)
}

/// How long `import` took, and its peak resident memory.
pub async fn import(folder: &Path, file: &Path, kind: &str) -> Result<(Duration, Option<u64>)> {
    let started = Instant::now();
    let mut process =
        command(folder).args(["import", "--kind", kind]).arg(file).stdout(Stdio::null()).spawn()?;
    let mut peak = None;
    loop {
        peak = peak.max(peak_megabytes(&process));
        match process.try_wait()? {
            Some(status) if status.success() => return Ok((started.elapsed(), peak)),
            Some(status) => return Err(format!("the import failed: {status}").into()),
            None => tokio::time::sleep(Duration::from_millis(10)).await,
        }
    }
}

pub struct Service {
    process: Child,
    url: String,
    client: reqwest::Client,
    /// Where the service looks for its model. Nothing measured here needs one.
    _silent_model: TcpListener,
}

impl Service {
    pub fn start(folder: &Path) -> Result<Self> {
        let model = TcpListener::bind("127.0.0.1:0")?;
        let client =
            reqwest::Client::builder().no_proxy().timeout(Duration::from_secs(30)).build()?;
        let (log, log_writer) = std::io::pipe()?;
        let process = command(folder)
            .env("AGENT_BIND", "127.0.0.1:0")
            .env("AGENT_MODEL_URL", format!("http://{}", model.local_addr()?))
            .stdout(log_writer.try_clone()?)
            .stderr(log_writer)
            .spawn()?;
        let mut service = Self { process, url: String::new(), client, _silent_model: model };
        let mut lines = BufReader::new(log).lines().map_while(std::io::Result::ok);
        let address = lines.find_map(|line| Some(line.split_once("Listening on ")?.1.to_owned()));
        service.url = address.ok_or("the service did not start")?;
        std::thread::spawn(move || lines.count());
        Ok(service)
    }

    /// The reply, and how long it took.
    pub async fn send(&self, path: &str, body: Option<Value>) -> Result<(Value, Duration)> {
        let url = format!("{}{path}", self.url);
        let request = match body {
            Some(body) => self.client.post(url).json(&body),
            None => self.client.get(url),
        };
        let started = Instant::now();
        let reply = request.send().await?.error_for_status()?.bytes().await?;
        let took = started.elapsed();
        Ok((serde_json::from_slice(&reply).unwrap_or_default(), took))
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
