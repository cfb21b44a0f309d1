//! Files that set their locations side by side.

use super::Guesser;
use crate::import::columns::vocabulary::Key;
use crate::import::columns::{Columns, Cue, Field};
use crate::import::values::key;

impl Guesser<'_> {
    /// "Current Quantity Main Street", and the other columns of that location.
    pub(super) fn find_prefixed_sites(&mut self) {
        if self.has_quantity() || !self.is_open(Field::OnHand) {
            return;
        }
        let (header, vocabulary) = (self.header, self.vocabulary);
        let free = (0..self.keys.len()).filter(|at| !self.taken.contains(at));
        let free = free.filter(|&at| !vocabulary.knows(&self.keys[at]));
        let found: Vec<_> = free
            .filter_map(|at| Some((at, vocabulary.split_location(&header.names[at])?)))
            .collect();
        self.reason =
            Some("Its header is a usual name for this, followed by a location.".to_owned());
        for &(column, (field, location)) in &found {
            let counted = found.iter().any(|(_, other)| *other == (Field::OnHand, location));
            if counted && !self.fixed.contains(&field) {
                self.assign_at(location, field, column);
            }
        }
    }

    /// Columns that are named after locations and hold what is available there.
    pub(super) fn find_trailing_sites(&mut self) {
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
        self.reason = Some("In this layout, the last columns are one location each.".to_owned());
        for column in columns {
            self.assign_at(&self.header.label(column), Field::Available, column);
        }
    }

    /// "Shop Qty" beside "Warehouse Qty". False unless each of the columns names a place.
    pub(super) fn find_named_sites(&mut self, columns: &[usize]) -> bool {
        let places: Option<Vec<_>> =
            columns.iter().map(|at| self.place_in(&self.header.names[*at])).collect();
        let Some(places) = places.filter(|_| !self.mapping.columns.has(Field::Location)) else {
            return false;
        };
        self.reason = Some("Its header names a quantity and a place.".to_owned());
        for (column, place) in columns.iter().zip(places) {
            self.assign_at(&place, Field::OnHand, *column);
        }
        true
    }

    /// What is left of a header without the name of a quantity at its start or its end.
    fn place_in(&self, header: &str) -> Option<String> {
        let names = self.vocabulary.names.get(&Field::OnHand)?;
        let cuts = header.match_indices([' ', '_', '(', '-']).map(|(at, _)| header.split_at(at));
        let sides = cuts.flat_map(|(left, right)| [(left, right), (right, left)]);
        let rests =
            sides.filter(|(quantity, _)| names.contains(&Key(key(quantity)))).map(|(_, rest)| rest);
        let place =
            rests.min_by_key(|rest| rest.len())?.trim_matches(|c: char| !c.is_alphanumeric());
        let place =
            ["at ", "in "].iter().find_map(|word| place.strip_prefix(word)).unwrap_or(place);
        self.vocabulary.phrase(place).has(Cue::Location).then(|| place.to_owned())
    }
}
