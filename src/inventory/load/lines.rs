//! A count or a delivery from a file. Each line is a movement, and nothing else is touched.

use rust_decimal::Decimal;

use super::alerts::{Concern, Concerns};
use super::merge::{Listed, unlike_name};
use super::scope::Scope;
use super::{ImportKind, cases, kept};
use crate::inventory::item::{Item, Level};
use crate::inventory::movement::{Movement, MovementKind};
use crate::units;

pub fn apply(
    old: &Item,
    listed: Listed,
    scope: &Scope,
    now_ms: i64,
    concerns: &mut Concerns,
) -> Item {
    match moved(old, listed, scope, now_ms, concerns) {
        Ok(item) => item,
        Err(obstacle) => {
            concerns.push(obstacle);
            old.clone()
        }
    }
}

/// The error says why the product's lines are left out.
fn moved(
    old: &Item,
    Listed { item: mut listed, is_namesake, has_row_without_unit, .. }: Listed,
    scope: &Scope,
    now_ms: i64,
    concerns: &mut Concerns,
) -> Result<Item, (Concern, String)> {
    let is_count = scope.request.kind == ImportKind::Count;
    // A blank is a line that nobody counted, or that did not come.
    listed.levels.retain(|line| line.on_hand.is_some_and(|amount| is_count || !amount.is_zero()));
    if listed.levels.is_empty() {
        return Ok(old.clone());
    }
    if is_namesake {
        return Err((Concern::SeveralProducts, listed.title().to_owned()));
    }
    let ratio = listed.unit.as_ref().map_or(Some(Decimal::ONE), |unit| old.amount_in_one(unit));
    ratio.ok_or_else(|| (Concern::OtherUnit, kept::unit_change(&listed, old)))?;
    let is_in_cases = listed.unit.as_deref().is_some_and(units::is_case);
    if is_in_cases && has_row_without_unit && ratio != Some(Decimal::ONE) {
        return Err((Concern::OtherUnit, "one line in cases, and one without a unit".into()));
    }
    concerns.extend(cases::doubt(&listed, old, scope.request.kind));
    kept::convert(&mut listed, ratio);
    let lines = std::mem::take(&mut listed.levels);
    concerns.extend(unlike_name(old, &listed));
    let was_never_stored = old.imported_at == 0;
    let mut item = if was_never_stored {
        new_product(old.id, listed, scope)
    } else {
        let is_assumed = old.unit.is_none() && ratio == Some(Decimal::ONE);
        let unit = units::unless_piece(listed.unit).filter(|_| is_assumed);
        concerns.extend(unit.map(|unit| (Concern::UnitAssumed, unit)));
        old.clone()
    };
    if old.is_archived() {
        concerns.push((Concern::NewProduct, String::new()));
        let zero = Some(Decimal::ZERO);
        let location = lines[0].location.clone();
        item.levels.push(Level { location, on_hand: zero, available: zero, ..Level::default() });
    }
    for line in lines {
        let kind = if is_count { MovementKind::Count } else { MovementKind::Delivery };
        let movement = Movement::of(kind, line.on_hand.unwrap_or_default(), line.location);
        let needs_location = movement.location.is_none() && item.levels.len() > 1;
        movement.apply_with(&mut item, line.lots, now_ms).map_err(|_| {
            (
                if needs_location { Concern::NeedsLocation } else { Concern::Untracked },
                String::new(),
            )
        })?;
    }
    Ok(item)
}

fn new_product(id: i64, listed: Item, scope: &Scope) -> Item {
    // The price on a delivery note is what the shop pays, not what it asks.
    let price = listed.price.filter(|_| scope.request.kind == ImportKind::Count);
    let currency = listed.currency.or_else(|| scope.currency().cloned());
    Item { id, price, currency, file_date: None, ..listed }
}
