//! The log on standard error, as text or as one JSON object a line.

use std::fmt;
use std::io::IsTerminal;

use serde_json::{Map, Value, json};
use tracing::field::{Field, Visit};
use tracing::{Event, Subscriber};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::fmt::format::{JsonFields, Writer};
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormattedFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::{EnvFilter, fmt as format};

use crate::explain::log::{LINES, RECORDS};
use crate::text::json_for_terminal;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    Json,
}

/// `RUST_LOG` wins over `default_level`.
pub fn init_logging(log_format: LogFormat, default_level: &str) {
    let filter = EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| EnvFilter::new(format!("{default_level},sqlx=off,rmcp=off")));
    let hidden = if log_format == LogFormat::Text { RECORDS } else { LINES };
    let registry = tracing_subscriber::registry()
        .with(filter)
        .with(filter_fn(move |event| event.target() != hidden));
    let layer = format::layer().with_writer(std::io::stderr).log_internal_errors(false);
    let coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    // It fails only where the embedding program has set up its own log, which then stands.
    let _ = match log_format {
        LogFormat::Text => registry.with(layer.with_target(false).with_ansi(coloured)).try_init(),
        LogFormat::Json => {
            registry.with(layer.fmt_fields(JsonFields::new()).event_format(JsonLines)).try_init()
        }
    };
}

/// Unlike the stock JSON format, it gives a decision's fields as JSON rather than inside a string.
struct JsonLines;

impl<S: Subscriber + for<'a> LookupSpan<'a>> FormatEvent<S, JsonFields> for JsonLines {
    fn format_event(
        &self,
        context: &FmtContext<'_, S, JsonFields>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let mut line = Fields(Map::new());
        line.0.insert("timestamp".into(), json!(chrono::Utc::now()));
        line.0.insert("level".into(), json!(event.metadata().level().as_str()));
        let run = context.event_scope().into_iter().flatten().find(|span| span.name() == "run");
        if let Some(span) = run {
            let extensions = span.extensions();
            let fields = extensions.get::<FormattedFields<JsonFields>>();
            let fields: Option<Value> = fields.and_then(|fields| serde_json::from_str(fields).ok());
            line.0.insert("runId".into(), fields.unwrap_or_default()["id"].take());
        }
        event.record(&mut line);
        writeln!(writer, "{}", json_for_terminal(&Value::from(line.0).to_string()))
    }
}

struct Fields(Map<String, Value>);

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, value: &str) {
        match serde_json::from_str::<Map<_, _>>(value) {
            Ok(decision) if field.name() == "decision" => self.0.extend(decision),
            _ => drop(self.0.insert(field.name().into(), value.into())),
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.0.insert(field.name().into(), format!("{value:?}").into());
    }
}
