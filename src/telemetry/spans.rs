//! A finished run as spans, by OpenTelemetry's conventions for generative AI.

use std::time::{Duration, SystemTime};

use opentelemetry::trace::{SpanBuilder, SpanKind, Status, TraceContextExt};
use opentelemetry::{Context, KeyValue};
use serde_json::json;

use super::export::{Caller, SERVICE, Traces};
use super::{api_name, tool_label};
use crate::model::Provider;
use crate::runs::{Decision, Limit, Outcome, Run, RunSource, RunStatus, Turn};

struct Span {
    operation: &'static str,
    /// The agent, model or tool.
    subject: String,
    start_ms: f64,
    duration_ms: f64,
    attributes: Vec<KeyValue>,
    error: Option<String>,
}

pub fn record(traces: &Traces, run: &Run, caller: &Caller, provider: Provider, tools: &[String]) {
    let provider = match provider {
        Provider::Azure => "azure.ai.openai".to_owned(),
        other => api_name(other),
    };
    let about_model = [
        KeyValue::new("gen_ai.provider.name", provider),
        KeyValue::new("gen_ai.request.model", run.model.clone()),
        KeyValue::new("gen_ai.conversation.id", run.thread_id.clone()),
    ];
    let began = SystemTime::from(run.started_at);
    let mut root = invoke_agent(run, traces.with_content);
    // The model behind another agent's call is not ours, and not known.
    if matches!(run.source, RunSource::Query | RunSource::Import) {
        root.attributes.extend(about_model.clone());
    }
    let root = root.send(traces, began, &caller.0);
    for (number, turn) in (1..).zip(&run.turns) {
        let mut span = chat(run, turn, number == run.turns.len());
        span.attributes.extend(about_model.clone());
        span.send(traces, began, &root);
    }
    for decision in &run.decisions {
        let tool = tool_label(&decision.tool, tools);
        execute_tool(decision, tool, traces.with_content).send(traces, began, &root);
    }
}

fn invoke_agent(run: &Run, with_content: bool) -> Span {
    let mut attributes = vec![
        KeyValue::new("gen_ai.agent.name", SERVICE),
        KeyValue::new("inventory_agent.run.id", run.id.clone()),
        KeyValue::new("inventory_agent.run.status", run.status.as_str()),
    ];
    attributes.extend(usage(&run.turns));
    if run.status == RunStatus::Completed {
        attributes.push(KeyValue::new("inventory_agent.grounding", api_name(run.grounding.status)));
    }
    if with_content {
        let parts = |text: &str| json!([{"type": "text", "content": text}]);
        let input = json!([{"role": "user", "parts": parts(&run.query)}]);
        let reason = if run.status == RunStatus::Completed { "stop" } else { "error" };
        let output =
            json!([{"role": "assistant", "parts": parts(&run.response), "finish_reason": reason}]);
        attributes.push(KeyValue::new("gen_ai.input.messages", input.to_string()));
        attributes.push(KeyValue::new("gen_ai.output.messages", output.to_string()));
    }
    Span {
        operation: "invoke_agent",
        subject: SERVICE.to_owned(),
        start_ms: 0.0,
        duration_ms: run.duration_ms,
        attributes,
        error: run.error.as_ref().map(|failure| api_name(failure.kind)),
    }
}

fn chat(run: &Run, turn: &Turn, is_last: bool) -> Span {
    // A failure that came after a decision was not the turn's own.
    let decided = run.decisions.last().is_some_and(|last| last.start_ms >= turn.start_ms);
    let limit = run.limit.filter(|limit| matches!(limit, Limit::ModelFailure | Limit::Time));
    let error = run.error.as_ref().map(|failure| api_name(failure.kind)).or(limit.map(api_name));
    Span {
        operation: "chat",
        subject: run.model.clone(),
        start_ms: turn.start_ms,
        duration_ms: turn.duration_ms,
        attributes: usage(std::slice::from_ref(turn)).into(),
        error: error.filter(|_| is_last && !decided),
    }
}

fn execute_tool(decision: &Decision, tool: &str, with_content: bool) -> Span {
    let mut attributes = vec![
        KeyValue::new("gen_ai.tool.name", tool.to_owned()),
        KeyValue::new("gen_ai.tool.type", "function"),
        KeyValue::new("gen_ai.tool.call.id", decision.id.clone()),
        KeyValue::new("inventory_agent.outcome", decision.outcome.as_str()),
    ];
    let confidences = [
        ("inventory_agent.confidence.stated", decision.confidence),
        ("inventory_agent.confidence.measured", decision.measured_confidence),
    ];
    attributes.extend(confidences.iter().filter_map(|&(key, c)| Some(KeyValue::new(key, c?))));
    if with_content {
        let reason = decision.reasoning_explanation.clone().unwrap_or_default();
        attributes.extend([
            KeyValue::new("gen_ai.tool.call.arguments", decision.arguments.to_string()),
            KeyValue::new("gen_ai.tool.call.result", decision.result.to_string()),
            KeyValue::new("inventory_agent.reasoning", reason),
        ]);
    }
    Span {
        operation: "execute_tool",
        subject: tool.to_owned(),
        start_ms: decision.start_ms,
        duration_ms: decision.duration_ms,
        attributes,
        error: (decision.outcome != Outcome::Ok).then(|| decision.outcome.as_str().to_owned()),
    }
}

fn usage(turns: &[Turn]) -> [KeyValue; 2] {
    let total =
        |count: fn(&Turn) -> u64| turns.iter().map(count).fold(0, i64::saturating_add_unsigned);
    [
        KeyValue::new("gen_ai.usage.input_tokens", total(|turn| turn.input_tokens)),
        KeyValue::new("gen_ai.usage.output_tokens", total(|turn| turn.output_tokens)),
    ]
}

impl Span {
    /// Returns the context for the span's children.
    fn send(mut self, traces: &Traces, run_began: SystemTime, parent: &Context) -> Context {
        let at = |ms: f64| run_began + Duration::try_from_secs_f64(ms / 1e3).unwrap_or_default();
        self.attributes.push(KeyValue::new("gen_ai.operation.name", self.operation));
        self.attributes.extend(self.error.clone().map(|kind| KeyValue::new("error.type", kind)));
        let span = SpanBuilder::from_name(format!("{} {}", self.operation, self.subject))
            .with_kind(if self.operation == "chat" { SpanKind::Client } else { SpanKind::Internal })
            .with_start_time(at(self.start_ms))
            .with_attributes(self.attributes)
            .start_with_context(&traces.tracer, parent);
        let context = parent.with_span(span);
        if let Some(kind) = self.error {
            context.span().set_status(Status::error(kind));
        }
        context.span().end_with_timestamp(at(self.start_ms + self.duration_ms));
        context
    }
}
