mod cards;
mod work;

use super::*;

const STATUS: &str = "getProductStockStatus";
const LIST: &str = "listProducts";
const SUMMARY: &str = "getInventorySummary";
const REORDER: &str = "getReorderSuggestions";

const SHOP: &str = "sku,name,at,bin,qty,committed,incoming,point,lot,category,supplier,cost,price,currency,discontinued \
    | A1,Cord,Shop,B-2,10,4,,20,50,Cables,Acme,1.5,3,£, | A1,Cord,Van,,2,,,,,,,,,, \
    | B1,Chang,Shop,,17,,40,25,,Drinks,Exotic,,19,£, | C1,Mutton,Shop,,0,,,5,,Meat,Exotic,,39,£,yes";

fn today() -> String {
    chrono::Local::now().format("%-d %B %Y").to_string()
}

#[tokio::test]
async fn the_sample_is_told_in_plain_words() {
    let shop = Shop::sample().await;
    for (tool, args, sentence) in [
        (
            STATUS,
            json!({"productId": "PRD002", "location": " ", "needed": 0}),
            "Wireless Mouse (PRD002) is Low Stock: 4 left, reorder point 20.",
        ),
        (
            STATUS,
            json!({"productId": "monitors", "needed": 20}),
            "No, there is not enough Monitor for 20: 3 short. Monitor (PRD004) is In Stock: 17 left, reorder point 5.",
        ),
        (
            STATUS,
            json!({"productId": "labtop"}),
            "No exact match, so this is the closest name. Laptop (PRD001) is In Stock: 42 left, reorder point 10.",
        ),
        (STATUS, json!({"productId": "PRD009"}), "No product matches \"PRD009\"."),
        (
            "getLastStockUpdate",
            json!({"productId": "PRD002"}),
            "Wireless Mouse (PRD002) was last updated on 5 July 2025.",
        ),
        (
            LIST,
            json!({"status": "out_of_stock", "search": "all products"}),
            "1 product is out of stock: Mechanical Keyboard (PRD003).",
        ),
        (LIST, json!({"below": 0}), "No products are below 0."),
        (LIST, json!({"status": "negative"}), "No products have negative stock."),
        (
            LIST,
            json!({"below": 5, "sort": "least"}),
            "2 products are below 5. Least stock first: Mechanical Keyboard (PRD003), 0 left; Wireless Mouse (PRD002), 4 left.",
        ),
        (
            REORDER,
            json!({}),
            "2 products need reordering: Mechanical Keyboard (PRD003), order 10 (0 left, reorder point 10); Wireless Mouse (PRD002), order 16 (4 left, reorder point 20).",
        ),
        (
            SUMMARY,
            json!({}),
            "There are 4 products, with 63 units on hand. The value is unknown: no product with stock has a cost or a price. 1 is out of stock and 1 is low on stock. The figures are sample data, dated up to 10 February 2026.",
        ),
    ] {
        assert_eq!(shop.says(tool, args).await, sentence);
    }
}

#[tokio::test]
async fn a_shop_with_locations_is_told_in_plain_words() {
    let shop = Shop::with(SHOP).await;
    for (tool, args, start) in [
        (
            STATUS,
            json!({"productId": "cords"}),
            "Cord (A1) is Low Stock: 8 available (12 on hand, 4 committed), reorder point 20. By location: 6 at Shop in bin B-2; 2 at Van. Supplier Acme, cost £1.50, price £3.00.",
        ),
        (
            STATUS,
            json!({"productId": "cord", "needed": 2, "location": "the van"}),
            "Yes, there is enough Cord at Van for 2. Cord (A1) is Low Stock at Van: 2 left",
        ),
        (
            STATUS,
            json!({"productId": "chang", "location": "van"}),
            "Chang is not stocked at Van. Chang (B1) is Low Stock overall: 17 left, reorder point 25, 40 incoming. It is at Shop.",
        ),
        (
            LIST,
            json!({"location": "moon"}),
            "\"moon\" does not name one location. Choose from: Shop, Van.",
        ),
        (
            LIST,
            json!({"sort": "value", "limit": 1}),
            "The product with the highest value at cost: Cord (A1), worth £18.00, 8 available.",
        ),
        (LIST, json!({"status": "on_order"}), "1 product is on order: Chang (B1), 40 incoming."),
        (
            REORDER,
            json!({}),
            "The order comes to £75.00 at cost. 1 product needs reordering: Cord (A1), order 50 (8 available, reorder point 20).",
        ),
        (
            REORDER,
            json!({"search": "exotic"}),
            "Chang (B1) does not need reordering: more is already on its way (17 left, 40 incoming, reorder point 25). Mutton (C1) does not need reordering: it is discontinued.",
        ),
        (
            REORDER,
            json!({"search": "nobody"}),
            "No product, category or supplier matches \"nobody\".",
        ),
        (
            SUMMARY,
            json!({}),
            "There are 3 products, with 29 units on hand. The stock is worth £18.00 at cost (covering 1 of the 2 products with stock), and £359.00 at price (covering every product with stock).",
        ),
        (
            SUMMARY,
            json!({"by": "location"}),
            "By location: Shop, 27 units in 3 products, worth £15.00; Van, 2 units in 1 product, worth £3.00.",
        ),
        (
            SUMMARY,
            json!({"by": "supplier", "location": "van"}),
            "By supplier at Van: Acme, 2 units in 1 product, worth £3.00. There is 1 product at Van",
        ),
    ] {
        let sentence = shop.says(tool, args).await;
        assert!(sentence.starts_with(start), "{sentence}");
    }
}

