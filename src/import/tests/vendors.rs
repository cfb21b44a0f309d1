//! One file in the shape of each system's export.

use super::*;

/// Checks the rows that a fixture gives, and the totals once they are in a database.
async fn check(name: &str, stock: &[&str], expected: (u64, &str)) -> Reading {
    let content = fixture(name);
    let reading = read(&content);
    assert_eq!(reading.stock(), stock, "{name}");
    assert_eq!(totals(&import(&content).await.totals), (expected.0, expected.1.into()), "{name}");
    reading
}

pub fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/import");
    std::fs::read(folder.join(name)).unwrap()
}

/// Available, committed, incoming, reorder point, cost and price.
fn figures(row: &StockRow) -> String {
    [row.available, row.committed, row.incoming, row.reorder_point, row.cost, row.price]
        .map(show)
        .join(",")
}

#[tokio::test]
async fn shopify_products() {
    let stock =
        ["TEE|Tee / Black / S=4", "TEE|Tee / Black / M=-1", "|Mug=7", "|Mug=2", "|Gift card="];
    let legacy = check("shopify-products-legacy.csv", &stock, (5, "12")).await;
    assert_eq!(legacy.rows[0].barcodes, ["0012345678905"]);
    assert_eq!(legacy.rows[1].supplier.as_deref(), Some("Loomworks"));
    assert_eq!(legacy.rows[1].category.as_deref(), Some("Shirts"));
    assert_eq!(legacy.skipped_lines(), [5]);
    assert_says(&legacy.warnings, &["Line 8", "not tracked"]);

    let stock = ["TEE-S|Tee / S=4", "TEE-M|Tee / M=6", "SCF|Scarf=0"];
    let new = check("shopify-products.csv", &stock, (3, "10")).await;
    assert_eq!(new.rows[0].barcodes, ["4006381333931", "036000291452"]);
    assert_eq!(figures(&new.rows[1]), "6,,,,8,20");
    assert_eq!([new.rows[1].discontinued, new.rows[2].discontinued], [Some(false), Some(true)]);
}

#[test]
fn shopify_variants_find_their_title_in_a_sorted_file() {
    let content = "Handle,Title,Option1 Value,Variant Inventory Qty\ncap,,M,3\nmug,Mug,,1\ncap,Cap,S,2\nTotal,,,6";
    assert_eq!(read(content).stock(), ["|Cap / M=3", "|Mug=1", "|Cap / S=2"]);
}

#[test]
fn shopify_products_without_stock_ask_for_the_inventory_export() {
    for content in [
        "Handle,Title,Variant SKU,Variant Price\ncap,Cap,C,5\n",
        "Handle,Title,Variant SKU,Variant Inventory Qty\ncap,Cap,C,\n",
    ] {
        assert_says(&refusal(content), &["export Products > Inventory"]);
    }
}

#[tokio::test]
async fn shopify_inventory() {
    let stock = ["TEE-S|Tee / S@Shop=10", "TEE-S|Tee / S@Warehouse=20", "TEE-M|Tee / M@Shop=0"];
    let long = check("shopify-inventory.csv", &stock, (2, "30")).await;
    assert_eq!(figures(&long.rows[0]), "6,3,5,,,");
    assert_eq!((long.rows[0].bin.as_deref(), long.warnings.as_str()), (Some("A1"), ""));

    let older = check("shopify-inventory-2023.csv", &["MUG|Mug@Shop=10"], (1, "10")).await;
    assert_says(&older.skipped[0].1, &["not stocked"]);

    let stock = ["TEE-S|Tee / S@Shop=3", "TEE-S|Tee / S@Warehouse=20", "TEE-M|Tee / M@Warehouse=5"];
    check("shopify-inventory-wide.csv", &stock, (2, "28")).await;
}

#[tokio::test]
async fn shopify_inventory_keeps_the_costs_of_the_product_file() {
    let shop = Shop::new().await;
    shop.import(fixture("shopify-products.csv")).await.unwrap();
    let summary = shop.import(fixture("shopify-inventory.csv")).await.unwrap().totals;
    assert_eq!((summary.value[0].basis, summary.value[0].amount), ("cost", 240.into()));
}

#[tokio::test]
async fn woocommerce() {
    let stock = ["|Candle=12", "BELT|Belt=-3", "SONG|Song=", "HOOD-R|Hoodie - Red=8"];
    let reading = check("woocommerce.csv", &stock, (4, "17")).await;
    assert_eq!(figures(&reading.rows[1]), "-3,,,2,,19.9");
    assert_eq!(reading.rows[3].category.as_deref(), Some("Clothing"));
    assert_eq!(reading.skipped_lines(), [2, 7]);

    let russian = check("woocommerce-russian.csv", &["ЧАЙ-1|Чай чёрный=14"], (1, "14")).await;
    assert_eq!(figures(&russian.rows[0]), "14,,,3,,250.5");
}

