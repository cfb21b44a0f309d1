//! An import's report, and the list of imports, for a terminal.

use chrono::Local;

use crate::import::{ImportReport, Suggestion, SuggestionSource};
use crate::inventory::{LoadOutcome, PastImport, SalesOutcome, Summary};
use crate::text::shorten;
use crate::units;

/// `--json` lists more.
const SKIPPED_SHOWN: usize = 50;
const FIELDS_SHOWN: usize = 12;
const SAMPLES_SHOWN: usize = 3;

pub fn describe(report: &ImportReport) -> Vec<String> {
    let outcome = &report.outcome;
    let mut lines = vec![source(report), String::new(), "Columns".to_owned()];
    let mut reason_above = None;
    for entry in &report.mapping {
        let place = entry.location.as_ref().map(|at| format!(" (at {at})")).unwrap_or_default();
        let reason = match entry.reason.as_deref() {
            Some(_) if entry.reason.as_deref() == reason_above => "The same.",
            reason => reason.unwrap_or("As you said."),
        };
        reason_above = entry.reason.as_deref();
        lines.push(format!(
            "  {:<16}{:<28} {reason}",
            entry.field,
            format!("{}{place}", entry.column)
        ));
    }
    let unused =
        report.outline.headers.iter().filter(|h| report.mapping.iter().all(|m| m.column != **h));
    let unused: Vec<_> = unused.map(String::as_str).collect();
    if !unused.is_empty() {
        lines.push(format!("  {:<16}{}", "other columns", unused.join(", ")));
    }

    lines.push(String::new());
    let (read, imported, skipped) = (report.rows_read, report.rows_imported, report.skipped_total);
    lines.push(format!("Rows      {read} read, {imported} imported, {skipped} skipped"));
    let shown = &report.skipped[..report.skipped.len().min(SKIPPED_SHOWN)];
    lines.extend(shown.iter().map(|row| format!("  line {}: {}", row.line, row.reason)));
    if skipped > shown.len() as u64 {
        lines.push(format!("  and {} more (see --json)", skipped - shown.len() as u64));
    }
    if let Some(total) = report.reconciliation.as_ref().filter(|total| total.matches) {
        lines.push(format!(
            "  the rows add up to the file's own total on line {}, {}",
            total.line, total.stated
        ));
    }
    lines.extend(report.sales.as_ref().map_or_else(|| stock(outcome), |it| sales(it, outcome)));

    lines.push(String::new());
    let (alerts, warnings) = outcome.warnings.split_at(outcome.alerts.len());
    lines.extend(warnings.iter().map(|warning| format!("Warning: {warning}")));
    lines.extend(alerts.iter().map(|alert| format!("CAUTION: {alert}")));
    lines
}

fn stock(outcome: &LoadOutcome) -> Vec<String> {
    let mut lines = vec![format!(
        "Changes   {} added, {} changed, {} unchanged, {} archived as no longer in the file",
        outcome.added, outcome.changed, outcome.unchanged, outcome.archived
    )];
    lines.extend(changes(outcome));
    lines.extend(outcome.archived_sample.iter().map(|product| {
        let sku = product.sku.as_ref().map(|sku| format!(" ({sku})")).unwrap_or_default();
        format!("  archived: {}{sku}", product.name)
    }));
    lines.extend(totals(&outcome.totals));
    lines
}

fn sales(sales: &SalesOutcome, outcome: &LoadOutcome) -> Vec<String> {
    let revenue =
        sales.revenue.map(|it| format!(", {}", units::money(it, 2, sales.currency.as_deref()).1));
    let LoadOutcome { added, changed, unchanged, .. } = outcome;
    vec![
        format!(
            "Sales     {} to {}{}, net of {} refund{}",
            sales.days.from,
            sales.days.to,
            revenue.unwrap_or_default(),
            sales.refunds,
            if sales.refunds == 1 { "" } else { "s" }
        ),
        format!(
            "Lines     {added} new, {changed} replacing earlier ones, {unchanged} already counted"
        ),
        match sales.deducted {
            0 => "Stock     not changed".to_owned(),
            products => format!("Stock     changed for {products} products"),
        },
    ]
}

pub fn ending(report: &ImportReport) -> String {
    match &report.outcome.id {
        None => format!(
            "Dry run: nothing was changed. To do exactly this, add --confirm {}",
            report.outcome.check
        ),
        Some(_) if report.outcome.changes_nothing() && report.sales.is_some() => {
            "These sales are all counted already, so nothing was changed.".to_owned()
        }
        Some(_) if report.outcome.changes_nothing() => {
            "The stock already is as the file says, so nothing was changed.".to_owned()
        }
        Some(id) => format!("Imported. To undo: inventory-agent import --undo {id}"),
    }
}

fn changes(outcome: &LoadOutcome) -> Vec<String> {
    let mut lines = Vec::new();
    for change in outcome.changes.iter().take(FIELDS_SHOWN) {
        let samples = change.samples.iter().take(SAMPLES_SHOWN).map(|sample| {
            let [before, after] = [&sample.before, &sample.after]
                .map(|it| shorten(it.as_deref().unwrap_or("none"), 40));
            let place = sample.location.as_ref().map(|at| format!(" at {at}")).unwrap_or_default();
            format!("{}{place}, {before} to {after}", shorten(&sample.product.name, 40))
        });
        let more = if change.products > SAMPLES_SHOWN as u64 { "; …" } else { "" };
        lines.push(format!(
            "  {} in {}: {}{more}",
            change.field,
            change.products,
            samples.collect::<Vec<_>>().join("; ")
        ));
    }
    let rest = outcome.changes.len().saturating_sub(FIELDS_SHOWN);
    lines.extend((rest > 0).then(|| format!("  and {rest} more fields (see --json)")));
    lines
}

pub fn suggestions(suggestions: &[Suggestion]) -> Vec<String> {
    let line = |it: &Suggestion| {
        let source = if it.source == SuggestionSource::Model { "The model says: " } else { "" };
        format!("  --map {:?}  {source}{}", it.accepted().to_string(), it.reason)
    };
    ["Suggested:".to_owned()].into_iter().chain(suggestions.iter().map(line)).collect()
}

pub fn past(import: &PastImport) -> String {
    let counts =
        [(import.added, "added"), (import.changed, "changed"), (Some(import.archived), "archived")];
    let counts: Vec<_> =
        counts.iter().filter_map(|(count, what)| Some(format!("{} {what}", (*count)?))).collect();
    let state = match (import.undone, import.can_undo) {
        (true, _) => " (undone)",
        (_, true) => " (can be undone)",
        _ => "",
    };
    let at = import.imported_at.with_timezone(&Local).format("%Y-%m-%d %H:%M");
    format!(
        "{}  {at}  {:<8}  {}: {}{state}",
        import.id,
        import.kind.key(),
        import.source,
        counts.join(", ")
    )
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

pub fn totals(summary: &Summary) -> Vec<String> {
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
        let (_, amount) = units::money(value.amount, 2, value.currency.as_deref());
        format!(
            "Value     {amount} at {}, for {} of {} products with stock",
            value.basis, value.covered, value.stocked
        )
    }));
    lines
}
