//! The part of a row that says which product it is.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::Converter;
use super::cells::Cells;
use super::notes::Skip;
use crate::import::columns::{Cue, Field, Layout};
use crate::import::values::{
    Date, LONGEST_TEXT, clean, code, is_placeholder, is_rounded_code, quoted,
};
use crate::inventory::{Advice, MOST_ATTRIBUTE_BYTES, MOST_ATTRIBUTES, Remedy, StockRow};
use crate::text::fold;

impl Converter<'_> {
    pub(super) fn product(&mut self, cells: Cells) -> Result<StockRow, Skip> {
        let mut row = self.identify(cells)?;
        self.warn_of_damage(&row, cells);
        [row.updated, row.expires_on] =
            [Field::Updated, Field::Expires].map(|it| self.date(cells, it));
        row.attributes = self.attributes(cells);
        Ok(row)
    }

    pub(super) fn identify(&self, cells: Cells) -> Result<StockRow, Skip> {
        let layout = &self.table.mapping.layout;
        let inherited = |field| cells.or_parent(field).text(field);
        // A product's own row may list every choice of an option, as "Green;Navy".
        let is_choice = |option: &String| {
            Some(option) != layout.default_variant.as_ref()
                && !(layout.variants_have_rows && option.contains(';'))
        };
        let options = Field::OPTIONS.into_iter().filter_map(|field| cells.text(field));
        let variant: Vec<_> = options.filter(is_choice).collect();
        let (group_place, group) = self.groups();
        let handle = cells.code(Field::Handle);
        // Different products can share a title, and their variants a SKU.
        let by_handle = || Some(format!("{}/{}", handle.as_ref()?, variant.join("/")));
        let mut row = StockRow {
            line: cells.record.line,
            source_id: cells.code(Field::Id).filter(|id| !may_be_rounded(id)).or_else(by_handle),
            sku: cells.code(Field::Sku),
            barcodes: self.barcodes(cells),
            name: inherited(Field::Name).or(handle),
            category: inherited(Field::Category).or(group),
            supplier: inherited(Field::Supplier),
            unit: inherited(Field::Unit),
            location: cells
                .text(Field::Location)
                .or_else(|| self.hints.options.location.clone())
                .or(group_place),
            bin: cells.text(Field::Bin),
            currency: inherited(Field::Currency),
            discontinued: self
                .is_retired(cells)
                .max(cells.of_parent().and_then(|it| self.is_retired(it))),
            ..StockRow::default()
        };
        if layout.category_in_name {
            split_category(&mut row);
        }
        split_reference(&mut row, cells.columns.has(Field::Sku));
        if row.name.is_none() && !variant.is_empty() {
            // Otherwise every size and colour of a style would be added into one product.
            row.name.clone_from(&row.sku);
        }
        if let Some(name) = &mut row.name {
            add_variant(name, &variant, layout);
        } else if row.sku.is_none() {
            // The barcode or the id is then all that people can call it by.
            let code = row.barcodes.first().or(row.source_id.as_ref()).cloned();
            let nameless = || Skip::Unreadable("it has no name, SKU or barcode".to_owned());
            row.sku = Some(code.ok_or_else(nameless)?);
        }
        Ok(row)
    }

    /// The location and the category that the headings above a row give it.
    fn groups(&self) -> (Option<String>, Option<String>) {
        let is_place = |(name, _): &&(String, u64)| {
            let phrase = self.hints.vocabulary.phrase(name);
            phrase.has(Cue::Location) && phrase.has_only(&[Cue::Location])
        };
        let place = self.headings.first().filter(is_place);
        let category = self.headings[usize::from(place.is_some())..].last();
        (place.map(|it| it.0.clone()), category.map(|it| it.0.clone()))
    }

    /// `None` where the row does not say.
    fn is_retired(&self, cells: Cells) -> Option<bool> {
        let words = self.words;
        let says_so = |field, flag| {
            cells.flag(field, words) == Some(flag) || words.retired.has(cells.raw(field))
        };
        let is_active = cells.flag(Field::Active, words).is_some()
            || cells.raw(Field::Active).eq_ignore_ascii_case("active");
        let is_retired = says_so(Field::Discontinued, true) || says_so(Field::Active, false);
        (is_retired || is_active || cells.columns.has(Field::Discontinued)).then_some(is_retired)
    }

    fn attributes(&mut self, cells: Cells) -> BTreeMap<String, String> {
        let (mut attributes, mut room) = (BTreeMap::new(), MOST_ATTRIBUTE_BYTES);
        for &column in &self.table.mapping.attributes {
            // A figure on the product's row may be its first variant's own.
            let inherited =
                cells.parent.map(|it| it.get(column)).filter(|it| it.contains(char::is_alphabetic));
            let value = Some(cells.record.get(column)).filter(|it| !it.is_empty()).or(inherited);
            let Some(value) = value.filter(|it| !is_placeholder(it)).map(clean) else { continue };
            let name = &self.table.header.names[column];
            match room
                .checked_sub(name.len() + value.len())
                .filter(|_| attributes.len() < MOST_ATTRIBUTES)
            {
                Some(left) => room = left,
                None => {
                    self.notes.warn(("attributes", 0), cells.record.line, || {
                        format!(
                            "{} and the columns after it were not kept, as a product keeps at most \
                             {MOST_ATTRIBUTES} further columns, in {MOST_ATTRIBUTE_BYTES} bytes.",
                            quoted(name)
                        )
                    });
                    break;
                }
            }
            attributes.insert(name.clone(), value.into_owned());
        }
        attributes
    }

    /// One cell may list several, as in "ean:4006381333931; upc:036000291452".
    fn barcodes(&self, cells: Cells) -> Vec<String> {
        let mut barcodes: Vec<String> = Vec::new();
        for &column in &self.table.mapping.barcodes {
            let cell = code(cells.record.get(column));
            let separators: &[char] = if is_rounded_code(cell) { &[] } else { &[';', ',', '|'] };
            for entry in cell.split(separators).take(20).map(str::trim) {
                let typed = entry.split_once(':').filter(|(kind, _)| kind.len() < 7);
                let barcode = clean(code(typed.map_or(entry, |(_, number)| number)));
                let blank = barcode.is_empty()
                    || is_placeholder(&barcode)
                    || self.words.blank.has(&barcode);
                if !blank && !barcodes.iter().any(|known| *known == barcode) {
                    barcodes.push(barcode.into_owned());
                }
            }
        }
        barcodes
    }

    fn warn_of_damage(&mut self, row: &StockRow, cells: Cells) {
        let skus = row.sku.iter().map(|sku| ("SKU", sku));
        for (what, code) in skus.chain(row.barcodes.iter().map(|barcode| ("barcode", barcode))) {
            if is_rounded_code(code) {
                self.notes.warn((what, 0), row.line, || {
                    format!(
                        "a spreadsheet has damaged the {what} {}, turning it into a rounded \
                         number. It was kept as text. Export again, without saving the file from \
                         a spreadsheet.",
                        quoted(code)
                    )
                });
            }
        }
        let too_long = |field| cells.raw(field).chars().nth(LONGEST_TEXT).is_some();
        if too_long(Field::Name) || too_long(Field::Sku) {
            let text = || format!("the name or SKU was shortened to {LONGEST_TEXT} characters.");
            self.notes.warn(("long", 0), row.line, text);
        }
        if cells.record.has_undecoded_bytes() {
            self.notes.warn(("encoding", 0), row.line, || {
                let lead = "some letters could not be read and show as \u{fffd}. Save the file as UTF-8, or \
                 name its encoding with";
 Advice::ending_in(lead, Remedy::new("encoding", &[]))
            });
        }
    }

    fn date(&mut self, cells: Cells, field: Field) -> Option<NaiveDate> {
        let text = Some(cells.raw(field)).filter(|text| !text.is_empty())?;
        let date = Date::read(text, self.words);
        if date.is_none() && !self.words.blank.has(text) {
            self.notes.warn(("date", field as usize), cells.record.line, || {
                format!("{} is not a date, and was left out. Write it as 2025-01-31.", quoted(text))
            });
        }
        date?.value(self.survey.formats.date_order)
    }
}

