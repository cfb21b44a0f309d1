//! What an import did.

use schemars::JsonSchema;
use serde::Serialize;

use super::merge::{Fate, Merged};
use crate::inventory::{ProductName, Summary};

const SAMPLE_SIZE: usize = 20;

/// What an import did, or would do.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LoadOutcome {
    /// What undoes the import. A dry run has none.
    pub id: Option<String>,
    /// The whole inventory afterwards.
    pub totals: Summary,
    pub added: u64,
    pub changed: u64,
    pub unchanged: u64,
    pub archived: u64,
    /// The first few of the archived products.
    pub archived_sample: Vec<ProductName>,
    pub warnings: Vec<String>,
}

/// Gathers the outcome as items go by.
#[derive(Debug, Default)]
pub struct Record {
    /// By [`Fate`].
    counts: [u64; 5],
    archived_sample: Vec<ProductName>,
    /// Items that the file could not replace, since only one of the two has locations.
    pub left_aside: u64,
    pub shared_skus: Warnings,
    pub lots: Warnings,
    pub moved_meanwhile: usize,
}

/// The first few warnings of one kind, and how many there were.
#[derive(Debug, Default)]
pub struct Warnings {
    first: Vec<String>,
    total: usize,
}

impl Warnings {
    pub fn add(&mut self, warning: impl FnOnce() -> String) {
        self.total += 1;
        if self.first.len() < SAMPLE_SIZE {
            self.first.push(warning());
        }
    }

    fn finish(mut self, rest: &str) -> Vec<String> {
        if self.total > self.first.len() {
            self.first.push(format!("{} more {rest}.", self.total - self.first.len()));
        }
        self.first
    }
}

impl Record {
    pub fn count(&mut self, merged: &Merged) {
        self.counts[merged.fate as usize] += 1;
        if merged.fate == Fate::Archived && self.archived_sample.len() < SAMPLE_SIZE {
            self.archived_sample.push((&merged.item).into());
        }
    }

    pub fn take_back(&mut self, merged: &Merged) {
        self.counts[merged.fate as usize] -= 1;
        self.archived_sample.retain(|product| product.id != merged.item.public_id());
    }

    pub fn archived(&self) -> u64 {
        self.counts[Fate::Archived as usize]
    }

    pub fn finish(self, totals: Summary) -> LoadOutcome {
        let archived = self.archived();
        let mut warnings = self.shared_skus.finish("products share a SKU and were kept apart");
        warnings.extend(self.lots.finish("products have several rows that were added up"));
        if self.left_aside > 0 {
            warnings.push(format!(
                "Products kept although the file does not list them: {}. A file replaces stock \
                 only at its own locations, and theirs is elsewhere or has no location.",
                self.left_aside
            ));
        }
        if self.moved_meanwhile > 0 {
            warnings.push(format!(
                "Products that had movements while the file was loading: {}. At the file's \
                 locations, its figures replace theirs.",
                self.moved_meanwhile
            ));
        }
        LoadOutcome {
            id: totals.freshness.as_ref().and_then(|freshness| freshness.import_id.clone()),
            totals,
            added: self.counts[Fate::Added as usize],
            changed: self.counts[Fate::Changed as usize],
            unchanged: self.counts[Fate::Unchanged as usize],
            archived,
            archived_sample: self.archived_sample,
            warnings,
        }
    }
}
