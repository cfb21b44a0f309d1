//! The catalogue as the agent sees it: which words are names.

use async_trait::async_trait;

use super::mentions::{self, Locations};
use super::{selection, spotting};
use crate::inventory::store::imports;
use crate::inventory::store::terms::{self, Term};
use crate::inventory::{Inventory, InventoryError, Result};
use crate::tool::{Certainty, Lexicon, Name, Named, ToolError, Usage, Word};

impl Inventory {
    pub(in crate::inventory) async fn words_in_names(
        &self,
        words: &[String],
    ) -> Result<Vec<String>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let mut tx = self.database.begin_read().await?;
        let generation = imports::live(&mut tx).await?.generation;
        let terms: Vec<_> = words.iter().map(|word| vec![Term::NameWord(word)]).collect();
        let hits = terms::hits(&mut tx, generation, &terms).await?;
        let used = words.iter().zip(hits).filter(|(_, hits)| !hits.is_empty());
        Ok(used.map(|(word, _)| word.clone()).collect())
    }

    async fn names_among(&self, words: &[Word], labels: &[String]) -> Result<Vec<Name>> {
        let (spelled_out, partial) = spotting::places(labels, words);
        let mut items = Vec::new();
        // A question about a code, or about no product, needs no search.
        if words.iter().any(|word| matches!(word.usage, Usage::Rare | Usage::Unknown)) {
            let mut tx = self.database.begin_read().await?;
            let generation = imports::live(&mut tx).await?.generation;
            items = spotting::items(&mut tx, generation, words, &spelled_out).await?;
        }
        // "The floor pump" is a product, but "the floor" is a place.
        let (longer, single): (Vec<_>, Vec<_>) = items
            .into_iter()
            .partition(|name| name.words.len() > 1 && name.certainty > Certainty::Possible);
        let surest_first = [spelled_out, longer, partial, single];
        Ok(spotting::without_overlaps(surest_first.into_iter().flatten()))
    }
}

#[async_trait]
impl Lexicon for Inventory {
    async fn read(&self, words: &[Word], earlier: &str) -> Result<Named, ToolError> {
        let Some(labels) = self.location_labels.read(self.database.reader()).await else {
            return Ok(Named::default());
        };
        let question: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
        let Locations { places, doubtful } =
            mentions::locations(&labels, &question.join(" "), earlier);
        let describe_products = self.words_in_names(&doubtful).await?.len() == doubtful.len();
        let names = self.names_among(words, &labels).await?;
        Ok(Named { names, places: places.filter(|_| describe_products) })
    }

    async fn finds_the_same(&self, name: &str, said: &[String]) -> Result<bool, ToolError> {
        let mut tx = self.database.begin_read().await.map_err(InventoryError::from)?;
        let generation = imports::live(&mut tx).await?.generation;
        let found = selection(&mut tx, generation, name).await?.positions;
        for other in said.iter().filter(|_| !found.is_empty()) {
            let theirs = selection(&mut tx, generation, other).await?.positions;
            if found.iter().any(|position| theirs.binary_search(position).is_ok()) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
