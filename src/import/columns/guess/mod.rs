//! Guessing fields: from known names first, then from a header's words, arithmetic and the values.

mod identity;
mod quantity;
mod sales;
mod sites;

use super::contents::Contents;
use super::phrase::Phrase;
use super::suggest::{self, Suggestion};
use super::vocabulary::{Key, Names};
use super::{Columns, Field, Header, Hints, Layout, Mapping, Site, Vocabulary};
use crate::import::ImportError;
use crate::import::values::{Number, quoted};
use crate::inventory::{Advice, ImportKind, Remedy};

/// Only this many columns are judged by their words and values.
const COLUMNS_JUDGED: usize = 200;
const KNOWN_NAME: &str = "Its header is a usual name for this.";

pub struct Guesser<'a> {
    header: &'a Header,
    vocabulary: &'a Vocabulary,
    kind: ImportKind,
    keys: Vec<Key>,
    phrases: Vec<Phrase>,
    contents: Vec<Contents>,
    /// Columns that are mapped, or that the layout rules out.
    taken: Vec<usize>,
    /// Fields that the user has settled, with or without a column.
    fixed: Vec<Field>,
    /// The reason to report for the next columns that are assigned.
    reason: Option<String>,
    /// Guesses that are too weak to act on unasked.
    suggestions: Vec<Suggestion>,
    mapping: Mapping,
}

impl<'a> Guesser<'a> {
    pub fn new(header: &'a Header, hints: Hints<'a>) -> Self {
        let vocabulary = hints.vocabulary;
        let keys: Vec<_> = header.names.iter().map(|h| vocabulary.split_header(h).0).collect();
        let is_sales = hints.options.kind == ImportKind::Sales;
        let layout = if is_sales { Layout::default() } else { vocabulary.layout(&keys) };
        let users: Vec<_> = vocabulary.user.values().flatten().collect();
        let ignored =
            |&at: &usize| layout.ignore.contains(&keys[at]) && !users.contains(&&keys[at]);
        let taken = (0..keys.len()).filter(ignored).collect();
        let translation = keys.iter().position(|key| Some(key) == layout.translation.as_ref());
        let judged = 0..keys.len().min(COLUMNS_JUDGED);
        Self {
            header,
            vocabulary,
            kind: hints.options.kind,
            phrases: judged.clone().map(|at| vocabulary.phrase(&header.names[at])).collect(),
            contents: judged.map(|at| Contents::of(header, at, &vocabulary.words)).collect(),
            keys,
            taken,
            fixed: Vec::new(),
            reason: None,
            suggestions: Vec::new(),
            mapping: Mapping { layout, translation, ..Mapping::default() },
        }
    }

    /// Applies a mapping that the user gave. Several quantity columns are one location each.
    pub fn fix(&mut self, field: Field, columns: &[usize], is_remembered: bool) {
        self.fixed.push(field);
        self.reason = is_remembered
            .then(|| "It was confirmed for an earlier file with these headers.".into());
        for &column in columns {
            if columns.len() > 1 && field.is_quantity() {
                self.assign_at(&self.header.label(column), field, column);
            } else {
                self.assign(field, column);
            }
        }
    }

    pub fn finish(mut self) -> Result<Mapping, ImportError> {
        let vocabulary = self.vocabulary;
        self.apply(&vocabulary.user, "The config file lists its header under [columns].")?;
        if self.kind == ImportKind::Sales {
            return self.finish_sales();
        }
        let for_kind =
            Names::from([(Field::OnHand, vocabulary.quantity_names(self.kind).to_vec())]);
        self.apply(&for_kind, &format!("Its header is a usual name in a {}.", self.kind.key()))?;
        let layout = self.mapping.layout.clone();
        let in_layout = format!("It is this in the {} layout.", layout.name.unwrap_or_default());
        self.apply(&layout.names, &in_layout)?;
        self.find_prefixed_sites();
        self.apply(&vocabulary.names, KNOWN_NAME)?;
        self.find_trailing_sites();
        self.place_name_or_code();
        self.read_words();
        self.find_quantity();
        self.prefer_names_to_descriptions();
        let sure = self.has_quantity();
        self.apply(
            &vocabulary.last_resort,
            "Its header can mean this, and no other column fits better.",
        )?;
        self.find_identity();
        self.warn_of_doubt(sure);
        self.find_attributes();
        if self.mapping.sites.is_empty() {
            self.mapping.sites.push(Site { name: None, columns: self.mapping.columns });
        }
        self.check()?;
        Ok(self.mapping)
    }

