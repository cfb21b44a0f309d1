//! Field by field, how an item differs from what it was.

use std::collections::HashMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;

use crate::inventory::item::{Item, Level};
use crate::inventory::lots::Lot;

#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub enum Value<'v> {
    Text(Option<&'v str>),
    Number(Option<Decimal>),
    Date(Option<NaiveDate>),
    Flag(bool),
    List(&'v [String]),
    Lots(&'v [Lot]),
}

impl Value<'_> {
    pub fn in_words(self) -> Option<String> {
        match self {
            Self::Text(text) => text.map(str::to_owned),
            Self::Number(number) => number.map(|it| it.round_dp(8).normalize().to_string()),
            Self::Date(date) => date.map(|date| date.to_string()),
            Self::Flag(flag) => Some(flag.to_string()),
            Self::List(list) => (!list.is_empty()).then(|| list.join(", ")),
            Self::Lots(lots) => {
                let lots: Vec<_> =
                    lots.iter().map(|it| format!("{} by {}", it.quantity, it.expires_on)).collect();
                (!lots.is_empty()).then(|| lots.join(", "))
            }
        }
    }
}

#[derive(Debug, Hash)]
pub struct Difference<'d> {
    /// As `--map` calls it, or the header of an attribute.
    pub field: &'d str,
    pub location: Option<&'d str>,
    pub before: Value<'d>,
    pub after: Value<'d>,
}

/// Pairs each new level with the old one at its place. The old levels that are gone come last.
pub fn pair_levels<'l>(
    old: &'l Item,
    new: &'l Item,
) -> Vec<(Option<&'l Level>, Option<&'l Level>)> {
    let in_step = old.levels.iter().zip(&new.levels);
    if old.levels.len() == new.levels.len()
        && in_step.clone().all(|(a, b)| a.location == b.location)
    {
        return in_step.map(|(before, after)| (Some(before), Some(after))).collect();
    }
    let mut before: HashMap<_, _> = old.levels.iter().map(|level| (level.place(), level)).collect();
    let mut take =
        |level: &Level| if before.is_empty() { None } else { before.remove(&level.place()) };
    let mut pairs: Vec<_> = new.levels.iter().map(|level| (take(level), Some(level))).collect();
    pairs.extend(old.levels.iter().filter_map(take).map(|gone| (Some(gone), None)));
    pairs
}

pub fn between<'d>(old: &'d Item, new: &'d Item) -> Vec<Difference<'d>> {
    let mut found = Vec::new();
    let mut compare = |field, location, [before, after]: [Value<'d>; 2]| {
        if before != after {
            found.push(Difference { field, location, before, after });
        }
    };
    for ((field, before), (_, after)) in details(old).into_iter().zip(details(new)) {
        compare(field, None, [before, after]);
    }
    let added = new.attributes.keys().filter(|name| !old.attributes.contains_key(*name));
    for name in old.attributes.keys().chain(added) {
        compare(
            name,
            None,
            [old, new].map(|it| Value::Text(it.attributes.get(name).map(String::as_str))),
        );
    }
    // A file without dates does not count as changing the date.
    if new.file_date.is_some() {
        compare("updated", None, [old, new].map(|it| Value::Date(it.file_date)));
    }
    let levels = || old.levels.iter().chain(&new.levels);
    let has_own_costs = levels().any(|level| level.cost.is_some());
    let has_own_points = levels().any(|level| level.reorder_point.is_some());
    if !has_own_costs {
        compare("cost", None, [old.cost, new.cost].map(Value::Number));
    }
    if !has_own_points {
        compare("reorderPoint", None, [old.reorder_point, new.reorder_point].map(Value::Number));
    }
    for (before, after) in pair_levels(old, new) {
        let (both, at) = ([before, after], after.or(before).and_then(|it| it.location.as_deref()));
        let figure =
            |of: fn(&Level) -> Option<Decimal>| both.map(|it| Value::Number(it.and_then(of)));
        compare("onHand", at, figure(|level| level.on_hand));
        if figure(|level| level.available) != figure(|level| level.on_hand) {
            compare("available", at, figure(|level| level.available));
        }
        compare("committed", at, figure(|level| level.committed));
        compare("incoming", at, figure(|level| level.incoming));
        let (Some(before), Some(after)) = (before, after) else {
            let name = |level: &'d Level| level.location.as_deref().unwrap_or("no location");
            compare("location", None, both.map(|level| Value::Text(level.map(name))));
            continue;
        };
        compare("bin", at, [before, after].map(|level| Value::Text(level.bin.as_deref())));
        compare("expiresOn", at, [before, after].map(|level| Value::Lots(level.lots.all())));
        if has_own_costs {
            compare(
                "cost",
                at,
                [before.cost.or(old.cost), after.cost.or(new.cost)].map(Value::Number),
            );
        }
        if has_own_points {
            let points = [
                before.reorder_point.or(old.reorder_point),
                after.reorder_point.or(new.reorder_point),
            ];
            compare("reorderPoint", at, points.map(Value::Number));
        }
    }
    found
}

fn details(item: &Item) -> [(&'static str, Value<'_>); 14] {
    fn text(text: &Option<String>) -> Value<'_> {
        Value::Text(text.as_deref())
    }
    [
        ("name", text(&item.name)),
        ("sku", text(&item.sku)),
        ("id", text(&item.source_id)),
        ("barcode", Value::List(&item.barcodes)),
        ("category", text(&item.category)),
        ("supplier", text(&item.supplier)),
        ("unit", text(&item.unit)),
        ("currency", text(&item.currency)),
        ("costCurrency", text(&item.cost_currency)),
        ("price", Value::Number(item.price)),
        ("reorderQuantity", Value::Number(item.reorder_quantity)),
        ("caseSize", Value::Number(item.case_size)),
        ("leadDays", Value::Number(item.lead_days)),
        ("discontinued", Value::Flag(item.discontinued)),
    ]
}
