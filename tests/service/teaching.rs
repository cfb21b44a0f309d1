//! Examples that operators add, by a mark or in the config.

use serde_json::{Value, json};

use crate::support::*;

const SIMILAR: &str = "what is on the naughty step today";

fn lesson() -> Value {
    json!({"correct": false, "expectedTool": "listProducts", "expectedArguments": {"status": "negative"}})
}

async fn nearest(app: &TestApp) -> Value {
    app.ask(SIMILAR).await["decisions"][0]["examplesShown"][0].clone()
}

/// With the path that marks a wrongly declined run.
async fn declining(launch: Launch) -> (TestApp, String) {
    let app =
        TestApp::start_with(launch, [decision("decline", json!({"cause": "off_topic"}))]).await;
    let asked = app.cli(&["ask", "--json", "whats on the naughty step"]).await;
    let run: Value = serde_json::from_slice(&asked.stdout).unwrap();
    (app, format!("/api/runs/{}/feedback", run["id"].as_str().unwrap()))
}

#[tokio::test]
async fn a_mark_teaches_at_once_in_every_process_until_it_is_replaced_or_removed() {
    let (app, path) = declining(Launch::default()).await;
    let mark = async |body: Value| app.post(&path).json(&body).send().await.unwrap().status();
    assert_eq!(nearest(&app).await["source"], "built-in");
    let system = app.model.requests()[0]["messages"][0].clone();

    assert_eq!(mark(lesson()).await, 200);
    let shown = nearest(&app).await;
    assert_eq!([&shown["source"], &shown["question"]], ["feedback", "whats on the naughty step"]);
    let messages = app.model.requests().last().unwrap()["messages"].clone();
    assert_eq!(messages[0], system, "no new warm-up");
    assert!(
        messages[1]["content"].as_str().unwrap().contains(r#""arguments":{"status":"negative"}"#)
    );
    let elsewhere = app.cli(&["ask", "--json", SIMILAR]).await.stdout;
    assert!(String::from_utf8(elsewhere).unwrap().contains(r#""source": "feedback""#));

    assert_eq!(mark(json!({"correct": false, "expectedTool": "listProducts"})).await, 200);
    assert_eq!(nearest(&app).await["source"], "built-in");

    assert_eq!(mark(lesson()).await, 200);
    let removed = app.client.delete(format!("{}{path}", app.url)).send().await.unwrap();
    assert_eq!(removed.json::<Value>().await.unwrap()["feedback"], Value::Null);
    assert_eq!(nearest(&app).await["source"], "built-in");
}

#[tokio::test]
async fn in_native_mode_a_mark_is_shown_as_a_call_that_would_be_accepted() {
    let (app, path) = declining(Launch::args(&["--tool-mode", "native"])).await;
    app.post(&path).json(&lesson()).send().await.unwrap();
    let asked_before = app.model.requests().len();
    app.ask(SIMILAR).await;
    let examples = app.model.requests()[asked_before]["messages"][1]["content"].clone();
    let call: Value = serde_json::from_str(
        examples.as_str().unwrap().lines().rfind(|it| it.starts_with('{')).unwrap(),
    )
    .unwrap();
    let fields = &call["arguments"];
    assert_eq!((&fields["status"], &fields["contextualNotes"]), (&json!("negative"), &json!([])));
    assert!(fields["confidence"].is_number(), "{call}");
}

#[tokio::test]
async fn a_key_that_only_reads_cannot_teach_or_unteach() {
    let (app, path) = declining(Launch::default().env("AGENT_API_KEYS", "boss, staff:read")).await;
    for (key, expected) in [("staff", 403), ("boss", 200)] {
        for request in
            [app.post(&path).json(&lesson()), app.client.delete(format!("{}{path}", app.url))]
        {
            assert_eq!(request.bearer_auth(key).send().await.unwrap().status(), expected);
        }
    }
}

#[tokio::test]
async fn arguments_that_the_tool_would_refuse_are_not_taught() {
    let (app, path) = declining(Launch::default()).await;
    for arguments in
        [json!({"status": "naughty"}), json!({"colour": "red"}), json!({"search": "x".repeat(600)})]
    {
        let mut body = lesson();
        body["expectedArguments"] = arguments;
        assert_eq!(app.post(&path).json(&body).send().await.unwrap().status(), 400, "{body}");
    }
    assert_eq!(nearest(&app).await["source"], "built-in");
}

#[tokio::test]
async fn a_thousand_examples_in_the_config_do_not_lengthen_the_prompt() {
    let example = |question: &str| {
        format!(
            "[[tools.listProducts.examples]]\nquestion = '{question}'\ncall = {{ reasoningExplanation = 'Minus lines.', \
             status = 'negative', confidence = 0.8, contextualNotes = [] }}\n"
        )
    };
    let others: String =
        (0..1000).map(|number| example(&format!("minus report {number}"))).collect();
    let (plain, _) = declining(Launch::default()).await;
    let (app, _) =
        declining(Launch::default().config(&(example("whats on the naughty step") + &others)))
            .await;
    assert_eq!(nearest(&app).await["source"], "config");
    let system = |app: &TestApp| app.model.requests()[0]["messages"][0].clone();
    assert_eq!(system(&app), system(&plain));
}
