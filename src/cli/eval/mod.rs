//! `eval`: scores the model on a suite of questions.

mod report;

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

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
        let suite = App::open_with_servers(config)
            .await?
            .closing_after(async |app| export_marked_runs(&app).await)
            .await?;
        return Ok(write!(stdout(), "{suite}")?);
    }
    if args.suite.is_none() && !config.has_inventory {
        return Err("The built-in suite is about the inventory. Give a suite of your own.".into());
    }
    let suites = chosen_suites(&args)?;
    let earlier = args.compare.as_deref().map(Comparison::read_earlier).transpose()?;
    let saving = args.save.as_deref().map(|path| temp_file_beside(path).map(|draft| (draft, path)));
    let saving = saving.transpose()?;
    // Dropping the work removes its scratch database.
    let report = tokio::select! {
        report = evaluate(config, suites, earlier.as_deref()) => report?,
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

/// One for each catalogue that is asked about.
fn chosen_suites(args: &EvalArgs) -> Result<Vec<Suite>, AnyError> {
    let mut suites = match &args.suite {
        Some(path) => vec![own_suite(path, args)?],
        None => vec![Suite::built_in(Split::Dev)?, Suite::built_in(Split::Test)?],
    };
    let split = match args.split {
        Part::Dev => Some(Split::Dev),
        Part::Test => Some(Split::Test),
        Part::All => None,
    };
    for suite in &mut suites {
        suite.select(split, args.only.as_deref().unwrap_or_default());
    }
    suites.retain(|suite| !suite.cases.is_empty());
    if suites.is_empty() {
        return Err("No case of the suite matches. Loosen --only or --split.".into());
    }
    Ok(suites)
}

fn own_suite(path: &Path, args: &EvalArgs) -> Result<Suite, AnyError> {
    let mut suite = match Suite::read(path) {
        // The parser quotes the faulty line, which may be a question.
        Err(_) if args.scores_only && path.is_file() => {
            let remedy = "Run it without --scores-only to see it";
            return Err(format!("The suite {} has a fault. {remedy}.", path.display()).into());
        }
        read => read?,
    };
    if let Some(file) = &args.catalogue {
        suite.catalogue = Catalogue::File(file.clone());
    }
    Ok(suite)
}

/// A temporary file for `--save`. It is made before the first question, so that a bad path fails at
/// once, and it leaves an old result intact until the run ends.
fn temp_file_beside(path: &Path) -> Result<tempfile::NamedTempFile, String> {
    let folder = path.parent().filter(|_| !path.is_dir()).ok_or(std::io::ErrorKind::IsADirectory);
    let draft = folder.map_err(Into::into).and_then(tempfile::NamedTempFile::new_in);
    draft.map_err(|error| {
        format!("Cannot write {}: {}. Give --save another file.", path.display(), error.kind())
    })
}

async fn evaluate(
    config: Config,
    suites: Vec<Suite>,
    earlier: Option<&[CaseResult]>,
) -> Result<Report, AnyError> {
    let style = ProgressStyle::with_template("{spinner} {bar:30} {pos}/{len} {elapsed} {msg}")?;
    let cases = suites.iter().map(|suite| suite.cases.len() as u64).sum();
    let bar = ProgressBar::new(cases).with_style(style);
    let bar = bar.with_message("Loading the stock").with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    // All are loaded first, so that a fault in the last does not end a long run.
    let mut evaluations = Vec::new();
    for suite in suites {
        evaluations.push((Evaluation::prepare(config.clone(), &suite).await?, suite.cases));
    }
    let mut results: Vec<CaseResult> = Vec::new();
    let (mut warm_up, mut setup) = (Duration::ZERO, None);
    for (evaluation, cases) in evaluations {
        bar.set_message("Warming the model up");
        let start = Instant::now();
        evaluation.warm_up().await?;
        warm_up += start.elapsed();
        for case in cases {
            let right = results.iter().filter(|it| it.right_answer).count();
            bar.set_message(format!("{right} right"));
            let result = evaluation.run(case).await?;
            if setup.is_none() {
                setup = evaluation.setup_of(&result).await?;
            }
            results.push(result);
            bar.inc(1);
        }
        evaluation.close().await;
    }
    Ok(Report::new(config.model.name, setup, warm_up, results, earlier))
}
