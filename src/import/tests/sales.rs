use serde_json::{Value, json};

use super::*;

const STOCK: &str = "SKU,Name,Barcode,Qty,Unit,Price
A,Tea,5000000000017,40,each,£2.00
B,Brie,,5,kg,£20.00
C,Jam,,9,each,£3.00
";
pub const DAILY: &str = "Date,SKU,Item,Qty,Net Sales\n";

pub fn as_sales() -> ImportOptions {
    ImportOptions { kind: ImportKind::Sales, ..ImportOptions::default() }
}

impl Shop {
    pub async fn grocer() -> Self {
        let today = "2025-03-31".parse().ok();
        let shop = Self::set_up(StockSettings { today, ..StockSettings::default() }).await;
        shop.import(STOCK).await.unwrap();
        shop
    }

    pub async fn till(&self, header: &str, lines: &str) -> ImportReport {
        self.import_with(&format!("{header}{lines}\n"), as_sales()).await.unwrap()
    }

    async fn sold_in(&self, query: Value) -> String {
        let page =
            self.importer.inventory.sales(serde_json::from_value(query).unwrap()).await.unwrap();
        let items = page
            .items
            .iter()
            .map(|it| format!("{} {} for {}", it.quantity, it.product.name, show(it.revenue)));
        format!("{} = {}", items.collect::<Vec<_>>().join(", "), page.revenue)
    }

    /// As "2 Tea for 4, 1 Jam for 3 = 7".
    pub async fn sold(&self) -> String {
        self.sold_in(json!({})).await
    }

    pub async fn item(&self, sku: &str) -> Value {
        let query = serde_json::from_value(json!({ "q": sku })).unwrap();
        json!(self.importer.inventory.products(query).await.unwrap().items[0])
    }

    pub async fn sell(&self, kind: &str, quantity: &str) -> String {
        let movement = json!({"product": "A", "kind": kind, "quantity": quantity});
        let movement = serde_json::from_value(movement).unwrap();
        self.importer.inventory.record(movement, None).await.unwrap().id
    }
}

#[tokio::test]
async fn refunds_are_netted_and_unknown_products_reported() {
    let shop = Shop::grocer().await;
    let lines = "2025-03-01,A,Tea,5,10\n2025-03-02,A,Tea,-1,-2\n2025-03-02,B,Brie,0.25,5\n\
        2025-03-03,Z,Gift card,1,20\nsoon,C,Jam,1,3\nTotal,,,5.25,33";
    let report = shop.till(DAILY, lines).await;
    let sales = json!(report.sales);
    assert_eq!(
        [&sales["revenue"], &sales["refunds"], &sales["to"]],
        [&json!("33"), &json!(1), &json!("2025-03-03")]
    );
    assert_eq!(
        sales["unknownProducts"],
        json!([{"line": 5, "product": "Gift card (Z)", "reason": "the stock has no such product"}])
    );
    assert_says(
        &report.outcome.warnings.join("\n"),
        &["Gift card (Z)", "6: skipped as unreadable"],
    );
    assert_eq!(shop.sold().await, "4 Tea for 8, 0.25 Brie for 5 = 33");
    let day = json!({"from": "2025-03-02", "to": "2025-03-02"});
    assert_eq!(shop.sold_in(day).await, "0.25 Brie for 5, -1 Tea for -2 = 3");
    assert_eq!(shop.item("A").await["onHand"], "40");
}

#[tokio::test]
async fn lines_are_matched_by_barcode_or_name_and_converted_to_the_products_unit() {
    let shop = Shop::grocer().await;
    let lines =
        "2025-03-01,5000000000017,Cuppa,2,4\n2025-03-01,,brie,250 g,5\n2025-03-01,C,Jam,1 kg,9";
    let report = shop.till(DAILY, lines).await;
    assert_eq!(report.sales.unwrap().unknown_products[0].reason, "its unit is not the product's");
    assert_eq!(shop.sold().await, "2 Tea for 4, 0.25 Brie for 5 = 18");
}

#[tokio::test]
async fn the_exports_of_a_web_shop_and_of_a_till_are_read() {
    let shop = Shop::grocer().await;
    let shopify = "Name,Financial Status,Currency,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku\n";
    let orders = "#1,paid,GBP,12.00,2025-03-01 10:00:00 +0000,3,Tea,2.00,A\n#1,,,,,2,Jam,3.00,C\n\
        #2,voided,GBP,5.00,2025-03-01 11:00:00 +0000,1,Tea,2.00,A\n#2,,,,,1,Jam,3.00,C";
    assert_eq!(shop.till(shopify, orders).await.skipped_total, 2);
    let square =
        "Date,Time,Item,Qty,Price Point Name,SKU,Gross Sales,Net Sales,Transaction ID,Event Type\n";
    let lines = "2025-03-02,09:00:00,Tea,2,Regular,,£4.00,£3.50,x1,Payment\n\
        2025-03-02,09:30:00,Jam,1,Regular,,£3.00,£3.00,x2,Refund";
    shop.till(square, lines).await;
    assert_eq!(shop.sold().await, "5 Tea for 9.5, 1 Jam for 3 = 12.5");
}

#[tokio::test]
async fn a_file_that_would_give_wrong_sales_is_refused() {
    let shop = Shop::grocer().await;
    shop.till(DAILY, "2025-03-01,A,Tea,1,£2").await;
    for (content, remedy) in [
        ("Date,SKU,Qty\n01/02/2025,A,1\n", "--date-order"),
        ("SKU,Qty\nA,1\n", "--map date=COLUMN"),
        ("Date,SKU,Qty,Sales\n2025-03-02,A,1,€2\n", "cannot be added"),
        ("Date,SKU,Qty\n2005-03-02,A,1\n2025-03-02,A,1\n", "over ten years"),
    ] {
        let error = shop.import_with(content, as_sales()).await.unwrap_err();
        assert_says(&error.to_string(), &[remedy]);
    }
    assert_eq!(shop.sold().await, "1 Tea for 2 = 2");
}

