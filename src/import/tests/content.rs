//! Reading a file by the words of its headers, by arithmetic and by its values.

use super::*;

fn suggested(content: &str) -> Vec<String> {
    let mut error = read_with(content, &ImportOptions::default()).unwrap_err();
    let suggestions = &error.open_question().unwrap().suggestions;
    assert!(suggestions.iter().all(|suggestion| !suggestion.reason.is_empty()));
    suggestions.iter().map(|suggestion| suggestion.accepted().to_string()).collect()
}

#[test]
fn plural_qualified_and_compound_names_are_understood() {
    for header in [
        "SKUs,Names,Quantities",
        "Item Ref No.,Name of the product,Closing Stock Qty (pcs)",
        "cod_producto,desc_prod,Inv",
        "Artikelnummer,Artikeltitle,Endbestand",
        "Kode Barang,Nama Barang,Stok Akhir",
        "Ürün Kodu,Ürün Adı,Stok Miktarı",
        "Mã hàng,Tên hàng,Số lượng tồn",
        "商品编号,产品名称,期末库存",
        "รหัสสินค้า,ชื่อสินค้า,จำนวนคงเหลือ",
        "품목코드,품목명,재고수량",
    ] {
        let reading = read(format!("{header}\nK-1,Green tea,4\nK-2,Black tea,9\n"));
        assert_eq!(reading.stock(), ["K-1|Green tea=4", "K-2|Black tea=9"], "{header}");
        assert_eq!(reading.warnings, "", "{header}");
        assert!(reading.mapping.iter().all(|column| column.reason.is_some()));
    }
}

#[test]
fn other_figures_are_never_taken_for_the_stock() {
    for other in [
        "Opening Stock",
        "Stock Value",
        "Max Stock",
        "Qty per case",
        "Cantidad vendida",
        "Stock days",
        "Discount",
    ] {
        assert_eq!(
            suggested(&format!("SKU,Name,{other}\nA,Tape,3\nB,Glue,8\n")),
            [""; 0],
            "{other}"
        );
    }
}

#[test]
fn a_header_may_have_several_rows() {
    for header in [
        ",Opening,In,Out,Closing\nItem,Qty,Qty,Qty,Qty",
        "Item,Opening,,Closing,\n,Qty,Value,Value,Qty",
        "Stock report\nParticulars,1-Apr-25 to 30-Apr-25\n,Opening Balance,Inwards,Outwards,Closing Balance\n,Quantity,Quantity,Quantity,Quantity",
        "Item,Opening,In,Out,Closing\n1,2,3,4,5",
    ] {
        let reading = read(format!("{header}\nBolt,9,1,4,6\nNut,2,8,3,7\n"));
        assert_eq!(reading.stock(), ["|Bolt=6", "|Nut=7"], "{header}");
        assert_eq!(reading.warnings, "", "{header}");
    }
    assert_eq!(read("Name,Qty\nTape,lots\nGlue,2\nPin,3\n").skipped_lines(), [2]);
}

#[test]
fn a_place_may_stand_in_a_header() {
    for header in [
        "Stock [Shop],Stock [Van]",
        "Shop Qty,Van Qty",
        "Qty at Shop,Qty at Van",
        "Stock (Shop),Stock (Van)",
    ] {
        assert_eq!(
            read(format!("Name,{header}\nTape,3,4\n")).stock(),
            ["|Tape@Shop=3", "|Tape@Van=4"]
        );
    }
    let rows = "Tape,3,4\nGlue,5,9\n";
    assert_eq!(
        suggested(&format!("Name,Stock Leeds,Stock York\n{rows}")),
        ["onHand=Stock Leeds", "onHand=Stock York"]
    );
    assert_eq!(suggested(&format!("Name,Stock Jan,Stock Feb\n{rows}")), ["onHand=Stock Feb"]);
    assert_eq!(read("Name,Qty,Locations\nTape,3,\"Shop, Van\"\n").stock(), ["|Tape=3"]);
}

