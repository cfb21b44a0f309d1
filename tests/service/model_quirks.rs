//! Ways in which real models and servers are known to go wrong, each with its sensible result.

use serde_json::{Value, json};

use crate::support::*;

const STATUS: &str = "getProductStockStatus";
const ANSWER: &str = "It has 4 left.";

async fn native(replies: impl IntoIterator<Item = Reply>) -> (Value, TestApp) {
    let app = TestApp::start_with(Launch::args(&["--tool-mode", "native"]), replies).await;
    (app.ask("PRD002?").await, app)
}

fn mouse() -> Value {
    explained(json!({"productId": "PRD002"}))
}

fn calls(arguments: Value) -> Reply {
    reply([native_call(STATUS, arguments), done()])
}

fn thinks(text: &str) -> Part {
    line(json!({"message": {"content": "", "thinking": text}}))
}

fn tokens(text: &str) -> Part {
    line(json!({"message": {"content": ""}, "logprobs": [{"token": text, "logprob": -0.1}]}))
}

#[tokio::test]
async fn a_call_in_the_wrong_shape_is_repaired_and_never_shown() {
    let as_json = json!({"name": STATUS, "arguments": mouse()});
    let as_xml = format!(
        "<function={STATUS}><parameter=productId>\nPRD002\n</parameter><parameter=confidence>0.8</parameter>\
         <parameter=reasoningExplanation>One product.</parameter><parameter=contextualNotes>[]</parameter>\
         </function></tool_call>"
    );
    for (kind, first) in [
        ("JSON without its tags", prose(&as_json.to_string())),
        ("JSON in a fence, after words", prose(&format!("Here it is.\n```json\n{as_json}\n```"))),
        ("XML without its opening tag", prose(&as_xml)),
        ("swallowed by the server", reply([tokens(&format!("<tool_call>{as_json}")), done()])),
        ("a number as digits", calls(explained(json!({"productId": "PRD002", "needed": "3"})))),
        (
            "a list as JSON text",
            calls(explained(json!({"productId": "PRD002", "contextualNotes": "[\"a\"]"}))),
        ),
        ("a scalar in a list", calls(explained(json!({"productId": ["PRD002"]})))),
        ("arguments nested twice", calls(as_json.clone())),
        ("arguments as JSON text", calls(json!(mouse().to_string()))),
    ] {
        let (run, _) = native([first, prose(ANSWER)]).await;
        assert_eq!(
            (&run["response"], each(&run, "outcome")),
            (&json!(ANSWER), vec![json!("ok")]),
            "{kind}"
        );
        assert_eq!(run["decisions"][0]["arguments"]["productId"], "PRD002", "{kind}");
        assert_ne!(run["decisions"][0]["repairs"], json!([]), "{kind}");
    }
}

#[tokio::test]
async fn an_id_of_digits_stays_a_string() {
    let (run, _) = native([native_look_up("0017"), prose("Not found.")]).await;
    assert_eq!(run["decisions"][0]["arguments"], json!({"productId": "0017"}));
}

#[tokio::test]
async fn a_reply_without_a_usable_call_is_asked_for_again() {
    let invented = json!({"name": "look up the stock", "arguments": mouse()});
    let misread =
        reply([tokens(&format!("<tool_call>{invented}")), native_call(STATUS, mouse()), done()]);
    for (kind, first, rejected) in [
        ("nothing at all", reply([done()]), 0),
        ("only thinking", reply([thinks("I should call the tool."), done()]), 0),
        ("a look-up that it never made", prose("I checked: PRD002 has 99 left."), 0),
        ("an invented name", reply([native_call("checkStock", mouse()), done()]), 1),
        ("an invented name that the server took for a real one", misread, 1),
        ("broken JSON", prose(r#"<tool_call>{"name": "getProductStockStatus "arguments": {}}"#), 1),
        ("the server's parser failing", refusal(500, "error parsing tool call: raw='{}]'"), 1),
        ("an argument that the tool lacks", calls(explained(json!({"name": "PRD002"}))), 1),
        ("a blank required argument", native_look_up(""), 1),
    ] {
        let (run, _) = native([first, native_look_up("PRD002"), prose(ANSWER)]).await;
        assert_eq!(run["response"], ANSWER, "{kind}");
        assert_eq!(
            each(&run, "outcome"),
            [vec!["rejected"; rejected], vec!["ok"]].concat(),
            "{kind}"
        );
    }
}

#[tokio::test]
async fn an_answer_with_no_look_up_behind_it_is_never_given() {
    let (run, _) = native([prose("PRD002 has 99 left.")]).await;
    assert_eq!((&run["http"], &run["response"]), (&json!(502), &json!("")));
}

#[tokio::test]
async fn thinking_in_the_content_is_recorded_and_kept_out_of_the_answer() {
    for opening in ["<think>", "", "Okay. "] {
        let answer = reply([
            says(&format!("{opening}So it is the mouse. Maybe 9. Right</th")),
            says(&format!("ink>\n{ANSWER}")),
            done(),
        ]);
        let (run, _) = native([native_look_up("PRD002"), answer]).await;
        assert_eq!(
            (&run["response"], &run["grounding"]["status"]),
            (&json!(ANSWER), &json!("verified"))
        );
        assert!(run["turns"][1]["thinking"].as_str().unwrap().contains("So it is the mouse."));
    }
}

#[tokio::test]
async fn a_repeated_call_runs_once_and_the_next_turn_offers_no_tools() {
    let (run, app) = native([native_look_up("PRD002")]).await;
    assert_eq!((&run["response"], &run["limit"]), (&json!(MOUSE), &json!("repeatedCall")));
    assert_eq!(each(&run, "outcome"), ["ok", "rejected", "rejected"]);
    assert!(app.model.requests()[2].get("tools").is_none());
}

#[tokio::test]
async fn a_stream_that_just_stops_is_a_failure_and_not_an_answer() {
    let (run, _) = native([reply([says("the the the")])]).await;
    assert_eq!(run["http"], 502);
    let (run, _) = native([native_look_up("PRD002"), reply([says("It has 4")])]).await;
    assert!(run["response"].as_str().unwrap().starts_with(MOUSE));
}

#[tokio::test]
async fn a_result_that_overflows_the_context_is_still_answered() {
    let (run, _) =
        native([native_look_up("PRD002"), refusal(400, "input exceeds the context length")]).await;
    assert_eq!((&run["status"], &run["limit"]), (&json!("completed"), &json!("context")));
}

#[tokio::test]
async fn calls_that_share_an_index_all_run_and_are_replayed_with_their_thinking() {
    let other = explained(json!({"productId": "PRD001"}));
    let first = reply([
        thinks("Both."),
        says("\n"),
        native_call(STATUS, mouse()),
        native_call(STATUS, other),
        done(),
    ]);
    let (run, app) = native([first, prose("The mouse has 4.")]).await;
    assert_eq!(each(&run, "outcome"), ["ok", "ok"]);

    let request = &app.model.requests()[1];
    let [.., calls, first, second] = &request["messages"].as_array().unwrap()[..] else { panic!() };
    assert_eq!([&calls["content"], &calls["thinking"]], ["", "Both."]);
    assert!(
        first["content"].as_str().unwrap().contains("PRD002")
            && second["content"].as_str().unwrap().contains("PRD001")
    );
    assert_eq!(second["tool_call_id"], calls["tool_calls"][1]["id"]);
}
