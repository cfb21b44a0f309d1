//! Decides which stored item each of a file's products is.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::ImportKind;
use super::identity::{self, BLANK, FileRow, Identity, agree, hash};
use super::intake::StagedFile;
use super::spill::Spill;
use crate::inventory::{Result, keys};

/// A larger stock is paired a part at a time, to bound the memory.
const ITEMS_AT_ONCE: usize = 400_000;

/// How much of a stored item's stock is at the locations that the file covers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    Archived,
    /// None of it is at the file's locations.
    Elsewhere,
    Partly,
    Wholly,
}

/// The stored items, in the order of their positions. Any that are fetched from the archive follow.
#[derive(Default)]
pub struct OldItems {
    pub identities: Vec<Identity>,
    pub reaches: Vec<Reach>,
    pub offsets: Vec<u64>,
}

/// One item of the new generation: its rows in the file, and its index among the old items.
#[derive(Debug, Clone)]
pub struct Pairing {
    pub rows: Range<u32>,
    pub old: Option<u32>,
}

impl Pairing {
    pub fn all(rows: &mut [FileRow]) -> Vec<Self> {
        identity::products(rows).map(|rows| Self { rows, old: None }).collect()
    }

    pub fn first_row(&self, rows: &[FileRow]) -> Option<FileRow> {
        (!self.rows.is_empty()).then(|| rows[self.rows.start as usize])
    }
}

/// A stored item and a product of the file that share a key which nothing else has.
struct Candidates {
    old: Identity,
    new: Identity,
    reach: Reach,
    /// The file is a count or a delivery, whose names may be a supplier's or typed in a hurry.
    is_partial: bool,
}

enum Verdict {
    Same,
    SameIfNamedAlike,
    Different,
}

impl From<bool> for Verdict {
    fn from(is_same: bool) -> Self {
        if is_same { Self::Same } else { Self::Different }
    }
}

struct Rule {
    key: fn(&Identity) -> Option<u64>,
    judge: fn(&Candidates) -> Verdict,
}

/// The surest first.
const RULES: [Rule; 5] = [
    Rule {
        key: |id| Some(hash((id.source, id.sku, id.name, id.unit, id.barcode))),
        judge: |_| Verdict::Same,
    },
    Rule {
        key: |id| (id.sku != BLANK && id.name != BLANK).then(|| hash((id.sku, id.name))),
        judge: |_| Verdict::Same,
    },
    Rule {
        key: |id| (id.source != BLANK).then_some(id.source),
        judge: |Candidates { old, new, reach, is_partial }| {
            let renamed = *reach == Reach::Wholly && agree(old.sku, new.sku);
            (*is_partial || old.shares_sku(new) || renamed || agree(old.name, new.name)).into()
        },
    },
    Rule {
        key: |id| (id.sku != BLANK).then_some(id.sku),
        // Two branches may each number their products from 1, and an old SKU may be used again.
        judge: |Candidates { old, new, reach, is_partial }| match reach {
            _ if agree(old.name, new.name) => Verdict::Same,
            Reach::Partly | Reach::Wholly => Verdict::Same,
            Reach::Elsewhere if *is_partial => Verdict::Same,
            Reach::Elsewhere | Reach::Archived => Verdict::SameIfNamedAlike,
        },
    },
    Rule {
        key: |id| (id.name != BLANK).then_some(id.name),
        judge: |it| (agree(it.old.sku, it.new.sku) && agree(it.old.barcode, it.new.barcode)).into(),
    },
];

pub struct Matcher<'m> {
    pub file: &'m mut StagedFile,
    pub pairings: &'m mut [Pairing],
    pub old: &'m OldItems,
    pub old_spill: &'m mut Spill,
}

