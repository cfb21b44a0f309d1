//! The agent's events in AG-UI 1.0's terms. Its client refuses null for an absent top-level field.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::agent::Event;
use crate::app::AskError;
use crate::http::query::status_of;
use crate::runs::{Decision, Outcome, Proposal, Run, new_id};

pub struct Encoder {
    stored_id: String,
    run_id: String,
    thread_id: String,
    open_text: Option<String>,
    open_reasoning: Option<String>,
    /// The results of calls that proposed a change. The protocol leaves them to the resumed run.
    held_results: Vec<Value>,
}

impl Encoder {
    pub fn new(stored_id: &str, thread_id: &str, clients_run_id: Option<String>) -> Self {
        Self {
            stored_id: stored_id.to_owned(),
            run_id: clients_run_id.unwrap_or_else(|| stored_id.to_owned()),
            thread_id: thread_id.to_owned(),
            open_text: None,
            open_reasoning: None,
            held_results: Vec::new(),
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
            Event::Settled(decision) => {
                let proposes = decision.card.as_ref().is_some_and(|it| it["type"] == "proposal");
                let sentence = decision.sentence.as_deref();
                let result = result(&decision.id, &decision.result, decision.outcome, sentence);
                if proposes { &mut self.held_results } else { &mut events }.push(result);
                events.extend(card(*decision));
            }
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
        self.close_text(&mut events);
        // No resumed run will send the result of a proposal that cannot be approved.
        let pending = ending.iter().flat_map(|run| &run.proposals).filter(|it| it.is_pending());
        let paused: Vec<_> = pending.map(|proposal| json!(proposal.decision_id)).collect();
        events.extend(self.held_results.extract_if(.., |it| !paused.contains(&it["toolCallId"])));
        events.push(match ending {
            Err(lost) => error(&lost.to_string(), 500),
            Ok(run) => match &run.error {
                Some(failure) => error(&failure.detail, status_of(failure.kind).as_u16()),
                None => self.finished(&run),
            },
        });
        events
    }

    /// What came of a proposal: its call's result, then the same in words.
    pub fn settled(&mut self, proposal: &Proposal) -> Vec<Value> {
        let (call, words) =
            (proposal.decision_id.as_deref().unwrap_or_default(), proposal.in_words());
        let mut events = vec![result(call, &json!(proposal), Outcome::Ok, Some(&words))];
        events.extend(self.encode(Event::Text(words)));
        self.close_text(&mut events);
        events
    }

    pub fn finished(&self, run: &Run) -> Value {
        let pending = run.proposals.iter().filter(|proposal| proposal.is_pending());
        let interrupts: Vec<_> = pending.map(interrupt).collect();
        let outcome = match run.answer() {
            Err(_) => json!({"type": "cancelled"}),
            Ok(_) if interrupts.is_empty() => json!({"type": "success"}),
            Ok(_) => json!({"type": "interrupt", "interrupts": interrupts}),
        };
        json!({
            "type": "RUN_FINISHED", "threadId": self.thread_id, "runId": self.run_id,
            "result": run, "outcome": outcome,
        })
    }

    fn close_text(&mut self, events: &mut Vec<Value>) {
        let end = |id| json!({"type": "TEXT_MESSAGE_END", "messageId": id});
        events.extend(self.open_text.take().map(end));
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

fn result(id: &str, content: &Value, outcome: Outcome, sentence: Option<&str>) -> Value {
    json!({
        "type": "TOOL_CALL_RESULT", "messageId": format!("{id}-result"), "toolCallId": id, "role": "tool",
        "content": content.to_string(), "metadata": {"outcome": outcome, "sentence": sentence},
    })
}

fn card(Decision { id, card, .. }: Decision) -> Option<Value> {
    let Value::Object(mut card) = card? else { return None };
    card.insert("toolCallId".into(), json!(id));
    Some(json!({
        "type": "ACTIVITY_SNAPSHOT", "messageId": format!("{id}-card"), "activityType": "card", "content": card,
    }))
}

fn interrupt(proposal: &Proposal) -> Value {
    json!({
        "id": proposal.id, "reason": "tool_call", "toolCallId": proposal.decision_id,
        "message": proposal.summary, "expiresAt": proposal.expires_at,
        "responseSchema": {
            "type": "object", "properties": {"approved": {"type": "boolean"}}, "required": ["approved"],
        },
    })
}

/// `status` is the one that the failure would have had over plain HTTP.
pub fn error(message: &str, status: u16) -> Value {
    json!({"type": "RUN_ERROR", "message": message, "code": status.to_string()})
}
