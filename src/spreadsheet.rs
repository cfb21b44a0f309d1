//! Tables as CSV that a spreadsheet opens as it was written.

use rust_decimal::Decimal;

/// Without the byte order mark, Excel does not read the file as UTF-8.
pub fn csv<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(header);
    for row in rows {
        let _ = writer.write_record(row.map(|cell| as_text(&cell)));
    }
    format!("\u{feff}{}", String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()))
}

pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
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
        let text = super::csv(["A", "B", "C", "D"], [row].into_iter());
        assert_eq!(text, "\u{feff}A,B,C,D\r\n'=1+1,a;'@b,-2.5,\"Tea, green\"\r\n");
    }
}
