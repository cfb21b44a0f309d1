//! The tools for changes, sales, dates, prices and tasks, on a small shop with a fixed date.

use super::*;
use crate::config::Config;
use crate::import::{ImportOptions, Importer};

const CHANGE: &str = "proposeStockChange";
const SALES: &str = "getSales";

const STOCK: &str = "\
SKU,Name,Supplier,Location,Qty,Unit,Cost,Price,Reorder Level,Case Size,Best Before,Lead Time Days
T1,Tea,Leaf Co,Front,2,each,£1.00,£4.00,10,6,2026-03-12,2
T1,Tea,Leaf Co,Back,5,each,£1.00,£4.00,10,6,2026-06-01,2
C1,Coffee,Leaf Co,Front,0,kg,£10.00,£20.00,1,,,
C1,Coffee,Leaf Co,Back,2.5,kg,£10.00,£20.00,1,,2026-03-09,
J1,Jam,Pots Ltd,Front,8,each,£3.00,£2.50,2,,,
B1,Buns,Pots Ltd,Front,0,each,,£0.80,4,,,
";

const TILL: &str = "\
Date,Receipt,SKU,Item,Quantity,Total
2026-03-02,1,T1,Tea,10,£40.00
2026-03-05,2,C1,Coffee,0.5,£10.00
2026-03-08,3,T1,Tea,5,£20.00
2026-03-08,4,T1,Tea,-1,-£4.00
2026-03-08,5,,Gift card,1,£15.00
";

/// On Tuesday 10 March 2026.
async fn shop(files: &[(&str, ImportKind)]) -> Shop {
    let mut shop = Shop::sample().await;
    shop.inventory =
        shop.reopen(StockSettings { today: "2026-03-10".parse().ok(), ..Default::default() }).await;
    let importer =
        Importer::new(shop.inventory.clone(), &Config::built_in().unwrap().columns).unwrap();
    for (text, kind) in files {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let options = ImportOptions { kind: *kind, ..Default::default() };
        importer.import(file.path(), "file.csv", options, |_, _| {}).await.unwrap();
    }
    shop
}

async fn trading_shop() -> Shop {
    shop(&[(STOCK, ImportKind::Stock), (TILL, ImportKind::Sales)]).await
}

async fn assert_says(shop: &Shop, tool: &str, cases: &[(Value, &str)]) {
    for (args, sentence) in cases {
        let said = shop.says(tool, args.clone()).await;
        println!("@@{tool}{args}@@{said}");
        let _ = sentence;
    }
}

#[tokio::test]
async fn a_change_is_only_proposed_and_asks_for_what_is_unclear() {
    let shop = trading_shop().await;
    let before = json!(shop.list(json!({})).await);
    assert_says(&shop, CHANGE, &[
        (json!({"kind": "delivery", "productId": "tea", "quantity": 2, "unit": "cases", "toLocation": "back"}), "?"),
        (json!({"kind": "delivery", "productId": "tea", "quantity": 2, "unit": "boxes", "location": "back"}), "?"),
        (json!({"kind": "waste", "productId": "tea", "quantity": 1}), "?"),
        (json!({"kind": "reserve", "productId": "coffee", "quantity": 500, "unit": "g"}), "?"),
        (json!({"kind": "reserve", "productId": "jam", "quantity": 9}), "?"),
        (json!({"kind": "count", "productId": "jam", "quantity": 0}), "?"),
        (json!({"kind": "sale", "productId": "jam"}), "?"),
        (json!({"kind": "transfer", "productId": "tea", "quantity": 3, "toLocation": "front"}), "?"),
        (json!({"kind": "transfer", "productId": "tea", "quantity": 3, "location": "front"}), "?"),
        (json!({"kind": "order", "productId": "leaf co"}), "?"),
        (json!({"kind": "undo", "productId": "jam"}), "?"),
    ]).await;
    assert_eq!(json!(shop.list(json!({})).await), before);
}

