//! The binary as a child process, with a folder and a database of its own.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Reply, StandIn, eventually};

/// How to start the binary. Its own environment is empty but for `env`.
#[derive(Default, Clone)]
pub struct Launch {
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// The text of a config file.
    pub config: String,
}

impl Launch {
    pub fn args(args: &[&str]) -> Self {
        Self { args: args.iter().map(|arg| arg.to_string()).collect(), ..Self::default() }
    }

    pub fn config(mut self, text: &str) -> Self {
        self.config = text.to_owned();
        self
    }

    /// For a test of something else, whose scripted calls need not fit its questions.
    pub fn trusting(self) -> Self {
        self.config("agent.check_arguments = false\ndoubt.signals = false")
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), value.to_owned()));
        self
    }
}

pub struct TestApp {
    pub model: StandIn,
    pub url: String,
    pub client: reqwest::Client,
    pub folder: TempDir,
    pub process: Option<Child>,
    launch: Launch,
}

impl TestApp {
    pub async fn start(replies: impl IntoIterator<Item = Reply>) -> Self {
        Self::start_with(Launch::default(), replies).await
    }

    pub async fn start_with(launch: Launch, replies: impl IntoIterator<Item = Reply>) -> Self {
        let mut app = Self::without_service(launch, replies).await;
        app.restart().await;
        app
    }

    /// For tests of the other commands.
    pub async fn without_service(launch: Launch, replies: impl IntoIterator<Item = Reply>) -> Self {
        #[expect(deprecated, reason = "the provider that the product uses")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("config.toml"), &launch.config).unwrap();
        let client = reqwest::Client::builder().tls_certs_only([]).no_proxy().build().unwrap();
        Self {
            model: StandIn::start(replies).await,
            url: String::new(),
            client,
            folder,
            process: None,
            launch,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inventory-agent"));
        command
            .current_dir(self.folder.path())
            .env_clear()
            .env("AGENT_BIND", "127.0.0.1:0")
            .env("AGENT_MODEL_URL", &self.model.url)
            .env("AGENT_CONFIG", "config.toml")
            .env("DATABASE_URL", "sqlite://test.db")
            .envs(self.launch.env.clone())
            .args(args)
            .args(&self.launch.args);
        command
    }

    /// Runs another command of the binary on the same database and model.
    pub async fn cli(&self, args: &[&str]) -> Output {
        let mut command = self.command(args);
        tokio::task::spawn_blocking(move || command.output().unwrap()).await.unwrap()
    }

    /// Kills the service, if it runs, with SIGKILL, and starts it again on the same database.
    pub async fn restart(&mut self) {
        self.kill();
        let log = File::create(self.path("log")).unwrap();
        self.process = Some(self.command(&["serve"]).stderr(log).spawn().unwrap());
        let address = eventually("the service to listen", async || {
            let exited = self.process.as_mut().unwrap().try_wait().unwrap();
            let log = std::fs::read_to_string(self.folder.path().join("log")).unwrap();
            assert!(exited.is_none(), "the service exited: {log}");
            let (_, rest) = log.split_once("Listening on ")?;
            Some(rest.split_once(['\n', '"'])?.0.to_owned())
        });
        self.url = address.await;
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill();
            let _ = process.wait();
        }
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.path("log")).unwrap()
    }

    pub fn post(&self, path: &str) -> reqwest::RequestBuilder {
        self.client.post(format!("{}{path}", self.url))
    }

    pub async fn get(&self, path: &str) -> reqwest::Response {
        self.client.get(format!("{}{path}", self.url)).send().await.unwrap()
    }

    pub async fn get_json(&self, path: &str) -> Value {
        self.get(path).await.json().await.unwrap()
    }

    pub async fn query(&self, body: Value, accept: &str) -> reqwest::Response {
        self.post("/api/inventory/query").header("accept", accept).json(&body).send().await.unwrap()
    }

    /// The stored run of a question, whether or not it was answered, with the reply's status as `http`.
    pub async fn ask(&self, question: impl Into<Value>) -> Value {
        let response = self.query(question.into(), "application/json").await;
        let id = response.headers()["x-run-id"].to_str().unwrap();
        let mut run = self.get_json(&format!("/api/runs/{id}")).await;
        run["http"] = json!(response.status().as_u16());
        run
    }

    pub async fn stream(&self, question: &str) -> Events {
        Events::of(self.query(json!(question), "text/event-stream").await)
    }
}

impl Drop for TestApp {
    fn drop(&mut self) {
        self.kill();
    }
}

/// One field of each of a run's decisions.
pub fn each(run: &Value, field: &str) -> Vec<Value> {
    run["decisions"].as_array().unwrap().iter().map(|decision| decision[field].clone()).collect()
}

pub struct Events {
    pub run_id: String,
    response: reqwest::Response,
    unread: Vec<u8>,
}

impl Events {
    pub fn of(response: reqwest::Response) -> Self {
        let run_id = response.headers()["x-run-id"].to_str().unwrap().to_owned();
        Self { run_id, response, unread: Vec::new() }
    }

    /// The next frame as it was sent, comments included.
    pub async fn frame(&mut self) -> Option<String> {
        loop {
            if let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") {
                return Some(String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap());
            }
            self.unread.extend(self.response.chunk().await.unwrap()?);
        }
    }

    /// Events up to and with the first of this type, or to the end.
    pub async fn until(&mut self, kind: &str) -> Vec<Value> {
        let mut events: Vec<Value> = Vec::new();
        while events.last().is_none_or(|event| event["type"] != kind) {
            let Some(frame) = self.frame().await else { break };
            events.extend(
                frame
                    .strip_prefix("data: ")
                    .map(|data| serde_json::from_str::<Value>(data).unwrap()),
            );
        }
        events
    }

    pub async fn rest(mut self) -> Vec<Value> {
        self.until("the end").await
    }
}
