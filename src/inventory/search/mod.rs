//! Finds the products and locations that people mean.

mod codes;
mod filler;
mod lexicon;
mod location_labels;
mod mentions;
mod names;
mod partial;
mod places;
mod spelling;
mod spotting;

use sqlx::AnyConnection;

pub use codes::{MOST_SHARING_A_SKU, by_id, by_sku, is_plainly_a_code};
pub use filler::means_everything;
pub use location_labels::LocationLabels;
pub use partial::generous_selection;
pub use places::{Place, by_label, by_location};

use self::names::{Field, NameMatch};
use self::spelling::Tolerance;
use super::item::Item;
use super::store::items::{self, Position, Stored};
use super::store::terms::{self, Hit};
use super::store::{archive, imports};
use super::{Inventory, Result, keys};

const MOST_CANDIDATES: usize = 50;

#[derive(Debug)]
pub enum Found {
    One(Box<Match>),
    Several { first: Vec<Item>, total: usize },
    Nothing,
}

#[derive(Debug)]
pub struct Match {
    pub item: Item,
    /// It matches only once a word is spelled differently.
    pub is_guess: bool,
    /// How many longer names contain the one asked for.
    pub longer_names: usize,
}

impl Found {
    fn among(found: Vec<Stored>) -> Self {
        Self::of(found.into_iter().map(|found| found.item).collect())
    }

    fn of(mut items: Vec<Item>) -> Self {
        let total = items.len();
        if total > 1 {
            items.truncate(MOST_CANDIDATES);
            return Self::Several { first: items, total };
        }
        items.pop().map_or(Self::Nothing, |item| {
            Self::One(Box::new(Match { item, is_guess: false, longer_names: 0 }))
        })
    }
}

impl Inventory {
    /// A SKU takes a single statement.
    pub(super) async fn find(&self, query: &str) -> Result<Found> {
        let with_sku = by_sku(&mut *self.database.reader().acquire().await?, query).await?;
        if !with_sku.is_empty() {
            return Ok(Found::among(with_sku));
        }
        let mut tx = self.database.begin_read().await?;
        let generation = imports::live(&mut tx).await?.generation;
        product(&mut tx, generation, query).await
    }
}

/// Tries the surest reading of the query first, and a corrected spelling last.
pub async fn product(db: &mut AnyConnection, generation: i64, query: &str) -> Result<Found> {
    let with_code = codes::by_any_code(db, generation, query).await?;
    if !with_code.is_empty() {
        return Ok(Found::among(with_code));
    }
    let readings = filler::readings(query);
    let mut named = names::matching(db, generation, &readings[..1], Field::Name).await?;
    if named.whole.is_empty() {
        let with_code = codes::by_any_code(db, generation, &filler::bare_code(query)).await?;
        if !with_code.is_empty() {
            return Ok(Found::among(with_code));
        }
    }
    if named.hits.is_empty() {
        named = names::matching(db, generation, &readings[1..], Field::Name).await?;
    }
    if named.hits.is_empty() {
        let with_code = codes::by_code_and_name(db, generation, query).await?;
        if !with_code.is_empty() {
            return Ok(Found::among(with_code));
        }
    }
    for field in [Field::NameOrGroup, Field::FormerName] {
        if named.hits.is_empty() {
            named = names::matching(db, generation, &readings, field).await?;
        }
    }
    if named.hits.is_empty() {
        let archived = archive::find(db, query, &readings).await?;
        if !archived.is_empty() {
            return Ok(Found::of(archived));
        }
        named = names::respelled(db, generation, &readings, Tolerance::Strict).await?;
    }
    choose(db, generation, query, named).await
}

/// A full name wins over names that merely contain it.
async fn choose(
    db: &mut AnyConnection,
    generation: i64,
    query: &str,
    named: NameMatch,
) -> Result<Found> {
    let NameMatch { hits, whole, respelling } = named;
    let candidates = if whole.is_empty() { &hits } else { &whole };
    let positions: Vec<_> =
        candidates.iter().take(MOST_CANDIDATES).map(|it| it.position()).collect();
    let mut items = items::at(db, generation, &positions).await?;
    let mut total = candidates.len();
    if total <= MOST_CANDIDATES {
        let (spelling, words) = (query.to_lowercase(), keys::words(query));
        prefer(&mut items, |item| item.title().to_lowercase() == spelling);
        prefer(&mut items, |item| keys::words(item.title()) == words);
        total = items.len();
    }
    let mut found = Found::among(items);
    match &mut found {
        Found::One(only) => {
            (only.is_guess, only.longer_names) = (respelling.is_some(), hits.len() - 1)
        }
        Found::Several { total: all, .. } => *all = total,
        Found::Nothing => {}
    }
    Ok(found)
}

/// Keeps only the items that pass, if any do.
fn prefer(items: &mut Vec<Stored>, passes: impl Fn(&Item) -> bool) {
    if items.iter().any(|found| passes(&found.item)) {
        items.retain(|found| passes(&found.item));
    }
}

/// Every live item that a search finds.
#[derive(Debug, Default)]
pub struct Selection {
    pub positions: Vec<Position>,
    /// What was searched for instead, where nothing matched as typed.
    pub respelling: Option<String>,
}

/// By code, or by words of the name, category and supplier. Failing those, by attributes.
pub async fn selection(db: &mut AnyConnection, generation: i64, query: &str) -> Result<Selection> {
    let readings = filler::readings(query);
    let mut with_code = codes::by_any_code(db, generation, query).await?;
    let mut named = NameMatch::default();
    if with_code.is_empty() || !is_plainly_a_code(query) {
        named = names::matching(db, generation, &readings, Field::NameOrGroup).await?;
    }
    if with_code.is_empty() && named.hits.is_empty() {
        with_code = codes::by_code_and_name(db, generation, query).await?;
        if with_code.is_empty() {
            named = names::matching(db, generation, &readings, Field::Anywhere).await?;
        }
        if with_code.is_empty() && named.hits.is_empty() {
            named = names::respelled(db, generation, &readings, Tolerance::Strict).await?;
        }
    }
    let mut positions: Vec<_> = named.hits.into_iter().map(Hit::position).collect();
    for found in with_code.iter().filter(|found| !found.item.is_archived()) {
        if let Err(index) = positions.binary_search(&found.position) {
            positions.insert(index, found.position);
        }
    }
    Ok(Selection { positions, respelling: named.respelling })
}

/// The items that have the words in their attributes, whatever their names.
pub async fn by_attributes(
    db: &mut AnyConnection,
    generation: i64,
    query: &str,
) -> Result<Vec<Position>> {
    let named =
        names::matching(db, generation, &filler::readings(query), Field::Attributes).await?;
    Ok(named.hits.into_iter().map(Hit::position).collect())
}

/// The item's attributes that have a word of the query.
pub fn attributes_with<'i>(item: &'i Item, query: &str) -> Vec<(&'i String, &'i String)> {
    let asked = filler::readings(query).pop().unwrap_or_default();
    let has_word = |(name, value): &(&String, &String)| {
        terms::attribute_words(name, value).iter().any(|word| asked.contains(word))
    };
    item.attributes.iter().filter(has_word).collect()
}
