use axum::response::IntoResponse;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::{KeyValue, any_value};
use opentelemetry_proto::tonic::trace::v1::Span;
use prost::Message;
use serde_json::{Value, json};

use crate::support::*;

const ANSWER: &str = "The Wireless Mouse has 4 left.";

async fn traced(variables: &[(&str, &str)]) -> (TestApp, Recorder) {
    let collector = Recorder::start(|_, _| ().into_response()).await;
    // So long that only the flush at the end can send anything.
    let launch = Launch::default().env("OTEL_BSP_SCHEDULE_DELAY", "600000");
    let launch = launch.env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url);
    let launch = variables.iter().fold(launch, |launch, (name, value)| launch.env(name, value));
    (TestApp::start_with(launch, [look_up("PRD002"), prose(ANSWER)]).await, collector)
}

async fn stop(mut app: TestApp) {
    app.send_sigterm();
    assert!(app.exit_status().await.success());
}

/// The service's name and its spans.
fn decode(collector: &Recorder) -> (Value, Vec<Span>) {
    let [export] = &collector.received()[..] else { panic!("one export") };
    assert_eq!(export.uri, "/v1/traces");
    let mut all = ExportTraceServiceRequest::decode(export.body.clone()).unwrap().resource_spans;
    let name = attribute(&all[0].resource.as_ref().unwrap().attributes, "service.name");
    (name, all[0].scope_spans.remove(0).spans)
}

fn attribute(attributes: &[KeyValue], key: &str) -> Value {
    let found = attributes.iter().find(|attribute| attribute.key == key);
    match found.and_then(|attribute| attribute.value.clone()?.value) {
        Some(any_value::Value::StringValue(text)) => text.into(),
        Some(any_value::Value::IntValue(number)) => number.into(),
        Some(any_value::Value::DoubleValue(number)) => number.into(),
        _ => Value::Null,
    }
}

#[tokio::test]
async fn a_run_is_a_tree_of_spans_in_its_callers_trace_without_content() {
    let (app, collector) = traced(&[("OTEL_EXPORTER_OTLP_HEADERS", "x-team=stock")]).await;
    let parent = format!("00-{}-{}-01", "0a".repeat(16), "0b".repeat(8));
    let question = app.post("/api/inventory/query").header("traceparent", parent).body("PRD002?");
    assert_eq!(question.send().await.unwrap().status(), 200);
    stop(app).await;

    let (service, spans) = decode(&collector);
    assert_eq!(service, "inventory-agent");
    let names: Vec<_> = spans.iter().map(|span| span.name.as_str()).collect();
    let chat = "chat qwen3:8b";
    assert_eq!(
        names,
        ["invoke_agent inventory-agent", chat, chat, "execute_tool getProductStockStatus"]
    );
    let (root, children) = spans.split_first().unwrap();
    assert_eq!((&root.trace_id, &root.parent_span_id), (&vec![10; 16], &vec![11; 8]));
    for child in children {
        assert_eq!((&child.trace_id, &child.parent_span_id), (&root.trace_id, &root.span_id));
        assert!(root.start_time_unix_nano <= child.start_time_unix_nano);
        assert!(child.start_time_unix_nano < child.end_time_unix_nano);
    }
    for (span, key, expected) in [
        (0, "gen_ai.usage.output_tokens", json!(40)),
        (1, "gen_ai.operation.name", json!("chat")),
        (1, "gen_ai.provider.name", json!("ollama")),
        (1, "gen_ai.usage.input_tokens", json!(100)),
        (3, "inventory_agent.confidence.stated", json!(0.8)),
    ] {
        assert_eq!(attribute(&spans[span].attributes, key), expected, "{key}");
    }
    let export = collector.received().remove(0);
    assert_eq!(export.headers["x-team"], "stock");
    let sent = String::from_utf8_lossy(&export.body);
    assert!(["PRD002", "Mouse", "They ask"].iter().all(|content| !sent.contains(content)));
}

#[tokio::test]
async fn content_is_sent_when_asked_for_and_the_terminal_flushes_too() {
    let content = ("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true");
    let (app, collector) = traced(&[content, ("OTEL_SERVICE_NAME", "shop")]).await;
    assert!(app.cli(&["ask", "PRD002?"]).await.status.success());
    let (service, spans) = decode(&collector);
    assert_eq!(service, "shop");
    assert!(attribute(&spans[0].attributes, "gen_ai.output.messages").to_string().contains(ANSWER));
    let arguments = attribute(&spans[3].attributes, "gen_ai.tool.call.arguments");
    assert_eq!(arguments, r#"{"productId":"PRD002"}"#);
}

#[tokio::test]
async fn content_is_captured_by_the_values_that_other_instrumentations_take() {
    let variable = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT";
    for (value, is_captured, is_warned_of) in [
        ("SPAN_ONLY", true, false),
        ("span_and_event", true, false),
        ("NO_CONTENT", false, false),
        ("false", false, false),
        ("EVENT_ONLY", false, true),
        ("yes", false, true),
    ] {
        let (app, collector) = traced(&[(variable, value)]).await;
        app.ask("PRD002?").await;
        assert_eq!(app.log().contains(variable), is_warned_of, "{value}");
        stop(app).await;
        let export = collector.received().remove(0);
        assert_eq!(String::from_utf8_lossy(&export.body).contains(ANSWER), is_captured, "{value}");
    }
}

#[tokio::test]
async fn a_failed_run_marks_its_spans() {
    let (app, collector) = traced(&[]).await;
    app.model.script([refusal(500, "runner crashed")]);
    app.ask("PRD002?").await;
    stop(app).await;
    let errors: Vec<_> =
        decode(&collector).1.iter().map(|span| attribute(&span.attributes, "error.type")).collect();
    assert_eq!(errors, ["modelFailed", "modelFailed"]);
}

#[tokio::test]
async fn the_standard_switches_turn_spans_off() {
    for switch in [
        ("OTEL_SDK_DISABLED", "true"),
        ("OTEL_TRACES_EXPORTER", "none"),
        ("OTEL_TRACES_SAMPLER", "always_off"),
    ] {
        let (app, collector) = traced(&[switch]).await;
        assert_eq!(app.ask("PRD002?").await["response"], ANSWER);
        stop(app).await;
        assert!(collector.received().is_empty(), "{switch:?}");
    }
}

#[tokio::test]
async fn metrics_count_the_run_and_never_take_a_label_from_the_model() {
    let invented = decision("made\"Up", json!({}));
    let app = TestApp::start([invented, look_up("PRD002"), prose("It has 987 left.")]).await;
    app.ask("PRD002?").await;
    let metrics = app.get("/metrics").await.text().await.unwrap();
    for figure in [
        r#"runs_total{status="completed"} 1"#,
        r#"decisions_total{tool="getProductStockStatus",outcome="ok"} 1"#,
        r#"decisions_total{tool="unknown",outcome="rejected"} 1"#,
        r#"grounding_total{status="replaced"} 1"#,
        r#"tokens_total{type="output"} 60"#,
        "stated_confidence_sum 0.8",
        "measured_confidence_count 0",
        "model_duration_seconds_count 3",
        "run_duration_seconds_count 1",
        "runs_in_flight 0",
    ] {
        assert!(
            metrics.contains(&format!("\ninventory_agent_{figure}\n")),
            "{figure} in {metrics}"
        );
    }
}
