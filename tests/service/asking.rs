use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_question_is_answered_with_its_decision_on_record() {
    let app = TestApp::start([look_up("PRD002"), prose("PRD002 is low, with 4 left.")]).await;
    let run = app.ask("What is the stock status of product PRD002?").await;

    assert_eq!((&run["http"], &run["status"]), (&json!(200), &json!("completed")));
    assert_eq!(run["response"], "PRD002 is low, with 4 left.");
    assert_eq!(run["thinking"], explained(json!({})));
    assert_eq!(run["grounding"]["status"], "verified");
    let decision = &run["decisions"][0];
    assert_eq!(decision["arguments"], json!({"productId": "PRD002"}));
    assert_eq!(
        (&decision["outcome"], &decision["card"]["type"]),
        (&json!("ok"), &json!("product"))
    );
    assert_eq!(decision["measuredConfidence"], json!(null));
    assert!(decision["rawCall"].as_str().unwrap().contains("reasoningExplanation"));
    assert_eq!(run["setup"]["tools"][0]["name"], "getProductStockStatus");
}

#[tokio::test]
async fn the_first_turn_is_under_the_grammar_and_every_turn_shares_the_warmed_prefix() {
    let app = TestApp::start([look_up("PRD002"), prose("It is low.")]).await;
    app.ask("PRD002?").await;
    let [first, second] = &app.model.requests()[..] else { panic!("two turns") };

    let fields = ["reasoningExplanation", "tool", "arguments", "confidence", "contextualNotes"];
    assert_eq!(first["format"]["anyOf"][0]["required"], json!(fields));
    assert!(first.get("tools").is_none() && second.get("format").is_none());
    for flag in ["think", "truncate", "shift"] {
        assert_eq!(first[flag], false, "{flag}");
    }
    assert_eq!(first["options"]["repeat_penalty"], 1.0);
    let warm_up = eventually("the warm-up", async || app.model.warm_ups().pop()).await;
    let (_, prefix) = warm_up["messages"].as_array().unwrap().split_last().unwrap();
    for request in [first, second] {
        assert!(request["messages"].as_array().unwrap().starts_with(prefix));
        assert_eq!(request["options"]["num_ctx"], warm_up["options"]["num_ctx"]);
    }
}

#[tokio::test]
async fn native_mode_sends_the_schemas_that_the_tools_route_shows() {
    let app = TestApp::start_with(
        Launch::args(&["--tool-mode", "native"]),
        [native_look_up("PRD002"), prose("It is low.")],
    )
    .await;
    assert_eq!(app.ask("PRD002?").await["response"], "It is low.");

    let tools = app.get_json("/api/tools").await;
    let request = &app.model.requests()[0];
    assert!(request.get("format").is_none());
    assert_eq!(tools.as_array().unwrap().len(), 13);
    for (index, tool) in tools.as_array().unwrap().iter().enumerate() {
        assert_eq!(request["tools"][index]["function"], *tool);
        assert_eq!(tool["parameters"]["required"][0], "reasoningExplanation");
        assert!(
            !["$ref", "oneOf", "const"]
                .iter()
                .any(|lost| tool.to_string().contains(&format!("\"{lost}\"")))
        );
    }
}

