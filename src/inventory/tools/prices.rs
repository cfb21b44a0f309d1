//! `getPrices`: margins, products picked by their price, and what a quantity comes to.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::card::{self, Column};
use super::report::{self, Report, Scope, ask_back, cannot_tell};
use super::wording::{self, Wording};
use super::{amounts, lookup};
use crate::inventory::Inventory;
use crate::inventory::catalogue::Top;
use crate::inventory::figures::Figures;
use crate::inventory::item::Item;
use crate::inventory::list::blank_as_none;
use crate::inventory::view::plain;
use crate::tool::{Fact, Tool, ToolError, ToolOutput};
use crate::units;

const FORMULA: &str =
    "Margin is price less cost, as a share of the price, with no allowance for tax.";

const COLUMNS: [Column; 7] = [
    card::number("quantity", "Quantity"),
    card::text("unit", "Unit"),
    card::money("amount", "Amount"),
    card::number("marginPercent", "Margin %"),
    card::price("price", "Price"),
    card::price("cost", "Cost"),
    card::price("margin", "Margin"),
];

pub struct Prices(pub Inventory);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Margin,
    BestMargin,
    BelowCost,
    Cheapest,
    Dearest,
    Under,
    Over,
    Quote,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    /// margin lists the worst first. quote is quantity times price.
    report: Kind,
    /// A product, category or supplier, if the question names one.
    #[serde(default, deserialize_with = "blank_as_none")]
    search: Option<String>,
    /// The quantity to quote for.
    quantity: Option<f64>,
    /// The unit of the quantity, if one is named.
    #[serde(default, deserialize_with = "blank_as_none")]
    unit: Option<String>,
    /// The price that products are under or over.
    price: Option<f64>,
    /// How many to list, as in "top 5".
    limit: Option<i64>,
}

impl Tool for Prices {
    const NAME: &'static str = "getPrices";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let kind = args.report;
        let bound = match (kind, amounts::decimal(args.price, "price")?) {
            (Kind::Quote, _) => return self.quote(args).await,
            (Kind::Under | Kind::Over, None) => {
                return Err(ask_back(
                    "At what price? Say it again with the amount in figures.".into(),
                ));
            }
            (_, bound) => bound.unwrap_or_default(),
        };
        let of_margins = matches!(kind, Kind::Margin | Kind::BestMargin | Kind::BelowCost);
        let mut scope = Scope::open(&self.0, &args.search).await?;
        let (mut top, mut known, mut unknown) = (Top::new(report::rows_wanted(args.limit)), 0, 0);
        scope
            .each(|item| {
                let figure = if of_margins {
                    margin(&item).map(|(_, share)| share)
                } else {
                    item.known_price()
                };
                let Some(figure) = figure else { return unknown += 1 };
                known += 1;
                let key = match kind {
                    Kind::BelowCost => (figure < Decimal::ZERO).then_some(figure),
                    Kind::Under => (figure < bound).then_some(figure),
                    Kind::Over => (figure > bound).then_some(-figure),
                    Kind::BestMargin | Kind::Dearest => Some(-figure),
                    _ => Some(figure),
                };
                // Prices in different currencies cannot be compared.
                let currency = item.currency.clone().filter(|_| !of_margins);
                key.into_iter().for_each(|key| top.add((currency.clone(), key), item.clone()));
            })
            .await?;
        let mut report = Report::default();
        let matching = scope.matching(&mut report);
        let needed =
            if of_margins { "both a cost and a price, in one currency," } else { "a price" };
        if known == 0 {
            return Ok(cannot_tell(|words| {
                *words = report.whole;
                format!("the stock file does not give {needed} for any product{matching}.")
            }));
        }
        let currency = top.first().next().and_then(|item| item.currency.clone());
        let has_one_currency = of_margins || top.first().all(|item| item.currency == currency);
        let ranking = match kind {
            Kind::Margin | Kind::BelowCost => "lowest_margin",
            Kind::BestMargin => "highest_margin",
            Kind::Cheapest | Kind::Under => "cheapest",
            _ => "dearest",
        };
        // The products over a price start with the dearest of all, and those under it with the cheapest.
        report.ranking = Some(ranking).filter(|_| has_one_currency && !scope.is_one());
        top.first().for_each(|item| add(&mut report, item, of_margins));
        let (total, is) = (top.total, if top.total == 1 { "is" } else { "are" });
        let (title, state) = match kind {
            Kind::Margin => ("Lowest margins", None),
            Kind::BestMargin => ("Highest margins", None),
            Kind::Cheapest => ("Lowest prices", None),
            Kind::Dearest => ("Highest prices", None),
            Kind::BelowCost => ("Products", Some("below cost".to_owned())),
            _ => {
                let bound = report.whole.money(
                    Fact::LIMIT,
                    bound,
                    currency.as_deref().filter(|_| has_one_currency),
                );
                (
                    "Products",
                    Some(format!("{} {bound}", if kind == Kind::Under { "under" } else { "over" })),
                )
            }
        };
        let counted = if kind == Kind::BelowCost { "below_cost" } else { Fact::LIMIT };
        let count = state.as_ref().map(|_| report.whole.products_with(counted, total));
        let mut sentence = match &state {
            Some(state) if total == 0 => format!("Nothing{matching} is priced {state}."),
            Some(state) => format!(
                "{}{matching} {is} priced {state}: {}.",
                count.unwrap_or_default(),
                report.list(total)
            ),
            None if scope.is_one() => format!("{}.", report.leaders()),
            None => format!("{title}{matching}: {}.", report.leaders()),
        };
        if !has_one_currency {
            sentence += " They are in order within each currency, as those cannot be compared.";
        }
        if unknown > 0 {
            sentence += &format!(
                " The stock file does not give {needed} for {}.",
                report.whole.other_products(unknown)
            );
        }
        let data = json!({ "filters": { "report": kind, "search": scope.search, "price": args.price.map(|_| bound) } });
        let priced = state.map_or(String::new(), |state| format!(" priced {state}"));
        let table = report.table(&format!("{title}{matching}{priced}"), &COLUMNS, total);
        let output = report.finish(sentence, data, table);
        Ok(if of_margins && total > 0 { output.with_method(FORMULA.to_owned()) } else { output })
    }
}

