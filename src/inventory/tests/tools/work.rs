//! The tools for changes, sales, dates, prices and tasks, on a small shop with a fixed date.

use super::*;
use crate::config::Config;
use crate::import::{ImportOptions, Importer};

const CHANGE: &str = "proposeStockChange";
const SALES: &str = "getSales";

const STOCK: &str = "\
SKU,Name,Supplier,Location,Qty,Unit,Cost,Price,Reorder Level,Case Size,Best Before,Lead Time Days
T1,Tea,Leaf Co,Front,2,each,£1.00,£4.00,10,6,2026-03-12,2
T1,Tea,Leaf Co,Back,5,each,£1.00,£4.00,10,6,2026-06-01,2
C1,Coffee,Leaf Co,Front,0,kg,£10.00,£20.00,1,,,
C1,Coffee,Leaf Co,Back,2.5,kg,£10.00,£20.00,1,,2026-03-09,
J1,Jam,Pots Ltd,Front,8,each,£3.00,£2.50,2,,,
B1,Buns,Pots Ltd,Front,0,each,,£0.80,4,,,
";

const TILL: &str = "\
Date,Receipt,SKU,Item,Quantity,Total
2026-03-02,1,T1,Tea,10,£40.00
2026-03-05,2,C1,Coffee,0.5,£10.00
2026-03-08,3,T1,Tea,5,£20.00
2026-03-08,4,T1,Tea,-1,-£4.00
2026-03-08,5,,Gift card,1,£15.00
";

/// On Tuesday 10 March 2026.
async fn shop(files: &[(&str, ImportKind)]) -> Shop {
    let mut shop = Shop::sample().await;
    shop.inventory =
        shop.reopen(StockSettings { today: "2026-03-10".parse().ok(), ..Default::default() }).await;
    let importer =
        Importer::new(shop.inventory.clone(), &Config::built_in().unwrap().columns).unwrap();
    for (text, kind) in files {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let options = ImportOptions { kind: *kind, ..Default::default() };
        importer.import(file.path(), "file.csv", options, |_, _| {}).await.unwrap();
    }
    shop
}

pub(super) async fn trading_shop() -> Shop {
    shop(&[(STOCK, ImportKind::Stock), (TILL, ImportKind::Sales)]).await
}

async fn assert_says(shop: &Shop, tool: &str, cases: &[(Value, &str)]) {
    for (args, sentence) in cases {
        assert_eq!(shop.says(tool, args.clone()).await, *sentence, "{args}");
    }
}

#[tokio::test]
async fn a_change_is_only_proposed_and_asks_for_what_is_unclear() {
    let shop = trading_shop().await;
    let before = json!(shop.list(json!({})).await);
    assert_says(&shop, CHANGE, &[
        (json!({"kind": "delivery", "productId": "tea", "quantity": 2, "unit": "cases", "toLocation": "back"}), "Proposed: Book in 12 Tea at Back: 5 to 17. Nothing changes until it is approved."),
        (json!({"kind": "delivery", "productId": "tea", "quantity": 2, "unit": "boxes", "location": "back"}), "Nothing has been changed. I cannot tell how much 2 boxes is: a box of Tea could be one of it, or a case of 6. Say it again in its own unit."),
        (json!({"kind": "waste", "productId": "tea", "quantity": 3}), "Proposed: Write off 3 Tea at Back: 5 to 2. Nothing changes until it is approved."),
        (json!({"kind": "waste", "productId": "tea", "quantity": 1}), "Nothing has been changed. Tea (T1) has 2 at Front and 5 at Back. At which location?"),
        (json!({"kind": "reserve", "productId": "coffee", "quantity": 500, "unit": "g"}), "Proposed: Put aside 0.5 kg of Coffee at Back: 2.5 to 2 available. Nothing changes until it is approved."),
        (json!({"kind": "reserve", "productId": "jam", "quantity": 9}), "Nothing has been changed. Only 8 of it is available at Front. Give a smaller quantity."),
        (json!({"kind": "count", "productId": "jam", "quantity": 0}), "Proposed: Record a count of 0 Jam at Front: 8 to 0, 8 short. Nothing changes until it is approved."),
        (json!({"kind": "sale", "productId": "jam"}), "Nothing has been changed. How many of Jam (J1)? Say it again with the quantity."),
        (json!({"kind": "transfer", "productId": "tea", "quantity": 3, "toLocation": "front"}), "Proposed: Move 3 Tea from Back to Front: 5 to 2, and 2 to 5. Nothing changes until it is approved."),
        (json!({"kind": "transfer", "productId": "tea", "quantity": 3, "location": "front"}), "Nothing has been changed. Tea (T1) has 2 at Front and 5 at Back. Which location should it move to?"),
        (json!({"kind": "transfer", "productId": "tea", "quantity": 3, "location": "front", "toLocation": "front"}), "Nothing has been changed. Tea (T1) has 2 at Front and 5 at Back. Which location should it move to?"),
        (json!({"kind": "waste", "productId": "jam", "quantity": 1, "toLocation": "the skip"}), "Proposed: Write off 1 Jam at Front: 8 to 7. Nothing changes until it is approved."),
        (json!({"kind": "order", "productId": "leaf co"}), "Proposed: Mark 12 Tea as ordered for Back: 0 to 12 incoming. Nothing changes until it is approved."),
        (json!({"kind": "undo", "productId": "jam"}), "Nothing has been changed. Jam (J1) has no movement to undo since a file last set its figure."),
    ]).await;
    assert_eq!(json!(shop.list(json!({})).await), before);
}

