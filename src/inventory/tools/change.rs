//! `proposeStockChange`: works a change out and leaves it for a person to approve. It writes nothing.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::amounts;
use super::card::Card;
use super::lookup;
use super::report::{Scope, ask_back};
use super::wording::{self, short};
use crate::inventory::item::{Item, Level};
use crate::inventory::list::blank_as_none;
use crate::inventory::movement::{Movement, MovementKind, Preview, REVERSAL};
use crate::inventory::sales::LEDGER_KIND;
use crate::inventory::store::{ledger, movements};
use crate::inventory::tally::Dimension;
use crate::inventory::{DraftQuery, Inventory, keys, orders, search};
use crate::period::{self, Period, Tense};
use crate::tool::{Tool, ToolError, ToolOutput, Unsettled};

/// How far back in a product's ledger an undo looks for a movement.
const MOST_SEARCHED: i64 = 100;

pub struct StockChange(pub Inventory);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Delivery,
    Sale,
    Waste,
    Count,
    Transfer,
    Return,
    Reserve,
    Release,
    Order,
    Undo,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    kind: Kind,
    /// The product's SKU, barcode or name. For a whole order, its supplier.
    product_id: String,
    /// How many came, went, moved or were counted.
    quantity: Option<f64>,
    /// The unit of the quantity, if one is named.
    #[serde(default, deserialize_with = "blank_as_none")]
    unit: Option<String>,
    /// Where it happened, or where a transfer is from.
    #[serde(default, deserialize_with = "blank_as_none")]
    location: Option<String>,
    /// Where a transfer goes.
    #[serde(default, deserialize_with = "blank_as_none")]
    to_location: Option<String>,
    /// The question's own words for a time, if it gives one.
    #[serde(default, deserialize_with = "blank_as_none")]
    period: Option<String>,
}

impl Tool for StockChange {
    const NAME: &'static str = "proposeStockChange";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let caveat = self.unrecorded_date(&args).unwrap_or_default();
        let (preview, preface) = self.work_out(args).await.map_err(|error| match error {
            ToolError::Refused(output) => lookup::refuse(ToolOutput {
                sentence: format!("Nothing has been changed. {}", output.sentence),
                is_verbatim: true,
                ..*output
            }),
            other => other,
        })?;
        let proposed = preview.proposed();
        let sentence = format!(
            "{preface}Proposed: {}{caveat} Nothing changes until it is approved.",
            proposed.summary
        );
        let data = json!({ "summary": proposed.summary, "changes": proposed.changes });
        let card = Card::Proposal { summary: &proposed.summary, changes: &proposed.changes };
        let output = ToolOutput::new(data, sentence).with_card(card);
        Ok(ToolOutput { proposal: Some(proposed), is_verbatim: true, ..output })
    }
}

impl StockChange {
    /// A remark that the question's date is not recorded. It could be the day of the change, or a
    /// best-before date.
    fn unrecorded_date(&self, args: &Args) -> Option<String> {
        let has_a_date =
            !matches!(args.kind, Kind::Reserve | Kind::Release | Kind::Order | Kind::Undo);
        let (words, today) = (args.period.as_ref().filter(|_| has_a_date)?, self.0.today());
        (period::read(words, today, Tense::Past) != Some(Period::day(today)))
            .then(|| format!(" It will be dated today: \"{}\" is not recorded, as its day or as a best-before date.", short(words)))
    }

    async fn work_out(&self, args: Args) -> Result<(Preview, String), ToolError> {
        let quantity = amounts::decimal(args.quantity, "quantity")?;
        // A zero is the model's way of leaving the argument out, except in a count.
        let quantity = quantity.filter(|it| args.kind == Kind::Count || !it.is_zero());
        if args.kind == Kind::Order
            && quantity.is_none()
            && let Some(preview) = self.whole_order(&args.product_id).await?
        {
            return Ok((preview, String::new()));
        }
        let (item, mut preface) = lookup::one_product(&self.0, args.product_id.clone()).await?;
        let name = wording::name(&item);
        if item.is_archived() {
            return Err(ToolError::refused(format!("{name} is no longer in the stock file.")));
        }
        let mut scope = Scope::open(&self.0, &None).await?;
        // The kinds are those of a movement, and `undo`.
        let Ok(kind) = serde_json::from_value(json!(args.kind)) else {
            return Ok((reversal(&mut scope, &item).await?, preface));
        };
        let quantity = quantity.ok_or_else(|| {
            ask_back(format!("How many of {name}? Say it again with the quantity."))
        })?;
        let quantity = amounts::asking_back(quantity, args.unit.as_deref(), &item)?;
        let from = scope.place(&args.location).await?.name().map(str::to_owned);
        // What is sold or thrown away goes to no place of the shop's.
        let to =
            args.to_location.filter(|_| !matches!(kind, MovementKind::Sale | MovementKind::Waste));
        let to = scope.place(&to).await?.name().map(str::to_owned);
        let (from, to_location) = match kind {
            MovementKind::Transfer => {
                let to = to.filter(|to| Some(to) != from.as_ref());
                let to =
                    to.ok_or_else(|| which_place("toLocation", "to", &item, from.as_deref()))?;
                (from, Some(to))
            }
            // "Delivered to the cold store".
            _ => (from.or(to), None),
        };
        let location = match from {
            None => evident_place(kind, quantity, &item, to_location.as_deref())?,
            given => given,
        };
        if kind == MovementKind::Delivery {
            let (today, ids) = (Period::day(self.0.today()), [item.id]);
            let earlier = movements::during(&mut scope.tx, "'delivery'", today, Some(&ids)).await?;
            if earlier.iter().any(|entry| entry.change == quantity) {
                preface += "The same quantity of it has been booked in today already. ";
            }
        }
        let movement = Movement { to_location, ..Movement::of(kind, quantity, location) };
        Ok((Preview::of(vec![(item, movement)])?, preface))
    }

