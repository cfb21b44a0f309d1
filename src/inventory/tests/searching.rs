//! The list as a person searches it.

use super::search::Found;
use super::*;

const CAFE: &str = "sku,name,at,qty | 1,Chai,Shop,1 | 2,Chang,Shop,1 | 2,Chang,Cold Store,7 \
    | 10,Sir Rodney's Scones,Shop,1 | SK-13337,Espresso Tamper,Shop,1 | SK-9,抹茶ラテ,Shop,1 \
    | SK-100%,Strawberry Cookies,Shop,1";

#[tokio::test]
async fn a_person_may_search_by_parts_but_a_tool_or_a_plain_query_may_not() {
    let shop = Shop::with(CAFE).await;
    for (q, names) in [
        ("cha", &["Chai", "Chang"][..]),
        ("sir rod", &["Sir Rodney's Scones"]),
        ("13337", &["Espresso Tamper"]),
        ("k133", &["Espresso Tamper"]),
        ("抹茶", &["抹茶ラテ"]),
        ("ラテ", &["抹茶ラテ"]),
        ("berries", &["Strawberry Cookies"]),
        ("%", &["Strawberry Cookies"]),
        ("expreso tamper", &["Espresso Tamper"]),
        ("hai", &[]),
        ("_", &[]),
    ] {
        assert_eq!(shop.names(json!({"q": q, "partial": true})).await, names, "{q}");
        assert_eq!(shop.list(json!({ "q": q })).await.total, 0, "{q}");
        assert!(matches!(shop.inventory.find(q).await.unwrap(), Found::Nothing), "{q}");
    }
    assert_eq!(shop.names(json!({"q": "1", "partial": true})).await, ["Chai"]);
}

#[tokio::test]
async fn a_corrected_spelling_is_reported_as_the_stock_writes_it() {
    let shop = Shop::with(CAFE).await;
    for (q, corrected) in [
        ("expreso tamper", Some("espresso tamper")),
        ("strawbery cookie", Some("strawberry cookies")),
        ("straw", None),
        ("tamper", None),
    ] {
        let page = shop.list(json!({"q": q, "partial": true})).await;
        assert_eq!((page.total, page.corrected_to.as_deref()), (1, corrected), "{q}");
    }
}

#[tokio::test]
async fn a_corrected_search_lists_what_the_right_spelling_does() {
    let shop = Shop::with("sku,name,category,qty | A,Cheese Log,,1 | B,Brie,Cheese,1").await;
    assert_eq!(shop.names(json!({"q": "chese", "partial": true})).await, ["Cheese Log", "Brie"]);
}

#[tokio::test]
async fn a_part_that_fits_too_many_words_says_that_the_list_is_incomplete() {
    let letter = |n: usize| char::from(b'a' + (n % 18) as u8);
    let line = |n: usize| format!("S{n},zz{}{}t,1", letter(n / 18), letter(n));
    let shop = Shop::with(&table("sku,name,qty", 250, line)).await;
    for (q, expected) in [("zz", (200, true)), ("zza", (18, false))] {
        let page = shop.list(json!({"q": q, "partial": true})).await;
        assert_eq!((page.total, page.incomplete), expected, "{q}");
    }
}

#[tokio::test]
async fn skus_are_listed_in_the_order_of_their_numbers_after_any_import() {
    let shop = Shop::with("sku,name,qty | 10,C,1 | A10,F,1 | 2,B,1 | A9,E,1 | 001,A,1").await;
    assert_eq!(shop.names(json!({})).await, ["A", "B", "C", "E", "F"]);
    let count = "sku,name,qty | A10,F,5 | ,B,5 | 11,D,5";
    shop.import_as(of_kind(ImportKind::Count), count).await.unwrap();
    assert_eq!(shop.names(json!({})).await, ["A", "B", "C", "D", "E", "F"]);
}

#[tokio::test]
async fn locations_are_listed_and_a_list_names_its_own() {
    let shop = Shop::with(CAFE).await;
    assert_eq!(
        json!(shop.inventory.locations().await.unwrap().items),
        json!([{"name": "Cold Store", "products": 1}, {"name": "Shop", "products": 6}])
    );
    let page = shop.list(json!({"location": "cold"})).await;
    assert_eq!(
        (page.location.as_deref(), page.items[0].on_hand),
        (Some("Cold Store"), Some(dec("7")))
    );
}
