//! The units and the revenue of a period.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::{COLUMNS, Window};
use crate::inventory::catalogue::Top;
use crate::inventory::sales::{ProductSales, Sold, each_with_sales};
use crate::inventory::tools::MOST_NAMED;
use crate::inventory::tools::card::Table;
use crate::inventory::tools::report::Report;
use crate::tool::ToolError;
use crate::units;

pub async fn tell(
    window: &mut Window,
    report: &mut Report,
) -> Result<(String, Value, Table), ToolError> {
    let (scope, days, mut top) = (&mut window.scope, window.days, Top::new(window.limit));
    let (is_one, mut all, mut by_unit) =
        (scope.is_one(), Sold::default(), BTreeMap::<_, Decimal>::new());
    let unknown = each_with_sales(
        &mut scope.tx,
        scope.generation,
        scope.among.as_deref(),
        &window.sold,
        |item, sold| {
            if is_one || !sold.is_nothing() {
                let unit = units::unless_piece(ProductSales::new(&item, sold, days).unit);
                let sum = by_unit.entry(unit).or_default();
                *sum = sum.saturating_add(sold.quantity());
                all.add(sold);
                top.add(-sold.known_revenue(), (item, sold));
            }
        },
    )
    .await?;
    all.add(unknown);
    top.first().for_each(|(item, sold)| window.add(report, item, *sold));
    let (matching, currency) = (window.scope.matching(report), window.currency.as_deref());
    let sentence = if is_one {
        format!("{}.", report.leaders())
    } else if all.is_nothing() {
        format!("Nothing{matching} has sold.")
    } else {
        let words = &mut report.whole;
        let quantities = by_unit
            .iter()
            .take(MOST_NAMED)
            .map(|(unit, sum)| words.total("sold", *sum, unit.as_deref()));
        let quantities = Vec::from_iter(quantities).join(" and ");
        let (revenue, products) =
            (words.money("revenue", all.known_revenue(), currency), words.products(top.total));
        let mut text = match all.revenue() {
            None if all.known_revenue().is_zero() => {
                format!("The revenue{matching} is unknown, since the sales give no amounts")
            }
            None => format!(
                "Sales{matching} came to {revenue}, not counting the lines that give no amount"
            ),
            Some(_) => format!("Sales{matching} came to {revenue}"),
        };
        if top.total > 0 {
            text += &format!(", with {quantities} sold of {products}");
        }
        if window.scope.search.is_some() {
            text += &format!(": {}", report.list(top.total));
        }
        if !unknown.known_revenue().is_zero() {
            let part = report.whole.money("unlistedRevenue", unknown.known_revenue(), currency);
            text += &format!(". {part} of it is for things that the stock file does not list");
        }
        text + "."
    };
    let quantities =
        by_unit.iter().map(|(unit, sum)| json!({ "unit": unit, "quantity": sum.normalize() }));
    let data = json!({ "revenue": all.known_revenue(), "quantities": Vec::from_iter(quantities) });
    Ok((sentence, data, report.table(&format!("Sales{matching}"), &COLUMNS, top.total)))
}
