//! A proposal in one sentence.

use rust_decimal::Decimal;

use super::ProposedChange;
use crate::text::shorten;
use crate::units;

const MOST_NAMED: usize = 10;

pub fn of(changes: &[ProposedChange]) -> String {
    let named: Vec<_> = match changes {
        [_, _, ..] if changes[0].kind == "order" => {
            changes.iter().take(MOST_NAMED).map(goods).collect()
        }
        _ => changes.iter().take(MOST_NAMED).map(one).collect(),
    };
    let rest = match changes.len() - named.len() {
        0 => String::new(),
        rest => format!("; and {rest} more"),
    };
    let lead = match changes {
        [first, _, ..] if first.kind == "order" => "Mark as ordered: ",
        [first, .., last] if first.product != last.product => {
            "It was one movement of several products, so all of it goes back. "
        }
        _ => "",
    };
    format!("{lead}{}{rest}.", named.join("; "))
}

/// "12 Halloumi", or "2 kg of Manchego".
fn goods(ProposedChange { quantity, unit, name, .. }: &ProposedChange) -> String {
    let name = shorten(name, 60);
    match units::unless_piece(unit.as_deref()) {
        Some(unit) if unit.starts_with(char::is_alphabetic) => {
            format!("{quantity} {} of {name}", shorten(unit, 60))
        }
        // "12 00 Flour" would read as one number.
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => format!("{quantity} x {name}"),
        _ => format!("{quantity} {name}"),
    }
}

fn one(change: &ProposedChange) -> String {
    let ProposedChange { before, after, .. } = change;
    let place = |word: &str, location: &Option<String>| {
        location.as_ref().map_or(String::new(), |name| format!(" {word} {}", shorten(name, 60)))
    };
    let (goods, at) = (goods(change), place("at", &change.location));
    let figure = match change.figure {
        "onHand" if *after < Decimal::ZERO => ", which is below zero".to_owned(),
        "onHand" => String::new(),
        other => format!(" {other}"),
    };
    let action = match change.kind {
        "delivery" => format!("Book in {goods}{at}"),
        "sale" => format!("Record a sale of {goods}{at}"),
        "waste" => format!("Write off {goods}{at}"),
        "return" => format!("Take back {goods}{at}"),
        "reserve" => format!("Put aside {goods}{at}"),
        "release" => format!("Release {goods}{at}"),
        "order" => format!("Mark {goods} as ordered{}", place("for", &change.location)),
        "count" => {
            let gap = after.saturating_sub(*before).normalize();
            let verdict = match gap.cmp(&Decimal::ZERO) {
                std::cmp::Ordering::Less => format!("{} short", -gap),
                std::cmp::Ordering::Equal => "as expected".to_owned(),
                std::cmp::Ordering::Greater => format!("{gap} over"),
            };
            return format!("Record a count of {goods}{at}: {before} to {after}, {verdict}");
        }
        "transfer" => {
            let (from, to) = (place("from", &change.location), place("to", &change.to_location));
            let [was, is] = [change.to_before, change.to_after].map(Option::unwrap_or_default);
            return format!(
                "Move {goods}{from}{to}: {before} to {after}{figure}, and {was} to {is}"
            );
        }
        _ => format!(
            "Reverse the {} of {goods}{at}",
            change.reverses.as_deref().unwrap_or("movement")
        ),
    };
    format!("{action}: {before} to {after}{figure}")
}
