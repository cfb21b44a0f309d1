//! Guessing fields from headers, the surest names first.

use super::vocabulary::{Key, Names};
use super::{Columns, Field, Header, Mapping, Site, Vocabulary};
use crate::import::ImportError;
use crate::import::values::{Number, key, quoted};

pub struct Guesser<'a> {
    header: &'a Header,
    vocabulary: &'a Vocabulary,
    keys: Vec<Key>,
    /// Columns that are mapped, or that the layout rules out.
    taken: Vec<usize>,
    /// Fields that the user has settled, with or without a column.
    fixed: Vec<Field>,
    mapping: Mapping,
}

impl<'a> Guesser<'a> {
    pub fn new(header: &'a Header, vocabulary: &'a Vocabulary) -> Self {
        let keys: Vec<_> = header.names.iter().map(|h| vocabulary.split_header(h).0).collect();
        let layout = vocabulary.layout(&keys);
        let users: Vec<_> = vocabulary.user.values().flatten().collect();
        let ignored =
            |&at: &usize| layout.ignore.contains(&keys[at]) && !users.contains(&&keys[at]);
        let taken = (0..keys.len()).filter(ignored).collect();
        let mapping = Mapping { layout, ..Mapping::default() };
        Self { header, vocabulary, keys, taken, fixed: Vec::new(), mapping }
    }

    /// Takes the user's word. Several quantity columns are one location each.
    pub fn fix(&mut self, field: Field, columns: &[usize]) {
        self.fixed.push(field);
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
        self.apply(&vocabulary.user)?;
        self.apply(&self.mapping.layout.names.clone())?;
        self.find_prefixed_sites();
        self.apply(&vocabulary.names)?;
        self.find_trailing_sites();
        self.place_name_or_code();
        let sure = self.has_quantity();
        self.apply(&vocabulary.last_resort)?;
        if let Some(column) = self.mapping.columns.get(Field::OnHand) {
            self.warn_of_doubt(column, sure);
        }
        Ok(self.mapping)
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

    fn apply(&mut self, table: &Names) -> Result<(), ImportError> {
        let last_resort = std::ptr::eq(table, &self.vocabulary.last_resort);
        for (&field, names) in table {
            if !self.is_open(field) || (last_resort && field.is_quantity() && self.has_quantity()) {
                continue;
            }
            let mut columns = self.free(names);
            if field.is_number() {
                // "In stock" and "Available" may hold yes or no, beside the real figure.
                columns.sort_by_key(|&column| self.holds_words(column));
                if field == Field::Available && self.has_quantity() {
                    columns.retain(|&column| !self.holds_words(column));
                }
            } else if matches!(field, Field::Category | Field::Supplier) {
                columns.sort_by_key(|&column| self.header.values(column).next().is_none());
            }
            match columns[..] {
                [a, b, ..] if field.is_quantity() && self.keys[a] == self.keys[b] && a != b => {
                    return Err(self.twins(a, b));
                }
                _ if field == Field::Barcode => columns.iter().for_each(|&c| self.assign(field, c)),
                [column, ..] => self.assign(field, column),
                [] => {}
            }
        }
        Ok(())
    }

    fn twins(&self, a: usize, b: usize) -> ImportError {
        let (name, a, b) = (quoted(&self.header.label(a)), a + 1, b + 1);
        let problem = format!(
            "Columns {a} and {b} are both called {name}. Choose one with --map quantity={a}, or \
             rename them after their locations and map both."
        );
        ImportError::columns(problem, self.header)
    }

    fn holds_words(&self, column: usize) -> bool {
        let words = &self.vocabulary.words;
        let no_figure = |cell: &&str| words.not_stocked.has(cell) || words.blank.has(cell);
        let mut values = self.header.values(column).filter(|cell| !no_figure(cell)).peekable();
        values.peek().is_some() && values.all(|cell| Number::read(cell).is_none())
    }

    fn assign(&mut self, field: Field, column: usize) {
        self.taken.push(column);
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
        self.taken.push(column);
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

    /// "Current Quantity Main Street", and the other columns of that location.
    fn find_prefixed_sites(&mut self) {
        if self.has_quantity() || !self.is_open(Field::OnHand) {
            return;
        }
        let (header, vocabulary) = (self.header, self.vocabulary);
        let free = (0..self.keys.len()).filter(|at| !self.taken.contains(at));
        let free = free.filter(|&at| !vocabulary.knows(&self.keys[at]));
        let found: Vec<_> = free
            .filter_map(|at| Some((at, vocabulary.split_location(&header.names[at])?)))
            .collect();
        for &(column, (field, location)) in &found {
            let counted = found.iter().any(|(_, other)| *other == (Field::OnHand, location));
            if counted && !self.fixed.contains(&field) {
                self.assign_at(location, field, column);
            }
        }
    }

    /// Columns that are named after locations and hold what is available there.
    fn find_trailing_sites(&mut self) {
        let layout = &self.mapping.layout;
        let Some(last) = self.keys.iter().rposition(|key| layout.locations_after.contains(key))
        else {
            return;
        };
        // A location may be called "Warehouse" or "Store", which is also a name for a field.
        let is_site = |&at: &usize| {
            let name = &self.header.names[at];
            !name.is_empty() && !layout.not_locations.starts(name) && !self.holds_words(at)
        };
        let columns: Vec<_> = (last + 1..self.keys.len()).filter(is_site).collect();
        if self.has_quantity() || self.fixed.contains(&Field::Available) {
            return;
        }
        let mut kept = Columns::default();
        let others = self.mapping.columns.iter().filter(|(_, at)| !columns.contains(at));
        others.for_each(|(field, at)| kept.set(field, at));
        self.mapping.columns = kept;
        for column in columns {
            self.assign_at(&self.header.label(column), Field::Available, column);
        }
    }

    /// "Item" is the code beside "Item Name", and the name beside "SKU".
    fn place_name_or_code(&mut self) {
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

    fn warn_of_doubt(&mut self, column: usize, sure: bool) {
        if self.fixed.contains(&Field::OnHand) {
            return;
        }
        let names = self.vocabulary.names.get(&Field::OnHand).map_or(&[][..], Vec::as_slice);
        let ignored = (0..self.keys.len()).filter(|&at| {
            let name = key(&self.header.names[at]);
            self.mapping.layout.ignore.contains(&self.keys[at])
                && name.starts_with(&self.keys[column].0)
        });
        let has_figures = |&at: &usize| self.header.values(at).any(|c| Number::read(c).is_some());
        let rival = self.free(names).into_iter().chain(ignored).find(has_figures);
        let used = quoted(&self.header.label(column));
        let warning = match rival.map(|rival| quoted(&self.header.label(rival))) {
            Some(rival) => format!(
                "The quantity was read from {used}, not from {rival}. To change that, use \
                 --map quantity={rival}."
            ),
            None if !sure => format!(
                "{used} was taken as the quantity, for want of a clearer name. If it is \
                 something else, use --map quantity=COLUMN."
            ),
            None => return,
        };
        self.mapping.warnings.push(warning);
    }
}
