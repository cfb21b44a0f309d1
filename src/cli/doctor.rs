//! `doctor`: checks what the service depends on, and says how to mend it.

use std::io::{Write, stdout};
use std::sync::Arc;
use std::time::Duration;

use crate::agent::ToolMode;
use crate::app::{AnyError, App};
use crate::config::Config;
use crate::mcp::{Server, Status};
use crate::text::printable;

pub async fn run(config: Config) -> Result<(), AnyError> {
    let opened = database(config.clone()).await;
    let app = opened.as_ref().ok().map(|(app, _)| app.as_ref());
    let servers = app.into_iter().flat_map(|app| app.servers.iter());
    let servers: Vec<_> = servers.map(|server| ("mcp", mcp_server(server))).collect();
    let model_finding = model(&config, app).await;
    if let Some(app) = app {
        app.close_servers().await;
    }
    let mut checks = vec![
        ("access", access(&config)),
        ("model", model_finding),
        ("database", opened.map(|(_, finding)| finding)),
    ];
    checks.extend(servers);
    for (name, outcome) in &checks {
        let (mark, finding) = match outcome {
            Ok(finding) => ("ok", finding.clone()),
            Err(fault) => ("FAILED", fault.to_string()),
        };
        writeln!(stdout(), "{mark:<8}{name:<10}{}", printable(&finding))?;
    }
    if let Ok(model) = crate::model::connect(&config.model) {
        for caveat in model.caveats().await {
            writeln!(stdout(), "{:<8}{:<10}{}", "note", "model", printable(&caveat))?;
        }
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

async fn model(config: &Config, app: Option<&App>) -> Result<String, AnyError> {
    let native = config.agent.tool_mode() == ToolMode::Native;
    crate::model::connect(&config.model)?.check(native).await?;
    let mode = if native { "native" } else { "constrained" };
    let name = &config.model.name;
    let Some(app) = app else {
        return Ok(format!("the model server has {name}, which is not tried without the database"));
    };
    // A server can list a model and still refuse every request as we send it.
    eprintln!("Trying the model. On a CPU, one that is not loaded can take a few minutes.");
    let seconds = config.agent.timeout_seconds;
    let agent = app.agent();
    let trial = tokio::time::timeout(Duration::from_secs(seconds.into()), agent.warm_up());
    trial.await.map_err(|_| {
        format!("{name} gave no reply in {seconds} s. Use a smaller model, or raise agent.timeout_seconds.")
    })??;
    Ok(format!("{name} took a trial request for {mode} calls"))
}

/// Opening the app also writes to the database, and checks the tools and their examples.
async fn database(config: Config) -> Result<(Arc<App>, String), AnyError> {
    let url = config.database_url()?;
    let app = App::open_with_servers(config).await?;
    // A PostgreSQL address may hold a password.
    let place = if url.starts_with("sqlite:") { url.as_str() } else { "PostgreSQL" };
    Ok((app, format!("{place} can be read and written")))
}

fn mcp_server(server: &Server) -> Result<String, AnyError> {
    let name = &server.name;
    match server.status() {
        Status::Up => Ok(format!("{name} has {} tools", server.tools().len())),
        Status::Starting => {
            Err(format!("{name} has not answered within mcp.start_seconds.").into())
        }
        Status::Down(cause) => Err(cause.into()),
    }
}
