//! `getProductStockStatus`: the stock of one product or a few, and whether it is enough.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::card::Card;
use super::lookup::{self, Whereabouts};
use super::{MOST_NAMED, product_sentence};
use crate::inventory::list::blank_as_none;
use crate::inventory::search::{self, Found};
use crate::inventory::store::imports;
use crate::inventory::view::Product;
use crate::inventory::{Inventory, InventoryError};
use crate::tool::{Tool, ToolError, ToolOutput, Unsettled};

pub struct StockStatus(pub Inventory);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    /// The product's SKU, barcode or name.
    product_id: String,
    /// Further products asked about.
    #[schemars(length(max = 10))]
    other_products: Option<Vec<String>>,
    /// The quantity wanted, if asked whether there is enough.
    needed: Option<f64>,
    /// The unit of the quantity wanted, if one is named, such as g or litres.
    #[serde(default, deserialize_with = "blank_as_none")]
    unit: Option<String>,
    /// The location asked about.
    #[serde(default, deserialize_with = "blank_as_none")]
    location: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    #[serde(flatten)]
    product: Product,
    /// The location that the figures are for. Without one, they are for all locations.
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<String>,
    /// The location asked about, where it does not have the product. `enough` is then about that.
    #[serde(skip_serializing_if = "Option::is_none")]
    not_stocked_at: Option<String>,
    /// In the product's own unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    needed: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    enough: Option<bool>,
}

impl Tool for StockStatus {
    const NAME: &'static str = "getProductStockStatus";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let needed =
            super::amounts::decimal(args.needed, "needed")?.filter(|it| *it > Decimal::ZERO);
        let asked = [args.product_id].into_iter().chain(args.other_products.unwrap_or_default());
        let asked: Vec<_> = asked.filter_map(lookup::query).collect();
        if asked.len() > 1 + MOST_NAMED {
            return Err(ToolError::refused("That is too many products at once. Ask about fewer."));
        }
        let (results, place) = self.find_all(asked, args.location.as_deref()).await?;
        let (mut answers, mut misses) = (Vec::<Answer>::new(), Vec::new());
        let (mut sentences, mut subjects, mut unsettled) = (Vec::new(), Vec::new(), Vec::new());
        let unit = args.unit.as_deref();
        let is_alone = results.len() == 1;
        for (asked, found) in results {
            let Found::One(found) = found else {
                misses.push(lookup::miss(&asked, found, self.0.settings));
                continue;
            };
            let product = self.0.product_view(&found.item, place.key()).await?;
            if answers.iter().any(|answer| answer.product.id == product.id) {
                continue;
            }
            let has_rate_of_sale = product.sold_per_day.is_some_and(|rate| !rate.is_zero());
            let question = product_sentence::Question {
                needed,
                unit,
                place: &place,
                is_alone,
                has_rate_of_sale,
            };
            let told = product_sentence::tell(&found, &question, self.0.settings);
            let is_there = place.key().is_some_and(|key| found.item.level(key).is_some());
            answers.push(Answer {
                product,
                location: place.name().filter(|_| is_there).map(str::to_owned),
                not_stocked_at: place.name().filter(|_| !is_there).map(str::to_owned),
                needed: told.needed,
                enough: told.enough,
            });
            unsettled.extend(told.unanswered.map(Unsettled::Unanswered));
            sentences.push(told.sentence);
            subjects.push(told.subject);
        }
        for miss in &mut misses {
            sentences.push(miss.sentence.clone());
            subjects.append(&mut miss.subjects);
            unsettled.append(&mut miss.unsettled);
        }
        let sentence = sentences.join(" ");
        if answers.is_empty() {
            let first = misses.into_iter().next().ok_or_else(lookup::no_product_named)?;
            return Err(lookup::refuse(ToolOutput { sentence, subjects, unsettled, ..first }));
        }
        let products = json!(answers);
        let not_found: Vec<Value> = misses.into_iter().map(|miss| miss.data).collect();
        let data = json!({ "products": products, "location": place.name(), "notFound": not_found });
        let output = ToolOutput::new(data, sentence + place.caveat()).leaving(unsettled);
        Ok(output.with_card(Card::Product { products }).with_subjects(subjects))
    }
}

impl StockStatus {
    async fn find_all(
        &self,
        asked: Vec<String>,
        location: Option<&str>,
    ) -> Result<(Vec<(String, Found)>, Whereabouts), ToolError> {
        if let ([only], None) = (asked.as_slice(), location) {
            let found = self.0.find(only).await?;
            if !matches!(found, Found::Nothing) || parts(only).is_empty() {
                return Ok((vec![(only.clone(), found)], Whereabouts::default()));
            }
        }
        let mut tx = self.0.database.begin_read().await.map_err(InventoryError::from)?;
        let generation = imports::live(&mut tx).await?.generation;
        let place = Whereabouts::find(&mut tx, generation, location).await?;
        let mut results = Vec::new();
        for query in asked {
            let whole = search::product(&mut tx, generation, &query).await?;
            let mut several = Vec::new();
            if matches!(whole, Found::Nothing) {
                for part in parts(&query) {
                    let found = search::product(&mut tx, generation, &part).await?;
                    several.push((part, found));
                }
            }
            let is_list = several.iter().any(|(_, found)| !matches!(found, Found::Nothing));
            if is_list && results.len() + several.len() <= 1 + MOST_NAMED {
                results.append(&mut several);
            } else {
                results.push((query, whole));
            }
        }
        Ok((results, place))
    }
}

/// The entries of "A, B and C", or none if it is not a short list.
fn parts(query: &str) -> Vec<String> {
    let mut listed = query.to_owned();
    for joiner in [" and ", " And ", " AND ", " & ", " or ", " vs ", ";"] {
        listed = listed.replace(joiner, ",");
    }
    let parts: Vec<_> = listed.split(',').filter_map(|part| lookup::query(part.into())).collect();
    if (2..=1 + MOST_NAMED).contains(&parts.len()) { parts } else { Vec::new() }
}