    fn check(&mut self) -> Result<(), ImportError> {
        let has_product = Field::IDENTIFIERS.iter().any(|&field| self.mapping.columns.has(field));
        let problem = if self.mapping.quantities().next().is_none() {
            let lead = match self.header.line {
                0 => "The file has no header, so its columns go by their numbers. Name it with",
                _ => "Name it with",
            };
            let remedy = Advice::ending_in(lead, Remedy::column("quantity", "COLUMN"))
                .over_http("map=quantity=COLUMN");
            let hint = self.mapping.layout.no_stock_hint.clone().unwrap_or(remedy);
            Advice::from("No column was recognised as the quantity. ").and(hint)
        } else if !has_product {
            let lead = Advice::from("No column was recognised as the product. Name one with ")
                .and(Remedy::column("name", "COLUMN"))
                .and(" or");
            Advice::ending_in(lead, Remedy::column("sku", "COLUMN")).over_http("map=name=COLUMN")
        } else {
            return Ok(());
        };
        let is_open = |at: &usize| !self.taken.contains(at) && self.contents[*at].filled > 0;
        let open: Vec<_> = (0..self.contents.len()).filter(is_open).collect();
        let mut unsettled =
            suggest::Unsettled::new(self.header, self.suggestions.clone(), has_product);
        if self.mapping.quantities().next().is_none() && self.mapping.layout.no_stock_hint.is_none()
        {
            let figures = open.iter().filter(|at| self.contents[**at].are_figures());
            unsettled.offer(Field::OnHand, figures.map(|at| self.header.label(*at)));
        }
        if !has_product {
            let texts = open.iter().filter(|at| self.contents[**at].are_texts());
            unsettled.offer(Field::Name, texts.map(|at| self.header.label(*at)));
        }
        Err(ImportError::unsettled(problem, self.header, unsettled))
    }