#[tokio::test]
async fn every_form_of_body_gives_the_same_question() {
    let launch = Launch::args(&["--answers", "direct"]).trusting();
    let app = TestApp::start_with(launch, [look_up("PRD002")]).await;
    for (body, question) in [
        (r#""mouse?""#, "mouse?"),
        (r#"{"query": "mouse?"}"#, "mouse?"),
        (r#"{"prompt": "mouse?"}"#, "mouse?"),
        ("mouse?\n", "mouse?"),
        ("741360637481", "741360637481"),
        (r#""tall" mouse?"#, r#""tall" mouse?"#),
    ] {
        let response = app.post("/api/inventory/query").body(body).send().await.unwrap();
        let id = response.headers()["x-run-id"].to_str().unwrap().to_owned();
        assert_eq!(response.headers()["content-type"], "text/plain; charset=utf-8");
        assert_eq!(response.text().await.unwrap().trim_end(), MOUSE);
        assert_eq!(app.get_json(&format!("/api/runs/{id}")).await["query"], question);
    }
}

#[tokio::test]
async fn direct_answers_take_one_model_call_unless_the_decision_asks_for_more() {
    let app =
        TestApp::start_with(Launch::args(&["--answers", "direct"]), [look_up("PRD002")]).await;
    assert_eq!(app.ask("PRD002?").await["response"], MOUSE);
    assert_eq!(app.model.requests().len(), 1);

    let first = json!({"tool": "getProductStockStatus", "arguments": {"productId": "PRD002"}, "moreLookups": true});
    app.model.script([
        prose(&explained(first).to_string()),
        decision("getLastStockUpdate", json!({"productId": "PRD002"})),
    ]);
    let response = app.ask("PRD002, and when?").await["response"].to_string();
    assert!(response.contains(MOUSE) && response.contains("5 July 2025"), "{response}");
}

#[tokio::test]
async fn a_call_without_its_insight_never_runs_and_is_asked_for_again_under_the_grammar() {
    let bare =
        reply([native_call("getProductStockStatus", json!({"productId": "PRD001"})), done()]);
    let app = TestApp::start([bare.clone(), look_up("PRD002"), prose("It is low.")]).await;
    let run = app.ask("PRD002?").await;
    assert_eq!(each(&run, "outcome"), ["rejected", "ok"]);
    assert_eq!(
        (&run["decisions"][0]["result"], &run["decisions"][0]["reasoningExplanation"]),
        (&json!(null), &json!(null))
    );
    let retry = &app.model.requests()[1];
    assert!(
        retry["format"].is_object()
            && retry["messages"].to_string().contains("reasoningExplanation is missing")
    );

    app.model.script([bare]);
    let run = app.ask("PRD001?").await;
    assert_eq!(
        (&run["http"], &run["status"], &run["thinking"]),
        (&json!(502), &json!("failed"), &json!(null))
    );
    assert_eq!(each(&run, "outcome"), ["rejected"; 3]);
}

#[tokio::test]
async fn a_status_given_as_the_search_is_taken_as_the_status() {
    let call = decision("listProducts", json!({"search": "out of stock"}));
    let app = TestApp::start_with(Launch::default().trusting(), [call, prose("")]).await;
    let run = app.ask("What is out?").await;
    assert_eq!(run["decisions"][0]["card"]["rows"][0]["sku"], "PRD003");
    assert_eq!(run["decisions"][0]["result"]["total"], 1);
}

#[tokio::test]
async fn declining_is_a_decision() {
    let app = TestApp::start([decision("decline", json!({"cause": "off_topic"}))]).await;
    let run = app.ask("What is the weather?").await;
    assert_eq!((&run["status"], each(&run, "tool")), (&json!("completed"), vec![json!("decline")]));
    assert!(run["response"].as_str().unwrap().starts_with("I can only answer"));
    assert_eq!(app.model.requests().len(), 1);
}

#[tokio::test]
async fn an_unknown_product_is_an_error_that_the_model_explains() {
    let app = TestApp::start([look_up("PRD009"), prose("I could not find PRD009.")]).await;
    let run = app.ask("PRD009?").await;
    assert_eq!(
        (&run["response"], each(&run, "outcome")),
        (&json!("I could not find PRD009."), vec![json!("error")])
    );
}

#[tokio::test]
async fn an_unsupported_sentence_gives_way_to_the_tools_own() {
    let draft = "The mouse is low. It has 40 left. It is low.";
    let app = TestApp::start([
        look_up("PRD002"),
        prose(draft),
        look_up("PRD002"),
        prose("The laptop has 4."),
    ])
    .await;
    let run = app.ask("PRD002?").await;
    assert_eq!(run["response"], format!("The mouse is low. {MOUSE}"));
    let unsupported = json!([{"kind": "quantity", "text": "40"}]);
    assert_eq!(
        run["grounding"],
        json!({"status": "replaced", "unsupported": unsupported, "draft": draft})
    );
    assert_eq!(app.ask("PRD002?").await["response"], MOUSE);

    let unchecked = Launch::default().config("agent.check_answers = false");
    let run = TestApp::start_with(unchecked, [look_up("PRD002"), prose(draft)])
        .await
        .ask("PRD002?")
        .await;
    assert_eq!(
        (&run["response"], &run["grounding"]["status"]),
        (&json!(draft), &json!("unchecked"))
    );
}

#[tokio::test]
async fn an_answer_that_tells_nothing_is_followed_by_the_tools_own_and_a_lead_in_falls_with_its_claim()
 {
    let replies = [
        look_up("PRD002"),
        prose("Here you are."),
        look_up("PRD002"),
        prose("Good news! It has 40."),
    ];
    let app = TestApp::start(replies).await;
    assert_eq!(app.ask("PRD002?").await["response"], format!("Here you are. {MOUSE}"));
    assert_eq!(app.ask("PRD002?").await["response"], MOUSE);
}

#[tokio::test]
async fn a_reason_that_states_stock_before_the_look_up_is_flagged() {
    let fields =
        explained(json!({"productId": "PRD002", "reasoningExplanation": "PRD002 has 15 units."}));
    let app = TestApp::start([
        reply([native_call("getProductStockStatus", fields), done()]),
        prose("It is low."),
    ])
    .await;
    assert_eq!(app.ask("PRD002?").await["decisions"][0]["unsupportedInReason"], json!(["15"]));
}
