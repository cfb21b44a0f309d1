//! What an import did.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::ImportKind;
use super::alerts::{Alert, Watch};
use super::difference::{self, Difference};
use super::identity::hash;
use super::merge::{Fate, Merged};
use super::scope::Scope;
use crate::inventory::item::Item;
use crate::inventory::{Advice, ProductName, Summary};

const SAMPLE_SIZE: usize = 20;
const CHANGES_SHOWN: usize = 5;

/// What an import did, or would do.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LoadOutcome {
    /// What undoes the import. A dry run has none. An import that changed nothing has the latest one's.
    pub id: Option<String>,
    pub kind: ImportKind,
    /// Send it as `confirm`, and the import does exactly this or nothing.
    pub check: String,
    /// The whole inventory afterwards.
    pub totals: Summary,
    pub added: u64,
    /// The products in which any field differs.
    pub changed: u64,
    pub unchanged: u64,
    pub archived: u64,
    /// The field that changed in the most products comes first.
    pub changes: Vec<FieldChange>,
    /// The first few of the archived products.
    pub archived_sample: Vec<ProductName>,
    /// What should be agreed to before the import is made.
    pub alerts: Vec<Alert>,
    /// The alerts' messages come first.
    #[schemars(with = "Vec<String>")]
    pub warnings: Vec<Advice>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct FieldChange {
    /// A name that `map` takes, or the header of an attribute.
    pub field: String,
    pub products: u64,
    pub samples: Vec<ChangeSample>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ChangeSample {
    pub product: ProductName,
    pub location: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl LoadOutcome {
    pub fn changes_nothing(&self) -> bool {
        self.added + self.changed + self.archived == 0
    }

    /// Puts what there is to say about the file before what there is to say about the stock.
    pub fn add_first(&mut self, alerts: Vec<Alert>, warnings: Vec<Advice>) {
        self.warnings.splice(self.alerts.len()..self.alerts.len(), warnings);
        self.warnings.splice(..0, alerts.iter().map(|alert| alert.message.clone()));
        self.alerts.splice(..0, alerts);
    }

    pub(super) fn in_brief(&self) -> String {
        let Self { added, changed, archived, .. } = self;
        let held = if self.id.is_none() { ", held back to ask first" } else { "" };
        format!(
            "{added} added, {changed} changed, {archived} archived, {} alerts{held}",
            self.alerts.len()
        )
    }
}

/// A count of items, with the first few as examples.
#[derive(Debug)]
pub struct Sample<T> {
    pub total: i64,
    first: Vec<(i64, T)>,
}

impl<T> Default for Sample<T> {
    fn default() -> Self {
        Self { total: 0, first: Vec::new() }
    }
}

impl<T> Sample<T> {
    /// `sign` is 1 to count the item with this id, and -1 to take it back.
    pub fn count(&mut self, id: i64, sign: i64, most: usize, entry: impl FnOnce() -> T) {
        self.total += sign;
        if sign < 0 {
            self.first.retain(|(counted, _)| *counted != id);
        } else if self.first.len() < most {
            self.first.push((id, entry()));
        }
    }

    pub fn first(&self) -> impl Iterator<Item = &T> {
        self.first.iter().map(|(_, entry)| entry)
    }
}

/// Gathers the outcome as items go by.
#[derive(Debug, Default)]
pub struct Record {
    /// By [`Fate`].
    counts: [i64; 5],
    archived: Sample<ProductName>,
    fields: BTreeMap<String, Sample<ChangeSample>>,
    /// The sum of a hash of each change, so that their order does not matter.
    digest: u64,
    watch: Watch,
    /// Items that the file could not replace, since only one of the two has locations.
    left_aside: i64,
    pub shared_skus: Warnings,
    pub lots: Warnings,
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

    fn finish(mut self, rest: &str) -> Vec<Advice> {
        if self.total > self.first.len() {
            self.first.push(format!("{} more {rest}.", self.total - self.first.len()));
        }
        self.first.into_iter().map(Advice::from).collect()
    }
}

impl Record {
    /// `sign` is 1 to count an item and -1 to take it back.
    pub fn count(&mut self, old: &Item, merged: &Merged, scope: &Scope, sign: i64) {
        let item = &merged.item;
        self.counts[merged.fate as usize] += sign;
        self.watch.see(old, merged, scope, sign);
        match merged.fate {
            Fate::Untouched if scope.request.kind == ImportKind::Stock => {
                let is_aside =
                    item.levels.iter().any(|it| it.location.is_some() != scope.names_locations());
                self.left_aside += sign * i64::from(is_aside);
            }
            Fate::Changed | Fate::Archived => {
                let differences = difference::between(old, item);
                let change = hash((item.id, &differences)).wrapping_mul(sign as u64);
                self.digest = self.digest.wrapping_add(change);
                if merged.fate == Fate::Archived {
                    self.archived.count(item.id, sign, SAMPLE_SIZE, || item.into());
                } else {
                    self.count_fields(item, differences, sign);
                }
            }
            _ => {}
        }
    }

    fn count_fields(&mut self, item: &Item, mut differences: Vec<Difference>, sign: i64) {
        differences.sort_by_key(|difference| difference.field);
        differences.dedup_by_key(|difference| difference.field);
        for Difference { field, location, before, after } in differences {
            let sample = || ChangeSample {
                product: item.into(),
                location: location.map(str::to_owned),
                before: before.in_words(),
                after: after.in_words(),
            };
            self.fields.entry(field.to_owned()).or_default().count(
                item.id,
                sign,
                CHANGES_SHOWN,
                sample,
            );
        }
    }

    pub fn finish(self, scope: &Scope, totals: Summary) -> LoadOutcome {
        let (alerts, concerns) = self.watch.finish(scope);
        let mut warnings: Vec<_> = alerts.iter().map(|alert| alert.message.clone()).collect();
        warnings.extend(self.shared_skus.finish("products share a SKU and were kept apart"));
        warnings.extend(self.lots.finish("products have several rows that were added up"));
        if self.left_aside > 0 {
            warnings.push(
                format!(
                    "Products kept although the file does not list them: {}. A file replaces stock \
                 only at its own locations, and theirs is elsewhere or has no location.",
                    self.left_aside
                )
                .into(),
            );
        }
        warnings.extend(concerns);
        let change = |(field, sample): (String, Sample<ChangeSample>)| FieldChange {
            field,
            products: sample.total.unsigned_abs(),
            samples: sample.first().cloned().collect(),
        };
        let mut changes: Vec<_> =
            self.fields.into_iter().filter(|it| it.1.total > 0).map(change).collect();
        changes.sort_by_key(|change| std::cmp::Reverse(change.products));
        let count = |fate: Fate| self.counts[fate as usize].unsigned_abs();
        let (kind, added) = (scope.request.kind, count(Fate::Added));
        // Another import or a new alert must invalidate the check, even if the changes are the
        // same.
        let circumstances = (scope.base, Vec::from_iter(alerts.iter().map(|alert| alert.kind)));
        let check = hash((scope.digest(), kind, self.digest, added, circumstances));
        LoadOutcome {
            id: None,
            kind,
            check: format!("{check:016x}"),
            totals,
            added,
            changed: count(Fate::Changed),
            unchanged: count(Fate::Unchanged),
            archived: count(Fate::Archived),
            changes,
            archived_sample: self.archived.first().cloned().collect(),
            alerts,
            warnings,
        }
    }
}
