use super::sales_alerts::kinds;
use super::*;
use crate::inventory::AlertKind::{LinesLeftOut, PerhapsCases};

async fn shop() -> Shop {
    let shop = Shop::new().await;
    shop.import("SKU,Name,Qty,Unit,Cost,Case Size\nA1,Cola,48,each,0.40,24\n").await.unwrap();
    shop
}

#[tokio::test]
async fn cases_are_converted_and_what_may_be_cases_is_asked_about() {
    use ImportKind::{Count, Delivery};
    let shop = shop().await;
    for (kind, file, alert, after) in [
        (Delivery, "SKU,Qty,UOM,Unit Cost\nA1,2,case,9.60", None, "96 each"),
        (Count, "SKU,Qty,Unit\nA1,3,Cases", None, "72 each"),
        (Delivery, "SKU,Qty,Unit,Case Size\nA1,2,case,12", Some(PerhapsCases), "96 each"),
        (Delivery, "SKU,Qty,Unit\nA1,2,pallet", Some(LinesLeftOut), "48 each"),
        (Delivery, "SKU,Qty,Pack Size\nA1,2,24", Some(PerhapsCases), "50 each"),
        (Delivery, "SKU,Qty,Case Size\nA1,2,24", Some(PerhapsCases), "50 each"),
        (Delivery, "SKU,Qty,Unit Cost\nA1,2,9.90", Some(PerhapsCases), "50 each"),
        (Delivery, "SKU,Qty,Pack Size,Unit Cost\nA1,2,330ml,0.45", None, "50 each"),
        (Delivery, "SKU,Qty,Unit,Case Size\nA1,2,each,24", None, "50 each"),
    ] {
        let options = ImportOptions { kind, dry_run: true, ..ImportOptions::default() };
        let report = shop.import_with(file, options).await.unwrap();
        assert_eq!(kinds(&report), Vec::from_iter(alert), "{file}");
        assert_eq!(totals(&report.outcome.totals).1, after, "{file}");
    }
}

#[tokio::test]
async fn cases_and_single_units_of_one_product_are_never_mixed_up_in_silence() {
    let shop = shop().await;
    for lines in
        ["A1,2,case\nA1,5,each", "A1,5,each\nA1,2,case", "A1,2,case\nA1,5,", "A1,5,\nA1,2,case"]
    {
        let options =
            ImportOptions { kind: ImportKind::Delivery, dry_run: true, ..ImportOptions::default() };
        let report = shop.import_with(&format!("SKU,Qty,Unit\n{lines}\n"), options).await.unwrap();
        let after = totals(&report.outcome.totals).1;
        assert!(after == "101 each" || kinds(&report) == [LinesLeftOut], "{lines}: {after}");
    }
}

#[tokio::test]
async fn a_sale_in_cases_counts_by_the_case_size() {
    let shop = shop().await;
    shop.till("Date,SKU,Qty,Unit,Net Sales\n", "2025-03-23,A1,2,case,40").await;
    assert_eq!(shop.sold().await, "48 Cola for 40 = 40");
}

#[test]
fn loose_units_beside_cases_are_not_suggested_as_the_stock() {
    let file = "Product,Cases,Units per case,Loose,Cost\nCola,2,24,5,0.4\nBeer,3,12,1,1.1\n";
    let mut error = read_with(file, &ImportOptions::default()).unwrap_err();
    assert_says(&error.to_string(), &["\"Cases\" times \"Units per case\""]);
    let question = error.open_question().unwrap();
    assert!(question.suggestions.is_empty() && question.choices.is_empty());
}
