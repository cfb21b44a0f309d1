//! Rows that sum up others, and the totals that a file states.

use rust_xlsxwriter::{Format, Workbook};

use super::workbooks::sheet;
use super::*;

const NESTED: &str = "Item|Qty\nMain store|15\nFixings|12\nBolt|5\nNut|7\nPaints|3\nEnamel|3";
const LEAVES: [&str; 3] = ["|Bolt@Main store=5", "|Nut@Main store=7", "|Enamel@Main store=3"];

#[test]
fn an_outline_an_indent_or_the_stated_total_shows_the_groups() {
    let mut outlined = Workbook::new();
    let rows = sheet(&mut outlined, "Stock", NESTED);
    for (first, last) in [(2, 6), (3, 4), (6, 6)] {
        rows.group_rows(first, last).unwrap();
    }
    let mut indented = Workbook::new();
    let rows = sheet(&mut indented, "Stock", NESTED);
    for (row, name, depth) in
        [(2, "Fixings", 1), (3, "Bolt", 2), (4, "Nut", 2), (5, "Paints", 1), (6, "Enamel", 2)]
    {
        rows.write_with_format(row, 0, name, &Format::new().set_indent(depth)).unwrap();
    }
    let spaced = "Item,Qty\nMain store,15\n Fixings,12\n  Bolt,5\n  Nut,7\n Paints,3\n  Enamel,3\n";
    let flat = format!("{NESTED}\nTotal|15\n");
    for content in [
        outlined.save_to_buffer().unwrap(),
        indented.save_to_buffer().unwrap(),
        spaced.into(),
        flat.into(),
    ] {
        let reading = read(content);
        assert_eq!(
            (reading.stock(), reading.warnings.as_str()),
            (LEAVES.map(String::from).to_vec(), "")
        );
        assert_eq!(reading.rows[2].category.as_deref(), Some("Paints"));
    }
}

#[test]
fn a_row_without_a_code_that_sums_its_neighbours_is_no_product() {
    for rows in [
        ",Fixings,12\nB,Bolt,5\nN,Nut,7\n,Paints,3\nE,Enamel,3",
        "B,Bolt,5\nN,Nut,7\n,Kokku,12\nE,Enamel,3\n,Kokku,3",
        ",FIXINGS,\nB,Bolt,5\nN,Nut,7\nE,Enamel,3",
    ] {
        assert_eq!(
            read(format!("SKU,Name,Qty\n{rows}\n")).stock(),
            ["B|Bolt=5", "N|Nut=7", "E|Enamel=3"]
        );
    }
    assert_eq!(read("SKU,Name,Qty\n,Twine,5\nB,Bolt,5\nN,Nut,7\n").rows.len(), 3);
    assert_eq!(read("Name,Qty\nA,1\nB,5\nC,3\nD,2\nKokku,11\n").skipped_lines(), [6]);
}

#[test]
fn the_lots_under_a_product_are_not_products() {
    let content = "SKU,Name,Qty\nB,Bolt,5\n, March,2\n, April,3\nN,Nut,7\n, April,7\n";
    assert_eq!(read(content).stock(), ["B|Bolt=5", "N|Nut=7"]);
}

#[test]
fn rows_that_only_add_up_like_groups_are_pointed_out() {
    let reading = read("Name,Qty\nFixings,12\nBolt,5\nNut,7\nPaints,9\nEnamel,3\nGloss,6\n");
    assert_says(&reading.warnings, &["counted twice"]);
    assert_says(
        &read("Name,Qty\nA,1\nB,5\nC,3\nTotal stock,10\n").warnings,
        &["Line 5 looks like a total"],
    );
}

#[test]
fn a_stated_total_is_compared() {
    for (rows, stated, read_sum, matches) in [
        ("Tape,2,4\nGlue,3,9\nTotal,5,13", "5", "5", true),
        ("Total,5,13\nTape,2,4\nGlue,3,9", "5", "5", true),
        ("Tape,2,4\nSubtotal,2,4\nGlue,3,9\nPin,1,1\nSubtotal,4,10\nTotal,6,14", "6", "6", true),
        ("Tape,2,4\nGlue,3,9\nTotal,,13", "13", "13", true),
        ("Tape,2,4\nGlue,3,9\nTotal,3,9", "3", "5", false),
        ("Tape,2,4\nGlue,x,9\nTotal,5,13", "5", "2", false),
        ("Tape,2,4\nSubtotal,7,4\nGlue,3,9\nTotal,5,13", "7", "2", false),
        ("Tape,2,4\nGlue,3,9\nTotal,,20", "20", "13", false),
    ] {
        let reading = read(format!("Name,Qty,Value\n{rows}\n"));
        let total = reading.reconciliation.unwrap();
        let found = (total.stated.to_string(), total.read.to_string(), total.matches);
        assert_eq!(found, (stated.into(), read_sum.into(), matches), "{rows}");
        assert_eq!(reading.warnings.contains("add up to"), !matches, "{rows}");
    }
    let above = read("Total,9\nName,Qty\nTape,2\nGlue,3\n");
    assert_says(&above.warnings, &["Line 1 gives 9"]);
}