    /// `None` where the name is no supplier's.
    async fn whole_order(&self, name: &str) -> Result<Option<Preview>, ToolError> {
        let Scope { mut tx, generation, .. } = Scope::open(&self.0, &None).await?;
        let Ok(supplier) = search::by_label(&mut tx, generation, Dimension::Supplier, name).await?
        else {
            return Ok(None);
        };
        let query = DraftQuery { supplier: Some(supplier.name), q: None };
        let drafts = self.0.drafts_for(&mut tx, generation, &query).await?;
        Ok(Some(orders::preview(&mut tx, generation, &drafts).await?))
    }
}

/// Takes back the latest of the product's movements that still stands.
async fn reversal(scope: &mut Scope, item: &Item) -> Result<Preview, ToolError> {
    let (entries, _) = ledger::history(&mut scope.tx, item.id, MOST_SEARCHED).await?;
    let mut standing = entries.iter().filter(|entry| !entry.reversed && entry.kind != REVERSAL);
    let latest = standing.next_back();
    if latest.is_some_and(|entry| entry.kind == LEDGER_KIND) {
        return Err(ToolError::refused(
            "Its latest change came from a file of sales. Undo that import instead.",
        ));
    }
    let latest = latest.and_then(|entry| ledger::revision_of(entry.id.as_ref()?));
    let revision = latest.ok_or_else(|| {
        ToolError::refused(format!(
            "{} has no movement to undo since a file last set its figure.",
            wording::name(item)
        ))
    })?;
    Ok(Preview::of_reversal(&mut scope.tx, scope.generation, revision).await?)
}

/// The one place where such a movement can have happened. Where there are several, it asks.
fn evident_place(
    kind: MovementKind,
    quantity: Decimal,
    item: &Item,
    destination: Option<&str>,
) -> Result<Option<String>, ToolError> {
    let levels = others(item, destination);
    let having = |is_enough: &dyn Fn(Decimal) -> bool| -> Vec<&Level> {
        let fits = |level: &&Level| match kind {
            MovementKind::Sale | MovementKind::Waste | MovementKind::Transfer => {
                level.on_hand.is_some_and(is_enough)
            }
            MovementKind::Reserve => level.available.is_some_and(is_enough),
            MovementKind::Release => level.committed.is_some_and(is_enough),
            MovementKind::Delivery => level.incoming > Some(Decimal::ZERO),
            MovementKind::Count | MovementKind::Return | MovementKind::Order => true,
        };
        levels.iter().copied().filter(fits).collect()
    };
    let (with_enough, with_any) =
        (having(&|held| held >= quantity), having(&|held| held > Decimal::ZERO));
    match (&levels[..], &with_enough[..], &with_any[..]) {
        _ if kind == MovementKind::Order => Ok(None),
        ([only], ..) | (_, [only], _) | (.., [only]) => Ok(only.location.clone()),
        ([], ..) => Err(ToolError::refused(format!(
            "{} is kept only at {}, so there is nowhere to move it from.",
            wording::name(item),
            short(destination.unwrap_or_default())
        ))),
        _ => Err(which_place(
            "location",
            if destination.is_some() { "from" } else { "at" },
            item,
            destination,
        )),
    }
}

fn others<'a>(item: &'a Item, except: Option<&str>) -> Vec<&'a Level> {
    let except = except.map(|name| keys::label(Some(name)));
    item.levels.iter().filter(|level| Some(level.place()) != except).collect()
}

fn which_place(
    argument: &'static str,
    preposition: &str,
    item: &Item,
    except: Option<&str>,
) -> ToolError {
    let candidates: Vec<_> =
        others(item, except).iter().filter_map(|it| it.location.clone()).collect();
    let held = |level: &Level| {
        Some(format!("{} at {}", level.on_hand?.normalize(), short(level.location.as_ref()?)))
    };
    let held: Vec<_> = item.levels.iter().filter_map(held).take(super::MOST_NAMED).collect();
    let question = match preposition {
        "at" => "At which location?".to_owned(),
        other => format!("Which location should it move {other}?"),
    };
    let sentence = match held.is_empty() {
        true => {
            format!("The stock file gives no locations for {}. {question}", wording::name(item))
        }
        false => format!("{} has {}. {question}", wording::name(item), held.join(" and ")),
    };
    let data = json!({ "error": sentence, "locations": candidates });
    let missing = Unsettled::Missing { argument, question, candidates };
    lookup::refuse(ToolOutput::new(data, sentence).leaving([missing]))
}
