//! The agent's events in AG-UI 1.0's terms. Its client refuses null for an absent top-level field.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::agent::Event;
use crate::app::AskError;
use crate::http::query::status_of;
use crate::runs::{Decision, Outcome, Run, new_id};

pub struct Encoder {
    stored_id: String,
    run_id: String,
    thread_id: String,
    open_text: Option<String>,
    open_reasoning: Option<String>,
}

impl Encoder {
    pub fn new(stored_id: &str, thread_id: &str, clients_run_id: Option<String>) -> Self {
        Self {
            stored_id: stored_id.to_owned(),
            run_id: clients_run_id.unwrap_or_else(|| stored_id.to_owned()),
            thread_id: thread_id.to_owned(),
            open_text: None,
            open_reasoning: None,
        }
    }

    pub fn started(&self) -> Value {
        json!({
            "type": "RUN_STARTED", "threadId": self.thread_id, "runId": self.run_id,
            "protocolVersion": "1.0", "metadata": {"runId": self.stored_id},
        })
    }

    pub fn encode(&mut self, event: Event) -> Vec<Value> {
        let mut events = Vec::new();
        if !matches!(event, Event::Thinking(_)) {
            self.close_reasoning(&mut events);
        }
        match event {
            Event::Thinking(delta) => {
                let id = self.open_reasoning.get_or_insert_with(|| {
                    let id = new_id();
                    events.push(json!({"type": "REASONING_START", "messageId": id}));
                    events.push(json!({"type": "REASONING_MESSAGE_START", "messageId": id, "role": "reasoning"}));
                    id
                });
                events.push(
                    json!({"type": "REASONING_MESSAGE_CONTENT", "messageId": id, "delta": delta}),
                );
            }
            Event::Text(delta) => {
                let id = self.open_text.get_or_insert_with(|| {
                    let id = new_id();
                    events.push(
                        json!({"type": "TEXT_MESSAGE_START", "messageId": id, "role": "assistant"}),
                    );
                    id
                });
                events
                    .push(json!({"type": "TEXT_MESSAGE_CONTENT", "messageId": id, "delta": delta}));
            }
            Event::Decided(decision) => events.extend(call(&decision)),
            Event::Settled(decision) if decision.outcome == Outcome::Rejected => {
                events.push(json!({"type": "CUSTOM", "name": "rejectedCall", "value": decision}));
            }
            Event::Settled(decision) => events.extend(result(*decision)),
            Event::Doubted(doubt) => {
                events.push(json!({"type": "CUSTOM", "name": "doubt", "value": doubt}));
            }
            Event::CardPlaced(placement) => {
                events.push(json!({"type": "CUSTOM", "name": "cardPlacement", "value": placement}));
            }
        }
        events
    }

    pub fn ended(mut self, ending: Result<Arc<Run>, AskError>) -> Vec<Value> {
        let mut events = Vec::new();
        self.close_reasoning(&mut events);
        events
            .extend(self.open_text.map(|id| json!({"type": "TEXT_MESSAGE_END", "messageId": id})));
        let error = |message: &str, code: &str| json!({"type": "RUN_ERROR", "message": message, "code": code});
        events.push(match ending {
            Err(lost) => error(&lost.to_string(), "500"),
            Ok(run) => match (&run.error, run.answer()) {
                (Some(failure), _) => error(&failure.detail, status_of(failure.kind).as_str()),
                (None, answer) => json!({
                    "type": "RUN_FINISHED", "threadId": self.thread_id, "runId": self.run_id, "result": run,
                    "outcome": {"type": if answer.is_ok() { "success" } else { "cancelled" }},
                }),
            },
        });
        events
    }

    fn close_reasoning(&mut self, events: &mut Vec<Value>) {
        if let Some(id) = self.open_reasoning.take() {
            events.push(json!({"type": "REASONING_MESSAGE_END", "messageId": id}));
            events.push(json!({"type": "REASONING_END", "messageId": id}));
        }
    }
}

fn call(decision: &Decision) -> [Value; 3] {
    let id = &decision.id;
    let insight = json!({
        "reasoningExplanation": decision.reasoning_explanation,
        "confidence": decision.confidence,
        "contextualNotes": decision.contextual_notes,
        "measuredConfidence": decision.measured_confidence,
        "alternatives": decision.alternatives,
        "examplesShown": decision.examples_shown,
        "exampleAgreement": decision.example_agreement,
        "signals": decision.signals,
        "repairs": decision.repairs,
        "unsupportedInReason": decision.unsupported_in_reason,
    });
    [
        json!({"type": "TOOL_CALL_START", "toolCallId": id, "toolCallName": decision.tool, "metadata": insight}),
        json!({"type": "TOOL_CALL_ARGS", "toolCallId": id, "delta": decision.arguments.to_string()}),
        json!({"type": "TOOL_CALL_END", "toolCallId": id}),
    ]
}

fn result(decision: Decision) -> Vec<Value> {
    let id = &decision.id;
    let mut events = vec![json!({
        "type": "TOOL_CALL_RESULT", "messageId": format!("{id}-result"), "toolCallId": id, "role": "tool",
        "content": decision.result.to_string(),
        "metadata": {"outcome": decision.outcome, "sentence": decision.sentence},
    })];
    if let Some(Value::Object(mut card)) = decision.card {
        card.insert("toolCallId".into(), json!(id));
        events.push(json!({
            "type": "ACTIVITY_SNAPSHOT", "messageId": format!("{id}-card"), "activityType": "card", "content": card,
        }));
    }
    events
}
