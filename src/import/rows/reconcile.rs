//! Comparing the totals that a file states with what its rows add up to.

use std::collections::VecDeque;

use rust_decimal::Decimal;

use super::cells::number;
use super::formats::Formats;
use crate::import::columns::{Field, Words};
use crate::import::report::Reconciliation;
use crate::import::source::{Record, Table};
use crate::import::values::quoted;
use crate::inventory::{Alert, AlertKind};

/// A subtotal is looked for among this many of the latest rows, and of the latest subtotals.
const MOST_LOOKED_BACK: usize = 500;

/// A row's quantity at all of its locations, and its worth.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Amounts {
    pub quantity: Option<Decimal>,
    pub value: Option<Decimal>,
}

impl Amounts {
    pub fn of(record: &Record, table: &Table, formats: &Formats, words: &Words) -> Self {
        let read = |column: usize, field| {
            Some(number(record, column, field, words)?.value(formats.mark(column)))
        };
        let quantities =
            table.mapping.quantities().filter_map(|column| read(column, Field::OnHand));
        let value = table.mapping.value.and_then(|column| read(column, Field::Cost));
        Self { quantity: quantities.reduce(Decimal::saturating_add), value }
    }
}

/// The sums of some rows.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sum {
    pub quantity: Decimal,
    pub value: Decimal,
    pub rows: i64,
}

impl Sum {
    pub fn of(Amounts { quantity, value }: Amounts) -> Self {
        Self { quantity: quantity.unwrap_or_default(), value: value.unwrap_or_default(), rows: 1 }
    }

    pub fn plus(self, other: Self) -> Self {
        let (quantity, value) =
            (self.quantity.saturating_add(other.quantity), self.value.saturating_add(other.value));
        Self { quantity, value, rows: self.rows + other.rows }
    }

    fn minus(self, other: Self) -> Self {
        self.plus(Self { quantity: -other.quantity, value: -other.value, rows: -other.rows })
    }

    /// Each row's worth may have been rounded to a cent.
    pub fn has_value(self, stated: Option<Decimal>) -> bool {
        stated.is_some_and(|it| {
            it.saturating_sub(self.value).abs() <= Decimal::new(5 * (self.rows + 1), 3)
        })
    }

    /// By the quantity or, where none is stated, by the worth.
    pub fn is(self, stated: Amounts) -> bool {
        match stated.quantity {
            Some(quantity) => quantity.saturating_sub(self.quantity).abs() < Decimal::new(1, 6),
            None => self.has_value(stated.value),
        }
    }
}

#[derive(Debug, Clone, Copy)]
struct Stated {
    line: u64,
    amounts: Amounts,
    /// Of all the rows above it.
    above: Sum,
    /// Of the rows between it and the total before.
    group: Sum,
}

#[derive(Debug, Default)]
pub struct Reconciler {
    all: Sum,
    /// What `all` was before each of the latest rows, and at each of the latest totals.
    at_rows: VecDeque<Sum>,
    at_totals: VecDeque<Sum>,
    /// Totals that no rows above them explain. They may be of the rows below.
    unexplained: Vec<Stated>,
    latest: Option<Stated>,
    count: usize,
}

fn remember(sums: &mut VecDeque<Sum>, sum: Sum) {
    sums.truncate(MOST_LOOKED_BACK);
    sums.push_front(sum);
}

impl Reconciler {
    pub fn add(&mut self, amounts: Amounts) {
        remember(&mut self.at_rows, self.all);
        self.all = self.all.plus(Sum::of(amounts));
    }

    /// Whether a row without a label has the sum of all the rows above, or of those since the last total.
    pub fn adds_up(&self, quantity: Decimal, fewest_rows: i64) -> bool {
        [self.all, self.group()]
            .iter()
            .any(|sum| sum.rows >= fewest_rows && sum.quantity == quantity)
    }

    pub fn sum(&self) -> Sum {
        self.all
    }

    fn group(&self) -> Sum {
        self.all.minus(self.at_totals.front().copied().unwrap_or_default())
    }

    pub fn state(&mut self, line: u64, amounts: Amounts) {
        let (all, group) = (self.all, self.group());
        remember(&mut self.at_totals, all);
        if amounts == Amounts::default() {
            return;
        }
        // A total above its rows is explained by the time that the next one comes.
        self.unexplained.pop_if(|earlier| all.minus(earlier.above).is(earlier.amounts));
        let stated = Stated { line, amounts, above: all, group };
        let mut starts = self.at_totals.iter().skip(1).chain(&self.at_rows);
        if self.unexplained.len() < MOST_LOOKED_BACK
            && !all.is(amounts)
            && !starts.any(|it| all.minus(*it).is(amounts))
        {
            self.unexplained.push(stated);
        }
        (self.latest, self.count) = (Some(stated), self.count + 1);
    }

    /// The first total that differs, or else the last one. `value` is the column of the rows' worth.
    pub fn finish(self, table: &Table, value: Option<usize>) -> Option<Reconciliation> {
        let (latest, all) = (self.latest?, self.all);
        let differs = |it: &&Stated| !all.is(it.amounts) && !all.minus(it.above).is(it.amounts);
        let (stated, read) = match self.unexplained.iter().find(differs) {
            // A file's only total is of all its rows, whatever else it happens to match.
            _ if self.count == 1 => (latest, Some(all)),
            Some(stated) if stated.group.rows == 0 => (*stated, Some(all)),
            Some(stated) => (*stated, Some(stated.group)),
            None => (latest, None),
        };
        let Stated { line, amounts, .. } = stated;
        let mapping = &table.mapping;
        let (column, figure) = match amounts.quantity {
            Some(quantity) => (mapping.quantities().next()?, quantity),
            None => (value?, amounts.value?),
        };
        let pick = |sum: Sum| if amounts.quantity.is_some() { sum.quantity } else { sum.value };
        Some(Reconciliation {
            line,
            column: table.header.label(column),
            stated: figure,
            read: read.map_or(figure, pick).normalize(),
            matches: read.is_none_or(|sum| sum.is(amounts)),
        })
    }
}

impl Reconciliation {
    pub fn alert(&self) -> Option<Alert> {
        let Self { line, column, stated, read, matches } = self;
        let message = format!(
            "Line {line} gives {stated} as the total of {}, but the rows that were read add up to {read}. \
             Check the skipped rows, and whether the file has subtotals or an outdated total.",
            quoted(column)
        );
        (!matches).then(|| Alert::new(AlertKind::TotalDiffers, message))
    }
}
