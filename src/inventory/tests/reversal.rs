use super::movements::figures;
use super::*;

async fn record(shop: &Shop, kind: &str, quantity: u8) -> String {
    shop.record(json!({"product": "A", "kind": kind, "quantity": quantity})).await.unwrap().id
}

async fn assert_refused(shop: &Shop, id: &str, cause: &str) {
    let error = shop.inventory.reverse(id).await.unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[tokio::test]
async fn every_kind_is_taken_back_once_and_both_stay_in_the_ledger() {
    let shop = Shop::with("sku,qty,committed,incoming | A,10,4,5").await;
    for kind in ["delivery", "sale", "count", "waste", "return", "reserve", "release", "order"] {
        let id = record(&shop, kind, 3).await;
        let reversal = shop.inventory.reverse(&id).await.unwrap();
        assert_eq!(figures(&reversal.products[0]), "10 6 5", "{kind}");
        assert_refused(&shop, &id, "reversed already").await;
        assert_refused(&shop, &reversal.id, "itself a reversal").await;
        let entries = shop.inventory.movements("A").await.unwrap().items;
        let latest = [0, 1].map(|at| (entries[at].kind.as_str(), entries[at].reversed));
        assert_eq!(latest, [("reversal", false), (kind, true)]);
    }
    assert_refused(&shop, "mov_999", "no movement").await;
    super::ledger::assert_balanced(&shop).await;
}

#[tokio::test]
async fn a_figure_that_has_been_set_since_is_not_changed() {
    let shop = Shop::with("sku,at,qty | A,Shop,10").await;
    let (sale, count) = (record(&shop, "sale", 3).await, record(&shop, "count", 7).await);
    assert_refused(&shop, &sale, "Record a count instead").await;
    shop.inventory.reverse(&count).await.unwrap();
    shop.inventory.reverse(&sale).await.unwrap();

    let sale = record(&shop, "sale", 1).await;
    shop.import("sku,at,qty | A,SHOP,4").await;
    assert_refused(&shop, &sale, "Record a count instead").await;
    assert_eq!(shop.units().await, "4");
}

#[tokio::test]
async fn what_has_been_released_or_delivered_is_not_taken_back_again() {
    let shop = Shop::with("sku,qty | A,10").await;
    for (first, second, cause) in
        [("reserve", "release", "released since"), ("order", "delivery", "no longer incoming")]
    {
        let id = record(&shop, first, 3).await;
        record(&shop, second, 2).await;
        assert_refused(&shop, &id, cause).await;
    }
    assert_eq!(figures(&shop.product("A").await), "12 11 1");
}

#[tokio::test]
async fn a_reversed_first_count_leaves_the_product_untracked() {
    let shop = Shop::with("sku,qty | A, | B,1").await;
    let reversal = shop.inventory.reverse(&record(&shop, "count", 3).await).await.unwrap();
    assert_eq!(reversal.products[0].status.key(), "untracked");
    super::ledger::assert_balanced(&shop).await;
}
