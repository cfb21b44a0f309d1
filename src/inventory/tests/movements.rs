use super::*;

#[tokio::test]
async fn decimals_add_up_exactly() {
    let shop = Shop::sample().await;
    shop.moves("PRD003", "delivery", "0.1").await;
    shop.moves("prd003", "delivery", "0.2").await;
    let after = json!(shop.moves("PRD003", "sale", "0.3").await);
    assert_eq!((&after["onHand"], &after["status"]), (&json!("0"), &json!("out_of_stock")));
    assert_eq!(shop.units().await, "63");
}

#[tokio::test]
async fn a_count_keeps_what_is_committed_and_a_delivery_uses_up_what_is_incoming() {
    let shop = Shop::with("sku,qty,committed,incoming | A,10,4,5").await;
    assert_eq!(shop.moves("A", "count", "7").await.available, Some(dec("3")));
    assert_eq!(shop.moves("A", "delivery", "2").await.incoming, Some(dec("3")));
    assert_eq!(shop.moves("A", "delivery", "9").await.incoming, Some(dec("0")));
    assert_eq!(shop.moves("A", "sale", "20").await.on_hand, Some(dec("-2")));
}

#[tokio::test]
async fn a_transfer_moves_stock_between_locations() {
    let shop = Shop::with("sku,at,qty | A,Shop,10 | B,Van,1").await;
    let transfer = json!({"product": "A", "kind": "transfer", "quantity": 4, "toLocation": "VAN"});
    let receipt = shop.record(transfer).await.unwrap();
    assert_eq!(
        (receipt.location.unwrap(), receipt.to_location.unwrap()),
        ("Shop".into(), "Van".into())
    );
    let van = shop.list(json!({"location": "van"})).await;
    assert_eq!((van.total, van.items[0].on_hand), (2, Some(dec("4"))));
    assert_eq!(shop.units().await, "11");
}

#[tokio::test]
async fn a_movement_that_cannot_be_right_says_why_and_changes_nothing() {
    let shop = Shop::with(
        "sku,name,at,qty | A,Tape,Shop,1 | A,Tape,Van,1 | X,Hat S,Shop,1 | X,Hat M,Shop,1 | U,Fee,Shop,",
    )
    .await;
    for (changes, cause) in [
        (json!({}), "one of: Shop, Van"),
        (json!({"location": "Moon"}), "Choose from: Shop, Van"),
        (json!({"product": "X"}), "Several products"),
        (json!({"product": "Tape"}), "No product"),
        (json!({"product": "U"}), "Record a count first"),
        (json!({"quantity": "-1"}), "above zero"),
        (json!({"quantity": "79228162514264337593543950335"}), "at most"),
        (json!({"kind": "transfer"}), "toLocation"),
        (json!({"kind": "transfer", "location": "Van", "toLocation": "van"}), "two different"),
    ] {
        let mut movement = json!({"product": "A", "kind": "sale", "quantity": "1"});
        movement.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let error = shop.record(movement).await.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(shop.units().await, "4");
    let hat = shop.product("hat m").await.id;
    assert_eq!(shop.moves(&hat, "sale", "1").await.name, "Hat M");
    assert_eq!(shop.moves("U", "count", "2").await.on_hand, Some(dec("2")));
}

/// On hand, available and incoming.
pub fn figures(product: &Product) -> String {
    let figures = [product.on_hand, product.available, product.incoming];
    figures.map(|figure| figure.unwrap_or_default().to_string()).join(" ")
}

#[tokio::test]
async fn each_kind_changes_its_own_figures() {
    let shop = Shop::with("sku,qty | A,10").await;
    for (kind, quantity, after) in [
        ("waste", "3", "7 7 0"),
        ("return", "1", "8 8 0"),
        ("reserve", "5", "8 3 0"),
        ("release", "2", "8 5 0"),
        ("order", "12", "8 5 12"),
        ("delivery", "10", "18 15 2"),
    ] {
        assert_eq!(figures(&shop.moves("A", kind, quantity).await), after, "{kind}");
    }
    for (kind, cause) in
        [("reserve", "Only 15 of it is available"), ("release", "Only 3 of it is put aside")]
    {
        let error =
            shop.record(json!({"product": "A", "kind": kind, "quantity": 16})).await.unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    super::ledger::assert_balanced(&shop).await;
}

#[tokio::test]
async fn an_order_is_used_up_wherever_it_is_delivered() {
    let shop = Shop::with("sku,at,qty | A,Back,9 | A,Front,1").await;
    assert_eq!(shop.moves("A", "order", "12").await.locations[0].incoming, Some(dec("12")));
    shop.import_as(of_kind(ImportKind::Delivery), "sku,at,qty | A,Front,5").await.unwrap();
    assert_eq!(figures(&shop.product("A").await), "15 15 7");
}

#[tokio::test]
async fn what_was_reserved_and_ordered_outlasts_a_stock_file_that_does_not_speak_of_it() {
    let shop = Shop::with("sku,qty | A,10").await;
    shop.moves("A", "reserve", "2").await;
    shop.moves("A", "order", "12").await;
    for (file, after) in [
        ("sku,qty | A,8", "8 6 12"),
        ("sku,qty | A,13", "13 11 7"),
        ("sku,qty,committed,incoming | A,13,0,0", "13 13 0"),
    ] {
        shop.import(file).await;
        assert_eq!(figures(&shop.product("A").await), after, "{file}");
    }
}
