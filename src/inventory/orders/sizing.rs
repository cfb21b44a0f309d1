//! Whether a product is due an order, and of how much.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use crate::inventory::figures::Figures;
use crate::inventory::item::Item;
use crate::inventory::sales::{LEAST_DAYS_OF_SALES, Pace};
use crate::inventory::view::plain;
use crate::inventory::{ProductName, StockSettings};

pub const BY_REORDER_POINT: &str = "An active product is ordered when available + incoming is at or \
    below its reorder point. Order = reorder point - available - incoming, raised to its reorder \
    quantity if it has one, and at least 1.";

/// All of the rule, for a table's note.
pub fn formula(lines: &[&OrderLine], settings: StockSettings) -> String {
    let mut text = BY_REORDER_POINT.to_owned();
    if lines.iter().any(|line| line.sold_per_day.is_some()) {
        text += &format!(
            " With sales and a lead time, it is also ordered when it would run out before a delivery, \
             and the order is at least sold per day x (lead days + {}) - available - incoming.",
            settings.order_cover_days
        );
    }
    if lines.iter().any(|line| line.case_size.is_some()) {
        text += " Orders are rounded up to whole cases.";
    }
    text
}

/// A product's order, with all that it was worked out from.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OrderLine {
    #[serde(flatten)]
    pub product: ProductName,
    /// In the product's unit. Zero where none is due.
    pub quantity: Decimal,
    pub unit: Option<String>,
    pub cases: Option<Decimal>,
    pub case_size: Option<Decimal>,
    /// Of one unit.
    pub cost: Option<Decimal>,
    /// Quantity x cost.
    pub amount: Option<Decimal>,
    pub currency: Option<String>,
    pub available: Option<Decimal>,
    pub incoming: Option<Decimal>,
    pub reorder_point: Decimal,
    pub reorder_point_is_default: bool,
    pub reorder_quantity: Option<Decimal>,
    /// Null where the order was not sized from sales.
    pub sold_per_day: Option<Decimal>,
    pub lead_days: Option<Decimal>,
    pub supplier: Option<String>,
}

/// How much of an item is due, if any.
pub fn due(item: &Item, pace: &Pace, settings: StockSettings) -> Option<Decimal> {
    let figures = Figures::of(item);
    let projected = figures.projected().filter(|_| !item.discontinued)?;
    let gap = figures.point(settings).saturating_sub(projected);
    let mut quantity = gap.max(item.reorder_quantity.unwrap_or_default()).max(Decimal::ONE);
    // An order of just the gap, once marked as ordered, must not call for another.
    let is_ordered = item.levels.iter().any(|level| level.ordered > Decimal::ZERO);
    let mut is_due = gap > Decimal::ZERO || gap.is_zero() && !is_ordered;
    if let Some((rate, lead)) = rate_and_lead(item, pace) {
        // A rate has endless decimals, which must not tip a whole number over into the next.
        let sold_in = |days: Decimal| rate.saturating_mul(days).round_dp(6);
        is_due |= projected <= sold_in(lead);
        let wanted = sold_in(lead.saturating_add(settings.order_cover_days.into()));
        quantity = quantity.max(wanted.saturating_sub(projected).ceil());
    }
    let in_cases = |size: Decimal| quantity.checked_div(size)?.ceil().checked_mul(size);
    is_due.then(|| item.case_size.and_then(in_cases).unwrap_or(quantity).normalize())
}

fn rate_and_lead(item: &Item, pace: &Pace) -> Option<(Decimal, Decimal)> {
    let rate = pace.per_day(item).filter(|rate| *rate > Decimal::ZERO);
    rate.filter(|_| pace.days >= LEAST_DAYS_OF_SALES).zip(item.lead_days)
}

impl OrderLine {
    pub fn new(item: &Item, quantity: Decimal, pace: &Pace, settings: StockSettings) -> Self {
        let (figures, cost) = (Figures::of(item), item.known_cost().map(|cost| cost.round_dp(8)));
        Self {
            product: item.into(),
            quantity,
            unit: item.unit.clone(),
            cases: plain(item.case_size.and_then(|size| Some(quantity.checked_div(size)?.round()))),
            case_size: plain(item.case_size),
            cost: plain(cost),
            amount: plain(cost.map(|cost| cost.saturating_mul(quantity))),
            currency: item.currency_of_cost().cloned(),
            available: plain(figures.available),
            incoming: plain(figures.incoming),
            reorder_point: figures.point(settings).normalize(),
            reorder_point_is_default: figures.reorder_point.is_none(),
            reorder_quantity: plain(item.reorder_quantity),
            sold_per_day: plain(rate_and_lead(item, pace).map(|(rate, _)| rate.round_dp(2))),
            lead_days: plain(item.lead_days),
            supplier: item.supplier.clone(),
        }
    }
}