#[test]
fn arithmetic_finds_the_quantity_in_any_language() {
    let turnover = read("Zbo,Aa,Bb,Cc,Dd\nBolt,9,1,4,6\nNut,2,8,3,7\nPin,20,0,11,9\n");
    assert_eq!(turnover.stock(), ["|Bolt=6", "|Nut=7", "|Pin=9"]);
    assert_says(&turnover.warnings, &[r#""Aa" + "Bb" - "Cc" = "Dd""#]);

    let valued = read("Zbo,Aa,Bb,Cc\nBolt,2.5,4,10\nNut,0.3,30,9\nPin,1.25,8,10\n");
    assert_eq!(valued.stock(), ["|Bolt=4", "|Nut=30", "|Pin=8"]);
    assert_says(&valued.warnings, &[r#""Bb" x "Aa" = "Cc""#]);
    assert_eq!(
        read("Name,Price,Aa,Amount\nBolt,2,40,80\nNut,3,30,90\n").stock(),
        ["|Bolt=40", "|Nut=30"]
    );
    assert_eq!(suggested("Name,Aa,Bb,Cc\nBolt,200,4,800\nNut,300,7,2100\n"), ["onHand=Bb"]);
}

#[test]
fn an_opening_figure_called_stock_gives_way_to_the_closing_one() {
    let reading = read("Name,Stock,In,Out,Balance\nBolt,9,1,4,6\nNut,2,8,3,7\n");
    assert_eq!(reading.stock(), ["|Bolt=6", "|Nut=7"]);
    assert_says(&reading.warnings, &[r#"from "Balance", not from "Stock""#]);
    let projected = read("Name,Stock,Ordered,Reserved,Projected\nBolt,9,1,4,6\nNut,2,8,3,7\n");
    assert_eq!(projected.stock(), ["|Bolt=9", "|Nut=2"]);
}

#[test]
fn values_show_names_codes_and_barcodes() {
    let reading = read(
        "Lp,Aa,Bb,Cc,Qty\n1,K-1,Green tea,4006381333931,4\n2,K-2,Black tea,036000291452,9\n3,K-3,Mint tea,96385074,2\n",
    );
    assert_eq!(reading.stock(), ["K-1|Green tea=4", "K-2|Black tea=9", "K-3|Mint tea=2"]);
    assert_eq!((reading.rows[1].barcodes.len(), reading.rows[1].attributes.len()), (1, 0));
    assert_eq!(read("Name,Aa,Qty\nTea,L-1,1\nTea,L-2,2\nJam,L-3,3\n").rows[0].sku, None);
    assert_eq!(read("SKU,Notes,Qty\nA,Top shelf only,1\nB,Ask the manager,2\n").rows[0].name, None);
    assert_eq!(suggested("A1;Duct tape;3\nA2;Glue;9\nA3;Pin;4\n"), ["onHand=3", "name=2", "sku=1"]);
}

#[test]
fn a_description_is_a_name_only_for_want_of_one_and_says_so() {
    let prose = "Made by hand in our own workshop.";
    assert_eq!(read(format!("Aa,Description,Qty\nBlue cup,{prose},2\n")).stock(), ["|Blue cup=2"]);
    assert_says(
        &read(format!("Description,Qty\n{prose},2\n")).warnings,
        &["seems to hold descriptions"],
    );
}

#[tokio::test]
async fn a_placeholder_is_no_value() {
    let content = "Code,Name,Supplier,Qty\n(null),Brush,N/A,9\n(null),File,-,2\nNULL,Nan,\\N,1\n";
    assert_eq!(read(content).stock(), ["|Brush=9", "|File=2", "|Nan=1"]);
    assert!(read(content).rows.iter().all(|row| row.supplier.is_none()));
    assert_eq!(import(content).await.warnings, []);
    assert_eq!(read("Name,Qty\nTape,#N/A\nGlue,1\n").skipped_lines(), [2]);
}

#[test]
fn a_size_without_a_name_belongs_to_the_product_above() {
    let reading = read("Name,Size,Supplier,Qty\nTee,S,Loom,4\n,M,,6\nCap,,,1\n");
    assert_eq!(reading.stock(), ["|Tee / S=4", "|Tee / M=6", "|Cap=1"]);
    assert_eq!(reading.rows[1].supplier.as_deref(), Some("Loom"));
}

#[test]
fn other_columns_are_kept_within_a_limit() {
    let reading = read("Name,Qty,Allergens,Origin\nPesto,2,\"milk, nuts\",\n");
    assert_eq!(
        Vec::from_iter(reading.rows[0].attributes.clone()),
        [("Allergens".into(), "milk, nuts".into())]
    );
    let wide: String = (0..40).map(|n| format!(",Note {n}")).collect();
    let reading = read(format!("Name,Qty{wide}\nPesto,2{}\n", ",yes".repeat(40)));
    assert_eq!(reading.rows[0].attributes.len(), 30);
    assert_says(&reading.warnings, &["\"Note 30\"", "at most 30"]);
}

#[test]
fn dated_sales_are_refused_as_stock() {
    for content in [
        "Date,SKU,Item,Qty,Net Sales\n24/12/2026,A,Tape,1,2.50\n",
        "Order date,Item,Qty sold\n2026-12-24,Tape,1\n",
        "Fecha,Producto,Cantidad\n2026-12-23,Cinta,1\n2026-12-24,Cinta,2\n2026-12-25,Cinta,1\n",
    ] {
        assert_says(&refusal(content), &["--kind sales"]);
    }
    assert_eq!(read("Date,Item,Stock,Sold\n2026-12-24,Tape,4,1\n").stock(), ["|Tape=4"]);
    let days = "2026-12-23,Tape,4,L1\n2026-12-24,Tape,3,L2\n2026-12-25,Tape,2,L3\n";
    assert_eq!(read(format!("Date,Item,Qty,Lot\n{days}")).warnings, "");
    assert_says(&read(format!("Date,Item,Stock,Note\n{days}")).warnings, &["several dates"]);
}

#[test]
fn dates_with_points_follow_the_option_or_their_column() {
    let first = |reading: Reading| reading.rows[0].updated.unwrap().to_string();
    let content = "sku,qty,updated\nA,1,01.02.2025\n";
    assert_eq!(first(read(content)), "2025-02-01");
    assert_eq!(first(read(format!("{content}B,1,12.25.2025"))), "2025-01-02");
    let options = ImportOptions { date_order: Some(DateOrder::MonthFirst), ..Default::default() };
    assert_eq!(first(read_with(content, &options).unwrap()), "2025-01-02");
}

#[test]
fn the_sum_of_several_places_is_suggested_rather_than_one_of_them() {
    let rows = "Kettle,1,2,0,3\nToaster,0,4,1,5\nIron,2,2,2,6\nFan,0,0,7,7\n";
    for header in
        ["Name,North,South,Stock online,Sellable", "Name,Ely stock,Hull stock,York stock,UK stock"]
    {
        let total = header.rsplit(',').next().unwrap();
        assert_eq!(suggested(&format!("{header}\n{rows}")), [format!("onHand={total}")]);
    }
}

#[test]
fn what_is_on_hand_is_found_from_what_is_available_and_reserved() {
    let reading =
        read("SKU,Name,Book,Promised,Available\nA,Tea,10,4,6\nB,Rice,9,0,9\nC,Salt,8,3,5\n");
    assert_eq!(reading.stock(), ["A|Tea=10", "B|Rice=9", "C|Salt=8"]);
    assert_says(&reading.warnings, &["\"Book\" - \"Promised\" = \"Available\""]);
}

#[test]
fn the_variants_of_a_code_without_a_name_stay_apart() {
    let reading = read("SKU,Colour,Size,Qty\nS1,Red,M,2\nS1,Red,L,3\n");
    assert_eq!(reading.stock(), ["S1|S1 / Red / M=2", "S1|S1 / Red / L=3"]);
}
