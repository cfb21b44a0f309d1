//! `getStockHistory`: a product's entries in the ledger.

use chrono::NaiveDate;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::card::{Card, Point};
use super::wording::{self, Wording};
use super::{MOST_NAMED, lookup, past};
use crate::inventory::item::{Item, local_date};
use crate::inventory::list::blank_as_none;
use crate::inventory::sales::LEDGER_KIND;
use crate::inventory::store::ledger::{self, Entry};
use crate::inventory::{Inventory, InventoryError, ProductName};
use crate::tool::{Subject, Tool, ToolError, ToolOutput};

const MOST_POINTS: i64 = 100;
/// The kind of fact that each kind of entry gives.
const FACT_KINDS: [(&str, &str); 8] = [
    ("delivery", "delivered"),
    ("sale", "sold"),
    (LEDGER_KIND, "sold"),
    ("waste", "wasted"),
    ("return", "returned"),
    ("transfer", "transferred"),
    ("count", "counted"),
    ("import", "imported"),
];

pub struct StockHistory(pub Inventory);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    /// The product's SKU, barcode or name.
    product_id: String,
    /// The question's own words for a past date, if it asks about one.
    #[serde(default, deserialize_with = "blank_as_none")]
    period: Option<String>,
}

impl Tool for StockHistory {
    const NAME: &'static str = "getStockHistory";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let (item, preface) = lookup::one_product(&self.0, args.product_id).await?;
        let mut tx = self.0.database.begin_read().await.map_err(InventoryError::from)?;
        let (points, total) = ledger::history(&mut tx, item.id, MOST_POINTS).await?;
        let mut words = Wording::about(&item);
        let mut sentence = preface;
        // The history has its own dates, so it also answers for a time that cannot be worked out.
        if let Ok(Some(day)) = past::day_meant(&self.0, &args.period) {
            sentence +=
                &(past::on_hand(&mut tx, &item, [day, self.0.today()], &mut words).await? + " ");
        }
        let mut subjects = Vec::new();
        sentence += &tell(&item, &points, total, &mut words, &mut subjects);
        subjects.push(words.0);
        let (unit, shown) = (item.unit.as_deref(), points.len());
        let data = json!({
            "product": ProductName::from(&item),
            "unit": unit,
            "entries": points,
            "total": total,
            "shown": shown,
        });
        let dated = |entry| Point { entry, date: day_of(entry) };
        let points = points.iter().map(dated).collect();
        let card = Card::History { title: wording::name(&item), unit, points, total, shown };
        Ok(ToolOutput::new(data, sentence).with_card(card).with_subjects(subjects))
    }
}

fn day_of(entry: &Entry) -> NaiveDate {
    local_date(entry.at.timestamp())
}

/// Each entry is a subject of its own, so that its date goes with no other's change.
fn tell(
    item: &Item,
    points: &[Entry],
    total: u64,
    words: &mut Wording,
    subjects: &mut Vec<Subject>,
) -> String {
    let name = wording::name(item);
    let Some(latest) = points.last() else {
        return format!("{name} has no stock history: the stock file gives no quantity for it.");
    };
    // Beside one location's change, the product's total would read as that location's.
    let has_places =
        item.levels.len() > 1 || points.iter().any(|it| it.location != latest.location);
    let overall = if has_places { " overall" } else { "" };
    let named = points.iter().rev().take(MOST_NAMED);
    let (mut entries, mut later) = (Vec::new(), None);
    for entry in named {
        let mut words = Wording::about(item);
        // One import or transfer has an entry for each location, and makes one total.
        let change = Some((&entry.id, entry.at, entry.on_hand));
        entries.push(tell_entry(entry, (change != later).then_some(overall), &mut words));
        subjects.push(words.0);
        later = change;
    }
    let now = if item.is_archived() {
        "is no longer in the stock file".to_owned()
    } else {
        format!(
            "has {} on hand",
            words.quantity("stock", latest.on_hand, item.unit.as_deref(), None)
        )
    };
    let has_imports = points.iter().rev().take(MOST_NAMED).any(|entry| entry.kind == "import");
    format!(
        "{name} {now}. Its history, latest first: {}.{}",
        wording::series(&entries, total, words),
        if has_imports { " An import shows a net change, not sales." } else { "" },
    )
}

/// `after_total` is the words that follow the total, or `None` to leave the total out.
fn tell_entry(entry: &Entry, after_total: Option<&str>, words: &mut Wording) -> String {
    let (day, kind) = (words.date("happened", day_of(entry)), &entry.kind);
    let at = entry
        .location
        .as_ref()
        .map_or(String::new(), |place| format!(" at {}", words.text("location", place)));
    if let Some((_, fact)) = FACT_KINDS.iter().find(|(name, _)| name == kind) {
        words.number(fact, entry.change);
        words.number(fact, entry.change.abs());
    }
    let is_made = |change: &(Decimal, &str)| !change.0.is_zero() && entry.change.is_zero();
    let aside = [(entry.committed_change, "put aside"), (entry.incoming_change, "incoming")]
        .into_iter()
        .find(is_made);
    let mut text = match aside {
        Some((change, figure)) => format!("{day}, {kind} {} {figure}{at}", words.change(change)),
        None => {
            let total = words.number("balance", entry.on_hand);
            let making = after_total.map(|after| format!(", making {total}{after}"));
            format!(
                "{day}, {kind} {}{at}{}",
                words.change(entry.change),
                making.unwrap_or_default()
            )
        }
    };
    text.extend(entry.note.iter().map(|note| format!(" (\"{}\")", words.text("note", note))));
    if entry.reversed {
        text += ", since reversed";
    }
    text
}
