//! Two services on one PostgreSQL database. `scripts/with-postgres.sh` provides the server.

use std::sync::Arc;

use serde_json::json;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use tokio::sync::RwLock;

use crate::load::held_look_up;
use crate::support::*;

/// The test that restarts the server must have it alone.
pub static SERVER: RwLock<()> = RwLock::const_new(());

fn provided(variable: &str) -> String {
    std::env::var(variable).expect("run this test under scripts/with-postgres.sh")
}

pub async fn new_postgres_database() -> String {
    sqlx::any::install_default_drivers();
    let server = provided("TEST_POSTGRES_URL");
    let name = format!("replicas_{}", uuid::Uuid::now_v7().simple());
    let mut connection = AnyConnection::connect(&server).await.unwrap();
    let create = AssertSqlSafe(format!("CREATE DATABASE {name}"));
    sqlx::raw_sql(create).execute(&mut connection).await.unwrap();
    format!("{}/{name}", server.rsplit_once('/').unwrap().0)
}

async fn start_together() -> (TestApp, TestApp) {
    let url = new_postgres_database().await;
    let launch = Launch::args(&["--answers", "direct", "--database", &url]);
    let start = || TestApp::start_with(launch.clone(), [look_up("PRD002")]);
    tokio::join!(start(), start())
}

async fn until_status(app: &TestApp, run_id: &str, status: &str) {
    let path = format!("/api/runs/{run_id}");
    eventually(status, async || (app.get_json(&path).await["status"] == status).then_some(()))
        .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see scripts/with-postgres.sh"]
async fn a_thread_and_the_stock_of_one_replica_go_on_at_the_other() {
    let _shared = SERVER.read().await;
    let (one, other) = start_together().await;
    assert_eq!(other.get_json("/api/inventory/summary").await["products"], 4);
    one.ask(json!({"query": "How is the mouse?", "threadId": "t"})).await;
    other.ask(json!({"query": "And now?", "threadId": "t"})).await;
    assert!(other.model.requests()[0].to_string().contains("How is the mouse?"));

    let file = "SKU,Name,Quantity\nPRD002,Trackball,70\n";
    assert_eq!(one.post("/api/inventory/imports").body(file).send().await.unwrap().status(), 200);
    let sale = json!({"product": "PRD002", "kind": "sale", "quantity": "1"});
    let sell = |app: &TestApp| {
        app.post("/api/inventory/movements").header("idempotency-key", "k").json(&sale).send()
    };
    let (first, second) = tokio::join!(sell(&one), sell(&other));
    assert!(first.unwrap().status().is_success() && second.unwrap().status().is_success());
    for app in [&one, &other] {
        let answer = app.ask("PRD002?").await["response"].to_string();
        assert!(answer.contains("Trackball") && answer.contains("69"), "{answer}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see scripts/with-postgres.sh"]
async fn a_restart_interrupts_the_runs_of_that_replica_alone() {
    let _shared = SERVER.read().await;
    let (one, mut other) = start_together().await;
    let gate = Arc::default();
    one.model.script([held_look_up(&gate)]);
    other.model.script([stall()]);
    let (living, doomed) = (one.stream("PRD002?").await, other.stream("PRD002?").await);
    until_status(&other, &living.run_id, "running").await;
    until_status(&one, &doomed.run_id, "running").await;

    other.restart().await;
    until_status(&one, &doomed.run_id, "interrupted").await;
    assert_eq!(other.get_json(&format!("/api/runs/{}", living.run_id)).await["status"], "running");
    gate.notify_one();
    assert_eq!(living.rest().await.last().unwrap()["result"]["response"], MOUSE);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see scripts/with-postgres.sh"]
async fn both_recover_when_the_database_restarts_under_them() {
    let _alone = SERVER.write().await;
    let control = |args: &[&str]| {
        let status = std::process::Command::new(provided("TEST_POSTGRES_CTL")).args(args).status();
        assert!(status.unwrap().success());
    };
    let (one, other) = start_together().await;
    let gate = Arc::default();
    one.model.script([held_look_up(&gate), look_up("PRD002")]);
    let in_flight = one.stream("PRD002?").await;
    until_status(&other, &in_flight.run_id, "running").await;

    control(&["stop", "--mode", "immediate"]);
    let (asked, ready, alive) = tokio::join!(
        other.query(json!("PRD002?"), "text/plain"),
        one.get("/readyz"),
        one.get("/healthz")
    );
    control(&["start"]);
    assert_eq!([asked.status(), ready.status(), alive.status()], [503, 503, 200]);

    for app in [&one, &other] {
        let is_ready = async || (app.get("/readyz").await.status() == 200).then_some(());
        eventually("readiness", is_ready).await;
    }
    until_status(&one, asked.headers()["x-run-id"].to_str().unwrap(), "failed").await;
    assert_eq!(
        other.get_json(&format!("/api/runs/{}", in_flight.run_id)).await["status"],
        "running"
    );
    gate.notify_one();
    assert_eq!(in_flight.rest().await.last().unwrap()["result"]["response"], MOUSE);
    assert_eq!(other.ask("PRD002?").await["response"], MOUSE);
}
