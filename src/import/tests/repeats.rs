//! What one import leaves for the next: confirmed columns, and deliveries already booked in.

use super::*;
use crate::inventory::ImportKind;

fn mapping(entry: &str) -> ImportOptions {
    ImportOptions { map: vec![entry.parse().unwrap()], ..ImportOptions::default() }
}

#[tokio::test]
async fn a_confirmed_mapping_holds_for_the_same_headers_until_it_is_withdrawn() {
    let (shop, file) = (Shop::new().await, "Name,Mon,Tue\nTape,3,30\n");
    shop.import_with(file, ImportOptions { dry_run: true, ..mapping("quantity=Tue") })
        .await
        .unwrap();
    assert!(shop.import(file).await.is_err(), "a dry run confirms nothing");

    shop.import_with(file, mapping("quantity=Tue")).await.unwrap();
    let next =
        shop.import_with("NAME;MON;TUE\nTape;4;40\n", ImportOptions::default()).await.unwrap();
    assert_eq!(
        (totals(&next.outcome.totals), next.remembered_map),
        ((1, "40".into()), vec!["onHand=Tue".into()])
    );
    assert_says(next.mapping[1].reason.as_ref().unwrap(), &["confirmed"]);
    assert!(shop.import("Name,Mon,Tue,Wed\nTape,3,30,7\n").await.is_err());
    for options in [
        ImportOptions { kind: ImportKind::Delivery, ..ImportOptions::default() },
        ImportOptions { forget_mapping: true, ..ImportOptions::default() },
    ] {
        assert!(shop.import_with(file, options).await.is_err());
    }

    let mistake = shop.import_with(file, mapping("quantity=Mon")).await.unwrap();
    shop.importer.inventory.undo(&mistake.outcome.id.unwrap()).await.unwrap();
    assert!(shop.import(file).await.is_err());
}

#[tokio::test]
async fn a_count_and_a_delivery_read_their_own_column() {
    let shop = Shop::new().await;
    shop.import(
        "SKU,Barcode,Name,Location,Qty\nA,4006381333931,Tape,Shop,10\nA,4006381333931,Tape,Van,1\n",
    )
    .await
    .unwrap();
    for (kind, file, total) in [
        (ImportKind::Count, "SKU,Qty,Counted\nA,10,8\n", "9"),
        (ImportKind::Delivery, "Product,Qty,Received\ntape,12,6\n", "15"),
        (ImportKind::Count, "Barcode,Count\n04006381333931,2\n", "3"),
    ] {
        let options =
            ImportOptions { kind, location: Some("shop".into()), ..ImportOptions::default() };
        let outcome = shop.import_with(file, options).await.unwrap().outcome;
        assert_eq!(
            (totals(&outcome.totals), outcome.warnings),
            ((1, total.into()), vec![]),
            "{file}"
        );
    }
}

#[tokio::test]
async fn a_delivery_sent_twice_is_noticed_however_it_was_saved() {
    let shop = Shop::new().await;
    shop.import("SKU,Qty\nA,1\nB,1\n").await.unwrap();
    let delivery = || ImportOptions { kind: ImportKind::Delivery, ..ImportOptions::default() };
    shop.import_with("SKU,Qty\nA,12\nB,6\n", delivery()).await.unwrap();
    let resaved = "sku;qty\r\nB;6\r\nA;12,0\r\n";
    assert_says(
        &shop.import_with(resaved, delivery()).await.unwrap_err().to_string(),
        &["already booked in", "--again"],
    );
    assert_eq!(totals(&shop.summary().await).1, "20");

    let second = shop
        .import_with(resaved, ImportOptions { again: true, ..delivery() })
        .await
        .unwrap()
        .outcome;
    assert_eq!((totals(&second.totals).1.as_str(), second.alerts.len()), ("38", 1));
}

#[tokio::test]
async fn a_product_whose_row_cannot_be_read_stays_as_it_was() {
    let shop = Shop::new().await;
    shop.import(
        "SKU,Name,Location,Qty\nA,Tape,Shop,4\nB,Glue,Shop,2\nB,Glue,Van,3\nC,Pin,Shop,1\n",
    )
    .await
    .unwrap();
    let next = "SKU,Name,Location,Qty\nA,Tape,Shop,#REF!\nB,Glue,Shop,#REF!\nB,Glue,Van,30\nC,Pin, brass,Shop,9\nD,New,Shop,x\nE,Cup,Shop,100\n";
    let outcome = shop.import(next).await.unwrap();
    assert_eq!((totals(&outcome.totals), outcome.archived), ((4, "137".into()), 0));
    assert_says(&outcome.warnings.concat(), &["Line 2 and 3 more", "Tape; Pin"]);
}
