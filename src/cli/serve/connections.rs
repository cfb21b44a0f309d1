//! Accepts HTTP connections, and closes those whose clients keep them waiting.
//!
//! Only time spent waiting for a client is limited. A reply may take as long as it needs.

mod pace;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use pace::{Pace, PacedBody, PacedStream};

/// The longest wait for a request's headers, for more of its body, or for a reply to be read.
const CLIENT_TIMEOUT: Duration = Duration::from_secs(30);
/// The same, once the server is closing.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(1);

/// Serves until `closing` is cancelled. It then closes the port, and returns once the requests in
/// flight have been answered.
pub async fn serve(listener: TcpListener, router: Router, closing: CancellationToken) {
    serve_with_timeout(listener, router, closing, CLIENT_TIMEOUT).await;
}

async fn serve_with_timeout(
    mut listener: TcpListener,
    router: Router,
    closing: CancellationToken,
    timeout: Duration,
) {
    // This builds the routes now, which would otherwise be done for each request.
    let router: Router = router.with_state(());
    let connections = TaskTracker::new();
    // Axum's `accept` waits and tries again after an error, such as too many open files.
    while let Some((stream, _)) = closing.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        // With a token each, connections do not contend for one lock.
        connections.spawn(serve_one(stream, router.clone(), closing.child_token(), timeout));
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn serve_one(
    stream: TcpStream,
    router: Router,
    closing: CancellationToken,
    timeout: Duration,
) {
    // Events are small, and must not wait for a full packet.
    let _ = stream.set_nodelay(true);
    let pace = || Pace::new(timeout, closing.clone());
    let router = TowerToHyperService::new(router);
    let has_had_request = AtomicBool::new(false);
    let service = service_fn(|request: Request<Incoming>| {
        has_had_request.store(true, Ordering::Relaxed);
        router.call(request.map(|body| PacedBody::new(body, pace())))
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        // It also runs between requests, so it closes idle connections too.
        .header_read_timeout(timeout)
        .serve_connection(TokioIo::new(PacedStream::new(stream, pace())), service);
    let mut connection = std::pin::pin!(connection);

    // An error here is a client that left or timed out, and there is nobody to tell.
    if closing.run_until_cancelled(connection.as_mut()).await.is_some() {
        return;
    }
    connection.as_mut().graceful_shutdown();
    // Hyper closes an idle connection now, but would wait for the rest of a first request's headers.
    let is_open = tokio::time::timeout(CLOSING_TIMEOUT, connection.as_mut()).await.is_err();
    if is_open && has_had_request.load(Ordering::Relaxed) {
        let _ = connection.await;
    }
}