#[tokio::test]
async fn one_unknown_product_does_not_hide_the_others() {
    let shop = Shop::sample().await;
    for args in [
        json!({"productId": "PRD001", "otherProducts": ["monitor", "tofu", "laptops", ""], "needed": 20}),
        json!({"productId": "laptop, PRD004 and tofu", "needed": 20}),
    ] {
        let output = shop.call(STATUS, args).await.unwrap();
        assert!(output.sentence.ends_with("No product matches \"tofu\"."));
        let card = output.card.unwrap();
        let enough: Vec<_> =
            card["products"].as_array().unwrap().iter().map(|it| &it["enough"]).collect();
        assert_eq!(enough, [true, false]);
    }
}

#[tokio::test]
async fn long_lists_are_bounded_but_counted_and_sorted_in_full() {
    let stock = |n: usize| if n < 150 { 0 } else { n * 100 };
    let shop =
        Shop::with(&table("sku,name,qty", 300, |n| format!("S{n:03},Part,{}", stock(n)))).await;
    let out = shop.call(LIST, json!({"status": "out_of_stock"})).await.unwrap();
    assert_eq!((&out.data["total"], &out.data["shown"]), (&json!(150), &json!(50)));
    assert!(
        out.sentence.starts_with("150 products are") && out.sentence.ends_with("and 140 more.")
    );
    let most = shop.says(LIST, json!({"sort": "most", "limit": 1})).await;
    assert!(most.contains("Part (S299), 29,900 left"), "{most}");
    assert!(
        shop.says(STATUS, json!({"productId": "part"})).await.starts_with("300 products match")
    );
}

#[tokio::test]
async fn last_updated_says_where_its_date_comes_from() {
    let shop = Shop::with("sku,qty,date | A,1,2024-03-01 | B,1,").await;
    let update =
        async |sku| shop.call("getLastStockUpdate", json!({"productId": sku})).await.unwrap();
    assert_eq!(update("A").await.data["lastUpdated"], "2024-03-01");
    assert!(update("B").await.sentence.contains(&format!("{}, by the import", today())));
    shop.moves("A", "sale", "1").await;
    assert!(update("A").await.sentence.contains(&format!("{}, by a recorded movement", today())));
}

#[tokio::test]
async fn changes_are_net_and_say_so() {
    let shop = Shop::with("sku,qty | A,10 | B,5 | C,1 | D,1").await;
    shop.import("sku,qty | A,7 | B,5 | C,1").await;
    shop.moves("B", "delivery", "2").await;
    assert_eq!(
        shop.says(LIST, json!({"status": "changed"})).await,
        "2 products changed in the latest import or since: A, -3, 7 left; B, +2, 7 left. \
         These are net changes, not sales. The import also archived 1 product."
    );
    let history = shop.call("getStockHistory", json!({"productId": "B"})).await.unwrap();
    let start =
        format!("B has 7 on hand. Its history, latest first: {}, delivery +2, making 7;", today());
    assert!(history.sentence.starts_with(&start), "{}", history.sentence);
    assert_eq!(history.card.unwrap()["points"][0]["onHand"], "5");
}

#[tokio::test]
async fn extreme_numbers_are_answered_or_refused() {
    let shop = Shop::with("sku,qty,cost | A,-1000000000000,1000000000000").await;
    assert!(
        shop.says(STATUS, json!({"productId": "A", "needed": 1e300})).await.contains("too large")
    );
    assert!(
        shop.says(STATUS, json!({"productId": "A", "needed": 7.9e28})).await.starts_with("No,")
    );
    let list = shop.call(LIST, json!({"below": -1e-300, "limit": i64::MIN, "sort": "value"})).await;
    assert_eq!(list.unwrap().data["total"], 1);
}
