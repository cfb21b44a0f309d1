//! `getSales`: what was sold or wasted in a period, and how long the stock lasts.

mod cover;
mod ranking;
mod total;
mod waste;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::card::{self, Column};
use super::report::{self, Report, Scope, cannot_tell};
use super::wording::Wording;
use crate::inventory::Inventory;
use crate::inventory::item::Item;
use crate::inventory::list::blank_as_none;
use crate::inventory::sales::{LEAST_DAYS_OF_SALES, ProductSales, RECENT_DAYS, Sold, SoldByItem};
use crate::period::{Period, Tense};
use crate::tool::{Tool, ToolError, ToolOutput};

const WHAT_TO_IMPORT: &str = "Import a till's or a web shop's export as the kind \"sales\".";

const COLUMNS: [Column; 3] = [
    card::number("quantity", "Sold"),
    card::text("unit", "Unit"),
    card::money("revenue", "Revenue"),
];

pub struct Sales(pub Inventory);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Best,
    Worst,
    Unsold,
    Total,
    Waste,
    DaysLeft,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    report: Kind,
    /// A product, category or supplier, if the question names one.
    #[serde(default, deserialize_with = "blank_as_none")]
    search: Option<String>,
    /// How many to list, as in "top 5".
    limit: Option<i64>,
    /// The question's own words for a time, such as "last week".
    #[serde(default, deserialize_with = "blank_as_none")]
    period: Option<String>,
}

/// The sales that a question is about.
struct Window {
    scope: Scope,
    /// The part of the period asked for that there are records for.
    days: Period,
    sold: SoldByItem,
    currency: Option<String>,
    limit: usize,
}

impl Tool for Sales {
    const NAME: &'static str = "getSales";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let (inventory, today) = (&self.0, self.0.today());
        let (mut scope, limit) =
            (Scope::open(inventory, &args.search).await?, report::rows_wanted(args.limit));
        if args.report == Kind::DaysLeft {
            return cover::report(inventory, scope, limit).await;
        }
        let asked = report::days_meant(inventory, &args.period, Tense::Past)?;
        if let Some(period) = asked.filter(|period| period.from > today) {
            return Ok(cannot_tell(|words| {
                format!(
                    "that would be {}, which is still to come, and I do not forecast.",
                    words.period(period)
                )
            }));
        }
        let asked = asked.map(|period| Period { to: period.to.min(today), ..period });
        if args.report == Kind::Waste {
            return waste::report(
                scope,
                asked.unwrap_or(Period::days_up_to(today, RECENT_DAYS)),
                &args.period,
                limit,
            )
            .await;
        }
        let records = inventory.sales_records(&mut scope.tx).await?;
        let (Some(extent), Some(period)) = (records.extent(), asked.or(records.recent(today)))
        else {
            return Ok(no_sales());
        };
        let Some(days) = records.covering(period) else {
            return Ok(cannot_tell(|words| {
                let (period, extent) = (words.period(period), words.period(extent));
                format!(
                    "there are no records of sales {period}. Those on record are {extent}. {WHAT_TO_IMPORT}"
                )
            }));
        };
        let (sold, currency) = inventory.sold(&mut scope.tx, &records, days).await?;
        let (mut window, mut report) =
            (Window { scope, days, sold, currency, limit }, Report::default());
        let (sentence, mut data, mut table) = match args.report {
            Kind::Total => total::tell(&mut window, &mut report).await?,
            kind => ranking::tell(kind, &mut window, &mut report).await?,
        };
        let when = report.whole.period(days);
        report.whole.asked_period(&args.period);
        table.title += &format!(" {when}");
        let mut method = format!("This counts sales less refunds {when}.");
        let (on_record, wanted) = (records.days_in(days), (period.to - period.from).num_days() + 1);
        if i64::from(on_record) < wanted {
            let (on_record, wanted) = (
                report.whole.number("daysOnRecord", on_record),
                report.whole.days("daysAsked", wanted),
            );
            method += &format!(
                " There are records for only {on_record} of the {wanted} {}.",
                report.whole.period(period)
            );
        }
        method.extend(asked.is_none().then(|| caveat(on_record)));
        data["filters"] =
            json!({ "report": args.report, "search": window.scope.search, "period": period });
        (data["covered"], data["currency"]) = (json!(days), json!(window.currency));
        Ok(report.finish(sentence, data, table).with_method(method))
    }
}

/// For an answer about how things sell in general. The days of a week differ.
fn caveat(days_on_record: u32) -> String {
    let caveat = (days_on_record < LEAST_DAYS_OF_SALES)
        .then(|| format!(" That is too little to rely on. {WHAT_TO_IMPORT}"));
    caveat.unwrap_or_default()
}

fn no_sales() -> ToolOutput {
    cannot_tell(|_| format!("there are no sales on record. {WHAT_TO_IMPORT}"))
}

impl Window {
    /// Adds a product's row: "366 sold, for £1,189.50".
    fn add(&self, report: &mut Report, item: &Item, sold: Sold) {
        let line = ProductSales::new(item, sold, self.days);
        let mut fields = json!(line);
        fields["currency"] = json!(self.currency);
        report.add(item, fields, |words: &mut Wording| {
            let unit = line.unit.as_deref();
            let mut text = format!("{} sold", words.quantity("sold", line.quantity, unit, None));
            if let Some(revenue) = line.revenue.filter(|revenue| !revenue.is_zero()) {
                text +=
                    &format!(" for {}", words.money("revenue", revenue, self.currency.as_deref()));
            }
            text
        });
    }
}
