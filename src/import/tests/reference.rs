//! Small files that importers commonly get wrong, all the way into a database.

use super::*;
use crate::inventory::ProductName;

#[tokio::test]
async fn skus_are_text() {
    for (content, skus, units) in [
        ("sku,qty\n0017,4\n17,9", ["0017", "17"], "13"),
        ("sku,qty\n90.750,1\n90.75,2", ["90.750", "90.75"], "3"),
        ("sku,qty\n0001E3,1\n7.67E+11,2", ["0001E3", "7.67E+11"], "3"),
    ] {
        assert_eq!(totals(&import(content).await.totals), (2, units.into()));
        let read: Vec<_> = read(content).rows.into_iter().filter_map(|row| row.sku).collect();
        assert_eq!(read, skus);
    }
}

#[tokio::test]
async fn a_sku_that_a_spreadsheet_rounded_gets_a_warning() {
    let warnings = import("sku,qty\n0001E3,1\n7.67E+11,2").await.warnings.join("\n");
    assert_says(&warnings, &["Line 3:", "spreadsheet", "7.67E+11"]);
    assert!(!warnings.contains("0001E3"));
}

#[tokio::test]
async fn quantities_are_read_in_their_columns_format() {
    for (content, expected) in [
        ("sku,qty\nA,\"1,000\"\nB,12.5", (2, "1012.5")),
        ("sku;qty\nA;2,3", (1, "2.3")),
        ("SKU,Stock\nA,'-3", (1, "-3")),
    ] {
        let report = import(content).await;
        assert_eq!(totals(&report.totals), (expected.0, expected.1.into()));
        assert!(!report.warnings.concat().contains("ambiguous"));
    }
}

#[tokio::test]
async fn variants_take_their_title_from_the_first_row() {
    let content = "Handle,Title,Option1 Value,Variant SKU,Variant Inventory Qty\n\
                   cap,Cap,S,,2\ncap,,M,,3\ncap,,,,";
    assert_eq!(totals(&import(content).await.totals), (2, "5".into()));
    assert_eq!(read(content).stock(), ["|Cap / S=2", "|Cap / M=3"]);
}

#[tokio::test]
async fn one_product_in_two_places_is_one_item() {
    let report = import("Name,Location,Qty\nTape,A,3\nTape,B,4").await;
    assert_eq!(totals(&report.totals), (1, "7".into()));
}

#[tokio::test]
async fn windows_text_and_a_byte_order_mark_are_read_as_written() {
    for content in
        [&b"sku,name,qty\nA,M\xfcnchen,2"[..], "\u{feff}sku,name,qty\nA,München,2".as_bytes()]
    {
        let shop = Shop::new().await;
        shop.import(content).await.unwrap();
        let next = shop.import("sku,name,qty\nB,Other,1").await.unwrap();
        let ProductName { sku, name, .. } = &next.archived_sample[0];
        assert_eq!((sku.as_deref(), name.as_str()), (Some("A"), "München"));
    }
}

#[tokio::test]
async fn products_that_share_a_sku_are_both_kept() {
    let report = import("SKU,Name,Stock\nX,Hat S,1\nX,Hat M,2").await;
    assert_eq!(totals(&report.totals), (2, "3".into()));
    assert_says(&report.warnings.concat(), &["Hat S", "Hat M"]);
}

#[tokio::test]
async fn a_file_without_names_is_imported_with_a_warning() {
    let report = import("Part,Quantity\n42,5").await;
    assert_eq!(totals(&report.totals), (1, "5".into()));
    assert_says(&report.warnings.concat(), &["no names"]);
}

#[tokio::test]
async fn the_same_file_twice_changes_nothing() {
    let (shop, content) = (Shop::new().await, "Name,Location,Qty\nTape,A,3\nTape,B,4\nGlue,A,1");
    shop.import(content).await.unwrap();
    let again = shop.import(content).await.unwrap();
    assert_eq!((again.added, again.changed, again.unchanged, again.archived), (0, 0, 2, 0));
    assert_eq!(totals(&shop.summary().await), (2, "8".into()));
}

#[tokio::test]
async fn committed_stock_is_valued_but_cannot_be_sold() {
    let content = "sku,on hand,committed,cost\nA,10,4,2.50";
    assert_eq!(import(content).await.totals.value[0].amount, 25.into());
    assert_eq!(read(content).rows[0].available, Some(6.into()));
    assert_eq!(read("sku,available,committed\nA,6,4").rows[0].on_hand, Some(10.into()));
}

#[tokio::test]
async fn a_blank_is_not_zero() {
    let summary = import("sku,qty\nA,\nB,0\nC,n/a\n").await.totals;
    assert_eq!((summary.untracked, summary.out_of_stock), (2, 1));
}
