//! `getExpiring`: the stock whose best-before date has passed or is near.

use chrono::{Days, NaiveDate};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::CARD_ROWS;
use super::card::{self, Column};
use super::report::{self, Report, Scope, cannot_tell};
use crate::inventory::Inventory;
use crate::inventory::catalogue::Top;
use crate::inventory::item::Item;
use crate::inventory::list::blank_as_none;
use crate::inventory::lots::Lot;
use crate::period::Tense;
use crate::tool::{FactValue, Tool, ToolError, ToolOutput};
use crate::units;

/// How far ahead it looks where the question names neither a time nor a product.
const USUAL_DAYS: Days = Days::new(7);
const NEARLY_A_YEAR: i64 = 300;
/// A search that finds no more than this is about those products, so all their dates are given.
const MOST_GIVEN_WHOLE: usize = 3;

const COLUMNS: [Column; 5] = [
    card::number("quantity", "Quantity"),
    card::text("unit", "Unit"),
    card::text("expiresOn", "Best before"),
    card::number("daysLeft", "Days left"),
    card::text("location", "Location"),
];

pub struct Expiring(pub Inventory);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    /// A product, category or supplier, if the question names one.
    #[serde(default, deserialize_with = "blank_as_none")]
    search: Option<String>,
    /// The location asked about.
    #[serde(default, deserialize_with = "blank_as_none")]
    location: Option<String>,
    /// The question's own words for a time, such as "the next 3 days".
    #[serde(default, deserialize_with = "blank_as_none")]
    period: Option<String>,
}

impl Tool for Expiring {
    const NAME: &'static str = "getExpiring";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let (mut scope, today) = (Scope::open(&self.0, &args.search).await?, self.0.today());
        let place = scope.place(&args.location).await?;
        let is_about_few =
            scope.among.as_ref().is_some_and(|found| found.len() <= MOST_GIVEN_WHOLE);
        let until = match report::days_meant(&self.0, &args.period, Tense::Future)? {
            // Asked on 22 December, "20 December" means two days ago, not next year.
            Some(period) if (period.from - today).num_days() > NEARLY_A_YEAR => {
                let past = report::days_meant(&self.0, &args.period, Tense::Past)?;
                Some(past.unwrap_or(period).to)
            }
            Some(period) => Some(period.to),
            None => today.checked_add_days(USUAL_DAYS).filter(|_| !is_about_few),
        };
        let (mut due, mut later, mut undated) = (Top::new(CARD_ROWS), Top::new(1), 0);
        scope
            .each(|item| {
                let levels = item
                    .levels
                    .iter()
                    .filter(|level| place.key().is_none_or(|it| level.place() == it));
                let mut stocked =
                    levels.clone().filter(|level| level.on_hand > Some(Decimal::ZERO));
                undated += u64::from(stocked.any(|level| level.lots.is_empty()));
                for (level, lot) in
                    levels.flat_map(|level| level.lots.all().iter().map(move |lot| (level, *lot)))
                {
                    let top = if until.is_none_or(|last| lot.expires_on <= last) {
                        &mut due
                    } else {
                        &mut later
                    };
                    top.add(lot.expires_on, (item.clone(), level.location.clone(), lot));
                }
            })
            .await?;
        let mut report = Report::default();
        let which = scope.matching(&mut report) + &place.at(&mut report.whole);
        if due.total + later.total == 0 {
            return Ok(cannot_tell(|words| {
                *words = report.whole;
                format!(
                    "no stock{which} has a best-before date on record. Import a stock file with a column for it."
                )
            }));
        }
        let by = until.map_or(String::new(), |last| {
            format!(" on or before {}", report.whole.date("until", last))
        });
        if until.is_some() {
            report.whole.asked_period(&args.period);
            report.whole.0.add("lots", FactValue::Number(due.total.into())).counting =
                Some("expiring");
            report.label = Some("expiring").filter(|_| due.total > 0);
        }
        let shown = if due.total > 0 { &due } else { &later };
        shown.first().for_each(|(item, location, lot)| {
            add_lot(&mut report, item, location.as_deref(), *lot, today)
        });
        let mut sentence = match due.total {
            0 => format!("Nothing{which} is dated{by}. The next is {}.", report.leaders()),
            total if until.is_none() => {
                format!("Best-before dates{which}: {}.", report.list(total))
            }
            total => {
                let (count, lots) =
                    (units::grouped(total.into()), if total == 1 { "lot" } else { "lots" });
                let is = if total == 1 { "is" } else { "are" };
                format!(
                    "{count} {lots}{which} {is} dated{by}, the earliest first: {}.",
                    report.list(total)
                )
            }
        };
        if undated > 0 {
            sentence += &format!(
                " It leaves out {} with undated stock.",
                report.whole.other_products(undated)
            );
        }
        let filters = json!({ "search": scope.search, "location": place.name(), "until": until });
        let title = match due.total {
            0 => format!("The next best-before date{which}"),
            _ => format!("Best-before dates{which}{by}"),
        };
        let table = report.table(&title, &COLUMNS, due.total.max(1));
        Ok(report.finish(
            sentence + place.caveat(),
            json!({ "filters": filters, "due": due.total }),
            table,
        ))
    }
}

/// "Burrata, 4 at Shop Floor, best before 28 December 2026".
pub fn add_lot(
    report: &mut Report,
    item: &Item,
    location: Option<&str>,
    lot: Lot,
    today: NaiveDate,
) {
    let Lot { expires_on, quantity } = lot;
    let fields = json!({
        "expiresOn": expires_on,
        "daysLeft": (expires_on - today).num_days(),
        "quantity": quantity.normalize(),
        "unit": item.unit,
        "location": location,
    });
    report.add(item, fields, |words| {
        let at =
            location.map_or(String::new(), |name| format!(" at {}", words.text("location", name)));
        let (state, kind) =
            if expires_on < today { ("expired", "pastExpiry") } else { ("best before", "expiry") };
        if expires_on < today {
            words.label("worry", "expired");
        }
        format!(
            "{}{at}, {state} {}",
            words.amount("lot", quantity, item),
            words.date(kind, expires_on)
        )
    });
}