#[tokio::test]
async fn square() {
    let stock =
        ["|Beans@Main St=9", "|Beans@Market=2", "|Latte / Large@Main St=", "|Filter@Main St=0"];
    let reading = check("square.csv", &stock, (3, "11")).await;
    assert_eq!(figures(&reading.rows[0]), "9,,,4,6,12.5");
    assert_eq!(figures(&reading.rows[1]), "2,,,,6,12");
    assert_eq!(reading.rows[3].discontinued, Some(true));
    assert_eq!(reading.warnings, "");
}

#[tokio::test]
async fn odoo() {
    let stock = ["CAV|Cavo=12.5", "PRE|Presa=-1", "|Nastro=", "|Montaggio="];
    check("odoo-products-italian.csv", &stock, (4, "-1 Unità, 12.5 m")).await;
    check("odoo-products-technical.csv", &["DSK|Desk=3", "|Delivery="], (2, "3")).await;
    let stock = ["SCH-4|Schraube M4@WH/Stock=120", "|Dübel@WH/Stock=40"];
    check("odoo-count-german.csv", &stock, (2, "160")).await;
    let stock = ["DSK|Desk@WH/Stock=4", "DSK|Desk@WH/Stock=3"];
    let quants = check("odoo-quants.csv", &stock, (1, "7 Units")).await;
    assert_eq!(figures(&quants.rows[0]), "3,1,,,,");
}

#[tokio::test]
async fn erpnext() {
    let stock = ["BOLT|Hex bolt@Stores - W=100", "BOLT|Hex bolt@Finished - W=20"];
    let balance = check("erpnext-balance.csv", &stock, (1, "120 Nos")).await;
    assert_eq!(figures(&balance.rows[0]), "90,10,,,0.5,");

    let stock = ["BOLT|Hex bolt@Stores - W=100", "NUT|Hex nut@Stores - W=30"];
    let projected = check("erpnext-projected.csv", &stock, (2, "130 Nos")).await;
    assert_eq!(figures(&projected.rows[0]), "90,10,50,200,,");
    assert_eq!(projected.rows[0].reorder_quantity, Some(500.into()));
    assert_eq!(projected.rows[1].reorder_point, None);
}

#[tokio::test]
async fn inventree() {
    let stock = ["R-10K|Resistor 10k@Reel rack=500", "R-10K|Resistor 10k@Reel rack=250"];
    check("inventree.csv", &stock, (1, "750")).await;
}

#[tokio::test]
async fn zoho() {
    let reading =
        check("zoho.csv", &["YER|Yerba=24", "|Bombilla=0", "|Envío="], (3, "24 pcs")).await;
    let yerba = &reading.rows[0];
    assert_eq!(figures(yerba), "24,,,10,1500,2625");
    assert_eq!(yerba.source_id.as_deref(), Some("4815162342000000101"));
    assert_eq!((yerba.currency.as_deref(), yerba.barcodes.len()), (Some("ARS"), 2));
    assert_eq!(reading.rows[1].discontinued, Some(true));
}

#[test]
fn ids_that_a_spreadsheet_rounded_identify_nothing() {
    let content = "Item ID,Item Name,SKU,Stock On Hand\n4.81516E+18,A,,1\n4815162342000000000,B,,2";
    assert!(read(content).rows.iter().all(|row| row.source_id.is_none()));
}

#[tokio::test]
async fn quickbooks() {
    let reading =
        check("quickbooks.csv", &["P461|Pump=25", "|Design=", "|Twine="], (3, "25")).await;
    assert_eq!(figures(&reading.rows[0]), "25,,,5,10,15");
    assert_eq!(reading.rows[0].category.as_deref(), Some("Garden"));
}

#[tokio::test]
async fn wix() {
    let stock = ["AP|Apron / Red=4", "AP|Apron / Blue=6", "OG|Oven glove / M=", "TT|Tea towel=0"];
    let reading = check("wix.csv", &stock, (4, "10")).await;
    assert_eq!([reading.rows[0].price, reading.rows[1].price].map(show), ["24", "26"]);
}

#[tokio::test]
async fn loyverse() {
    let stock = ["201|Card / Small@Kiosk=12", "202|Card / Large@Kiosk=0.5", "203|Wrapping@Kiosk="];
    let reading = check("loyverse.csv", &stock, (3, "12.5")).await;
    assert_eq!(figures(&reading.rows[1]), "0.5,,,2,0.6,2.5");
}

#[tokio::test]
async fn magento() {
    check("magento.csv", &["JUG|Jug=7", "SET|Table set="], (2, "7")).await;
}
