//! `import FILE`.

mod report;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::app::{self, AnyError, App};
use crate::config::Config;
use crate::import::{
    DateOrder, DecimalMark, ImportError, ImportOptions, ImportReport, Importer, Override,
    Suggestion, TextEncoding, file_name,
};
use crate::inventory::{Consent, ImportKind, Rename};
use crate::text::{json_for_terminal, printable};

#[derive(Debug, clap::Args)]
pub struct ImportArgs {
    /// A CSV or TSV file, or a workbook (.xlsx, .xlsb, .xls, .ods)
    #[arg(required_unless_present_any = ["undo", "list"])]
    file: Option<PathBuf>,
    /// Show the mapping and the totals, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// stock replaces the stock at the file's locations, count sets only the lines listed, delivery adds,
    /// sales adds to the history of sales
    #[arg(long, default_value = "stock")]
    kind: ImportKind,
    /// Also take a file's newly counted sales off the stock
    #[arg(long)]
    deduct: bool,
    /// Read a field from this column, given by name or number; FIELD= leaves it unread
    #[arg(long, value_name = "FIELD=COLUMN")]
    map: Vec<Override>,
    /// Guess the columns, although some were confirmed for a file with these headers
    #[arg(long)]
    forget_mapping: bool,
    /// Do not ask the model about columns that cannot be settled
    #[arg(long)]
    no_model: bool,
    /// Where the rows are that name no location
    #[arg(long, value_name = "NAME")]
    location: Option<String>,
    /// The file's location NEW is the one that the stock calls OLD
    #[arg(long, value_name = "OLD=NEW")]
    rename_location: Vec<Rename>,
    /// Counts a delivery, or a day of sales, that looks like a repeat
    #[arg(long)]
    again: bool,
    /// Ask nothing, as when the input is not a terminal
    #[arg(long, short)]
    yes: bool,
    /// Do exactly what the dry run with this check reported, or nothing
    #[arg(long, value_name = "CHECK")]
    confirm: Option<String>,
    /// The file has no header, so its columns go by their numbers
    #[arg(long)]
    no_header: bool,
    /// The sheet to read [default: the one that looks most like stock]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The decimal mark, for numbers such as 1,250
    #[arg(long, value_name = "point|comma")]
    decimal: Option<DecimalMark>,
    /// The order of dates such as 01/02/2025
    #[arg(long, value_name = "dmy|mdy")]
    date_order: Option<DateOrder>,
    /// The encoding of a text file or an old .xls, such as windows-1252 [default: detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<TextEncoding>,
    /// Undo the latest import, given the id in its report
    #[arg(long, value_name = "ID", conflicts_with_all = ["file", "dry_run", "map"])]
    undo: Option<String>,
    /// List the imports, and say which can be undone
    #[arg(long, conflicts_with_all = ["file", "undo"])]
    list: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(config: Config, args: ImportArgs) -> Result<(), AnyError> {
    let importer = app::importer(&config).await?;
    let (data, lines) = if let Some(id) = &args.undo {
        let summary = importer.inventory.undo(id).await?;
        let lines = [vec![format!("Undid import {id}.")], report::totals(&summary)].concat();
        (json!({"undone": id, "totals": summary}).to_string(), lines)
    } else if args.list {
        let imports = importer.inventory.imports().await?;
        let none = imports.items.is_empty().then(|| "No file has been imported.".to_owned());
        (json!(imports).to_string(), imports.items.iter().map(report::past).chain(none).collect())
    } else {
        let (report, is_shown) = tokio::select! {
            outcome = import(&importer, config, &args) => outcome?,
            _ = tokio::signal::ctrl_c() => return Err(stop(&importer).await),
        };
        let mut lines = if is_shown { Vec::new() } else { report::describe(&report) };
        lines.push(report::ending(&report));
        (serde_json::to_string_pretty(&report)?, lines)
    };
    if args.json {
        return Ok(writeln!(io::stdout(), "{}", json_for_terminal(&data))?);
    }
    Ok(show(&mut io::stdout().lock(), &lines)?)
}

async fn stop(importer: &Importer) -> AnyError {
    importer.inventory.imports_ended().await;
    "Stopped. An import is made whole or not at all: `import --list` shows which.".into()
}

/// Asks about whatever is in doubt, if someone is there. Also says whether the report has been shown.
async fn import(
    importer: &Importer,
    config: Config,
    args: &ImportArgs,
) -> Result<(ImportReport, bool), AnyError> {
    let path = args.file.clone().unwrap_or_default();
    let can_ask =
        !args.yes && !args.json && io::stdin().is_terminal() && io::stdout().is_terminal();
    let mut options = args.options(&path, can_ask);
    let mut outcome = read(importer, &path, options.clone()).await;
    if let Some(unsettled) = outcome.as_mut().err().and_then(ImportError::open_question) {
        if !args.no_model
            && let Ok(app) = App::open(config).await
        {
            let _spinner = spinner("Asking the model about the columns");
            app.suggest_columns(unsettled).await;
        }
        let suggestions = unsettled.suggestions.clone();
        options.sheet = unsettled.sheet.take();
        if let Some(error) = outcome.as_ref().err().filter(|_| !suggestions.is_empty()) {
            let lines = [vec![error.to_string()], report::suggestions(&suggestions)].concat();
            if !can_ask {
                return Err(lines
                    .iter()
                    .map(|line| printable(line))
                    .collect::<Vec<_>>()
                    .join("\n")
                    .into());
            }
            require_consent(&lines, "Read the file that way?").await?;
            options.map.extend(suggestions.iter().map(Suggestion::accepted));
            outcome = read(importer, &path, options.clone()).await;
        }
    }
    let report = outcome?;
    if options.dry_run || !report.dry_run {
        return Ok((report, false));
    }
    require_consent(&report::describe(&report), "Import it all the same?").await?;
    options.consent = Consent::Checked(report.outcome.check);
    Ok((read(importer, &path, options).await?, true))
}

impl ImportArgs {
    fn options(&self, path: &Path, can_ask: bool) -> ImportOptions {
        let unchecked = if can_ask { Consent::NoAlerts } else { Consent::Anything };
        ImportOptions {
            dry_run: self.dry_run,
            kind: self.kind,
            map: self.map.clone(),
            forget_mapping: self.forget_mapping,
            location: self.location.clone(),
            renames: self.rename_location.clone(),
            saved_at: path.metadata().and_then(|file| file.modified()).ok().map(Into::into),
            consent: self.confirm.clone().map_or(unchecked, Consent::Checked),
            again: self.again,
            deduct: self.deduct,
            is_baseline: false,
            has_no_header: self.no_header,
            sheet: self.sheet.clone(),
            decimal: self.decimal,
            date_order: self.date_order,
            encoding: self.encoding,
        }
    }
}

/// It clears its line when it is dropped.
fn spinner(message: &'static str) -> ProgressBar {
    let bar = ProgressBar::new_spinner().with_message(message);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

async fn read(
    importer: &Importer,
    path: &Path,
    options: ImportOptions,
) -> Result<ImportReport, ImportError> {
    let bar = spinner("Reading the file");
    let rows =
        ProgressStyle::with_template("{spinner} {msg} {bar:30} {human_pos}/{human_len}").ok();
    let progress = |done, total| {
        rows.iter().for_each(|style| bar.set_style(style.clone()));
        bar.set_message(if done < total { "Importing" } else { "Comparing with the stock" });
        bar.set_length(total);
        bar.set_position(done);
    };
    importer.import(path, &file_name(path), options, progress).await
}

fn show(out: &mut impl Write, lines: &[String]) -> io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
}

async fn require_consent(lines: &[String], question: &str) -> Result<(), AnyError> {
    show(&mut io::stdout().lock(), lines)?;
    match super::confirm(question).await? {
        true => Ok(()),
        false => Err("Nothing was imported.".into()),
    }
}
