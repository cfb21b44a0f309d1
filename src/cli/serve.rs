//! `serve`: runs the service until it is told to stop.

mod connections;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket};
use tokio_util::sync::CancellationToken;

use crate::app::{AnyError, App};
use crate::config::ServerSettings;

/// Room for a burst of connections; the usual 128 drops some.
const BACKLOG: u32 = 4096;
/// How long cancelled runs get to be stored, and to tell their clients.
const LAST_WRITES: Duration = Duration::from_secs(3);

pub async fn run(app: Arc<App>) -> Result<(), AnyError> {
    let settings = &app.config.server;
    let mut signals = Signals::listen()?;
    let listener = listen(settings.bind)?;
    #[cfg(unix)]
    allow_many_sockets();
    if settings.warm_up {
        app.start_warm_up();
    }
    if let Some(shop) = &app.shop {
        shop.inventory.keep_tidy();
    }
    if let Some(days) = settings.keep_runs_days {
        app.runs.keep_for(days);
    }
    tracing::info!("Listening on http://{}", listener.local_addr()?);

    let closing = CancellationToken::new();
    let router = crate::http::router(Arc::clone(&app));
    let server = tokio::spawn(connections::serve(listener, router, closing.clone()));
    signals.next().await;

    closing.cancel();
    let seconds = settings.drain_seconds;
    tracing::info!("Stopping: runs in flight have {seconds} s to finish");
    let mut drained = std::pin::pin!(async {
        let _ = server.await;
        app.runs_ended().await;
    });
    let in_time = tokio::select! {
        () = &mut drained => true,
        () = tokio::time::sleep(Duration::from_secs(seconds.into())) => false,
        () = signals.next() => false,
    };
    if !in_time {
        app.cancel_runs();
        let _ = tokio::time::timeout(LAST_WRITES, drained).await;
    }
    app.telemetry.flush().await;
    Ok(())
}

pub fn check_exposure(settings: &ServerSettings) -> Result<(), AnyError> {
    if settings.is_local() || !settings.keys.is_empty() {
        return Ok(());
    }
    let risk = format!("Anyone who can reach {} could read and change the stock", settings.bind);
    if !settings.allow_no_keys {
        let remedy = "Set AGENT_API_KEYS or, if something else guards it, pass --allow-no-keys.";
        return Err(format!("{risk}. {remedy}").into());
    }
    tracing::warn!("{risk}: no keys are set");
    Ok(())
}

fn listen(address: SocketAddr) -> Result<TcpListener, AnyError> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address).and_then(|()| socket.listen(BACKLOG)).map_err(|error| {
        format!("Cannot listen on {address}: {error}. Choose another with --bind.").into()
    })
}

/// A question in flight takes two sockets, and the usual soft limit is 1,024 files.
#[cfg(unix)]
fn allow_many_sockets() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let limit = getrlimit(Resource::Nofile);
    // Where this is refused, the old limit stands.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
}

/// Requests to stop. They are caught from the moment that this is made.
#[cfg(unix)]
pub struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    pub fn listen() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]))
    }

    pub async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(windows)]
pub struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    pub fn listen() -> std::io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    pub async fn next(&mut self) {
        self.0.recv().await;
    }
}