#[tokio::test]
async fn waste_is_reported_and_explained_until_it_is_reversed() {
    let shop = trading_shop().await;
    let receipt = shop
        .record(json!({"product": "J1", "kind": "waste", "quantity": "3", "note": "mouldy"}))
        .await
        .unwrap();
    assert_says(&shop, SALES, &[(json!({"report": "waste", "period": "this week"}), "Waste came to £9.00 at cost: Jam (J1), 3 written off, £9.00. This counts write-offs from 9 March 2026 to 10 March 2026, at the cost of the time, and not counts that came out short.")]).await;
    assert_says(&shop, "getStockHistory", &[(json!({"productId": "jam"}), "Jam (J1) has 5 on hand. Its history, latest first: 10 March 2026, waste -3 at Front, making 5 (\"mouldy\"); 10 March 2026, import +8 at Front, making 8. An import shows a net change, not sales.")]).await;
    assert_says(&shop, CHANGE, &[(json!({"kind": "undo", "productId": "jam"}), "Proposed: Reverse the waste of 3 Jam at Front: 5 to 8. Nothing changes until it is approved.")]).await;
    shop.inventory.reverse(&receipt.id).await.unwrap();
    assert_says(&shop, SALES, &[(json!({"report": "waste"}), "No waste was recorded. This counts write-offs from 11 February 2026 to 10 March 2026, at the cost of the time, and not counts that came out short.")]).await;
}

#[tokio::test]
async fn sales_answers_state_their_days() {
    assert_says(
        &trading_shop().await,
        SALES,
        &[
            (json!({"report": "best"}), "Best sellers, by quantity: Tea (T1), 14 sold for £56.00; Coffee (C1), 0.5 kg sold for £10.00. This counts sales less refunds from 2 March 2026 to 8 March 2026."),
            (json!({"report": "worst", "limit": 1}), "Worst sellers, by quantity: Jam (J1), 0 sold. This counts sales less refunds from 2 March 2026 to 8 March 2026."),
            (json!({"report": "unsold"}), "1 product in stock has not sold: Jam (J1), 8 left. This counts sales less refunds from 2 March 2026 to 8 March 2026."),
            (json!({"report": "total", "period": "last week"}), "Sales came to £81.00, with 14 units and 0.5 kg sold of 2 products. £15.00 of it is for things that the stock file does not list. This counts sales less refunds from 2 March 2026 to 8 March 2026."),
            (json!({"report": "total", "search": "tea", "period": "since 6 march"}), "Tea (T1), 4 sold for £16.00. This counts sales less refunds from 6 March 2026 to 8 March 2026. There are records for only 3 of the 5 days from 6 March 2026 to 10 March 2026."),
            (json!({"report": "total", "period": "yesterday"}), "I cannot tell: there are no records of sales on 9 March 2026. Those on record are from 2 March 2026 to 8 March 2026. Import a till's or a web shop's export as the kind \"sales\"."),
            (json!({"report": "total", "period": "tomorrow"}), "I cannot tell: that would be on 11 March 2026, which is still to come, and I do not forecast."),
            (json!({"report": "total", "period": "over christmas"}), "I cannot tell which days \"over christmas\" means. Give dates, such as \"from 1 to 14 March\"."),
            (json!({"report": "days_left", "search": "tea"}), "Tea (T1), lasts about 3.5 days (7 left, selling 2 a day). That is the stock divided by the average sold per day, over 7 days of sales from 2 March 2026 to 8 March 2026."),
            (json!({"report": "days_left", "search": "jam"}), "Jam (J1), 8 left, and it has not sold, so there is no rate to go by. That is the stock divided by the average sold per day, over 7 days of sales from 2 March 2026 to 8 March 2026."),
        ],
    )
    .await;
}

