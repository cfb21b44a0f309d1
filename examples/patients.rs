//! The same agent on another domain, with another insight. All of the data is made up.
//!
//! `cargo run --example patients`, with `AGENT_MODEL` set unless Ollama has qwen3:8b.

use inventory_agent::{
    Agent, Explanation, Insight, Tool, ToolError, ToolGuide, ToolOutput, Toolbox,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Thought {
    /// Why this tool rather than the others.
    inner_thought: String,
    /// How sure you are.
    #[schemars(extend("enum" = ["high", "medium", "low"]))]
    confidence: String,
}

impl Insight for Thought {
    fn into_explanation(self) -> Explanation {
        let confidence = match self.confidence.as_str() {
            "high" => 0.9,
            "medium" => 0.6,
            _ => 0.3,
        };
        Explanation::new(self.inner_thought, confidence, Vec::new())
    }
}

/// Declares a tool that looks its one argument up in a table of one row.
macro_rules! look_up {
    ($tool:ident, $name:literal, $args:ident { $key:ident }, $known:literal => $sentence:literal) => {
        struct $tool;

        #[derive(Deserialize, JsonSchema)]
        struct $args {
            $key: String,
        }

        impl Tool for $tool {
            const NAME: &'static str = $name;
            type Args = $args;

            async fn call(&self, args: $args) -> Result<ToolOutput, ToolError> {
                match args.$key.to_uppercase().ends_with($known) {
                    true => Ok(ToolOutput::new(json!({"found": $sentence}), $sentence)),
                    false => Err(ToolError::refused(format!("{} is not on record.", args.$key))),
                }
            }
        }
    };
}

look_up!(FindId, "findPatientId", Bed { bed }, "B7" => "The patient in bed B7 has the id P-1042.");
look_up!(Medications, "getMedications", Patient { id }, "P-1042" => "P-1042 takes 10 mg of lisinopril daily.");
look_up!(Appointments, "getAppointments", Visitor { id }, "P-1042" => "P-1042 is due on 3 March 2027.");

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    tracing_subscriber::fmt()
        .with_env_filter("info,inventory_agent::decision_record=off")
        .with_target(false)
        .init();
    let find = ToolGuide::new("The id of the patient in a bed. The other tools need it.").example(
        "What does the patient in bed A2 take?",
        json!({"innerThought": "I have a bed, but need an id first.", "bed": "A2", "confidence": "high", "moreLookups": true}),
    );
    let medications = ToolGuide::new("The medications of a patient, by id.").example(
        "Result 1: The patient in bed A2 has the id P-77.\n\nQuestion: What does the patient in bed A2 take?",
        json!({"innerThought": "Now I have the id, and they ask what is taken.", "id": "P-77", "confidence": "high"}),
    );
    let appointments = ToolGuide::new("The appointments of a patient, by id.");
    let tools = Toolbox::new()
        .with(FindId, find)
        .with(Medications, medications)
        .with(Appointments, appointments);

    let setting =
        |name: &str, default: &str| std::env::var(name).unwrap_or_else(|_| default.to_owned());
    let (url, model) = (setting("OLLAMA_HOST", "localhost"), setting("AGENT_MODEL", "qwen3:8b"));
    let agent =
        Agent::on_ollama::<Thought>(&url, &model, "You help ward staff look up patients.", tools)?;
    agent.ask("Which medications does the patient in bed B7 take?").await.answer()?;
    Ok(())
}
