//! The search index: which items have a word, a barcode or an id.
//!
//! Terms are hashed into buckets. A bucket's row holds lines of a term, a tab and the gaps between
//! its hits. Negative buckets list the words of each length, for finding what a typo meant.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;
use std::sync::Arc;

use sqlx::{AnyConnection, AssertSqlSafe};

use super::items::Position;
use super::rows::Cell::{Integer, Text};
use super::{Rows, number_list};
use crate::inventory::item::Item;
use crate::inventory::{Result, keys};

pub const TABLE: &str = "stock_terms";
const BUCKETS: u32 = 2048;
const MOST_COUNTED_WORDS: usize = 15;
/// Past this many, a word may be listed twice rather than take more memory.
const MOST_REMEMBERED_WORDS: usize = 200_000;
/// Roughly the memory that the index may take before a segment is written.
const SEGMENT_BYTES: usize = 8 << 20;
const MOST_REMEMBERED_GROUPS: usize = 2000;
const BYTES_PER_WORD: usize = 100;
/// Values that mean "no", so that "Vegan: no" is not found by "vegan".
const WORDS_FOR_NO: [&str; 8] = ["no", "n", "false", "0", "none", "nein", "non", "нет"];

#[derive(Debug, Clone, Copy)]
pub enum Term<'a> {
    NameWord(&'a str),
    /// A word of the category or the supplier.
    GroupWord(&'a str),
    /// A word of an attribute's name or value.
    AttributeWord(&'a str),
    /// A word in the name of an archived item.
    FormerWord(&'a str),
    /// A barcode, or the source system's id.
    Code(&'a str),
    Id(&'a str),
}

impl Term<'_> {
    fn key(self) -> String {
        match self {
            Self::NameWord(word) => word.to_owned(),
            Self::GroupWord(word) => ["&", word].concat(),
            Self::AttributeWord(word) => ["@", word].concat(),
            Self::FormerWord(word) => ["~", word].concat(),
            Self::Code(code) => ["=", &keys::barcode(code)].concat(),
            Self::Id(id) => ["#", id].concat(),
        }
    }
}

/// An item's position with the length of its name, which shows a full match without reading it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit(u32);

impl Hit {
    fn new(position: Position, words: usize) -> Self {
        Self(position << 4 | words.min(MOST_COUNTED_WORDS) as u32)
    }

    pub fn position(self) -> Position {
        self.0 >> 4
    }

    pub fn has_word_count(self, words: usize) -> bool {
        self == Self::new(self.position(), words)
    }
}

/// FNV-1a, because the standard hasher may change between releases and this one is stored.
fn bucket(key: &str) -> i64 {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    let hash = key.bytes().fold(2_166_136_261, step);
    i64::from((hash ^ hash >> 16) % BUCKETS)
}

/// Indexes items, given in the order of their positions, a segment at a time.
#[derive(Debug, Default)]
pub struct TermWriter {
    words: HashMap<String, Vec<Hit>>,
    /// The entries of each bucket.
    buckets: Vec<String>,
    /// The negative buckets.
    spellings: BTreeMap<i64, String>,
    /// The keys of categories and suppliers, which many items share.
    group_keys: HashMap<String, Arc<[String]>>,
    listed: HashSet<String>,
    bytes: usize,
}

impl TermWriter {
    pub fn add(&mut self, position: Position, item: &Item) {
        let name = item.name.as_deref().map(keys::words).unwrap_or_default();
        let hit = Hit::new(position, name.len());
        // Codes are nearly always unique, so nothing is gained by gathering their hits.
        let id = item.public_id();
        let codes = item.barcodes.iter().chain(&item.source_id).map(|code| Term::Code(code));
        for term in codes.chain([Term::Id(&id)]) {
            self.write(&term.key(), &[hit]);
        }
        if item.is_archived() {
            name.iter().for_each(|word| self.gather(&Term::FormerWord(word).key(), hit));
            return;
        }
        name.iter().for_each(|word| self.gather(word, hit));
        for group in item.category.iter().chain(&item.supplier) {
            self.keys_of_group(group).iter().for_each(|key| self.gather(key, hit));
        }
        for word in item.attributes.iter().flat_map(|(name, value)| attribute_words(name, value)) {
            self.gather(&Term::AttributeWord(&word).key(), hit);
        }
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= SEGMENT_BYTES
    }

    fn keys_of_group(&mut self, group: &str) -> Arc<[String]> {
        if let Some(known) = self.group_keys.get(group) {
            return known.clone();
        }
        let keys: Arc<[_]> =
            keys::words(group).iter().map(|it| Term::GroupWord(it).key()).collect();
        if self.group_keys.len() < MOST_REMEMBERED_GROUPS {
            self.group_keys.insert(group.to_owned(), keys.clone());
        }
        keys
    }

    fn gather(&mut self, key: &str, hit: Hit) {
        match self.words.get_mut(key) {
            Some(hits) if hits.last() == Some(&hit) => {}
            Some(hits) => {
                self.bytes += size_of::<Hit>();
                hits.push(hit);
            }
            None => {
                self.bytes += BYTES_PER_WORD;
                self.words.insert(key.to_owned(), vec![hit]);
            }
        }
    }

    fn write(&mut self, key: &str, hits: &[Hit]) {
        self.buckets.resize_with(BUCKETS as usize, String::new);
        let entries = &mut self.buckets[bucket(key) as usize];
        self.bytes += key.len() + 10;
        entries.push_str(key);
        entries.push('\t');
        let mut last = 0;
        for Hit(hit) in hits {
            let _ = write!(entries, "{} ", hit - last);
            last = *hit;
        }
        entries.push('\n');
    }

    fn list_spelling(&mut self, word: &str) {
        if word.chars().all(char::is_alphabetic) && !self.listed.contains(word) {
            let entries = self.spellings.entry(-(word.chars().count() as i64)).or_default();
            entries.extend([word, "\n"]);
            if self.listed.len() < MOST_REMEMBERED_WORDS {
                self.listed.insert(word.to_owned());
            }
        }
    }

    /// Everything added since the last segment.
    pub fn segment(&mut self, generation: i64, segment: i64) -> Rows {
        for (key, hits) in std::mem::take(&mut self.words) {
            self.write(&key, &hits);
            self.list_spelling(key.trim_start_matches('&'));
        }
        self.bytes = 0;
        let mut rows = Rows::new(TABLE);
        let filled = (0..).zip(std::mem::take(&mut self.buckets)).filter(|(_, it)| !it.is_empty());
        for (bucket, entries) in std::mem::take(&mut self.spellings).into_iter().chain(filled) {
            rows.push([Integer(generation), Integer(bucket), Integer(segment), Text(entries)]);
        }
        rows
    }
}

/// What finds an attribute. Bare figures and web addresses would only swell the index.
pub fn attribute_words(name: &str, value: &str) -> Vec<String> {
    let is_denial = WORDS_FOR_NO.iter().any(|denial| value.eq_ignore_ascii_case(denial));
    if is_denial || value.contains("://") || !value.contains(char::is_alphabetic) {
        return Vec::new();
    }
    [keys::words(name), keys::words(value)].concat()
}

/// For each set of terms, the items that have any of them, in order.
pub async fn hits(
    db: &mut AnyConnection,
    generation: i64,
    sets: &[Vec<Term<'_>>],
) -> Result<Vec<Vec<Hit>>> {
    let mut wanted: HashMap<i64, Vec<(String, usize)>> = HashMap::new();
    for (set, terms) in sets.iter().enumerate() {
        for key in terms.iter().map(|term| term.key()) {
            wanted.entry(bucket(&key)).or_default().push((key + "\t", set));
        }
    }
    let mut found = vec![Vec::new(); sets.len()];
    if wanted.is_empty() {
        return Ok(found);
    }
    let buckets = number_list(wanted.keys().copied());
    let select = format!(
        "SELECT bucket, entries FROM stock_terms \
         WHERE generation = $1 AND bucket IN ({buckets}) ORDER BY bucket, segment"
    );
    let query = sqlx::query_as(AssertSqlSafe(select)).persistent(false).bind(generation);
    let rows: Vec<(i64, String)> = query.fetch_all(db).await?;
    for (bucket, entries) in &rows {
        for (start, set) in wanted.get(bucket).into_iter().flatten() {
            let lines = entries.lines().filter_map(|line| line.strip_prefix(start.as_str()));
            lines.for_each(|gaps| read_hits(gaps, &mut found[*set]));
        }
    }
    for hits in &mut found {
        // The stable sort merges runs that are already in order.
        hits.sort();
        hits.dedup();
    }
    Ok(found)
}

fn read_hits(gaps: &str, hits: &mut Vec<Hit>) {
    let (mut last, mut gap) = (0_u32, 0_u32);
    for byte in gaps.bytes() {
        if byte == b' ' {
            last += std::mem::take(&mut gap);
            hits.push(Hit(last));
        } else {
            gap = gap * 10 + u32::from(byte & 0xf);
        }
    }
}

/// The words in use that have at least so many letters, in lists of one to a line.
pub async fn spellings(
    db: &mut AnyConnection,
    generation: i64,
    shortest: usize,
) -> Result<Vec<String>> {
    let select = "SELECT entries FROM stock_terms WHERE generation = $1 AND bucket <= $2";
    let query = sqlx::query_scalar(select).bind(generation).bind(-(shortest.max(1) as i64));
    Ok(query.fetch_all(db).await?)
}
