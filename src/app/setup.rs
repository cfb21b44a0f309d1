//! The record of what shaped a run.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::agent::Agent;
use crate::config::Config;
use crate::db::DbError;
use crate::runs::RunStore;

/// Gives the id that runs refer to it by.
pub async fn save(runs: &RunStore, config: &Config, agent: &Agent) -> Result<String, DbError> {
    let setup = describe(config, agent);
    let id: String =
        Sha256::digest(setup.to_string())[..8].iter().map(|b| format!("{b:02x}")).collect();
    runs.save_setup(&id, &setup).await?;
    Ok(id)
}

/// All that shapes a run's decisions, apart from its question and the stock.
fn describe(config: &Config, agent: &Agent) -> Value {
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "model": config.model,
        "profile": config.profile,
        "agent": config.agent,
        "examples": config.examples,
        "doubt": config.doubt,
        "language": config.language,
        "argumentKinds": config.argument_kinds,
        "inventory": config.inventory,
        "prompt": config.prompt,
        "grounding": config.grounding,
        "decline": {"reply": config.decline.reply, "causes": config.decline.causes},
        "tools": agent.describe_tools(),
    })
}
