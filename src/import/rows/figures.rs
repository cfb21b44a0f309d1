//! The part of a row that says how many, and at what price.

use rust_decimal::Decimal;

use super::Converter;
use super::cells::{Cells, number};
use super::notes::Skip;
use crate::import::columns::{Field, Site};
use crate::import::values::quoted;
use crate::inventory::StockRow;
use crate::inventory::{Advice, Remedy};
use crate::text;

/// Anything larger is a barcode in the wrong column.
const LARGEST: i64 = 99_999_999_999;

impl Converter<'_> {
    /// Fills in one location's figures. False where the product is not stocked there.
    pub(super) fn figures(
        &mut self,
        row: &mut StockRow,
        shared: Cells,
        site: &Site,
    ) -> Result<bool, Skip> {
        let cells = Cells { columns: &site.columns, ..shared };
        let (words, mapping) = (self.words, &self.table.mapping);
        let mut counts = [None; 2];
        for (count, field) in counts.iter_mut().zip(Field::QUANTITIES) {
            match self.figure(row, cells, field) {
                Ok(figure) => *count = figure,
                Err(_) if words.none_left.has(cells.raw(field)) => *count = Some(Decimal::ZERO),
                Err(_) if words.not_stocked.has(cells.raw(field)) => return Ok(false),
                Err(_) if words.shared_stock.has(cells.raw(field)) => {
                    return Err(Skip::NotStock("its stock is counted once, on its parent product"));
                }
                Err(problem) => return Err(Skip::Unreadable(problem)),
            }
        }
        let [on_hand, available] = counts;
        let counted = on_hand.or(available);
        self.has_quantities |= counted.is_some();
        let is_zero = counted.is_none_or(|count| count.is_zero());
        if is_zero && cells.flag(Field::Stocked, words) == Some(false) {
            return Ok(false);
        }
        row.unit = row.unit.take().or_else(|| mapping.unit.clone());

        // Stock that is given for the whole row is not repeated for each of its locations.
        let first = mapping.sites.first().is_some_and(|first| std::ptr::eq(first, site));
        let whole = if first { shared } else { cells };
        let [committed, unavailable, incoming] =
            [Field::Committed, Field::Unavailable, Field::Incoming]
                .map(|field| self.optional_figure(row, whole, field));
        let [reorder_point, reorder_quantity, cost, price] =
            [Field::ReorderPoint, Field::ReorderQuantity, Field::Cost, Field::Price].map(|field| {
                let general = if field.is_money() { self.priced(shared, field) } else { whole };
                self.optional_figure(row, if cells.has(field) { cells } else { general }, field)
            });

        [row.case_size, row.lead_days] = [Field::CaseSize, Field::LeadDays]
            .map(|field| self.optional_figure(row, shared, field));

        let is_set = |level: &Decimal| !(mapping.layout.zero_reorder_is_unset && level.is_zero());
        let alerts = cells.flag(Field::ReorderAlert, words) != Some(false);
        row.reorder_point = reorder_point.filter(is_set).filter(|_| alerts);
        row.reorder_quantity = reorder_quantity.filter(is_set);
        (row.incoming, row.cost, row.price) = (incoming, cost, price);
        row.currency = row.currency.take().or_else(|| mapping.currency.clone());

        if counted.is_some() && self.is_tracked(shared, is_zero) {
            let held = committed.unwrap_or_default() + unavailable.unwrap_or_default();
            row.on_hand = on_hand.or(available.map(|available| available + held));
            row.available = available.or(on_hand.map(|on_hand| on_hand - held));
            row.committed = committed;
        } else if !is_zero {
            self.notes.warn(("untracked", 0), row.line, || {
                let lead = "the file says that this product's stock is not tracked, so its quantity was not \
                 counted. To count it, use";
 Advice::ending_in(lead, Remedy::new("map", &["tracked=", "kind="]))
            });
        }
        Ok(true)
    }

    /// A variant has its product's cost or price, but not that of a first variant on the product's row.
    fn priced<'c>(&self, cells: Cells<'c>, field: Field) -> Cells<'c> {
        let source = cells.or_parent(field);
        if self.table.mapping.layout.variants_have_rows || !source.has_option() {
            source
        } else {
            cells
        }
    }

    fn is_tracked(&self, cells: Cells, is_zero: bool) -> bool {
        let (layout, kind) = (&self.table.mapping.layout, cells.raw(Field::Kind));
        let cells =
            if layout.blank_means_untracked { cells } else { cells.or_parent(Field::Tracked) };
        match cells.flag(Field::Tracked, self.words) {
            Some(tracked) => tracked,
            None if cells.columns.has(Field::Tracked) && layout.blank_means_untracked => {
                cells.has(Field::Tracked)
            }
            None => {
                !(layout.untracked.has(kind) || (is_zero && layout.untracked_at_zero.has(kind)))
            }
        }
    }

    /// A product is worth having without its price.
    fn optional_figure(
        &mut self,
        row: &mut StockRow,
        cells: Cells,
        field: Field,
    ) -> Option<Decimal> {
        self.figure(row, cells, field).unwrap_or_else(|problem| {
            let text = || format!("{problem}, and was left out.");
            self.notes.warn(("figure", field as usize), row.line, text);
            None
        })
    }

    /// Also notes in `row` a unit or currency that stands beside the number.
    fn figure(
        &self,
        row: &mut StockRow,
        cells: Cells,
        field: Field,
    ) -> Result<Option<Decimal>, String> {
        let Some(column) = cells.columns.get(field) else { return Ok(None) };
        // "#N/A" and "?" are figures that went wrong, not blanks.
        let text = cells.record.get(column);
        if !cells.has(field) && !text.starts_with(['#', '?']) {
            return Ok(None);
        }
        let problem = |what| {
            format!("{} in {} is {what}", quoted(text), quoted(&self.table.header.label(column)))
        };
        let Some(number) = number(cells.record, column, field, self.words) else {
            return if self.words.blank.has(text) {
                Ok(None)
            } else {
                Err(problem("not a number"))
            };
        };
        let value = number.value(self.survey.formats.mark(column));
        if value.abs() > LARGEST.into() {
            return Err(problem("too large"));
        }
        let label = number.label;
        if field.is_money() && !label.is_empty() {
            let currency = row.currency.get_or_insert_with(|| label.clone());
            if *currency != label && !cells.has(Field::Currency) {
                return Err(problem("in another currency than the cost"));
            }
        } else if self.words.units.has(&label) {
            match &row.unit {
                None if field.is_quantity() => row.unit = Some(label),
                Some(unit) if text::words(unit) != text::words(&label) => {
                    return Err(problem("in another unit than the product"));
                }
                _ => {}
            }
        }
        Ok(Some(value))
    }
}
