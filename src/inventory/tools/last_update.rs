//! `getLastStockUpdate`: when a product's figure last changed, and how that is known.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::card::Card;
use super::lookup;
use super::wording::{self, Wording};
use crate::inventory::Inventory;
use crate::inventory::item::UpdateSource;
use crate::tool::{Tool, ToolError, ToolOutput};

pub struct LastUpdate(pub Inventory);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Args {
    /// The product's SKU, barcode or name.
    pub product_id: String,
}

impl Tool for LastUpdate {
    const NAME: &'static str = "getLastStockUpdate";
    type Args = Args;

    async fn call(&self, args: Args) -> Result<ToolOutput, ToolError> {
        let (item, preface) = lookup::one_product(&self.0, args.product_id).await?;
        let (date, source) = item.last_update();
        let how = match source {
            _ if item.is_archived() => ", by the import that no longer listed it",
            UpdateSource::File => "",
            UpdateSource::Movement => ", by a recorded movement",
            UpdateSource::Import => {
                ", by the import that last changed its figure; the file gives no date of its own"
            }
        };
        let mut words = Wording::about(&item);
        let (name, day) = (wording::name(&item), words.date("updated", date));
        let sentence = format!("{preface}{name} was last updated on {day}{how}.");
        let product = self.0.product_view(&item, None).await?;
        let data = json!({
            "id": product.id,
            "sku": product.sku,
            "name": product.name,
            "lastUpdated": date,
            "source": source,
        });
        let card = Card::Product { products: json!([product]) };
        Ok(ToolOutput::new(data, sentence).with_card(card).with_subjects(vec![words.0]))
    }
}
