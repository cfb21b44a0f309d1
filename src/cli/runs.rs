//! `runs`: lists stored runs, or shows one.

use std::io::{Write, stderr, stdout};

use super::show;
use crate::app::{AnyError, App};
use crate::runs::{Decision, Run, RunFilter, RunSource};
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
    /// Only runs with all of these words in the question or the answer
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// Only runs that this started: query, import, mcp or direct
    #[arg(long, value_parser = source_named)]
    source: Option<RunSource>,
    /// Only runs that are marked wrong
    #[arg(long)]
    wrong: bool,
    /// Only runs whose draft answer was replaced
    #[arg(long)]
    replaced: bool,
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
    let filter = RunFilter {
        tool: args.tool,
        max_confidence: args.max_confidence,
        q: args.search,
        source: args.source,
        correct: args.wrong.then_some(false),
        replaced: args.replaced.then_some(true),
        limit: Some(args.limit),
        ..RunFilter::default()
    };
    let page = app.runs.list(&filter).await?;
    if args.json {
        return Ok(show::json(&page)?);
    }
    for run in &page.items {
        writeln!(stdout(), "{}", printable(&line(run, &filter)))?;
    }
    if page.next.is_some() {
        writeln!(stderr(), "Older runs are not shown. Raise --limit, or narrow the search.")?;
    } else if page.items.is_empty() {
        writeln!(stdout(), "No runs found. Try: inventory-agent ask \"What is out of stock?\"")?;
    }
    Ok(())
}

fn line(run: &Run, filter: &RunFilter) -> String {
    let tools = Vec::from_iter(run.accepted().map(|decision| decision.tool.as_str())).join(",");
    let doubted = filter.max_confidence.and_then(|_| filter.least_confident(run));
    let confidence = doubted.map(confidences).unwrap_or_default();
    let source = match run.source {
        RunSource::Query => "",
        RunSource::Import => "[import] ",
        RunSource::Mcp => "[mcp] ",
        RunSource::Direct => "[direct] ",
    };
    let (status, question) = (run.status.as_str(), shorten(&run.query, 60));
    format!("{}  {status:<11}  {tools:<22}  {confidence}{source}{question}", run.id)
}

fn confidences(decision: &Decision) -> String {
    let [stated, measured] = [decision.confidence, decision.measured_confidence]
        .map(|share| share.map_or("-".to_owned(), |share| format!("{share:.2}")));
    format!("stated {stated:<4}  measured {measured:<4}  ")
}

fn source_named(name: &str) -> Result<RunSource, serde_json::Error> {
    serde_json::from_value(name.into())
}

pub async fn find(app: &App, id: &str) -> Result<Run, AnyError> {
    Ok(app.runs.get(id).await?.ok_or("There is no such run. `inventory-agent runs` lists them.")?)
}
