//! Two services on one PostgreSQL database. `scripts/with-postgres.sh` provides the server.

mod pgbouncer;

use std::sync::Arc;

use futures_util::future::join_all;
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
    start_together_on(&new_postgres_database().await).await
}

async fn start_together_on(url: &str) -> (TestApp, TestApp) {
    let launch = Launch::args(&["--answers", "direct", "--database", url]);
    // A replica that is warming up is not ready.
    let launch = launch.config("server.warm_up = false");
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

async fn until_a_session_waits_for_a_lock(observer: &mut AnyConnection) {
    let waiting = "SELECT 1 FROM pg_stat_activity \
        WHERE datname = current_database() AND wait_event_type = 'Lock'";
    let probe = async || sqlx::query(waiting).fetch_optional(&mut *observer).await.unwrap();
    eventually("a wait for a lock", probe).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see scripts/with-postgres.sh"]
async fn a_replica_that_stops_in_a_movement_holds_up_only_movements_and_only_for_a_while() {
    let _shared = SERVER.read().await;
    let url = new_postgres_database().await;
    let (stopped, other) = start_together_on(&url).await;
    let mut observer = AnyConnection::connect(&url).await.unwrap();
    let sale = json!({"product": "PRD002", "kind": "sale", "quantity": "1"});
    let sell = |app: &TestApp| app.post("/api/inventory/movements").json(&sale).send();

    // The replica is stopped while it waits for the lock, and is then given it.
    let mut holder = AnyConnection::connect(&url).await.unwrap();
    let lock = "BEGIN; SELECT id FROM stock_state FOR UPDATE";
    sqlx::raw_sql(lock).execute(&mut holder).await.unwrap();
    let cut_off = tokio::spawn(sell(&stopped));
    until_a_session_waits_for_a_lock(&mut observer).await;
    stopped.send_signal("STOP");
    sqlx::raw_sql("ROLLBACK").execute(&mut holder).await.unwrap();

    let (sales, ()) = tokio::join!(join_all((0..30).map(|_| sell(&other))), async {
        until_a_session_waits_for_a_lock(&mut observer).await;
        assert_eq!(other.get("/api/inventory/summary").await.status(), 200);
        assert_eq!(other.get("/readyz").await.status(), 200);
        assert_eq!(other.ask("PRD002?").await["response"], MOUSE);
    });
    for refused in sales.into_iter().map(Result::unwrap) {
        assert_eq!(refused.status(), 503);
        assert!(refused.text().await.unwrap().contains("is busy"));
    }

    let sold = async || sell(&other).await.unwrap().status().is_success().then_some(());
    eventually("the server to free the lock", sold).await;
    stopped.send_signal("CONT");
    assert_eq!(cut_off.await.unwrap().unwrap().status(), 503);
    assert!(sell(&stopped).await.unwrap().status().is_success());
    let answer = other.ask("PRD002?").await["response"].to_string();
    assert!(answer.contains("2 left"), "{answer}");
}
