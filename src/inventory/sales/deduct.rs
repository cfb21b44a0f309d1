//! Takes imported sales off the stock, where that is asked for.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;

use super::packed::SoldByItem;
use crate::inventory::item::{self, Item};
use crate::inventory::movement::{Booking, Movement, MovementKind};
use crate::inventory::store::ledger::Change;
use crate::inventory::{InventoryError, Result, keys, search};
use crate::text::shorten;

/// They are booked under the write lock, which every sale at the till waits for.
const MOST_PRODUCTS: usize = 2000;
/// Not "sale", since the import has counted them as sales already.
const LEDGER_KIND: &str = "sales_file";

/// The newly counted quantities of each item, by the number of their place, and their first day.
#[derive(Default)]
pub struct Deductions(BTreeMap<i64, (BTreeMap<u16, Decimal>, NaiveDate)>);

impl Deductions {
    pub fn add(&mut self, day: NaiveDate, place: u16, totals: &SoldByItem) -> Result<()> {
        for (item, sold) in totals.iter().filter(|(item, sold)| **item > 0 && sold.quantity != 0) {
            let (places, _) = self.0.entry(*item).or_insert((BTreeMap::new(), day));
            let quantity = places.entry(place).or_default();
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

    /// Gives how many products it changed, and what to warn of.
    pub async fn book(
        self,
        booking: &mut Booking<'_>,
        places: &[Option<String>],
    ) -> Result<(u64, Vec<String>)> {
        let (mut changed, mut untracked, mut recounted) = (0, Vec::new(), Vec::new());
        for (id, (quantities, first_day)) in self.0 {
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
            for (place, quantity) in quantities.into_iter().filter(|(_, it)| !it.is_zero()) {
                let kind = if quantity > Decimal::ZERO {
                    MovementKind::Sale
                } else {
                    MovementKind::Return
                };
                let location = source(&after, places[usize::from(place)].as_deref())?;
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
                recounted.extend((after.file_date > Some(first_day)).then_some(name));
                changed += 1;
            }
        }
        let warning = |names: Vec<String>, what: &str| {
            Some(format!("Products {what}: {}, such as {}.", names.len(), names.first()?))
        };
        let warnings = [
            warning(untracked, "whose stock is not tracked, and so was not changed"),
            warning(
                recounted,
                "whose stock figure is newer than some of these sales, which may now be off it twice",
            ),
        ];
        Ok((changed, warnings.into_iter().flatten().collect()))
    }
}

/// A product at one location is sold from there, whatever the till calls the shop.
fn source(item: &Item, named: Option<&str>) -> Result<Option<String>> {
    let level =
        item.level(&keys::label(named)).or(item.levels.first().filter(|_| item.levels.len() == 1));
    level.map(|level| level.location.clone()).ok_or_else(|| {
        let names: Vec<_> = item.levels.iter().filter_map(|level| level.location.as_deref()).collect();
        InventoryError::Invalid(format!(
            "{} is at several locations, and the file does not say which it was sold from. Nothing was \
             imported. Add --location (?location= over HTTP) with one of: {}.",
            shorten(item.title(), 60),
            shorten(&names.join(", "), 500)
        ))
    })
}
