use super::*;
use crate::inventory::store::imports;

#[tokio::test]
async fn an_earlier_days_value_is_todays_stock_less_the_changes_since() {
    let (shop, day) =
        (Shop::sample().await, |day| chrono::NaiveDate::from_ymd_opt(2025, 3, day).unwrap());
    let on = async |number| {
        shop.reopen(StockSettings { today: Some(day(number)), ..Default::default() }).await
    };
    let header = "sku,at,qty,cost";
    let first = format!("{header} | A,Shop,10,2 | A,Van,1,2 | B,Shop,4,5 | C,Shop,1,");
    stage(&on(10).await, &first).await.commit().await.unwrap();
    let sale = json!({"product": "A", "kind": "sale", "quantity": 3, "location": "Shop"});
    on(12).await.record(serde_json::from_value(sale).unwrap(), None).await.unwrap();
    for (number, rows) in [(14, "A,Shop,20,2"), (16, "A,Shop,30,2"), (18, "A,Shop,99,2")] {
        let inventory = on(number).await;
        let outcome =
            stage(&inventory, &format!("{header} | {rows}")).await.commit().await.unwrap();
        if number == 18 {
            inventory.undo(&outcome.id.unwrap()).await.unwrap();
        }
    }

    let mut db = shop.scratch.database.begin_read().await.unwrap();
    let generation = imports::live(&mut db).await.unwrap().generation;
    for (number, start) in [(9, Some(day(10))), (10, None)] {
        let found = crate::inventory::past::starts_after(&mut db, day(number), day(20)).await;
        assert_eq!(found.unwrap(), start);
    }
    for (number, place, value, left_out) in [
        (11, None, "42", 1),
        (12, None, "36", 1),
        (12, Some("shop"), "34", 1),
        (14, None, "42", 0),
        (17, None, "62", 0),
    ] {
        let past = crate::inventory::past::value(&mut db, generation, day(number), place, "cost")
            .await
            .unwrap();
        assert_eq!((past.amounts[&None], past.left_out), (dec(value), left_out), "{number}");
    }
}
