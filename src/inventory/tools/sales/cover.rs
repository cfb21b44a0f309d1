//! How long the stock lasts at the rate that it has been selling.

use rust_decimal::Decimal;
use serde_json::json;

use crate::inventory::Inventory;
use crate::inventory::catalogue::Top;
use crate::inventory::figures::Figures;
use crate::inventory::tools::card::{self, Column};
use crate::inventory::tools::report::{Report, Scope};
use crate::inventory::view::plain;
use crate::tool::{ToolError, ToolOutput};

const COLUMNS: [Column; 4] = [
    card::number("daysOfCover", "Days left"),
    card::number("available", "Available"),
    card::text("unit", "Unit"),
    card::number("soldPerDay", "Sold per day"),
];

pub async fn report(
    inventory: &Inventory,
    mut scope: Scope,
    limit: usize,
) -> Result<ToolOutput, ToolError> {
    let pace = inventory.pace(&mut scope.tx).await?;
    let Some(window) = pace.window else { return Ok(super::no_sales()) };
    let (mut top, is_searched) = (Top::new(limit), scope.search.is_some());
    scope
        .each(|item| {
            let days = pace.days_of_cover(&item);
            // Products that have already run out are left out, unless they were searched for.
            if is_searched || days.is_some() && Figures::of(&item).available > Some(Decimal::ZERO) {
                top.add((days.is_none(), days), item);
            }
        })
        .await?;
    let mut report = Report::default();
    report.ranking = Some("runs_out_first").filter(|_| !scope.is_one());
    for item in top.first() {
        let (figures, days) = (Figures::of(item), pace.days_of_cover(item));
        let rate = plain(pace.per_day(item).map(|rate| rate.round_dp(2)));
        let fields = json!({ "daysOfCover": days, "available": plain(figures.available), "unit": item.unit, "soldPerDay": rate });
        report.add(item, fields, |words| {
            let stock = words.stock(item, &figures, None) + &words.expired(item, inventory.today());
            match (days, rate) {
                (Some(days), Some(rate)) => {
                    format!(
                        "lasts about {} ({stock}, selling {} a day)",
                        words.days("cover", days),
                        words.amount("rate", rate, item)
                    )
                }
                (_, None) => format!("{stock}, with no rate of sale, since its unit has changed"),
                _ if figures.available.is_none() => stock,
                _ => format!("{stock}, and it has not sold, so there is no rate to go by"),
            }
        });
    }
    let matching = scope.matching(&mut report);
    let sentence = match top.total {
        0 => "Nothing that is in stock has been selling.".to_owned(),
        _ if scope.is_one() => format!("{}.", report.leaders()),
        _ => format!("Products{matching} that run out first: {}.", report.leaders()),
    };
    let (days, period) = (report.whole.days("window", pace.days), report.whole.period(window));
    let method = format!(
        "That is the stock divided by the average sold per day, over {days} of sales {period}.{}",
        super::caveat(pace.days)
    );
    let data =
        json!({ "filters": { "report": "days_left", "search": scope.search }, "covered": window });
    let of = if matching.is_empty() { "" } else { ", of the products" };
    let table = report.table(&format!("Days of stock left{of}{matching}"), &COLUMNS, top.total);
    Ok(report.finish(sentence, data, table).with_method(method))
}
