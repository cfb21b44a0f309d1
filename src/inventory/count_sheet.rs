//! A sheet to count the stock on. Filled in, it imports as a count.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;

use super::list::{blank_as_none, place_named};
use super::store::imports;
use super::store::items::Position;
use super::view::plain;
use super::{Inventory, Result, catalogue, search};
use crate::spreadsheet::{self, cell};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct CountSheetQuery {
    #[serde(deserialize_with = "blank_as_none")]
    pub location: Option<String>,
    /// Only the products that this search finds.
    #[serde(deserialize_with = "blank_as_none")]
    pub q: Option<String>,
    /// Writes a code that a spreadsheet would alter, such as 00123, as `="00123"`.
    pub codes_as_text: bool,
}

#[derive(Debug, Serialize)]
pub struct CountLine {
    pub sku: Option<String>,
    pub name: String,
    pub location: Option<String>,
    pub bin: Option<String>,
    pub unit: Option<String>,
    pub expected: Option<Decimal>,
    /// These tell apart products that have one name and no SKU.
    #[serde(skip)]
    codes: [Option<String>; 2],
}

impl Inventory {
    pub async fn count_sheet(&self, query: CountSheetQuery) -> Result<String> {
        let mut tx = self.database.begin_read().await?;
        let generation = imports::live(&mut tx).await?.generation;
        let place = place_named(&mut tx, generation, query.location.as_deref()).await?;
        let among = match &query.q {
            Some(search) => Some(search::selection(&mut tx, generation, search).await?.positions),
            None => None,
        };
        let lines = lines(&mut tx, generation, among.as_deref(), place.as_deref()).await?;
        let row = |CountLine { sku, name, location, bin, unit, expected, codes: [barcode, id] }| {
            let [sku, location, bin, unit, barcode, id] =
                [sku, location, bin, unit, barcode, id].map(cell);
            [sku, name, location, bin, unit, cell(expected), String::new(), barcode, id]
        };
        let header = [
            "SKU",
            "Name",
            "Location",
            "Bin",
            "Unit",
            "Expected",
            "Counted",
            "Barcode",
            "Source id",
        ];
        Ok(spreadsheet::csv(header, lines.into_iter().map(row), query.codes_as_text))
    }
}

/// In the order in which someone would walk the shelves.
pub async fn lines(
    db: &mut AnyConnection,
    generation: i64,
    among: Option<&[Position]>,
    place: Option<&str>,
) -> Result<Vec<CountLine>> {
    let mut lines = Vec::new();
    catalogue::each(db, generation, among, |item| {
        let barcode = item.barcodes.first().filter(|_| item.sku.is_none());
        let levels = item.levels.iter().filter(|level| place.is_none_or(|it| level.place() == it));
        lines.extend(levels.map(|level| CountLine {
            sku: item.sku.clone(),
            name: item.title().to_owned(),
            location: level.location.clone(),
            bin: level.bin.clone(),
            unit: item.unit.clone(),
            expected: plain(level.on_hand),
            codes: [barcode.cloned(), item.source_id.clone()],
        }));
    })
    .await?;
    lines.sort_by(|left, right| (&left.location, &left.bin).cmp(&(&right.location, &right.bin)));
    Ok(lines)
}
