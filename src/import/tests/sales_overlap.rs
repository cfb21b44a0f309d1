//! Each sale counts once, however files repeat or overlap.

use super::sales::{DAILY, as_sales};
use super::*;
use crate::inventory::AlertKind;

const RECEIPTS: &str = "Date,Receipt,SKU,Item,Qty,Net Sales,Status\n";
const TIMED: &str = "Date,Time,SKU,Qty,Net Sales\n";

/// The new, the replacing and the repeated lines.
fn counts(report: &ImportReport) -> [u64; 3] {
    [report.outcome.added, report.outcome.changed, report.outcome.unchanged]
}

fn alerts(report: &ImportReport) -> Vec<AlertKind> {
    report.outcome.alerts.iter().map(|alert| alert.kind).collect()
}

#[tokio::test]
async fn twin_lines_both_count_and_a_repeated_file_does_not() {
    for (header, line) in [
        (DAILY, "2025-03-01,A,Tea,1,2\n"),
        (RECEIPTS, "2025-03-01,7,A,Tea,1,2,paid\n"),
        (TIMED, "2025-03-01,09:30,A,1,2\n"),
    ] {
        let (shop, twins) = (Shop::grocer().await, line.repeat(2));
        assert_eq!(counts(&shop.till(header, &twins).await), [2, 0, 0]);
        assert_eq!(counts(&shop.till(header, &twins).await), [0, 0, 2]);
        let longer = format!("{}{twins}", line.replace("03-01", "03-02"));
        let report = shop.till(header, &longer).await;
        assert_eq!((counts(&report), alerts(&report)), ([1, 0, 2], vec![]));
        assert_eq!(shop.sold().await, "3 Tea for 6 = 6");
    }
}

#[tokio::test]
async fn a_newer_total_for_the_day_stands_until_it_is_undone() {
    let shop = Shop::grocer().await;
    shop.till(DAILY, "2025-03-01,A,Tea,2,4\n2025-03-01,C,Jam,1,3").await;
    let report = shop.till(DAILY, "2025-03-01,A,Tea,5,10").await;
    assert_eq!(alerts(&report), [AlertKind::SalesReplaced]);
    assert_eq!(shop.sold().await, "5 Tea for 10, 1 Jam for 3 = 13");
    shop.importer.inventory.undo(&report.outcome.id.unwrap()).await.unwrap();
    assert_eq!(shop.sold().await, "2 Tea for 4, 1 Jam for 3 = 7");
}

#[tokio::test]
async fn a_receipt_may_be_corrected_refunded_or_cancelled_later() {
    let shop = Shop::grocer().await;
    for (line, sold) in [
        ("7,A,Tea,2,,paid", "2 Tea for  = 0"),
        ("7,A,Tea,2,4,paid", "2 Tea for 4 = 4"),
        ("7,A,Tea,2,,paid", "2 Tea for 4 = 4"),
        ("7,A,Tea,3,5,paid", "3 Tea for 5 = 5"),
        ("8,A,Tea,3,6,paid", "6 Tea for 11 = 11"),
        ("8,A,Tea,-1,-2,paid", "5 Tea for 9 = 9"),
        ("7,A,Tea,3,0,cancelled", "2 Tea for 4 = 4"),
        ("7,A,Tea,3,0,cancelled", "2 Tea for 4 = 4"),
    ] {
        shop.till(RECEIPTS, &format!("2025-03-01,{line}")).await;
        assert_eq!(shop.sold().await, sold, "{line}");
    }
}

#[tokio::test]
async fn a_receipt_is_the_same_after_a_spreadsheet_has_taken_it_for_a_number() {
    let shop = Shop::grocer().await;
    for receipt in ["001000", "1000", "1000.0", "\"1,000\"", "1.000", "1 000", "1E+3"] {
        shop.till(RECEIPTS, &format!("2025-03-01,{receipt},A,Tea,1,2,paid")).await;
        assert_eq!(shop.sold().await, "1 Tea for 2 = 2", "{receipt}");
    }
}

#[tokio::test]
async fn a_time_is_the_same_however_it_is_written_and_evening_is_not_morning() {
    let shop = Shop::grocer().await;
    for (time, new) in [("09:30:15", 1), ("9:30 AM", 0), ("21:30", 1), ("9:30:15 p.m.", 0)] {
        let report = shop.till(TIMED, &format!("2025-03-01,{time},A,1,2")).await;
        assert_eq!(report.outcome.added, new, "{time}");
    }
}

#[tokio::test]
async fn lines_count_once_although_the_stock_has_since_gained_renamed_or_lost_their_product() {
    for (header, start) in [(DAILY, "2025-03-01,"), (RECEIPTS, "2025-03-01,7,")] {
        let shop = Shop::grocer().await;
        let end = if header == DAILY { "" } else { ",paid" };
        let lines =
            ["C,Jam,3,9", ",Brie,500 g,10", "D,Figs,2,4"].map(|it| format!("{start}{it}{end}"));
        shop.till(header, &lines.join("\n")).await;
        assert_eq!(shop.sold().await, "3 Jam for 9, 0.5 Brie for 10 = 23");
        for figs in [1, 2] {
            let stock = format!("SKU,Name,Qty,Unit\nB,Soft Cheese,5,kg\nD,Figs,{figs},each\n");
            shop.import(stock).await.unwrap();
            shop.till(header, &lines.join("\n")).await;
            assert_eq!(shop.sold().await, "3 Jam for 9, 2 Figs for 4, 0.5 Soft Cheese for 10 = 23");
        }
    }
}

#[tokio::test]
async fn products_that_share_a_sku_do_not_replace_each_others_sales() {
    let shop = Shop::grocer().await;
    let lines = "2025-03-01,H,Hat S,3,30\n2025-03-01,H,Hat M,2,20\n2025-03-01,H,Hat L,1,10";
    shop.till(DAILY, lines).await;
    shop.import("SKU,Name,Qty\nH,Hat S,1\nH,Hat M,1\n").await.unwrap();
    for _ in 0..2 {
        shop.till(DAILY, lines).await;
        assert_eq!(shop.sold().await, "3 Hat S for 30, 2 Hat M for 20 = 60");
    }
}

#[tokio::test]
async fn another_report_of_the_same_sales_counts_once_and_another_tills_are_added() {
    let shop = Shop::grocer().await;
    let file = "Date,Ref,SKU,Qty,Net Sales\n2025-03-01,7,A,2,4\n";
    shop.import_with(file, as_sales()).await.unwrap();
    let map = vec!["receipt=Ref".parse().unwrap()];
    let report = shop.import_with(file, ImportOptions { map, ..as_sales() }).await.unwrap();
    assert_says(&report.outcome.warnings.join("\n"), &["counted once", "--again"]);
    assert_eq!(shop.sold().await, "2 Tea for 4 = 4");

    let stall = ImportOptions { location: Some("Stall".into()), again: true, ..as_sales() };
    let report = shop.import_with(file, stall.clone()).await.unwrap();
    assert_eq!(alerts(&report), [AlertKind::CountedTwice]);
    shop.import_with(file, stall).await.unwrap();
    assert_eq!(shop.sold().await, "4 Tea for 8 = 8");
}
