//! Sends spans to an OTLP collector, as the standard `OTEL_` variables say.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use opentelemetry::Context;
use opentelemetry::context::FutureExt;
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::{SdkTracer, SdkTracerProvider, SpanData, SpanExporter};
use reqwest::header::HeaderMap;

pub const SERVICE: &str = env!("CARGO_PKG_NAME");
const CAPTURE_CONTENT: &str = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT";
const FLUSH_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Traces {
    provider: SdkTracerProvider,
    pub tracer: SdkTracer,
    /// Whether spans hold questions, answers, reasons, arguments and results.
    pub with_content: bool,
}

impl Traces {
    /// `None` unless a collector is named. A fault in these variables never stops the service.
    pub fn from_environment() -> Option<Self> {
        let wanted = match variable("OTEL_TRACES_EXPORTER") {
            Some(exporters) => exporters.contains("otlp"),
            None => otlp_variable("ENDPOINT").is_some(),
        };
        if !wanted || is_true("OTEL_SDK_DISABLED") {
            return None;
        }
        if otlp_variable("PROTOCOL").is_some_and(|protocol| protocol != "http/protobuf") {
            tracing::warn!("No spans are sent: set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf");
            return None;
        }
        // The library's message is left out, since it repeats the endpoint with any password.
        let Ok(exporter) = opentelemetry_otlp::SpanExporter::builder().with_http().build() else {
            tracing::warn!("No spans are sent: check the OTLP endpoint, and use no compression");
            return None;
        };
        let provider = SdkTracerProvider::builder()
            .with_batch_exporter(WarningExporter { exporter, failing: AtomicBool::new(false) })
            .with_resource(resource())
            .build();
        Some(Self { tracer: provider.tracer(SERVICE), provider, with_content: captures_content() })
    }

    pub async fn shut_down(&self) {
        let provider = self.provider.clone();
        let _ = tokio::task::spawn_blocking(move || provider.shutdown_with_timeout(FLUSH_TIMEOUT))
            .await;
    }
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?.trim().to_lowercase();
    (!value.is_empty()).then_some(value)
}

fn otlp_variable(suffix: &str) -> Option<String> {
    variable(&format!("OTEL_EXPORTER_OTLP_TRACES_{suffix}"))
        .or_else(|| variable(&format!("OTEL_EXPORTER_OTLP_{suffix}")))
}

fn is_true(name: &str) -> bool {
    variable(name).is_some_and(|value| value == "true")
}

/// Older instrumentations take true or false, and newer ones say where content goes.
fn captures_content() -> bool {
    match variable(CAPTURE_CONTENT).as_deref() {
        Some("true" | "span_only" | "span_and_event") => true,
        None | Some("false" | "no_content") => false,
        // This includes `EVENT_ONLY`, since no events are sent.
        Some(_) => {
            tracing::warn!("Spans hold no content: for that, set {CAPTURE_CONTENT} to SPAN_ONLY");
            false
        }
    }
}

fn resource() -> Resource {
    let named = variable("OTEL_SERVICE_NAME").is_some()
        || variable("OTEL_RESOURCE_ATTRIBUTES").is_some_and(|all| all.contains("service.name="));
    let builder = Resource::builder();
    if named { builder.build() } else { builder.with_service_name(SERVICE).build() }
}

/// Warns when exports begin to fail, which the SDK does not report.
#[derive(Debug)]
struct WarningExporter {
    exporter: opentelemetry_otlp::SpanExporter,
    failing: AtomicBool,
}

impl SpanExporter for WarningExporter {
    async fn export(&self, batch: Vec<SpanData>) -> OTelSdkResult {
        let outcome = self.exporter.export(batch).await;
        let failed_before = self.failing.swap(outcome.is_err(), Ordering::Relaxed);
        if outcome.is_err() && !failed_before {
            tracing::warn!("The collector takes no spans. Check OTEL_EXPORTER_OTLP_ENDPOINT.");
        }
        outcome
    }

    fn set_resource(&mut self, resource: &Resource) {
        self.exporter.set_resource(resource);
    }
}

/// The trace that a request belongs to, if it names one.
pub struct Caller(pub(super) Context);

impl Caller {
    pub fn from_headers(headers: &HeaderMap) -> Self {
        let field = |name: &str| Some((name.into(), headers.get(name)?.to_str().ok()?.into()));
        let fields: HashMap<String, String> =
            ["traceparent", "tracestate"].into_iter().filter_map(field).collect();
        Self(TraceContextPropagator::new().extract_with_context(&Context::new(), &fields))
    }

    /// Makes this the [`Caller::current`] of `work`.
    pub fn scope<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        work.with_context(self.0)
    }

    pub fn current() -> Self {
        Self(Context::current())
    }
}
