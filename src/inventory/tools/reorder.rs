//! `getReorderSuggestions`: what to order and how much, with the inputs of the formula.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::card::{self, Card, Column, Table};
use super::wording::{self, Wording};
use super::{CARD_ROWS, MOST_NAMED, lookup};
use crate::inventory::figures::{Figures, REORDER_FORMULA};
use crate::inventory::item::Item;
use crate::inventory::list::{Filter, blank_as_none};
use crate::inventory::store::imports;
use crate::inventory::view::plain;
use crate::inventory::{Inventory, InventoryError, ProductName};
use crate::tool::{Tool, ToolError, ToolOutput};

/// A search that finds no more than this is about those products, so each gets its reason.
const MOST_EXPLAINED: usize = 3;

const COLUMNS: [Column; 9] = [
    card::text("name", "Product"),
    card::text("sku", "SKU"),
    card::number("order", "Order"),
    card::text("unit", "Unit"),
    card::number("available", "Available"),
    card::number("incoming", "Incoming"),
    card::number("reorderPoint", "Reorder point"),
    card::number("reorderQuantity", "Reorder quantity"),
    card::text("supplier", "Supplier"),
];

pub struct ReorderSuggestions(pub Inventory);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    /// A supplier, category or product, if the question names one.
    #[serde(default, deserialize_with = "blank_as_none")]
    search: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(flatten)]
    product: ProductName,
    order: Decimal,
    unit: Option<&'a str>,
    available: Option<Decimal>,
    incoming: Option<Decimal>,
    reorder_point: Decimal,
    reorder_point_is_default: bool,
    reorder_quantity: Option<Decimal>,
    supplier: Option<&'a str>,
}

impl Tool for ReorderSuggestions {
    const NAME: &'static str = "getReorderSuggestions";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let mut tx = self.0.database.begin_read().await.map_err(InventoryError::from)?;
        let import = imports::live(&mut tx).await?;
        let search = lookup::narrowing(&args.search);
        let all = Filter { search, limit: CARD_ROWS, ..Filter::default() };
        let due = self.0.list(&mut tx, &import, &Filter { needs_ordering: true, ..all }).await?;
        let mut spared = match (search, due.searched.as_ref().map(Vec::len)) {
            (Some(search), Some(0)) => return Err(lookup::nothing_matches(search)),
            (_, Some(..=MOST_EXPLAINED)) => self.0.list(&mut tx, &import, &all).await?.items,
            _ => Vec::new(),
        };
        spared.retain(|item| !due.items.contains(item));

        let mut whole = Wording::default();
        whole.label("verdict", if due.total == 0 { "no_reorder" } else { "reorder" });
        let count = whole.products(due.total);
        let matching = lookup::matching(search, due.respelling.as_deref(), &mut whole);
        let (entries, mut subjects): (Vec<_>, Vec<_>) =
            due.items.iter().take(MOST_NAMED).map(|item| self.order_entry(item)).unzip();
        let mut sentences = Vec::new();
        if due.total > 0 {
            let needs = if due.total == 1 { "needs" } else { "need" };
            let list = wording::series(&entries, due.total, &mut whole);
            sentences.push(format!("{count}{matching} {needs} reordering: {list}."));
        } else if spared.is_empty() {
            sentences
                .push(format!("Nothing{matching} needs reordering, counting what is incoming."));
        }
        for (reason, words) in spared.iter().map(|item| self.reason_not_to(item)) {
            sentences.push(reason);
            subjects.push(words);
        }
        subjects.push(whole);

        let lines: Vec<_> = due.items.iter().map(|item| self.line(item)).collect();
        let not_needed: Vec<_> = spared.iter().map(|item| self.line(item)).collect();
        let data = json!({
            "items": lines,
            "total": due.total,
            "shown": lines.len(),
            "filters": { "search": search },
            "notNeeded": not_needed,
            "formula": REORDER_FORMULA,
        });
        let table = Table::new("To order", &COLUMNS, &lines, due.total);
        let card = Card::Order(Table { note: Some(REORDER_FORMULA.to_owned()), ..table });
        let subjects = subjects.into_iter().map(|words| words.0).collect();
        Ok(ToolOutput::new(data, sentences.join(" ")).with_card(card).with_subjects(subjects))
    }
}

impl ReorderSuggestions {
    fn line<'a>(&self, item: &'a Item) -> Line<'a> {
        let figures = Figures::of(item);
        Line {
            product: item.into(),
            order: figures.order(item, self.0.settings).unwrap_or_default(),
            unit: item.unit.as_deref(),
            available: plain(figures.available),
            incoming: plain(figures.incoming),
            reorder_point: figures.point(self.0.settings).normalize(),
            reorder_point_is_default: figures.reorder_point.is_none(),
            reorder_quantity: plain(item.reorder_quantity),
            supplier: item.supplier.as_deref(),
        }
    }

    /// "10 left, 5 incoming, reorder point 20".
    fn inputs(&self, item: &Item, words: &mut Wording) -> String {
        let figures = Figures::of(item);
        words.status(item, figures.status(self.0.settings), None);
        item.supplier.as_ref().map(|supplier| words.text("supplier", supplier));
        let mut parts = vec![words.stock(item, &figures, None)];
        if let Some(incoming) = figures.incoming.filter(|incoming| !incoming.is_zero()) {
            parts.push(format!("{} incoming", words.number("incoming", incoming)));
        }
        let point = words.number("reorderPoint", figures.point(self.0.settings));
        let default = if figures.reorder_point.is_none() { "default " } else { "" };
        parts.push(format!("{default}reorder point {point}"));
        parts.join(", ")
    }

    fn order_entry(&self, item: &Item) -> (String, Wording) {
        let mut words = Wording::about(item);
        words.label("verdict", "reorder");
        let order = words.number("order", self.line(item).order);
        let inputs = self.inputs(item, &mut words);
        (format!("{}, order {order} ({inputs})", wording::name(item)), words)
    }

    fn reason_not_to(&self, item: &Item) -> (String, Wording) {
        let mut words = Wording::about(item);
        words.label("verdict", "no_reorder");
        let (figures, inputs) = (Figures::of(item), self.inputs(item, &mut words));
        let reason = match figures.available {
            _ if item.discontinued => "it is discontinued".to_owned(),
            None => "its stock is not tracked".to_owned(),
            Some(available) if available <= figures.point(self.0.settings) => {
                format!("more is already on its way ({inputs})")
            }
            Some(_) => format!("it is above its reorder point ({inputs})"),
        };
        (format!("{} does not need reordering: {reason}.", wording::name(item)), words)
    }
}
