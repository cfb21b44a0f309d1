//! The same stock, as people and spreadsheets save it.

use super::*;

const CLEAN: &str = "SKU,Name,Qty\n01,\"Café, dark\",1200.5\n02,Tape,-3\n";
const STOCK: [&str; 2] = ["01|Café, dark=1200.5", "02|Tape=-3"];

#[test]
fn every_way_of_saving_gives_the_same_stock() {
    for content in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n,,,\n  \n"),
        CLEAN.replace('é', "e\u{301}"),
        CLEAN.replace("SKU,Name,Qty", " sku ,NAME ,Q.ty"),
        format!("sep=,\nStock, March\nLocation,Shop\n\n{CLEAN}Total,,1197.5\nPrinted on Monday"),
        format!("```csv\n{CLEAN}```"),
        format!("{CLEAN}SKU,Name,Qty\n\x1a"),
        "SKU;Name;Qty\n01;Café, dark;1.200,5\n02;Tape;3-".to_owned(),
        "Qty\tName\tSKU\n1 200,5\tCafé, dark\t'01\n(3)\tTape\t=\"02\"\n".to_owned(),
        "SKU, Name, Qty\n01, \"Café, dark\", \"1,200.5\"\n02, Tape, −3\n".to_owned(),
        "Product,,Figures\nSKU,Name,Qty\n,,pcs\n01,\"Café, dark\",1200.5\n02,Tape,-3\n".to_owned(),
    ] {
        let reading = read(&content);
        assert_eq!(reading.stock(), STOCK, "{content}");
        assert_eq!(reading.warnings, "", "{content}");
    }
}

#[test]
fn encodings_are_recognised() {
    let utf16 = format!("\u{feff}{CLEAN}");
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16).stock(), STOCK);
    let russian = encoding_rs::WINDOWS_1251.encode("Наименование;Остаток\nЧай чёрный;2").0;
    assert_says(&read(&russian).warnings, &["windows-1251", "--encoding"]);
    assert_eq!(read(russian).stock(), ["|Чай чёрный=2"]);
    for (encoding, name) in [
        (encoding_rs::WINDOWS_1250, "Łyżka stołowa ze stali i nóż do masła"),
        (encoding_rs::WINDOWS_1252, "Crème brûlée"),
        (encoding_rs::SHIFT_JIS, "緑茶のティーバッグ"),
        (encoding_rs::GBK, "中国绿茶大包装，每盒二十个"),
    ] {
        let content = format!("name,qty\n{name},2");
        assert_eq!(read(encoding.encode(&content).0).stock(), [format!("|{name}=2")]);
    }
    let pounds = read(b"sku,qty,price\nA,1,\xa34.50\n");
    assert_eq!(pounds.rows[0].currency.as_deref(), Some("£"));

    let late = format!("sku,name,qty\n{}", "A,Tape,1\n".repeat(30_000));
    let late = read([late.as_bytes(), b"B,M\xfcnchen,2\n"].concat());
    assert_eq!(late.stock().last().unwrap(), "B|München=2");
}

#[test]
fn skipped_rows_have_the_line_that_an_editor_shows() {
    let content =
        "Title\n\nsku,name,qty\n\nA,\"Two\nlines\",x\n\n\nB,Hat, red,3\nC,Cap,1\n,,5\nD,Cup,#REF!";
    for line_end in ["\n", "\r\n", "\r"] {
        let reading = read(content.replace('\n', line_end));
        assert_eq!(reading.skipped_lines(), [5, 9, 11, 12]);
        assert_eq!(reading.skipped[0].1, "\"x\" in \"qty\" is not a number");
        assert_says(&reading.warnings, &["Line 5 and 3 more", "missing from the totals"]);
    }
}

#[test]
fn an_unreadable_price_costs_only_the_price() {
    let reading = read("sku,name,qty,price\nA,Tape,2,ask\n");
    assert_eq!((reading.stock(), reading.rows[0].price), (vec!["A|Tape=2".into()], None));
    assert_says(&reading.warnings, &["Line 2", "\"ask\" in \"price\""]);
}

#[test]
fn totals_are_skipped_but_not_products_called_total() {
    let content = "SKU,Name,Qty\nA,Tape,2\nA total: ,,2\nB,Total,3\n,Colgate Total,4\n\
                   ,Shelf total,7\nTOTAL STOCK,,9\nGrand Total,,9\n";
    let reading = read(content);
    assert_eq!(reading.stock(), ["A|Tape=2", "B|Total=3", "|Colgate Total=4"]);
    assert_eq!(reading.skipped_lines(), [3, 6, 7, 8]);

    assert_eq!(read("SKU,Name,Qty\nSUM,Sumac,2\nTotal,1 item,2").stock(), ["SUM|Sumac=2"]);
    let reading = read("Name,Qty\nTape,2\nTape Total,2\nGlue,3\nColgate Total,3\n,8\n");
    assert_eq!((reading.skipped_lines(), reading.warnings.as_str()), (vec![3, 6], ""));
}

#[test]
fn the_last_row_can_settle_a_columns_format() {
    let content = format!("sku;qty\n{}B;2,5\n", "A;1.200\n".repeat(5000));
    assert_eq!(read(content).stock()[0], "A|=1200");
}

#[test]
fn an_ambiguous_number_is_never_read_silently() {
    for (content, stock) in [
        ("sku,qty\nA,\"1,250\"", "A|=1250"),
        ("sku;qty\nA;1,250", "A|=1.25"),
        ("sku\tqty\tprice\nA\t1.250\t2,50", "A|=1250"),
    ] {
        let reading = read(content);
        assert_eq!(reading.stock(), [stock]);
        assert_says(&reading.warnings, &["Line 2", "ambiguous", "--decimal"]);
    }
    for content in ["sku;qty\nA;1.250", "sku\tqty\nA\t1.250", "sku;qty\nA;1.250\nB;1.5\nC;1,5"] {
        assert_says(&refusal(content), &["Line 2", "1.25 or 1250", "--decimal"]);
        let options = ImportOptions { decimal: Some(DecimalMark::Comma), ..Default::default() };
        assert_eq!(read_with(content, &options).unwrap().stock()[0], "A|=1250");
    }
}

#[test]
fn the_order_of_dates_is_proven_or_asked_for() {
    let first = |reading: Reading| reading.rows[0].updated.map(|date| date.to_string());
    let content = "sku,qty,updated\nA,1,01/02/2025\n";
    assert_eq!(first(read(format!("{content}B,1,25/02/2025"))).unwrap(), "2025-02-01");
    assert_eq!(first(read(format!("{content}B,1,2/25/2025"))).unwrap(), "2025-01-02");
    assert_says(&read(content).warnings, &["01/02/2025", "--date-order"]);
    assert_eq!(first(read(content)), None);
    let options = ImportOptions { date_order: Some(DateOrder::MonthFirst), ..Default::default() };
    assert_eq!(first(read_with(content, &options).unwrap()).unwrap(), "2025-01-02");
}
