use super::*;

const STOCK: &str = "sku,name,supplier,qty,incoming,point,lot,case,lead,cost,currency \
    | A,Tea,Leaf,2,1,10,,6,,1.5,GBP | B,Mint,Leaf,5,0,5,20,,,0.25,GBP | C,Chai,Leaf,0,0,3,,,,,GBP \
    | D,Milk,Dairy,9,0,2,,12,3,1,GBP | E,Cream,Dairy,1,9,5,,,2,2,GBP | F,=Bags,,0,0,0,,,,3,GBP";

async fn drafts(shop: &Shop, query: Value) -> Result<Drafts> {
    shop.inventory.draft_orders(&serde_json::from_value(query).unwrap()).await
}

/// Each as "supplier: 12 Tea, 3 Chai = total".
fn in_short(drafts: &Drafts) -> Vec<String> {
    let order = |order: &crate::inventory::orders::Order| {
        let lines: Vec<_> =
            order.lines.iter().map(|it| format!("{} {}", it.quantity, it.product.name)).collect();
        format!(
            "{}: {} = {}",
            order.supplier.as_deref().unwrap_or_default(),
            lines.join(", "),
            order.total.unwrap()
        )
    };
    drafts.orders.iter().map(order).collect()
}

async fn sell_milk(shop: &Shop, days: std::ops::RangeInclusive<u32>) {
    let mut file = SalesFile::default();
    for day in days {
        let line = SaleLine {
            line: day.into(),
            day: chrono::NaiveDate::from_ymd_opt(2025, 3, day).unwrap(),
            product: SoldProduct { sku: Some("D".into()), ..SoldProduct::default() },
            quantity: dec("4"),
            revenue: None,
            location: None,
            occasion: String::new(),
            is_void: false,
        };
        file.add(line).unwrap();
    }
    let (source, consent) = ("till.csv".into(), Consent::default());
    let request = SalesRequest { source, consent, dry_run: false, deduct: false, again: false };
    shop.inventory.import_sales(file, request).await.unwrap();
}

#[tokio::test]
async fn without_sales_each_supplier_gets_the_gap_in_whole_cases() {
    let shop = Shop::with(STOCK).await;
    let all = drafts(&shop, json!({})).await.unwrap();
    assert_eq!(in_short(&all), [": 1 =Bags = 3", "Leaf: 12 Tea, 20 Mint, 3 Chai = 23"]);
    assert_eq!(
        all.as_csv(false).lines().collect::<Vec<_>>()[1..3],
        [",F,'=Bags,1,,,,3,3,GBP", "Leaf,A,Tea,12,,2,6,1.5,18,GBP"]
    );
    assert_eq!(
        drafts(&shop, json!({"supplier": "leaf"})).await.unwrap().as_text(),
        "Order for Leaf\n- 12 x Tea (A), 2 cases of 6\n- 20 x Mint (B)\n- 3 x Chai (C)\n\
         Total at cost: GBP 23.00, without 1 that has no cost\n"
    );
    assert_eq!(
        in_short(&drafts(&shop, json!({"supplier": "(none)"})).await.unwrap()),
        [": 1 =Bags = 3"]
    );
    assert_eq!(
        in_short(&drafts(&shop, json!({"q": "mint"})).await.unwrap()),
        ["Leaf: 20 Mint = 5"]
    );
    let error = drafts(&shop, json!({"supplier": "Nobody"})).await.unwrap_err().to_string();
    assert!(error.contains("Dairy"), "{error}");
}

#[tokio::test]
async fn a_week_of_sales_and_a_lead_time_size_the_order() {
    let (shop, dairy) = (Shop::with(STOCK).await, || json!({"supplier": "Dairy"}));
    sell_milk(&shop, 1..=6).await;
    assert!(drafts(&shop, dairy()).await.unwrap().orders.is_empty());
    sell_milk(&shop, 7..=7).await;
    // 4 a day for 3 + 7 days, less the 9 in stock, is 31.
    let sized = drafts(&shop, dairy()).await.unwrap();
    assert_eq!(in_short(&sized), ["Dairy: 36 Milk = 36"]);
    assert_eq!(sized.orders[0].lines[0].sold_per_day, Some(dec("4")));
    assert!(sized.formula.contains("sold per day x (lead days + 7)"));
}

#[tokio::test]
async fn a_draft_that_is_marked_as_ordered_is_one_movement_and_is_not_drafted_again() {
    let (shop, leaf) = (Shop::with(STOCK).await, || json!({"supplier": "Leaf"}));
    let proposed =
        shop.inventory.propose_orders(&serde_json::from_value(leaf()).unwrap()).await.unwrap();
    assert_eq!(shop.product("A").await.incoming, Some(dec("1")));
    let mut applying = shop.inventory.begin_applying().await.unwrap();
    let (_, id) = applying.apply(&proposed.plan, "", Origin::default()).await.unwrap();
    applying.commit().await.unwrap();
    assert_eq!(shop.product("A").await.incoming, Some(dec("13")));
    assert!(drafts(&shop, leaf()).await.unwrap().orders.is_empty());
    shop.inventory.reverse(&id).await.unwrap();
    assert_eq!(
        in_short(&drafts(&shop, leaf()).await.unwrap()),
        ["Leaf: 12 Tea, 20 Mint, 3 Chai = 23"]
    );
}

#[tokio::test]
async fn costs_in_two_currencies_give_no_total() {
    let shop = Shop::with("sku,qty,cost,currency | A,0,1,GBP | B,0,100,JPY").await;
    assert_eq!(drafts(&shop, json!({})).await.unwrap().orders[0].total, None);
}