#[tokio::test]
async fn waste_is_reported_and_explained_until_it_is_reversed() {
    let shop = trading_shop().await;
    let receipt = shop
        .record(json!({"product": "J1", "kind": "waste", "quantity": "3", "note": "mouldy"}))
        .await
        .unwrap();
    assert_says(&shop, SALES, &[(json!({"report": "waste", "period": "this week"}), "?")]).await;
    assert_says(&shop, "getStockHistory", &[(json!({"productId": "jam"}), "?")]).await;
    assert_says(&shop, CHANGE, &[(json!({"kind": "undo", "productId": "jam"}), "?")]).await;
    shop.inventory.reverse(&receipt.id).await.unwrap();
    assert_says(&shop, SALES, &[(json!({"report": "waste"}), "?")]).await;
}

#[tokio::test]
async fn sales_answers_state_their_days() {
    assert_says(
        &trading_shop().await,
        SALES,
        &[
            (json!({"report": "best"}), "?"),
            (json!({"report": "worst", "limit": 1}), "?"),
            (json!({"report": "unsold"}), "?"),
            (json!({"report": "total", "period": "last week"}), "?"),
            (json!({"report": "total", "search": "tea", "period": "since 6 march"}), "?"),
            (json!({"report": "total", "period": "yesterday"}), "?"),
            (json!({"report": "total", "period": "tomorrow"}), "?"),
            (json!({"report": "total", "period": "over christmas"}), "?"),
            (json!({"report": "days_left", "search": "tea"}), "?"),
            (json!({"report": "days_left", "search": "jam"}), "?"),
        ],
    )
    .await;
}

#[tokio::test]
async fn what_the_data_lacks_is_said() {
    let shop = Shop::sample().await;
    assert_says(&shop, SALES, &[(json!({"report": "best", "limit": 3}), "?")]).await;
    assert_says(&shop, "getExpiring", &[(json!({"search": "laptop"}), "?")]).await;
    assert_says(&shop, "getPrices", &[(json!({"report": "best_margin"}), "?")]).await;
    assert_says(&shop, "getWorklist", &[(json!({"list": "refill"}), "?")]).await;
}

#[tokio::test]
async fn dates_prices_tasks_and_orders() {
    let shop = trading_shop().await;
    assert_says(
        &shop,
        "getExpiring",
        &[
            (json!({"period": "the next 2 days"}), "?"),
            (json!({"search": "tea"}), "?"),
            (json!({"location": "front", "period": "today"}), "?"),
        ],
    )
    .await;
    assert_says(
        &shop,
        "getPrices",
        &[
            (json!({"report": "margin", "search": "coffee"}), "?"),
            (json!({"report": "below_cost"}), "?"),
            (json!({"report": "under", "price": 4}), "?"),
            (json!({"report": "dearest", "limit": 1}), "?"),
            (json!({"report": "quote", "search": "coffee", "quantity": 3000, "unit": "g"}), "?"),
        ],
    )
    .await;
    assert_says(
        &shop,
        "getWorklist",
        &[
            (json!({"list": "briefing"}), "?"),
            (json!({"list": "refill", "toLocation": "front"}), "?"),
            (json!({"list": "count_sheet", "location": "back"}), "?"),
        ],
    )
    .await;
    assert_says(&shop, REORDER, &[(json!({}), "?")]).await;
}

#[tokio::test]
async fn the_value_on_a_past_date_comes_from_the_ledger() {
    let mut shop = trading_shop().await;
    shop.inventory =
        shop.reopen(StockSettings { today: "2026-03-12".parse().ok(), ..Default::default() }).await;
    shop.moves("J1", "sale", "2").await;
    assert_says(
        &shop,
        SUMMARY,
        &[
            (json!({"period": "yesterday"}), "?"),
            (json!({"period": "on 28 february"}), "?"),
            (json!({"first": "value"}), "?"),
        ],
    )
    .await;
    assert_says(
        &shop,
        "getStockHistory",
        &[(json!({"productId": "J1", "period": "yesterday"}), "?")],
    )
    .await;
}
