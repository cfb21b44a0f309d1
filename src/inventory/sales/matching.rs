//! Which of the stock's products a file's sales are of.

use std::collections::HashMap;

use rust_decimal::Decimal;
use sqlx::AnyConnection;

use super::file::SoldProduct;
use crate::inventory::item::Item;
use crate::inventory::{Result, catalogue, keys};

#[derive(Debug, Clone, Copy)]
pub struct Matched {
    /// The item's id, or else the stand-in.
    pub id: i64,
    pub stand_in: i64,
    /// A hash of all that the line calls its product.
    pub alias: u64,
    /// How many of the item's unit one of the line's is.
    pub ratio: Decimal,
    /// Why it is no product of the stock.
    pub obstacle: Option<&'static str>,
}

/// What a line and an item have in common, the most reliable first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum MatchedBy {
    SkuAndName,
    Sku,
    Barcode,
    Name,
}

#[derive(Clone, Copy)]
struct Candidate {
    rank: (MatchedBy, bool),
    id: i64,
    ratio: Option<Decimal>,
    has_rival: bool,
}

fn signs(sku: Option<&str>, barcodes: &[&str], name: Option<&str>) -> Vec<(MatchedBy, u64)> {
    let sku = sku.map(keys::code).filter(|code| !code.is_empty());
    let name = name.map(|name| keys::words(name).join(" ")).filter(|name| !name.is_empty());
    let both = sku.as_ref().zip(name.as_ref()).map(|(sku, name)| format!("{sku}\n{name}"));
    let texts =
        [(MatchedBy::SkuAndName, both), (MatchedBy::Sku, sku), (MatchedBy::Name, name)].into_iter();
    let barcodes = barcodes.iter().map(|code| (MatchedBy::Barcode, Some(keys::barcode(code))));
    texts.chain(barcodes).filter_map(|(sign, text)| Some((sign, keys::digest(&text?)))).collect()
}

/// One for each of `products`, from a single pass over the stock.
pub async fn find(
    db: &mut AnyConnection,
    generation: i64,
    products: &[&SoldProduct],
) -> Result<Vec<Matched>> {
    let mut sought = HashMap::<(MatchedBy, u64), Vec<u32>>::new();
    for (number, product) in (0..).zip(products) {
        // A till may put a barcode under SKU.
        let codes = Vec::from_iter(product.barcode.as_deref().or(product.sku.as_deref()));
        for sign in signs(product.sku.as_deref(), &codes, product.name.as_deref()) {
            sought.entry(sign).or_default().push(number);
        }
    }
    let mut best: Vec<Option<Candidate>> = vec![None; products.len()];
    catalogue::each(db, generation, None, |item| {
        let barcodes: Vec<_> = item.barcodes.iter().map(String::as_str).collect();
        for sign in signs(item.sku.as_deref(), &barcodes, item.name.as_deref()) {
            for &number in sought.get(&sign).into_iter().flatten() {
                consider(&mut best[number as usize], sign.0, &item, products[number as usize]);
            }
        }
    })
    .await?;
    let matched = |(product, best): (&&SoldProduct, Option<Candidate>)| {
        let (stand_in, alias) = (product.stand_in_id(), product.alias());
        let obstacle = match best {
            Some(Candidate { id, ratio: Some(ratio), has_rival: false, .. }) => {
                return Matched { id, stand_in, alias, ratio, obstacle: None };
            }
            Some(Candidate { has_rival: true, .. }) => "several products fit it",
            Some(_) => "its unit is not the product's",
            None => "the stock has no such product",
        };
        Matched { id: stand_in, stand_in, alias, ratio: Decimal::ONE, obstacle: Some(obstacle) }
    };
    Ok(products.iter().zip(best).map(matched).collect())
}

fn consider(best: &mut Option<Candidate>, sign: MatchedBy, item: &Item, product: &SoldProduct) {
    let rank = (sign, item.is_archived());
    match best {
        Some(held) if held.rank < rank => {}
        Some(held) if held.rank == rank => held.has_rival |= held.id != item.id,
        _ => {
            let ratio =
                product.unit.as_ref().map_or(Some(Decimal::ONE), |it| item.amount_in_one(it));
            *best = Some(Candidate { rank, id: item.id, ratio, has_rival: false });
        }
    }
}
