mod app;
mod proposals;
mod recorder;
mod signals;
mod stand_in;

pub use app::*;
pub use proposals::*;
pub use recorder::*;
pub use stand_in::*;

use std::time::Duration;

pub const MOUSE: &str = "Wireless Mouse (PRD002) is Low Stock: 4 left, reorder point 20.";

/// Polls until `probe` gives something. The deadline only ends a test that would otherwise hang.
pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(found) = probe().await {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("gave up waiting for {what}");
}
