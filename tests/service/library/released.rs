//! Each item of the first release, used as a program written against it may. This must never need a change.

use std::error::Error;
use std::fmt::Debug;
use std::process::ExitCode;

use inventory_agent::{
    Agent, Explanation, Insight, Run, SetupError, Tool, ToolError, ToolGuide, ToolOutput, Toolbox,
    run_command_line,
};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::*;

/// Neither `Clone`, `Debug`, `Serialize` nor `Send`, since none was asked of an insight.
#[derive(Deserialize, JsonSchema)]
struct Why {
    why: String,
    #[serde(skip)]
    _not_send: std::marker::PhantomData<*const ()>,
}

impl Insight for Why {
    fn into_explanation(self) -> Explanation {
        Explanation::new(self.why, 0.2, vec!["A note.".to_owned()])
    }
}

#[derive(Deserialize, JsonSchema)]
struct Args {
    limit: String,
}

struct Echo;

impl Tool for Echo {
    const NAME: &'static str = "echo";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        match args.limit.as_str() {
            "refuse" => Err(ToolError::refused("Not that.")),
            "boxed" => Err(ToolError::Refused(Box::new(ToolOutput::new(0, "Nor that.")))),
            "down" => Err(ToolError::Unavailable("It is down.".to_owned())),
            word => Ok(ToolOutput::new([word], format!("The word is {word}."))),
        }
    }
}

fn agent(url: &str, guide: ToolGuide) -> Result<Agent, SetupError> {
    Agent::on_ollama::<Why>(url, "smollm2", "You echo.", Toolbox::new().with(Echo, guide))
}

#[tokio::test]
async fn an_agent_answers_refuses_and_fails_as_it_did() {
    for (word, outcome, expected) in [
        ("plum", "ok", Ok("The word is plum.")),
        ("refuse", "error", Ok("Not that.")),
        ("boxed", "error", Ok("Nor that.")),
        ("down", "error", Err("It is down.")),
    ] {
        let call = json!({"why": "To echo.", "tool": "echo", "arguments": {"limit": word}});
        let model = StandIn::start([prose(&call.to_string()), prose("")]).await;
        let guide = ToolGuide::new("Echoes.").example("say a", json!({"why": "So.", "limit": "a"}));
        let agent = agent(&model.url, guide).unwrap();

        let run: Run = tokio::spawn(async move { agent.ask("say 3 things").await }).await.unwrap();

        assert_eq!(run.answer(), expected);
        let stored: Value = serde_json::to_value(&run).unwrap();
        assert_eq!(each(&stored, "outcome"), [outcome]);
        assert_eq!(each(&stored, "arguments"), [json!({"limit": word})]);
        let thinking = json!({"reasoningExplanation": "To echo.", "confidence": 0.2, "contextualNotes": ["A note."]});
        assert_eq!(stored["thinking"], thinking);
        assert_eq!(serde_json::from_value::<Run>(stored).unwrap().answer(), expected);
    }
}

#[test]
fn the_types_keep_their_traits() {
    fn data<T: Debug + Clone + Serialize + DeserializeOwned + JsonSchema + Send + Sync>() {}
    fn error<T: Error + Send + Sync + 'static>() {}
    fn shared<T: Send + Sync + 'static>() {}
    fn output<T: Debug + Clone + Send + Sync>() {}
    let _ = (data::<Run>, data::<Explanation>, data::<ToolGuide>, output::<ToolOutput>);
    let _ = (error::<SetupError>, error::<ToolError>, shared::<Agent>, shared::<Toolbox>);
    let _: (fn() -> ExitCode, Toolbox, ToolGuide) =
        (run_command_line, Toolbox::default(), ToolGuide::default());
    assert_eq!(Run::default().answer(), Err("running"));
    assert_eq!(
        Explanation::new("a".into(), 1.0, vec![]),
        Explanation::new("a".into(), 1.0, vec![])
    );
    let unexplained = ToolGuide::new("Echoes.").example("say a", json!({"limit": "a"}));
    assert!(agent("localhost", unexplained).err().unwrap().to_string().contains("why is missing"));
}
