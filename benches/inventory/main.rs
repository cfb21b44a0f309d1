//! Times imports and look-ups on generated catalogues: `cargo bench --bench inventory [ROWS…]`.
//! With the argument `sales`, it times imports of sales and questions about them instead.

mod catalogue;
mod sales;
mod service;

use std::cell::Cell;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use service::Service;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const MOVEMENTS: &str = "/api/inventory/movements";

/// A name, how many requests to time, and the query for a given product.
type Search = (&'static str, u64, fn(u64) -> String);

const SEARCHES: [Search; 10] = [
    ("SKU", 500, |product| format!("q={}", catalogue::sku(product))),
    ("barcode", 100, |product| format!("q={}", catalogue::barcode(product))),
    ("full name", 100, |product| format!("q={}", catalogue::name(product))),
    ("two common words", 100, |product| format!("q={}", catalogue::kind(product))),
    ("name with a typo", 100, |product| format!("q=x{}", catalogue::name(product))),
    ("list: out of stock", 10, |_| "status=out_of_stock".into()),
    ("list: below 5, least first", 10, |_| "below=5&sort=least".into()),
    ("list: by value", 10, |_| "sort=value".into()),
    ("list: at a location, most first", 10, |_| "location=Van&sort=most".into()),
    ("list: one word, low stock", 10, |_| "q=helmet&status=low_stock".into()),
];

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    #[expect(deprecated, reason = "reqwest needs a TLS provider even for plain HTTP")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let asked: Vec<u64> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    if std::env::args().any(|argument| argument == "sales") {
        return sales::run(if asked.is_empty() { vec![250_000, 1_000_000] } else { asked }).await;
    }
    let mut first_rate = None;
    for rows in if asked.is_empty() { vec![100_000, 1_000_000] } else { asked } {
        println!("\n{rows} rows");
        let folder = tempfile::tempdir()?;
        let rate = import("import", folder.path(), rows, 0).await?;
        println!("{:32}{:.2} x the first size's rate", "", rate / *first_rate.get_or_insert(rate));
        let service = Service::start(folder.path())?;
        time_requests(&service, rows).await?;
        import("import again, all changed", folder.path(), rows, 1).await?;
        move_during_import(&service, folder.path(), rows).await?;
    }
    Ok(())
}

/// Returns the rows a second.
async fn import(label: &str, folder: &Path, rows: u64, day: u64) -> Result<f64> {
    let file = folder.join("stock.csv");
    catalogue::write(&file, rows, day)?;
    let (took, peak) = service::import(folder, &file, "stock").await?;
    let rate = rows as f64 / took.as_secs_f64();
    let peak = peak.map_or("unknown".to_owned(), |peak| format!("{peak} MB"));
    println!("{label:32}{took:.1?}, {rate:.0} rows/s, peak memory {peak}");
    Ok(rate)
}

async fn time_requests(service: &Service, rows: u64) -> Result<()> {
    let mut floor = None;
    let mut time =
        async |label: &str, count: u64, request: &dyn Fn(u64) -> (String, Option<Value>)| {
            let mut times = Vec::new();
            for product in (0..count).map(|turn| turn * 104_729 % rows) {
                let (path, body) = request(product);
                let (reply, took) = service.send(&path, body).await?;
                if reply["total"] == 0 || reply.get("products").is_some_and(|count| count != rows) {
                    return Err(format!("{path} gave a wrong answer: {reply}").into());
                }
                times.push(took);
            }
            let median = report(label, &mut times);
            println!(", {:.1} x /healthz", median.div_duration_f64(*floor.get_or_insert(median)));
            Result::Ok(())
        };
    time("/healthz", 500, &|_| ("/healthz".into(), None)).await?;
    for (label, count, query) in SEARCHES {
        let path = |product| format!("/api/inventory/products?{}", query(product));
        time(label, count, &|product| (path(product), None)).await?;
    }
    time("totals", 100, &|_| ("/api/inventory/summary".into(), None)).await?;
    time("movement", 100, &|product| (MOVEMENTS.into(), Some(sale(product)))).await
}

/// Shows how long another process's writes wait while a file loads.
async fn move_during_import(service: &Service, folder: &Path, rows: u64) -> Result<()> {
    let is_done = Cell::new(false);
    let load = async {
        let loaded = import("a third time, with movements", folder, rows, 2).await;
        is_done.set(true);
        loaded
    };
    let sell = async {
        let mut times = Vec::new();
        while !is_done.get() {
            times.push(service.send(MOVEMENTS, Some(sale(times.len() as u64 % rows))).await?.1);
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Result::Ok(times)
    };
    let (loaded, times) = tokio::join!(load, sell);
    loaded?;
    report("movement during that import", &mut times?);
    println!();
    Ok(())
}

fn sale(product: u64) -> Value {
    json!({ "product": catalogue::sku(product), "kind": "sale", "quantity": "1" })
}

/// Returns the median.
fn report(label: &str, times: &mut [Duration]) -> Duration {
    times.sort();
    let at = |share: usize| times[(times.len() - 1) * share / 100];
    print!("{label:32}median {:.2?}, 95% {:.2?}, longest {:.2?}", at(50), at(95), at(100));
    at(50)
}
