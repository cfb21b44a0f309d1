//! `GET /openapi.json`. A test fails where a route is missing here.

mod operation;
mod shop;

use std::sync::{Arc, LazyLock};

use axum::extract::State;
use axum::http::{Method, header};
use axum::response::IntoResponse;
use serde_json::{Value, json};

use super::about::About;
use super::agui::RunAgentInput;
use super::health::Health;
use super::imports::{self, Undone};
use super::query::QueryBody;
use crate::agent::Probe;
use crate::app::App;
use crate::eval::{Quality, Replay};
use crate::import::ImportReport;
use crate::inventory::{ImportList, Movement, ProductPage, ProductQuery, Receipt, Summary};
use crate::runs::{Feedback, Run, RunFilter, RunPage};
use crate::tool::ToolDefinition;
use operation::{Document, JSON, input};

const EVENTS: &str = "text/event-stream";

pub async fn show(State(app): State<Arc<App>>) -> impl IntoResponse {
    static WITH_INVENTORY: LazyLock<String> = LazyLock::new(|| document(true));
    static WITHOUT: LazyLock<String> = LazyLock::new(|| document(false));
    let text = if app.shop.is_some() { WITH_INVENTORY.as_str() } else { WITHOUT.as_str() };
    ([(header::CONTENT_TYPE, JSON)], text)
}

fn document(has_inventory: bool) -> String {
    let mut api = Document::new();
    for describe in [asking, tools, runs, shop::proposals] {
        describe(&mut api);
    }
    if has_inventory {
        [inventory, shop::ledger, shop::reports].iter().for_each(|describe| describe(&mut api));
    }
    operations(&mut api);
    api.finish().to_string()
}

fn asking(api: &mut Document) {
    let question = json!({"type": "string", "minLength": 1, "examples": ["What is out of stock?"]});
    api.route(
        Method::POST,
        "/api/inventory/query",
        "ask",
        "Answers as text, a run or AG-UI events, by Accept",
    )
    .takes(JSON, json!({"anyOf": [question, input::<QueryBody>()]}))
    .takes("text/plain", question)
    .gives_text("text/plain")
    .gives::<Run>(200)
    .gives_text(EVENTS)
    .runs();
    let mut conversation = input::<RunAgentInput>();
    conversation["examples"] = json!([{"messages": [{"role": "user", "content": "What is low?"}]}]);
    api.route(
        Method::POST,
        "/api/agui",
        "askByAgUi",
        "Answers the last user message, or settles proposals by `resume`, as AG-UI events",
    )
    .takes(JSON, conversation)
    .gives_text(EVENTS)
    .may_run();
}

fn tools(api: &mut Document) {
    api.route(Method::GET, "/api/tools", "listTools", "Each tool's augmented schema")
        .gives::<Vec<ToolDefinition>>(200);
    let call = json!({"type": "object", "description": "As the tool's schema has it", "examples": [{
        "reasoningExplanation": "They ask about one product.", "productId": "PRD002",
        "confidence": 0.9, "contextualNotes": [],
    }]});
    api.route(Method::POST, "/api/tools/{name}", "callTool", "Makes one explained call, as a run")
        .parameter("path", "name", json!({"type": "string", "examples": ["getProductStockStatus"]}))
        .takes(JSON, call)
        .gives::<Run>(200)
        .fails(&[404, 422])
        .runs();
    api.route(Method::POST, "/mcp", "mcp", "Every tool, by MCP's streamable HTTP")
        .takes(JSON, json!({"type": "object", "description": "A JSON-RPC message"}))
        .gives::<Value>(200)
        .gives_text(EVENTS);
}

