//! Finding the columns that say which product a row is.

use super::Guesser;
use crate::import::columns::contents::determines;
use crate::import::columns::{Cue, Field};
use crate::import::values::quoted;
use crate::inventory::{Advice, Remedy};

impl Guesser<'_> {
    /// "Item" is the code beside "Item Name", and the name beside "SKU".
    pub(super) fn place_name_or_code(&mut self) {
        self.reason =
            Some("Its header means a product, and its values and the other columns decide.".into());
        for column in self.free(&self.vocabulary.words.name_or_code) {
            let is_code = |cell: &&str| {
                let plain = !cell.contains(char::is_lowercase) || !cell.contains(' ');
                plain && cell.contains(|c: char| c.is_ascii_digit()) && cell.split(' ').count() < 3
            };
            let codes = self.header.values(column).filter(is_code).count();
            let mostly_codes = codes * 2 > self.header.values(column).count();
            match (self.is_open(Field::Sku), self.is_open(Field::Name)) {
                (true, true) if mostly_codes => self.assign(Field::Sku, column),
                (_, true) => self.assign(Field::Name, column),
                (true, false) => self.assign(Field::Sku, column),
                (false, false) => {}
            }
        }
    }

    /// A description stands in for a name only where no column holds names.
    pub(super) fn prefer_names_to_descriptions(&mut self) {
        let descriptions = self.free(&self.vocabulary.last_resort[&Field::Name]);
        let Some((column, contents)) =
            descriptions.first().and_then(|at| Some((*at, self.contents.get(*at)?)))
        else {
            return;
        };
        let (is_prose, is_varied) =
            (contents.are_sentences(), contents.distinct * 2 > contents.filled);
        match self
            .mapping
            .columns
            .get(Field::Name)
            .and_then(|at| Some((at, self.contents.get(at)?)))
        {
            None if is_prose => self.find_name(),
            // Some systems fill the name with one word, such as "none", in every row.
            Some((name, names))
                if names.distinct == 1
                    && names.filled > 9
                    && is_varied
                    && !is_prose
                    && !self.fixed.contains(&Field::Name) =>
            {
                self.release(Field::Name, name);
                self.assign_because(
                    Field::Name,
                    column,
                    "The column of names is the same in every row.",
                );
            }
            _ => {}
        }
        if is_prose && self.is_open(Field::Name) {
            let header = quoted(&self.header.label(column));
            let lead = format!(
                "The products are named by {header}, which seems to hold descriptions. If another column \
                 holds their names, use"
            );
            self.mapping.warnings.push(Advice::ending_in(lead, Remedy::column("name", "COLUMN")));
        }
    }

    pub(super) fn find_identity(&mut self) {
        if self.mapping.layout.name.is_some() {
            return;
        }
        self.find_name();
        let barcode = self.unused().find(|at| self.contents[*at].are_barcodes());
        if let Some(column) = barcode
            .filter(|_| !self.mapping.columns.has(Field::Barcode) && self.is_open(Field::Barcode))
        {
            self.assign_because(
                Field::Barcode,
                column,
                "Its values are barcodes, with the right check digits.",
            );
        }
        self.find_code();
    }

    fn has_product(&self) -> bool {
        Field::IDENTIFIERS.iter().any(|field| self.mapping.columns.has(*field))
    }

    fn find_name(&mut self) {
        let cues = [Cue::Name, Cue::Description, Cue::Product];
        let sku = self.mapping.columns.get(Field::Sku);
        let fits = |at: &usize| {
            let (phrase, contents) = (&self.phrases[*at], &self.contents[*at]);
            let is_varied = contents.distinct * 2 > contents.filled;
            // With a SKU column, no name is better than a wrong one, so more evidence is needed.
            let is_sure =
                phrase.has_any(&cues) || contents.have_several_words() && contents.filled > 1;
            contents.are_names()
                && contents.is_full()
                && phrase.has_only(&[&cues[..], &[Cue::Stock]].concat())
                && sku.map_or(is_varied || phrase.has_any(&cues), |sku| {
                    is_sure && is_varied && determines(self.header, sku, *at)
                })
        };
        let rank = |at: &usize| {
            (self.phrases[*at].has_any(&cues), self.contents[*at].distinct, std::cmp::Reverse(*at))
        };
        let Some(column) =
            self.unused().filter(fits).max_by_key(rank).filter(|_| self.is_open(Field::Name))
        else {
            return;
        };
        self.assign_because(
            Field::Name,
            column,
            "Its values are words that differ from row to row, as names do.",
        );
    }

    fn find_code(&mut self) {
        let name = self.mapping.columns.get(Field::Name);
        let fits = |at: &usize| {
            let (phrase, contents) = (&self.phrases[*at], &self.contents[*at]);
            let is_called_one = phrase.has(Cue::Code);
            let is_figure =
                contents.are_figures() && !is_called_one && !contents.are_serial_numbers();
            // The numbers of lots are codes too, but one product has several.
            let is_one_each = |name: usize| {
                determines(self.header, *at, name)
                    && (is_called_one || determines(self.header, name, *at))
            };
            let is_enough = contents.filled > 2 || is_called_one || !self.has_product();
            contents.are_codes()
                && contents.is_full()
                && is_enough
                && !is_figure
                && phrase.has_only(&[Cue::Code, Cue::Product, Cue::Stock])
                && !self.suggestions.iter().any(|it| it.column == self.header.label(*at))
                && name.map_or(contents.distinct * 2 > contents.filled, is_one_each)
        };
        let rank = |at: &usize| (self.phrases[*at].has(Cue::Code), std::cmp::Reverse(*at));
        if let Some(column) =
            self.unused().filter(fits).max_by_key(rank).filter(|_| self.is_open(Field::Sku))
        {
            self.assign_because(Field::Sku, column, "Its values are codes, one for each product.");
        }
    }
}
