//! Arguments that the conversation supports: what the grammar offers, and what the check lets by.

use serde_json::{Value, json};

use crate::support::*;

/// The schema of getProductStockStatus's arguments in the latest request.
fn offered(app: &TestApp) -> Value {
    let calls = app.model.requests().last().unwrap()["format"]["anyOf"].clone();
    assert_eq!(calls.as_array().unwrap().len(), 13, "every tool stays on offer");
    calls[0]["properties"]["arguments"].clone()
}

fn names(arguments: &Value) -> String {
    let names: Vec<_> = arguments["properties"].as_object().unwrap().keys().cloned().collect();
    names.join(" ")
}

async fn shop(config: &str) -> TestApp {
    let config = format!("doubt.think_again = false\n{config}");
    let launch = Launch::args(&["--answers", "direct"]).config(&config);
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
async fn a_place_that_the_stock_lacks_is_offered_only_in_the_questions_words() {
    let app = shop("").await;
    app.ask("any tape in the old attic").await;
    let places = &offered(&app)["properties"]["location"]["enum"];
    assert_eq!(*places, json!(["old", "old attic", "attic"]));
}

#[tokio::test]
async fn a_named_location_that_the_call_widens_is_a_doubt() {
    let app = shop("").await;
    for (location, is_doubted) in [("all", true), ("Cellar", false)] {
        let arguments = json!({"productId": "tape", "location": location});
        app.model.script([decision("getProductStockStatus", arguments)]);
        assert_eq!(app.ask("how much tape in the cellar").await["doubt"].is_object(), is_doubted);
    }
}

#[tokio::test]
async fn no_offered_name_has_a_quote_or_a_line_break() {
    let app = shop("").await;
    app.ask("have we got any red tape or zorbo 12\" quux\nblarg").await;
    let names = offered(&app)["properties"]["productId"]["enum"].clone();
    let names: Vec<_> = names.as_array().unwrap().iter().filter_map(Value::as_str).collect();
    assert!(names.contains(&"zorbo 12 quux blarg"), "{names:?}");
    assert!(!names.concat().contains(['"', '\n']), "{names:?}");
}

#[tokio::test]
async fn a_terminal_code_in_a_name_does_not_reach_the_answer() {
    let app = crate::doubt::shop([look_up("\u{1b}[2Jzorbo")]).await;
    let response = app.ask("how much zorbo have we got").await["response"].to_string();
    assert!(response.contains("zorbo") && !response.contains("2J"), "{response}");
}

#[tokio::test]
async fn names_and_numbers_are_offered_as_the_question_gives_them() {
    let app = shop("").await;
    app.ask(json!({"query": "have we got 3 or 2.5 red tape", "threadId": "t"})).await;
    let properties = &offered(&app)["properties"];
    assert_eq!(properties["productId"]["enum"], json!(["red tape"]));
    assert_eq!(properties["needed"]["enum"], json!([3, 2.5]));

    app.ask(json!({"query": "when was it updated", "threadId": "t"})).await;
    assert_eq!(offered(&app)["properties"]["productId"]["enum"], json!(["T1"]));
}

#[tokio::test]
async fn the_setting_lifts_the_narrowing() {
    let app = shop("agent.narrow_arguments = false").await;
    app.ask("how much tape").await;
    assert_eq!(names(&offered(&app)), "productId otherProducts needed unit location");
}

#[tokio::test]
async fn a_name_or_number_from_nowhere_never_runs_in_either_mode() {
    for mode in ["constrained", "native"] {
        let app =
            TestApp::start_with(Launch::args(&["--answers", "direct", "--tool-mode", mode]), [])
                .await;
        for arguments in [
            json!({"productId": "laptop", "needed": 3_000_000_000_000_000_u64}),
            json!({"productId": "laptop", "needed": 3.0000000000000004}),
            json!({"productId": "brass hinges"}),
            json!({"productId": "Monitor"}),
            json!({"productId": "laptop", "otherProducts": ["PRD003"]}),
            json!({"productId": "laptop", "location": "annex"}),
        ] {
            app.model.script([reply([
                native_call("getProductStockStatus", explained(arguments.clone())),
                done(),
            ])]);
            let run = app.ask("have we got 3 laptops").await;
            assert_eq!(each(&run, "outcome"), ["rejected"; 3], "{arguments}");
            assert_eq!(run["status"], "completed");
            assert!(run["response"].as_str().unwrap().starts_with("I could not tell"), "{run}");
        }
        app.model.script([decision(
            "getProductStockStatus",
            json!({"productId": "PRD001", "needed": 3}),
        )]);
        let run = app.ask("have we got 3 laptops").await;
        // Until the result names the laptop, its SKU looks like another product, so it is asked again.
        assert_eq!(each(&run, "outcome"), ["rejected", "ok"]);
        assert_eq!(run["doubt"], Value::Null);
        assert!(run["response"].as_str().unwrap().contains("Laptop"));
    }
}

#[tokio::test]
async fn a_translated_name_is_looked_up_and_said() {
    let app = crate::doubt::shop([look_up("ham")]).await;
    let run = app.ask("¿queda jamón?").await;
    assert_eq!(each(&run, "outcome"), ["ok"]);
    assert!(run["doubt"]["message"].as_str().unwrap().contains("I took you to mean \"ham\"."));
}

#[tokio::test]
async fn a_quantity_is_converted_from_the_unit_that_the_question_gives() {
    let app = crate::doubt::shop([]).await;
    let yes = "Yes, there is enough Serrano Ham for 0.5 kg.";
    for (question, product, needed, expected) in [
        ("have we got 500g of serrano", "serrano", json!(500), yes),
        ("have we got 500g of serrano", "serrano", json!(0.5), yes),
        ("have we got half a kilo of serrano", "serrano", json!(0.5), yes),
        ("have we got 6000 grams of serrano", "serrano", json!(6000), "for 6 kg: 0.4 kg short."),
        ("can we do 10 pint glasses", "pint glasses", json!(10), "enough Pint Glass for 10."),
        ("have we got 3 serrano", "serrano", json!(3), "enough Serrano Ham for 3 kg."),
        (
            "have we got 3 boxes of serrano",
            "serrano",
            json!(3),
            "I cannot tell whether that covers 3 box",
        ),
        (
            "have we got 2 bottles of truffle oil",
            "truffle oil",
            json!(2),
            "enough Truffle Oil for 2.",
        ),
        (
            "have we got 2 cases of truffle oil",
            "truffle oil",
            json!(2),
            "I cannot tell whether that covers 2 case",
        ),
    ] {
        app.model.script([decision(
            "getProductStockStatus",
            json!({"productId": product, "needed": needed}),
        )]);
        let run = app.ask(question).await;
        assert!(run["response"].as_str().unwrap().contains(expected), "{}", run["response"]);
        assert_eq!(run["doubt"].is_object(), expected.contains("cannot tell"), "{question}");
    }
}

#[tokio::test]
async fn the_period_is_the_questions_own_and_a_follow_up_keeps_it() {
    let app = shop("").await;
    for (question, thread, given, expected) in [
        (
            "total sales in the last 3 days",
            "a",
            json!({"period": "last year"}),
            json!("the last 3 days"),
        ),
        ("and just the tape", "a", json!({"search": "tape"}), json!("the last 3 days")),
        ("total sales", "b", json!({"period": "last year"}), Value::Null),
    ] {
        let mut arguments = given;
        arguments["report"] = json!("total");
        app.model.script([decision("getSales", arguments)]);
        let run = app.ask(json!({"query": question, "threadId": thread})).await;
        assert_eq!(run["decisions"][0]["arguments"]["period"], expected, "{question}");
    }
    let run = app.ask("total sales this week compared with last week").await;
    assert!(
        run["doubt"]["message"].as_str().unwrap().contains("leaves out \"last week\""),
        "{run}"
    );
}

#[tokio::test]
async fn a_transfer_goes_the_way_that_the_question_says() {
    let app = shop("").await;
    for (question, places) in [
        ("move 2 tape to the shop", json!({"location": "shop"})),
        ("move 2 tape to the shop", json!({"location": "shop", "toLocation": "shop"})),
        (
            "move 2 tape to the shop from the cellar",
            json!({"location": "shop", "toLocation": "cellar"}),
        ),
        (
            "move 2 tape from the cellar to the shop",
            json!({"location": "cellar", "toLocation": "shop"}),
        ),
    ] {
        let mut arguments = places;
        (arguments["kind"], arguments["productId"], arguments["quantity"]) =
            (json!("transfer"), json!("tape"), json!(2));
        app.model.script([decision("proposeStockChange", arguments)]);
        let summary = &app.ask(question).await["proposals"][0]["summary"];
        assert_eq!(
            summary, "Move 2 Red Tape from Cellar to Shop: 3 to 1, and 4 to 6.",
            "{question}"
        );
    }
}

#[tokio::test]
async fn an_amount_of_money_is_a_price_and_never_a_quantity() {
    let app = shop("").await;
    app.model.script([decision("getPrices", json!({"report": "under", "price": 0.5}))]);
    let run = app.ask("anything cheaper than 50p").await;
    assert_eq!((each(&run, "outcome"), &run["doubt"]), (vec![json!("ok")], &Value::Null));

    let sale = json!({"kind": "sale", "productId": "tape", "quantity": 3, "location": "shop"});
    app.model.script([decision("proposeStockChange", sale)]);
    assert_eq!(app.ask("sold tape for £3 in the shop").await["proposals"], json!([]));
}

#[tokio::test]
async fn the_model_never_words_a_proposal_and_its_other_answers_keep_their_method() {
    let waste = json!({"kind": "waste", "productId": "laptop", "quantity": 2});
    let app =
        TestApp::start([decision("proposeStockChange", waste), prose("Done, it is written off.")])
            .await;
    assert_eq!(
        app.ask("binned 2 laptops").await["response"],
        "Proposed: Write off 2 Laptop: 42 to 40. Nothing changes until it is approved."
    );
    app.model
        .script([decision("getSales", json!({"report": "waste"})), prose("There was no waste.")]);
    let response = app.ask("how much have we wasted").await["response"].to_string();
    assert!(
        response.contains("There was no waste.")
            && response.contains("This counts write-offs from"),
        "{response}"
    );
}

#[tokio::test]
async fn the_ledger_keeps_the_cause_of_a_change_that_had_to_ask_for_its_place() {
    let app = shop("").await;
    let mut waste = json!({"kind": "waste", "productId": "tape", "quantity": 2});
    app.model.script([decision("proposeStockChange", waste.clone())]);
    let run = app.ask(json!({"query": "binned 2 tape, damp", "threadId": "t"})).await;
    let option = &run["doubt"]["options"][0];
    waste["location"] = option["label"].clone();
    app.model.script([decision("proposeStockChange", waste)]);
    let run = app.ask(json!({"query": option["query"], "threadId": "t"})).await;
    let id = run["proposals"][0]["id"].as_str().unwrap();
    app.post(&format!("/api/proposals/{id}/approve")).send().await.unwrap();
    assert_eq!(
        app.get_json("/api/inventory/movements?product=T1").await["items"][0]["note"],
        "binned 2 tape, damp / Record a stock change, waste: 2 tape at Cellar."
    );
}
