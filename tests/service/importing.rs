//! Imports through the real binary: the model's suggestions, and files that would end a process.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::support::*;

const UNCLEAR: &str = "Vara,Aa,Bb\nGreen tea,3,40\nBlack tea,9,12\n";

async fn upload(app: &TestApp, query: &str, file: impl Into<reqwest::Body>) -> (u16, Value) {
    let reply =
        app.post(&format!("/api/inventory/imports?{query}")).body(file).send().await.unwrap();
    (reply.status().as_u16(), reply.json().await.unwrap())
}

#[tokio::test]
async fn the_model_suggests_a_column_by_an_explained_call() {
    let choose = |column| decision("chooseColumns", json!({ "quantity": column }));
    let app = TestApp::start([choose("Vara"), choose("Bb")]).await;
    let (status, problem) = upload(&app, "", UNCLEAR).await;
    let suggestion = &problem["suggestions"][0];
    assert_eq!(
        (status, [&suggestion["field"], &suggestion["column"], &suggestion["source"]]),
        (422, [&json!("onHand"), &json!("Bb"), &json!("model")])
    );
    assert_eq!(app.get_json("/api/inventory/summary").await["products"], 4);

    let path = format!("/api/runs/{}", suggestion["runId"].as_str().unwrap());
    let run = app.get_json(&path).await;
    assert_eq!(each(&run, "outcome"), ["rejected", "ok"]);
    assert_eq!(
        (&run["source"], &run["thinking"]["reasoningExplanation"]),
        (&json!("import"), &suggestion["reason"])
    );
    assert!(
        run["query"].as_str().unwrap().contains("\"Bb\": 40, 12")
            && app.log().contains("Tool Selected: chooseColumns")
    );
    assert_eq!(app.post(&format!("{path}/replay")).send().await.unwrap().status(), 409);

    assert_eq!(
        upload(&app, "map=onHand=Bb", UNCLEAR).await.1["totals"]["onHand"][0]["quantity"],
        "52"
    );
    assert_eq!(app.get_json("/api/inventory/imports").await["items"][0]["canUndo"], true);
}

#[tokio::test]
async fn an_import_never_needs_a_model() {
    let app = TestApp::start([refusal(500, "out of memory")]).await;
    for (query, requests) in [("askModel=false", 0), ("", 1)] {
        let suggestion = &upload(&app, query, UNCLEAR).await.1["suggestions"][0];
        assert_eq!(
            (&suggestion["source"], app.model.requests().len().min(1)),
            (&json!("values"), requests)
        );
    }
    std::fs::write(app.path("a.csv"), UNCLEAR).unwrap();
    let import = async |more: &[&str]| {
        app.cli(&[&["import", "a.csv", "--model-url", "ht!tp://"], more].concat()).await
    };
    assert!(String::from_utf8_lossy(&import(&[]).await.stderr).contains("--map \"onHand=Aa\""));
    assert!(import(&["--map", "onHand=Aa"]).await.status.success());
    let listed = app.cli(&["import", "--list"]).await.stdout;
    assert!(
        String::from_utf8_lossy(&listed)
            .contains("a.csv: 2 added, 0 changed, 0 archived (can be undone)")
    );
}

