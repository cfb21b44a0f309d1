//! The optional arguments that the grammar offers for a question.

use serde_json::{Value, json};

use crate::support::*;

/// The schema of getProductStockStatus's arguments in the latest request.
fn offered(app: &TestApp) -> Value {
    let calls = app.model.requests().last().unwrap()["format"]["anyOf"].clone();
    assert_eq!(calls.as_array().unwrap().len(), 7, "every tool stays on offer");
    calls[0]["properties"]["arguments"].clone()
}

fn names(arguments: &Value) -> String {
    let names: Vec<_> = arguments["properties"].as_object().unwrap().keys().cloned().collect();
    names.join(" ")
}

async fn shop(config: &str) -> TestApp {
    let launch = Launch::args(&["--answers", "direct"]).config(config);
    let app = TestApp::start_with(launch, [look_up("T1")]).await;
    let file = "SKU,Name,Location,Quantity\nT1,Red Tape,Cellar,3\nT1,Red Tape,Shop,4\n";
    assert!(
        app.post("/api/inventory/imports").body(file).send().await.unwrap().status().is_success()
    );
    app
}

#[tokio::test]
async fn only_what_the_thread_can_supply_is_offered() {
    let app = shop("").await;
    for (question, thread, expected) in [
        ("how much tape", "a", "productId"),
        ("enough tape for a dozen?", "b", "productId needed"),
        ("what about glue", "b", "productId needed"),
        ("tape and glue", "c", "productId otherProducts"),
        ("tape in the attic", "d", "productId location"),
        ("tape in leeds", "e", "productId location"),
        ("tape in red", "f", "productId"),
    ] {
        app.ask(json!({"query": question, "threadId": thread})).await;
        assert_eq!(names(&offered(&app)), expected, "{question}");
    }
}

#[tokio::test]
async fn a_location_that_is_spelled_out_cannot_be_passed_over() {
    let app = shop("").await;
    app.ask("5 tape from the cellar?").await;
    let shapes = offered(&app)["anyOf"].as_array().unwrap().clone();
    let required: Value = shapes.iter().map(|shape| shape["required"].clone()).collect();
    assert_eq!(required, json!([["productId", "needed", "location"], ["productId", "location"]]));
    assert_eq!(shapes[0]["properties"]["location"]["enum"], json!(["cellar", "Cellar", "all"]));
}

#[tokio::test]
async fn a_second_call_and_the_setting_lift_it() {
    let everything = "productId otherProducts needed location";
    let app = shop("").await;
    app.model.script([decision("getProductStockStatus", json!({})), look_up("T1")]);
    app.ask("how much tape").await;
    assert_eq!(names(&offered(&app)), everything);

    let app = shop("agent.narrow_arguments = false").await;
    app.ask("how much tape").await;
    assert_eq!(names(&offered(&app)), everything);
}
