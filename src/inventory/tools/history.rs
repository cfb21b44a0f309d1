//! `getStockHistory`: a product's entries in the ledger.

use serde_json::json;

use super::card::Card;
use super::last_update::Args;
use super::wording::{self, Wording};
use super::{MOST_NAMED, lookup};
use crate::inventory::item::{Item, local_date};
use crate::inventory::store::ledger::{self, Entry};
use crate::inventory::{Inventory, InventoryError, ProductName};
use crate::tool::{Tool, ToolError, ToolOutput};

const MOST_POINTS: i64 = 100;

pub struct StockHistory(pub Inventory);

impl Tool for StockHistory {
    const NAME: &'static str = "getStockHistory";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let (item, preface) = lookup::one_product(&self.0, args.product_id).await?;
        let mut tx = self.0.database.begin_read().await.map_err(InventoryError::from)?;
        let (points, total) = ledger::history(&mut tx, item.id, MOST_POINTS).await?;
        let mut words = Wording::about(&item);
        let sentence = preface + &tell(&item, &points, total, &mut words);
        let (unit, shown) = (item.unit.as_deref(), points.len());
        let data = json!({
            "product": ProductName::from(&item),
            "unit": unit,
            "entries": points,
            "total": total,
            "shown": shown,
        });
        let card =
            Card::History { title: wording::name(&item), unit, points: &points, total, shown };
        Ok(ToolOutput::new(data, sentence).with_card(card).with_subjects(vec![words.0]))
    }
}

fn tell(item: &Item, points: &[Entry], total: u64, words: &mut Wording) -> String {
    let name = wording::name(item);
    let Some(latest) = points.last() else {
        return format!("{name} has no stock history: the stock file gives no quantity for it.");
    };
    let mut entries = Vec::new();
    for entry in points.iter().rev().take(MOST_NAMED) {
        let (day, change) =
            (words.date(local_date(entry.at.timestamp())), words.change(entry.change));
        let at =
            entry.location.as_ref().map(|place| format!(" at {}", words.text("location", place)));
        let left = words.number("stock", entry.on_hand);
        entries.push(format!(
            "{day}, {} {change}{}, making {left}",
            entry.kind,
            at.unwrap_or_default()
        ));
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