impl Prices {
    async fn quote(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let asked = args
            .search
            .ok_or_else(|| ask_back("The price of which product? Give its name.".into()))?;
        let (item, preface) = lookup::one_product(&self.0, asked).await?;
        let (name, unit) = (wording::name(&item), args.unit.as_deref());
        let Some(price) = item.known_price() else {
            return Ok(cannot_tell(|words| {
                *words = Wording::about(&item);
                format!("the stock file gives no price for {name}.")
            }));
        };
        let wanted = amounts::decimal(args.quantity, "quantity")?.filter(|it| *it > Decimal::ZERO);
        let quantity =
            wanted.map_or(Ok(Decimal::ONE), |wanted| amounts::asking_back(wanted, unit, &item))?;
        let amount = price.saturating_mul(quantity).normalize();
        let fields = json!({ "quantity": quantity, "unit": item.unit, "price": price.normalize(), "amount": amount, "currency": item.currency });
        let mut report = Report::default();
        report.add(&item, fields, |words| {
            let (currency, figures) = (item.currency.as_deref(), Figures::of(&item));
            let (count, each) =
                (words.amount("quoted", quantity, &item), words.money("price", price, currency));
            let mut text = format!(
                "{count} x {each} comes to {}",
                words.money("valueAtPrice", amount, currency)
            );
            if let Some(cost) = item.known_cost() {
                let cost = words.money(
                    "valueAtCost",
                    cost.saturating_mul(quantity),
                    item.currency_of("cost"),
                );
                text += &format!(" at the selling price ({cost} at cost)");
            }
            if figures.available.is_some_and(|available| available < quantity) {
                text += &format!(". That is more than the {}", words.stock(&item, &figures, None));
            }
            text
        });
        let (sentence, table) =
            (format!("{preface}{}.", report.leaders()), report.table("Quote", &COLUMNS, 1));
        Ok(report.finish(sentence, json!({ "filters": { "report": Kind::Quote } }), table))
    }
}

/// Price less cost, and its share of the price.
pub fn margin(item: &Item) -> Option<(Decimal, Decimal)> {
    let [of_cost, of_price] =
        ["cost", "price"].map(|basis| item.currency_of(basis).unwrap_or_default());
    let price = item.known_price().filter(|_| units::is_same_currency(of_cost, of_price))?;
    let margin = price.saturating_sub(item.known_cost()?);
    Some((margin, margin.checked_div(price)?))
}

/// Adds a product's row, with its margin or with its price alone.
pub fn add(report: &mut Report, item: &Item, with_margin: bool) {
    let (price, currency) = (item.price.unwrap_or_default(), item.currency.as_deref());
    let margin = margin(item).filter(|_| with_margin);
    let margin = margin
        .map(|(margin, share)| (margin.round_dp(4), share.saturating_mul(100.into()).round_dp(1)));
    let fields = json!({
        "unit": item.unit,
        "price": price.normalize(),
        "cost": plain(margin.and(item.cost).map(|cost| cost.round_dp(8))),
        "margin": plain(margin.map(|it| it.0)),
        "marginPercent": plain(margin.map(|it| it.1)),
        "currency": currency,
    });
    report.add(item, fields, |words| {
        let measure = item.unit.as_deref().filter(|unit| units::is_unit(unit));
        let per = measure.map_or(String::new(), |unit| format!(" per {}", wording::short(unit)));
        if margin.is_none() {
            words.money("charge", price, currency);
        }
        let price = words.money("price", price, currency);
        let Some((margin, percent)) = margin else { return price + &per };
        let (percent, cost) = (
            words.number("marginPercent", percent),
            words.money("cost", item.cost.unwrap_or_default(), currency),
        );
        let (kind, gain) =
            if margin < Decimal::ZERO { ("loss", "a loss of ") } else { ("margin", "") };
        if margin < Decimal::ZERO {
            words.label("worry", "below_cost");
        }
        format!(
            "margin {percent}%, {gain}{}{per} (price {price}, cost {cost})",
            words.money(kind, margin.abs(), currency)
        )
    });
}
