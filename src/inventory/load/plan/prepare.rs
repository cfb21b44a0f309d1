//! Reads the stored items and pairs them with a file's products.

use std::collections::HashSet;

use sqlx::AnyConnection;

use super::Plan;
use crate::inventory::item::Item;
use crate::inventory::load::identity::{BLANK, Identity, SortKey, sort_key};
use crate::inventory::load::intake::StagedFile;
use crate::inventory::load::pairing::{Matcher, OldItems, Pairing, Reach};
use crate::inventory::load::spill::{Spill, SpillWriter};
use crate::inventory::load::{ImportKind, blocking, within};
use crate::inventory::store::imports::{self, Import};
use crate::inventory::store::items::{self, MOST_ITEMS, Position};
use crate::inventory::store::{archive, totals};
use crate::inventory::tally::Dimension;
use crate::inventory::{Inventory, Result};

const PRODUCTS_PER_LOOK_UP: usize = 1000;

impl Inventory {
    /// Everything is read as of one moment.
    pub(in crate::inventory::load) async fn plan(
        &self,
        mut file: StagedFile,
    ) -> Result<(Import, Plan)> {
        let mut tx = self.database.begin_read().await?;
        let live = imports::live(&mut tx).await?;
        file.scope.base = live.generation;
        let locations =
            totals::breakdown(&mut tx, live.generation, Dimension::Location, None).await?;
        file.scope.meet(if live.is_sample() { Vec::new() } else { locations })?;
        if file.scope.request.kind == ImportKind::Delivery {
            file.scope.delivered_before =
                imports::same_delivery(&mut tx, &file.scope.digest()).await?;
        }
        let mut base = Base { file, spill: SpillWriter::new()?, old: OldItems::default() };
        let (mut next, mut records) = (0, Vec::new());
        // A stock file drops the sample whole: none of it is archived or inherited.
        while !(live.is_sample() && base.file.scope.request.kind == ImportKind::Stock) {
            let read = items::records(&mut tx, live.generation, next);
            let add = blocking(move || base.add(records).map(|()| base));
            (records, base) = tokio::try_join!(read, add)?;
            next += records.len() as Position;
            if records.is_empty() {
                break;
            }
        }
        let mut paired = blocking(move || base.pair()).await?;
        if live.is_sample() && paired.pairings.iter().all(|pairing| pairing.old.is_none()) {
            paired.unpaired.clear();
        }
        if !archive::is_empty(&mut tx).await? {
            paired = paired.revive(&mut tx).await?;
        }
        drop(tx);
        Ok((live, blocking(move || paired.finish()).await?))
    }
}

/// The stored items, as they arrive.
struct Base {
    file: StagedFile,
    spill: SpillWriter,
    old: OldItems,
}

impl Base {
    fn add(&mut self, records: Vec<String>) -> Result<()> {
        for record in records {
            let item: Item = serde_json::from_str(&record)?;
            self.old.offsets.push(self.spill.write(&record)?);
            self.old.identities.push(Identity::of(&item, self.file.scope.matches_barcodes()));
            self.old.reaches.push(self.file.scope.reach(&item));
        }
        Ok(())
    }

    fn pair(mut self) -> Result<Paired> {
        let (pairings, live) = (Pairing::all(&mut self.file.rows), self.old.offsets.len() as u32);
        let Self { file, spill, old } = self;
        let mut paired =
            Paired { file, spill: spill.finish()?, old, pairings, live, unpaired: Vec::new() };
        paired.unpaired = paired.matcher().pair(0..live)?;
        Ok(paired)
    }
}

struct Paired {
    file: StagedFile,
    spill: Spill,
    old: OldItems,
    pairings: Vec<Pairing>,
    /// How many of the old items are the live generation's.
    live: u32,
    unpaired: Vec<u32>,
}

impl Paired {
    fn matcher(&mut self) -> Matcher<'_> {
        let Self { file, spill, old, pairings, .. } = self;
        Matcher { file, pairings, old, old_spill: spill }
    }

    /// Looks in the archive for the products that are still unpaired.
    async fn revive(self, db: &mut AnyConnection) -> Result<Self> {
        let Self { file, spill, old, pairings, live, unpaired } = self;
        let rows =
            pairings.iter().filter(|it| it.old.is_none()).filter_map(|it| it.first_row(&file.rows));
        let offsets: Vec<_> = rows.map(|row| row.offset).collect();
        let (mut base, mut seen) = (Base { file, spill: spill.reopen()?, old }, HashSet::new());
        for some in offsets.chunks(PRODUCTS_PER_LOOK_UP) {
            let products: Result<Vec<_>> =
                some.iter().map(|at| base.file.spill.read(*at)).collect();
            let mut records = archive::resembling(db, &products?).await?;
            records.retain(|record| seen.insert(super::super::identity::hash(record)));
            base.add(records)?;
        }
        blocking(move || {
            let Base { file, spill, old } = base;
            let fetched = live..old.offsets.len() as u32;
            let mut paired = Self { file, spill: spill.finish()?, old, pairings, live, unpaired };
            paired.matcher().pair(fetched).map(|_| paired)
        })
        .await
    }

    /// Puts the old items that the file does not list among its own, in the order of their SKUs.
    fn add_unlisted(&mut self, unlisted: &[u32]) -> Result<()> {
        if unlisted.is_empty() {
            return Ok(());
        }
        let mut all = Vec::with_capacity(self.pairings.len() + unlisted.len());
        for pairing in std::mem::take(&mut self.pairings) {
            // A count or a delivery may give only a name or a barcode, and the item keeps its SKU.
            let row = pairing.first_row(&self.file.rows);
            let key = match pairing.old.filter(|_| row.is_some_and(|it| it.identity.sku == BLANK)) {
                Some(old) => self.old_key(old)?,
                None => row.map(|row| row.order).unwrap_or_default(),
            };
            all.push((key, pairing));
        }
        for &old in unlisted {
            all.push((self.old_key(old)?, Pairing { rows: 0..0, old: Some(old) }));
        }
        all.sort_unstable_by_key(|(key, it)| (*key, it.rows.is_empty(), it.rows.start, it.old));
        self.pairings = all.into_iter().map(|(_, pairing)| pairing).collect();
        self.pairings.shrink_to_fit();
        Ok(())
    }

    fn old_key(&mut self, old: u32) -> Result<SortKey> {
        Ok(sort_key(&self.spill.read(self.old.offsets[old as usize])?))
    }

    fn finish(mut self) -> Result<Plan> {
        let reaches = self.old.reaches.clone();
        let is_stocked = |index: &u32| reaches[*index as usize] != Reach::Archived;
        let (staying, to_archive): (Vec<_>, Vec<_>) =
            self.unpaired.iter().partition(|it| is_stocked(it));
        self.add_unlisted(&staying)?;
        let namesakes = if self.file.scope.request.kind == ImportKind::Stock {
            let keeps_stock = |index: &u32| reaches[*index as usize] != Reach::Wholly;
            self.matcher().namesakes(staying.iter().copied().filter(keeps_stock))
        } else {
            let live = self.live;
            self.matcher().namesakes((0..live).filter(is_stocked))
        };
        let Self { file, spill, old: OldItems { offsets, identities, .. }, pairings, live, .. } =
            self;
        drop(identities);

        within(pairings.len(), MOST_ITEMS as usize - 1, "products")?;
        Ok(Plan {
            now_ms: file.scope.request.now().timestamp_millis(),
            file,
            old_spill: spill,
            old_offsets: offsets,
            live,
            pairings,
            namesakes,
            to_archive,
            positions: Vec::new(),
        })
    }
}
