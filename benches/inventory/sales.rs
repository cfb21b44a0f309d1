//! A year of a till's lines: importing them, and asking about them.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use chrono::{Days, NaiveDate};

use crate::service::{self, Service};
use crate::{Result, catalogue, report};

const PRODUCTS: u64 = 10_000;

const QUESTIONS: [(&str, &str); 5] = [
    ("best sellers, the year", "sales?limit=10"),
    ("best sellers, a month", "sales?from=2025-12-01&to=2025-12-31&limit=10"),
    ("all products' sales, the year", "sales"),
    ("one product's days of cover", "products?q=SKU-0000001"),
    ("draft orders", "orders/draft"),
];

pub async fn run(sizes: Vec<u64>) -> Result<()> {
    let mut first = None;
    for lines in sizes {
        println!("\n{lines} sales lines, of {PRODUCTS} products");
        let folder = tempfile::tempdir()?;
        let [stock, till] = ["stock.csv", "till.csv"].map(|name| folder.path().join(name));
        catalogue::write(&stock, PRODUCTS, 0)?;
        service::import(folder.path(), &stock, "stock").await?;
        let units = write(&till, lines)?;
        for label in ["import", "the same file again"] {
            let (took, peak) = service::import(folder.path(), &till, "sales").await?;
            let peak = peak.map_or("unknown".to_owned(), |peak| format!("{peak} MB"));
            let ratio = took.div_duration_f64(*first.get_or_insert(took));
            println!("{label:32}{took:.1?}, {ratio:.2} x the first import, peak memory {peak}");
        }
        ask(&Service::start(folder.path())?, units).await?;
    }
    Ok(())
}

async fn ask(service: &Service, units: u64) -> Result<()> {
    let (all, _) = service.send("/api/inventory/sales", None).await?;
    let items = all["items"].as_array().into_iter().flatten();
    let counted: u64 = items.filter_map(|it| it["quantity"].as_str()?.parse::<u64>().ok()).sum();
    if counted != units {
        return Err(format!("{units} units were sold, but {counted} were counted").into());
    }
    for (label, path) in QUESTIONS {
        let mut times = Vec::new();
        for _ in 0..20 {
            times.push(service.send(&format!("/api/inventory/{path}"), None).await?.1);
        }
        report(label, &mut times);
        println!();
    }
    Ok(())
}

/// Three lines to a receipt, and any product as likely as another. Returns the units sold.
fn write(path: &Path, lines: u64) -> Result<u64> {
    let (mut file, mut units) = (BufWriter::new(File::create(path)?), 0);
    let new_year: NaiveDate = "2025-01-01".parse()?;
    writeln!(file, "Date,Receipt,SKU,Item,Qty,Net Sales")?;
    for line in 0..lines {
        let day = new_year + Days::new(line * 365 / lines);
        let product = catalogue::scatter(line, 30) % PRODUCTS;
        let quantity = 1 + catalogue::scatter(line, 31) % 3;
        let (sku, name) = (catalogue::sku(product), catalogue::name(product));
        writeln!(file, "{day},{},{sku},{name},{quantity},{}.50", line / 3, quantity * 4)?;
        units += quantity;
    }
    file.flush()?;
    Ok(units)
}
