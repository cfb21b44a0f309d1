//! A server that takes any path, records each request whole, and replies as it is told.

use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use serde_json::Value;

#[derive(Clone)]
pub struct Received {
    pub uri: String,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Received {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

pub struct Recorder {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Recorder {
    /// `reply` also gets the number of earlier requests.
    pub async fn start(
        reply: impl Fn(&Received, usize) -> Response + Clone + Send + Sync + 'static,
    ) -> Self {
        let received = Arc::new(Mutex::new(Vec::new()));
        let all = Arc::clone(&received);
        let handler = move |uri: Uri, headers: HeaderMap, body: Bytes| {
            let request = Received { uri: uri.to_string(), headers, body };
            let mut all = all.lock().unwrap();
            let response = reply(&request, all.len());
            all.push(request);
            std::future::ready(response)
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async { axum::serve(listener, axum::Router::new().fallback(handler)).await });
        Self { url, received }
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

/// A body that sends `start`, and then breaks the connection.
pub fn breaking_after(start: String) -> Response {
    use futures_util::{StreamExt, stream};
    let broken = stream::once(async {
        // Lets the start leave before the connection goes.
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        Err(std::io::Error::other("broken"))
    });
    Response::new(axum::body::Body::from_stream(stream::iter([Ok(start)]).chain(broken)))
}
