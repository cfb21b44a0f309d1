use futures_util::future::join_all;

use super::store::WriteLock;
use super::*;

fn sale(quantity: &str) -> Movement {
    serde_json::from_value(json!({"product": "PRD001", "kind": "sale", "quantity": quantity}))
        .unwrap()
}

#[tokio::test]
async fn processes_that_start_together_install_one_sample() {
    let scratch = ScratchDatabase::new().await;
    let open = async |_| {
        let database = Database::open(&scratch.url).await.unwrap();
        Inventory::open(database, StockSettings::default()).await.unwrap()
    };
    for inventory in join_all((0..3).map(open)).await {
        assert_eq!(inventory.summary().await.unwrap().products, 4);
    }
}

#[tokio::test]
async fn concurrent_movements_all_count_and_repeats_count_once() {
    let shop = Shop::sample().await;
    let both = [shop.inventory.clone(), shop.reopen(StockSettings::default()).await];
    let send = async |n: usize| {
        let key = format!("key {}", n / 4);
        both[n % 2].record(sale("1.0"), Some(&key)).await.unwrap().id
    };
    let mut ids = join_all((0..40).map(send)).await;
    ids.dedup();
    assert_eq!(ids.len(), 10);
    assert_eq!(shop.product("PRD001").await.on_hand, Some(dec("32")));
    assert_eq!(both[0].record(sale("1"), Some("key 0")).await.unwrap().id, ids[0]);
    let reused = both[0].record(sale("2"), Some("key 0")).await;
    assert!(matches!(reused, Err(InventoryError::Conflict(_))));
}

#[tokio::test]
async fn imports_from_two_processes_both_take_effect() {
    let shop = Shop::with("sku,at,qty | A,North,1").await;
    let other = shop.reopen(StockSettings::default()).await;
    let south = stage(&shop.inventory, "sku,at,qty | A,South,10").await;
    let east = stage(&other, "sku,at,qty | A,East,100").await;
    tokio::try_join!(south.commit(), east.commit()).unwrap();
    assert_eq!(shop.units().await, "111");
}

#[tokio::test]
async fn readers_never_see_half_an_import() {
    let shop = Shop::with("sku,qty | A,1").await;
    let file = table("sku,qty", 9000, |n| format!("S{n},1"));
    let read = async {
        loop {
            let page = shop.list(json!({"below": "2", "limit": 3})).await;
            match (page.total, page.shown) {
                (1, 1) => {}
                (9000, 3) => return,
                half => panic!("{half:?}"),
            }
        }
    };
    tokio::join!(shop.import(&file), read);
}

#[tokio::test]
async fn what_a_dead_import_left_is_deleted_by_a_later_one() {
    let shop = Shop::with("sku,qty | A,1").await;
    let mut lock = WriteLock::take(&shop.scratch.database).await.unwrap();
    let dead =
        store::imports::begin(&mut lock.tx, "dead.csv", ImportKind::Stock, "", lock.generation)
            .await
            .unwrap();
    let mut writer = store::GenerationWriter::new(store::ledger::Cause::import(dead, 0));
    writer.push(&item::Item::default(), &[]).unwrap();
    for rows in writer.finish(Default::default()).unwrap() {
        rows.insert(&shop.scratch.database, &mut lock.tx).await.unwrap();
    }
    lock.commit().await.unwrap();
    let generations = "SELECT COUNT(DISTINCT generation) FROM stock_items";
    shop.import("sku,qty | A,2").await;
    assert_eq!(shop.count(generations).await, 3, "it may still be alive");
    let age = sqlx::query("UPDATE stock_imports SET touched_at = 0 WHERE state = 'building'");
    age.execute(shop.scratch.database.writer()).await.unwrap();
    shop.import("sku,qty | A,3").await;
    assert_eq!(shop.count(generations).await, 2);
    assert_eq!(shop.units().await, "3");
}
