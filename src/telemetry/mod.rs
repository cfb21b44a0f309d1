//! What the service tells its operators.

mod export;
mod logging;
mod metrics;
mod spans;

pub use export::Caller;
pub use logging::{LogFormat, init_logging};

use crate::model::Provider;
use crate::runs::Run;
use export::Traces;
use metrics::Metrics;

/// Metrics and spans are both drawn from the finished run, so they cannot disagree with its record.
pub struct Telemetry {
    pub metrics: Metrics,
    traces: Option<Traces>,
    provider: Provider,
}

impl Telemetry {
    pub fn new(provider: Provider) -> Self {
        Self { metrics: Metrics::new(), traces: Traces::from_environment(), provider }
    }

    pub fn record(&self, run: &Run, caller: &Caller, tools: &[String]) {
        self.metrics.record(run, tools);
        if let Some(traces) = &self.traces {
            spans::record(traces, run, caller, self.provider, tools);
        }
    }

    /// Sends the spans that still wait. Nothing is exported afterwards.
    pub async fn flush(&self) {
        if let Some(traces) = &self.traces {
            traces.shut_down().await;
        }
    }
}

/// A model can invent any name, which as a label would be unbounded, and could hold content.
fn tool_label<'a>(name: &str, tools: &'a [String]) -> &'a str {
    tools.iter().find(|tool| *tool == name).map_or("unknown", String::as_str)
}

/// A variant's name as the API spells it.
fn api_name(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}
