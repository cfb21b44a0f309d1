//! A generated stock file, the same on every run.

use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::Path;

const COLOURS: [&str; 8] =
    ["Black", "White", "Green", "Yellow", "Orange", "Purple", "Silver", "Brown"];
const THINGS: [&str; 12] = [
    "Helmet", "Bracket", "Kettle", "Lantern", "Blanket", "Hammer", "Notebook", "Speaker", "Basket",
    "Wallet", "Candle", "Ladder",
];
const SYLLABLES: [&str; 16] = [
    "ba", "cor", "del", "fi", "gan", "ho", "jun", "ka", "lem", "mo", "nar", "pe", "ros", "su",
    "tev", "vi",
];
const LOCATIONS: [&str; 3] = ["Shop", "Warehouse", "Van"];

/// A number that looks unrelated to the product's, and differs for each `salt`.
pub fn scatter(product: u64, salt: u64) -> u64 {
    let mixed = (product + (salt << 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
}

fn pick(words: &[&'static str], product: u64, salt: u64) -> &'static str {
    words[scatter(product, salt) as usize % words.len()]
}

pub fn sku(product: u64) -> String {
    format!("SKU-{product:07}")
}

pub fn barcode(product: u64) -> String {
    (4_000_000_000_000 + product * 7).to_string()
}

/// One of 65,536 made-up words.
pub fn brand(product: u64) -> String {
    (10..14).map(|salt| pick(&SYLLABLES, product, salt)).collect()
}

/// Words that one product in 96 has.
pub fn kind(product: u64) -> String {
    format!("{} {}", pick(&COLOURS, product, 1), pick(&THINGS, product, 2))
}

pub fn name(product: u64) -> String {
    format!("{} {} {product}", brand(product), kind(product))
}

/// One row a product, out of SKU order. Each `day` has other quantities.
pub fn write(path: &Path, rows: u64, day: u64) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(
        file,
        "SKU,Name,Barcode,Category,Supplier,Location,Quantity,Reorder Point,Cost,Price"
    )?;
    // A prime that divides no round number visits every product once.
    for product in (0..rows).map(|row| row * 7919 % rows) {
        let cents = 100 + scatter(product, 3) % 9900;
        let money = |cents: u64| format!("{}.{:02}", cents / 100, cents % 100);
        let cells = [
            sku(product),
            name(product),
            barcode(product),
            format!("Range {}", scatter(product, 4) % 40),
            format!("Supplier {}", scatter(product, 5) % 200),
            pick(&LOCATIONS, product, 6).to_owned(),
            (scatter(product, 20 + day) % 200).to_string(),
            "10".to_owned(),
            money(cents),
            money(cents * 2),
        ];
        writeln!(file, "{}", cells.join(","))?;
    }
    file.flush()
}
