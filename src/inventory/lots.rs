//! How much of the stock at a location has each best-before date. The rest of it has none.

use chrono::NaiveDate;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_LOTS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Lot {
    pub expires_on: NaiveDate,
    pub quantity: Decimal,
}

/// One for each date, the earliest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lots(Vec<Lot>);

impl Lots {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn all(&self) -> &[Lot] {
        &self.0
    }

    pub fn earliest(&self) -> Option<NaiveDate> {
        self.0.first().map(|lot| lot.expires_on)
    }

    /// A negative quantity takes from the lot with that date.
    pub fn add(&mut self, lot: Lot) {
        match self.0.binary_search_by_key(&lot.expires_on, |it| it.expires_on) {
            Ok(at) => self.0[at].quantity = self.0[at].quantity.saturating_add(lot.quantity),
            Err(at) => self.0.insert(at, lot),
        }
        self.0.retain(|lot| lot.quantity > Decimal::ZERO);
        // Joining the last two errs towards the earlier date.
        if self.0.len() > MOST_LOTS
            && let Some(last) = self.0.pop()
        {
            self.add(Lot { quantity: last.quantity, ..self.0[MOST_LOTS - 1] });
        }
    }

    /// What goes first is taken to be what expires first.
    pub fn take(&mut self, mut wanted: Decimal) -> Vec<Lot> {
        let mut taken = Vec::new();
        for lot in self.0.iter_mut() {
            let quantity = lot.quantity.min(wanted);
            if quantity <= Decimal::ZERO {
                break;
            }
            (lot.quantity, wanted) = (lot.quantity - quantity, wanted - quantity);
            taken.push(Lot { quantity, ..*lot });
        }
        self.0.retain(|lot| lot.quantity > Decimal::ZERO);
        taken
    }

    /// Leaves no more dated stock than there is stock.
    pub fn fit(&mut self, on_hand: Option<Decimal>) {
        let dated = self.0.iter().fold(Decimal::ZERO, |sum, lot| sum.saturating_add(lot.quantity));
        self.take(dated.saturating_sub(on_hand.unwrap_or_default()));
    }

    /// Restates them in another unit.
    pub fn scale(&mut self, ratio: Decimal) {
        for lot in &mut self.0 {
            lot.quantity = lot.quantity.saturating_mul(ratio).round_dp(9).normalize();
        }
    }

    /// What must be added to these to give the others.
    pub fn changes_to(&self, others: &Self) -> Vec<Lot> {
        let held = |lots: &Self, date| {
            lots.0.iter().find(|it| it.expires_on == date).map(|it| it.quantity)
        };
        let gone = self.0.iter().filter(|lot| held(others, lot.expires_on).is_none());
        let gone = gone.map(|lot| Lot { quantity: -lot.quantity, ..*lot });
        let rest = others.0.iter().map(|lot| Lot {
            quantity: lot.quantity - held(self, lot.expires_on).unwrap_or_default(),
            ..*lot
        });
        gone.chain(rest).filter(|lot| !lot.quantity.is_zero()).collect()
    }
}
