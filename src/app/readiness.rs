//! Whether a question would be answered promptly now.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::App;
use crate::model::ModelError;
use crate::text::printable;

const RETRY_EVERY: Duration = Duration::from_secs(2);

impl App {
    /// The error names the cause and the remedy.
    pub async fn readiness(&self) -> Result<(), String> {
        self.runs.check().await.map_err(|error| error.to_string())?;
        self.agent().check_model().await.map_err(|error| error.to_string())?;
        if self.warming_up.load(Ordering::Relaxed) {
            return Err("The model is loading and reading its prompt. On a CPU this can take a few minutes.".into());
        }
        Ok(())
    }

    /// Warms the model up in the background, as soon as its server is there.
    pub fn start_warm_up(self: &Arc<Self>) {
        self.warming_up.store(true, Ordering::Relaxed);
        let app = Arc::clone(self);
        tokio::spawn(async move {
            app.wait_for_model().await;
            let started = Instant::now();
            let patience = Duration::from_secs(app.config.agent.timeout_seconds.into());
            match tokio::time::timeout(patience, app.agent().warm_up()).await {
                Ok(Ok(())) => {
                    tracing::info!("Ready: the model warmed up in {:.1?}", started.elapsed())
                }
                Ok(Err(error)) => {
                    tracing::warn!("The warm-up failed: {}", printable(&error.to_string()))
                }
                Err(_) => tracing::warn!("The warm-up passed agent.timeout_seconds"),
            }
            app.warming_up.store(false, Ordering::Relaxed);
        });
    }

    async fn wait_for_model(&self) {
        let mut warned = false;
        while let Err(ModelError::Unavailable(cause)) = self.agent().check_model().await {
            if !std::mem::replace(&mut warned, true) {
                tracing::warn!("{}", printable(&cause));
            }
            tokio::time::sleep(RETRY_EVERY).await;
        }
    }
}
