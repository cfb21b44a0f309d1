//! From what the model wrote to a product or a location, or to a refusal that helps it try again.

use serde_json::json;
use sqlx::AnyConnection;

use super::MOST_NAMED;
use super::card::{self, Card, Column, Table};
use super::wording::{self, Wording, short};
use crate::inventory::figures::Figures;
use crate::inventory::item::Item;
use crate::inventory::list::which_location;
use crate::inventory::search::{self, Found, MOST_SHARING_A_SKU, Match, Place};
use crate::inventory::view::Product;
use crate::inventory::{Inventory, InventoryError, StockSettings, keys};
use crate::tool::{Fact, Subject, ToolError, ToolOutput, Unsettled};

const LONGEST_QUERY: usize = 1000;
const WHICH_ONE: &str = "Which one do you mean?";

pub const PRODUCT_COLUMNS: [Column; 5] = [
    card::text("name", "Product"),
    card::text("sku", "SKU"),
    card::number("available", "Available"),
    card::text("unit", "Unit"),
    card::text("status", "Status"),
];

pub fn query(text: String) -> Option<String> {
    keys::tidy(text, LONGEST_QUERY)
}

pub fn no_product_named() -> ToolError {
    ToolError::refused("No product was named. Give a SKU, a barcode or a name.")
}

/// A refusal that waits for the asker's reply is marked, so that a client need not call it an error.
pub fn refuse(mut output: ToolOutput) -> ToolError {
    if output.unsettled.iter().any(|it| !matches!(it, Unsettled::NotFound { .. })) {
        output.data["asksBack"] = true.into();
    }
    ToolError::Refused(Box::new(output))
}

/// The one product that was asked about, and what to say before anything else about it.
pub async fn one_product(
    inventory: &Inventory,
    asked: String,
) -> Result<(Item, String), ToolError> {
    let asked = query(asked).ok_or_else(no_product_named)?;
    match inventory.find(&asked).await? {
        Found::One(found) => {
            let preface = preface(&found);
            Ok((found.item, preface))
        }
        other => Err(refuse(miss(&asked, other, inventory.settings))),
    }
}

impl Inventory {
    /// With its rate of sale, for a tool that has no transaction open.
    pub(super) async fn product_view(
        &self,
        item: &Item,
        place: Option<&str>,
    ) -> Result<Product, InventoryError> {
        self.product_at_pace(&mut *self.database.reader().acquire().await?, item, place).await
    }
}

pub fn preface(found: &Match) -> String {
    if found.is_guess { "No exact match, so this is the closest name. " } else { "" }.to_owned()
}

/// Why a query gave no single product.
pub fn miss(asked: &str, found: Found, settings: StockSettings) -> ToolOutput {
    let Found::Several { first, total } = found else {
        let sentence = format!("No product matches \"{}\".", short(asked));
        let data = json!({ "error": sentence, "query": asked });
        let output = ToolOutput::new(data, sentence).leaving(not_found(asked));
        return output.with_subjects(vec![missing(asked)]);
    };
    let mut whole = Wording::default();
    let (mut entries, mut subjects) = (Vec::new(), Vec::new());
    for item in first.iter().take(MOST_NAMED) {
        let (mut words, figures) = (Wording::about(item), Figures::of(item));
        words.status(item, figures.status(settings), None);
        entries.push(format!("{}, {}", wording::name(item), words.stock(item, &figures, None)));
        subjects.push(words.0);
    }
    let sentence = format!(
        "{}{} match \"{}\": {}. {WHICH_ONE}",
        if total == MOST_SHARING_A_SKU { "At least " } else { "" },
        whole.products(total as u64),
        whole.text("category", asked),
        wording::series(&entries, total as u64, &mut whole),
    );
    subjects.push(whole.0);
    let candidates: Vec<_> = first.iter().map(|item| Product::new(item, None, settings)).collect();
    let table = Table {
        products_query: Some(card::query_string(json!({ "q": asked }))),
        ..Table::new(WHICH_ONE, &PRODUCT_COLUMNS, &candidates, total as u64)
    };
    let data = json!({
        "error": "Several products match.",
        "query": asked,
        "candidates": candidates,
        "total": total,
        "shown": candidates.len(),
    });
    let choice = Unsettled::Choice {
        name: asked.to_owned(),
        question: WHICH_ONE.to_owned(),
        candidates: first.iter().take(MOST_NAMED).map(|item| unique_name(item, &first)).collect(),
    };
    let output = ToolOutput::new(data, sentence).with_card(Card::Table(table));
    output.with_subjects(subjects).leaving([choice])
}