#[tokio::test]
async fn sales_come_off_the_stock_once_and_only_when_asked_and_an_undo_puts_them_back() {
    let (shop, file) =
        (Shop::grocer().await, format!("{DAILY}2025-03-02,A,Tea,5,10\n2025-03-02,C,Jam,-1,-3\n"));
    let first = shop.till(DAILY, "2025-03-01,A,Tea,1,2").await.outcome.id.unwrap();
    let deduct = ImportOptions { deduct: true, ..as_sales() };
    shop.import_with(&file, ImportOptions { dry_run: true, ..deduct.clone() }).await.unwrap();
    assert_eq!(shop.sold().await, "1 Tea for 2 = 2");

    let id = shop.import_with(&file, deduct.clone()).await.unwrap().outcome.id.unwrap();
    assert_eq!(shop.import_with(&file, deduct).await.unwrap().outcome.id.unwrap(), id);
    assert_eq!(totals(&shop.summary().await).1, "45 each, 5 kg");
    assert_eq!(shop.sold().await, "6 Tea for 12, -1 Jam for -3 = 9");

    let inventory = &shop.importer.inventory;
    assert_says(&inventory.undo(&first).await.unwrap_err().to_string(), &["not the latest"]);
    inventory.undo(&id).await.unwrap();
    assert_eq!(totals(&shop.summary().await).1, "49 each, 5 kg");
    assert_eq!(shop.sold().await, "1 Tea for 2 = 2");
    inventory.undo(&first).await.unwrap();
    assert_eq!(shop.item("A").await["soldPerDay"], Value::Null);
}

#[tokio::test]
async fn the_pace_is_of_the_latest_four_weeks_of_imported_sales_despite_a_few_recorded_since() {
    let shop = Shop::grocer().await;
    let pace = async |sku| {
        let item = shop.item(sku).await;
        json!([item["soldPerDay"], item["daysOfCover"]])
    };
    assert_eq!(pace("A").await, json!([null, null]));
    shop.till(DAILY, "2025-03-02,A,Tea,100,200\n2025-03-10,A,Tea,50,100\n2025-03-30,A,Tea,6,12")
        .await;
    assert_eq!([pace("A").await, pace("C").await], [json!(["2", "20"]), json!(["0", null])]);

    shop.sell("sale", "30").await;
    shop.sell("return", "2").await;
    shop.sell("waste", "3").await;
    assert_eq!(pace("A").await, json!(["2", "4.5"]));
    assert_eq!(shop.sold_in(json!({"from": "2025-03-30"})).await, "34 Tea for 68 = 68");
}

#[tokio::test]
async fn a_reversed_sale_and_one_of_the_sample_are_no_record_of_sales() {
    let today = "2025-03-31".parse().ok();
    let shop = Shop::set_up(StockSettings { today, ..StockSettings::default() }).await;
    let trial =
        serde_json::from_value(json!({"product": "PRD001", "kind": "sale", "quantity": "2"}));
    shop.importer.inventory.record(trial.unwrap(), None).await.unwrap();
    assert_eq!(shop.item("PRD001").await["soldPerDay"], "2");
    shop.import(STOCK).await.unwrap();
    shop.importer.inventory.reverse(&shop.sell("sale", "3").await).await.unwrap();
    assert_eq!(
        (shop.sold().await, &shop.item("A").await["soldPerDay"]),
        (" = 0".into(), &Value::Null)
    );
}

#[tokio::test]
async fn a_count_sheet_imports_again_as_a_count() {
    let shop = Shop::new().await;
    let stock = "SKU,Name,Barcode,Location,Qty,Unit\n007,Tea,,Back,4,each\n007,Tea,,Front,1,each\n\
        ,=Brie,5000000000017,Back,2.5,kg\nH,Hat S,,Back,3,each\nH,Hat M,,Back,3,each\n";
    shop.import(stock).await.unwrap();
    let query = serde_json::from_value(json!({"location": "back"})).unwrap();
    let sheet = shop.importer.inventory.count_sheet(query).await.unwrap();
    assert_says(
        &sheet,
        &["007,Tea,Back,,each,4,,,\r\n", ",'=Brie,Back,,kg,2.5,,5000000000017,\r\n"],
    );
    let filled = sheet.replace("each,4,", "each,4,0").replace("kg,2.5,", "kg,2.5,2.25");
    let filled = filled.replace("Hat M,Back,,each,3,", "Hat M,Back,,each,3,7");
    let as_count = ImportOptions { kind: ImportKind::Count, ..ImportOptions::default() };
    let outcome = shop.import_with(&filled, as_count).await.unwrap().outcome;
    assert_eq!((outcome.changed, totals(&outcome.totals)), (3, (4, "11 each, 2.25 kg".into())));
}

#[test]
fn dates_cases_and_lead_times_are_fields_of_a_stock_file() {
    let reading = read(
        "SKU,Qty,Best Before,Case Size,Lead Time\nA,1,03/01/2027,12,3 days\nB,1,31/12/2026,,\n",
    );
    let row = &reading.rows[0];
    assert_eq!(row.expires_on, "2027-01-03".parse().ok());
    assert_eq!([row.case_size, row.lead_days].map(show), ["12", "3"]);
    assert!(row.attributes.is_empty());
}
