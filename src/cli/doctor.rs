//! `doctor`: checks what the service depends on, and says how to mend it.

use std::io::{Write, stdout};

use crate::agent::ToolMode;
use crate::app::{AnyError, App};
use crate::config::Config;
use crate::text::printable;

pub async fn run(config: Config) -> Result<(), AnyError> {
    let checks = [
        ("access", access(&config)),
        ("model", model(&config).await),
        ("database", database(config).await),
    ];
    for (name, outcome) in &checks {
        let (mark, finding) = match outcome {
            Ok(finding) => ("ok", finding.clone()),
            Err(fault) => ("FAILED", fault.to_string()),
        };
        writeln!(stdout(), "{mark:<8}{name:<10}{}", printable(&finding))?;
    }
    match checks.iter().all(|(_, outcome)| outcome.is_ok()) {
        true => Ok(()),
        false => Err("Not ready: mend what failed above.".into()),
    }
}

fn access(config: &Config) -> Result<String, AnyError> {
    super::serve::check_exposure(&config.server)?;
    let who = match (config.server.keys.is_empty(), config.server.is_local()) {
        (false, _) => "holders of a key",
        (true, true) => "this machine only",
        (true, false) => "anyone who can reach it",
    };
    Ok(format!("{} is for {who}", config.server.bind))
}

async fn model(config: &Config) -> Result<String, AnyError> {
    let native = config.agent.tool_mode() == ToolMode::Native;
    crate::model::connect(&config.model)?.check(native).await?;
    let mode = if native { "native" } else { "constrained" };
    Ok(format!("the model server answers, and has {} for {mode} calls", config.model.name))
}

/// Opening the app also writes to the database, and checks the tools and their examples.
async fn database(config: Config) -> Result<String, AnyError> {
    let url = config.database_url()?;
    App::open(config).await?;
    // A PostgreSQL address may hold a password.
    let place = if url.starts_with("sqlite:") { url.as_str() } else { "PostgreSQL" };
    Ok(format!("{place} can be read and written"))
}
