//! What the words of a header say, where the header as a whole is not a known name.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::Field;
use crate::text::fold;

const BUILT_IN: &str = include_str!("../../../config/header-words.toml");
/// In characters. Anything longer is a sentence.
const LONGEST_HEADER: usize = 80;
const LONGEST_WORD: usize = 16;
const LONGEST_ENDING: usize = 4;
/// A shorter word must start its compound, so that "art" is not found in "start".
const SHORTEST_IN_A_COMPOUND: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    Stock,
    Quantity,
    Closing,
    Opening,
    Flow,
    Minimum,
    Value,
    Price,
    Cost,
    Buying,
    Selling,
    Code,
    Barcode,
    Name,
    Description,
    Product,
    Unit,
    Location,
    Category,
    Supplier,
    Lot,
    Date,
    Total,
    Other,
    Filler,
}

#[derive(Debug, Clone, Default)]
pub struct Phrase {
    cues: Vec<Cue>,
    pub has_unknown_words: bool,
}

impl Phrase {
    pub fn has(&self, cue: Cue) -> bool {
        self.cues.contains(&cue)
    }

    pub fn has_any(&self, cues: &[Cue]) -> bool {
        cues.iter().any(|cue| self.has(*cue))
    }

    /// Whether it has no cue but these and the fillers.
    pub fn has_only(&self, cues: &[Cue]) -> bool {
        self.cues.iter().all(|cue| *cue == Cue::Filler || cues.contains(cue))
    }

    /// Whether nothing in it speaks against its being the stock on hand.
    pub fn may_be_stock(&self) -> bool {
        use Cue::{Closing, Location, Product, Quantity, Stock, Total, Unit};
        self.has_only(&[Stock, Quantity, Closing, Product, Unit, Location, Total])
    }

    /// "Corner Shop" or "Leeds", but not "reserved" or "opening".
    pub fn may_be_place(&self) -> bool {
        self.has(Cue::Location) || self.has_unknown_words
    }

    /// How plainly it names the stock on hand. Zero where it does not.
    pub fn stock_rank(&self) -> u8 {
        let is_figure = self.has_any(&[Cue::Stock, Cue::Quantity]);
        let is_bare_closing = self.has(Cue::Closing) && !self.has_unknown_words;
        if !self.may_be_stock() || !(is_figure || is_bare_closing) {
            return 0;
        }
        let weights = [(Cue::Total, 1), (Cue::Stock, 2), (Cue::Closing, 4)];
        1 + weights.iter().filter(|(cue, _)| self.has(*cue)).map(|(_, weight)| weight).sum::<u8>()
    }

    /// Whether it names the worth of a row's whole stock.
    pub fn is_value(&self) -> bool {
        let is_each =
            self.has(Cue::Unit) || self.has_any(&[Cue::Price, Cue::Cost]) && !self.has(Cue::Total);
        self.has_any(&[Cue::Value, Cue::Price, Cue::Cost]) && !is_each
    }

    /// The field that it names, other than the quantity. Every word must be known.
    pub fn field(&self) -> Option<Field> {
        use Cue::{
            Barcode, Buying, Category, Closing, Code, Cost, Description, Location, Minimum, Name,
            Price, Product, Quantity, Selling, Stock, Supplier, Unit,
        };
        let rules: [(Field, &[Cue], &[Cue]); 12] = [
            (Field::Barcode, &[Barcode], &[Code, Product]),
            (Field::Cost, &[Cost], &[Price, Buying, Unit, Product, Closing]),
            (Field::Cost, &[Price, Buying], &[Unit, Product]),
            (Field::Price, &[Price], &[Selling, Unit, Product, Closing]),
            (Field::ReorderPoint, &[Minimum, Stock], &[Quantity]),
            (Field::Sku, &[Code, Product], &[Stock]),
            (Field::Name, &[Name], &[Product, Stock, Description]),
            (Field::Name, &[Description, Product], &[]),
            (Field::Unit, &[Unit], &[Name, Stock, Product]),
            (Field::Location, &[Location], &[Name, Stock]),
            (Field::Category, &[Category], &[Name, Product, Stock]),
            (Field::Supplier, &[Supplier], &[Name]),
        ];
        let fits = |(_, needed, allowed): &&(Field, &[Cue], &[Cue])| {
            needed.iter().all(|cue| self.has(*cue)) && self.has_only(&[*needed, *allowed].concat())
        };
        rules.iter().find(fits).map(|(field, ..)| *field).filter(|_| !self.has_unknown_words)
    }
}

