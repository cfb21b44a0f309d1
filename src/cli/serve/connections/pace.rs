//! Gives up on a client that sends a body, or reads a reply, too slowly.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use axum::BoxError;
use futures_util::future::BoxFuture;
use hyper::body::{Body, Bytes, Frame, Incoming, SizeHint};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;

use super::CLOSING_TIMEOUT;

/// A client that moves 1,000 bytes a second never runs out of time.
const EARNED_PER_BYTE: Duration = Duration::from_millis(1);

/// How much longer a client may keep the server waiting. Waiting spends that time and bytes earn
/// it back, so an occasional byte does not hold a connection open, as it would with a plain timeout.
pub struct Pace {
    time_left: Duration,
    most_time: Duration,
    closing: CancellationToken,
    /// Set only during a wait, so that a prompt client costs no timer.
    wait: Option<Wait>,
}

struct Wait {
    since: Instant,
    timer: BoxFuture<'static, ()>,
}

impl Pace {
    pub fn new(timeout: Duration, closing: CancellationToken) -> Self {
        Self { time_left: timeout, most_time: timeout, closing, wait: None }
    }

    fn record_progress(&mut self, bytes: usize) {
        if let Some(wait) = self.wait.take() {
            if self.closing.is_cancelled() {
                self.most_time = self.most_time.min(CLOSING_TIMEOUT);
            }
            self.time_left = self.time_left.saturating_sub(wait.since.elapsed());
        }
        let earned = EARNED_PER_BYTE * u32::try_from(bytes).unwrap_or(u32::MAX);
        self.time_left = (self.time_left + earned).min(self.most_time);
    }

    /// Ready once the client's time has run out.
    fn poll_timeout(&mut self, context: &mut Context<'_>) -> Poll<io::Error> {
        let wait = self.wait.get_or_insert_with(|| Wait {
            since: Instant::now(),
            timer: Box::pin(timer(self.time_left, self.closing.clone())),
        });
        ready!(wait.timer.as_mut().poll(context));
        (self.wait, self.time_left) = (None, Duration::ZERO);
        let cause =
            if self.closing.is_cancelled() { "the service is stopping" } else { "it was too slow" };
        Poll::Ready(io::Error::new(io::ErrorKind::TimedOut, cause))
    }
}

/// Ends after `time_left`, or sooner if the server closes.
async fn timer(time_left: Duration, closing: CancellationToken) {
    let closed = async {
        closing.cancelled().await;
        tokio::time::sleep(CLOSING_TIMEOUT).await;
    };
    let _ = tokio::time::timeout(time_left, closed).await;
}

/// A request's body, which fails if it arrives too slowly.
pub struct PacedBody {
    body: Incoming,
    pace: Pace,
}

impl PacedBody {
    pub fn new(body: Incoming, pace: Pace) -> Self {
        Self { body, pace }
    }
}

impl Body for PacedBody {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        match Pin::new(&mut self.body).poll_frame(context)? {
            Poll::Ready(frame) => {
                let data = frame.as_ref().and_then(Frame::data_ref);
                self.pace.record_progress(data.map_or(0, Bytes::len));
                Poll::Ready(frame.map(Ok))
            }
            Poll::Pending => self.pace.poll_timeout(context).map(|error| Some(Err(error.into()))),
        }
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

/// A connection whose writes fail if they are read too slowly. Its reads are not limited, since a
/// client is silent while it waits for a reply.
pub struct PacedStream {
    stream: TcpStream,
    pace: Pace,
}

impl PacedStream {
    pub fn new(stream: TcpStream, pace: Pace) -> Self {
        Self { stream, pace }
    }
}

impl AsyncRead for PacedStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for PacedStream {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        match Pin::new(&mut self.stream).poll_write_vectored(context, slices)? {
            Poll::Ready(written) => {
                self.pace.record_progress(written);
                Poll::Ready(Ok(written))
            }
            Poll::Pending => self.pace.poll_timeout(context).map(Err),
        }
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
