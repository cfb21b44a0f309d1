use super::*;

const STOCK: &str = "sku,at,qty,expires | A,Back,5,2027-02-01 | A,Back,3,2027-01-01 | A,Front,2,";

/// Each location's, as "3 by 01-01".
async fn lots(shop: &Shop) -> Vec<String> {
    let at = |location: &crate::inventory::view::ProductLocation| {
        let lots = location
            .lots
            .iter()
            .map(|it| format!("{} by {}", it.quantity, it.expires_on.format("%m-%d")));
        lots.collect::<Vec<_>>().join(", ")
    };
    shop.product("A").await.locations.iter().map(at).collect()
}

#[tokio::test]
async fn the_earliest_lot_goes_first_and_a_reversal_brings_it_back() {
    let shop = Shop::with(STOCK).await;
    assert_eq!(shop.product("A").await.expires_on, "2027-01-01".parse().ok());
    for (more, after) in [
        (json!({"kind": "waste"}), ["4 by 02-01", ""]),
        (
            json!({"kind": "transfer", "toLocation": "Front"}),
            ["4 by 02-01", "3 by 01-01, 1 by 02-01"],
        ),
        (
            json!({"kind": "delivery", "expiresOn": "2027-01-15"}),
            ["3 by 01-01, 4 by 01-15, 5 by 02-01", ""],
        ),
        (json!({"kind": "count", "quantity": 6}), ["1 by 01-01, 5 by 02-01", ""]),
        (json!({"kind": "count", "expiresOn": "2027-03-01"}), ["4 by 03-01", ""]),
        (json!({"kind": "sale", "quantity": 20}), ["", ""]),
    ] {
        let mut movement = json!({"product": "A", "quantity": 4, "location": "Back"});
        movement.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let id = shop.record(movement).await.unwrap().id;
        assert_eq!(lots(&shop).await, after, "{more}");
        shop.inventory.reverse(&id).await.unwrap();
        assert_eq!(lots(&shop).await, ["3 by 01-01, 5 by 02-01", ""], "{more}");
    }
}

#[tokio::test]
async fn a_file_without_dates_keeps_those_of_the_stock_that_is_left() {
    let shop = Shop::with(STOCK).await;
    shop.import("sku,at,qty | A,Back,6 | A,Front,2").await;
    assert_eq!(lots(&shop).await, ["1 by 01-01, 5 by 02-01", ""]);
    let delivery = "sku,at,qty,expires | A,Front,4,2027-03-01";
    shop.import_as(of_kind(ImportKind::Delivery), delivery).await.unwrap();
    assert_eq!(lots(&shop).await, ["1 by 01-01, 5 by 02-01", "4 by 03-01"]);
    let outcome = shop.import("sku,at,qty,expires | A,Back,6,2027-04-01 | A,Front,6,").await;
    assert_eq!((outcome.changed, lots(&shop).await), (1, vec!["6 by 04-01".into(), String::new()]));
}
