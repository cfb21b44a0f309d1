//! No figure changes in silence.

use super::*;

fn kinds(outcome: &LoadOutcome) -> Vec<AlertKind> {
    assert!(outcome.alerts.iter().zip(&outcome.warnings).all(|(alert, it)| alert.message == *it));
    outcome.alerts.iter().map(|alert| alert.kind).collect()
}

/// Each as "field: before>after".
fn changes(outcome: &LoadOutcome) -> Vec<String> {
    let show = |value: &Option<String>| value.clone().unwrap_or_default();
    let first = outcome.changes.iter().map(|it| (&it.field, &it.samples[0]));
    first.map(|(field, it)| format!("{field}: {}>{}", show(&it.before), show(&it.after))).collect()
}

fn worth(outcome: &LoadOutcome) -> Vec<String> {
    let values = outcome.totals.value.iter();
    values
        .map(|it| {
            format!("{} {}{}", it.basis, it.currency.as_deref().unwrap_or_default(), it.amount)
        })
        .collect()
}

#[tokio::test]
async fn a_new_name_keeps_the_details_and_is_a_change() {
    let shop = Shop::with("sku,name,qty,cost,supplier,barcode,point,discontinued,Size | A1,Red mug,4,2,Acme,111,3,y,L").await;
    let before = json!(shop.product("A1").await);
    let outcome = shop.import("sku,name,qty | A1,Red mug 300ml,4").await;
    assert_eq!(
        (changes(&outcome), outcome.warnings),
        (vec!["name: Red mug>Red mug 300ml".into()], vec![])
    );
    let mut after = json!(shop.product("A1").await);
    after["name"] = json!("Red mug");
    assert_eq!(after, before);
    assert!(
        shop.import("sku,name,qty | A1,Spade,4").await.warnings[0]
            .contains("quite different names")
    );
}

#[tokio::test]
async fn a_rename_at_one_location_is_one_product_and_a_stranger_with_its_sku_is_named() {
    let shop = Shop::with("sku,name,at,qty | A1,Red mug,Shop,4 | A1,Red mug,Van,1").await;
    assert_eq!(shop.import("sku,name,at,qty | A1,Scarlet cup,Shop,4").await.totals.products, 1);
    assert_eq!(shop.import("sku,name,at,qty | A1,Scarlet cups,Depot,4").await.totals.products, 1);
    let outcome = shop.import("sku,name,at,qty | A1,Spade,Shed,4").await;
    assert!(outcome.totals.products == 2 && outcome.warnings[0].contains("has the same SKU"));
}

#[tokio::test]
async fn every_changed_field_is_counted_with_samples() {
    let header = "sku,at,qty,price,bin,incoming,Origin";
    let shop =
        Shop::with(&format!("{header} | A,Shop,1,2.5,B1,3,Spain | B,Shop,1,1,,, | C,Shop,1,,,,"))
            .await;
    let outcome = shop
        .import(&format!("{header} | A,Shop,1,250,B2,,Italy | B,Shop,1,100,,, | C,Shop,1,,,,"))
        .await;
    assert_eq!((outcome.changed, outcome.unchanged, outcome.changes[0].products), (2, 1, 2));
    assert_eq!(
        changes(&outcome),
        ["price: 2.5>250", "Origin: Spain>Italy", "bin: B1>B2", "incoming: 3>"]
    );
}

#[tokio::test]
async fn a_kept_cost_follows_a_new_unit_or_is_dropped() {
    let shop = Shop::with("sku,qty,unit,cost,point | A,40,kg,2,5").await;
    let grams = shop.import("sku,qty,unit | A,40000,g").await;
    assert_eq!(
        (worth(&grams), kinds(&grams)),
        (vec!["cost 80".into()], vec![AlertKind::UnitChanged])
    );
    assert_eq!(shop.product("A").await.reorder_point, Some(dec("5000")));
    let sacks = shop.import("sku,qty,unit | A,2,sack").await;
    assert_eq!((worth(&sacks), kinds(&sacks)), (vec![], vec![AlertKind::UnitChanged]));

    let shop =
        Shop::with("sku,at,qty,unit,cost | A,Shop,3,pcs,2 | B,Shop,1,kg,4 | B,Van,2,kg,4").await;
    let outcome = shop.import("sku,at,qty,unit | A,Shop,3,each | B,Shop,500,g").await;
    assert_eq!(
        (worth(&outcome), shop.product("B").await.on_hand),
        (vec!["cost 16".into()], Some(dec("2500")))
    );
}

#[tokio::test]
async fn a_kept_cost_keeps_its_currency() {
    let shop = Shop::with("sku,qty,cost,currency | A,1,2,£").await;
    let outcome = shop.import("sku,qty,price,currency | A,1,900,¥").await;
    assert_eq!(
        (worth(&outcome), kinds(&outcome)),
        (vec!["cost £2".into(), "price ¥900".into()], vec![AlertKind::CurrencyChanged])
    );
    assert!(
        shop.says("getProductStockStatus", json!({"productId": "A"}))
            .await
            .contains("Cost £2.00, price ¥900")
    );
    let next = shop.import("sku,qty | A,2").await;
    assert_eq!(
        (worth(&next), kinds(&next)),
        (vec!["cost £4".into(), "price ¥1800".into()], vec![])
    );
}