impl Matcher<'_> {
    /// Pairs what it can of these old items, and gives the rest.
    pub fn pair(&mut self, among: Range<u32>) -> Result<Vec<u32>> {
        let mut unpaired: Vec<u32> = among.collect();
        let mut is_paired = vec![false; self.old.offsets.len()];
        for rule in &RULES {
            let parts = unpaired.len().div_ceil(ITEMS_AT_ONCE) as u64;
            for part in 0..parts {
                let key = |id: &Identity| (rule.key)(id).filter(|key| key % parts == part);
                for (old, new) in self.sole_holders(key, &unpaired) {
                    if self.are_one(rule, old, new)? {
                        self.pairings[new as usize].old = Some(old);
                        is_paired[old as usize] = true;
                    }
                }
            }
            unpaired.retain(|index| !is_paired[*index as usize]);
        }
        unpaired.shrink_to_fit();
        Ok(unpaired)
    }

    /// Each old item and unpaired product that have a key which nothing else has.
    fn sole_holders(
        &self,
        key: impl Fn(&Identity) -> Option<u64>,
        unpaired: &[u32],
    ) -> Vec<(u32, u32)> {
        const NONE: u32 = u32::MAX;
        const SEVERAL: u32 = u32::MAX - 1;
        let claim =
            |holder: &mut u32, index| *holder = if *holder == NONE { index } else { SEVERAL };
        let mut holders = HashMap::with_capacity(unpaired.len().min(ITEMS_AT_ONCE));
        for index in unpaired {
            if let Some(key) = key(&self.old.identities[*index as usize]) {
                claim(&mut holders.entry(key).or_insert((NONE, NONE)).0, *index);
            }
        }
        for (index, row) in self.unpaired_products() {
            if let Some(both) = key(&row.identity).and_then(|key| holders.get_mut(&key)) {
                claim(&mut both.1, index);
            }
        }
        holders.into_values().filter(|(old, new)| *old < SEVERAL && *new < SEVERAL).collect()
    }

    fn unpaired_products(&self) -> impl Iterator<Item = (u32, FileRow)> {
        let unpaired = (0..).zip(self.pairings.iter()).filter(|(_, it)| it.old.is_none());
        unpaired.filter_map(|(index, it)| Some((index, it.first_row(&self.file.rows)?)))
    }

    fn are_one(&mut self, rule: &Rule, old: u32, new: u32) -> Result<bool> {
        let (old, row) =
            (old as usize, self.file.rows[self.pairings[new as usize].rows.start as usize]);
        let candidates = Candidates {
            old: self.old.identities[old],
            new: row.identity,
            reach: self.old.reaches[old],
            is_partial: self.file.scope.request.kind != ImportKind::Stock,
        };
        // Stock that stays at other locations must be in the same unit as the file's.
        let keeps_stock = matches!(candidates.reach, Reach::Elsewhere | Reach::Partly);
        if keeps_stock && !candidates.is_partial && !agree(candidates.old.unit, candidates.new.unit)
        {
            let (old, new) =
                (self.old_spill.read(self.old.offsets[old])?, self.file.spill.read(row.offset)?);
            if super::kept::unit_ratio(&new, &old).is_none() {
                return Ok(false);
            }
        }
        Ok(match (rule.judge)(&candidates) {
            Verdict::Same => true,
            Verdict::Different => false,
            Verdict::SameIfNamedAlike => {
                let old = self.old_spill.read(self.old.offsets[old])?;
                keys::are_alike(old.title(), self.file.spill.read(row.offset)?.title())
            }
        })
    }

    /// The unpaired products that have the SKU, or else the name, of one of these old items.
    pub fn namesakes(&self, among: impl Iterator<Item = u32> + Clone) -> HashSet<u32> {
        let parts = self.unpaired_products().count().div_ceil(ITEMS_AT_ONCE) as u64;
        let is_partial = self.file.scope.request.kind != ImportKind::Stock;
        let key = |id: &Identity| if id.sku == BLANK && is_partial { id.name } else { id.sku };
        let mut found = HashSet::new();
        for part in 0..parts {
            let products =
                || self.unpaired_products().map(|(index, row)| (index, key(&row.identity)));
            let wanted =
                products().map(|(_, key)| key).filter(|key| *key != BLANK && key % parts == part);
            let mut is_taken: HashMap<_, _> = wanted.map(|key| (key, false)).collect();
            for old in among.clone().map(|index| &self.old.identities[index as usize]) {
                for key in [old.sku, old.name] {
                    is_taken.entry(key).and_modify(|is_taken| *is_taken = true);
                }
            }
            found.extend(
                products().filter(|(_, key)| is_taken.get(key) == Some(&true)).map(|it| it.0),
            );
        }
        found
    }
}
