//! `getInventorySummary`: counts, quantities and value, in all or by group.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::card::{self, Card, Figure, Table};
use super::lookup::Whereabouts;
use super::wording::{self, Wording, short};
use super::{CARD_ROWS, MOST_NAMED, RESULT_ROWS, past};
use crate::inventory::figures::Status;
use crate::inventory::item::local_date;
use crate::inventory::list::blank_as_none;
use crate::inventory::store::{imports, totals};
use crate::inventory::summary::Freshness;
use crate::inventory::tally::Dimension;
use crate::inventory::{Inventory, InventoryError, Summary, Valuation};
use crate::tool::{LEADER, Tool, ToolError, ToolOutput, Unsettled};
use crate::units;

/// How many units or currencies a sentence keeps apart before it says "and more".
const MOST_KINDS: usize = 4;

pub struct InventorySummary(pub Inventory);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    /// What to break the totals down by, if asked.
    #[serde(default, deserialize_with = "blank_as_none")]
    by: Option<Dimension>,
    /// The location asked about.
    #[serde(default, deserialize_with = "blank_as_none")]
    location: Option<String>,
    /// What to say first, if the question is about money or the data's age.
    #[serde(default, deserialize_with = "blank_as_none")]
    first: Option<Lead>,
    /// The question's own words for a past date, if it asks about one.
    #[serde(default, deserialize_with = "blank_as_none")]
    period: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Lead {
    Value,
    Age,
}

#[derive(Serialize)]
struct Part {
    name: Option<String>,
    #[serde(flatten)]
    summary: Summary,
}

impl Tool for InventorySummary {
    const NAME: &'static str = "getInventorySummary";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let mut tx = self.0.database.begin_read().await.map_err(InventoryError::from)?;
        let import = imports::live(&mut tx).await?;
        let place = Whereabouts::find(&mut tx, import.generation, args.location.as_deref()).await?;
        let summary = self.0.summary_of(&mut tx, &import, place.key()).await?;
        if let Some(day) = past::day_meant(&self.0, &args.period)? {
            let basis = summary.main_basis();
            let output =
                past::value(&mut tx, import.generation, [day, self.0.today()], &place, basis)
                    .await?;
            let unanswered = "I cannot break the value on a past date down.".to_owned();
            return Ok(output.leaving(args.by.map(|_| Unsettled::Unanswered(unanswered))));
        }
        let by = args.by.filter(|by| *by != Dimension::Location || place.key().is_none());
        let mut parts = Vec::new();
        if let Some(by) = by {
            for tally in totals::breakdown(&mut tx, import.generation, by, place.key()).await? {
                parts.push(Part {
                    summary: Summary::new(&tally, self.0.settings),
                    name: tally.name,
                });
            }
        }
        Ok(output(&summary, by, parts, &place, args.first))
    }
}