/// `config/header-words.toml`.
#[derive(Debug, Default)]
pub struct HeaderWords {
    /// Each word's cue, and whether it may take an ending.
    words: HashMap<String, (Cue, bool)>,
}

impl HeaderWords {
    pub fn built_in() -> Result<Self, toml::de::Error> {
        let lists: BTreeMap<Cue, String> = toml::from_str(BUILT_IN)?;
        let mut words = HashMap::new();
        for (cue, list) in lists {
            for word in list.split(',') {
                words
                    .entry(letters(word).0.into_iter().collect())
                    .or_insert((cue, word.ends_with('*')));
            }
        }
        Ok(Self { words })
    }

    /// Splits a header into known words. The best split leaves the fewest letters unknown, and then
    /// has the fewest words.
    pub fn read(&self, header: &str) -> Phrase {
        let (letters, breaks) = letters(header);
        if letters.len() > LONGEST_HEADER {
            return Phrase { cues: Vec::new(), has_unknown_words: true };
        }
        // From each position to the end: how many letters are unknown, and the cues of the words.
        let mut best: Vec<Option<(usize, Vec<Cue>)>> = vec![None; letters.len() + 1];
        best[letters.len()] = Some((0, Vec::new()));
        for start in (0..letters.len()).rev() {
            let next_break =
                |from: usize| (from..=letters.len()).find(|at| breaks[*at]).unwrap_or(from);
            let skipped = next_break(start + 1);
            let mut options = Vec::from_iter(breaks[start].then_some((skipped, None)));
            for end in start + 1..=letters.len().min(start + LONGEST_WORD) {
                let word: String = letters[start..end].iter().collect();
                let Some(&(cue, is_open)) = self.words.get(&word) else { continue };
                let (stop, is_long) = (next_break(end), end - start >= SHORTEST_IN_A_COMPOUND);
                let is_plural = end - start > 2 && matches!(letters[end..stop], ['s'] | ['e', 's']);
                let takes_ending =
                    stop == end || is_plural || is_open && stop - end <= LONGEST_ENDING;
                options.extend(
                    (is_long || breaks[start])
                        .then_some((stop, Some(cue)))
                        .filter(|_| takes_ending),
                );
                let can_lead = is_long || breaks[start] && end - start > 2;
                options.extend(can_lead.then_some((end, Some(cue))));
            }
            let reading = |(end, cue): (usize, Option<Cue>)| {
                let (unknown, rest) = best[end].as_ref()?;
                let more = if cue.is_none() { end - start } else { 0 };
                Some((
                    unknown + more,
                    cue.into_iter().chain(rest.iter().copied()).collect::<Vec<_>>(),
                ))
            };
            best[start] = options
                .into_iter()
                .filter_map(reading)
                .min_by_key(|(unknown, cues)| (*unknown, cues.len()));
        }
        let (unknown, cues) = best.swap_remove(0).unwrap_or((1, Vec::new()));
        Phrase { cues, has_unknown_words: unknown > 0 }
    }
}

/// A header's letters, and for each position whether a word can start or end there.
fn letters(header: &str) -> (Vec<char>, Vec<bool>) {
    let mut spaced = String::new();
    for c in header.chars().take(2 * LONGEST_HEADER) {
        let is_camel_case = c.is_uppercase() && spaced.ends_with(char::is_lowercase);
        spaced.extend(is_camel_case.then_some(' ').into_iter().chain([c]));
    }
    // Thai, Chinese, Japanese and Korean do not set their words apart.
    let is_unspaced = |c: char| matches!(c, '\u{e00}'..='\u{11ff}' | '\u{3000}'..='\u{d7ff}');
    let (mut letters, mut breaks, mut is_break) = (Vec::<char>::new(), Vec::new(), true);
    for c in fold(&spaced).chars().map(|c| if c == 'ı' { 'i' } else { c }) {
        if !c.is_alphanumeric() && c != '%' {
            is_break = true;
            continue;
        }
        let is_new_run = letters.last().is_some_and(|last| last.is_numeric() != c.is_numeric());
        breaks.push(is_break || is_new_run || is_unspaced(c));
        letters.push(c);
        is_break = is_unspaced(c);
    }
    breaks.push(true);
    (letters, breaks)
}
