use std::cell::Cell;
use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde_json::json;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use super::stdout;
use crate::support::*;

fn files(app: &TestApp) -> BTreeSet<String> {
    let entries = std::fs::read_dir(app.folder.path()).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

async fn open(app: &TestApp, name: &str) -> SqliteConnection {
    let options = SqliteConnectOptions::new().filename(app.path(name)).create_if_missing(true);
    options.connect().await.unwrap()
}

/// What the command says when it fails, which must leave no file behind.
async fn refusal(app: &TestApp, args: &[&str]) -> String {
    let before = files(app);
    let output = app.cli(&[&["backup"], args].concat()).await;
    assert!(!output.status.success(), "{args:?}");
    assert_eq!(files(app), before, "{args:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn a_copy_made_during_writes_is_whole_and_can_be_served() {
    let direct = Launch::args(&["--answers", "direct"]);
    let app = TestApp::start_with(direct.clone(), [look_up("PRD002")]).await;
    let run = format!("/api/runs/{}", app.ask("PRD002?").await["id"].as_str().unwrap());
    let ledger = "/api/inventory/movements?product=PRD002";
    let entries = async |app: &TestApp| app.get_json(ledger).await["total"].as_u64().unwrap();
    let entries_at_first = entries(&app).await;

    let (delivered, is_done) = (Cell::new(0), Cell::new(false));
    let delivery = json!({"product": "PRD002", "kind": "delivery", "quantity": "1"});
    let deliver = async || {
        while !is_done.get() {
            let reply = app.post("/api/inventory/movements").json(&delivery).send().await.unwrap();
            assert!(reply.status().is_success());
            delivered.set(delivered.get() + 1);
        }
    };
    let (_, delivered_before) = tokio::join!(join_all((0..4).map(|_| deliver())), async {
        let enough = async || Some(delivered.get()).filter(|count| *count >= 20);
        let delivered_before = eventually("deliveries", enough).await;
        let said = stdout(app.cli(&["backup", "it's a copy?.db"]).await);
        assert!(said.starts_with("Backed up to it's a copy?.db"), "{said}");
        is_done.set(true);
        delivered_before
    });

    let mut restored = TestApp::without_service(direct, [look_up("PRD002")]).await;
    std::fs::copy(app.path("it's a copy?.db"), restored.path("test.db")).unwrap();
    let mut copy = open(&restored, "test.db").await;
    let check = sqlx::query_scalar::<_, String>("PRAGMA integrity_check").fetch_one(&mut copy);
    assert_eq!(check.await.unwrap(), "ok");
    restored.restart().await;
    assert_eq!(restored.get_json(&run).await["response"], MOUSE);
    let copied = entries(&restored).await - entries_at_first;
    assert!((delivered_before..=delivered.get()).contains(&copied), "{copied}");
    let answer = restored.ask("PRD002?").await["response"].to_string();
    assert!(answer.contains(&format!(": {} ", 4 + copied)), "{copied} in {answer}");
}

#[tokio::test]
async fn the_source_is_neither_created_nor_upgraded() {
    let app = TestApp::without_service(Launch::default(), []).await;
    let absent = refusal(&app, &["copy.db", "--database", "sqlite://new/absent.db"]).await;
    assert!(absent.contains("there is no database at"), "{absent}");

    let mut older = open(&app, "test.db").await;
    let format_1 = "PRAGMA journal_mode = WAL; \
        CREATE TABLE migrations (version BIGINT PRIMARY KEY); INSERT INTO migrations VALUES (1)";
    sqlx::raw_sql(format_1).execute(&mut older).await.unwrap();
    older.close().await.unwrap();
    let before = std::fs::read(app.path("test.db")).unwrap();
    stdout(app.cli(&["backup", "copy.db"]).await);
    assert_eq!(std::fs::read(app.path("test.db")).unwrap(), before);
    assert_eq!(Vec::from_iter(files(&app)), ["config.toml", "copy.db", "test.db"]);
}

#[tokio::test]
async fn a_backup_that_cannot_be_made_says_why_and_changes_no_file() {
    let app = TestApp::without_service(Launch::default(), []).await;
    stdout(app.cli(&["runs"]).await);
    stdout(app.cli(&["backup", "damaged.db"]).await);
    let mut connection = open(&app, "damaged.db").await;
    let find = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size \
        WHERE name = 'stock_items'";
    let page: i64 = sqlx::query_scalar(find).fetch_one(&mut connection).await.unwrap();
    connection.close().await.unwrap();
    let mut damaged = std::fs::read(app.path("damaged.db")).unwrap();
    damaged[page as usize..][..100].fill(0xff);
    std::fs::write(app.path("damaged.db"), damaged).unwrap();
    for name in ["kept.txt", "old.db-wal"] {
        std::fs::write(app.path(name), "kept").unwrap();
    }

    for (args, expected) in [
        (&["kept.txt"][..], "kept.txt already exists"),
        (&["test.db"], "test.db already exists"),
        (&["old.db"], "old.db-wal already exists"),
        (&["test.db-journal"], "SQLite's own"),
        (&["absent/copy.db"], "Choose a folder that exists"),
        (&["copy.db", "--database", "sqlite://kept.txt"], "cannot be read as"),
        (&["copy.db", "--database", "sqlite://damaged.db"], "the copy failed"),
        (&["copy.db", "--database", "postgres://me:secret@db.invalid/stock"], "pg_dump"),
    ] {
        let said = refusal(&app, args).await;
        assert!(said.contains(expected) && !said.contains("secret"), "{said}");
    }
    assert_eq!(std::fs::read_to_string(app.path("kept.txt")).unwrap(), "kept");
}
