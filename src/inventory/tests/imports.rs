use super::*;

#[tokio::test]
async fn the_first_import_replaces_the_sample() {
    let shop = Shop::sample().await;
    let sample = shop.inventory.summary().await.unwrap();
    assert_eq!((sample.products, sample.out_of_stock, sample.low_stock), (4, 1, 1));
    let outcome = shop.import("name,at,qty | Tape,A,3").await;
    assert_eq!((outcome.totals.products, outcome.added, outcome.archived), (1, 1, 0));
    shop.reopen(StockSettings::default()).await;
    assert_eq!(shop.names(json!({})).await, ["Tape"]);
}

#[tokio::test]
async fn rows_are_one_product_only_when_nothing_tells_them_apart() {
    let shop = Shop::sample().await;
    for (table, products) in [
        ("sku,qty | 0017,4 | 17,9", 2),
        ("sku,qty | 90.750,1 | 90.75,2", 2),
        ("sku,qty | a-1,1 | A1,2", 2),
        ("name,at,qty | Tape,A,3 | Glue,A,1 | tape,B,4", 2),
        ("sku,name,qty | X,Hat S,1 | X,Hat M,2 | X,Hat S,5", 2),
        ("sku,name,at,qty | X,Hat,A,1 | X,,B,2", 1),
        ("id,name,qty | 1,Cap,1 | 2,Cap,2", 2),
        ("barcode,name,qty | 111,Cap,1 | 222,Cap,2", 2),
        ("barcode,qty | 111,1 | 222,2 | 111,2", 2),
        ("sku,unit,qty | C,m,1 | C,roll,2", 2),
        ("name,qty | バス,1 | パス,2", 2),
    ] {
        let outcome = stage(&shop.inventory, table).await.preview().await.unwrap();
        assert_eq!(outcome.totals.products, products, "{table}");
    }
}

