//! The stock at the end of an earlier day: today's, less the ledger's changes since.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;
use sqlx::AnyConnection;

use super::figures::Figures;
use super::item::{Item, end_of, local_date};
use super::store::{archive, movements};
use super::{Result, catalogue};

#[derive(Debug, Default)]
pub struct PastValue {
    /// By currency, at today's costs or prices.
    pub amounts: BTreeMap<Option<String>, Decimal>,
    pub valued: u64,
    /// The products with stock that have no cost or price, or have another unit now.
    pub left_out: u64,
}

/// The day of the first import, where that is after `day`. Without an import, it is today.
pub async fn starts_after(
    db: &mut AnyConnection,
    day: NaiveDate,
    today: NaiveDate,
) -> Result<Option<NaiveDate>> {
    let start = movements::ledger_start(db).await?.map_or(today, local_date);
    Ok((start > day).then_some(start))
}

/// `basis` is `cost` or `price`.
pub async fn value(
    db: &mut AnyConnection,
    generation: i64,
    day: NaiveDate,
    place: Option<&str>,
    basis: &str,
) -> Result<PastValue> {
    let mut changes = movements::changes_from(db, end_of(day), place, None).await?;
    let mut past = PastValue::default();
    catalogue::each(db, generation, None, |item| {
        past.add(&item, changes.remove(&item.id).unwrap_or_default(), day, place, basis);
    })
    .await?;
    for item in archive::with_ids(db, &Vec::from_iter(changes.keys().copied())).await? {
        past.add(&item, changes[&item.id], day, place, basis);
    }
    Ok(past)
}

/// `None` where it was counted in another unit then.
pub async fn on_hand(
    db: &mut AnyConnection,
    item: &Item,
    day: NaiveDate,
) -> Result<Option<Decimal>> {
    let changes = movements::changes_from(db, end_of(day), None, Some(item.id)).await?;
    let since = changes.get(&item.id).copied().unwrap_or_default();
    let held = Figures::of(item).on_hand.unwrap_or_default().saturating_sub(since);
    Ok(had_its_unit(item, day).then_some(held))
}

fn had_its_unit(item: &Item, day: NaiveDate) -> bool {
    item.unit_changed_at.is_none_or(|at| at < end_of(day))
}

impl PastValue {
    fn add(
        &mut self,
        item: &Item,
        since: Decimal,
        day: NaiveDate,
        place: Option<&str>,
        basis: &str,
    ) {
        let level = place.and_then(|place| item.level(place));
        let now = if place.is_some() {
            level.and_then(|it| it.on_hand)
        } else {
            Figures::of(item).on_hand
        };
        let held = now.unwrap_or_default().saturating_sub(since);
        let each = match basis {
            "cost" => {
                level.and_then(|it| it.cost).or(item.cost).filter(|cost| *cost > Decimal::ZERO)
            }
            _ => item.known_price(),
        };
        match each.filter(|_| had_its_unit(item, day)) {
            _ if held.is_zero() => {}
            None => self.left_out += 1,
            Some(each) => {
                let total =
                    self.amounts.entry(item.currency_of(basis).map(str::to_owned)).or_default();
                *total = total.saturating_add(held.saturating_mul(each).round_dp(8));
                self.valued += 1;
            }
        }
    }
}