fn missing(name: &str) -> Subject {
    let mut words = Wording::named(name);
    words.label("search", Fact::MISSING);
    words.0
}

/// What to call an item so that a question finds it alone: a plain name, or else a code.
fn unique_name(item: &Item, among: &[Item]) -> String {
    let is_alone = |key: fn(&Item) -> Option<String>| {
        key(item).is_some() && among.iter().filter(|other| key(other) == key(item)).count() == 1
    };
    let has_stop = [", ", ". ", " - "].iter().any(|stop| item.title().contains(stop));
    let is_plain = !has_stop && !item.title().contains([';', ':', '?', '!']);
    match &item.sku {
        _ if is_plain && is_alone(|it| Some(keys::words(it.title()).join(" "))) => {
            item.title().to_owned()
        }
        Some(sku) if is_alone(|it| it.sku.as_deref().map(keys::code)) => sku.clone(),
        _ => item.public_id(),
    }
}

/// A name that finds nothing may be a misreading, and raises doubt. An unknown code does not.
fn not_found(asked: &str) -> Option<Unsettled> {
    (!search::is_plainly_a_code(asked)).then(|| Unsettled::NotFound { name: asked.to_owned() })
}

/// The location that a tool was asked to look at.
#[derive(Debug, Default)]
pub struct Whereabouts {
    place: Option<Place>,
    /// One was asked for, but the stock has none.
    has_no_locations: bool,
}

impl Whereabouts {
    pub async fn find(
        db: &mut AnyConnection,
        generation: i64,
        asked: Option<&str>,
    ) -> Result<Self, ToolError> {
        let Some(asked) = asked else { return Ok(Self::default()) };
        let names = match search::by_location(db, generation, asked).await? {
            Ok(place) => return Ok(Self { place: Some(place), has_no_locations: false }),
            Err(_) if search::means_everything(asked) => return Ok(Self::default()),
            Err(names) if names.is_empty() => {
                return Ok(Self { place: None, has_no_locations: true });
            }
            Err(names) => names,
        };
        let sentence = which_location(asked, &names);
        let names = &names[..names.len().min(super::RESULT_ROWS)];
        let mut words = Wording::default();
        for name in names.iter().map(String::as_str).chain([asked]) {
            words.text("location", name);
        }
        let data = json!({ "error": sentence, "locations": names });
        let choice = Unsettled::Choice {
            name: asked.to_owned(),
            question: "Which location do you mean?".to_owned(),
            candidates: names.to_vec(),
        };
        Err(refuse(ToolOutput::new(data, sentence).with_subjects(vec![words.0]).leaving([choice])))
    }

    pub fn key(&self) -> Option<&str> {
        self.place.as_ref().map(|place| place.key.as_str())
    }

    pub fn name(&self) -> Option<&str> {
        self.place.as_ref().map(|place| place.name.as_str())
    }

    /// " at Warehouse", or nothing.
    pub fn at(&self, words: &mut Wording) -> String {
        self.name().map_or(String::new(), |name| format!(" at {}", words.text("location", name)))
    }

    /// What to say last.
    pub fn caveat(&self) -> &'static str {
        if self.has_no_locations {
            " The stock file names no locations, so this covers everything."
        } else {
            ""
        }
    }
}

/// A search that is only a way of saying "all" is no search.
pub fn narrowing(search: &Option<String>) -> Option<&str> {
    search.as_deref().filter(|search| !search::means_everything(search))
}

/// ` matching "helmet"`, or nothing.
pub fn matching(search: Option<&str>, respelling: Option<&str>, whole: &mut Wording) -> String {
    match (search.map(|search| whole.text("category", search)), respelling) {
        (Some(typed), Some(meant)) => {
            format!(" matching \"{}\" (the closest to \"{typed}\")", whole.text("category", meant))
        }
        (Some(typed), None) => format!(" matching \"{typed}\""),
        (None, _) => String::new(),
    }
}

pub fn nothing_matches(search: &str) -> ToolError {
    let sentence = format!("No product, category or supplier matches \"{}\".", short(search));
    let data = json!({ "error": sentence, "query": search });
    let subjects = vec![missing(search)];
    refuse(ToolOutput::new(data, sentence).with_subjects(subjects).leaving(not_found(search)))
}
