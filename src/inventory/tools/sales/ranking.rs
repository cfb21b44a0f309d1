//! The best and the worst sellers, and what has not sold.

use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::{COLUMNS, Kind, Window};
use crate::inventory::catalogue::Top;
use crate::inventory::figures::Figures;
use crate::inventory::sales::each_with_sales;
use crate::inventory::tools::card::{self, Table};
use crate::inventory::tools::report::Report;
use crate::inventory::view::plain;
use crate::tool::ToolError;

pub async fn tell(
    kind: Kind,
    window: &mut Window,
    report: &mut Report,
) -> Result<(String, Value, Table), ToolError> {
    let (scope, mut top) = (&mut window.scope, Top::new(window.limit));
    each_with_sales(
        &mut scope.tx,
        scope.generation,
        scope.among.as_deref(),
        &window.sold,
        |item, sold| {
            let (figures, quantity) = (Figures::of(&item), sold.quantity());
            let (has_sold, has_stock) =
                (quantity > Decimal::ZERO, figures.on_hand > Some(Decimal::ZERO));
            // Of two that sold alike, the one with more money tied up in it comes first.
            let tied_up = -figures.cost_value.or(figures.price_value).unwrap_or_default();
            let key = match kind {
                Kind::Best => has_sold.then_some([-quantity, -sold.known_revenue()]),
                Kind::Worst => {
                    (has_stock || has_sold && !item.is_archived()).then_some([quantity, tied_up])
                }
                _ => (has_stock && !has_sold).then_some([tied_up, quantity]),
            };
            key.into_iter().for_each(|key| top.add(key, (item.clone(), sold)));
        },
    )
    .await?;
    let matching = window.scope.matching(report);
    if kind == Kind::Unsold {
        report.label = Some("unsold");
        for (item, _) in top.first() {
            let figures = Figures::of(item);
            let fields = json!({ "onHand": plain(figures.on_hand), "unit": item.unit, "value": plain(figures.cost_value), "currency": item.currency_of("cost") });
            report.add(item, fields, |words| words.stock(item, &figures, None));
        }
        let sentence = match top.total {
            0 => format!("Every product{matching} that is in stock has sold."),
            total => {
                let (count, has) = (
                    report.whole.products_with("unsold", total),
                    if total == 1 { "has" } else { "have" },
                );
                format!("{count}{matching} in stock {has} not sold: {}.", report.list(total))
            }
        };
        let columns =
            [card::number("onHand", "On hand"), card::text("unit", "Unit"), card::value_at("cost")];
        let title = format!("Products{matching} not sold");
        return Ok((sentence, json!({}), report.table(&title, &columns, top.total)));
    }
    report.ranking = Some(if kind == Kind::Best { "best_seller" } else { "worst_seller" });
    top.first().for_each(|(item, sold)| window.add(report, item, *sold));
    let title = if kind == Kind::Best { "Best sellers" } else { "Worst sellers" };
    let sentence = match top.total {
        0 => format!("No product{matching} has sold."),
        _ => format!("{title}{matching}, by quantity: {}.", report.leaders()),
    };
    Ok((sentence, json!({}), report.table(&format!("{title}{matching}"), &COLUMNS, top.total)))
}
