use super::*;

#[tokio::test]
async fn an_import_does_not_copy_the_archive() {
    let shop = Shop::sample().await;
    for round in 0..6 {
        shop.import(&table("sku,qty", 10, |n| format!("R{round}-{n},1"))).await;
    }
    let live =
        "SELECT COUNT(*) FROM stock_items WHERE generation = (SELECT generation FROM stock_state)";
    assert_eq!(
        (shop.count(live).await, shop.count("SELECT COUNT(*) FROM stock_archive").await),
        (20, 40)
    );
}

#[tokio::test]
async fn a_product_in_the_archive_is_found_and_comes_back_as_itself() {
    let all = "id,sku,name,barcode,qty,cost | ,G-1,Wood glue,4006381333931,2,3 | ,,Twine,,1,4 | k9,,Pin,,1,5";
    let shop = Shop::with(all).await;
    let ids = async || {
        shop.list(json!({})).await.items.into_iter().map(|it| (it.id, it.cost)).collect::<Vec<_>>()
    };
    let before = ids().await;
    let is_archived = async |name: &str| {
        shop.says("getProductStockStatus", json!({"productId": name}))
            .await
            .contains("not been in the stock file")
    };
    for round in 0..2 {
        for filler in ["sku,qty | X,1", "sku,qty | X,2"] {
            shop.import(filler).await;
        }
        for name in ["g-1", "glue", "4006381333931", "twine", &before[0].0] {
            assert!(is_archived(name).await, "{name} in round {round}");
        }
        let back = "id,sku,name,qty | ,G-1,Wood glue,2 | ,,twine,1 | k9,,Pin,1";
        shop.inventory.undo(&shop.import(back).await.id.unwrap()).await.unwrap();
        assert!(is_archived("glue").await);
        assert_eq!((shop.import(back).await.added, ids().await), (3, before.clone()));
        ledger::assert_balanced(&shop).await;
    }
}

#[tokio::test]
async fn an_import_whose_client_leaves_deletes_its_rows() {
    let shop = Shop::with("sku,qty | A,1").await;
    let staging = stage(&shop.inventory, &table("sku,qty", 30_000, |n| format!("S{n},1"))).await;
    let rows = "SELECT COUNT(*) FROM stock_items";
    let written = async {
        while shop.count(rows).await == 5 {
            tokio::task::yield_now().await;
        }
    };
    tokio::select! {
        _ = staging.commit() => panic!("it ended before it could be left"),
        () = written => {}
    }
    shop.inventory.imports_ended().await;
    assert_eq!((shop.count(rows).await, shop.units().await.as_str()), (5, "1"));
    if shop.scratch.database.dialect() == crate::db::Dialect::Sqlite {
        assert_eq!(shop.count("PRAGMA freelist_count").await, 0);
    }
}
