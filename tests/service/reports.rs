//! Sales, draft orders and count sheets over HTTP, and sales in a suite.

use serde_json::{Value, json};

use crate::support::*;

const STOCK: &str = "SKU,Name,Location,Quantity,Reorder point,Supplier,Cost,Case size
T1,Tea,Shop,2,10,Leaf & Co,1.50,6
J1,=Jam,Shop,1,4,Orchard,2.00,
R1,Rice,Store,50,5,Orchard,1.00,
";
const SALES: &str = "Date,SKU,Quantity,Amount
2026-03-01,T1,2,6.00
2026-03-02,J1,5,20.00
2026-03-03,T1,1,3.00
";
const DRAFT: &str = "/api/inventory/orders/draft";

async fn import(app: &TestApp, kind: &str, file: String) {
    let (status, report) =
        outcome(app.post(&format!("/api/inventory/imports?kind={kind}")).body(file)).await;
    assert_eq!(status, 200, "{report}");
}

async fn shop() -> TestApp {
    let app = TestApp::start_with(
        Launch::default().config("inventory.today = '2026-03-04'"),
        [prose("")],
    )
    .await;
    import(&app, "stock", STOCK.into()).await;
    app
}

fn columns(items: &Value, [left, right]: [&str; 2]) -> Value {
    items.as_array().unwrap().iter().map(|item| json!([item[left], item[right]])).collect()
}

#[tokio::test]
async fn sales_are_summed_between_two_days() {
    let app = shop().await;
    import(&app, "sales", SALES.into()).await;
    let all = app.get_json("/api/inventory/sales").await;
    assert_eq!(columns(&all["items"], ["sku", "quantity"]), json!([["J1", "5"], ["T1", "3"]]));
    let part = app.get_json("/api/inventory/sales?from=2026-03-02&to=2026-03-03").await;
    assert_eq!(columns(&part["items"], ["sku", "revenue"]), json!([["J1", "20"], ["T1", "3"]]));
    for query in ["from=March", "from=2026-03-03&to=2026-03-01", "form=2026-03-01"] {
        assert_eq!(
            app.get(&format!("/api/inventory/sales?{query}")).await.status(),
            400,
            "{query}"
        );
    }
}

#[tokio::test]
async fn a_draft_comes_as_json_a_file_or_a_message() {
    let app = shop().await;
    let orders = app.get_json(DRAFT).await["orders"].take();
    assert_eq!(
        columns(&orders, ["supplier", "total"]),
        json!([["Leaf & Co", "18"], ["Orchard", "6"]])
    );
    let get = async |query: &str, accept: &str| {
        let request =
            app.client.get(format!("{}{DRAFT}?{query}", app.url)).header("accept", accept);
        let response = request.send().await.unwrap();
        let kind = response.headers()["content-type"].to_str().unwrap().to_owned();
        (kind, response.text().await.unwrap())
    };
    let (kind, file) = get("supplier=Orchard", "text/csv").await;
    assert!(kind.starts_with("text/csv") && file.contains("Orchard,J1,'=Jam,3,"), "{file}");
    assert_eq!(file.lines().count(), 2);
    let (kind, message) = get("q=tea", "text/plain").await;
    assert!(
        kind.starts_with("text/plain") && message.contains("12 x Tea (T1), 2 cases of 6"),
        "{message}"
    );
    assert_eq!(get("", "application/json, text/plain, */*").await.0, "application/json");
    assert_eq!(app.get(&format!("{DRAFT}?supplier=Nobody")).await.status(), 404);
}

#[tokio::test]
async fn a_draft_that_is_proposed_twice_is_ordered_once() {
    let app = shop().await;
    let propose = || outcome(app.post(&format!("{DRAFT}/proposal?supplier=Orchard")));
    let ((status, first), (_, second)) = (propose().await, propose().await);
    assert_eq!((status, &first["status"], &first["runId"]), (201, &json!("pending"), &Value::Null));
    let incoming =
        async || app.get_json("/api/inventory/products?q=J1").await["items"][0]["incoming"].take();
    assert_eq!(incoming().await, Value::Null);
    assert_eq!(app.settle(&id_of(&first), "approve").await.0, 200);
    assert_eq!(app.settle(&id_of(&second), "approve").await.0, 409);
    assert_eq!(incoming().await, "3");
}

#[tokio::test]
async fn a_count_sheet_that_is_filled_in_imports_as_a_count() {
    let app = shop().await;
    let sheet = app.get("/api/inventory/count-sheet?location=shop").await;
    assert_eq!(sheet.headers()["content-disposition"], "attachment; filename=\"count-sheet.csv\"");
    let sheet = sheet.text().await.unwrap();
    assert!(sheet.contains("T1,Tea,Shop,,,2,,") && !sheet.contains("Rice"), "{sheet}");
    // The jam is left uncounted.
    import(&app, "count", sheet.replace("Tea,Shop,,,2,,", "Tea,Shop,,,2,7,")).await;
    for (sku, expected) in [("T1", ["Tea", "7"]), ("J1", ["=Jam", "1"]), ("R1", ["Rice", "50"])] {
        let page = app.get_json(&format!("/api/inventory/products?q={sku}")).await;
        assert_eq!(columns(&page["items"], ["name", "onHand"]), json!([expected]));
    }
    assert_eq!(app.get("/api/inventory/count-sheet?location=attic").await.status(), 400);
}

#[tokio::test]
async fn a_suite_brings_its_own_sales_and_date() {
    let yesterday = decision("getSales", json!({"report": "total"}));
    let app = TestApp::without_service(Launch::args(&["--answers", "direct"]), [yesterday]).await;
    let suite = "catalogue = 'stock.csv'\nsales = 'sales.csv'\ntoday = '2026-03-03'
        cases = [{ question = 'What were the total sales yesterday?', holds = [20], lacks = [29] }]";
    std::fs::create_dir(app.path("week")).unwrap();
    for (name, text) in [("stock.csv", STOCK), ("sales.csv", SALES), ("suite.toml", suite)] {
        std::fs::write(app.path("week").join(name), text).unwrap();
    }
    let scored = app.cli(&["eval", "week/suite.toml", "--min-right", "1"]).await;
    assert!(scored.status.success(), "{scored:?}");
    std::fs::remove_file(app.path("week/sales.csv")).unwrap();
    let error = String::from_utf8(app.cli(&["eval", "week/suite.toml"]).await.stderr).unwrap();
    assert!(error.contains("In the sales week/sales.csv"), "{error}");
}

#[tokio::test]
async fn codes_are_kept_from_a_spreadsheet_only_when_asked_and_import_again() {
    let app = shop().await;
    import(&app, "stock", STOCK.replace("T1", "00123")).await;
    let file = async |path: String| {
        let request = app.client.get(format!("{}{path}", app.url)).header("accept", "text/csv");
        request.send().await.unwrap().text().await.unwrap()
    };
    for path in [DRAFT, "/api/inventory/count-sheet"] {
        assert!(file(path.into()).await.contains("00123,Tea"));
        assert!(file(format!("{path}?codesAsText=true")).await.contains(r#""=""00123""",Tea"#));
    }
    let sheet = file("/api/inventory/count-sheet?codesAsText=true".into()).await;
    import(&app, "count", sheet.replace("Tea,Shop,,,2,,", "Tea,Shop,,,2,7,")).await;
    let page = app.get_json("/api/inventory/products?q=tea").await;
    assert_eq!(columns(&page["items"], ["sku", "onHand"]), json!([["00123", "7"]]));
}