    /// The unassigned columns, among the first [`COLUMNS_JUDGED`].
    fn unused(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.contents.len()).filter(|at| !self.taken.contains(at))
    }

    /// Plural and qualified names, such as "Prices" and "Product Code No.".
    fn read_words(&mut self) {
        for column in self.unused().collect::<Vec<_>>() {
            let (Some(field), contents) = (self.phrases[column].field(), &self.contents[column])
            else {
                continue;
            };
            let fits = match field {
                Field::Sku => !contents.are_row_numbers(),
                Field::Barcode => !self.mapping.columns.has(field),
                // "Locations" may list all of a product's in one cell.
                Field::Location => !contents.are_figures() && !contents.has_lists(),
                _ => field.is_number() == contents.are_figures(),
            };
            // A vendor's layout is known in full, and its other columns mean other things.
            if fits
                && contents.filled > 0
                && self.is_open(field)
                && self.mapping.layout.name.is_none()
            {
                self.assign_because(field, column, "The words of its header name this.");
            }
        }
    }

    fn find_attributes(&mut self) {
        let mapped = self.mapping.pairs();
        let is_kept = |at: &usize| {
            let is_row_number = self.contents.get(*at).is_some_and(Contents::are_row_numbers);
            let is_first = !self.header.names[..*at].contains(&self.header.names[*at]);
            let is_named = self.header.line > 0 && !self.header.names[*at].is_empty();
            is_named && is_first && !is_row_number && !mapped.iter().any(|(_, column)| column == at)
        };
        self.mapping.attributes = (0..self.keys.len()).filter(is_kept).collect();
    }

    fn has_quantity(&self) -> bool {
        self.mapping.columns.quantity().is_some() || !self.mapping.sites.is_empty()
    }

    fn is_open(&self, field: Field) -> bool {
        let by_site = field.is_quantity() && !self.mapping.sites.is_empty();
        let filled = self.mapping.columns.has(field) && field != Field::Barcode;
        !self.fixed.contains(&field) && !filled && !by_site
    }

    /// The free columns with one of these names, in the order of the names.
    fn free(&self, names: &[Key]) -> Vec<usize> {
        let pairs = names.iter().flat_map(|name| (0..self.keys.len()).map(move |at| (name, at)));
        let named = pairs.filter(|&(name, at)| self.keys[at] == *name).map(|(_, at)| at);
        named.filter(|at| !self.taken.contains(at)).collect()
    }

    fn apply(&mut self, table: &Names, reason: &str) -> Result<(), ImportError> {
        self.reason = Some(reason.to_owned());
        let last_resort = std::ptr::eq(table, &self.vocabulary.last_resort);
        for (&field, names) in table {
            if !self.is_open(field) || (last_resort && field.is_quantity() && self.has_quantity()) {
                continue;
            }
            let mut columns = self.free(names);
            if field.is_number() {
                // "In stock" and "Available" may hold yes or no, beside the real figure.
                columns.sort_by_key(|&column| self.holds_words(column));
                let is_optional = matches!(field, Field::CaseSize | Field::LeadDays);
                if is_optional || field == Field::Available && self.has_quantity() {
                    columns.retain(|&column| !self.holds_words(column));
                }
            } else if matches!(field, Field::Category | Field::Supplier) {
                columns.sort_by_key(|&column| self.header.values(column).next().is_none());
            }
            match columns[..] {
                [a, b, ..] if field.is_quantity() && self.keys[a] == self.keys[b] && a != b => {
                    return Err(self.duplicate_header_error(a, b));
                }
                _ if field == Field::Barcode => columns.iter().for_each(|&c| self.assign(field, c)),
                [column, ..] => self.assign(field, column),
                [] => {}
            }
        }
        Ok(())
    }

    fn duplicate_header_error(&self, a: usize, b: usize) -> ImportError {
        let reason = "It is the first of two columns with this name.".to_owned();
        let first = Suggestion::from_values(Field::OnHand, (a + 1).to_string(), reason);
        let (name, a, b) = (quoted(&self.header.label(a)), a + 1, b + 1);
        let problem =
            Advice::from(format!("Columns {a} and {b} are both called {name}. Choose one with "))
                .and(Remedy::column("quantity", &a.to_string()))
                .and(", or rename them after their locations and choose both.");
        ImportError::unsettled(
            problem,
            self.header,
            suggest::Unsettled::new(self.header, vec![first], true),
        )
    }

    fn holds_words(&self, column: usize) -> bool {
        let words = &self.vocabulary.words;
        let no_figure = |cell: &&str| words.not_stocked.has(cell) || words.blank.has(cell);
        let mut values = self.header.values(column).filter(|cell| !no_figure(cell)).peekable();
        values.peek().is_some() && values.all(|cell| Number::read(cell).is_none())
    }

    /// Without a header to bear it out, a guess is only a suggestion.
    fn assign_because(&mut self, field: Field, column: usize, reason: &str) {
        if self.header.line == 0 && self.fixed.is_empty() {
            return self.suggest(field, column, reason);
        }
        self.reason = Some(reason.to_owned());
        self.assign(field, column);
    }

    fn suggest(&mut self, field: Field, column: usize, reason: &str) {
        self.suggestions.push(Suggestion::from_values(
            field,
            self.header.label(column),
            reason.to_owned(),
        ));
    }

    fn take(&mut self, field: Field, column: usize) {
        self.taken.push(column);
        self.mapping.reasons.extend(self.reason.clone().map(|reason| ((field, column), reason)));
    }

    fn release(&mut self, field: Field, column: usize) {
        self.taken.retain(|taken| *taken != column);
        self.mapping.columns.unset(field);
    }

    fn assign(&mut self, field: Field, column: usize) {
        self.take(field, column);
        if field == Field::Barcode {
            self.mapping.barcodes.push(column);
        }
        if !self.mapping.columns.has(field) {
            self.mapping.columns.set(field, column);
        }
        let name = self.header.names.get(column);
        let Some(note) = name.and_then(|name| self.vocabulary.split_header(name).1) else { return };
        if field.is_money() {
            self.mapping.currency.get_or_insert(note.to_owned());
        } else if field.is_quantity() && self.vocabulary.words.units.has(note) {
            self.mapping.unit = Some(note.to_owned());
        }
    }

    fn assign_at(&mut self, location: &str, field: Field, column: usize) {
        self.take(field, column);
        let sites = &mut self.mapping.sites;
        match sites.iter_mut().find(|site| site.name.as_deref() == Some(location)) {
            Some(site) => site.columns.set(field, column),
            None => {
                let mut columns = Columns::default();
                columns.set(field, column);
                sites.push(Site { name: Some(location.to_owned()), columns });
            }
        }
    }
}
