//! `proposals`, `approve` and `reject`, and the question that `ask` ends with.

use std::io::{IsTerminal, Write, stdin, stdout};
use std::sync::Arc;

use super::{confirm, show};
use crate::app::{AnyError, App};
use crate::runs::{CallStatus, Proposal, ProposalFilter, ProposalStatus};
use crate::text::printable;

#[derive(clap::Args)]
pub struct ListArgs {
    /// Only those that are pending, approved, rejected or expired
    #[arg(long, value_parser = status)]
    status: Option<ProposalStatus>,
    /// How many to list, up to 200
    #[arg(long, default_value_t = 20)]
    limit: u32,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct VerdictArgs {
    /// The proposal
    id: String,
    /// Prints the proposal as JSON
    #[arg(long)]
    json: bool,
}

fn status(text: &str) -> Result<ProposalStatus, &'static str> {
    serde_json::from_value(text.into())
        .map_err(|_| "expected pending, approved, rejected or expired")
}

pub async fn list(app: &App, args: ListArgs) -> Result<(), AnyError> {
    let filter = ProposalFilter { status: args.status, limit: Some(args.limit), cursor: None };
    let page = app.runs.proposals(&filter).await?;
    if args.json {
        return Ok(show::json(&page)?);
    }
    if page.items.is_empty() {
        writeln!(stdout(), "No proposals.")?;
    }
    for proposal in &page.items {
        write!(stdout(), "{}", show::proposal(proposal))?;
    }
    if page.next.is_some() {
        writeln!(stdout(), "There are older ones. Raise --limit to see more.")?;
    }
    Ok(())
}

pub async fn approve(app: &Arc<App>, args: VerdictArgs) -> Result<(), AnyError> {
    let proposal = app.approve(&args.id).await?;
    print(&proposal, args.json)?;
    match proposal.outcome.is_some_and(|outcome| outcome.status != CallStatus::Ok) {
        true => Err("The call was approved, but is not known to have succeeded.".into()),
        false => Ok(()),
    }
}

pub async fn reject(app: &App, args: VerdictArgs) -> Result<(), AnyError> {
    Ok(print(&app.reject(&args.id).await?, args.json)?)
}

/// Only a person at a terminal is asked: text that was piped in is nobody's approval.
pub async fn offer(app: &Arc<App>, proposals: &[Proposal]) -> Result<(), AnyError> {
    let mut is_attended = stdin().is_terminal() && stdout().is_terminal();
    for proposal @ Proposal { id, summary, .. } in proposals {
        writeln!(stdout(), "\n{}", printable(summary))?;
        // The summary may be cut short, and a person must see all that they approve.
        let arguments = proposal.call.as_ref().map(|call| call.arguments.to_string());
        if let Some(arguments) = arguments.filter(|it| !summary.contains(it)) {
            writeln!(stdout(), "In full: {}", printable(&arguments))?;
        }
        if !proposal.is_pending() {
            print(proposal, false)?;
            continue;
        }
        if is_attended {
            tokio::select! {
                yes = confirm("Approve?") => {
                    let settled = if yes? { app.approve(id).await } else { app.reject(id).await };
                    print(&settled?, false)?;
                    continue;
                }
                _ = tokio::signal::ctrl_c() => is_attended = false,
            }
            writeln!(stdout())?;
        }
        let program = app.config.program_name();
        writeln!(stdout(), "Nothing has changed yet. To apply it: {program} approve {id}")?;
    }
    Ok(())
}

fn print(proposal: &Proposal, as_json: bool) -> std::io::Result<()> {
    match as_json {
        true => show::json(proposal),
        false => writeln!(stdout(), "{}", printable(&proposal.in_words())),
    }
}
