//! The builder and the service, on the tools of the patients example.

#[path = "../../../examples/patients/tools.rs"]
mod tools;

use std::process::{Command, Stdio};
use std::sync::Arc;

use inventory_agent::{Agent, AgentBuilder, Outcome, Provider, RunEvent};
use serde_json::{Value, json};
use tokio::sync::Notify;
use tools::{Confidence, Thought};

use crate::support::*;

const TAKES: &str = "The patient in bed B7, P-1042, takes 10 mg of lisinopril daily.";

fn medications() -> Reply {
    let call = json!({"innerThought": "I have the id.", "tool": "getMedications", "arguments": {"id": "P-1042"}, "confidence": "medium"});
    prose(&call.to_string())
}

fn builder(model: &StandIn) -> AgentBuilder {
    Agent::builder(tools::ROLE, tools::toolbox()).model(Provider::Ollama, &model.url, "any")
}

#[tokio::test]
async fn a_program_reads_each_decision_and_its_own_insight_back() {
    let unexplained = prose(r#"{"tool": "getMedications", "arguments": {"id": "P-1042"}}"#);
    let model = StandIn::start([unexplained, medications(), prose(TAKES)]).await;
    let agent = builder(&model).build::<Thought>().unwrap();
    let mut events = Vec::new();

    let asking = agent.question("What does P-1042 take?").on_event(|event| {
        events.push(match event {
            RunEvent::Decided(decision) => format!("decided {}", decision.tool()),
            RunEvent::Settled(decision) => format!("{:?}", decision.outcome()),
            RunEvent::Text(text) => text.to_owned(),
            _ => unreachable!(),
        });
    });
    let run = asking.ask().await;

    assert_eq!(events, ["Rejected", "decided getMedications", "Ok", TAKES]);
    let run: inventory_agent::Run = serde_json::from_value(json!(run)).unwrap();
    let [rejected, made] = run.decisions() else { panic!() };
    assert!(rejected.insight::<Thought>().is_none() && rejected.error().is_some());
    let thought: Thought = made.insight().unwrap();
    assert!(matches!(thought.confidence, Confidence::Medium));
    assert_eq!(made.explanation().unwrap().confidence(), 0.6);
    assert_eq!((made.outcome(), made.arguments()), (Outcome::Ok, &json!({"id": "P-1042"})));
    assert_eq!(made.result()["bed"], "B7");
}

#[tokio::test]
async fn a_wrong_drug_name_is_not_verified() {
    for (answer, is_true) in [
        ("P-1042 takes 10 mg of lisinopril daily.", true),
        ("P-1042 takes 10 mg of metformin daily.", false),
    ] {
        let model = StandIn::start([medications(), prose(answer)]).await;
        let agent = builder(&model).build::<Thought>().unwrap();
        let run = agent.ask("Does P-1042 take metformin?").await;
        assert_eq!(run.is_verified(), is_true);
        assert_eq!(run.answer().unwrap(), if is_true { answer } else { TAKES });
    }
}

#[tokio::test]
async fn a_thread_is_shown_to_the_model_and_a_run_can_be_cancelled() {
    let model = StandIn::start([medications(), prose(TAKES), medications(), stall()]).await;
    let agent = builder(&model).build::<Thought>().unwrap();
    let thread = [agent.ask("What does P-1042 take?").await];
    let stop = Arc::new(Notify::new());

    let run = (agent.question("and how often?").after(&thread).cancel_on(stop.notified()))
        .on_event(|event| {
            if let RunEvent::Settled(_) = event {
                stop.notify_one();
            }
        })
        .ask()
        .await;

    assert_eq!((run.answer(), run.decisions().len()), (Err("cancelled"), 1));
    assert_eq!(json!(run)["threadId"], thread[0].id());
    assert!(model.requests()[2].to_string().contains("Earlier question: What does P-1042 take?"));
}

#[tokio::test]
async fn limits_settings_and_the_provider_take_effect() {
    let model = StandIn::start([prose("No call.")]).await;
    let limited = builder(&model).max_steps(1).settings("agent.max_reply_tokens = 77");
    assert!(
        limited
            .build::<Thought>()
            .unwrap()
            .ask("hi")
            .await
            .answer()
            .unwrap_err()
            .contains("max_steps")
    );
    assert_eq!(model.requests()[0]["options"]["num_predict"], 77);

    model.script([stall()]);
    let hurried = builder(&model).timeout(std::time::Duration::from_millis(1)).build::<Thought>();
    assert!(hurried.unwrap().ask("hi").await.answer().unwrap_err().contains("deadline of 1 s"));
    let misspelled = builder(&model).settings("agent.max_step = 1").build::<Thought>();
    assert!(misspelled.err().unwrap().to_string().contains("max_step"));

    let (sender, mut seen) = tokio::sync::mpsc::unbounded_channel();
    let router = axum::Router::new().fallback(async move |request: axum::extract::Request| {
        sender
            .send((request.uri().path().to_owned(), request.headers()["authorization"].clone()))
            .unwrap();
        axum::http::StatusCode::UNAUTHORIZED
    });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, router).await });
    let hosted = builder(&model).model(Provider::Openai, url, "any").api_key("sk-test");
    assert!(hosted.build::<Thought>().unwrap().ask("hi").await.answer().is_err());
    let (path, key) = seen.recv().await.unwrap();
    assert_eq!((path.as_str(), key.to_str().unwrap()), ("/v1/chat/completions", "Bearer sk-test"));
}

