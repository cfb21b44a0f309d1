//! Searches by parts of words and SKUs, for a person who reads the list. The model's tools never
//! do: they would take a part of another product's name for a match.

use sqlx::AnyConnection;

use super::names::{self, Field, NameMatch};
use super::spelling::Tolerance;
use super::{Selection, filler, selection};
use crate::inventory::Result;
use crate::inventory::store::items::{self, Position};
use crate::inventory::store::terms::{self, Hit};

/// These bound the work, however large the catalogue.
const MOST_COMPLETIONS: usize = 200;
const MOST_SKUS: usize = 5000;
/// Fewer letters than this are inside too many words.
const SHORTEST_INNER_PART: usize = 4;

/// What the query finds as it stands. Failing that, as parts; failing that, respelled. Also says
/// whether too much fits a part for all of it to be listed.
pub async fn generous_selection(
    db: &mut AnyConnection,
    generation: i64,
    query: &str,
) -> Result<(Selection, bool)> {
    let strict = selection(db, generation, query).await?;
    if !strict.positions.is_empty() && strict.respelling.is_none() {
        return Ok((strict, false));
    }
    let readings = filler::readings(query);
    let words = readings.iter().rfind(|words| !words.is_empty()).map_or(&[][..], Vec::as_slice);
    let (mut positions, has_more_words) = by_parts_of_words(db, generation, words).await?;
    let with_sku = items::with_part_of_code(db, generation, query, MOST_SKUS).await?;
    let is_incomplete = has_more_words || with_sku.len() == MOST_SKUS;
    positions.extend(with_sku);
    positions.sort_unstable();
    positions.dedup();
    if !positions.is_empty() {
        return Ok((Selection { positions, respelling: None }, is_incomplete));
    }
    Ok((respelled(db, generation, &readings).await?, is_incomplete))
}

/// Searches with the spelling corrected. The reply reports that spelling, so this must find all
/// that typing it would.
async fn respelled(
    db: &mut AnyConnection,
    generation: i64,
    readings: &[Vec<String>],
) -> Result<Selection> {
    let NameMatch { hits, respelling, .. } =
        names::respelled(db, generation, readings, Tolerance::Generous).await?;
    let mut positions: Vec<_> = hits.into_iter().map(Hit::position).collect();
    if let Some(corrected) = &respelling {
        positions.extend(selection(db, generation, corrected).await?.positions);
        positions.sort_unstable();
        positions.dedup();
    }
    Ok(Selection { positions, respelling })
}

/// Also says whether some of the words that fit a part were left out.
async fn by_parts_of_words(
    db: &mut AnyConnection,
    generation: i64,
    parts: &[String],
) -> Result<(Vec<Position>, bool)> {
    let is_word = |part: &&String| part.chars().all(char::is_alphabetic);
    let shortest = parts.iter().filter(is_word).map(|part| part.chars().count()).min();
    let Some(shortest) = shortest else { return Ok((Vec::new(), false)) };
    let known = terms::spellings(db, generation, shortest).await?;
    let (mut sets, mut is_incomplete) = (Vec::new(), false);
    for part in parts {
        let mut words: Vec<_> = known
            .iter()
            .flat_map(|list| list.lines())
            .filter(|word| has_part(word, part))
            .collect();
        words.sort_unstable_by_key(|word| (word.len(), *word));
        words.dedup();
        is_incomplete |= words.len() > MOST_COMPLETIONS;
        words.truncate(MOST_COMPLETIONS);
        words.extend(filler::spellings(part));
        sets.push(Field::NameOrGroup.terms(words));
    }
    let found = NameMatch::of(terms::hits(db, generation, &sets).await?, Field::NameOrGroup);
    let positions = found.hits.into_iter().map(Hit::position).collect();
    Ok((positions, is_incomplete))
}

fn has_part(word: &str, part: &str) -> bool {
    // Scripts without capitals, such as Chinese and Thai, often have no spaces between words.
    let is_caseless = !part.starts_with(char::is_lowercase);
    match is_caseless || part.chars().nth(SHORTEST_INNER_PART - 1).is_some() {
        true => word.contains(part),
        false => word.starts_with(part),
    }
}