#[tokio::test]
async fn a_renamed_location_is_asked_about_and_can_be_declared() {
    let shop = Shop::with("sku,at,qty,bin | A,Shop,10,B1 | B,Shop,4,").await;
    let file = "sku,at,qty | A,Main Shop,10 | B,Main Shop,4";
    let held = shop
        .import_as(LoadRequest { consent: Consent::NoAlerts, ..Default::default() }, file)
        .await
        .unwrap();
    assert_eq!((&held.id, shop.units().await.as_str()), (&None, "14"));
    let renames = vec![held.alerts[0].rename_location.as_ref().unwrap().parse().unwrap()];
    let outcome =
        shop.import_as(LoadRequest { renames, ..Default::default() }, file).await.unwrap();
    assert_eq!((kinds(&outcome), shop.units().await.as_str()), (vec![], "14"));
    let places = json!(shop.product("A").await.locations);
    assert_eq!(
        [&places[0]["location"], &places[0]["bin"], &places[1]],
        [&json!("Main Shop"), &json!("B1"), &Value::Null]
    );
}

#[tokio::test]
async fn losing_locations_or_most_of_one_is_an_alert() {
    let stock = "sku,at,qty | A,Shop,1 | A,Van,1 | B,Shop,1 | C,Shop,1";
    for (file, expected) in [
        ("sku,qty | A,2 | B,1 | C,1", vec![AlertKind::LocationsLost]),
        ("sku,at,qty | A,Shop,12", vec![AlertKind::MostRemoved]),
        ("sku,at,qty | A,Shop,1 | B,Shop, | C,Shop,", vec![AlertKind::MostRemoved]),
        ("sku,at,qty | A,Shop,12 | B,Shop,0", vec![]),
    ] {
        assert_eq!(kinds(&Shop::with(stock).await.import(file).await), expected, "{file}");
    }
}

#[tokio::test]
async fn a_file_that_would_wipe_out_a_sale_names_it() {
    for (file, is_alert, is_warned) in [
        ("sku,qty | A,40", true, true),
        ("sku,qty,date | A,38,2020-01-01", true, true),
        ("sku,qty | A,38", false, true),
        ("sku,qty,date | A,38,2199-01-01", false, false),
        ("sku,qty | A,25", false, false),
    ] {
        let shop = Shop::with("sku,qty | A,40").await;
        shop.moves("A", "sale", "15").await;
        let outcome = shop.import(file).await;
        let found = (
            kinds(&outcome) == [AlertKind::NewerMovements],
            outcome.warnings.concat().contains("A (-15"),
        );
        assert_eq!(found, (is_alert, is_warned), "{file}");
    }
}

#[tokio::test]
async fn a_count_or_a_delivery_touches_only_its_lines() {
    let shop = Shop::with(
        "sku,name,at,qty,unit,price,incoming | A,Tape,Shop,1,,2,20 | A,Tape,Van,1,,2, | B,Ham,Shop,2,kg,9, | U,Fee,Shop,,,,",
    )
    .await;
    let file = "sku,name,at,qty,unit,price | A,Tape 50mm,shop,12,,1 | B,Ham,,500,g,4";
    let delivery = shop.import_as(of_kind(ImportKind::Delivery), file).await.unwrap();
    assert_eq!(
        (changes(&delivery), &delivery.warnings),
        (vec!["onHand: 1>13".into(), "incoming: 20>8".into()], &vec![])
    );
    assert_eq!(
        (shop.product("B").await.on_hand, delivery.totals.freshness.unwrap().source.as_str()),
        (Some(dec("2.5")), "stock.csv")
    );
    assert!(
        shop.says("getStockHistory", json!({"productId": "A"}))
            .await
            .contains("delivery +12 at Shop")
    );

    for (kind, file, alert, changed) in [
        (ImportKind::Count, "sku,qty | A,5", AlertKind::LinesLeftOut, 0),
        (ImportKind::Delivery, "sku,qty,unit | B,1,case", AlertKind::LinesLeftOut, 0),
        (ImportKind::Delivery, "sku,qty | U,1", AlertKind::LinesLeftOut, 0),
        (ImportKind::Count, "sku,at,qty | B,Shp,2", AlertKind::NewLocation, 1),
        (ImportKind::Delivery, "name,qty | Tpe,2", AlertKind::NewProducts, 1),
    ] {
        let outcome = shop.import_as(of_kind(kind), file).await.unwrap();
        assert_eq!(
            (kinds(&outcome), outcome.changed + outcome.added),
            (vec![alert], changed),
            "{file}"
        );
    }
}

#[tokio::test]
async fn a_line_that_could_mean_several_products_is_left_out() {
    let shop = Shop::with("sku,name,qty | X,Hat S,1 | X,Hat M,2 | P,Pin,1 | Q,Pin,1").await;
    for file in ["sku,qty | X,9", "name,qty | pin,9"] {
        let outcome = shop.import_as(of_kind(ImportKind::Count), file).await.unwrap();
        assert!(
            outcome.changes_nothing() && kinds(&outcome) == [AlertKind::LinesLeftOut],
            "{file}"
        );
    }
}

