//! `import FILE`.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::import::{
    DateOrder, DecimalMark, ImportOptions, ImportReport, Importer, Override, TextEncoding,
    file_name,
};
use crate::inventory::Summary;
use crate::text::printable;

/// `--json` lists more.
const SKIPPED_SHOWN: usize = 50;

#[derive(Debug, clap::Args)]
pub struct ImportArgs {
    /// A CSV or TSV file, or a workbook (.xlsx, .xlsb, .xls, .ods)
    #[arg(required_unless_present = "undo")]
    file: Option<PathBuf>,
    /// Show the mapping and the totals, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Read a field from this column, given by name or number; FIELD= leaves it unread
    #[arg(long, value_name = "FIELD=COLUMN")]
    map: Vec<Override>,
    /// The sheet to read [default: the one that looks most like stock]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The decimal mark, for numbers such as 1,250
    #[arg(long, value_name = "point|comma")]
    decimal: Option<DecimalMark>,
    /// The order of dates such as 01/02/2025
    #[arg(long, value_name = "dmy|mdy")]
    date_order: Option<DateOrder>,
    /// The encoding of a text file, such as windows-1252 [default: detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<TextEncoding>,
    /// Undo the latest import, given the id in its report
    #[arg(long, value_name = "ID", conflicts_with_all = ["file", "dry_run", "map"])]
    undo: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(
    importer: &Importer,
    args: ImportArgs,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let ImportArgs { file, dry_run, map, sheet, decimal, date_order, encoding, undo, json } = args;
    let lines = if let Some(id) = undo {
        let summary = importer.undo(&id).await?;
        if json {
            vec![serde_json::to_string(&serde_json::json!({"undone": id, "totals": summary}))?]
        } else {
            [vec![format!("Undid import {id}.")], totals(&summary)].concat()
        }
    } else {
        let path = file.unwrap_or_default();
        let options = ImportOptions { dry_run, map, sheet, decimal, date_order, encoding };
        let bar = ProgressBar::new_spinner().with_message("Reading the file");
        bar.enable_steady_tick(Duration::from_millis(100));
        let rows =
            ProgressStyle::with_template("{spinner} {msg} {bar:30} {human_pos}/{human_len}")?;
        let progress = |done, total| {
            bar.set_style(rows.clone());
            bar.set_message(if done < total { "Importing" } else { "Comparing with the stock" });
            bar.set_length(total);
            bar.set_position(done);
        };
        let report = importer.import(&path, &file_name(&path), options, progress).await;
        bar.finish_and_clear();
        if json {
            serde_json::to_string_pretty(&report?)?.lines().map(str::to_owned).collect()
        } else {
            describe(&report?)
        }
    };
    let mut out = io::stdout().lock();
    for line in lines {
        writeln!(out, "{}", if json { line.as_str().into() } else { printable(&line) })?;
    }
    Ok(())
}

fn describe(report: &ImportReport) -> Vec<String> {
    let outcome = &report.outcome;
    let mut lines = vec![source(report), String::new(), "Columns".to_owned()];
    for entry in &report.mapping {
        let place = entry.location.as_ref().map(|at| format!(" (at {at})")).unwrap_or_default();
        lines.push(format!("  {:<16}{}{place}", entry.field, entry.column));
    }
    let unused = report.headers.iter().filter(|h| report.mapping.iter().all(|m| m.column != **h));
    let unused: Vec<_> = unused.map(String::as_str).collect();
    if !unused.is_empty() {
        lines.push(format!("  {:<16}{}", "not read", unused.join(", ")));
    }

    lines.push(String::new());
    let (read, imported, skipped) = (report.rows_read, report.rows_imported, report.skipped_total);
    lines.push(format!("Rows      {read} read, {imported} imported, {skipped} skipped"));
    let shown = &report.skipped[..report.skipped.len().min(SKIPPED_SHOWN)];
    lines.extend(shown.iter().map(|row| format!("  line {}: {}", row.line, row.reason)));
    if skipped > shown.len() as u64 {
        lines.push(format!("  and {} more (see --json)", skipped - shown.len() as u64));
    }
    lines.push(format!(
        "Changes   {} added, {} changed, {} unchanged, {} archived as no longer in the file",
        outcome.added, outcome.changed, outcome.unchanged, outcome.archived
    ));
    lines.extend(outcome.archived_sample.iter().map(|product| {
        let sku = product.sku.as_ref().map(|sku| format!(" ({sku})")).unwrap_or_default();
        format!("  archived: {}{sku}", product.name)
    }));
    lines.extend(totals(&outcome.totals));

    lines.push(String::new());
    lines.extend(outcome.warnings.iter().map(|warning| format!("Warning: {warning}")));
    lines.push(match &outcome.id {
        Some(id) => format!("Imported. To undo: inventory-agent import --undo {id}"),
        None => "Dry run: nothing was changed.".to_owned(),
    });
    lines
}

fn source(report: &ImportReport) -> String {
    let source = &report.source;
    let facts = [
        Some(source.format.to_owned()),
        source.encoding.map(str::to_owned),
        source.delimiter.map(|delimiter| format!("separated by {delimiter:?}")),
        source.sheet.as_ref().map(|sheet| format!("sheet \"{sheet}\"")),
        Some(source.header_line.map_or("no header".into(), |at| format!("header on line {at}"))),
        source.layout.as_ref().map(|layout| format!("{layout} layout")),
    ];
    format!("{}: {}", source.name, facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

fn totals(summary: &Summary) -> Vec<String> {
    let Summary { products, in_stock, low_stock, out_of_stock, untracked, .. } = summary;
    let mut lines = vec![format!(
        "Products  {products}: {in_stock} in stock, {low_stock} low, {out_of_stock} out of stock, \
         {untracked} untracked"
    )];
    for (label, list) in [("On hand", &summary.on_hand), ("Incoming", &summary.incoming)] {
        let list =
            list.iter().map(|q| format!("{} {}", q.quantity, q.unit.as_deref().unwrap_or("units")));
        let list: Vec<_> = list.collect();
        if !list.is_empty() {
            lines.push(format!("{label:<10}{}", list.join(", ")));
        }
    }
    lines.extend(summary.value.iter().map(|value| {
        let currency = value.currency.as_ref().map(|c| format!(" {c}")).unwrap_or_default();
        format!(
            "Value     {}{currency} at {}, for {} of {} products with stock",
            value.amount, value.basis, value.covered, value.stocked
        )
    }));
    lines
}
