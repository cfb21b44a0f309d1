use super::*;

const DELI: &str = "sku,name,at,qty,Allergens,Vegan,Best Before | P,Pesto,Shop,1,milk nuts,no,1 May \
    | P,Pesto,Van,1,milk nuts,no,9 May | N,Pine Nuts,Shop,1,,yes, | T,Tahini,Shop,1,sesame,yes, | S,Salt,Shop,1,,,";

#[tokio::test]
async fn details_are_told_as_the_file_gives_them() {
    let shop = Shop::with(DELI).await;
    let told = shop.says("getProductDetails", json!({"productId": "pesto"})).await;
    assert!(told.contains(r#"Allergens "milk nuts"; Best Before "1 May | 9 May""#), "{told}");
    assert!(
        shop.says("getProductDetails", json!({"productId": "salt"}))
            .await
            .starts_with("I cannot tell")
    );
}

#[tokio::test]
async fn attributes_are_searched_after_names() {
    let shop = Shop::with(DELI).await;
    for (q, names) in [
        ("sesame", &["Tahini"][..]),
        ("vegan", &["Pine Nuts", "Tahini"]),
        ("nuts", &["Pine Nuts"]),
        ("allergens nuts", &["Pesto"]),
    ] {
        assert_eq!(shop.names(json!({ "q": q })).await, names, "{q}");
    }
    let told = shop.says("listProducts", json!({"search": "nuts"})).await;
    assert!(
        told.contains(r#"also in the details of 1 product: Pesto (P), Allergens "milk nuts""#),
        "{told}"
    );
}