#[tokio::test]
async fn what_the_data_lacks_is_said() {
    let shop = Shop::sample().await;
    assert_says(&shop, SALES, &[(json!({"report": "best", "limit": 3}), "I cannot tell: there are no sales on record. Import a till's or a web shop's export as the kind \"sales\".")]).await;
    assert_says(&shop, "getExpiring", &[(json!({"search": "laptop"}), "I cannot tell: no stock matching \"laptop\" has a best-before date on record. Import a stock file with a column for it.")]).await;
    assert_says(&shop, "getPrices", &[(json!({"report": "best_margin"}), "I cannot tell: the stock file does not give both a cost and a price, in one currency, for any product.")]).await;
    assert_says(
        &shop,
        "getWorklist",
        &[(
            json!({"list": "refill"}),
            "I cannot tell: the stock file lists no product at two locations.",
        )],
    )
    .await;
}

#[tokio::test]
async fn dates_prices_tasks_and_orders() {
    let shop = trading_shop().await;
    assert_says(
        &shop,
        "getExpiring",
        &[
            (json!({"period": "the next 2 days"}), "2 lots are dated on or before 12 March 2026, the earliest first: Coffee (C1), 2.5 kg at Back, expired 9 March 2026; Tea (T1), 2 at Front, best before 12 March 2026. It leaves out 1 product with undated stock."),
            (json!({"search": "tea"}), "Best-before dates matching \"tea\": Tea (T1), 2 at Front, best before 12 March 2026; Tea (T1), 5 at Back, best before 1 June 2026."),
            (json!({"location": "front", "period": "today"}), "Nothing at Front is dated on or before 10 March 2026. The next is Tea (T1), 2 at Front, best before 12 March 2026. It leaves out 1 product with undated stock."),
        ],
    )
    .await;
    assert_says(
        &shop,
        "getPrices",
        &[
            (json!({"report": "margin", "search": "coffee"}), "Coffee (C1), margin 50%, £10.00 per kg (price £20.00, cost £10.00). Margin is price less cost, as a share of the price, with no allowance for tax."),
            (json!({"report": "below_cost"}), "1 product is priced below cost: Jam (J1), margin -20%, a loss of £0.50 (price £2.50, cost £3.00). The stock file does not give both a cost and a price, in one currency, for 1 product. Margin is price less cost, as a share of the price, with no allowance for tax."),
            (json!({"report": "under", "price": 4}), "2 products are priced under £4.00: Buns (B1), £0.80; Jam (J1), £2.50."),
            (json!({"report": "dearest", "limit": 1}), "Highest prices: Coffee (C1), £20.00 per kg."),
            (json!({"report": "quote", "search": "coffee", "quantity": 3000, "unit": "g"}), "Coffee (C1), 3 kg x £20.00 comes to £60.00 at the selling price (£30.00 at cost). That is more than the 2.5 kg left."),
        ],
    )
    .await;
    assert_says(
        &shop,
        "getWorklist",
        &[
            (json!({"list": "briefing"}), "Out of stock, 1 product: Buns. Past the best-before date, 1 product: Coffee (9 March 2026). Expiring within 3 days, 1 product: Tea (12 March 2026). Priced below cost, 1 product: Jam (price £2.50, cost £3.00). Low on stock, 1 product: Tea (7 left)."),
            (json!({"list": "refill", "toLocation": "front"}), "1 product to bring to Front: Coffee (C1), 0 kg at Front and 2.5 kg at Back. A product is listed when it has run out at a location, or is at or below that location's own reorder point, and another has some."),
            (json!({"list": "count_sheet", "location": "back"}), "The count sheet at Back has 2 lines: Coffee, 2.5 kg; Tea, 5. Download it, fill in Counted, and import it as a count."),
        ],
    )
    .await;
    assert_says(&shop, REORDER, &[(json!({}), "The order comes to £12.00 at cost (without 1 product with no cost). 2 products need reordering: Buns (B1), order 4 (0 left, reorder point 4); Tea (T1), order 12 (7 left, reorder point 10, sells 2 a day, lead time 2 days, cases of 6). By supplier: Leaf Co, 1 product, £12.00 at cost; Pots Ltd, 1 product. The rates are those of the sales from 2 March 2026 to 8 March 2026.")]).await;
}

