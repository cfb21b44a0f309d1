use super::search::Found;
use super::*;

const SHOP: &str = "sku,name,barcode,category,supplier,qty \
    | PRD002,Wireless Mouse,741360637481,,Acme,4 | AR-5381,Adjustable Race,,,,1 \
    | T1,Black Tee / M,,,,1 | T2,Black Tee / L,,,,1 | T3,Black Tee / XL,,,,1 \
    | 31,Gorgonzola Telino,,Cheese,,0 | 38,Côte de Blaye,,,,1 | 1,Chai,,,,39 | 2,Chai Latte,,,,1 \
    | 3,Iced Latte,,,,1 | B1,Bolt M8 x 20,,,,1 | B2,Bolt M20 x 8,,,,1 | C1,Cola 500ml,,,,1 \
    | 10,Widget 7,,,,1 | 11,Widget 10,,,,1 | P,Phone,,,,1 | V,Vitamin C,,,,1 | S,Silk,,,,1 \
    | X,Hat S,,,,1 | X,Hat M,,,,1 | 1.5,Shim,,,,1";

#[tokio::test]
async fn a_product_is_found_however_people_write_it() {
    let shop = Shop::with(SHOP).await;
    for (name, queries) in [
        ("Wireless Mouse", &["PRD002", "prd-002", "PRD002?", "product PRD002", "sku: #prd002"][..]),
        ("Wireless Mouse", &["741360637481", "0741360637481", "Wireless Mouse (PRD002)"]),
        ("Wireless Mouse", &["the mouse", "mice", "mouse wireless", "acme mouse", "wirless mose"]),
        ("Adjustable Race", &["AR-5381?", "ar5381", "the race"]),
        ("Black Tee / M", &["black tees in medium", "medium tee"]),
        ("Black Tee / XL", &["extra large black tee"]),
        ("Gorgonzola Telino", &["gorganzola", "gorg", "cheese", "product 31"]),
        ("Gorgonzola Telino", &["kilos of gorgonzola", "kg of gorgonzola", "the grams of telino"]),
        ("Côte de Blaye", &["cote de blaye", "bottles of COTE"]),
        ("Chai", &["chai", "Chais", "chai stock"]),
        ("Bolt M20 x 8", &["bolt m20 x 8"]),
        ("Cola 500ml", &["cola 500 ml", "litres of cola", "crates of cola"]),
        ("Widget 10", &["widget 10"]),
        ("Widget 7", &["10"]),
        ("Hat M", &["hat medium"]),
    ] {
        for query in queries {
            match shop.inventory.find(query).await.unwrap() {
                Found::One(found) => assert_eq!(found.item.title(), name, "{query}"),
                other => panic!("{query}: {other:?}"),
            }
        }
    }
}

#[tokio::test]
async fn a_near_code_or_another_product_is_not_a_match() {
    let shop = Shop::with(SHOP).await;
    let queries =
        ["PRD009", "PRD02", "741360637482", "1/5", "widget 11x", "phone case", "vitamin a"];
    for query in queries.into_iter().chain(["milk", "gaming mouse", "the", "?", "itm_1"]) {
        let found = shop.inventory.find(query).await.unwrap();
        assert!(matches!(found, Found::Nothing), "{query}: {found:?}");
    }
}

#[tokio::test]
async fn an_ambiguous_name_or_sku_gives_its_candidates() {
    let shop = Shop::with(SHOP).await;
    let refusal =
        shop.call("getLastStockUpdate", json!({"productId": "lattes"})).await.unwrap_err();
    assert_eq!(
        refusal.sentence,
        "2 products match \"lattes\": Chai Latte (SKU 2), 1 left; Iced Latte (SKU 3), 1 left. Which one do you mean?"
    );
    assert_eq!(refusal.card.unwrap()["rows"][1]["name"], "Iced Latte");
    assert!(matches!(shop.inventory.find("X").await.unwrap(), Found::Several { total: 2, .. }));
}

#[tokio::test]
async fn lists_filter_sort_and_page() {
    let shop = Shop::with(
        "sku,name,category,at,qty,incoming,cost | A,Red helmet,Safety,Shop,2,,50 \
         | A,Red helmet,Safety,Main Warehouse,30,, | B,Blue helmet,Safety,Shop,-1,6,5 \
         | C,Rope,Climbing,Main Warehouse,100,,1 | D,Fitting,,Shop,,,",
    )
    .await;
    for (query, skus) in [
        (json!({"q": "helmets"}), "AB"),
        (json!({"q": "safety red"}), "A"),
        (json!({"q": "helmet", "location": "warehouse"}), "A"),
        (json!({"q": "climbng", "status": ""}), "C"),
        (json!({"status": "low_stock"}), ""),
        (json!({"status": "low_stock", "location": "shop"}), "A"),
        (json!({"status": "negative"}), "B"),
        (json!({"status": "on_order"}), "B"),
        (json!({"below": "32"}), "B"),
        (json!({"sort": "most"}), "CABD"),
        (json!({"sort": "least"}), "BACD"),
        (json!({"sort": "value"}), "ACDB"),
    ] {
        let page = shop.list(query.clone()).await;
        let found: String = page.items.into_iter().filter_map(|item| item.sku).collect();
        assert_eq!((found.as_str(), page.total), (skus, skus.len() as u64), "{query}");
    }
    let page = shop.list(json!({"limit": 2, "offset": 1})).await;
    assert_eq!((page.items[0].name.as_str(), page.total, page.next), ("Blue helmet", 4, Some(3)));
}

#[tokio::test]
async fn the_lexicon_knows_the_words_of_live_names() {
    let shop = Shop::sample().await;
    let words = crate::text::words("We have mice and Laptops but no chai");
    assert_eq!(shop.inventory.words_in_names(&words).await.unwrap(), ["mouse", "laptop"]);
}
