//! Notices a line whose quantity may be in cases, or in cases of another size.

use rust_decimal::Decimal;

use super::ImportKind;
use super::alerts::Concern;
use crate::inventory::item::Item;
use crate::{text, units};

/// These are no names of `caseSize`, since in a stock file they often describe one product.
const PACK_HEADERS: [&str; 7] = [
    "pack",
    "pack size",
    "pack qty",
    "pack quantity",
    "units per pack",
    "qty per pack",
    "outer size",
];

/// `line` is still in the file's own unit.
pub fn doubt(line: &Item, old: &Item, kind: ImportKind) -> Option<(Concern, String)> {
    if old.unit.as_deref().is_some_and(units::is_case) {
        return None;
    }
    let stated = line.case_size.or_else(|| pack_size(line)).filter(|size| *size > Decimal::ONE);
    if line.unit.as_deref().is_some_and(units::is_case) {
        let (stated, stored) = stated.zip(old.case_size).filter(|(a, b)| a != b)?;
        let sizes = format!("{}, not {}", stored.normalize(), stated.normalize());
        return Some((Concern::OtherCaseSize, sizes));
    }
    if kind != ImportKind::Delivery {
        return None;
    }
    let is_taken_as_is =
        line.unit.as_ref().is_none_or(|unit| old.amount_in_one(unit) == Some(Decimal::ONE));
    let costs_a_case = |size: &Decimal| {
        // The price on a delivery note is what the shop pays.
        let costs = line.known_cost().or(line.known_price()).zip(old.known_cost());
        costs.is_some_and(|(paid, each)| {
            let case = each.saturating_mul(*size);
            *size >= Decimal::TWO && paid.saturating_sub(case).abs() <= case / Decimal::from(4)
        })
    };
    let by_cost = stated.into_iter().chain(old.case_size).find(costs_a_case);
    let size = stated.filter(|_| line.unit.is_none()).or(by_cost.filter(|_| is_taken_as_is))?;
    Some((Concern::PerhapsCases, format!("cases of {}", size.normalize())))
}

/// From "24" or "24 x 330ml", but not from "330ml".
fn pack_size(line: &Item) -> Option<Decimal> {
    line.attributes.iter().find_map(|(header, value)| {
        let size = value.split(['x', 'X', '×', '|']).next()?.trim().parse().ok()?;
        let header = text::words(header);
        PACK_HEADERS.iter().any(|known| text::words(known) == header).then_some(size)
    })
}
