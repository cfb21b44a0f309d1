use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;

/// Each product's ledger sums to its stock, and the stored totals to the products.
pub async fn assert_balanced(shop: &Shop) {
    let products = shop.list(json!({"limit": 1000})).await.items;
    for product in &products {
        let history = shop.call("getStockHistory", json!({"productId": product.id})).await.unwrap();
        let entries = history.data["entries"].as_array().unwrap();
        let sum: Decimal = entries.iter().map(|it| dec(it["change"].as_str().unwrap())).sum();
        assert_eq!(sum, product.on_hand.unwrap_or_default(), "{}", history.data);
    }
    let summary = shop.inventory.summary().await.unwrap();
    let on_hand: Decimal = products.iter().filter_map(|product| product.on_hand).sum();
    assert_eq!(summary.products, products.len() as u64);
    assert_eq!(summary.on_hand.iter().map(|total| total.quantity).sum::<Decimal>(), on_hand);
    for status in ["in_stock", "low_stock", "out_of_stock", "untracked"] {
        let expected = products.iter().filter(|product| product.status.key() == status).count();
        let page = shop.list(json!({ "status": status })).await;
        assert_eq!((page.total, page.shown), (expected as u64, expected), "{status}");
    }
}

#[tokio::test]
async fn any_mix_of_imports_movements_and_undos_stays_balanced() {
    let cell = (0..5_u8, prop::sample::select(&["", "A", "a", "B"][..]), -30..90_i64, 0..12_u8);
    let steps = prop::collection::vec(prop::collection::vec(cell, 1..7), 60);
    let steps = steps.new_tree(&mut TestRunner::deterministic()).unwrap().current();
    let shop = Shop::with("sku,qty | S0,1").await;
    for cells in steps {
        let (sku, at, tenths, action) = cells[0];
        if action < 5 {
            let file = table("sku,at,qty", cells.len(), |n| match cells[n] {
                (sku, at, _, 11) => format!("S{sku},{at},"),
                (sku, at, tenths, _) => format!("S{sku},{at},{}", Decimal::new(tenths, 1)),
            });
            let outcome = shop.import(&file).await;
            if action == 0 && !outcome.changes_nothing() {
                shop.inventory.undo(&outcome.id.unwrap()).await.unwrap();
            }
        } else {
            let kind = ["delivery", "sale", "count", "transfer"][usize::from(action % 4)];
            let movement = json!({
                "product": format!("S{sku}"), "kind": kind, "location": at,
                "quantity": Decimal::new(tenths.abs(), 1),
                "toLocation": (kind == "transfer").then_some("C"),
            });
            assert!(!matches!(shop.record(movement).await, Err(InventoryError::Database(_))));
        }
        assert_balanced(&shop).await;
    }
}

#[tokio::test]
async fn movements_during_an_import_count_as_coming_before_it() {
    let shop = Shop::with("sku,name,at,qty | A,Tape,Shop,10 | A,Tape,Van,5 | B,Glue,Shop,1").await;
    let saved_at = Some(chrono::Utc::now() - chrono::TimeDelta::seconds(1));
    let mut staging =
        shop.inventory.stage(LoadRequest { saved_at, ..Default::default() }).await.unwrap();
    staging.add(rows("sku,name,at,qty | 0,Pin,Shop,1 | A,Tape,Shop,20")).await.unwrap();
    let inventory = shop.inventory.clone();
    let meanwhile = async move {
        for (product, kind, at) in
            [("A", "sale", "Shop"), ("A", "sale", "Van"), ("B", "delivery", "Van")]
        {
            let movement =
                json!({"product": product, "kind": kind, "quantity": "2", "location": at});
            inventory.record(serde_json::from_value(movement).unwrap(), None).await.unwrap();
        }
    };
    let outcome = staging.commit_after(meanwhile).await.unwrap();
    assert_eq!((outcome.added, outcome.changed, outcome.archived), (1, 2, 0));
    assert!(outcome.alerts[0].message.contains("for 1 product: Tape (-2 at Shop"));
    assert_eq!(shop.product("tape").await.on_hand, Some(dec("23")));
    assert_eq!(shop.product("glue").await.on_hand, Some(dec("2")));
    assert_balanced(&shop).await;
}
