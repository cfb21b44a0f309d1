//! The stock rules: what an item's levels add up to, and its status.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::StockSettings;
use super::item::{Item, Level};

/// An average cost can have endless decimals, which a value must not inherit.
const VALUE_DECIMALS: u32 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    InStock,
    LowStock,
    OutOfStock,
    Untracked,
}

impl Status {
    pub fn key(self) -> &'static str {
        match self {
            Self::InStock => "in_stock",
            Self::LowStock => "low_stock",
            Self::OutOfStock => "out_of_stock",
            Self::Untracked => "untracked",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::InStock => "In Stock",
            Self::LowStock => "Low Stock",
            Self::OutOfStock => "Out of Stock",
            Self::Untracked => "Untracked",
        }
    }
}

/// An item's stock, in all or at one location.
#[derive(Debug, Clone, Copy, Default)]
pub struct Figures {
    pub on_hand: Option<Decimal>,
    pub available: Option<Decimal>,
    pub committed: Option<Decimal>,
    pub incoming: Option<Decimal>,
    /// Its own, never the default.
    pub reorder_point: Option<Decimal>,
    /// `None` without a cost above zero: exports write 0.00 for "unknown".
    pub cost_value: Option<Decimal>,
    pub price_value: Option<Decimal>,
    pub change: Decimal,
}

impl Figures {
    pub fn of(item: &Item) -> Self {
        let mut total =
            Self { reorder_point: item.reorder_point, change: item.change, ..Self::default() };
        for level in item.levels.iter().map(|level| Self::at(item, level)) {
            total.on_hand = sum(total.on_hand, level.on_hand);
            total.available = sum(total.available, level.available);
            total.committed = sum(total.committed, level.committed);
            total.incoming = sum(total.incoming, level.incoming);
            total.cost_value = sum(total.cost_value, level.cost_value);
            total.price_value = sum(total.price_value, level.price_value);
        }
        total
    }

    pub fn at(item: &Item, level: &Level) -> Self {
        let worth = |each: Option<Decimal>| {
            let each = each.filter(|each| *each > Decimal::ZERO)?;
            Some(level.on_hand?.saturating_mul(each).round_dp(VALUE_DECIMALS))
        };
        Self {
            on_hand: level.on_hand,
            available: level.available,
            committed: level.committed,
            incoming: level.incoming,
            reorder_point: level.reorder_point.or(item.reorder_point),
            cost_value: worth(level.cost.or(item.cost)),
            price_value: worth(item.price),
            change: level.change,
        }
    }

    /// At the place, if one is given and the item is there; otherwise in all.
    pub fn within(item: &Item, place: Option<&str>) -> Self {
        let level = place.and_then(|place| item.level(place));
        level.map_or_else(|| Self::of(item), |level| Self::at(item, level))
    }

    pub fn point(&self, settings: StockSettings) -> Decimal {
        self.reorder_point.unwrap_or(settings.default_reorder_point.into())
    }

    pub fn status(&self, settings: StockSettings) -> Status {
        match self.available {
            None => Status::Untracked,
            Some(available) if available <= Decimal::ZERO => Status::OutOfStock,
            Some(available) if available <= self.point(settings) => Status::LowStock,
            Some(_) => Status::InStock,
        }
    }

    pub fn projected(&self) -> Option<Decimal> {
        Some(self.available?.saturating_add(self.incoming.unwrap_or_default()))
    }
}

/// Adds two optional figures. `None` only if both are.
pub fn sum(left: Option<Decimal>, right: Option<Decimal>) -> Option<Decimal> {
    match (left, right) {
        (Some(left), Some(right)) => Some(left.saturating_add(right)),
        _ => left.or(right),
    }
}
