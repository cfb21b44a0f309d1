use std::convert::Infallible;
use std::net::SocketAddr;

use axum::body::{Body, Bytes};
use axum::routing::{get, post};
use futures_util::{StreamExt, stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::task::JoinHandle;

use super::*;

const SHORT: Duration = Duration::from_millis(500);
const NEVER: Duration = Duration::from_secs(86_400);
const HALF_A_HEAD: &str = "GET / HTTP/1.1\r\nHo";
const WHOLE_REQUEST: &str = "GET / HTTP/1.1\r\n\r\n";
const HALF_A_BODY: &str = "POST /count HTTP/1.1\r\nContent-Length: 1000000\r\n\r\nx";
const ENDLESS_REPLY: &str = "GET /endless HTTP/1.1\r\n\r\n";

struct Server {
    address: SocketAddr,
    closing: CancellationToken,
    /// Cancelling it lets `/late` reply, and `/stream` end.
    gate: CancellationToken,
    /// Cancelled when the server gives up on the reply to `/endless`.
    endless_dropped: CancellationToken,
    task: JoinHandle<()>,
}

impl Server {
    async fn start(timeout: Duration) -> Self {
        let [closing, gate, endless_dropped] = [(); 3].map(|()| CancellationToken::new());
        let held = gate.clone();
        let late = move || {
            let held = held.clone();
            async move {
                held.cancelled().await;
                "the end"
            }
        };
        let last_part = late.clone();
        let streamed = async move || {
            let parts = stream::iter(["the start"]).chain(stream::once(last_part()));
            Body::from_stream(parts.map(Ok::<_, Infallible>))
        };
        let dropped = endless_dropped.clone();
        let endless = async move || {
            let guard = dropped.drop_guard();
            Body::from_stream(stream::repeat_with(move || {
                let _held_by_the_stream = &guard;
                Ok::<_, Infallible>(Bytes::from_static(&[0; 65536]))
            }))
        };
        let router = Router::new()
            .route("/", get("hello"))
            .route("/count", post(async |body: Bytes| format!("{} bytes", body.len())))
            .route("/late", get(late))
            .route("/stream", get(streamed))
            .route("/endless", get(endless));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let task = tokio::spawn(serve_with_timeout(listener, router, closing.clone(), timeout));
        Self { address, closing, gate, endless_dropped, task }
    }

    async fn send(&self, text: &str) -> TcpStream {
        let mut client = TcpStream::connect(self.address).await.unwrap();
        client.write_all(text.as_bytes()).await.unwrap();
        client
    }
}

/// The deadline only ends a test that would otherwise hang.
async fn eventually<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), work).await.expect("it never happened")
}

async fn read_until_closed(mut client: impl AsyncReadExt + Unpin) -> String {
    let mut received = Vec::new();
    // A reset closes it too.
    let _ = eventually(client.read_to_end(&mut received)).await;
    String::from_utf8(received).unwrap()
}

#[tokio::test]
async fn idle_and_half_sent_connections_are_closed() {
    let server = Server::start(SHORT).await;
    let (silent, half_a_head) = (server.send("").await, server.send(HALF_A_HEAD).await);
    let (kept_alive, half_a_body) =
        (server.send(WHOLE_REQUEST).await, server.send(HALF_A_BODY).await);
    assert_eq!(read_until_closed(silent).await, "");
    assert_eq!(read_until_closed(half_a_head).await, "");
    assert!(read_until_closed(kept_alive).await.ends_with("hello"));
    assert!(read_until_closed(half_a_body).await.ends_with("it was too slow"));
}

#[tokio::test]
async fn an_occasional_byte_does_not_keep_a_request_open() {
    let server = Server::start(SHORT).await;
    for start in [HALF_A_HEAD, HALF_A_BODY] {
        let (reader, mut writer) = server.send(start).await.into_split();
        tokio::spawn(async move {
            while writer.write_all(b"x").await.is_ok() {
                tokio::time::sleep(SHORT / 5).await;
            }
        });
        assert!(!read_until_closed(reader).await.contains("200 OK"));
    }
}

#[tokio::test]
async fn a_steady_upload_may_outlast_the_timeout() {
    let server = Server::start(SHORT).await;
    let mut client = server.send("POST /count HTTP/1.1\r\nContent-Length: 30000\r\n\r\n").await;
    for _ in 0..30 {
        client.write_all(&[b'x'; 1000]).await.unwrap();
        tokio::time::sleep(SHORT / 10).await;
    }
    assert!(read_until_closed(client).await.ends_with("30000 bytes"));
}

#[tokio::test]
async fn a_reply_that_nobody_reads_is_given_up() {
    let server = Server::start(SHORT).await;
    let mut client = server.send(ENDLESS_REPLY).await;
    assert_eq!(client.read_u8().await.unwrap(), b'H');
    eventually(server.endless_dropped.cancelled()).await;
}

#[tokio::test]
async fn a_late_reply_and_a_quiet_stream_may_outlast_the_timeout() {
    let server = Server::start(SHORT).await;
    let late = server.send("GET /late HTTP/1.1\r\n\r\n").await;
    let quiet = server.send("GET /stream HTTP/1.1\r\n\r\n").await;
    // Each of these lasts for a whole timeout.
    for _ in 0..2 {
        read_until_closed(server.send("").await).await;
    }
    server.gate.cancel();
    for client in [late, quiet] {
        assert!(read_until_closed(client).await.contains("the end"));
    }
}

#[tokio::test]
async fn closing_waits_for_replies_but_not_for_clients() {
    let server = Server::start(NEVER).await;
    let mut waited_for = Vec::new();
    let second_head = format!("{WHOLE_REQUEST}{HALF_A_HEAD}");
    for text in ["", HALF_A_HEAD, WHOLE_REQUEST, &second_head, HALF_A_BODY] {
        waited_for.push(server.send(text).await);
    }
    let mut unread = server.send(ENDLESS_REPLY).await;
    let mut in_flight = server.send("GET /stream HTTP/1.1\r\n\r\n").await;
    for client in [&mut unread, &mut in_flight] {
        client.read_u8().await.unwrap();
    }

    server.closing.cancel();
    for client in waited_for {
        read_until_closed(client).await;
    }
    eventually(server.endless_dropped.cancelled()).await;
    assert!(!server.task.is_finished());
    server.gate.cancel();
    assert!(read_until_closed(in_flight).await.contains("the end"));
    eventually(server.task).await.unwrap();
}
