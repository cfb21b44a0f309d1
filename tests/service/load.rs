//! The queue before the model, slow clients, and what happens in flight when the service stops.

use std::sync::Arc;

use futures_util::future::join_all;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Notify;

use crate::support::*;

pub fn held_look_up(gate: &Arc<Notify>) -> Reply {
    reply([Part::Wait(Arc::clone(gate))].into_iter().chain(look_up("PRD002").parts))
}

async fn until_asked(app: &TestApp, times: usize) {
    eventually("the model to be asked", async || (app.model.open_replies() == times).then_some(()))
        .await;
}

#[tokio::test]
async fn past_the_queue_comes_a_429_and_those_in_it_are_answered() {
    let gate = Arc::default();
    let launch = Launch::args(&["--answers", "direct", "--model-concurrency", "1"]);
    let replies = [held_look_up(&gate), look_up("PRD002")];
    let app =
        TestApp::start_with(launch.config("server.queue = 1\nserver.warm_up = false"), replies)
            .await;
    let admitted = [app.stream("first").await, app.stream("second").await];
    until_asked(&app, 1).await;

    let refused = app.query(json!("third"), "text/plain").await;
    assert_eq!(refused.status(), 429);
    assert!(refused.headers().contains_key("retry-after"));
    let metrics = app.get("/metrics").await.text().await.unwrap();
    for figure in ["runs_in_flight 1\n", "queue_length 1\n", "queue_refusals_total 1\n"] {
        assert!(metrics.contains(figure), "{figure} in {metrics}");
    }
    assert_eq!(app.model.requests().len(), 1);

    gate.notify_one();
    for stream in admitted {
        assert_eq!(stream.rest().await.last().unwrap()["type"], "RUN_FINISHED");
    }
    assert_eq!(app.ask("fourth").await["http"], 200);
}

#[tokio::test]
async fn raising_the_concurrency_alone_admits_more_than_the_queue_holds() {
    let launch = Launch::args(&["--model-concurrency", "100"]).config("server.warm_up = false");
    let app = TestApp::start_with(launch, [stall()]).await;
    let _streams = join_all((0..100).map(|_| app.stream("PRD002?"))).await;
    until_asked(&app, 100).await;
    assert_eq!(app.model.requests().len(), 100);
}

#[tokio::test]
async fn sigterm_lets_a_run_finish_and_takes_no_new_one() {
    let gate = Arc::default();
    let launch = Launch::args(&["--answers", "direct"]).config("server.warm_up = false");
    let mut app = TestApp::start_with(launch, [held_look_up(&gate)]).await;
    let stream = app.stream("PRD002?").await;
    until_asked(&app, 1).await;
    app.send_sigterm();
    let health = format!("{}/healthz", app.url);
    eventually("the port to close", async || app.client.get(&health).send().await.err()).await;

    gate.notify_one();
    assert_eq!(stream.rest().await.last().unwrap()["result"]["response"], MOUSE);
    assert!(app.exit_status().await.success());
}

#[tokio::test]
async fn a_run_that_outlasts_the_drain_is_cancelled_stored_and_told() {
    let launch = Launch::default().config("server.drain_seconds = 0\nserver.warm_up = false");
    let mut app = TestApp::start_with(launch, [stall()]).await;
    let (reply, ()) = tokio::join!(app.query(json!("PRD002?"), "text/plain"), async {
        until_asked(&app, 1).await;
        app.send_sigterm();
    });
    assert_eq!(reply.status(), 503);
    assert!(app.exit_status().await.success());
    app.restart().await;
    assert_eq!(app.get_json("/api/runs").await["items"][0]["status"], "cancelled");
}

async fn send_raw(app: &TestApp, text: &str) -> TcpStream {
    let mut client = TcpStream::connect(app.url.trim_start_matches("http://")).await.unwrap();
    client.write_all(text.as_bytes()).await.unwrap();
    client
}

/// A request whose route has begun to read a body of `length` bytes, none of which is sent yet.
async fn begin_post(app: &TestApp, path: &str, length: usize) -> TcpStream {
    let head = format!(
        "POST {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\
         Expect: 100-continue\r\nContent-Length: {length}\r\n\r\n"
    );
    let mut client = send_raw(app, &head).await;
    let mut go_ahead = [0; 25];
    client.read_exact(&mut go_ahead).await.unwrap();
    assert_eq!(&go_ahead, b"HTTP/1.1 100 Continue\r\n\r\n");
    client
}

async fn read_reply(mut client: TcpStream) -> String {
    let mut reply = String::new();
    client.read_to_string(&mut reply).await.unwrap();
    reply
}

#[tokio::test]
async fn slow_uploads_hold_up_no_other_import() {
    let app = TestApp::start([prose("")]).await;
    let file = "SKU,Name,Quantity\nA1,Tea,3\n";
    let mut slow = Vec::new();
    for _ in 0..6 {
        slow.push(begin_post(&app, "/api/inventory/imports?dryRun=true", file.len()).await);
    }
    assert_eq!(app.post("/api/inventory/imports").body(file).send().await.unwrap().status(), 200);
    // None of them had to time out to make room.
    for mut upload in slow {
        upload.write_all(file.as_bytes()).await.unwrap();
        let reply = read_reply(upload).await;
        assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
    }
}

#[tokio::test]
async fn sigterm_does_not_wait_for_half_sent_requests() {
    let launch = Launch::default().config("server.drain_seconds = 3600");
    let mut app = TestApp::start_with(launch, [prose("")]).await;
    let _half_a_head = send_raw(&app, "GET /healthz HTTP/1.1\r\nHo").await;
    let upload = begin_post(&app, "/api/inventory/imports", 100).await;
    let question = begin_post(&app, "/api/inventory/query", 100).await;
    app.send_sigterm();
    for client in [upload, question] {
        let reply = read_reply(client).await;
        assert!(reply.starts_with("HTTP/1.1 400") && reply.contains("is stopping"), "{reply}");
    }
    assert!(app.exit_status().await.success());
}
