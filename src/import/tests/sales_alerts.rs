use serde_json::json;

use super::sales::{DAILY, as_sales};
use super::*;
use crate::inventory::AlertKind;

pub fn kinds(report: &ImportReport) -> Vec<AlertKind> {
    report.outcome.alerts.iter().map(|alert| alert.kind).collect()
}

fn asking(options: ImportOptions) -> ImportOptions {
    ImportOptions { consent: Consent::NoAlerts, ..options }
}

fn deducting() -> ImportOptions {
    ImportOptions { deduct: true, ..as_sales() }
}

fn as_count() -> ImportOptions {
    ImportOptions { kind: ImportKind::Count, ..ImportOptions::default() }
}

#[tokio::test]
async fn sales_from_before_a_count_are_not_deducted_unasked() {
    let (shop, file) = (Shop::grocer().await, format!("{DAILY}2025-03-23,A,Tea,8,16\n"));
    let dry =
        shop.import_with(&file, ImportOptions { dry_run: true, ..deducting() }).await.unwrap();
    assert_eq!(kinds(&dry), []);
    shop.sell("count", "32").await;
    let stale = ImportOptions { consent: Consent::Checked(dry.outcome.check), ..deducting() };
    assert_says(
        &shop.import_with(&file, stale).await.unwrap_err().to_string(),
        &["Check it again"],
    );
    shop.import_with("SKU,Counted\nC,7\n", as_count()).await.unwrap();
    for (line, alerts, sku, left) in [
        ("2025-03-23,A,Tea,8,16", vec![AlertKind::CountedTwice], "A", "32"),
        ("2025-03-23,C,Jam,2,6", vec![AlertKind::CountedTwice], "C", "7"),
        ("2025-03-23,B,Brie,1,20", vec![], "B", "4"),
    ] {
        let report = shop.import_with(&format!("{DAILY}{line}\n"), asking(deducting())).await;
        assert_eq!(kinds(&report.unwrap()), alerts, "{line}");
        assert_eq!(shop.item(sku).await["onHand"], left);
    }
}

#[tokio::test]
async fn a_count_dated_before_a_sale_is_asked_about() {
    let shop = Shop::grocer().await;
    shop.sell("sale", "10").await;
    for (day, alerts, left) in
        [("2025-03-28", vec![AlertKind::NewerMovements], "30"), ("2025-03-31", vec![], "38")]
    {
        let file = format!("SKU,Name,Counted,Date\nA,Tea,38,{day}\n");
        assert_eq!(kinds(&shop.import_with(&file, asking(as_count())).await.unwrap()), alerts);
        assert_eq!(shop.item("A").await["onHand"], left);
    }
}

#[tokio::test]
async fn unpaid_lines_are_left_out_and_unknown_types_asked_about() {
    let shop = Shop::grocer().await;
    let lines =
        "2025-03-20,A,2,4,Completed\n2025-03-20,C,9,27,Pending payment\n2025-03-21,A,50,100,Draft";
    assert_eq!(kinds(&shop.till("Date,SKU,Qty,Sales,Status\n", lines).await), []);
    let file = "Date,Type,SKU,Qty,Sales\n2025-03-22,Sale,A,2,4\n2025-03-22,Purchase,C,100,30\n\
        2025-03-22,Waste,C,5,2\n2025-03-23,Waste,C,1,1\n";
    let report = shop.import_with(file, asking(as_sales())).await.unwrap();
    assert_eq!(kinds(&report), [AlertKind::UnknownStatus]);
    assert_says(&report.outcome.warnings[0], &[": \"Purchase\" on 1 line, \"Waste\" on 2 lines."]);
    assert_eq!(shop.sold().await, "2 Tea for 4 = 4");
}

#[tokio::test]
async fn the_total_of_a_file_of_sales_is_compared_with_its_lines() {
    let shop = Shop::grocer().await;
    let lines = "Date,SKU,Item,Qty,Net Sales,Status\n2025-03-20,A,Tea,6,12,Paid\n\
        2025-03-20,C,Jam,1,3,Refund\n2025-03-20,C,Jam,2,6,Void\n";
    for (total, differs) in [
        ("5,9", None),
        ("9,21", None),
        ("11,9", Some("11 as the total of \"Qty\", but the rows that were read add up to 5.")),
        (
            "5,30",
            Some("30 as the total of \"Net Sales\", but the rows that were read add up to 9."),
        ),
    ] {
        let options = ImportOptions { dry_run: true, ..as_sales() };
        let report =
            shop.import_with(&format!("{lines},,Total,{total},\n"), options).await.unwrap();
        assert_eq!(kinds(&report), Vec::from_iter(differs.map(|_| AlertKind::TotalDiffers)));
        assert_says(&report.outcome.warnings.concat(), differs.as_slice());
        assert_eq!(report.reconciliation.unwrap().matches, differs.is_none());
    }
}

#[tokio::test]
async fn recorded_sales_set_the_pace_only_once_they_span_a_week() {
    let shop = Shop::grocer().await;
    shop.till(DAILY, "2025-01-01,A,Tea,10,20\n2025-01-02,A,Tea,10,20").await;
    for (day, per_day) in [("2025-03-25", 10), ("2025-03-30", 10), ("2025-03-31", 3)] {
        let settings = StockSettings { today: day.parse().ok(), ..StockSettings::default() };
        let inventory = Inventory::open(shop._database.database.clone(), settings).await.unwrap();
        let sale = serde_json::from_value(json!({"product": "A", "kind": "sale", "quantity": "7"}));
        inventory.record(sale.unwrap(), None).await.unwrap();
        assert_eq!(shop.item("A").await["soldPerDay"], per_day.to_string(), "{day}");
    }
}

#[tokio::test]
async fn deducting_sales_that_are_counted_already_says_that_nothing_came_off() {
    let (shop, file) = (Shop::grocer().await, format!("{DAILY}2025-03-23,A,Tea,8,16\n"));
    let id = shop.import_with(&file, as_sales()).await.unwrap().outcome.id.unwrap();
    let warnings = shop.import_with(&file, deducting()).await.unwrap().outcome.warnings;
    assert_says(&warnings.concat(), &["takes nothing off the stock", "undo that first"]);
    assert_eq!(shop.item("A").await["onHand"], "40");
    shop.importer.inventory.undo(&id).await.unwrap();
    assert!(shop.import_with(&file, deducting()).await.unwrap().outcome.warnings.is_empty());
    assert_eq!(shop.item("A").await["onHand"], "32");
}
