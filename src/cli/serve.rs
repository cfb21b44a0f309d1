//! `serve`: runs the service until it is told to stop.

use std::sync::Arc;

use axum::serve::ListenerExt;
use tokio::net::TcpSocket;

use crate::app::{AnyError, App};

/// Room for a burst of connections; the usual 128 drops some.
const BACKLOG: u32 = 4096;

pub async fn run(app: Arc<App>) -> Result<(), AnyError> {
    let address = app.config.server.bind;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    let listener = socket.bind(address).and_then(|()| socket.listen(BACKLOG));
    let listener = listener.map_err(|error| {
        format!("Cannot listen on {address}: {error}. Choose another with --bind.")
    })?;
    if app.config.server.warm_up {
        app.start_warm_up();
    }
    tracing::info!("Listening on http://{}", listener.local_addr()?);
    // Events are small, and must not wait for a full packet.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let router = crate::http::router(Arc::clone(&app));
    axum::serve(listener, router)
        .with_graceful_shutdown(async { drop(tokio::signal::ctrl_c().await) })
        .await?;
    app.tasks.close();
    app.tasks.wait().await;
    Ok(())
}
