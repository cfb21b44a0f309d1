//! Takes imported sales off the stock, where that is asked for.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;

use super::packed::SoldByItem;
use crate::inventory::item::{self, Item};
use crate::inventory::movement::{Booking, Movement, MovementKind};
use crate::inventory::store::ledger::Change;
use crate::inventory::store::movements;
use crate::inventory::{Advice, Alert, AlertKind, InventoryError, Remedy, Result, keys, search};
use crate::text::shorten;

/// Deductions are booked under the write lock, which blocks every other movement meanwhile.
const MOST_PRODUCTS: usize = 2000;
/// Not "sale", since the import has counted them as sales already.
pub const LEDGER_KIND: &str = "sales_file";

/// The newly counted quantities of each item, by the number of their place, each with its first day.
#[derive(Default)]
pub struct Deductions(BTreeMap<i64, BTreeMap<u16, (Decimal, NaiveDate)>>);

impl Deductions {
    pub fn add(&mut self, day: NaiveDate, place: u16, totals: &SoldByItem) -> Result<()> {
        for (item, sold) in totals.iter().filter(|(item, sold)| **item > 0 && sold.quantity != 0) {
            let places = self.0.entry(*item).or_default();
            let (quantity, _) = places.entry(place).or_insert((Decimal::ZERO, day));
            *quantity = quantity.saturating_add(sold.quantity());
        }
        if self.0.len() > MOST_PRODUCTS {
            return Err(InventoryError::TooLarge(format!(
                "Sales of over {MOST_PRODUCTS} products cannot be taken off the stock at once. Import the \
                 file in parts, or import a new stock file instead."
            )));
        }
        Ok(())
    }

    /// Gives how many products it changed, what to ask about, and what to warn of.
    pub async fn book(
        self,
        booking: &mut Booking<'_>,
        places: &[Option<String>],
    ) -> Result<(u64, Option<Alert>, Option<String>)> {
        let (mut changed, mut untracked, mut recounted) = (0, Vec::new(), Vec::new());
        for (id, quantities) in self.0 {
            let stored =
                search::by_id(&mut booking.lock.tx, booking.lock.generation, &item::public_id(id))
                    .await?;
            let Some(stored) = stored.filter(|it| !it.item.is_archived()) else { continue };
            let (mut after, mut changes) = (stored.item.clone(), Vec::<Change>::new());
            let name = shorten(after.title(), 60).into_owned();
            if after.levels.iter().all(|level| level.on_hand.is_none()) {
                untracked.push(name);
                continue;
            }
            let mut is_recounted = false;
            for (place, (quantity, first_day)) in
                quantities.into_iter().filter(|(_, it)| !it.0.is_zero())
            {
                let kind = if quantity > Decimal::ZERO {
                    MovementKind::Sale
                } else {
                    MovementKind::Return
                };
                let location = source(&after, places[usize::from(place)].as_deref())?;
                // A count on the day of a sale may have come after it.
                let (db, from) = (&mut booking.lock.tx, item::start_of(first_day));
                is_recounted |= after.file_date > Some(first_day)
                    || movements::is_counted_from(db, id, location.as_deref(), from).await?;
                for change in
                    Movement::of(kind, quantity.abs(), location).apply(&mut after, booking.at_ms)?
                {
                    match changes.iter_mut().find(|it| it.location == change.location) {
                        Some(same) => same.by = same.by.saturating_add(change.by),
                        None => changes.push(change),
                    }
                }
            }
            if !changes.is_empty() {
                booking.write(&stored, &after, &changes, LEDGER_KIND).await?;
                recounted.extend(is_recounted.then_some(name));
                changed += 1;
            }
        }
        let named = |names: Vec<String>, what: &str| {
            Some(format!("Products {what}: {}, such as {}.", names.len(), names.first()?))
        };
        let alert =
            named(recounted, "whose count or stock figure may be newer than some of these sales");
        let alert = alert.map(|products| {
            let message = format!(
                "{products} Those sales would come off the stock twice. Import the file without \
                 taking it off the stock, or count these products again afterwards."
            );
            Alert::new(AlertKind::CountedTwice, message)
        });
        Ok((changed, alert, named(untracked, "whose stock is not tracked, and so was not changed")))
    }
}

/// A product at one location is sold from there, whatever the till calls the shop.
fn source(item: &Item, named: Option<&str>) -> Result<Option<String>> {
    let level =
        item.level(&keys::label(named)).or(item.levels.first().filter(|_| item.levels.len() == 1));
    level.map(|level| level.location.clone()).ok_or_else(|| {
        let names: Vec<_> = item.levels.iter().filter_map(|level| level.location.as_deref()).collect();
        let problem = format!(
            "{} is at several locations, and the file does not say which it was sold from. Nothing was \
             imported. Name one of its locations ({}) with",
            shorten(item.title(), 60),
            shorten(&names.join(", "), 500)
        );
        let advice = Advice::ending_in(problem, Remedy::new("location", &[]));
        InventoryError::IncompleteFile(advice.over_http("location="))
    })
}
