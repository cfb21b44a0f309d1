//! `listProducts`: the products that pass some filters, with their true total.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::MOST_NAMED;
use super::card::{self, Card, Table};
use super::details::{self, Mentions};
use super::lookup::{self, Whereabouts};
use super::wording::{self, Wording};
use crate::inventory::figures::{Figures, Status};
use crate::inventory::item::Item;
use crate::inventory::list::{Filter, Listing, Sort, StatusFilter, blank_as_none};
use crate::inventory::sales::Pace;
use crate::inventory::store::imports::{self, Import};
use crate::inventory::view::{Product, plain};
use crate::inventory::{Inventory, InventoryError};
use crate::tool::{Fact, Tool, ToolError, ToolOutput};

/// How many products are listed unless a number is asked for. The card links to the rest.
const USUAL_ROWS: usize = 50;

pub struct ListProducts(pub Inventory);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    /// Only products in this state.
    #[serde(default, deserialize_with = "blank_as_none")]
    status: Option<StatusFilter>,
    /// Words of a name, or a category, or a supplier.
    #[serde(default, deserialize_with = "blank_as_none")]
    search: Option<String>,
    /// Only products with less than this quantity.
    below: Option<f64>,
    /// The location asked about.
    #[serde(default, deserialize_with = "blank_as_none")]
    location: Option<String>,
    /// Most stock first, least stock first, or highest value first.
    #[serde(default, deserialize_with = "blank_as_none")]
    sort: Option<Sort>,
    /// How many to list, as in "top 5".
    limit: Option<i64>,
}

#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    product: Product,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Decimal>,
}

impl Tool for ListProducts {
    const NAME: &'static str = "listProducts";
    type Args = Args;

    async fn call(&self, mut args: Args) -> Result<ToolOutput, ToolError> {
        // A small model sometimes gives a status as the search.
        let spelled = args.search.as_deref().map(|search| search.to_lowercase().replace(' ', "_"));
        if let (None, Ok(Some(status))) = (args.status, serde_json::from_value(json!(spelled))) {
            (args.status, args.search) = (Some(status), None);
        }
        // Beside another filter, a zero is the model's way of leaving the argument out.
        let is_alone = args.status.is_none() && args.search.is_none() && args.sort.is_none();
        let below =
            super::amounts::decimal(args.below, "below")?.filter(|it| is_alone || !it.is_zero());
        let mut tx = self.0.database.begin_read().await.map_err(InventoryError::from)?;
        let import = imports::live(&mut tx).await?;
        let place = Whereabouts::find(&mut tx, import.generation, args.location.as_deref()).await?;
        let filter = Filter {
            search: lookup::narrowing(&args.search),
            status: args.status,
            place: place.key(),
            below,
            sort: args.sort,
            limit: super::report::rows_asked(args.limit).unwrap_or(USUAL_ROWS) as u32,
            ..Filter::default()
        };
        let listing = self.0.list(&mut tx, &import, &filter).await?;
        let mut mentions = None;
        if let Some((search, found)) = filter.search.zip(listing.searched.as_deref()) {
            if found.is_empty() {
                return Err(lookup::nothing_matches(search));
            }
            if filter.status.is_none() && below.is_none() && filter.sort.is_none() {
                mentions = Mentions::find(&mut tx, import.generation, search, found).await?;
            }
        }
        let pace = self.0.pace_of(&mut tx, &listing.items).await?;
        Ok(Report { inventory: &self.0, import, filter, place: &place, listing, mentions, pace }
            .output())
    }
}

struct Report<'a> {
    inventory: &'a Inventory,
    import: Import,
    filter: Filter<'a>,
    place: &'a Whereabouts,
    listing: Listing,
    mentions: Option<Mentions>,
    pace: Pace,
}

