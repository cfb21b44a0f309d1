//! An agent built from outside the crate, on tools of its own.

mod building;
mod released;

use inventory_agent::{
    Agent, Explanation, Insight, Tool, ToolError, ToolGuide, ToolOutput, Toolbox,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::support::*;

#[derive(Deserialize, JsonSchema)]
struct Thought {
    why: String,
}

impl Insight for Thought {
    fn into_explanation(self) -> Explanation {
        Explanation::new(self.why, 0.9, Vec::new())
    }
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    tags: Option<Vec<String>>,
}

struct FindNotes;

impl Tool for FindNotes {
    const NAME: &'static str = "findNotes";
    type Args = Filter;

    async fn call(&self, filter: Filter) -> Result<ToolOutput, ToolError> {
        Ok(ToolOutput::new(json!(filter.tags), "There is one note."))
    }
}

#[tokio::test]
async fn the_model_is_given_every_argument_and_every_example() {
    let call = json!({"why": "By tag.", "tool": "findNotes", "arguments": {"tags": ["urgent"]}});
    let model = StandIn::start([prose(&call.to_string()), prose("There is one note.")]).await;
    let guide = ToolGuide::new("Finds notes.")
        .example("any notes?", json!({"why": "First look at all."}))
        .example("any notes?", json!({"why": "Then narrow them.", "tags": ["new"]}));
    let tools = Toolbox::new().with(FindNotes, guide);
    let agent = Agent::on_ollama::<Thought>(&model.url, "any", "You find notes.", tools).unwrap();

    let run = agent.ask("find notes tagged urgent").await;

    assert_eq!(run.answer().unwrap(), "There is one note.");
    let request = &model.requests()[0];
    let arguments = &request["format"]["anyOf"][0]["properties"]["arguments"];
    assert!(arguments["properties"]["tags"].is_object(), "{arguments}");
    let system = request["messages"][0].to_string();
    assert!(system.contains("First look at all.") && system.contains("Then narrow them."));
}
