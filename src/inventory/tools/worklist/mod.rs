//! `getWorklist`: what needs attention, what to bring from one place to another, and what to count.

mod briefing;
mod refill;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::card::{self, Card, Column, Table};
use super::lookup::Whereabouts;
use super::report::{Report, Scope};
use super::wording::{self, Wording};
use super::{CARD_ROWS, MOST_NAMED, RESULT_ROWS};
use crate::inventory::list::blank_as_none;
use crate::inventory::{Inventory, count_sheet};
use crate::tool::{Tool, ToolError, ToolOutput};

const SHEET_COLUMNS: [Column; 6] = [
    card::text("name", "Product"),
    card::text("sku", "SKU"),
    card::number("expected", "Expected"),
    card::text("unit", "Unit"),
    card::text("location", "Location"),
    card::text("bin", "Bin"),
];

pub struct Worklist(pub Inventory);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum List {
    Briefing,
    Refill,
    CountSheet,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    list: List,
    /// The location asked about, or where a refill comes from.
    #[serde(default, deserialize_with = "blank_as_none")]
    location: Option<String>,
    /// The location to refill.
    #[serde(default, deserialize_with = "blank_as_none")]
    to_location: Option<String>,
    /// A category or supplier, if the question names one.
    #[serde(default, deserialize_with = "blank_as_none")]
    search: Option<String>,
}

impl Tool for Worklist {
    const NAME: &'static str = "getWorklist";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let mut scope = Scope::open(&self.0, &args.search).await?;
        let (from, to) =
            (scope.place(&args.location).await?, scope.place(&args.to_location).await?);
        match (args.list, args.location.is_some()) {
            (List::Refill, _) => refill::report(scope, from, to).await,
            (List::Briefing, has_from) => {
                briefing::report(&self.0, scope, if has_from { from } else { to }).await
            }
            (List::CountSheet, has_from) => sheet(scope, if has_from { from } else { to }).await,
        }
    }
}

async fn sheet(mut scope: Scope, place: Whereabouts) -> Result<ToolOutput, ToolError> {
    let lines =
        count_sheet::lines(&mut scope.tx, scope.generation, scope.among.as_deref(), place.key())
            .await?;
    let (total, shown) = (lines.len() as u64, &lines[..lines.len().min(RESULT_ROWS)]);
    let (mut report, mut entries, mut subjects) = (Report::default(), Vec::new(), Vec::new());
    let which = scope.matching(&mut report) + &place.at(&mut report.whole);
    for line in lines.iter().take(MOST_NAMED) {
        let mut words = Wording::named(&line.name).measured_in(line.unit.as_deref());
        let expected = line
            .expected
            .map(|it| format!(", {}", words.quantity("stock", it, line.unit.as_deref(), None)));
        let at = line.location.as_ref().filter(|_| place.key().is_none());
        let at = at.map(|name| format!(" at {}", words.text("location", name)));
        entries.push(format!(
            "{}{}{}",
            wording::short(&line.name),
            expected.unwrap_or_default(),
            at.unwrap_or_default()
        ));
        subjects.push(words.0);
    }
    let query = card::query_string(json!({ "location": place.name(), "q": scope.search }));
    let csv = format!("/api/inventory/count-sheet?{query}");
    let mut whole = report.whole;
    let sentence = match total {
        0 => format!("There is nothing{which} to count."),
        _ => format!(
            "The count sheet{which} has {} line{}: {}. Download it, fill in Counted, and import it as a count.",
            whole.number("count", total),
            if total == 1 { "" } else { "s" },
            wording::series(&entries, total, &mut whole)
        ),
    };
    subjects.push(whole.0);
    let filters =
        json!({ "list": "count_sheet", "location": place.name(), "search": scope.search });
    let data = json!({ "items": shown, "total": total, "shown": shown.len(), "filters": filters, "csv": csv });
    let (title, rows) = (format!("Count sheet{which}"), &lines[..lines.len().min(CARD_ROWS)]);
    let table = Table { csv: Some(csv), ..Table::new(&title, &SHEET_COLUMNS, rows, total) };
    Ok(ToolOutput::new(data, sentence + place.caveat())
        .with_card(Card::Table(table))
        .with_subjects(subjects))
}
