use axum::body::Bytes;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::*;
use crate::db::ScratchDatabase;
use crate::import::ColumnSettings;
use crate::inventory::{Inventory, StockSettings};

const FILE: &str = "Thing,Left over\nTape,3\nGlue,x\n";
const FORM: &str = "Content-Type: multipart/form-data; boundary=b\r\n";

struct Server {
    address: std::net::SocketAddr,
    inventory: Inventory,
    _database: ScratchDatabase,
}

impl Server {
    async fn start() -> Self {
        let database = ScratchDatabase::new().await;
        let inventory = Inventory::open(database.database.clone(), StockSettings::default());
        let inventory = inventory.await.unwrap();
        let importer = Importer::new(inventory.clone(), &ColumnSettings::default()).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, routes(importer, None)).into_future());
        Self { address, inventory, _database: database }
    }

    /// By hand, so that a request can promise more than it sends.
    async fn open(&self, method: &str, rest: &str, headers: &str, length: usize) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).await.unwrap();
        let head = format!(
            "{method} /api/inventory/imports{rest} HTTP/1.1\r\nHost: localhost\r\n{headers}\
             Connection: close\r\nContent-Length: {length}\r\n\r\n"
        );
        stream.write_all(head.as_bytes()).await.unwrap();
        stream
    }

    async fn send(&self, method: &str, rest: &str, headers: &str, body: &str) -> (u16, Value) {
        let mut stream = self.open(method, rest, headers, body.len()).await;
        stream.write_all(body.as_bytes()).await.unwrap();
        reply(stream).await
    }

    async fn products(&self) -> u64 {
        self.inventory.summary().await.unwrap().products
    }
}

async fn reply(mut stream: TcpStream) -> (u16, Value) {
    let mut text = String::new();
    stream.read_to_string(&mut text).await.unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    (head[9..12].parse().unwrap(), serde_json::from_str(body).unwrap())
}

fn part(disposition: &str, content: &str) -> String {
    format!("--b\r\nContent-Disposition: form-data; {disposition}\r\n\r\n{content}\r\n")
}

#[tokio::test]
async fn a_file_is_corrected_previewed_imported_and_undone() {
    let server = Server::start().await;
    let (status, problem) = server.send("POST", "", "", FILE).await;
    assert_eq!((status, &problem["headers"]), (422, &json!(["Thing", "Left over"])));
    assert!(problem["detail"].as_str().unwrap().contains("\"Thing\", \"Left over\""));
    assert_eq!(problem["fields"][0], "sku");

    let map = "?map=name=Thing&map=quantity%3DLeft+over";
    let (status, preview) = server.send("POST", &format!("{map}&dryRun=true"), "", FILE).await;
    assert_eq!((status, &preview["id"], &preview["dryRun"]), (200, &Value::Null, &json!(true)));
    assert_eq!(preview["mapping"][1], json!({"field": "onHand", "column": "Left over"}));
    assert_eq!((&preview["skipped"][0]["line"], &preview["rowsImported"]), (&json!(3), &json!(1)));
    assert_eq!(server.products().await, 4);

    let (_, report) = server.send("POST", map, "", FILE).await;
    assert_eq!(report["totals"]["onHand"][0]["quantity"], "3");
    assert_eq!(server.products().await, 1);

    let id = format!("/{}", report["id"].as_str().unwrap());
    let (status, undone) = server.send("DELETE", &id, "", "").await;
    assert_eq!((status, &undone["totals"]["products"]), (200, &json!(4)));
    assert_eq!(server.send("DELETE", "/unknown", "", "").await.0, 404);
}

#[tokio::test]
async fn a_form_carries_one_file_and_any_options() {
    let server = Server::start().await;
    let large = format!("sku,qty,notes\nA,1,{}\n", "x".repeat(3 << 20));
    let file = part("name=\"upload\"; filename=\"march.csv\"", &large);
    let body = format!("{file}{}--b--\r\n", part("name=\"dryRun\"", "true"));
    let (status, report) = server.send("POST", "", FORM, &body).await;
    assert_eq!((status, &report["source"]["name"]), (200, &json!("march.csv")));

    let file = part("name=\"file\"", "sku,qty\nA,1\n");
    for body in [format!("{file}{file}--b--\r\n"), "--b--\r\n".to_owned(), file] {
        assert_eq!(server.send("POST", "", FORM, &body).await.0, 400, "{body}");
    }
    assert_eq!(server.products().await, 4);
}

#[tokio::test]
async fn mistaken_options_are_refused() {
    let server = Server::start().await;
    for query in ["?dryrun=true", "?dryRun=maybe", "?map=colour=A", "?map=sku", "?decimal=x"] {
        assert_eq!(server.send("POST", query, "", "").await.0, 400, "{query}");
    }
}

#[tokio::test]
async fn an_upload_that_is_too_large_or_breaks_off_changes_nothing() {
    let server = Server::start().await;
    assert_eq!(reply(server.open("POST", "", "", 300 << 20).await).await.0, 413);

    let mut stream = server.open("POST", "", "", 100).await;
    stream.write_all(b"sku,qty\nA,1\n").await.unwrap();
    stream.shutdown().await.unwrap();
    assert_eq!(reply(stream).await.0, 400);
    assert_eq!(server.products().await, 4);

    let endless = futures_util::stream::repeat(Ok::<_, String>(Bytes::from_static(b"A,1\n")));
    assert_eq!(json!(spool(endless, 1000).await.unwrap_err())["status"], 413);
}
