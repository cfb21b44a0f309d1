//! The service behind a real PgBouncer.

use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};

use futures_util::future::join_all;
use reqwest::Url;
use serde_json::json;
use tempfile::TempDir;
use tokio::net::TcpStream;

use super::{SERVER, new_postgres_database, start_together_on};
use crate::support::*;

const IGNORE_PARAMETER: &str = "ignore_startup_parameters = extra_float_digits";

struct PgBouncer {
    /// Of a new database behind it.
    url: String,
    process: Child,
    _folder: TempDir,
}

impl PgBouncer {
    async fn start(settings: &str) -> Self {
        let mut url = Url::parse(&new_postgres_database().await).unwrap();
        let server_port = url.port().unwrap();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        url.set_port(Some(address.port())).unwrap();
        let config = format!(
            "[databases]\n* = host=127.0.0.1 port={server_port} user=test\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\n\
             auth_type = any\n{settings}\n",
            address.port()
        );
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("pgbouncer.ini");
        std::fs::write(&file, config).unwrap();

        let mut command = Command::new("pgbouncer");
        // It refuses to run as root.
        if file.metadata().unwrap().uid() == 0 {
            command.args(["--user", "postgres"]);
        }
        let process = command.arg(file).stderr(Stdio::null()).spawn();
        let process = process.expect("pgbouncer on the PATH: apt-get install pgbouncer");
        let pooler = Self { url: url.into(), process, _folder: folder };
        eventually("PgBouncer to listen", async || TcpStream::connect(address).await.ok()).await;
        pooler
    }

    /// What a command says when it fails to open the database.
    async fn refusal(&self) -> String {
        let app = TestApp::without_service(Launch::args(&["--database", &self.url]), []).await;
        let output = app.cli(&["runs"]).await;
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[tokio::test]
#[ignore = "needs PgBouncer, and PostgreSQL: see scripts/with-postgres.sh"]
async fn the_default_settings_are_refused_with_the_line_that_lets_two_replicas_work() {
    let _shared = SERVER.read().await;
    let refusal = PgBouncer::start("").await.refusal().await;
    assert!(refusal.contains(IGNORE_PARAMETER), "{refusal}");

    let pooler = PgBouncer::start(IGNORE_PARAMETER).await;
    let (one, other) = start_together_on(&pooler.url).await;
    let file = "SKU,Name,Quantity\nPRD002,Trackball,70\n";
    assert_eq!(one.post("/api/inventory/imports").body(file).send().await.unwrap().status(), 200);
    let sale = json!({"product": "PRD002", "kind": "sale", "quantity": "1"});
    let sell = |app: &TestApp| app.post("/api/inventory/movements").json(&sale).send();
    for sold in join_all([&one, &other].repeat(10).into_iter().map(sell)).await {
        assert!(sold.unwrap().status().is_success());
    }
    let answer = other.ask("PRD002?").await["response"].to_string();
    assert!(answer.contains("Trackball") && answer.contains("50"), "{answer}");
}

#[tokio::test]
#[ignore = "needs PgBouncer, and PostgreSQL: see scripts/with-postgres.sh"]
async fn transaction_pooling_that_loses_prepared_statements_is_refused_at_every_start() {
    let _shared = SERVER.read().await;
    let mut settings = format!("{IGNORE_PARAMETER}\npool_mode = transaction");
    // Releases that have this setting may keep prepared statements by default.
    let version = Command::new("pgbouncer").arg("--version").output().unwrap().stdout;
    let minor = String::from_utf8(version).unwrap().split('.').nth(1).unwrap().parse::<u32>();
    if minor.unwrap() >= 21 {
        settings.push_str("\nmax_prepared_statements = 0");
    }
    let pooler = PgBouncer::start(&settings).await;
    for _ in 0..2 {
        let refusal = pooler.refusal().await;
        assert!(refusal.contains("pool_mode = session"), "{refusal}");
    }
}
