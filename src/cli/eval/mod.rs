//! `eval`: scores the model on a suite of questions.

mod report;

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::show;
use crate::app::{AnyError, App};
use crate::config::Config;
use crate::eval::{
    CaseResult, Catalogue, Comparison, Evaluation, Report, Split, Suite, export_marked_runs,
};

#[derive(clap::Args)]
pub struct EvalArgs {
    /// A TOML file of cases [default: the built-in suite]
    suite: Option<PathBuf>,
    /// The part of the suite to run
    #[arg(long, default_value = "all")]
    split: Part,
    /// Only cases with this text in their kind or question
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// The stock file to ask about [default: the suite's, else a copy of the current stock]
    #[arg(long, value_name = "FILE", requires = "suite")]
    catalogue: Option<PathBuf>,
    /// Also writes the result to this file, as JSON
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Shows what changed since this saved result
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Fails if a smaller share of the answers is right
    #[arg(long, value_name = "0..1", value_parser = fraction)]
    min_right: Option<f64>,
    /// Prints no questions, so that a held-out split stays unseen
    #[arg(long, conflicts_with = "json")]
    scores_only: bool,
    /// Prints the result as JSON, with every run
    #[arg(long)]
    json: bool,
    /// Prints the runs that have feedback as a suite, and asks nothing
    #[arg(long, conflicts_with_all = [
        "suite", "split", "only", "save", "compare", "min_right", "scores_only", "json",
    ])]
    export: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Dev,
    Test,
    All,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a share from 0 to 1, such as 0.85")
}

pub async fn run(config: Config, args: EvalArgs) -> Result<(), AnyError> {
    if args.export {
        let suite = export_marked_runs(&*App::open(config).await?).await?;
        return Ok(write!(stdout(), "{suite}")?);
    }
    let suite = chosen_suite(&args)?;
    let earlier = args.compare.as_deref().map(Comparison::read_earlier).transpose()?;
    let saving = args.save.as_deref().map(|path| draft_beside(path).map(|draft| (draft, path)));
    let saving = saving.transpose()?;
    // Dropping the work removes its scratch database.
    let report = tokio::select! {
        report = evaluate(config, suite, earlier.as_deref()) => report?,
        _ = tokio::signal::ctrl_c() => return Err("Stopped before the last case.".into()),
    };
    if let Some((mut draft, path)) = saving {
        draft.write_all(&serde_json::to_vec_pretty(&report)?)?;
        draft.persist(path)?;
    }
    let printed = match args.json {
        true => show::json(&report),
        false => write!(stdout(), "{}", report::text(&report, !args.scores_only)),
    };
    let right = report.scores.right_answer;
    match args.min_right {
        Some(least) if right.rate() < Some(least) => {
            let (count, of) = (right.count, right.of);
            Err(format!("{count} of {of} answers are right, under --min-right {least}.").into())
        }
        _ => Ok(printed?),
    }
}

fn chosen_suite(args: &EvalArgs) -> Result<Suite, AnyError> {
    let mut suite = args.suite.as_deref().map_or_else(Suite::built_in, Suite::read)?;
    if let Some(file) = &args.catalogue {
        suite.catalogue = Catalogue::File(file.clone());
    }
    let split = match args.split {
        Part::Dev => Some(Split::Dev),
        Part::Test => Some(Split::Test),
        Part::All => None,
    };
    suite.select(split, args.only.as_deref().unwrap_or_default())?;
    Ok(suite)
}

/// Made before the first question, so that a bad path costs no time and an old result is not lost.
fn draft_beside(path: &Path) -> Result<tempfile::NamedTempFile, String> {
    let folder = path.parent().filter(|_| !path.is_dir()).ok_or(std::io::ErrorKind::IsADirectory);
    let draft = folder.map_err(Into::into).and_then(tempfile::NamedTempFile::new_in);
    draft.map_err(|error| {
        format!("Cannot write {}: {}. Give --save another file.", path.display(), error.kind())
    })
}

async fn evaluate(
    config: Config,
    suite: Suite,
    earlier: Option<&[CaseResult]>,
) -> Result<Report, AnyError> {
    let style = ProgressStyle::with_template("{spinner} {bar:30} {pos}/{len} {elapsed} {msg}")?;
    let bar = ProgressBar::new(suite.cases.len() as u64).with_style(style);
    let bar = bar.with_message("Loading the stock").with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    let evaluation = Evaluation::prepare(config, &suite).await?;
    bar.set_message("Warming the model up");
    evaluation.warm_up().await?;
    let mut results: Vec<CaseResult> = Vec::new();
    for case in suite.cases {
        bar.set_message(format!("{} right", results.iter().filter(|it| it.right_answer).count()));
        results.push(evaluation.run(case).await?);
        bar.inc(1);
    }
    Ok(evaluation.report(results, earlier).await?)
}
