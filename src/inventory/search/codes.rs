//! Finds items by SKU, barcode or id. A code is never matched by likeness.

use sqlx::AnyConnection;

use super::{filler, prefer};
use crate::inventory::item::Item;
use crate::inventory::store::items::{self, Stored};
use crate::inventory::store::terms::{self, Term};
use crate::inventory::{Result, keys};

/// No more than this are read, should a file give every row the same SKU.
pub const MOST_SHARING_A_SKU: usize = 1000;
const MOST_CODES_IN_A_QUERY: usize = 4;

/// "TEA" and "500" may be SKUs, but a search for them also means the names that have them.
pub fn is_plainly_a_code(text: &str) -> bool {
    text.len() >= 5 && text.contains(|c: char| c.is_ascii_digit()) && !text.contains(' ')
}

/// In the live generation. The closest spelling wins, then an item that is not archived.
pub async fn by_sku(db: &mut AnyConnection, sku: &str) -> Result<Vec<Stored>> {
    let mut items = items::with_code(db, sku, MOST_SHARING_A_SKU as i64).await?;
    let lower = sku.to_lowercase();
    let is_same = |item: &Item| item.sku.as_ref().is_some_and(|own| own.to_lowercase() == lower);
    if !sku.chars().any(char::is_alphabetic) {
        // Among digits a separator carries meaning: 1.5 is not 1/5.
        items.retain(|found| is_same(&found.item));
    }
    prefer(&mut items, |item| item.sku.as_deref() == Some(sku));
    prefer(&mut items, is_same);
    prefer(&mut items, |item| !item.is_archived());
    Ok(items)
}

pub async fn by_id(db: &mut AnyConnection, generation: i64, id: &str) -> Result<Option<Stored>> {
    if !Item::is_public_id(id) {
        return Ok(None);
    }
    Ok(by_term(db, generation, Term::Id(id)).await?.pop())
}

async fn by_term(db: &mut AnyConnection, generation: i64, term: Term<'_>) -> Result<Vec<Stored>> {
    let hits = terms::hits(db, generation, &[vec![term]]).await?.concat();
    let positions: Vec<_> =
        hits.iter().take(MOST_SHARING_A_SKU).map(|hit| hit.position()).collect();
    items::at(db, generation, &positions).await
}

pub async fn by_any_code(
    db: &mut AnyConnection,
    generation: i64,
    code: &str,
) -> Result<Vec<Stored>> {
    let mut items = by_sku(db, code).await?;
    if items.is_empty() {
        items.extend(by_id(db, generation, code).await?);
    }
    // Some systems' ids are words, such as "cap", which must not hide the other caps.
    if items.is_empty() && code.contains(|c: char| c.is_ascii_digit()) {
        items = by_term(db, generation, Term::Code(code)).await?;
        prefer(&mut items, |item| !item.is_archived());
    }
    Ok(items)
}

/// For a code beside some of its product's name, as in "Wireless Mouse (PRD002)".
pub async fn by_code_and_name(
    db: &mut AnyConnection,
    generation: i64,
    query: &str,
) -> Result<Vec<Stored>> {
    let tokens: Vec<_> = query.split_whitespace().collect();
    let mut likely: Vec<_> = (0..tokens.len()).rev().collect();
    likely
        .retain(|index| tokens[*index].contains(|c: char| c.is_ascii_digit() || "(-".contains(c)));
    likely.truncate(MOST_CODES_IN_A_QUERY);
    for index in likely {
        let mut items = by_any_code(db, generation, &filler::bare_code(tokens[index])).await?;
        let mut rest = keys::words(&[&tokens[..index], &tokens[index + 1..]].concat().join(" "));
        rest.retain(|word| !filler::is_filler(word));
        items.retain(|found| {
            let name = keys::words(found.item.title());
            rest.iter().all(|word| name.contains(word))
        });
        if !items.is_empty() {
            return Ok(items);
        }
    }
    Ok(Vec::new())
}
