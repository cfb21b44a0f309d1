//! Saying so when a question may have been misread.

use serde_json::{Value, json};

use crate::support::*;

const STOCK: &str = "SKU,Name,Supplier,Unit,Quantity
H1,Serrano Ham,Iberica,kg,5.6
O1,Olive Oil 1L,Bellini,,36
O2,Truffle Oil,Bellini,,2
G1,Pint Glass,Bellini,,40
";

pub async fn shop(replies: impl IntoIterator<Item = Reply>) -> TestApp {
    let app = TestApp::start_with(Launch::args(&["--answers", "direct"]), replies).await;
    assert_eq!(app.post("/api/inventory/imports").body(STOCK).send().await.unwrap().status(), 200);
    app
}

fn low_list() -> Reply {
    decision("listProducts", json!({"status": "low_stock"}))
}

fn kinds(decision: &Value) -> Vec<&str> {
    decision["signals"].as_array().unwrap().iter().map(|it| it["kind"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_plain_question_is_asked_once_and_not_doubted() {
    let app = shop([look_up("serrano")]).await;
    let run = app.ask("how much serrano have we got").await;
    assert_eq!((&run["doubt"], app.model.requests().len()), (&Value::Null, 1));
    let shown = run["decisions"][0]["examplesShown"].as_array().unwrap();
    assert_eq!(shown.len(), 3);
    let prompt = app.model.requests()[0]["messages"][1].to_string();
    for example in shown {
        assert_eq!(example["source"], "built-in");
        assert!(prompt.contains(example["question"].as_str().unwrap()), "{prompt}");
    }
}

#[tokio::test]
async fn an_everyday_word_that_a_product_also_has_is_not_missed() {
    let app = shop([decision("listProducts", json!({"status": "out_of_stock"}))]).await;
    app.post("/api/inventory/imports").body("Name,Quantity\nDry Cider,8\n").send().await.unwrap();
    let run = app.ask("anything we have run dry of").await;
    assert_eq!((&run["doubt"], each(&run, "outcome")), (&Value::Null, vec![json!("ok")]));
}

#[tokio::test]
async fn a_misreading_that_thinking_again_mends_leaves_no_doubt() {
    let app = shop([low_list(), look_up("serrano")]).await;
    let run = app.ask("how much serrano have we got").await;
    assert_eq!(each(&run, "outcome"), ["rejected", "ok"]);
    assert_eq!(kinds(&run["decisions"][0]), ["examplesDisagree", "ignored"]);
    assert_eq!(run["doubt"], Value::Null);
    let [first, second] = [0, 1].map(|at| app.model.requests()[at]["messages"].clone());
    assert_eq!(first[0], second[0], "the system prompt stays cached");
    assert!(second[2].to_string().contains("leaves out"), "{second}");
}

#[tokio::test]
async fn a_doubt_that_stays_is_in_every_form_of_the_answer_and_its_option_is_not_doubted() {
    let app = shop([low_list()]).await;
    let question = "how much serrano have we got";
    let run = app.ask(json!({"query": question, "threadId": "t"})).await;
    let message = "I am not sure that I understood. I answered this: \
        \"List the products that are low stock.\" That leaves out \"serrano\".";
    assert_eq!([&run["status"], &run["doubt"]["message"]], ["completed", message]);
    let options = run["doubt"]["options"].as_array().unwrap();
    let option = "What is the stock of serrano?";
    assert_eq!(options[0]["query"], option);

    let text = app.query(json!(question), "text/plain").await.text().await.unwrap();
    let terminal = String::from_utf8(app.cli(&["ask", question]).await.stdout).unwrap();
    let events = app.stream(question).await.rest().await;
    let deltas = events.iter().filter(|it| it["type"] == "TEXT_MESSAGE_CONTENT");
    let streamed: String = deltas.map(|it| it["delta"].as_str().unwrap()).collect();
    assert_eq!(streamed, run["response"]);
    for said in [&text, &terminal, &streamed] {
        assert!(said.contains(message) && said.contains(&format!("\n- {option}")), "{said}");
    }
    assert_eq!(events.iter().find(|it| it["name"] == "doubt").unwrap()["value"], run["doubt"]);

    app.model.script([look_up("serrano")]);
    let next = app.ask(json!({"query": option, "threadId": "t"})).await;
    assert_eq!(next["doubt"], Value::Null);
    assert!(!app.model.requests().last().unwrap().to_string().contains("Earlier answer"));
}

#[tokio::test]
async fn dropping_a_reading_that_the_examples_backed_is_a_doubt() {
    let mut unsure = explained(json!({"confidence": 0.3}));
    (unsure["tool"], unsure["arguments"]) = (json!("listProducts"), json!({"status": "low_stock"}));
    let config = "doubt.least_agreement = 0.0";
    let replies = [prose(&unsure.to_string()), decision("getInventorySummary", json!({}))];
    let app =
        TestApp::start_with(Launch::args(&["--answers", "direct"]).config(config), replies).await;
    let run = app.ask("what is running low").await;
    assert_eq!(kinds(&run["decisions"][1]), ["examplesDisagree"]);
    assert_eq!(run["doubt"]["options"][0]["query"], "List the products that are low stock.");
}

#[tokio::test]
async fn the_first_call_stands_if_thinking_again_brings_nothing() {
    for (second, outcomes) in [
        (prose("Sorry."), &["rejected", "rejected", "ok"][..]),
        (refusal(500, "out of memory"), &["rejected", "ok"]),
    ] {
        let app = shop([low_list(), second]).await;
        let run = app.ask("how much serrano have we got").await;
        assert_eq!(each(&run, "outcome"), outcomes);
        let decisions = run["decisions"].as_array().unwrap();
        let (first, last) = (&decisions[0], decisions.last().unwrap());
        assert_eq!([&last["tool"], &last["outcome"]], ["listProducts", "ok"]);
        assert_eq!(last["examplesShown"], first["examplesShown"]);
        assert!(run["doubt"].is_object());
    }
}

#[tokio::test]
async fn a_reason_for_another_tool_or_a_low_confidence_is_a_sign() {
    let app = shop([]).await;
    for (insight, expected) in [
        (
            json!({"reasoningExplanation": "It needs the list tool, not the product tool."}),
            vec!["reasonDisagrees"],
        ),
        (json!({"reasoningExplanation": "Not the list tool but the product tool."}), vec![]),
        (json!({"confidence": 0.3}), vec!["lowConfidence"]),
    ] {
        let mut call = explained(insight);
        (call["tool"], call["arguments"]) =
            (json!("getProductStockStatus"), json!({"productId": "serrano"}));
        app.model.script([prose(&call.to_string())]);
        let run = app.ask("how much serrano have we got").await;
        assert_eq!(kinds(&run["decisions"][0]), expected);
        assert_eq!(run["doubt"].is_null(), expected.is_empty());
    }
}

#[tokio::test]
async fn an_ambiguous_name_offers_its_candidates_and_a_miss_its_known_part() {
    let app = shop([decision("getLastStockUpdate", json!({"productId": "oil"}))]).await;
    let doubt = app.ask("when was the oil last counted").await["doubt"].clone();
    let options = ["Olive Oil 1L", "Truffle Oil"]
        .map(|name| json!({"label": name, "query": format!("When was {name} last updated?")}));
    assert_eq!(doubt, json!({"message": "Which one do you mean?", "options": options}));

    let both = json!({"productId": "olive oil", "otherProducts": ["oil"]});
    app.model.script([decision("getProductStockStatus", both)]);
    let run = app.ask("how much olive oil and oil have we got").await;
    assert_eq!(
        run["doubt"]["options"][1]["query"],
        "What is the stock of olive oil and Truffle Oil?"
    );

    app.model.script([look_up("posh olive oil")]);
    let run = app.ask("how much posh olive oil have we got").await;
    assert_eq!(run["doubt"]["options"][0]["query"], "What is the stock of olive oil?");

    app.model.script([look_up("ZQ-9917")]);
    assert_eq!(app.ask("how many ZQ-9917").await["doubt"], Value::Null);
}

#[tokio::test]
async fn a_part_of_the_question_that_was_left_out_is_named() {
    let app = shop([]).await;
    let both = json!({"productId": "serrano", "otherProducts": ["truffle oil"], "needed": 2});
    for (question, reply, left_out) in [
        ("how much serrano and truffle oil have we got", look_up("serrano"), "truffle oil"),
        ("stock of serrano, truffle oil", look_up("serrano"), "truffle oil"),
        ("anything under 2kg left", decision("listProducts", json!({"below": 2000})), "2kg"),
        ("can we do 2 serrano and 6 truffle oil", decision("getProductStockStatus", both), "6"),
        (
            "what should i order from bellini",
            decision("getReorderSuggestions", json!({})),
            "bellini",
        ),
        ("any serrano under £12", look_up("serrano"), "£12"),
        ("anything under 500g left", decision("listProducts", json!({"below": 500})), "500g"),
    ] {
        app.model.script([reply]);
        let run = app.ask(question).await;
        let message = run["doubt"]["message"].as_str().unwrap_or_default();
        assert!(
            message.ends_with(&format!("That leaves out \"{left_out}\".")),
            "{question}: {message}"
        );
    }
}
