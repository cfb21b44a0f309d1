//! Workbooks, written here so that what they hold can be seen.

use std::io::Cursor;

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};
use zip::write::SimpleFileOptions;

use super::*;

/// Adds a sheet from lines of `|`-separated cells. What parses as a number is stored as one.
pub fn sheet<'b>(book: &'b mut Workbook, name: &str, text: &str) -> &'b mut Worksheet {
    let sheet = book.add_worksheet().set_name(name).unwrap();
    for (row, line) in (0..).zip(text.lines()) {
        for (column, cell) in (0..).zip(line.split('|')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    sheet
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[tokio::test]
async fn a_till_report_on_the_second_sheet() {
    let mut book = Workbook::new();
    sheet(&mut book, "Notes", "Counted on Monday");
    let text = "Stock report\n\n|Code|Name|Amount\n|18650|Cell|1.125\n|18650 total: |\u{a0}|1.125\n\
                |B2|Clip|\n|\u{a0}|\u{a0}\n|Total:||5.125";
    let stock = sheet(&mut book, "Stock", text);
    stock.write(5, 3, Formula::new("2+2").set_result("4")).unwrap();
    stock.write_blank(900, 2, &Format::new().set_bold()).unwrap();
    let content = book.save_to_buffer().unwrap();

    assert_eq!(read(&content).stock(), ["18650|Cell=1.125", "B2|Clip=4"]);
    assert_eq!(read(&content).skipped_lines(), [5, 8]);
    let report = Shop::new().await.importer.import_path(file(content).path()).await.unwrap();
    assert_eq!(
        (report.source.sheet.as_deref(), report.source.header_line),
        (Some("Stock"), Some(3))
    );
    assert_eq!(totals(&report.outcome.totals), (2, "5.125".into()));
}

#[test]
fn cells_are_read_as_the_sheet_shows_them() {
    let mut book = Workbook::new();
    let text =
        "SKU|Qty|Barcode|Updated|Location\n|0.30000000000000004|4006381333931\nB|2,5\nC|1,250";
    let stock = sheet(&mut book, "Stock", text);
    stock.write_with_format(1, 0, 17, &Format::new().set_num_format("0000")).unwrap();
    let date = ExcelDateTime::from_ymd(2025, 2, 1).unwrap();
    stock.write_with_format(1, 3, &date, &Format::new().set_num_format("mm/dd/yy")).unwrap();
    stock.merge_range(1, 4, 2, 4, "Shop", &Format::new()).unwrap();

    let reading = read(book.save_to_buffer().unwrap());
    assert_eq!(reading.stock(), ["0017|@Shop=0.3", "B|@Shop=2.5", "C|=1.25"]);
    assert_eq!(reading.rows[0].barcodes, ["4006381333931"]);
    assert_eq!(reading.rows[0].updated.unwrap().to_string(), "2025-02-01");
}

#[test]
fn other_sheets_with_stock_are_pointed_out() {
    let mut book = Workbook::new();
    sheet(&mut book, "Shop", "Name|Qty\nTape|1");
    sheet(&mut book, "Van", "Name|Qty\nTape|2");
    sheet(&mut book, "Old", "SKU|Name|Qty\nT|Tape|3").set_hidden(true);
    let content = book.save_to_buffer().unwrap();
    let chosen = |name: &str| {
        read_with(&content, &ImportOptions { sheet: Some(name.into()), ..Default::default() })
    };

    assert_eq!(read(&content).stock(), ["|Tape=1"]);
    assert_says(&read(&content).warnings, &["\"Van\"", "--sheet"]);
    assert_eq!(chosen("van").unwrap().stock(), ["|Tape=2"]);
    assert_says(&chosen("Shed").unwrap_err().to_string(), &["\"Shop\", \"Van\", \"Old\""]);
}

#[test]
fn a_cell_in_the_far_corner_costs_nothing() {
    let mut book = Workbook::new();
    sheet(&mut book, "Stock", "Name|Qty\nTape|1").write(1_048_575, 16_383, "x").unwrap();
    assert_eq!(read(book.save_to_buffer().unwrap()).stock(), ["|Tape=1"]);
}

#[test]
fn older_and_open_formats() {
    assert_eq!(read(vendors::fixture("legacy.xls")).stock(), ["18650|Cell=12.5", "0017|München=4"]);

    let cell = |text| {
        format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let row = |cells: String| format!("<table:table-row>{cells}</table:table-row>");
    let ods = |more: &str| {
        let rows = row(cell("Name") + &cell("Qty")) + &row(cell("Tape") + &cell("3"));
        let content = format!(r#"<a><table:table table:name="S">{rows}{more}</table:table></a>"#);
        let kind = "application/vnd.oasis.opendocument.spreadsheet";
        zipped(&[("mimetype", kind), ("META-INF/manifest.xml", "<a/>"), ("content.xml", &content)])
    };
    let empty = r#"<table:table-cell table:number-columns-repeated="90"/>"#;
    let gap = format!(
        r#"<table:table-row table:number-rows-repeated="999999">{empty}</table:table-row>"#
    );
    assert_eq!(read(ods(&gap)).stock(), ["|Tape=3"]);
    assert_says(&refusal(ods(&(gap + &row(format!("{empty}{}", cell("x")))))), &["stray cell"]);
}

#[test]
fn damaged_and_oversized_workbooks_are_refused() {
    let mut book = Workbook::new();
    sheet(&mut book, "Stock", "Name|Qty\nTape|1");
    let mut content = book.save_to_buffer().unwrap();
    assert_says(&refusal(&content[..content.len() / 2]), &["cut off"]);
    assert_says(&refusal(zipped(&[("stock.csv", "sku,qty")])), &["zip archive"]);

    // The unpacked size of a part stands 24 bytes into its entry in the directory.
    let entry = content.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    content[entry + 24..entry + 28].copy_from_slice(&(300_u32 << 20).to_le_bytes());
    assert_says(&refusal(content), &["256 MB"]);
}

#[test]
fn the_whole_stock_is_preferred_to_an_extract_and_to_a_log() {
    let mut book = Workbook::new();
    sheet(&mut book, "Urgent", "SKU|Name|Qty|Supplier\nA|Tape|1|Acme");
    sheet(&mut book, "Goods in", "SKU|Name|Qty\nA|Tape|9\nB|Glue|9\nC|Pin|9\nD|Cup|9");
    sheet(&mut book, "Main", "SKU|Name|Qty\nA|Tape|1\nB|Glue|2\nC|Pin|3");
    assert_eq!(read(book.save_to_buffer().unwrap()).stock(), ["A|Tape=1", "B|Glue=2", "C|Pin=3"]);
}

#[test]
fn last_years_sheet_is_never_read_in_silence() {
    let book = |header: &str| {
        let mut book = Workbook::new();
        sheet(&mut book, "2025", "SKU|Name|Qty\nA|Tape|1");
        sheet(&mut book, "2026", &format!("SKU|Name|{header}\nA|Tape|7")).set_active(true);
        book.save_to_buffer().unwrap()
    };
    assert_eq!(read(book("Qty")).stock(), ["A|Tape=7"]);
    let mut error = read_with(book("Kvar"), &ImportOptions::default()).unwrap_err();
    assert_says(&error.to_string(), &["opens at the sheet \"2026\"", "--sheet \"2025\""]);
    assert_eq!(error.open_question().unwrap().suggestions[0].column, "Kvar");
}

/// An Excel 95 workbook that states no code page. Each row is its outline level and its cells.
fn old_workbook(rows: &[(u8, [&str; 2])]) -> Vec<u8> {
    let record = |kind: u16, data: &[u8]| {
        [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
    };
    let start = |part: u8| record(0x809, &[0, 5, part, 0, 0, 0, 0, 0]);
    let mut stream =
        [start(5), record(0x85, &[28, 0, 0, 0, 0, 0, 1, b'S']), record(0xa, &[]), start(16)]
            .concat();
    for (row, (level, cells)) in (0..).zip(rows) {
        stream.extend(record(0x208, &[row, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, *level, 0, 0, 0]));
        for (column, cell) in (0..).zip(cells) {
            let text = encoding_rs::WINDOWS_1251.encode(cell).0;
            stream.extend(record(
                0x204,
                &[&[row, 0, column, 0, 0, 0, text.len() as u8, 0], &*text].concat(),
            ));
        }
    }
    stream.extend(record(0xa, &[]));
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Book").unwrap().write_all(&stream).unwrap();
    file.into_inner().into_inner()
}

#[test]
fn an_old_workbook_gives_its_outline_and_has_its_encoding_found() {
    let content = old_workbook(&[
        (0, ["Товар", "Qty"]),
        (0, ["Посуда", "7"]),
        (1, ["Чайник", "3"]),
        (1, ["Кружка", "4"]),
    ]);
    assert_eq!(read(&content).stock(), ["|Чайник=3", "|Кружка=4"]);
    assert_says(&read(&content).warnings, &["windows-1251"]);
    let options = ImportOptions { encoding: Some("koi8-r".parse().unwrap()), ..Default::default() };
    assert_eq!(read_with(&content, &options).unwrap().rows[0].name.as_deref(), Some("вЮИМХЙ"));
}

#[test]
fn an_old_workbook_with_a_stray_cell_far_away_is_refused() {
    let mut content = old_workbook(&[(0, ["Name", "Qty"]), (0, ["Tape", "stray"])]);
    // A cell's row and column stand eight bytes before its text.
    let cell = content.windows(5).position(|bytes| bytes == b"stray").unwrap() - 8;
    content[cell..cell + 4].copy_from_slice(&[255, 255, 200, 0]);
    assert_says(&refusal(content), &["6 million cells", ".xls file"]);
}

#[tokio::test]
async fn a_report_and_a_refusal_name_the_sheets() {
    let mut book = Workbook::new();
    sheet(&mut book, "Shop", "Name|Qty\nTape|1");
    sheet(&mut book, "Notes", "Name|Remark\nTape|sticky");
    let (shop, file) = (Shop::new().await, file(book.save_to_buffer().unwrap()));
    let read = shop.importer.import_path(file.path()).await.unwrap().outline;
    let options = ImportOptions { sheet: Some("Notes".into()), ..Default::default() };
    let refusal = shop.importer.import(file.path(), "a.xlsx", options, |_, _| {}).await;
    let Err(ImportError::Columns { outline: refused, .. }) = refusal else { panic!("{refusal:?}") };
    for (outline, name) in [(read, "Shop"), (*refused, "Notes")] {
        assert_eq!(
            (outline.sheet.unwrap(), outline.sheets.join(" ")),
            (name.into(), "Shop Notes".into())
        );
    }
}
