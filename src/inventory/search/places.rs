//! Finds the location or the supplier that a filter means.

use sqlx::AnyConnection;

use super::filler;
use super::spelling::{self, Tolerance};
use crate::inventory::store::totals;
use crate::inventory::tally::Dimension;
use crate::inventory::{Result, keys};

#[derive(Debug, Clone)]
pub struct Place {
    pub key: String,
    pub name: String,
}

/// The one location that matches, or else the names of those to choose from.
pub async fn by_location(
    db: &mut AnyConnection,
    generation: i64,
    query: &str,
) -> Result<Result<Place, Vec<String>>> {
    by_label(db, generation, Dimension::Location, query).await
}

/// The same for a supplier or a category.
pub async fn by_label(
    db: &mut AnyConnection,
    generation: i64,
    dimension: Dimension,
    query: &str,
) -> Result<Result<Place, Vec<String>>> {
    let tallies = totals::breakdown(db, generation, dimension, None).await?;
    let names: Vec<_> = tallies.into_iter().filter_map(|tally| tally.name).collect();
    let mut asked = keys::words(query);
    let (key, typed) = (keys::label(Some(query)), asked.clone());
    asked.retain(|word| word.len() == 1 || word != "at" && !filler::is_filler(word));
    let has_all = |name: &str, has: &dyn Fn(&String, &[String]) -> bool| {
        let words = keys::words(name);
        !asked.is_empty() && asked.iter().all(|word| has(word, &words))
    };
    let is_near = |word: &String, words: &[String]| {
        words.contains(word)
            || !spelling::nearest(word, words.iter().map(String::as_str), Tolerance::Strict)
                .is_empty()
    };
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|name| keys::label(Some(name)) == key,
        &|name| [&typed, &asked].contains(&&keys::words(name)),
        &|name| has_all(name, &|word, words| words.contains(word)),
        &|name| has_all(name, &is_near),
    ];
    for test in tests {
        let matching: Vec<_> = names.iter().filter(|name| test(name)).cloned().collect();
        match matching.as_slice() {
            [] => {}
            [name] => return Ok(Ok(Place { key: keys::label(Some(name)), name: name.clone() })),
            _ => return Ok(Err(matching)),
        }
    }
    Ok(Err(names))
}