#[tokio::test]
async fn a_count_at_a_location_is_not_added_to_stock_without_one() {
    let shop = Shop::with("sku,qty | A,40 | B,40").await;
    let count = json!({"product": "A", "kind": "count", "quantity": "38", "location": "Shop"});
    assert_eq!(shop.record(count).await.unwrap().location.as_deref(), Some("Shop"));
    shop.import_as(of_kind(ImportKind::Count), "sku,at,qty | B,Shop,40").await.unwrap();
    assert_eq!(shop.units().await, "78");
    ledger::assert_balanced(&shop).await;
}

#[tokio::test]
async fn a_delivery_adds_to_the_sample_or_replaces_it() {
    for (file, products) in [("sku,qty | PRD002,24", 4), ("sku,qty | A,24", 1)] {
        let outcome =
            Shop::sample().await.import_as(of_kind(ImportKind::Delivery), file).await.unwrap();
        assert_eq!(outcome.totals.products, products);
    }
}

#[tokio::test]
async fn a_retry_does_not_use_up_the_undo() {
    let shop = Shop::with("sku,qty | A,1").await;
    let (first, retry) = (shop.import("sku,qty | Z,9").await, shop.import("sku,qty | Z,9").await);
    assert_eq!(first.id, retry.id);
    let listed = shop.inventory.imports().await.unwrap().items;
    assert_eq!(listed.iter().map(|it| it.can_undo).collect::<Vec<_>>(), [true, false]);
    shop.inventory.undo(&retry.id.unwrap()).await.unwrap();
    assert_eq!(shop.names(json!({})).await, ["A"]);
}

#[tokio::test]
async fn confirming_does_what_was_checked_or_nothing() {
    let (shop, file) =
        (Shop::with("sku,at,qty | A,Shop,10 | B,Van,5").await, "sku,at,qty | A,Shop,20");
    let check = async || stage(&shop.inventory, file).await.preview().await.unwrap().check;
    let confirm = async |check: String, file| {
        shop.import_as(LoadRequest { consent: Consent::Checked(check), ..Default::default() }, file)
            .await
    };
    let stale = check().await;
    shop.moves("A", "sale", "1").await;
    assert!(matches!(confirm(stale, file).await, Err(InventoryError::Conflict(_))));
    assert!(confirm(check().await, "sku,at,qty | A,Shop,21").await.is_err());
    let fresh = check().await;
    shop.moves("B", "sale", "1").await;
    confirm(fresh, file).await.unwrap();
    assert_eq!(shop.units().await, "24");
}

#[tokio::test]
async fn marks_tell_locations_apart_but_may_be_left_off() {
    let shop =
        Shop::with("sku,at,qty | A,パン,1 | A,バン,2 | A,Kho Hà,4 | A,Kho Hạ,8 | A,Café,16").await;
    assert_eq!(shop.product("A").await.locations.len(), 5);
    assert_eq!(shop.list(json!({"location": "KHO HẠ"})).await.items[0].on_hand, Some(dec("8")));
    let sale = |at| json!({"product": "A", "kind": "sale", "quantity": "1", "location": at});
    assert_eq!(shop.record(sale("cafe")).await.unwrap().location.as_deref(), Some("Café"));
    assert!(shop.record(sale("kho ha")).await.is_err());
    shop.import("sku,at,qty | A,CAFE,32").await;
    assert_eq!(shop.units().await, "47");
}

#[tokio::test]
async fn a_cost_of_zero_lowers_no_average() {
    for places in [["", ""], ["Shop", "Van"]] {
        let shop =
            Shop::with(&format!("sku,at,qty,cost | A,{},10,5 | A,{},10,0", places[0], places[1]))
                .await;
        assert_eq!(shop.product("A").await.cost, Some(dec("5")));
    }
}

#[tokio::test]
async fn values_are_ranked_within_each_currency() {
    let shop = Shop::with(
        "name,qty,cost,currency | Yen,1,1000,JPY | Low,1,5,GBP | None,1,,GBP | High,1,900,GBP",
    )
    .await;
    assert_eq!(shop.names(json!({"sort": "value"})).await, ["High", "Low", "Yen", "None"]);
    assert!(
        shop.says("listProducts", json!({"sort": "value"})).await.contains("within each currency")
    );
}

#[tokio::test]
async fn a_check_does_not_outlive_another_import() {
    let (shop, file) = (Shop::sample().await, "sku,at,qty | A,Shop,20");
    let check = stage(&shop.inventory, file).await.preview().await.unwrap().check;
    // The file would still add one product, but no longer be all of the stock.
    shop.import("sku,at,qty | B,Van,5").await;
    let request = LoadRequest { consent: Consent::Checked(check), ..Default::default() };
    assert!(matches!(shop.import_as(request, file).await, Err(InventoryError::Conflict(_))));
    assert_eq!(shop.units().await, "5");
}
