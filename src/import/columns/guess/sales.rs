//! The columns of a file of sales.

use rust_decimal::Decimal;

use super::{Guesser, KNOWN_NAME};
use crate::import::ImportError;
use crate::import::columns::vocabulary::Names;
use crate::import::columns::{Field, Mapping, Site};
use crate::import::source::Record;
use crate::import::values::{DecimalMark, Number};
use crate::inventory::{Advice, Remedy};

/// The fields that mean in a file of sales what they mean in one of stock.
const SHARED: [Field; 11] = [
    Field::Sku,
    Field::Name,
    Field::Barcode,
    Field::OnHand,
    Field::Price,
    Field::Currency,
    Field::Unit,
    Field::Location,
    Field::Option1,
    Field::Option2,
    Field::Option3,
];

impl Guesser<'_> {
    pub(super) fn finish_sales(mut self) -> Result<Mapping, ImportError> {
        let vocabulary = self.vocabulary;
        self.apply(&vocabulary.sales.names, "Its header is a usual name in a file of sales.")?;
        // Shopify's "Name" is the order's.
        let has_line_names = self.keys.iter().any(|key| key.0 == "lineitemname");
        if let Some(column) = self
            .keys
            .iter()
            .position(|key| key.0 == "name")
            .filter(|_| has_line_names && self.is_open(Field::Receipt))
        {
            self.assign_because(
                Field::Receipt,
                column,
                "Beside a line's own name, it is the order's.",
            );
        }
        let shared = |names: &Names| {
            Names::from_iter(names.clone().into_iter().filter(|(field, _)| SHARED.contains(field)))
        };
        self.apply(&shared(&vocabulary.names), KNOWN_NAME)?;
        self.place_name_or_code();
        let mut last_resort = shared(&vocabulary.last_resort);
        // "Amount" is money here, and "ID" the line's.
        last_resort.retain(|field, _| *field == Field::Name);
        self.apply(&last_resort, "Its header can mean this, and no other column fits better.")?;
        self.find_line_total();
        self.find_date();
        self.mapping.sites = vec![Site { name: None, columns: self.mapping.columns }];
        self.check()?;
        if !self.mapping.columns.has(Field::Updated) {
            let problem = "No column was recognised as the date of the sale. Name it with";
            let problem = Advice::ending_in(problem, Remedy::column("date", "COLUMN"));
            return Err(ImportError::columns(problem, self.header));
        }
        Ok(self.mapping)
    }

    fn find_line_total(&mut self) {
        let columns = self.mapping.columns;
        let number = |row: &Record, column: Option<usize>| {
            Some(Number::read(row.get(column?))?.value(DecimalMark::Point).abs())
        };
        // A discount makes a line's total smaller. An order's total is larger, or given only once.
        let is_of_the_line = |total: &usize| {
            let fits =
                |row: &&Record| match [Some(*total), columns.quantity(), columns.get(Field::Price)]
                    .map(|at| number(row, at))
                {
                    [Some(total), Some(quantity), Some(price)] => {
                        total <= quantity.saturating_mul(price).saturating_add(Decimal::new(1, 2))
                    }
                    [total, quantity, _] => total.is_some() || quantity.is_none(),
                };
            self.header.sample.iter().filter(fits).count() * 20 >= self.header.sample.len() * 19
        };
        let total = self.free(&self.vocabulary.sales.totals).into_iter().find(is_of_the_line);
        if let Some(column) = total.filter(|_| self.is_open(Field::Revenue)) {
            self.assign_because(
                Field::Revenue,
                column,
                "Its header names a total, and its values are each line's.",
            );
        }
    }

    fn find_date(&mut self) {
        let dates: Vec<_> = self.unused().filter(|at| self.contents[*at].are_dates()).collect();
        if let ([only], true) = (&dates[..], self.is_open(Field::Updated)) {
            self.assign_because(Field::Updated, *only, "It is the only column of dates.");
        }
    }
}
