//! Databases that the released commit wrote open whole, and go on working.

use serde_json::{Value, json};
use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use crate::replicas::new_postgres_database;
use crate::support::*;

/// A later release may add fields, but not lose or change one.
fn assert_holds(now: &Value, before: &Value, place: &str) {
    match (now, before) {
        (Value::Object(now), Value::Object(before)) => {
            for (name, value) in before {
                let place = format!("{place}.{name}");
                assert_holds(now.get(name).expect(&place), value, &place);
            }
        }
        (Value::Array(now), Value::Array(before)) if now.len() == before.len() => {
            now.iter().zip(before).for_each(|(now, before)| assert_holds(now, before, place));
        }
        _ => assert_eq!(now, before, "{place}"),
    }
}

async fn assert_opens_whole(url: &str, name: &str) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-3");
    let read = |kind: &str| std::fs::read_to_string(format!("{folder}/{name}.{kind}")).unwrap();
    let stored: Value = serde_json::from_str(&read("json")).unwrap();
    let mut connection = AnyConnection::connect(url).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(read("sql"))).execute(&mut connection).await.unwrap();
    connection.close().await.unwrap();

    let launch = Launch::args(&["--answers", "direct", "--database", url]);
    let app = TestApp::start_with(launch, [look_up("thé vert")]).await;
    for (path, before) in stored["replies"].as_object().unwrap() {
        assert_holds(&app.get_json(path).await, before, path);
    }

    let next = app.ask(json!({"query": "how many now", "threadId": "counter"})).await;
    assert!(next["response"].as_str().unwrap().contains("6.3 kg"), "{next}");

    let marked = format!("/api/runs/{}", stored["markedRunId"].as_str().unwrap());
    let lesson =
        json!({"correct": false, "expectedTool": "getReorderSuggestions", "expectedArguments": {}});
    let taught = app.post(&format!("{marked}/feedback")).json(&lesson).send().await.unwrap();
    assert_eq!(taught.status(), 200);
    app.model.script([decision("getReorderSuggestions", json!({}))]);
    let replay = app.post(&format!("{marked}/replay")).send().await.unwrap();
    let replay: Value = replay.json().await.unwrap();
    assert_eq!(replay["run"]["decisions"][0]["examplesShown"][0]["source"], "feedback");
}

#[tokio::test]
async fn format_3_on_sqlite() {
    sqlx::any::install_default_drivers();
    let folder = tempfile::TempDir::new().unwrap();
    let url = format!("sqlite://{}?mode=rwc", folder.path().join("old.db").display());
    assert_opens_whole(&url, "sqlite").await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see scripts/with-postgres.sh"]
async fn format_3_on_postgres() {
    let _shared = crate::replicas::SERVER.read().await;
    assert_opens_whole(&new_postgres_database().await, "postgres").await;
}