/// An id that has lost digits in a spreadsheet would join different products.
fn may_be_rounded(id: &str) -> bool {
    let zeroed = |tail: &str| !tail.is_empty() && tail.bytes().all(|b| b == b'0');
    is_rounded_code(id)
        || (id.bytes().all(|b| b.is_ascii_digit()) && id.get(15..).is_some_and(zeroed))
}

fn add_variant(name: &mut String, variant: &[String], layout: &Layout) {
    // A home-made name may already spell out what its Size column repeats.
    let said =
        if layout.name.is_none() && !variant.is_empty() { fold(name) } else { String::new() };
    for option in variant {
        if !said.split([' ', ',', '(', ')', '/']).any(|word| word == fold(option)) {
            name.push_str(" / ");
            name.push_str(option);
        }
    }
}

/// QuickBooks writes a product as "Category:Name".
fn split_category(row: &mut StockRow) {
    let parts = row.name.as_ref().and_then(|name| name.rsplit_once(':'));
    if let Some((category, name)) = parts.filter(|(a, b)| !a.is_empty() && !b.is_empty()) {
        row.category.get_or_insert_with(|| category.trim().to_owned());
        row.name = Some(name.trim().to_owned());
    }
}

/// Odoo writes a product as "[SKU] Name".
fn split_reference(row: &mut StockRow, has_sku_column: bool) {
    let text = row.name.as_ref().or(row.sku.as_ref()).and_then(|text| text.strip_prefix('['));
    let Some((sku, name)) = text.and_then(|text| text.split_once("] ")) else { return };
    if !sku.is_empty() && (!has_sku_column || row.name.is_none() || row.sku.as_deref() == Some(sku))
    {
        (row.sku, row.name) = (Some(sku.to_owned()), Some(name.to_owned()));
    }
}
