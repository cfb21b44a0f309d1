//! `getReorderSuggestions`: what to order and how much, with the inputs of the formula.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::card::{self, Card, Column, Table};
use super::report::{Report, Scope};
use super::wording::{self, Wording};
use super::{CARD_ROWS, MOST_NAMED, RESULT_ROWS};
use crate::inventory::figures::{self, Figures};
use crate::inventory::item::Item;
use crate::inventory::list::blank_as_none;
use crate::inventory::orders::{NO_SUPPLIER, Order, OrderLine};
use crate::inventory::{Drafts, Inventory, movement};
use crate::tool::{Fact, Tool, ToolError, ToolOutput};

/// A search that finds no more than this is about those products, so each gets its reason.
const MOST_EXPLAINED: usize = 3;

const COLUMNS: [Column; 15] = [
    card::text("name", "Product"),
    card::text("sku", "SKU"),
    card::number("order", "Order"),
    card::text("unit", "Unit"),
    card::number("cases", "Cases"),
    card::number("caseSize", "Case size"),
    card::price("cost", "Cost"),
    card::money("amount", "Amount"),
    card::number("available", "Available"),
    card::number("incoming", "Incoming"),
    card::number("reorderPoint", "Reorder point"),
    card::number("reorderQuantity", "Reorder quantity"),
    card::number("soldPerDay", "Sold per day"),
    card::number("leadDays", "Lead days"),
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

impl Tool for ReorderSuggestions {
    const NAME: &'static str = "getReorderSuggestions";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let mut scope = Scope::open(&self.0, &args.search).await?;
        let pace = self.0.pace(&mut scope.tx).await?;
        let drafts = self
            .0
            .drafts(&mut scope.tx, scope.generation, scope.among.as_deref(), None, &pace)
            .await?;
        let mut spared = Vec::new();
        if scope.among.as_ref().is_some_and(|found| found.len() <= MOST_EXPLAINED) {
            scope.each(|item| spared.push(item)).await?;
            spared.retain(|item| drafts.lines().all(|line| line.product.id != item.public_id()));
        }

        // The most urgent first.
        let mut due: Vec<_> = drafts.lines().collect();
        due.sort_by_key(|line| figures::sum(line.available, line.incoming));
        let (mut report, total) = (Report::default(), due.len() as u64);
        report.whole.label(Fact::VERDICT, if total == 0 { "no_reorder" } else { "reorder" });
        let (count, matching) =
            (report.whole.products_with("reorder", total), scope.matching(&mut report));
        let (mut whole, mut entries, mut subjects) = (report.whole, Vec::new(), Vec::new());
        for line in due.iter().take(MOST_NAMED) {
            let item =
                movement::find(&mut scope.tx, scope.generation, &line.product.id).await?.item;
            let (entry, words) = self.order_entry(&item, line);
            entries.push(entry);
            subjects.push(words);
        }
        let mut sentences = Vec::new();
        if total > 0 {
            let needs = if total == 1 { "needs" } else { "need" };
            let list = wording::series(&entries, total, &mut whole);
            let all = Order::of(None, drafts.lines().cloned().collect());
            sentences.extend(cost(&all, &mut whole).map(|it| format!("The order comes to {it}.")));
            sentences.push(format!("{count}{matching} {needs} reordering: {list}."));
            if drafts.orders.len() > 1 {
                sentences.push(by_supplier(&drafts, &mut whole, &mut subjects));
            }
        } else if spared.is_empty() {
            sentences
                .push(format!("Nothing{matching} needs reordering, counting what is incoming."));
        }
        for (reason, words) in spared.iter().map(|item| self.reason_not_to(item)) {
            sentences.push(reason);
            subjects.push(words);
        }
        let method = drafts
            .sales_window
            .map(|window| format!("The rates are those of the sales {}.", whole.period(window)));
        subjects.push(whole);

        let lines: Vec<_> = due.into_iter().take(CARD_ROWS).map(row).collect();
        let items = &lines[..lines.len().min(RESULT_ROWS)];
        let unordered = |item| row(&OrderLine::new(item, Decimal::ZERO, &pace, self.0.settings));
        let data = json!({
            "items": items,
            "total": total,
            "shown": items.len(),
            "filters": { "search": scope.search },
            "notNeeded": Vec::from_iter(spared.iter().map(unordered)),
            "formula": drafts.formula,
            "salesWindow": drafts.sales_window,
            "orders": Vec::from_iter(drafts.orders.iter().take(RESULT_ROWS).map(|it| json!({
                "supplier": it.supplier, "lines": it.lines.len(), "total": it.total, "currency": it.currency,
            }))),
        });
        let of = if matching.is_empty() { "" } else { ", of the products" };
        let table = Table::new(&format!("To order{of}{matching}"), &COLUMNS, &lines, total);
        // The route works the draft out anew and may differ, so link it only if the card is cut
        // short.
        let csv = (total > lines.len() as u64).then(|| {
            let query = card::query_string(json!({ "q": scope.search }));
            format!("/api/inventory/orders/draft?{query}")
        });
        let card = Card::Order {
            table: Table { note: Some(drafts.formula.clone()), csv, ..table },
            empty: format!("Nothing{matching} needs ordering."),
            orders: drafts.orders.iter().take(CARD_ROWS).map(|order| json!({
                "supplier": order.supplier,
                "lines": order.lines.len(),
                "total": cost(order, &mut Wording::default()),
                "query": { "supplier": order.supplier.as_deref().unwrap_or(NO_SUPPLIER), "q": scope.search },
            })).collect(),
        };
        let subjects = subjects.into_iter().map(|words| words.0).collect();
        let output =
            ToolOutput::new(data, sentences.join(" ")).with_card(card).with_subjects(subjects);
        Ok(method.into_iter().fold(output, ToolOutput::with_method))
    }
}

