//! Draft orders, one for each supplier.

mod sizing;
mod writing;

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;

pub use sizing::OrderLine;

use super::list::blank_as_none;
use super::movement::{self, Movement, MovementKind, Preview};
use super::sales::Pace;
use super::store::imports;
use super::store::items::Position;
use super::tally::Dimension;
use super::{Inventory, InventoryError, Result, catalogue, keys, search};
use crate::period::Period;
use crate::text::shorten;
use crate::tool::Proposed;

/// What `supplier` takes for the products that have none.
pub const NO_SUPPLIER: &str = "(none)";

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DraftQuery {
    /// Only this supplier's order. `(none)` is that of the products without one.
    #[serde(deserialize_with = "blank_as_none")]
    pub supplier: Option<String>,
    /// Only the products that this search finds.
    #[serde(deserialize_with = "blank_as_none")]
    pub q: Option<String>,
}

/// Which draft is wanted, and how its CSV is written.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct DraftFileQuery {
    /// Only this supplier's order. `(none)` is that of the products without one.
    #[serde(deserialize_with = "blank_as_none")]
    pub supplier: Option<String>,
    /// Only the products that this search finds.
    #[serde(deserialize_with = "blank_as_none")]
    pub q: Option<String>,
    /// Writes a code that a spreadsheet would alter, such as 00123, as `="00123"`.
    pub codes_as_text: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drafts {
    pub orders: Vec<Order>,
    pub formula: String,
    /// The days that `soldPerDay` is from.
    pub sales_window: Option<Period>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Order {
    pub supplier: Option<String>,
    pub lines: Vec<OrderLine>,
    /// Of the lines that have a cost. Null where none has, or where their currencies differ.
    pub total: Option<Decimal>,
    pub currency: Option<String>,
    /// How many lines have no cost.
    pub uncosted: usize,
}

impl Order {
    pub fn of(supplier: Option<String>, lines: Vec<OrderLine>) -> Self {
        let costed: Vec<_> =
            lines.iter().filter_map(|it| Some((it.amount?, &it.currency))).collect();
        let currency = costed.first().map(|(_, currency)| *currency);
        let currency = currency.filter(|first| costed.iter().all(|(_, it)| it == first));
        let sum = costed.iter().fold(Decimal::ZERO, |sum, (amount, _)| sum.saturating_add(*amount));
        let (total, uncosted) = (currency.map(|_| sum.normalize()), lines.len() - costed.len());
        Self { supplier, total, currency: currency.cloned().flatten(), uncosted, lines }
    }
}

impl Drafts {
    pub fn lines(&self) -> impl Iterator<Item = &OrderLine> {
        self.orders.iter().flat_map(|order| &order.lines)
    }
}

impl Inventory {
    pub async fn draft_orders(&self, query: &DraftQuery) -> Result<Drafts> {
        let mut tx = self.database.begin_read().await?;
        let generation = imports::live(&mut tx).await?.generation;
        self.drafts_for(&mut tx, generation, query).await
    }

    /// Marks a draft as ordered, once it is approved.
    pub async fn propose_orders(&self, query: &DraftQuery) -> Result<Proposed> {
        let mut tx = self.database.begin_read().await?;
        let generation = imports::live(&mut tx).await?.generation;
        let drafts = self.drafts_for(&mut tx, generation, query).await?;
        Ok(preview(&mut tx, generation, &drafts).await?.proposed())
    }

    pub(super) async fn drafts_for(
        &self,
        db: &mut AnyConnection,
        generation: i64,
        query: &DraftQuery,
    ) -> Result<Drafts> {
        let supplier = match query.supplier.as_deref() {
            None => None,
            Some(NO_SUPPLIER) => Some(String::new()),
            Some(name) => {
                let found = search::by_label(db, generation, Dimension::Supplier, name).await?;
                Some(found.map_err(|names| which_supplier(name, &names))?.key)
            }
        };
        let among = match &query.q {
            Some(search) => Some(search::selection(db, generation, search).await?.positions),
            None => None,
        };
        let pace = self.pace(db).await?;
        self.drafts(db, generation, among.as_deref(), supplier.as_deref(), &pace).await
    }

    pub(super) async fn drafts(
        &self,
        db: &mut AnyConnection,
        generation: i64,
        among: Option<&[Position]>,
        supplier: Option<&str>,
        pace: &Pace,
    ) -> Result<Drafts> {
        let mut by_supplier = BTreeMap::<String, Vec<OrderLine>>::new();
        catalogue::each(db, generation, among, |item| {
            let Some(quantity) = sizing::due(&item, pace, self.settings) else { return };
            let key = keys::label(item.supplier.as_deref());
            if supplier.is_none_or(|wanted| wanted == key) {
                by_supplier.entry(key).or_default().push(OrderLine::new(
                    &item,
                    quantity,
                    pace,
                    self.settings,
                ));
            }
        })
        .await?;
        let order = |lines: Vec<OrderLine>| Order::of(lines[0].supplier.clone(), lines);
        let orders: Vec<_> = by_supplier.into_values().map(order).collect();
        let lines: Vec<_> = orders.iter().flat_map(|order| &order.lines).collect();
        let uses_sales = lines.iter().any(|line| line.sold_per_day.is_some());
        let formula = sizing::formula(&lines, self.settings);
        Ok(Drafts { orders, formula, sales_window: pace.window.filter(|_| uses_sales) })
    }
}

pub async fn preview(db: &mut AnyConnection, generation: i64, drafts: &Drafts) -> Result<Preview> {
    let mut movements = Vec::new();
    for line in drafts.lines().take(movement::MOST_CHANGES + 1) {
        let item = movement::find(db, generation, &line.product.id).await?.item;
        movements.push((item, Movement::of(MovementKind::Order, line.quantity, None)));
    }
    if movements.is_empty() {
        let cause = "Nothing there needs ordering, counting what is incoming, so there is no draft to mark as ordered.";
        return Err(InventoryError::Conflict(cause.into()));
    }
    Preview::of(movements)
}

fn which_supplier(asked: &str, names: &[String]) -> InventoryError {
    let names = match names {
        [] => "The stock file names none.".to_owned(),
        _ => format!("Choose from: {}.", shorten(&names.join(", "), 1000)),
    };
    InventoryError::NotFound(format!(
        "\"{}\" does not name one supplier. {names}",
        shorten(asked, 60)
    ))
}
