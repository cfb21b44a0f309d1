//! What has run out at one location while another has it.

use rust_decimal::Decimal;
use serde_json::json;

use crate::inventory::catalogue::Top;
use crate::inventory::item::{Item, Level};
use crate::inventory::tools::CARD_ROWS;
use crate::inventory::tools::card::{self, Column};
use crate::inventory::tools::lookup::Whereabouts;
use crate::inventory::tools::report::{Report, Scope, cannot_tell};
use crate::inventory::view::plain;
use crate::tool::{FactValue, ToolError, ToolOutput};

const RULE: &str = "A product is listed when it has run out at a location, or is at or below that \
    location's own reorder point, and another has some.";

const COLUMNS: [Column; 5] = [
    card::text("toLocation", "To"),
    card::number("toAvailable", "Available there"),
    card::text("location", "From"),
    card::number("available", "Available"),
    card::text("unit", "Unit"),
];

pub async fn report(
    mut scope: Scope,
    from: Whereabouts,
    to: Whereabouts,
) -> Result<ToolOutput, ToolError> {
    let (source, destination) = (from.key().filter(|from| Some(*from) != to.key()), to.key());
    let (mut top, mut has_several_places) = (Top::new(CARD_ROWS), false);
    scope
        .each(|item| {
            has_several_places |= item.levels.len() > 1;
            let is_at =
                |level: &Level, place: Option<&str>| place.is_none_or(|it| level.place() == it);
            // Keep the two fullest locations, since the fullest may be the one to refill.
            let mut fullest = Top::new(2);
            let stocked = item
                .levels
                .iter()
                .filter(|it| is_at(it, source) && it.available > Some(Decimal::ZERO));
            stocked.for_each(|level| fullest.add(level.available.map(|it| -it), level));
            for short in
                item.levels.iter().filter(|it| is_at(it, destination) && is_short(&item, it))
            {
                if let Some(full) = fullest.first().find(|it| it.location != short.location) {
                    let named =
                        Item { levels: vec![short.clone(), (*full).clone()], ..item.clone() };
                    top.add(short.available, named);
                }
            }
        })
        .await?;
    let mut report = Report::default();
    report.label = Some("refill");
    let matching = scope.matching(&mut report);
    if !has_several_places {
        return Ok(cannot_tell(|words| {
            *words = report.whole;
            format!("the stock file lists no product{matching} at two locations.")
        }));
    }
    for item in top.first() {
        let [short, full] = &item.levels[..] else { continue };
        let fields = json!({
            "toLocation": short.location, "toAvailable": plain(short.available),
            "location": full.location, "available": plain(full.available), "unit": item.unit,
        });
        report.add(item, fields, |words| {
            let held = [("to", short), ("from", full)].map(|(way, level)| {
                let place = level.location.as_deref().unwrap_or("no location");
                let amount = words.quantity(
                    "stock",
                    level.available.unwrap_or_default(),
                    item.unit.as_deref(),
                    Some(place),
                );
                if level.available <= Some(Decimal::ZERO) {
                    words.sold_out_at(Some(place));
                }
                words.text(way, place);
                words.0.add("worry", FactValue::Label("refill")).place = Some(place.to_owned());
                format!("{amount} at {}", words.text("location", place))
            });
            held.join(" and ")
        });
    }
    let mut way = String::new();
    for (word, place) in [("from", from.name().filter(|_| source.is_some())), ("to", to.name())] {
        way.extend(place.map(|name| format!(" {word} {}", report.whole.text(word, name))));
    }
    let sentence = match top.total {
        0 => format!("Nothing{matching} needs bringing{way}."),
        total => format!(
            "{}{matching} to bring{way}: {}.",
            report.whole.products_with("refill", total),
            report.list(total)
        ),
    };
    let filters = json!({ "list": "refill", "location": from.name(), "toLocation": to.name(), "search": scope.search });
    let table = report.table(&format!("Products{matching} to bring{way}"), &COLUMNS, top.total);
    Ok(report.finish(sentence, json!({ "filters": filters }), table).with_method(RULE.to_owned()))
}

/// A reorder point that every location repeats is the product's, and says nothing about one shelf.
fn is_short(item: &Item, level: &Level) -> bool {
    let is_own = item.levels.iter().any(|other| other.reorder_point != level.reorder_point);
    let point = level.reorder_point.filter(|_| is_own).unwrap_or_default();
    level.available.is_some_and(|available| available <= point)
}
