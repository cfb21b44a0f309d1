//! The command line.

mod ask;
mod backup;
mod doctor;
mod eval;
mod import;
mod mcp;
mod probe;
mod proposals;
mod replay;
mod runs;
mod serve;
mod show;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::app::{AnyError, App};
use crate::config::{Config, Flags, OwnTools};
use crate::telemetry;
use crate::text::printable_lines;

/// Answers stock questions in plain words, and shows why it did what it did.
#[derive(Parser)]
#[command(name = "inventory-agent", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Runs the service (the default)
    Serve,
    /// Answers once, showing each decision as it is made
    Ask(ask::AskArgs),
    /// Serves every tool to an MCP client, over standard input and output
    Mcp,
    /// Lists the changes that were proposed
    Proposals(proposals::ListArgs),
    /// Applies a proposed change
    Approve(proposals::VerdictArgs),
    /// Turns a proposed change down
    Reject(proposals::VerdictArgs),
    /// Loads an inventory file
    Import(import::ImportArgs),
    /// Lists runs, or shows one
    Runs(runs::RunsArgs),
    /// Asks a stored question again, and shows what changed
    Replay(replay::ReplayArgs),
    /// Tests a stated reason: asks again with each part of the question left out
    Probe(probe::ProbeArgs),
    /// Scores the model on a suite of questions
    Eval(eval::EvalArgs),
    /// Copies the SQLite database to a new file, also while the service runs
    Backup(backup::BackupArgs),
    /// Checks the model server, the model, the database and the MCP servers
    Doctor,
}

/// The whole `inventory-agent` program, on this process's arguments and environment.
pub fn run_command_line() -> ExitCode {
    crate::import::read_workbook_if_asked().unwrap_or_else(|| run_with(None))
}

/// The same on a program's own tools, where it gives any.
pub(crate) fn run_with(own_tools: Option<OwnTools>) -> ExitCode {
    match start(own_tools) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of a pipe, such as `head`, has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|e: &std::io::Error| e.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {}", printable_lines(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn start(own_tools: Option<OwnTools>) -> Result<(), AnyError> {
    match dotenvy::from_path(".env") {
        // The library's own message would repeat the line, which may hold a secret.
        Err(error) if !error.not_found() => {
            return Err(".env cannot be read: each line must be NAME=value.".into());
        }
        _ => {}
    }
    let Cli { command, flags } = parse(own_tools.as_ref());
    let (command, config) = (command.unwrap_or(Command::Serve), Config::load(flags, own_tools)?);
    // Other commands show their own output, which the log would only repeat.
    telemetry::init_logging(
        config.log_format,
        if matches!(command, Command::Serve | Command::Mcp) { "info" } else { "off" },
    );
    let (runtime, reads_input) = (tokio::runtime::Runtime::new()?, matches!(command, Command::Mcp));
    let outcome = runtime.block_on(run(command, config));
    if reads_input {
        // Otherwise it would wait for the thread that reads standard input.
        runtime.shutdown_background();
    }
    outcome
}

fn parse(own_tools: Option<&OwnTools>) -> Cli {
    let mut definition = Cli::command();
    if let Some(own) = own_tools {
        let about = "Answers questions in plain words, and shows why it did what it did";
        definition =
            definition.name(own.name).about(about).mut_subcommand("import", |it| it.hide(true));
    }
    Cli::from_arg_matches(&definition.get_matches()).unwrap_or_else(|error| error.exit())
}

async fn run(command: Command, config: Config) -> Result<(), AnyError> {
    match command {
        Command::Serve => {
            serve::check_exposure(&config.server)?;
            with_servers(config, serve::run).await
        }
        Command::Ask(args) => with_servers(config, |app| ask::run(app, args)).await,
        Command::Mcp => with_servers(config, mcp::run).await,
        Command::Proposals(args) => proposals::list(&*App::open(config).await?, args).await,
        Command::Approve(args) => {
            let app = App::open(config).await?;
            app.closing_after(async |app| proposals::approve(&app, args).await).await
        }
        Command::Reject(args) => proposals::reject(&*App::open(config).await?, args).await,
        Command::Import(args) => import::run(config, args).await,
        Command::Runs(args) => runs::run(&*App::open(config).await?, args).await,
        Command::Replay(args) => with_servers(config, |app| replay::run(app, args)).await,
        Command::Probe(args) => {
            with_servers(config, async |app| probe::run(&app, args).await).await
        }
        Command::Eval(args) => eval::run(config, args).await,
        Command::Backup(args) => backup::run(config, args).await,
        Command::Doctor => doctor::run(config).await,
    }
}

async fn with_servers(
    config: Config,
    command: impl AsyncFnOnce(Arc<App>) -> Result<(), AnyError>,
) -> Result<(), AnyError> {
    App::open_with_servers(config).await?.closing_after(command).await
}

/// Asks the person at the terminal. Anything but a yes is a no.
async fn confirm(question: &str) -> std::io::Result<bool> {
    print!("{question} [y/N] ");
    std::io::stdout().flush()?;
    let (sender, answer) = tokio::sync::oneshot::channel();
    // The runtime would wait for one of its own threads, and so for Enter, after Ctrl-C.
    std::thread::spawn(move || sender.send(std::io::stdin().lines().next()));
    let line = answer.await.ok().flatten().transpose()?.unwrap_or_default();
    Ok(matches!(line.trim().to_lowercase().as_str(), "y" | "yes"))
}
