//! The labels of the stock's locations, which every question needs.

use std::sync::Arc;
use std::time::Instant;

use sqlx::AnyPool;
use tokio::sync::Mutex;

use crate::inventory::store::totals;

/// `None` where the database could not be read.
type Labels = Option<Arc<[String]>>;

/// Concurrent questions share one database read. None gets a read that began before it asked, so an
/// import at any replica shows at once.
#[derive(Debug, Default)]
pub struct LocationLabels {
    latest: Mutex<Option<(Instant, Labels)>>,
}

impl LocationLabels {
    pub async fn read(&self, db: &AnyPool) -> Labels {
        let asked_at = Instant::now();
        let mut latest = self.latest.lock().await;
        if latest.as_ref().is_none_or(|(begun_at, _)| *begun_at <= asked_at) {
            let begun_at = Instant::now();
            *latest = Some((begun_at, totals::live_locations(db).await.ok().map(Arc::from)));
        }
        latest.as_ref().and_then(|(_, labels)| labels.clone())
    }
}
