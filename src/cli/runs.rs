//! `runs`: lists stored runs, or shows one.

use std::io::{Write, stdout};

use super::show;
use crate::app::{AnyError, App};
use crate::runs::{Run, RunFilter};
use crate::text::{printable, shorten};

#[derive(clap::Args)]
pub struct RunsArgs {
    /// The run to show
    id: Option<String>,
    /// Only runs that called this tool
    #[arg(long)]
    tool: Option<String>,
    /// Only runs with a stated or measured confidence of at most this
    #[arg(long, value_name = "0..1")]
    max_confidence: Option<f64>,
    /// Only runs with this text in the question or the answer
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// How many runs to list, up to 200
    #[arg(long, default_value_t = 20)]
    limit: u32,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(app: &App, args: RunsArgs) -> Result<(), AnyError> {
    if let Some(id) = &args.id {
        let run = find(app, id).await?;
        return Ok(if args.json {
            show::json(&run)
        } else {
            write!(stdout(), "{}", show::run(&run))
        }?);
    }
    let RunsArgs { tool, max_confidence, search: q, limit, .. } = args;
    let filter = RunFilter { tool, max_confidence, q, limit: Some(limit), ..RunFilter::default() };
    let page = app.runs.list(&filter).await?;
    if args.json {
        return Ok(show::json(&page)?);
    }
    if page.items.is_empty() {
        writeln!(stdout(), "No runs. Try: inventory-agent ask \"What is out of stock?\"")?;
    }
    for run in &page.items {
        let tools: Vec<_> = run.accepted().map(|decision| decision.tool.as_str()).collect();
        let (status, question) = (run.status.as_str(), shorten(&run.query, 60));
        writeln!(
            stdout(),
            "{}  {status:<11}  {:<22}  {}",
            run.id,
            tools.join(","),
            printable(&question)
        )?;
    }
    Ok(())
}

pub async fn find(app: &App, id: &str) -> Result<Run, AnyError> {
    Ok(app.runs.get(id).await?.ok_or("There is no such run. `inventory-agent runs` lists them.")?)
}