fn runs(api: &mut Document) {
    api.route(Method::GET, "/api/runs", "listRuns", "Runs, newest first")
        .query::<RunFilter>()
        .gives::<RunPage>(200)
        .fails(&[503]);
    api.route(Method::GET, "/api/runs/{id}", "getRun", "One run, with its setup")
        .gives::<Run>(200)
        .fails(&[503]);
    api.route(
        Method::POST,
        "/api/runs/{id}/replay",
        "replayRun",
        "Asks again, and says what changed",
    )
    .gives::<Replay>(200)
    .fails(&[409])
    .runs();
    api.route(
        Method::GET,
        "/api/runs/{id}/comparison",
        "compareReplay",
        "How a stored replay differs from the run that it asked again",
    )
    .gives::<Replay>(200)
    .fails(&[409, 503]);
    api.route(Method::GET, "/api/runs/{id}/feedback", "getMark", "A run's mark, or null")
        .gives::<Option<Feedback>>(200)
        .fails(&[503]);
    api.route(Method::POST, "/api/runs/{id}/feedback", "markRun", "Marks a run right or wrong")
        .takes(JSON, input::<Feedback>())
        .gives::<Run>(200)
        .fails(&[503]);
    api.route(
        Method::DELETE,
        "/api/runs/{id}/feedback",
        "unmarkRun",
        "Removes a mark, and what it taught",
    )
    .gives::<Run>(200)
    .fails(&[503]);
    api.route(
        Method::POST,
        "/api/runs/{id}/probe",
        "probeRun",
        "Shows which words the first decision rested on",
    )
    .gives::<Probe>(200)
    .fails(&[409, 413, 429, 502, 503, 504]);
    api.route(Method::GET, "/api/quality", "getQuality", "What the marks add up to")
        .gives::<Quality>(200)
        .fails(&[503]);
    api.route(Method::GET, "/api/feedback/cases", "exportCases", "Marked runs as a question suite")
        .gives_text("application/toml")
        .fails(&[503]);
}

fn inventory(api: &mut Document) {
    let file = json!({"type": "string", "format": "binary"});
    let form = json!({"type": "object", "properties": {"file": file}, "required": ["file"]});
    let text = |meaning: &str| json!({"type": "string", "description": meaning});
    let route = api.route(
        Method::POST,
        "/api/inventory/imports",
        "importFile",
        "Loads a CSV file or a workbook",
    );
    imports::OPTIONS
        .iter()
        .fold(route, |route, (name, kind, meaning)| {
            let mut schema = json!({"type": kind, "description": meaning});
            if *kind == "array" {
                schema["items"] = json!({"type": "string"});
            }
            route.parameter("query", name, schema)
        })
        .takes("text/csv", json!({"type": "string", "examples": ["SKU,Name,Quantity\nA1,Tea,3\n"]}))
        .takes("application/octet-stream", file)
        .takes("multipart/form-data", form)
        .gives::<ImportReport>(200)
        .gives_text(EVENTS)
        .fails(&[409, 422, 503]);
    api.route(
        Method::GET,
        "/api/inventory/imports",
        "listImports",
        "Imports, and which can be undone",
    )
    .query::<imports::ImportListQuery>()
    .gives::<ImportList>(200)
    .fails(&[503]);
    api.route(
        Method::DELETE,
        "/api/inventory/imports/{id}",
        "undoImport",
        "Undoes the latest import",
    )
    .gives::<Undone>(200)
    .fails(&[409, 503]);
    api.route(Method::GET, "/api/inventory/summary", "getSummary", "The inventory's totals")
        .gives::<Summary>(200)
        .fails(&[503]);
    api.route(Method::GET, "/api/inventory/products", "listProducts", "Products and their stock")
        .query::<ProductQuery>()
        .gives::<ProductPage>(200)
        .fails(&[404, 409, 503]);
    let mut movement = input::<Movement>();
    movement["examples"] = json!([{"product": "PRD002", "kind": "delivery", "quantity": "24"}]);
    api.route(
        Method::POST,
        "/api/inventory/movements",
        "recordMovement",
        "Records a change in stock",
    )
    .parameter("header", "Idempotency-Key", text("A repeat with this key changes nothing"))
    .takes(JSON, movement)
    .gives::<Receipt>(201)
    .fails(&[404, 409, 503]);
}

fn operations(api: &mut Document) {
    api.route(Method::GET, "/api/about", "getAbout", "What the service has, and the key may do")
        .gives::<About>(200);
    api.route(Method::GET, "/healthz", "isAlive", "Whether the process lives").gives::<Health>(200);
    api.route(Method::GET, "/readyz", "isReady", "Whether the database and the model answer")
        .gives::<Health>(200)
        .fails(&[503]);
    api.route(Method::GET, "/metrics", "getMetrics", "Figures for Prometheus")
        .gives_text("application/openmetrics-text");
    api.route(Method::GET, "/openapi.json", "getOpenApi", "This document").gives::<Value>(200);
    api.route(Method::GET, "/", "getPage", "The page").gives_text("text/html");
}
