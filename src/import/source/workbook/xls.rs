//! What an .xls file holds that the workbook library does not give. The records are those of MS-XLS.

use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::cells::Outline;

const START: u16 = 0x0809;
const END: u16 = 0x000a;
const CODE_PAGE: u16 = 0x0042;
const WINDOW: u16 = 0x003d;
const SHEET: u16 = 0x0085;
const ROW: u16 = 0x0208;
const LABELS: [u16; 2] = [0x0204, 0x00d6];
/// The version from which text is Unicode.
const EXCEL_97: u16 = 0x0600;

#[derive(Default)]
pub struct Extras {
    pub active: usize,
    /// For each sheet.
    pub outlines: Vec<Outline>,
    /// Of an older workbook that states none, as 1C's do not.
    pub guessed_encoding: Option<&'static Encoding>,
}

/// What cannot be read is left out, since all of this is only a help.
pub fn extras(path: &Path) -> Option<Extras> {
    let (mut file, mut stream) = (cfb::open(path).ok()?, Vec::new());
    let name = ["Workbook", "Book"].into_iter().find(|name| file.is_stream(name))?;
    file.open_stream(name).ok()?.read_to_end(&mut stream).ok()?;
    let (mut extras, mut starts, mut needs_encoding) = (Extras::default(), Vec::new(), false);
    for (kind, data) in records(&stream) {
        match kind {
            START => needs_encoding = word(data, 0)? < EXCEL_97,
            CODE_PAGE => needs_encoding = false,
            WINDOW => extras.active = word(data, 10)?.into(),
            SHEET => starts.push(usize::from(word(data, 0)?) | usize::from(word(data, 2)?) << 16),
            _ => {}
        }
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut has_accents = false;
    for start in starts {
        let mut outline = Outline::new();
        for (kind, data) in records(stream.get(start..)?) {
            if kind == ROW && word(data, 12)? & 7 > 0 {
                outline.insert(u64::from(word(data, 0)?) + 1, (word(data, 12)? & 7) as u8);
            } else if needs_encoding && LABELS.contains(&kind) {
                let text = data.get(8..8 + usize::from(word(data, 6)?))?;
                has_accents |= detector.feed(&[text, b"\n"].concat(), false);
            }
        }
        extras.outlines.push(outline);
    }
    extras.guessed_encoding = has_accents.then(|| detector.guess(None, Utf8Detection::Deny));
    Some(extras)
}

fn word(data: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(data.get(at..at + 2)?.try_into().ok()?))
}

/// The kind and the data of each record, up to the end of the workbook's part or of a sheet's.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = (word(rest, 0)?, usize::from(word(rest, 2)?));
        let (record, after) = rest.split_at_checked(4 + length)?;
        rest = after;
        (kind != END).then_some((kind, &record[4..]))
    })
}
