//! What an .xlsx file holds that the workbook library does not give: its outlines and its active sheet.

use std::collections::HashMap;
use std::io::BufReader;

use quick_xml::events::{BytesStart, Event};

use super::archive::Archive;
use super::cells::Outline;

/// Visits the tags of a part. What cannot be read is left out, since all of this is only a help.
fn each_tag(archive: &mut Archive, part: &str, mut visit: impl FnMut(&str, &BytesStart)) {
    let Ok(part) = archive.by_name(part) else { return };
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(part)), Vec::new());
    loop {
        match xml.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => visit(tag.local_name().as_ref(), &tag),
            Ok(Event::Eof) | Err(_) => return,
            Ok(_) => {}
        }
        buffer.clear();
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|it| it.key.local_name().as_ref() == name)?;
    Some(found.value.into_owned())
}

fn number<T: std::str::FromStr>(tag: &BytesStart, name: &str) -> Option<T> {
    attribute(tag, name)?.parse().ok()
}

/// The position of the active sheet, and the part that holds each sheet.
pub fn sheets(archive: &mut Archive) -> (usize, Vec<Option<String>>) {
    let mut targets = HashMap::new();
    each_tag(archive, "xl/_rels/workbook.xml.rels", |_, tag| {
        targets.extend(attribute(tag, "Id").zip(attribute(tag, "Target")));
    });
    let part = |target: &String| {
        target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned)
    };
    let (mut active, mut parts) = (0, Vec::new());
    each_tag(archive, "xl/workbook.xml", |name, tag| match name {
        "workbookView" => active = number(tag, "activeTab").unwrap_or_default(),
        "sheet" => parts.push(attribute(tag, "id").and_then(|id| targets.get(&id)).map(part)),
        _ => {}
    });
    (active, parts)
}

/// Also says whether the sheet has merged cells.
pub fn outline(archive: &mut Archive, part: &str) -> (Outline, bool) {
    let (mut outline, mut line, mut has_merges) = (Outline::new(), 0_u64, false);
    each_tag(archive, part, |name, tag| {
        has_merges |= name == "mergeCell";
        if name == "row" {
            line = number(tag, "r").unwrap_or(line.saturating_add(1));
            outline.extend(
                number(tag, "outlineLevel").filter(|level| *level > 0).map(|level| (line, level)),
            );
        }
    });
    (outline, has_merges)
}