#[tokio::test]
async fn a_shared_sku_and_added_lots_are_reported_with_their_lines() {
    let shop = Shop::sample().await;
    let outcome = shop.import("sku,name,qty | X,Hat S,1 | X,Hat M,2 | Y,Pin,1 | Y,Pin,2").await;
    let [shared, lots] = outcome.warnings.as_slice() else { panic!("{:?}", outcome.warnings) };
    assert!(shared.starts_with(r#"Line 2 ("Hat S") and line 3 ("Hat M") share the SKU "X""#));
    assert!(lots.starts_with(r#"Line 5 lists "Pin" (first on line 4)"#));
    assert_eq!(shop.product("Y").await.on_hand, Some(dec("3")));
    let many = shop.import(&table("sku,name,qty", 300, |n| format!("X,Hat {n},1"))).await;
    assert_eq!((many.totals.products, many.warnings.len() - many.alerts.len()), (300, 21));
}

#[tokio::test]
async fn the_same_file_twice_changes_nothing() {
    let file = "sku,name,at,qty,cost | X,Hat S,A,1,2 | X,Hat M,A,2,3 | X,Hat M,B,2,5 | ,Pin,A,,";
    let shop = Shop::with(file).await;
    let before = json!(shop.list(json!({})).await);
    let again = shop.import(file).await;
    assert_eq!((again.added, again.changed, again.unchanged, again.archived), (0, 0, 3, 0));
    assert_eq!(json!(shop.list(json!({})).await), before);
    assert_eq!(again.totals.value[0].amount, dec("18"));
}

#[tokio::test]
async fn an_id_survives_renaming_and_archiving() {
    let shop = Shop::with("sku,name,qty | A,Tape,1 | B,Glue,2").await;
    let (tape, glue) = (shop.product("A").await.id, shop.product("B").await.id);
    let outcome = shop.import("sku,name,qty | 0,Pin,1 | A,Duct tape,3").await;
    assert_eq!((outcome.added, outcome.changed, outcome.archived), (1, 1, 1));
    assert_eq!(outcome.archived_sample[0].name, "Glue");
    assert_eq!(shop.list(json!({"q": "B"})).await.total, 0);
    let history = shop.says("getStockHistory", json!({"productId": "glue"})).await;
    assert!(history.contains("no longer in the stock file") && history.contains("import -2"));
    shop.import("sku,name,qty | B,Glue,5 | A,Duct tape,3").await;
    assert_eq!((shop.product("A").await.id, shop.product("B").await.id), (tape, glue));
}

#[tokio::test]
async fn a_file_replaces_only_its_own_locations() {
    let shop = Shop::with("name,at,qty | Tape,A,3 | Tape,B,4 | Glue,A,1 | Pin,B,9").await;
    let outcome = shop.import("name,at,qty | Tape,a,10").await;
    assert_eq!((outcome.totals.products, outcome.archived), (2, 1));
    assert_eq!(shop.product("tape").await.on_hand, Some(dec("14")));
    assert_eq!(shop.units().await, "23");
}

#[tokio::test]
async fn stock_with_and_without_locations_is_never_counted_twice() {
    let shop = Shop::with("sku,name,qty,cost,supplier | A,Tape,7,2,Acme | B,Glue,1,,").await;
    let outcome = shop.import("sku,name,at,qty | A,Tape,Shop,3 | A,Tape,Van,4").await;
    assert!(outcome.alerts.is_empty() && outcome.warnings[0].contains("does not list them: 1"));
    let tape = shop.product("A").await;
    assert_eq!((tape.on_hand, tape.cost), (Some(dec("7")), Some(dec("2"))));
    assert_eq!(tape.supplier.as_deref(), Some("Acme"));
    shop.import("sku,name,cost | A,Tape,3").await;
    let tape = shop.product("A").await;
    assert_eq!((tape.on_hand, tape.cost), (Some(dec("7")), Some(dec("3"))));
    shop.import("sku,qty | A,5").await;
    let tape = shop.product("A").await;
    assert_eq!((tape.name.as_str(), tape.on_hand), ("Tape", Some(dec("5"))));
}

#[tokio::test]
async fn totals_keep_units_currencies_and_blanks_apart() {
    let shop = Shop::with(
        "sku,qty,committed,unit,cost,currency | A,10,4,pcs,2,£ | B,-3,,PCS,0,£ | C,6.30,,m,1.5,€ \
         | D,,,,9,£ | E,0,,pcs,1,£",
    )
    .await;
    let summary = json!(shop.inventory.summary().await.unwrap());
    let on_hand = json!([{"unit": "pcs", "quantity": "7"}, {"unit": "m", "quantity": "6.3"}]);
    assert_eq!(summary["onHand"], on_hand);
    let value = json!([
        {"basis": "cost", "currency": "£", "amount": "20", "covered": 1, "stocked": 3},
        {"basis": "cost", "currency": "€", "amount": "9.45", "covered": 1, "stocked": 3},
    ]);
    assert_eq!(summary["value"], value);
    assert_eq!((&summary["outOfStock"], &summary["untracked"]), (&json!(2), &json!(1)));
    assert_eq!(shop.product("A").await.available, Some(dec("6")));
}

#[tokio::test]
async fn lots_at_different_costs_keep_their_exact_value() {
    let shop = Shop::with("sku,qty,cost | A,1,1 | A,2,2").await;
    assert_eq!(shop.inventory.summary().await.unwrap().value[0].amount, dec("5"));
}

#[tokio::test]
async fn a_new_default_reorder_point_holds_without_an_import() {
    let shop = Shop::with("sku,qty,point | A,5, | B,5.5, | C,8, | D,8,2").await;
    assert_eq!(shop.names(json!({"status": "low_stock"})).await, ["A"]);
    let inventory =
        shop.reopen(StockSettings { default_reorder_point: 8, ..Default::default() }).await;
    let low = serde_json::from_value(json!({"status": "low_stock"})).unwrap();
    let page = inventory.products(low).await.unwrap();
    assert_eq!((page.total, page.shown), (3, 3));
}

#[tokio::test]
async fn a_preview_or_a_refused_file_changes_nothing() {
    let shop = Shop::with("sku,qty | A,1").await;
    let preview = stage(&shop.inventory, "sku,qty | B,2").await.preview().await.unwrap();
    assert_eq!((preview.id, preview.added, preview.archived), (None, 1, 1));
    let mut huge = shop.inventory.stage(LoadRequest::default()).await.unwrap();
    let error = huge.add(rows("sku,qty | B,1 | C,4006381333931")).await.unwrap_err();
    assert!(error.to_string().starts_with("Line 3: 4006381333931 is too large"));
    assert!(huge.commit().await.is_err());
    let units = table("sku,qty,unit", 5000, |n| format!("S{n},1,u{}", n.saturating_sub(3900)));
    let error = stage(&shop.inventory, &units).await.commit().await.unwrap_err();
    assert!(matches!(error, InventoryError::TooLarge(_)));
    assert_eq!(shop.names(json!({})).await, ["A"]);
    assert_eq!(shop.count("SELECT COUNT(*) FROM stock_items").await, 5);
    assert_eq!(shop.count("SELECT COUNT(*) FROM stock_ledger").await, 5);
}

#[tokio::test]
async fn only_the_latest_import_is_undone_and_only_while_nothing_has_moved() {
    let shop = Shop::sample().await;
    let undo =
        async |outcome: &LoadOutcome| shop.inventory.undo(outcome.id.as_ref().unwrap()).await;
    let refused = |result| matches!(result, Err(InventoryError::Conflict(_)));
    assert_eq!(undo(&shop.import("sku,qty | Z,1").await).await.unwrap().products, 4);
    let first = shop.import("sku,qty | A,1").await;
    shop.moves("A", "delivery", "2").await;
    assert!(refused(undo(&first).await));
    let second = shop.import("sku,qty | A,50 | B,1").await;
    assert!(refused(undo(&first).await));
    undo(&second).await.unwrap();
    assert!(refused(undo(&second).await));
    assert_eq!(shop.units().await, "3");
    let history = shop.call("getStockHistory", json!({"productId": "A"})).await.unwrap();
    assert_eq!(history.data["total"], 2);
    assert!(matches!(shop.inventory.undo("no\0").await, Err(InventoryError::NotFound(_))));
}

#[tokio::test]
async fn control_characters_and_long_text_are_stored_as_one_bounded_line() {
    let long = "é".repeat(5000);
    let shop =
        Shop::with(&format!("sku,name,at,category,qty | {long},a\0b\nc,{long},{long},1")).await;
    assert_eq!(shop.product("a b c").await.name, "a b c");
    assert_eq!(shop.list(json!({"q": "\0'; --%"})).await.total, 0);
    assert!(shop.says("getProductStockStatus", json!({"productId": "b"})).await.len() < 400);
}