#[tokio::test]
async fn the_value_on_a_past_date_comes_from_the_ledger() {
    let mut shop = trading_shop().await;
    shop.inventory =
        shop.reopen(StockSettings { today: "2026-03-12".parse().ok(), ..Default::default() }).await;
    shop.moves("J1", "sale", "2").await;
    assert_says(
        &shop,
        SUMMARY,
        &[
            (json!({"period": "yesterday"}), "At the end of 11 March 2026 the stock was worth £56.00 at cost. That is today's stock less the ledger's changes since, at today's costs."),
            (json!({"period": "on 28 february"}), "I cannot tell: the ledger does not go back to 28 February 2026. It starts on 10 March 2026."),
            (json!({"first": "value"}), "The stock is worth £50.00 at cost (covering every product with stock), and £93.00 at price (covering every product with stock). There are 4 products, with 13 units and 2.5 kg on hand. 1 is out of stock and 1 is low on stock. The figures were imported on 10 March 2026, and the latest movement was on 12 March 2026."),
        ],
    )
    .await;
    assert_says(
        &shop,
        "getStockHistory",
        &[(json!({"productId": "J1", "period": "yesterday"}), "At the end of 11 March 2026, Jam (J1) had 8 on hand. Jam (J1) has 6 on hand. Its history, latest first: 12 March 2026, sale -2 at Front, making 6; 10 March 2026, import +8 at Front, making 8. An import shows a net change, not sales.")],
    )
    .await;
}

#[tokio::test]
async fn dates_that_an_answer_could_mislead_about_are_spelled_out() {
    let shop = trading_shop().await;
    shop.moves("J1", "delivery", "6").await;
    for (tool, args, part) in [
        (
            CHANGE,
            json!({"kind": "delivery", "productId": "jam", "quantity": 6}),
            "booked in today already",
        ),
        (
            CHANGE,
            json!({"kind": "sale", "productId": "jam", "quantity": 1, "period": "yesterday"}),
            "\"yesterday\" is not recorded",
        ),
        (REORDER, json!({"search": "coffee"}), "2.5 kg left, 2.5 kg past the best-before date"),
        (
            SALES,
            json!({"report": "days_left", "search": "coffee"}),
            "2.5 kg past the best-before date",
        ),
        ("getExpiring", json!({"period": "9 march"}), "1 lot is dated on or before 9 March 2026"),
    ] {
        let sentence = shop.says(tool, args).await;
        assert!(sentence.contains(part), "{sentence}");
    }
}

#[tokio::test]
async fn a_delivery_that_was_proposed_twice_is_booked_once() {
    let shop = trading_shop().await;
    let asked =
        shop.call(CHANGE, json!({"kind": "delivery", "productId": "jam", "quantity": 6})).await;
    let plan = asked.unwrap().proposal.unwrap().plan;
    for is_first in [true, false] {
        let mut applying = shop.inventory.begin_applying().await.unwrap();
        assert_eq!(applying.apply(&plan, "", Origin::default()).await.is_ok(), is_first);
        if is_first {
            applying.commit().await.unwrap();
        }
    }
    assert_eq!(shop.product("J1").await.on_hand, Some(dec("14")));
}
