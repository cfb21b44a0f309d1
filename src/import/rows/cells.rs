//! A row's cells, by what they mean.

use std::borrow::Cow;

use crate::import::columns::{Columns, Field, Words};
use crate::import::source::Record;
use crate::import::values::{Number, clean, code, is_placeholder};

#[derive(Clone, Copy)]
pub struct Cells<'r> {
    pub record: &'r Record,
    pub columns: &'r Columns,
    /// The row of the product that this row is a variant of.
    pub parent: Option<&'r Record>,
}

impl<'r> Cells<'r> {
    pub fn new(record: &'r Record, columns: &'r Columns) -> Self {
        Self { record, columns, parent: None }
    }

    /// Empty where the field has no column, or the cell only stands for no value.
    pub fn raw(&self, field: Field) -> &'r str {
        let text = self.columns.get(field).map_or("", |column| self.record.get(column));
        if is_placeholder(text) { "" } else { text }
    }

    pub fn of_parent(&self) -> Option<Self> {
        self.parent.map(|parent| Self::new(parent, self.columns))
    }

    /// This row if it gives the field, and else its parent's.
    pub fn or_parent(&self, field: Field) -> Self {
        self.of_parent().filter(|_| !self.has(field)).unwrap_or(*self)
    }

    pub fn has_option(&self) -> bool {
        Field::OPTIONS.iter().any(|field| self.has(*field))
    }

    pub fn has(&self, field: Field) -> bool {
        !self.raw(field).is_empty()
    }

    pub fn text(&self, field: Field) -> Option<String> {
        let raw = Some(self.raw(field)).filter(|raw| !raw.is_empty())?;
        // Exports put an apostrophe before text that a spreadsheet would run as a formula.
        let guarded = raw.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@']));
        filled(clean(guarded.unwrap_or(raw)))
    }

    pub fn code(&self, field: Field) -> Option<String> {
        // Python exports write these for no value. Only codes drop them: a name could be "None".
        let raw = Some(self.raw(field)).filter(|raw| !matches!(*raw, "" | "None" | "False"))?;
        filled(clean(code(raw)))
    }

    /// `None` for anything but a word for yes or no.
    pub fn flag(&self, field: Field, words: &Words) -> Option<bool> {
        let raw = self.raw(field);
        let raw = raw.strip_suffix(".0").unwrap_or(raw);
        if words.yes.has(raw) { Some(true) } else { words.no.has(raw).then_some(false) }
    }
}

fn filled(text: Cow<str>) -> Option<String> {
    (!text.is_empty()).then(|| text.into_owned())
}

/// A cell's number, if anything beside it suits the field: a currency for money, else a unit.
pub fn number(record: &Record, column: usize, field: Field, words: &Words) -> Option<Number> {
    let text = record.get(column);
    if record.is_number(column) {
        return Number::exact(text);
    }
    let suits = |label| match field {
        Field::LeadDays => words.days.has(label),
        _ if field.is_money() => words.is_currency(label),
        _ => words.is_unit(label),
    };
    let number = Number::read(text)?;
    (number.label.is_empty() || suits(&number.label)).then_some(number)
}
