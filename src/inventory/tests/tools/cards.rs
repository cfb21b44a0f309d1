//! A card is read without its question, so it has to say what its figures are of.

use super::work::trading_shop;
use super::*;

async fn card(shop: &Shop, tool: &str, args: Value) -> Value {
    shop.call(tool, args).await.unwrap_or_else(|refusal| refusal).card.unwrap()
}

#[tokio::test]
async fn a_product_names_the_location_of_its_figures() {
    let shop = Shop::with(SHOP).await;
    let args =
        json!({"productId": "cord", "otherProducts": ["chang"], "location": "van", "needed": 2});
    let card = card(&shop, STATUS, args).await;
    let told = |index: usize| {
        let product = &card["products"][index];
        json!(["location", "notStockedAt", "available", "enough"].map(|key| &product[key]))
    };
    assert_eq!(told(0), json!(["Van", null, "2", true]));
    assert_eq!(told(1), json!([null, "Van", "17", false]));
}

#[tokio::test]
async fn a_title_names_every_filter() {
    let shop = trading_shop().await;
    shop.moves("J1", "waste", "1").await;
    for (tool, args, title) in [
        (LIST, json!({"sort": "most", "limit": 2}), "The 2 products with the most stock"),
        (
            LIST,
            json!({"sort": "least", "limit": 1, "below": 5, "location": "front"}),
            "The product with the least stock at Front, of those that are below 5",
        ),
        (
            LIST,
            json!({"sort": "value", "search": "leaf co"}),
            "There are 2 products matching \"leaf co\". Highest value at cost first",
        ),
        (REORDER, json!({"search": "jam"}), "To order, of the products matching \"jam\""),
        (SUMMARY, json!({"by": "supplier", "location": "back"}), "Stock at Back by supplier"),
        (
            "getExpiring",
            json!({"location": "front"}),
            "Best-before dates at Front on or before 17 March 2026",
        ),
        (
            "getPrices",
            json!({"report": "under", "price": 4, "search": "pots"}),
            "Products matching \"pots\" priced under £4.00",
        ),
        (
            "getSales",
            json!({"report": "best", "search": "leaf co"}),
            "Best sellers matching \"leaf co\" from 2 March 2026 to 8 March 2026",
        ),
        ("getSales", json!({"report": "total", "period": "5 march"}), "Sales on 5 March 2026"),
        (
            "getSales",
            json!({"report": "unsold"}),
            "Products not sold from 2 March 2026 to 8 March 2026",
        ),
        ("getSales", json!({"report": "waste", "period": "today"}), "Waste on 10 March 2026"),
        (
            "getSales",
            json!({"report": "days_left", "search": "tea"}),
            "Days of stock left, of the products matching \"tea\"",
        ),
        ("getWorklist", json!({"list": "briefing", "location": "back"}), "Needs attention at Back"),
        (
            "getWorklist",
            json!({"list": "refill", "toLocation": "front"}),
            "Products to bring to Front",
        ),
        ("getWorklist", json!({"list": "count_sheet", "location": "back"}), "Count sheet at Back"),
    ] {
        assert_eq!(card(&shop, tool, args).await["title"], title);
    }
    let nothing_due = card(&shop, REORDER, json!({"search": "jam"})).await;
    assert_eq!(nothing_due["empty"], "Nothing matching \"jam\" needs ordering.");
}

#[tokio::test]
async fn money_is_marked_and_has_its_currency() {
    let shop = trading_shop().await;
    shop.moves("J1", "waste", "1").await;
    for (tool, args, key, kind) in [
        (REORDER, json!({"search": "tea"}), "cost", "price"),
        (REORDER, json!({"search": "tea"}), "amount", "total"),
        (LIST, json!({"sort": "value"}), "value", "total"),
        (SUMMARY, json!({"by": "location"}), "value", "total"),
        ("getPrices", json!({"report": "margin"}), "margin", "price"),
        ("getSales", json!({"report": "best"}), "revenue", "total"),
        ("getSales", json!({"report": "unsold"}), "value", "total"),
        ("getSales", json!({"report": "waste"}), "value", "total"),
    ] {
        let card = card(&shop, tool, args).await;
        let column = card["columns"].as_array().unwrap().iter().find(|it| it["key"] == key);
        assert_eq!(column.unwrap()["money"], kind, "{card}");
        assert_eq!(card["rows"][0]["currency"], "£", "{card}");
    }
    let totals = card(&shop, SUMMARY, json!({})).await;
    let figures = totals["figures"].as_array().unwrap();
    let value = figures.iter().find(|it| it["label"] == "Value at cost (£)");
    assert_eq!(value.unwrap()["value"], "53.00");
}

#[tokio::test]
async fn a_long_list_is_whole_or_says_where_the_rest_is() {
    let line = |n: usize| format!("S{n:03},{},0,9,1", if n < 120 { "Nut & Bolt" } else { "Part" });
    let shop = Shop::with(&table("sku,name,qty,point,price", 600, line)).await;
    let extent = |card: &Value| json!([card["shown"], card["total"], card["csv"]]);

    let order = shop.call(REORDER, json!({"search": "bolt"})).await.unwrap();
    assert_eq!(order.data["shown"], 100);
    assert_eq!(extent(&order.card.unwrap()), json!([120, 120, null]));
    let cheap =
        card(&shop, "getPrices", json!({"report": "under", "price": 2, "search": "bolt"})).await;
    assert_eq!(extent(&cheap), json!([120, 120, null]));
    let order = card(&shop, REORDER, json!({})).await;
    assert_eq!(extent(&order), json!([500, 600, "/api/inventory/orders/draft?"]));

    let args =
        json!({"search": "nut & bolt", "status": "out_of_stock", "below": 1.5, "sort": "least"});
    let list = card(&shop, LIST, args).await;
    let query = serde_urlencoded::from_str(list["productsQuery"].as_str().unwrap()).unwrap();
    let page = shop.inventory.products(query).await.unwrap();
    assert_eq!((json!(page.total), &list["total"]), (json!(120), &json!(120)));
}

#[tokio::test]
async fn a_history_says_that_its_total_is_of_all_locations() {
    let shop = trading_shop().await;
    let sale = json!({"product": "T1", "kind": "sale", "quantity": "1", "location": "Front"});
    shop.record(sale).await.unwrap();
    let history = shop.call("getStockHistory", json!({"productId": "T1"})).await.unwrap();
    let entries = "10 March 2026, sale -1 at Front, making 6 overall; \
        10 March 2026, import +2 at Front, making 7 overall; 10 March 2026, import +5 at Back.";
    assert!(history.sentence.contains(entries), "{}", history.sentence);
    assert_eq!(history.card.unwrap()["points"][0]["date"], "2026-03-10");
}

#[tokio::test]
async fn a_question_back_is_told_apart_from_a_failure() {
    let shop = Shop::with("sku,name,at,qty | A,Red Tea,Shop,1 | B,Green Tea,Van,2").await;
    for (tool, args, asks_back) in [
        (STATUS, json!({"productId": "tea"}), json!(true)),
        (LIST, json!({"location": "moon"}), json!(true)),
        ("proposeStockChange", json!({"kind": "sale", "productId": "A"}), json!(true)),
        (STATUS, json!({"productId": "tofu"}), Value::Null),
    ] {
        assert_eq!(shop.call(tool, args).await.unwrap_err().data["asksBack"], asks_back, "{tool}");
    }
}
