//! Going through the products, for the questions that no index answers.

use sqlx::AnyConnection;

use super::Result;
use super::item::Item;
use super::store::items::{self, Position};

const READ_AT_ONCE: usize = 200;

/// Visits the items at these positions, or all of a generation's, in the order of their SKUs. "All"
/// includes the items that the generation's own import archived.
pub async fn each(
    db: &mut AnyConnection,
    generation: i64,
    among: Option<&[Position]>,
    mut visit: impl FnMut(Item),
) -> Result<()> {
    if let Some(positions) = among {
        for few in positions.chunks(READ_AT_ONCE) {
            items::at(db, generation, few).await?.into_iter().for_each(|found| visit(found.item));
        }
        return Ok(());
    }
    let mut next = 0;
    loop {
        let records = items::records(db, generation, next).await?;
        if records.is_empty() {
            return Ok(());
        }
        next += records.len() as Position;
        for record in records {
            visit(serde_json::from_str(&record)?);
        }
    }
}

/// The first few of any number of entries, by a key. Of equal ones, the earlier comes first.
pub struct Top<K, T> {
    limit: usize,
    /// Boxed, since each insertion moves the entries after it.
    entries: Vec<(K, Box<T>)>,
    pub total: u64,
}

impl<K: Ord, T> Top<K, T> {
    pub fn new(limit: usize) -> Self {
        Self { limit, entries: Vec::new(), total: 0 }
    }

    pub fn add(&mut self, key: K, entry: T) {
        self.total += 1;
        let at = self.entries.partition_point(|(other, _)| *other <= key);
        if at < self.limit {
            self.entries.insert(at, (key, Box::new(entry)));
            self.entries.truncate(self.limit);
        }
    }

    pub fn first(&self) -> impl Iterator<Item = &T> + Clone {
        self.entries.iter().map(|(_, entry)| &**entry)
    }
}
