//! Keeps the stored figures that a file omits correct when the file changes the unit or currency.

use rust_decimal::Decimal;

use super::alerts::{Concern, Concerns};
use super::scope::Scope;
use crate::inventory::item::{Item, Level};
use crate::units;

/// How many of `to`'s unit one of `from`'s is. An item that names no unit has the other's.
pub fn unit_ratio(from: &Item, to: &Item) -> Option<Decimal> {
    match (&from.unit, &to.unit) {
        (Some(from), Some(to)) if from != to => units::ratio(from, to),
        _ => Some(Decimal::ONE),
    }
}

/// "kg to g".
pub fn unit_change(from: &Item, to: &Item) -> String {
    let [from, to] = [from, to].map(|item| item.unit.as_deref().unwrap_or("no unit"));
    format!("{from} to {to}")
}

/// Converts an item's figures to a new unit, where one old unit is `ratio` new ones. With `None`
/// they cannot be converted, and are cleared.
pub fn convert(item: &mut Item, ratio: Option<Decimal>) {
    let amount = |figure: &mut Option<Decimal>| {
        *figure = figure
            .zip(ratio)
            .and_then(|(it, by)| Some(it.checked_mul(by)?.round_dp(9).normalize()));
    };
    let money = |figure: &mut Option<Decimal>| {
        *figure = figure
            .zip(ratio)
            .and_then(|(it, by)| Some(it.checked_div(by)?.round_dp(12).normalize()));
    };
    [&mut item.reorder_point, &mut item.reorder_quantity, &mut item.case_size]
        .into_iter()
        .for_each(amount);
    [&mut item.cost, &mut item.price].into_iter().for_each(money);
    for level in &mut item.levels {
        let stock =
            [&mut level.on_hand, &mut level.available, &mut level.committed, &mut level.incoming];
        stock.into_iter().chain([&mut level.reorder_point]).for_each(amount);
        money(&mut level.cost);
        let ratio = ratio.unwrap_or_default();
        (level.reserved, level.ordered) =
            (level.reserved.saturating_mul(ratio), level.ordered.saturating_mul(ratio));
        level.lots.scale(ratio);
    }
}

/// Converts `old` to the unit of `new`, so that the figures kept from it stay correct.
pub fn change_unit(old: &mut Item, new: &Item, scope: &Scope, concerns: &mut Concerns) {
    let ratio = unit_ratio(old, new);
    if ratio == Some(Decimal::ONE) {
        return;
    }
    let kept = scope.unspoken(old);
    let terms = [kept.cost, kept.price, kept.reorder_point, kept.reorder_quantity];
    if terms.iter().flatten().any(|term| !term.is_zero()) {
        let concern = if ratio.is_some() { Concern::UnitConverted } else { Concern::UnitLostTerms };
        concerns.push((concern, unit_change(old, new)));
    }
    convert(old, ratio);
}

/// A cost or price kept from `old` stays in its old currency. `item` arrives with the file's
/// currency and the kept amounts.
pub fn settle_currencies(item: &mut Item, old: &mut Item, scope: &Scope, concerns: &mut Concerns) {
    let given = scope.given();
    let said = item.currency.take().or_else(|| scope.currency().cloned());
    let currency = |is_kept: bool, stored: Option<&String>| match &said {
        _ if is_kept && stored.is_some() => stored.cloned(),
        None if given.currency.is_none() => stored.cloned(),
        said => said.clone(),
    };
    let has = |amount: Option<Decimal>| amount.is_some_and(|amount| !amount.is_zero());
    let [keeps_cost, keeps_price] =
        [given.cost.is_none() && has(old.cost), given.price.is_none() && has(old.price)];
    let of_cost = currency(keeps_cost, old.currency_of_cost());
    let of_price = currency(keeps_price, old.currency.as_ref());
    item.currency = if item.price.is_none() && keeps_cost { of_cost.clone() } else { of_price };
    item.cost_currency = of_cost.filter(|it| has(item.cost) && Some(it) != item.currency.as_ref());

    let before = [old.currency_of_cost().cloned(), old.currency.clone()];
    let after = [item.currency_of_cost().cloned(), item.currency.clone()];
    let changed =
        before.iter().zip(&after).find(|(before, after)| before.is_some() && before != after);
    if let Some((Some(from), Some(to))) = changed.filter(|_| has(old.cost) || has(old.price)) {
        concerns.push((Concern::Currency, format!("{from} to {to}")));
    }
    if before[0].is_some() && before[0] != after[0] {
        // Other locations take the new cost, as theirs cannot be averaged with it.
        old.cost = None;
        old.levels.iter_mut().for_each(|level| level.cost = None);
    }
}

/// What was reserved or ordered here stands, unless the file has its own column for it.
pub fn inherit_commitments(level: &mut Level, old: &Level, scope: &Scope) {
    let Some(on_hand) = level.on_hand else { return };
    if !scope.gives_committed && !old.reserved.is_zero() {
        (level.reserved, level.committed) = (old.reserved, Some(old.reserved));
        level.available = Some(on_hand.saturating_sub(old.reserved));
    }
    // A rise in the stock is the order arriving. Otherwise it would stay on order for ever.
    let risen = on_hand.saturating_sub(old.on_hand.unwrap_or_default()).max(Decimal::ZERO);
    if !scope.gives_incoming && old.ordered > risen {
        level.ordered = old.ordered - risen;
        level.incoming = Some(level.ordered);
    }
}
