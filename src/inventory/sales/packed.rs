//! Sales as whole numbers, which add up exactly and are read far faster than decimals.

use std::collections::HashMap;
use std::fmt::Write;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

const QUANTITY_DECIMALS: u32 = 6;
const MONEY_DECIMALS: u32 = 4;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sold {
    /// In millionths.
    pub quantity: i64,
    /// In ten-thousandths.
    pub revenue: i64,
    /// How many of the lines gave no amount.
    pub unpriced: i64,
}

/// By the item's id. A product that the stock does not have goes by a negative hash of its name.
pub type SoldByItem = HashMap<i64, Sold>;

impl Sold {
    pub fn new(quantity: Decimal, revenue: Option<Decimal>) -> Self {
        let scaled = |number: Decimal, decimals: u32| {
            let whole = number.saturating_mul(10_i64.pow(decimals).into()).round();
            whole.to_i64().unwrap_or(if number.is_sign_negative() { -i64::MAX } else { i64::MAX })
        };
        Self {
            quantity: scaled(quantity, QUANTITY_DECIMALS),
            revenue: revenue.map_or(0, |amount| scaled(amount, MONEY_DECIMALS)),
            unpriced: revenue.is_none().into(),
        }
    }

    pub fn quantity(self) -> Decimal {
        Decimal::new(self.quantity, QUANTITY_DECIMALS).normalize()
    }

    /// Of the lines that gave an amount.
    pub fn known_revenue(self) -> Decimal {
        Decimal::new(self.revenue, MONEY_DECIMALS).normalize()
    }

    pub fn revenue(self) -> Option<Decimal> {
        (self.unpriced <= 0).then(|| self.known_revenue())
    }

    pub fn is_nothing(self) -> bool {
        self == Self::default()
    }

    /// Whether this is the same sale as `earlier`. If only `earlier` has amounts, the quantity
    /// decides.
    pub fn repeats(self, earlier: Self) -> bool {
        self == earlier
            || self.quantity == earlier.quantity && self.unpriced > 0 && earlier.unpriced == 0
    }

    pub fn add(&mut self, other: Self) {
        self.quantity = self.quantity.saturating_add(other.quantity);
        self.revenue = self.revenue.saturating_add(other.revenue);
        self.unpriced = self.unpriced.saturating_add(other.unpriced);
    }

    pub fn negated(self) -> Self {
        let [quantity, revenue, unpriced] =
            [self.quantity, self.revenue, self.unpriced].map(i64::saturating_neg);
        Self { quantity, revenue, unpriced }
    }
}

pub fn pack(totals: &SoldByItem) -> String {
    let mut text = String::new();
    for (item, Sold { quantity, revenue, unpriced }) in totals {
        let _ = write!(text, "{item} {quantity} {revenue} {unpriced} ");
    }
    text
}

pub fn add_packed(totals: &mut SoldByItem, text: &str) {
    let mut numbers = text.split_ascii_whitespace().map(|number| number.parse().unwrap_or(0));
    while let [Some(item), Some(quantity), Some(revenue), Some(unpriced)] =
        [(); 4].map(|()| numbers.next())
    {
        totals.entry(item).or_default().add(Sold { quantity, revenue, unpriced });
    }
}