#[tokio::test]
async fn the_report_writes_money_as_the_answers_do() {
    let app = TestApp::start([]).await;
    std::fs::write(app.path("a.csv"), "Name,Quantity,Unit,Cost\nLentils,2.5,kg,£1.35\n").unwrap();
    let report = app.cli(&["import", "a.csv", "--dry-run"]).await.stdout;
    let report = String::from_utf8_lossy(&report);
    assert!(report.contains("Value     £3.38 at cost, for 1 of 1 products"), "{report}");
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_workbook_that_unfolds_without_end_is_refused_and_the_service_goes_on() {
    let cell = format!(
        r#"<table:table-cell office:value-type="string" table:number-columns-repeated="1000"><text:p>{}</text:p></table:table-cell>"#,
        "x".repeat(1000)
    );
    let content = format!(
        r#"<a><table:table table:name="S"><table:table-row table:number-rows-repeated="5000">{cell}</table:table-row></table:table></a>"#
    );
    let kind = "application/vnd.oasis.opendocument.spreadsheet";
    let bomb =
        zipped(&[("mimetype", kind), ("META-INF/manifest.xml", "<a/>"), ("content.xml", &content)]);
    let app = TestApp::start([]).await;
    let (status, problem) = upload(&app, "", bomb).await;
    assert!(
        status == 413 && problem["detail"].as_str().unwrap().contains("256 MB of memory"),
        "{problem}"
    );

    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write_row_matrix(0, 0, [["Name", "Qty"], ["Tape", "3"]]).unwrap();
    assert_eq!(upload(&app, "", book.save_to_buffer().unwrap()).await.1["added"], 1);
}

/// A limit on the size of a file fails a write as a full disk does.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_import_that_fills_the_disk_gives_its_space_back() {
    let app = TestApp::without_service(Launch::default(), []).await;
    let rows: String = (0..70_000).map(|n| format!("S{n},1\n")).collect();
    std::fs::write(app.path("big.csv"), format!("SKU,Qty\n{rows}")).unwrap();
    std::fs::write(app.path("small.csv"), "SKU,Qty\nA,1\n").unwrap();
    let import = |file: &str| {
        let script =
            r#"trap "" XFSZ; ulimit -f 12000; exec "$0" import "$1" --database sqlite://test.db"#;
        let mut shell = std::process::Command::new("bash");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_inventory-agent"), file]);
        shell.current_dir(app.folder.path()).output().unwrap()
    };
    assert!(String::from_utf8_lossy(&import("big.csv").stderr).contains("disk cannot take more"));
    let size = |name: &str| app.path(name).metadata().map_or(0, |file| file.len());
    assert!(size("test.db") + size("test.db-wal") < 1 << 20);
    assert!(import("small.csv").status.success());
}

#[tokio::test]
async fn a_stream_gives_the_progress_and_ends_with_the_report_or_the_problem() {
    let app = TestApp::start([]).await;
    let events = async |file: String| -> Vec<Value> {
        let request = app.post("/api/inventory/imports?askModel=false").body(file);
        let reply = request.header("accept", "text/event-stream").send().await.unwrap();
        let text = reply.text().await.unwrap();
        let data = text.lines().filter_map(|line| line.strip_prefix("data: "));
        data.map(|event| serde_json::from_str(event).unwrap()).collect()
    };
    let imported = events("SKU,Qty\nA,1\nB,2\n".into()).await;
    let [.., progress, report] = &imported[..] else { panic!("{imported:?}") };
    assert_eq!(progress, &json!({"progress": {"read": 2, "rows": 2}}));
    assert_eq!(report["report"]["added"], 2);
    let refused = events(UNCLEAR.into()).await;
    assert_eq!((refused.len(), &refused[0]["problem"]["status"]), (1, &json!(422)));
}

#[tokio::test]
async fn every_flag_in_a_message_is_also_given_as_an_option() {
    let app = TestApp::start([]).await;
    upload(&app, "", "SKU,Name,Location,Qty\nA,Tea,Shop,1\nA,Tea,Van,1\nB,Jam,Shop,1\n").await;
    let sale = "Date,SKU,Qty,Amount\n2026-03-01,A,1,£2\n";
    upload(&app, "kind=sales", sale).await;
    for (query, file, option) in [
        ("", UNCLEAR, "map"),
        ("", "Qty,Price\n1,2\n", "map"),
        ("", "SKU,Qty,Qty\nA,1,2\n", "map"),
        ("", "SKU,Name,Stock,Qty\nA,Tea,1,2\n", "map"),
        ("", "SKU,Name,Qty\nA,Tea,1\n", "location"),
        ("", "SKU,Name,Location,Qty\nC,Oil,Shop,1\n", "kind"),
        ("", "SKU,Name,Location,Qty\nA,Tea,Lorry,1\n", "renameLocation"),
        ("", "SKU\tName\tQty\nA\tTea\t1,250\n", "decimal"),
        ("", "SKU,Name,Qty,Updated\nA,Tea,1,01/02/2025\n", "dateOrder"),
        ("", "\0\u{1}\u{2}\u{3}\u{4}\u{5}\u{6}\n", "encoding"),
        ("kind=sales", "SKU,Qty\nA,1\n", "map"),
        ("kind=sales", &sale.replace('£', "€"), "map"),
        ("kind=sales&location=Web", sale, "again"),
        ("kind=sales&deduct", &sale.replace("03-01", "03-02"), "location"),
    ] {
        let query = format!("dryRun&askModel=false&{query}");
        let (status, reply) = upload(&app, &query, file.to_owned()).await;
        let parts = reply[if status == 200 { "warningParts" } else { "detailParts" }].to_string();
        assert!(parts.contains(&format!("\"option\":\"{option}\"")), "{file}: {reply}");
        assert!(!parts.contains("--") && !parts.contains("HTTP"), "{parts}");
    }
}
