//! Files that must not replace the stock.

use proptest::prelude::*;

use super::*;

fn junk() -> Vec<u8> {
    (0..4000_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect()
}

#[tokio::test]
async fn a_bad_file_is_refused_and_leaves_the_stock_alone() {
    let shop = Shop::new().await;
    let good = format!("sku,name,qty\n{}", "A,Tape,1\n".repeat(2500));
    let after = |tail: &[u8]| [good.as_bytes(), tail].concat();
    for (content, cause) in [
        (Vec::new(), "empty"),
        (b"\n , \n".to_vec(), "empty"),
        (b"sku,qty\n".to_vec(), "no rows"),
        (b"sku,qty\nA,lots\n".to_vec(), "No row gives a product"),
        (b"sku,qty\nA,\nB,\n".to_vec(), "No row has a quantity"),
        (b"qty,price\n1,2\n".to_vec(), "recognised as the product"),
        (b"sku,name,qty\nA,\"Tape,1\n".to_vec(), "inside a quote"),
        (b"sku,name,qty\nA,\"Hat,1\nB,Cap,2\nC,Pipe 2\",3\n".to_vec(), "stray quote"),
        (junk(), "neither a text table nor a workbook"),
        (b"PK\x03\x04cut".to_vec(), "damaged"),
        (after(b"B,Gl"), "middle of line 2502"),
        (after(b"B,\"Gl"), "line 2502"),
        (after(&junk()), "binary data"),
        (after(b"qty,sku,name\n1,B,Glue\n"), "second table"),
    ] {
        assert_says(&shop.import(&content).await.unwrap_err().to_string(), &[cause]);
    }
    assert_eq!(totals(&shop.summary().await), (4, "63".into()));
}

#[tokio::test]
async fn a_dry_run_changes_nothing_and_an_import_can_be_undone() {
    let (shop, file) = (Shop::new().await, file("sku,name,qty\nA,Tape,2"));
    let options = ImportOptions { dry_run: true, ..ImportOptions::default() };
    let preview = shop.importer.import(file.path(), "a.csv", options, |_, _| {}).await.unwrap();
    assert_eq!((preview.outcome.id, totals(&preview.outcome.totals)), (None, (1, "2".into())));
    assert_eq!(shop.summary().await.products, 4);

    let id = shop.importer.import_path(file.path()).await.unwrap().outcome.id.unwrap();
    assert_eq!(shop.summary().await.products, 1);
    assert_eq!(shop.importer.inventory.undo(&id).await.unwrap().products, 4);
}

#[tokio::test]
async fn files_past_the_limits_are_refused() {
    let (shop, sparse) = (Shop::new().await, file("sku,qty\n"));
    sparse.as_file().set_len(MAX_BYTES + 1).unwrap();
    assert!(matches!(shop.importer.import_path(sparse.path()).await, Err(ImportError::TooLarge)));
    assert_says(&refusal(format!("sku,qty\nA,1\nB,{}", ",".repeat(5 << 20))), &["line 3", "4 MB"]);

    let missing = shop.importer.import_path(Path::new("no such.csv")).await.unwrap_err();
    assert_says(&missing.to_string(), &["Cannot open \"no such.csv\""]);
}

#[test]
fn too_many_rows_are_refused_by_the_first_pass() {
    let (file, options) = (file("sku,qty\nA,1\nB,1\nC,1\n"), &ImportOptions::default());
    let vocabulary = &Vocabulary::new(&ColumnSettings::default()).unwrap();
    let hints = Hints { vocabulary, options, confirmed: &Default::default() };
    let table = Table::open(file.path(), hints).unwrap();
    let survey = |most_rows| Survey::of_at_most(most_rows, &table, &vocabulary.words, options);
    assert_eq!(survey(3).unwrap().rows, 3);
    assert_says(&survey(2).err().unwrap().to_string(), &["2 million rows"]);
}

#[test]
fn the_report_stays_small_and_shows_what_needs_mending() {
    let content = format!("sku,qty\nA,1\n{}B,x\n", "C,not stocked\n".repeat(3000));
    let reading = read(content);
    assert_eq!((reading.skipped.len(), reading.skipped[999].0), (1000, 3003));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_cells_give_stock_or_a_refusal(
        rows in prop::collection::vec("([-0-9.,eE+() '\"é€１/:T\\[\\]\0]{0,9};){5}", 1..6)
    ) {
        let content = format!("name;qty;reserved;price;updated;\n{}\n", rows.join("\n"));
        match read_with(content, &ImportOptions::default()) {
            Ok(reading) => prop_assert!(reading.rows.iter().any(|row| row.on_hand.is_some())),
            Err(ImportError::Content(_) | ImportError::Unclear(_) | ImportError::Columns { .. }) => {}
            Err(other) => prop_assert!(false, "{}", other),
        }
    }
}
