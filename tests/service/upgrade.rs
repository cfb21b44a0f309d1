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

fn fixture(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-3");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

async fn restore(url: &str, dumps: &[&str]) {
    for dump in dumps {
        let mut connection = AnyConnection::connect(url).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(fixture(dump))).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    }
}

async fn assert_opens_whole(url: &str, name: &str) {
    let stored: Value = serde_json::from_str(&fixture(&format!("{name}.json"))).unwrap();
    restore(url, &[&format!("{name}.sql")]).await;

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

/// Its stock has accents in its labels, two currencies, an archived product and a sale.
async fn assert_stock_is_rekeyed(url: &str, name: &str) {
    restore(url, &[&format!("{name}.sql"), "stock-rows.sql"]).await;
    let app = TestApp::start_with(Launch::args(&["--database", url]), []).await;
    let names = async |query: &str| {
        let page = app.get_json(&format!("/api/inventory/products?{query}")).await;
        page["items"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(names("location=Café").await, ["Bread", "Mug"]);
    assert_eq!(names("sort=value").await, ["Bread", "Mug", "Tea"]);

    let send = async |path: &str, body: &str| {
        let reply = app.post(&format!("/api/inventory/{path}")).body(body.to_owned()).send().await;
        reply.unwrap().json::<Value>().await.unwrap()
    };
    let report = send("imports", "SKU,Location,Qty,Date\nB,Café,9,2020-01-01\nM,Café,2,\n").await;
    assert_eq!(
        (&report["alerts"][0]["kind"], &report["totals"]["onHand"][0]["quantity"]),
        (&json!("newerMovements"), &json!("12"))
    );
    send("imports", "SKU,Name,Location,Qty\nG,Glue,Shed,1\n").await;
    assert_eq!(app.get_json("/api/inventory/products?q=G").await["items"][0]["cost"], "7");
    assert_eq!(app.get_json("/api/inventory/imports").await["items"][2]["added"], Value::Null);
}

/// The sale was recorded before movements kept their price or could be reversed.
async fn assert_old_movements_work(url: &str, name: &str) {
    restore(url, &[&format!("{name}.sql"), "stock-rows.sql"]).await;
    let app = TestApp::start_with(Launch::args(&["--database", url]), []).await;
    let listed = app.get_json("/api/inventory/movements?product=B").await;
    let entries =
        json!([{"id": "mov_7", "kind": "sale", "change": "-2"}, {"id": null, "change": "9"}]);
    assert_holds(&listed["items"], &entries, "movements");
    let sold = json!([{"sku": "B", "quantity": "2", "revenue": null}]);
    assert_holds(&app.get_json("/api/inventory/sales").await["items"], &sold, "sales");

    let reversal = app.post("/api/inventory/movements/mov_7/reverse").send().await.unwrap();
    assert_eq!(reversal.json::<Value>().await.unwrap()["products"][0]["onHand"], "9");
    assert_eq!(app.get_json("/api/inventory/sales").await["items"], json!([]));
    let till = "Date,SKU,Qty,Net Sales\n2025-03-01,M,3,12\n";
    app.post("/api/inventory/imports?kind=sales").body(till).send().await.unwrap();
    assert_eq!(app.get_json("/api/inventory/sales").await["revenue"], "12");
}

/// The columns that these filters use are filled from the records of the older runs.
async fn assert_old_runs_are_found(url: &str, name: &str) {
    restore(url, &[&format!("{name}.sql")]).await;
    let mut connection = AnyConnection::connect(url).await.unwrap();
    // Copies of the failed run, with what released versions wrote for other kinds of run.
    for (id, from, to) in [
        ("0-import", r#""status":"failed""#, r#""source":"import","status":"failed""#),
        ("0-replay", r#""replayOf":null"#, r#""replayOf":"first""#),
    ] {
        let copy = format!(
            r#"INSERT INTO runs SELECT '{id}', '{id}', 'completed', owner, tools, min_confidence, rejected, search,
            REPLACE(REPLACE(record, '{from}', '{to}'), '"query":"hello"', '"query":"{id}\u0000"')
            FROM runs WHERE status = 'failed'"#
        );
        sqlx::raw_sql(AssertSqlSafe(copy)).execute(&mut connection).await.unwrap();
    }
    connection.close().await.unwrap();

    let app = TestApp::start_with(Launch::args(&["--database", url]), [prose("")]).await;
    for (filter, expected) in [
        ("source=import", "0-import\0"),
        ("replaced=true", "how much thé vert"),
        ("replayOf=first", "0-replay\0"),
        ("source=query&correct=true", "how much thé vert"),
        (
            "correct=false&firstTool=listProducts&expectedTool=getReorderSuggestions",
            "and what is out",
        ),
        ("tool=getProductStockStatus&maxConfidence=0.8&q=cellar+much", "how much thé vert"),
    ] {
        let page = app.get_json(&format!("/api/runs?{filter}")).await;
        assert_holds(&page["items"], &json!([{"query": expected}]), filter);
    }
    let counts = json!({"runs": 4, "marked": 2, "correct": 1});
    assert_holds(&app.get_json("/api/quality").await, &counts, "quality");
}

#[tokio::test]
async fn format_3_on_sqlite() {
    sqlx::any::install_default_drivers();
    let folder = tempfile::TempDir::new().unwrap();
    let url = |name: &str| format!("sqlite://{}?mode=rwc", folder.path().join(name).display());
    assert_opens_whole(&url("old.db"), "sqlite").await;
    assert_stock_is_rekeyed(&url("accents.db"), "sqlite").await;
    assert_old_movements_work(&url("sale.db"), "sqlite").await;
    assert_old_runs_are_found(&url("runs.db"), "sqlite").await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see scripts/with-postgres.sh"]
async fn format_3_on_postgres() {
    let _shared = crate::replicas::SERVER.read().await;
    assert_opens_whole(&new_postgres_database().await, "postgres").await;
    assert_stock_is_rekeyed(&new_postgres_database().await, "postgres").await;
    assert_old_movements_work(&new_postgres_database().await, "postgres").await;
    assert_old_runs_are_found(&new_postgres_database().await, "postgres").await;
}
