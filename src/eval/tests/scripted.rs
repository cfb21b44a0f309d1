//! A built-in shop, with a model that makes a given call and then gives a given answer.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::routing::post;
use serde_json::{Value, json};

use crate::agent::Answers;
use crate::config::Config;
use crate::eval::suite::Case;
use crate::eval::{CaseResult, Evaluation, Split, Suite};

pub struct ScriptedShop {
    evaluation: Evaluation,
    /// The message with the call, and the one with the answer.
    script: Arc<Mutex<[Value; 2]>>,
}

impl ScriptedShop {
    pub async fn open(split: Split, answers: Answers) -> Self {
        Self::of(&Suite::built_in(split).unwrap(), answers).await
    }

    pub async fn of(suite: &Suite, answers: Answers) -> Self {
        let script = Arc::new(Mutex::new([Value::Null, Value::Null]));
        let scripted = Arc::clone(&script);
        let chat = post(async move |request: String| {
            let turn = usize::from(request.contains(r#""role":"tool""#));
            format!("{}\n", json!({"message": scripted.lock().unwrap()[turn], "done": true}))
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut config = Config::built_in().unwrap();
        config.model.url = format!("http://{}", listener.local_addr().unwrap());
        config.agent.answers = answers;
        // The one scripted call is also the reply to a case's earlier questions, which do not give its names.
        config.agent.check_arguments = false;
        config.doubt.think_again = false;
        tokio::spawn(axum::serve(listener, Router::new().route("/api/chat", chat)).into_future());
        let evaluation = Evaluation::prepare(config, suite).await.unwrap();
        Self { evaluation, script }
    }

    /// `function` has the tool's `name` and `arguments`.
    pub async fn run(&self, mut function: Value, answer: &str, case: Case) -> CaseResult {
        function["arguments"]["reasoningExplanation"] = json!("It fits.");
        function["arguments"]["confidence"] = json!(0.9);
        function["arguments"]["contextualNotes"] = json!([]);
        *self.script.lock().unwrap() =
            [json!({"tool_calls": [{"function": function}]}), json!({"content": answer})];
        self.evaluation.run(case).await.unwrap()
    }
}
