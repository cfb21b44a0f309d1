//! The same agent on another domain, with another insight.
//!
//! `cargo run --example patients`, with `AGENT_MODEL` set unless Ollama has qwen3:8b.

mod tools;

use inventory_agent::{Agent, Provider};
use tools::Thought;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let setting =
        |name: &str, default: &str| std::env::var(name).unwrap_or_else(|_| default.to_owned());
    let (url, model) = (setting("OLLAMA_HOST", "localhost"), setting("AGENT_MODEL", "qwen3:8b"));
    let agent = Agent::builder(tools::ROLE, tools::toolbox())
        .model(Provider::Ollama, url, model)
        .build::<Thought>()?;

    let run = agent.ask("Which medications does the patient in bed B7 take?").await;
    for decision in run.decisions() {
        if let Some(Thought { inner_thought, confidence }) = decision.insight() {
            println!(
                "{} {}: {inner_thought:?} ({confidence:?})",
                decision.tool(),
                decision.arguments()
            );
        }
    }
    println!("{:?}", run.answer()?);
    Ok(())
}