fn output(
    all: &Summary,
    by: Option<Dimension>,
    mut parts: Vec<Part>,
    place: &Whereabouts,
    lead: Option<Lead>,
) -> ToolOutput {
    let (basis, groups) = (all.main_basis(), parts.len() as u64);
    parts.sort_by_key(|part| Reverse(part.summary.on_hand.first().map(|main| main.quantity)));
    parts.truncate(CARD_ROWS);
    let (mut whole, mut subjects) = (Wording::default(), Vec::new());
    let at = place.at(&mut whole);
    let mut sentences = Vec::new();
    match by.map(Dimension::key) {
        Some(by) if parts.iter().all(|part| part.name.is_none()) => {
            sentences.push(format!("The stock file gives no {by}, so there is no breakdown."));
        }
        Some(by) => {
            let main_unit = |part: &Part| part.summary.on_hand.first().map(|it| it.unit.clone());
            let share_a_unit = parts.iter().all(|part| main_unit(part) == main_unit(&parts[0]));
            let mut entries = Vec::new();
            for part in parts.iter().take(MOST_NAMED) {
                let name = part.name.clone().unwrap_or_else(|| format!("No {by}"));
                let mut words = Wording::named(&name);
                if entries.is_empty() && share_a_unit {
                    words.label("extreme", "most_stock");
                    words.label("extreme", LEADER);
                }
                entries.push(format!(
                    "{}, {}",
                    short(&name),
                    tell_part(&part.summary, basis, &mut words)
                ));
                subjects.push(words.0);
            }

            sentences
                .push(format!("By {by}{at}: {}.", wording::series(&entries, groups, &mut whole)));
        }
        None => {}
    }
    sentences.extend(tell_whole(all, &at, lead, &mut whole));
    subjects.push(whole.0);

    let rows: Vec<_> = parts.iter().map(|part| row(part, basis)).collect();
    let columns = [
        card::text("name", "Name"),
        card::number("onHand", "On hand"),
        card::value_at(basis),
        card::number("products", "Products"),
        card::number("outOfStock", "Out of stock"),
        card::number("lowStock", "Low"),
    ];
    let Table { columns, rows, .. } = Table::new("", &columns, &rows, groups);
    let title = format!("Stock{at}{}", by.map_or(String::new(), |by| format!(" by {}", by.key())));
    let card = Card::Totals { title, figures: figures(all), columns, rows, total: groups };
    parts.truncate(RESULT_ROWS);
    let mut data = json!(all);
    data["filters"] = json!({ "by": by, "location": place.name() });
    if by.is_some() {
        data["breakdown"] = json!({ "groups": parts, "total": groups, "shown": parts.len() });
    }
    let sentence = sentences.join(" ") + place.caveat();
    ToolOutput::new(data, sentence).with_card(card).with_subjects(subjects)
}

fn tell_part(part: &Summary, basis: &str, words: &mut Wording) -> String {
    let mut text = format!("{} in {}", quantities(part, words), words.products(part.products));
    let values = part.value.iter().filter(|value| value.basis == basis).take(MOST_KINDS);
    let values: Vec<_> = values.map(|value| amount(value, words)).collect();
    if !values.is_empty() {
        text += &format!(", worth {}", values.join(" and "));
    }
    text
}

fn tell_whole(all: &Summary, at: &str, lead: Option<Lead>, words: &mut Wording) -> Vec<String> {
    let is = |count: u64| if count == 1 { "is" } else { "are" };
    let (products, on_hand) = (words.products(all.products), quantities(all, words));
    let mut sentences =
        vec![format!("There {} {products}{at}, with {on_hand} on hand.", is(all.products))];
    let mut values: Vec<_> = all.value.iter().collect();
    values.sort_by_key(|value| value.basis != all.main_basis());
    let worth = |value: &Valuation| {
        format!("{} at {} ({})", amount(value, words), value.basis, coverage(value, words))
    };
    let worth: Vec<_> = values.into_iter().take(MOST_KINDS).map(worth).collect();
    sentences.push(match worth.is_empty() {
        true => "The value is unknown: no product with stock has a cost or a price.".to_owned(),
        false if matches!(lead, Some(Lead::Value)) => {
            format!("The stock{at} is worth {}.", worth.join(", and "))
        }
        false => format!("The stock is worth {}.", worth.join(", and ")),
    });
    let mut count = |status: Status, count: u64| {
        format!("{} {}", words.count_of(status.key(), count), is(count))
    };
    count(Status::InStock, all.in_stock);
    let (out, low) =
        (count(Status::OutOfStock, all.out_of_stock), count(Status::LowStock, all.low_stock));
    sentences.push(match all.untracked {
        0 => format!("{out} out of stock and {low} low on stock."),
        some => format!(
            "{out} out of stock, {low} low on stock and {} untracked.",
            count(Status::Untracked, some)
        ),
    });
    sentences.extend(all.freshness.iter().map(|freshness| age(freshness, words)));
    match lead {
        Some(Lead::Value) => sentences.swap(0, 1),
        Some(Lead::Age) => sentences.rotate_right(1),
        None => {}
    }
    sentences
}

