//! Finds the items that have all of some words, in any order.

use sqlx::AnyConnection;

use super::filler;
use super::spelling::{self, Tolerance};
use crate::inventory::Result;
use crate::inventory::store::terms::{self, Hit, Term};

/// More unknown words than this make another product, not a slip of the hand.
const MOST_TYPOS: usize = 3;

#[derive(Debug, Clone, Copy)]
pub enum Field {
    Name,
    NameOrGroup,
    Attributes,
    Anywhere,
    FormerName,
}

impl Field {
    pub fn terms<'a>(self, spellings: impl IntoIterator<Item = &'a str>) -> Vec<Term<'a>> {
        let terms = |word| match self {
            Self::Name => vec![Term::NameWord(word)],
            Self::NameOrGroup => vec![Term::NameWord(word), Term::GroupWord(word)],
            Self::Attributes => vec![Term::AttributeWord(word)],
            Self::Anywhere => {
                vec![Term::NameWord(word), Term::GroupWord(word), Term::AttributeWord(word)]
            }
            Self::FormerName => vec![Term::FormerWord(word)],
        };
        spellings.into_iter().flat_map(terms).collect()
    }
}

#[derive(Debug, Default)]
pub struct NameMatch {
    pub hits: Vec<Hit>,
    /// Those of the hits whose name has no other words.
    pub whole: Vec<Hit>,
    /// The words as corrected, if any were.
    pub respelling: Option<String>,
}

impl NameMatch {
    pub fn of(mut each_word: Vec<Vec<Hit>>, field: Field) -> Self {
        let words = each_word.len();
        each_word.sort_by_key(Vec::len);
        let hits = each_word.into_iter().reduce(|mut common, other| {
            let mut other = other.into_iter().peekable();
            common.retain(|hit| {
                while other.next_if(|next| next < hit).is_some() {}
                other.peek() == Some(hit)
            });
            common
        });
        let hits = hits.unwrap_or_default();
        let whole = match field {
            // A word may have matched outside the name, so equal word counts do not show a full
            // name.
            Field::NameOrGroup | Field::Attributes | Field::Anywhere => Vec::new(),
            _ => hits.iter().copied().filter(|hit| hit.has_word_count(words)).collect(),
        };
        Self { hits, whole, respelling: None }
    }
}

/// The match of the first reading that has one.
pub async fn matching(
    db: &mut AnyConnection,
    generation: i64,
    readings: &[Vec<String>],
    field: Field,
) -> Result<NameMatch> {
    for words in readings {
        let sets: Vec<_> = words.iter().map(|word| field.terms(filler::spellings(word))).collect();
        let found = NameMatch::of(terms::hits(db, generation, &sets).await?, field);
        if !found.hits.is_empty() {
            return Ok(found);
        }
    }
    Ok(NameMatch::default())
}

/// The match once each word that nothing has is replaced by the nearest ones that something has.
pub async fn respelled(
    db: &mut AnyConnection,
    generation: i64,
    readings: &[Vec<String>],
    tolerance: Tolerance,
) -> Result<NameMatch> {
    let words = readings.last().map_or(&[][..], Vec::as_slice);
    let mut choices: Vec<_> = words.iter().map(|word| filler::spellings(word)).collect();
    let sets: Vec<_> = choices.iter().map(|it| Field::NameOrGroup.terms(it.clone())).collect();
    let known = terms::hits(db, generation, &sets).await?;
    let unknown: Vec<_> = (0..words.len()).filter(|index| known[*index].is_empty()).collect();
    let can_mend = unknown.iter().all(|index| spelling::can_be_mended(&words[*index]));
    if unknown.is_empty() || unknown.len() > MOST_TYPOS || !can_mend {
        return Ok(NameMatch::default());
    }
    let shortest = unknown.iter().map(|index| words[*index].chars().count()).min().unwrap_or(0);
    let lists = terms::spellings(db, generation, shortest.saturating_sub(2)).await?;
    for index in unknown {
        choices[index] =
            spelling::nearest(&words[index], lists.iter().flat_map(|it| it.lines()), tolerance);
    }
    for field in [Field::Name, Field::NameOrGroup] {
        let sets: Vec<_> = choices.iter().map(|it| field.terms(it.clone())).collect();
        let found = NameMatch::of(terms::hits(db, generation, &sets).await?, field);
        if !found.hits.is_empty() {
            let first: Vec<_> = choices.iter().filter_map(|it| it.first().copied()).collect();
            return Ok(NameMatch { respelling: Some(first.join(" ")), ..found });
        }
    }
    Ok(NameMatch::default())
}
