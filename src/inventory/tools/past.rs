//! The stock on an earlier day, or that the ledger does not go back so far.

use chrono::NaiveDate;
use serde_json::json;
use sqlx::AnyConnection;

use super::lookup::Whereabouts;
use super::report::{self, cannot_tell};
use super::wording::{self, Wording};
use crate::inventory::item::Item;
use crate::inventory::{Inventory, past};
use crate::period::Tense;
use crate::tool::{ToolError, ToolOutput};

/// The last day of the period, where that is over.
pub fn day_meant(
    inventory: &Inventory,
    words: &Option<String>,
) -> Result<Option<NaiveDate>, ToolError> {
    let period = report::days_meant(inventory, words, Tense::Past)?;
    Ok(period.map(|period| period.to).filter(|day| *day < inventory.today()))
}

fn too_early(day: NaiveDate, start: NaiveDate, words: &mut Wording) -> String {
    format!(
        "the ledger does not go back to {}. It starts on {}.",
        words.date("unrecorded", day),
        words.date("ledgerStart", start)
    )
}

pub async fn value(
    db: &mut AnyConnection,
    generation: i64,
    [day, today]: [NaiveDate; 2],
    place: &Whereabouts,
    basis: &str,
) -> Result<ToolOutput, ToolError> {
    if let Some(start) = past::starts_after(db, day, today).await? {
        return Ok(cannot_tell(|words| too_early(day, start, words)));
    }
    let value = past::value(db, generation, day, place.key(), basis).await?;
    let mut words = Wording::default();
    let (date, at) = (words.date("day", day), place.at(&mut words));
    let mut sentence = match (value.valued, value.left_out) {
        (0, 0) => format!("At the end of {date} there was no stock{at}."),
        (0, _) => format!("The value of the stock{at} at the end of {date} is unknown."),
        _ => format!(
            "At the end of {date} the stock{at} was worth {} at {basis}.",
            words.sums(wording::value_kind(basis), &value.amounts)
        ),
    };
    if value.left_out > 0 {
        sentence += &format!(
            " That leaves out {} with no {basis}, or with another unit now.",
            words.other_products(value.left_out)
        );
    }
    let amounts = value.amounts.iter().map(
        |(currency, it)| json!({ "basis": basis, "currency": currency, "amount": it.normalize() }),
    );
    let data = json!({ "date": day, "value": Vec::from_iter(amounts), "filters": { "location": place.name() } });
    let method =
        format!("That is today's stock less the ledger's changes since, at today's {basis}s.");
    Ok(ToolOutput::new(data, sentence + place.caveat())
        .with_subjects(vec![words.0])
        .with_method(method))
}

/// What one product had on hand, as a sentence.
pub async fn on_hand(
    db: &mut AnyConnection,
    item: &Item,
    [day, today]: [NaiveDate; 2],
    words: &mut Wording,
) -> Result<String, ToolError> {
    if let Some(start) = past::starts_after(db, day, today).await? {
        return Ok(format!("I cannot tell what there was then: {}", too_early(day, start, words)));
    }
    let (name, date) = (wording::name(item), words.date("day", day));
    Ok(match past::on_hand(db, item, day).await? {
        Some(held) => format!(
            "At the end of {date}, {name} had {} on hand.",
            words.amount("earlier", held, item)
        ),
        None => format!("On {date}, {name} was counted in another unit."),
    })
}