/// "120 units and 6.5 m": different units are never added.
fn quantities(summary: &Summary, words: &mut Wording) -> String {
    let totals = summary.on_hand.iter().take(MOST_KINDS);
    let amounts =
        Vec::from_iter(totals.map(|it| words.total("stock", it.quantity, it.unit.as_deref())));
    match summary.on_hand.len() {
        0 => "no tracked stock".to_owned(),
        kinds if kinds > MOST_KINDS => format!("{} and more in other units", amounts.join(", ")),
        _ => amounts.join(" and "),
    }
}

fn amount(value: &Valuation, words: &mut Wording) -> String {
    words.money(wording::value_kind(value.basis), value.amount, value.currency.as_deref())
}

fn coverage(value: &Valuation, words: &mut Wording) -> String {
    let (covered, stocked) =
        (words.number("aside", value.covered), words.other_products(value.stocked));
    match value.covered == value.stocked {
        true => "covering every product with stock".to_owned(),
        false => format!("covering {covered} of the {stocked} with stock"),
    }
}

fn age(freshness: &Freshness, words: &mut Wording) -> String {
    let mut text = match freshness.import_id {
        Some(_) => {
            let imported = words.date("importDate", local_date(freshness.imported_at.timestamp()));
            format!("The figures were imported on {imported}")
        }
        None => "The figures are sample data".to_owned(),
    };
    if let Some(newest) = freshness.newest_file_date {
        text += &format!(", dated up to {}", words.date("fileDate", newest));
    }
    if let Some(moved) = freshness.moved_at {
        text += &format!(
            ", and the latest movement was on {}",
            words.date("moved", local_date(moved.timestamp()))
        );
    }
    text + "."
}

fn figures(all: &Summary) -> Vec<Figure> {
    let figure = |label: &str, value: &dyn ToString, note: Option<String>| Figure {
        label: label.to_owned(),
        value: value.to_string(),
        note,
    };
    let mut figures = vec![figure("Products", &all.products, None)];
    for total in all.on_hand.iter().take(MOST_NAMED) {
        let note = units::unless_piece(total.unit.as_deref())
            .map_or(String::new(), |unit| format!("{unit}, "));
        figures.push(figure("On hand", &total.quantity, Some(note + "net of negative stock")));
    }
    for value in all.value.iter().take(MOST_NAMED) {
        let currency = value.currency.as_ref().map_or(String::new(), |it| format!(" ({it})"));
        let label = format!("Value at {}{currency}", value.basis);
        let (rounded, _) = units::money(value.amount, 2, None);
        figures.push(figure(&label, &rounded, Some(coverage(value, &mut Wording::default()))));
    }
    figures.push(figure("Out of stock", &all.out_of_stock, None));
    figures.push(figure("Low stock", &all.low_stock, None));
    figures
}

/// A cell is a plain decimal unless it has to keep units or currencies apart.
fn row(Part { name, summary }: &Part, basis: &str) -> Value {
    let on_hand = match summary.on_hand.as_slice() {
        [only] if only.unit.is_none() => only.quantity.to_string(),
        _ => quantities(summary, &mut Wording::default()),
    };
    let values: Vec<_> = summary.value.iter().filter(|value| value.basis == basis).collect();
    let (value, currency) = match values.as_slice() {
        [] => (None, None),
        [only] => (Some(only.amount.to_string()), only.currency.as_deref()),
        several => {
            let amounts = several.iter().map(|value| amount(value, &mut Wording::default()));
            (Some(amounts.take(MOST_KINDS).collect::<Vec<_>>().join(" and ")), None)
        }
    };
    json!({
        "name": name.as_deref().unwrap_or("(none)"),
        "products": summary.products,
        "onHand": on_hand,
        "value": value,
        "currency": currency,
        "outOfStock": summary.out_of_stock,
        "lowStock": summary.low_stock,
    })
}