impl Report<'_> {
    fn output(&self) -> ToolOutput {
        let (Filter { search, status, below, sort, .. }, total) =
            (&self.filter, self.listing.total);
        let lines: Vec<_> = self.listing.items.iter().map(|item| self.line(item)).collect();
        let mut whole = Wording::default();
        let (heading, note) = (self.heading(&mut whole), self.note(&mut whole));
        let named = self.listing.items.iter().zip(&lines).take(MOST_NAMED);
        let (entries, mut subjects): (Vec<_>, Vec<_>) =
            named.map(|(item, line)| self.entry(item, line)).unzip();
        if let Some(sort) = sort.filter(|_| !self.mixes_currencies()) {
            let ranking = match sort {
                Sort::Most => "most_stock",
                Sort::Least => "least_stock",
                Sort::Value => "highest_value",
            };
            subjects.iter_mut().enumerate().for_each(|(index, words)| words.rank(ranking, index));
            whole.count_of(ranking, entries.len() as u64);
        }
        let are_all_named = entries.len() == lines.len();
        let mut sentence = match total {
            0 => format!("{heading}."),
            // Asked for a top 5, nobody wants to hear first how many products there are.
            _ if self.is_a_top() && status.is_none() && below.is_none() && are_all_named => {
                format!("{}: {}.", self.title(), entries.join("; "))
            }
            _ => format!(
                "{heading}{}: {}.",
                self.order(),
                wording::series(&entries, total, &mut whole)
            ),
        };
        sentence.extend(note.iter().map(|note| format!(" {note}")));
        sentence.extend(self.mentions.iter().map(|it| it.tell(&mut whole, &mut subjects)));
        subjects.push(whole);
        let table = Table { note, ..self.table(&lines) };
        let data = json!({
            "items": lines,
            "total": total,
            "shown": lines.len(),
            "filters": {
                "status": status,
                "search": search,
                "below": below,
                "location": self.place.name(),
                "sort": sort,
                "basis": (*sort == Some(Sort::Value)).then_some(self.listing.basis),
            },
        });
        let output = ToolOutput::new(data, sentence + self.place.caveat());
        output
            .with_card(Card::Table(table))
            .with_subjects(subjects.into_iter().map(|it| it.0).collect())
    }

    fn table(&self, lines: &[Line]) -> Table {
        let Filter { search, status, below, sort, .. } = self.filter;
        let only_for = |wanted, column| (status == Some(wanted)).then_some(column);
        // The figure that was asked about comes first, where a phone shows it.
        let columns = [
            Some(card::text("name", "Product")),
            Some(card::text("sku", "SKU")),
            Some(card::value_at(self.listing.basis)),
            Some(card::number("change", "Net change")),
            only_for(StatusFilter::OnOrder, card::number("incoming", "Incoming")),
            Some(card::number("available", "Available")),
            Some(card::text("unit", "Unit")),
            only_for(StatusFilter::LowStock, card::number("reorderPoint", "Reorder point")),
            Some(card::text("status", "Status")),
        ];
        let row = |(item, line): (&Item, &Line)| {
            let mut row = json!(line);
            row["currency"] = json!(item.currency_of(self.listing.basis));
            row
        };
        let rows = Vec::from_iter(self.listing.items.iter().zip(lines).map(row));
        let columns = Vec::from_iter(columns.into_iter().flatten());
        let query = json!({ "q": search, "status": status, "location": self.place.name(), "below": below, "sort": sort });
        Table {
            products_query: Some(card::query_string(query)),
            ..Table::new(&self.title(), &columns, &rows, self.listing.total)
        }
    }

    fn line(&self, item: &Item) -> Line {
        let figures = Figures::within(item, self.filter.place);
        let value =
            if self.listing.basis == "cost" { figures.cost_value } else { figures.price_value };
        let is_about_change = self.filter.status == Some(StatusFilter::Changed);
        Line {
            product: Product::new(item, self.filter.place, self.inventory.settings)
                .at_pace(item, &self.pace),
            value: plain(value.filter(|_| self.filter.sort == Some(Sort::Value))),
            change: plain(is_about_change.then_some(figures.change)),
        }
    }

    /// "3 products matching "tee" are out of stock at Shop".
    fn heading(&self, whole: &mut Wording) -> String {
        let total = self.listing.total;
        let states = self.states(total == 1, whole);
        // The count of a filtered list is a fact only beside its filter.
        let count =
            if states.is_some() { whole.other_products(total) } else { whole.products(total) };
        let count = if total == 0 { "No products".to_owned() } else { count };
        let (matching, at) = (self.matching(whole), self.place.at(whole));
        let is = if total == 1 { "is" } else { "are" };
        match states {
            Some(states) => format!("{count}{matching} {states}{at}"),
            None => format!("There {is} {}{matching}{at}", count.to_lowercase()),
        }
    }

    /// Whether the rows are the first of a longer ranking.
    fn is_a_top(&self) -> bool {
        let is_cut_short = (self.listing.items.len() as u64) < self.listing.total;
        self.filter.sort.is_some() && is_cut_short && !self.mixes_currencies()
    }

    /// The card's title. That of a ranking counts the rows on the card, not all that were ranked.
    fn title(&self) -> String {
        let (words, shown) = (&mut Wording::default(), self.listing.items.len() as u64);
        let quality = match self.filter.sort.filter(|_| self.is_a_top()) {
            Some(Sort::Most) => "most stock".to_owned(),
            Some(Sort::Least) => "least stock".to_owned(),
            Some(Sort::Value) => format!("highest value at {}", self.listing.basis),
            None => return self.heading(words) + &self.order(),
        };
        let count = if shown == 1 { "product".to_owned() } else { words.products(shown) };
        let (matching, at) = (self.matching(words), self.place.at(words));
        let among = self.states(false, words).map(|states| format!(", of those that {states}"));
        format!("The {count}{matching} with the {quality}{at}{}", among.unwrap_or_default())
    }

    fn matching(&self, whole: &mut Wording) -> String {
        lookup::matching(self.filter.search, self.listing.respelling.as_deref(), whole)
    }

    /// "are low on stock and are below 5", where the list is filtered so.
    fn states(&self, is_one: bool, whole: &mut Wording) -> Option<String> {
        let (filter, total) = (&self.filter, self.listing.total);
        let (is, has) = if is_one { ("is", "has") } else { ("are", "have") };
        let mut counted = |sense: &'static str, text: String| {
            whole.count_of(sense, total);
            text
        };
        let mut states = Vec::from_iter(filter.status.map(|status| match status {
            StatusFilter::OutOfStock => {
                counted(Status::OutOfStock.key(), format!("{is} out of stock"))
            }
            StatusFilter::LowStock => counted(Status::LowStock.key(), format!("{is} low on stock")),
            StatusFilter::InStock => counted(Status::InStock.key(), format!("{is} in stock")),
            StatusFilter::Untracked => counted(Status::Untracked.key(), format!("{is} untracked")),
            StatusFilter::Negative => counted("oversold", format!("{has} negative stock")),
            StatusFilter::OnOrder => counted("incoming", format!("{is} on order")),
            StatusFilter::Changed => {
                counted("change", "changed in the latest import or since".to_owned())
            }
        }));
        if let Some(limit) = filter.below {
            whole.count_of(Fact::LIMIT, total);
            states.push(format!("{is} below {}", whole.number(Fact::LIMIT, limit)));
        }
        (!states.is_empty()).then(|| states.join(" and "))
    }

    fn mixes_currencies(&self) -> bool {
        self.filter.sort == Some(Sort::Value) && self.listing.currencies.len() > 1
    }

    fn order(&self) -> String {
        match self.filter.sort {
            None => String::new(),
            Some(Sort::Most) => ". Most stock first".to_owned(),
            Some(Sort::Least) => ". Least stock first".to_owned(),
            Some(Sort::Value) if self.mixes_currencies() => format!(
                ". Highest value at {} first within each currency, as they cannot be compared",
                self.listing.basis
            ),
            Some(Sort::Value) => format!(". Highest value at {} first", self.listing.basis),
        }
    }

    fn note(&self, whole: &mut Wording) -> Option<String> {
        match self.filter.status? {
            StatusFilter::LowStock => {
                let items = self.listing.items.iter();
                let uses_default = items.clone().any(|item| item.reorder_point.is_none());
                let default = uses_default.then(|| {
                    let point = self.inventory.settings.default_reorder_point;
                    format!(" ({} where none is set)", whole.number("reorderPoint", point))
                });
                Some(format!(
                    "Low means at or below the reorder point{}.",
                    default.unwrap_or_default()
                ))
            }
            StatusFilter::Changed => {
                let archived = (self.import.archived > 0).then(|| {
                    format!(
                        " The import also archived {}.",
                        whole.other_products(self.import.archived)
                    )
                });
                Some(format!("These are net changes, not sales.{}", archived.unwrap_or_default()))
            }
            _ => None,
        }
    }

    fn entry(&self, item: &Item, line: &Line) -> (String, Wording) {
        let (mut words, place) = (Wording::about(item), self.place.name());
        let figures = Figures::within(item, self.filter.place);
        words.status(item, line.product.status, place);
        figures.reorder_point.map(|point| words.number("reorderPoint", point));
        let mut parts = vec![wording::name(item)];
        if let Some(value) = line.value {
            let currency = item.currency_of(self.listing.basis);
            parts.push(format!(
                "worth {}",
                words.money(wording::value_kind(self.listing.basis), value, currency)
            ));
        }
        parts.extend(line.change.map(|change| words.change(change)));
        let stock = words.stock(item, &figures, place);
        match (self.filter.status, figures.incoming) {
            (Some(StatusFilter::OnOrder), Some(incoming)) => {
                parts.push(format!("{} incoming", words.number("incoming", incoming)));
            }
            // The heading already gives the status, so the entry adds nothing.
            (Some(StatusFilter::OutOfStock), _) if figures.available == Some(Decimal::ZERO) => {}
            (Some(StatusFilter::Untracked), _) => {}
            _ => parts.push(stock),
        }
        parts.extend(
            self.filter.search.and_then(|search| details::matched(item, search, &mut words)),
        );
        if item.discontinued {
            parts.push("discontinued".to_owned());
        }
        (parts.join(", "), words)
    }
}
