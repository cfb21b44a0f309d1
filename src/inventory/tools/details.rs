//! `getProductDetails`: what the stock file's other columns say about a product.

use serde_json::json;
use sqlx::AnyConnection;

use super::card::Card;
use super::last_update::Args;
use super::wording::{self, Wording};
use super::{MOST_NAMED, lookup};
use crate::inventory::item::Item;
use crate::inventory::store::items::{self, Position};
use crate::inventory::{Inventory, Result, keys, search};
use crate::tool::{FactValue, Tool, ToolError, ToolOutput};

pub struct ProductDetails(pub Inventory);

impl Tool for ProductDetails {
    const NAME: &'static str = "getProductDetails";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let (item, preface) = lookup::one_product(&self.0, args.product_id).await?;
        let (name, mut words) = (wording::name(&item), Wording::about(&item));
        let told: Vec<_> = item.attributes.iter().map(|entry| tell(entry, &mut words)).collect();
        // A blank under Allergens does not say that there are none.
        let sentence = if told.is_empty() {
            format!("{preface}I cannot tell: the stock file gives no further details for {name}.")
        } else {
            format!(
                "{preface}For {name} the stock file gives: {}. It says nothing else.",
                told.join("; ")
            )
        };
        let product = self.0.product_view(&item, None).await?;
        let data = json!({
            "id": product.id,
            "sku": product.sku,
            "name": product.name,
            "attributes": product.attributes,
        });
        let card = Card::Product { products: json!([product]) };
        Ok(ToolOutput::new(data, sentence).with_card(card).with_subjects(vec![words.0]))
    }
}

/// The value is never cut short: the end of a list of allergens matters as much as its start.
fn tell((name, value): (&String, &String), words: &mut Wording) -> String {
    words.0.add("detail", FactValue::Text(value.clone())).place = Some(name.clone());
    format!("{} \"{value}\"", words.text("column", name))
}

/// The attributes that a search found the item by. `None` if its name or group explains the match.
pub fn matched(item: &Item, search: &str, words: &mut Wording) -> Option<String> {
    let labels = [&item.name, &item.category, &item.supplier].into_iter().flatten();
    let own: Vec<_> = labels.flat_map(|label| keys::words(label)).collect();
    let unexplained: Vec<_> =
        keys::words(search).into_iter().filter(|it| !own.contains(it)).collect();
    let found = search::attributes_with(item, &unexplained.join(" "));
    let told: Vec<_> = found.into_iter().take(2).map(|entry| tell(entry, words)).collect();
    (!told.is_empty()).then(|| told.join(", "))
}

/// The products that a search for names leaves out, though their attributes have its words.
pub struct Mentions {
    search: String,
    first: Vec<Item>,
    total: u64,
}

impl Mentions {
    pub async fn find(
        db: &mut AnyConnection,
        generation: i64,
        search: &str,
        found: &[Position],
    ) -> Result<Option<Self>> {
        let mut others = search::by_attributes(db, generation, search).await?;
        others.retain(|position| found.binary_search(position).is_err());
        let first = items::at(db, generation, &others[..others.len().min(MOST_NAMED)]).await?;
        let (first, total) = (first.into_iter().map(|it| it.item).collect(), others.len() as u64);
        Ok((total > 0).then(|| Self { search: search.to_owned(), first, total }))
    }

    pub fn tell(&self, whole: &mut Wording, subjects: &mut Vec<Wording>) -> String {
        let mut entries = Vec::new();
        for item in &self.first {
            let mut words = Wording::about(item);
            let detail = matched(item, &self.search, &mut words);
            entries.push(
                [Some(wording::name(item)), detail]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(", "),
            );
            subjects.push(words);
        }
        let (count, list) =
            (whole.other_products(self.total), wording::series(&entries, self.total, whole));
        format!(" It is also in the details of {count}: {list}.")
    }
}
