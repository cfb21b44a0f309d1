//! The figures at `/metrics`.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

use super::{api_name, tool_label};
use crate::runs::{Run, RunSource, RunStatus};

const SECONDS: [f64; 14] =
    [0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 20.0, 40.0, 80.0, 160.0, 320.0];
const SHARES: [f64; 11] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0];

type Labelled<M, const N: usize = 1> = Family<[(&'static str, String); N], M>;

pub struct Metrics {
    registry: Registry,
    runs: Labelled<Counter>,
    decisions: Labelled<Counter, 2>,
    grounding: Labelled<Counter>,
    tokens: Labelled<Counter>,
    stated_confidence: Histogram,
    measured_confidence: Histogram,
    run_seconds: Histogram,
    model_seconds: Histogram,
    tool_seconds: Histogram,
    queue_seconds: Histogram,
    answering: Gauge,
    waiting: Gauge,
    turned_away: Counter,
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(super) fn new() -> Self {
        let mut registry = Registry::with_prefix("inventory_agent");
        let r = &mut registry;
        let (seconds, shares) = (|| Histogram::new(SECONDS), || Histogram::new(SHARES));
        Self {
            runs: add(r, "runs", "Runs that ended, by status", Family::default()),
            decisions: add(r, "decisions", "Calls, by tool and outcome", Family::default()),
            grounding: add(r, "grounding", "Answers, by the check's verdict", Family::default()),
            tokens: add(r, "tokens", "Tokens that the model read and wrote", Family::default()),
            stated_confidence: add(r, "stated_confidence", "As the model states it", shares()),
            measured_confidence: add(r, "measured_confidence", "From its tokens", shares()),
            run_seconds: add(r, "run_duration_seconds", "From question to answer", seconds()),
            model_seconds: add(r, "model_duration_seconds", "One call to the model", seconds()),
            tool_seconds: add(r, "tool_duration_seconds", "One call to a tool", seconds()),
            queue_seconds: add(r, "queue_wait_seconds", "Before the first model call", seconds()),
            answering: add(r, "runs_in_flight", "Questions with the model", Gauge::default()),
            waiting: add(r, "queue_length", "Questions that wait for it", Gauge::default()),
            turned_away: add(r, "queue_refusals", "Questions that got a 429", Counter::default()),
            registry,
        }
    }

    pub(super) fn record(&self, run: &Run, tools: &[String]) {
        self.runs.get_or_create(&[("status", run.status.as_str().to_owned())]).inc();
        self.run_seconds.observe(run.duration_ms / 1e3);
        // Another agent's call waits for no model, and has no answer to check.
        if matches!(run.source, RunSource::Query | RunSource::Import) {
            let waited_ms = run.turns.first().map_or(run.duration_ms, |turn| turn.start_ms);
            self.queue_seconds.observe(waited_ms / 1e3);
            if run.status == RunStatus::Completed {
                self.grounding.get_or_create(&[("status", api_name(run.grounding.status))]).inc();
            }
        }
        for turn in &run.turns {
            self.model_seconds.observe(turn.duration_ms / 1e3);
            for (kind, count) in [("input", turn.input_tokens), ("output", turn.output_tokens)] {
                self.tokens.get_or_create(&[("type", kind.to_owned())]).inc_by(count);
            }
        }
        for decision in &run.decisions {
            let tool = ("tool", tool_label(&decision.tool, tools).to_owned());
            let outcome = ("outcome", decision.outcome.as_str().to_owned());
            self.decisions.get_or_create(&[tool, outcome]).inc();
        }
        for decision in run.accepted() {
            self.tool_seconds.observe(decision.duration_ms / 1e3);
            if let Some(stated) = decision.confidence {
                self.stated_confidence.observe(stated);
            }
            if let Some(measured) = decision.measured_confidence {
                self.measured_confidence.observe(measured);
            }
        }
    }

    pub fn count_queue_refusal(&self) {
        self.turned_away.inc();
    }

    /// The OpenMetrics text, given how many questions are with the model and how many wait.
    pub fn render(&self, answering: usize, waiting: usize) -> String {
        self.answering.set(answering as i64);
        self.waiting.set(waiting as i64);
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