/// `cargo test` builds the examples, but `cargo test --test service` does not.
#[tokio::test]
async fn a_service_on_a_programs_own_tools_has_runs_a_page_replay_and_eval_and_no_inventory() {
    let mut app = TestApp::without_service(Launch::default(), [medications()]).await;
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_inventory-agent"));
    let ward = |args: &[&str]| {
        let mut command = Command::new(binary.with_file_name("examples").join("ward"));
        command.current_dir(app.folder.path()).env_clear().args(args);
        command.args([
            "--database",
            "sqlite://ward.db",
            "--answers",
            "direct",
            "--model-url",
            &app.model.url,
        ]);
        command
    };
    let mut evaluation = ward(&["eval", "suite.toml", "--min-right", "1"]);
    let log = std::fs::File::create(app.path("log")).unwrap();
    let serving = ward(&["--bind", "127.0.0.1:0"]).stderr(log).spawn();
    app.process = Some(serving.expect("run `cargo build --example ward` first"));
    let address =
        async || Some(app.log().split_once("Listening on ")?.1.split_once('\n')?.0.to_owned());
    app.url = eventually("the service to listen", address).await;

    let run = app.ask("What does P-1042 take?").await;

    assert_eq!(run["response"], TAKES);
    assert_eq!(
        each(&run, "insight"),
        [json!({"innerThought": "I have the id.", "confidence": "medium"})]
    );
    let (status, replay): (u16, Value) =
        outcome(app.post(&format!("/api/runs/{}/replay", id_of(&run)))).await;
    assert_eq!((status, &replay["run"]["response"]), (200, &json!(TAKES)));
    assert_eq!(app.get_json("/api/tools").await[0]["parameters"]["required"][0], "innerThought");
    assert_eq!(app.get_json("/api/about").await["hasInventory"], false);
    assert_eq!(app.get("/").await.status(), 200);
    assert_eq!(app.get("/api/inventory/summary").await.status(), 404);
    let suite = "[[cases]]\nquestion = 'What does P-1042 take?'\ntools = ['getMedications']\nholds = ['lisinopril']";
    std::fs::write(app.path("suite.toml"), suite).unwrap();
    let evaluated = tokio::task::spawn_blocking(move || evaluation.stdout(Stdio::null()).output());
    let output = evaluated.await.unwrap().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
