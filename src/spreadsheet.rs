//! Tables as CSV that a spreadsheet opens as it was written.

use rust_decimal::Decimal;

const CODE_COLUMNS: [&str; 3] = ["SKU", "Barcode", "Source id"];
/// Excel shows a longer number as 5.06E+12, and saves it so.
const MOST_DIGITS_SHOWN: usize = 11;
const MONTHS: [&str; 13] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec"];

/// With `codes_as_text`, a code that a spreadsheet would alter is written as `="00123"`. That suits
/// a spreadsheet and our own importer, but not other programs.
pub fn csv<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    codes_as_text: bool,
) -> String {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(header);
    for row in rows {
        let cells = header.iter().zip(row).map(|(column, cell)| {
            let is_kept = codes_as_text && CODE_COLUMNS.contains(column) && is_misread(&cell);
            if is_kept { format!("=\"{cell}\"") } else { as_text(&cell) }
        });
        let _ = writer.write_record(cells);
    }
    // Without the byte order mark, Excel does not read the file as UTF-8.
    format!("\u{feff}{}", String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()))
}

pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Whether a spreadsheet would turn a code into a number or a date, as it does 00123, 1E5 and MAR-1.
/// Such a code has no quote or bracket, so it is safe inside a formula.
fn is_misread(code: &str) -> bool {
    let is_plain_number = code.len() <= MOST_DIGITS_SHOWN
        && !code.starts_with('0')
        && code.bytes().all(|byte| byte.is_ascii_digit());
    let letters = code
        .trim_matches(|c: char| c.is_ascii_digit() || " .,:/+-".contains(c))
        .to_ascii_lowercase();
    !is_plain_number
        && code.contains(|c: char| c.is_ascii_digit())
        && (letters.is_empty() || letters == "e" || MONTHS.contains(&letters.as_str()))
}

/// A spreadsheet that splits on semicolons starts a cell after them too, quoted or not.
fn as_text(cell: &str) -> String {
    if Decimal::from_str_exact(cell).is_ok() && !cell.starts_with('+') {
        return cell.to_owned();
    }
    let guarded = |part: &str| {
        let is_formula =
            part.trim_start_matches([' ', '"']).starts_with(|c| "=+-@＝＋－＠".contains(c));
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    cell.split_inclusive([';', '\t', '\r', '\n']).map(guarded).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_is_a_formula() {
        let row = ["=1+1", "a;@b", "-2.5", "Tea, green"].map(String::from);
        let text = super::csv(["A", "B", "C", "D"], [row].into_iter(), false);
        assert_eq!(text, "\u{feff}A,B,C,D\r\n'=1+1,a;'@b,-2.5,\"Tea, green\"\r\n");
    }

    #[test]
    fn only_codes_that_a_spreadsheet_would_alter_are_kept_as_text() {
        let line = |code: &str, codes_as_text| {
            let row = [code.to_owned(), "0.50".to_owned()];
            let text = super::csv(["SKU", "Cost"], [row].into_iter(), codes_as_text);
            text.lines().nth(1).unwrap().to_owned()
        };
        for code in ["00123", "5060100000001", "1E5", "1.50", "1-2", "MAR1"] {
            assert_eq!(line(code, true), format!("\"=\"\"{code}\"\"\",0.50"));
            assert_eq!(line(code, false), format!("{code},0.50"));
        }
        for code in ["123", "PRD002", "D1001", "MAY", "", "1\"&A1&\""] {
            assert_eq!(line(code, true), line(code, false));
        }
    }
}
