//! What was written off in a period.

use std::collections::{BTreeMap, HashMap};

use rust_decimal::Decimal;
use serde_json::json;

use crate::inventory::catalogue::Top;
use crate::inventory::sales::{ProductSales, Sold, SoldByItem, each_with_sales};
use crate::inventory::store::movements;
use crate::inventory::tools::card::{self, Column};
use crate::inventory::tools::report::{Report, Scope};
use crate::period::Period;
use crate::tool::{ToolError, ToolOutput};

const COLUMNS: [Column; 3] = [
    card::number("quantity", "Written off"),
    card::text("unit", "Unit"),
    card::money("value", "Value at cost"),
];

pub async fn report(
    mut scope: Scope,
    period: Period,
    asked: &Option<String>,
    limit: usize,
) -> Result<ToolOutput, ToolError> {
    // Waste adds up as sales do, with its cost in the place of revenue.
    let (mut wasted, mut currencies) = (SoldByItem::new(), HashMap::new());
    for entry in movements::during(&mut scope.tx, "'waste'", period, None).await? {
        let is_first_currency = |(_, currency): &(Decimal, Option<String>)| {
            currencies.entry(entry.item).or_insert_with(|| currency.clone()) == currency
        };
        let cost = entry
            .detail
            .cost
            .filter(is_first_currency)
            .map(|(each, _)| each.saturating_mul(-entry.change));
        wasted.entry(entry.item).or_default().add(Sold::new(-entry.change, cost));
    }
    let (mut top, mut costs, mut uncosted) = (Top::new(limit), BTreeMap::<_, Decimal>::new(), 0);
    each_with_sales(
        &mut scope.tx,
        scope.generation,
        scope.among.as_deref(),
        &wasted,
        |item, waste| {
            if waste.is_nothing() {
                return;
            }
            let currency = currencies.get(&item.id).cloned().flatten();
            match waste.revenue() {
                Some(cost) => {
                    let sum = costs.entry(currency.clone()).or_default();
                    *sum = sum.saturating_add(cost);
                }
                None => uncosted += 1,
            }
            top.add(
                -waste.known_revenue(),
                (ProductSales::new(&item, waste, period), item, currency),
            );
        },
    )
    .await?;
    let mut report = Report::default();
    for (line, item, currency) in top.first() {
        report.add(
            item,
            json!({ "quantity": line.quantity, "unit": line.unit, "value": line.revenue, "currency": currency }),
            |words| {
                let unit = line.unit.as_deref();
                let cost = line.revenue.map(|cost| {
                    format!(", {}", words.money("valueAtCost", cost, currency.as_deref()))
                });
                format!(
                    "{} written off{}",
                    words.quantity("wasted", line.quantity, unit, None),
                    cost.unwrap_or_default()
                )
            },
        );
    }
    let matching = scope.matching(&mut report);
    report.whole.asked_period(asked);
    report.whole.count_of("wasted", top.total);
    let mut sentence = match top.total {
        0 => format!("No waste{matching} was recorded."),
        total if costs.is_empty() => format!("Waste{matching}: {}.", report.list(total)),
        total => {
            let cost = report.whole.sums("valueAtCost", &costs);
            format!("Waste{matching} came to {cost} at cost: {}.", report.list(total))
        }
    };
    if uncosted > 0 {
        sentence += &format!(" The cost is unknown for {}.", report.whole.other_products(uncosted));
    }
    let when = report.whole.period(period);
    let method = format!(
        "This counts write-offs {when}, at the cost of the time, and not counts that came out short."
    );
    let values = costs
        .iter()
        .map(|(currency, amount)| json!({ "currency": currency, "amount": amount.normalize() }));
    let filters = json!({ "report": "waste", "search": scope.search, "period": period });
    let (data, table) = (
        json!({ "filters": filters, "value": Vec::from_iter(values) }),
        report.table(&format!("Waste{matching} {when}"), &COLUMNS, top.total),
    );
    Ok(report.finish(sentence, data, table).with_method(method))
}