/// Clients of this tool know the quantity as `order`.
fn row(line: &OrderLine) -> Value {
    let mut row = json!(line);
    row["order"] = json!(line.quantity);
    row
}

fn cost(order: &Order, words: &mut Wording) -> Option<String> {
    let total = words.money("valueAtCost", order.total?, order.currency.as_deref());
    Some(match order.uncosted {
        0 => format!("{total} at cost"),
        some => {
            format!("{total} at cost (without {} with no cost)", words.other_products(some as u64))
        }
    })
}

fn by_supplier(drafts: &Drafts, whole: &mut Wording, subjects: &mut Vec<Wording>) -> String {
    let mut entries = Vec::new();
    for order in drafts.orders.iter().take(MOST_NAMED) {
        let supplier = order.supplier.as_deref().unwrap_or("No supplier");
        let mut words = Wording::named(supplier);
        let parts = [wording::short(supplier), words.products(order.lines.len() as u64)];
        entries.push(Vec::from_iter(parts.into_iter().chain(cost(order, &mut words))).join(", "));
        subjects.push(words);
    }
    format!("By supplier: {}.", wording::series(&entries, drafts.orders.len() as u64, whole))
}

impl ReorderSuggestions {
    /// "10 left, 5 incoming, reorder point 20".
    fn inputs(&self, item: &Item, words: &mut Wording) -> String {
        let figures = Figures::of(item);
        words.status(item, figures.status(self.0.settings), None);
        item.supplier.as_ref().map(|supplier| words.text("supplier", supplier));
        let mut parts =
            vec![words.stock(item, &figures, None) + &words.expired(item, self.0.today())];
        if let Some(incoming) = figures.incoming.filter(|incoming| !incoming.is_zero()) {
            parts.push(format!("{} incoming", words.number("incoming", incoming)));
        }
        let point = words.number("reorderPoint", figures.point(self.0.settings));
        let default = if figures.reorder_point.is_none() { "default " } else { "" };
        parts.push(format!("{default}reorder point {point}"));
        parts.join(", ")
    }

    fn order_entry(&self, item: &Item, line: &OrderLine) -> (String, Wording) {
        let mut words = Wording::about(item);
        words.label(Fact::VERDICT, "reorder");
        let order = words.number("order", line.quantity);
        line.amount.map(|amount| words.money("valueAtCost", amount, line.currency.as_deref()));
        let mut inputs = self.inputs(item, &mut words);
        if let Some((rate, lead)) = line.sold_per_day.zip(line.lead_days) {
            inputs += &format!(
                ", sells {} a day, lead time {}",
                words.number("rate", rate),
                words.days("leadTime", lead)
            );
        }
        if let Some(size) = line.case_size.filter(|size| *size != Decimal::ONE) {
            inputs += &format!(", cases of {}", words.number("caseSize", size));
        }
        (format!("{}, order {order} ({inputs})", wording::name(item)), words)
    }

    fn reason_not_to(&self, item: &Item) -> (String, Wording) {
        let mut words = Wording::about(item);
        words.label(Fact::VERDICT, "no_reorder");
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
