//! The words that people put around a name, and the ways they say a size. All are in stemmed form.

use crate::inventory::keys;

const MOST_WORDS: usize = 40;

const BEFORE: [&str; 15] = [
    "the", "a", "an", "any", "all", "some", "our", "my", "product", "item", "sku", "id", "code",
    "barcode", "number",
];
const AFTER: [&str; 15] = [
    "supplier",
    "rep",
    "order",
    "in",
    "stock",
    "statu",
    "left",
    "available",
    "please",
    "pls",
    "unit",
    "piece",
    "pcs",
    "product",
    "item",
];
const BETWEEN: [&str; 8] = ["the", "in", "of", "for", "from", "by", "with", "size"];
/// Filler only before "of": a phone case is not a phone.
const PACKAGES: [&str; 23] = [
    "unit", "piece", "box", "pack", "packet", "bottle", "can", "tin", "jar", "case", "bag", "roll",
    "pair", "stock", "carton", "crate", "tub", "tray", "sack", "bunch", "slice", "loaf", "portion",
];
/// The same for what goods are weighed or measured in: "kilos of brie".
const MEASURES: [&str; 25] = [
    "kilo",
    "kilogram",
    "kilogramme",
    "kg",
    "kgs",
    "gram",
    "gramme",
    "g",
    "tonne",
    "ton",
    "pound",
    "lb",
    "lbs",
    "ounce",
    "oz",
    "litre",
    "liter",
    "ml",
    "pint",
    "gallon",
    "metre",
    "meter",
    "yard",
    "foot",
    "dozen",
];
const EVERYTHING: [&str; 9] = [
    "everything",
    "everywhere",
    "anything",
    "anywhere",
    "none",
    "null",
    "total",
    "inventory",
    "location",
];
const SIZES: [[&str; 2]; 4] = [["small", "s"], ["medium", "m"], ["med", "m"], ["large", "l"]];

pub fn is_filler(word: &str) -> bool {
    BEFORE.contains(&word) || AFTER.contains(&word) || BETWEEN.contains(&word)
}

fn is_amount(word: &str) -> bool {
    PACKAGES.contains(&word) || MEASURES.contains(&word)
}

/// Whether a filter only says that there is none, as "all products" does.
pub fn means_everything(text: &str) -> bool {
    keys::words(text).iter().all(|word| is_filler(word) || EVERYTHING.contains(&word.as_str()))
}

/// The word, and any other way to write the same size.
pub fn spellings(word: &str) -> Vec<&str> {
    let mut spellings = vec![word];
    for size in SIZES.iter().filter(|size| size.contains(&word)) {
        spellings.extend(size.iter().copied().filter(|other| *other != word));
    }
    spellings
}

/// The query's words: as typed, then without filler, then with "extra large" as "xl".
pub fn readings(query: &str) -> Vec<Vec<String>> {
    let mut typed = keys::words(query);
    typed.truncate(MOST_WORDS);
    let mut core: &[String] = &typed;
    loop {
        core = match core {
            [first, rest @ ..] if BEFORE.contains(&first.as_str()) => rest,
            [first, of, rest @ ..] if of == "of" && is_amount(first) => rest,
            [rest @ .., last] if AFTER.contains(&last.as_str()) => rest,
            _ => break,
        };
    }
    let bare: Vec<_> = core.iter().filter(|it| !BETWEEN.contains(&it.as_str())).cloned().collect();
    let joined = format!(" {} ", bare.join(" "));
    let short = joined.replace(" extra large ", " xl ").replace(" extra small ", " xs ");
    let short = short.split_whitespace().map(str::to_owned).collect();
    let mut readings = vec![typed.clone(), core.to_vec(), bare, short];
    readings.dedup();
    readings
}

/// "product #PRD002?" becomes "PRD002".
pub fn bare_code(query: &str) -> String {
    let is_padding =
        |token: &&str| token.len() > 1 && keys::words(token).iter().all(|it| is_filler(it));
    let tokens: Vec<_> = query.split_whitespace().filter(|token| !is_padding(token)).collect();
    tokens.join(" ").trim_matches(|c| "?!.,:;#\"'“”‘’()[]".contains(c)).to_owned()
}
