//! The second pass: each row becomes stock, or is skipped with a reason.

use std::ops::ControlFlow;

use super::Survey;
use super::cells::{Cells, number};
use super::notes::{Notes, Skip};
use super::totals::{self, Sums};
use crate::import::ImportError;
use crate::import::columns::{Field, Header, Vocabulary, Words};
use crate::import::source::{Record, Table};
use crate::import::values::quoted;
use crate::inventory::StockRow;

const BATCH_ROWS: usize = 2000;

const TOTAL: Skip = Skip::NotStock("it is a total of other rows");

pub struct Converter<'a> {
    pub(super) table: &'a Table,
    pub(super) survey: &'a Survey,
    pub(super) words: &'a Words,
    pub(super) notes: Notes,
    pub(super) has_quantities: bool,
    vocabulary: &'a Vocabulary,
    sums: Sums,
    has_names: bool,
}

impl<'a> Converter<'a> {
    pub fn new(table: &'a Table, survey: &'a Survey, vocabulary: &'a Vocabulary) -> Self {
        Self {
            table,
            survey,
            words: &vocabulary.words,
            notes: Notes::default(),
            has_quantities: false,
            vocabulary,
            sums: Sums::default(),
            has_names: false,
        }
    }

    /// Sends batches, each with the number of rows read so far, while `send` says true.
    /// Gives what was skipped, and all warnings.
    pub fn run(
        mut self,
        mut send: impl FnMut(Vec<StockRow>, u64) -> bool,
    ) -> Result<(Notes, Vec<String>), ImportError> {
        let table = self.table;
        let (mut batch, mut read) = (Vec::with_capacity(BATCH_ROWS), 0);
        table.each(|record| {
            read += 1;
            let before = batch.len();
            match self.convert(record, &mut batch) {
                Ok(()) => self.notes.imported += 1,
                Err(skip) => {
                    batch.truncate(before);
                    let skip = self.explain(skip, record)?;
                    self.notes.skip(record.line, skip);
                }
            }
            let go_on = batch.len() < BATCH_ROWS
                || send(std::mem::replace(&mut batch, Vec::with_capacity(BATCH_ROWS)), read);
            Ok(if go_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        self.check_yield()?;
        send(batch, read);

        let mut warnings = [&table.mapping.warnings[..], &self.survey.formats.warnings].concat();
        warnings.extend(self.notes.warnings());
        if !self.has_names {
            warnings.push(
                "The file has no names for its products, so they can be found only by their \
                 codes. If a column holds names, use --map name=COLUMN."
                    .to_owned(),
            );
        }
        Ok((self.notes, warnings))
    }

    fn convert(&mut self, record: &Record, batch: &mut Vec<StockRow>) -> Result<(), Skip> {
        let mapping = &self.table.mapping;
        let cells = Cells { record, columns: &mapping.columns };
        self.check_shape(cells)?;
        let mut product = self.product(cells)?;
        let before = batch.len();
        let mut uncounted = None;
        for (at, site) in mapping.sites.iter().enumerate() {
            let is_last = at + 1 == mapping.sites.len();
            let mut row = if is_last { std::mem::take(&mut product) } else { product.clone() };
            row.location = site.name.clone().or(row.location);
            if !self.figures(&mut row, cells, site)? {
                continue;
            }
            if row.on_hand.is_some() {
                batch.push(row);
            } else {
                uncounted.get_or_insert(row);
            }
        }
        // An empty cell beside other locations' figures says nothing; alone, it means untracked.
        if batch.len() == before {
            let row = uncounted.ok_or(Skip::NotStock("the product is not stocked there"))?;
            if mapping.layout.groups.has(cells.raw(Field::Kind)) {
                return Err(Skip::NotStock("it only groups products that have their own rows"));
            }
            batch.push(row);
        }
        let quantity = batch[before..].iter().filter_map(|row| row.on_hand).sum();
        if self.sums.is_total(cells, quantity, self.words) {
            self.sums.close_group();
            return Err(TOTAL);
        }
        self.sums.add(cells, quantity);
        self.has_names |= batch[before].name.is_some();
        Ok(())
    }

    /// Rules out rows that are no product, and rows whose cells may be in the wrong columns.
    fn check_shape(&mut self, cells: Cells) -> Result<(), Skip> {
        let (record, header, mapping) = (cells.record, &self.table.header, &self.table.mapping);
        if totals::is_labelled(cells, self.words)
            || (mapping.layout.counted_groups && totals::is_counted_group(cells))
        {
            self.sums.close_group();
            return Err(TOTAL);
        }
        if mapping.quantities().all(|column| record.get(column).is_empty()) {
            let variant = [Field::Name, Field::Sku, Field::Option1, Field::Price];
            if cells.has(Field::Handle) && !variant.iter().any(|&field| cells.has(field)) {
                return Err(Skip::NotStock("it only adds an image to a product"));
            }
            let remark = cells.raw(Field::Sku).contains(' ') && mapping.columns.has(Field::Name);
            if record.filled() == 1 && (record.len() == 1 || remark) {
                return Err(Skip::NotStock("it has one cell only, like a heading or a remark"));
            }
        }
        let overflows = record.iter().skip(header.width).any(|cell| !cell.is_empty());
        let falls_short = mapping.quantities().all(|column| column >= record.len());
        if (overflows && !mapping.layout.uneven_rows) || falls_short {
            return Err(Skip::Unreadable(format!(
                "it has {} cells where the header has {}: a separator is missing, or stands in \
                 a value without quotes",
                record.len(),
                header.width
            )));
        }
        Ok(())
    }

    /// An unreadable row may be a total without a label, part of the header, or the start of another table.
    fn explain(&self, skip: Skip, record: &Record) -> Result<Skip, ImportError> {
        let (mapping, words) = (&self.table.mapping, self.words);
        let Skip::Unreadable(_) = skip else { return Ok(skip) };
        let cells = Cells { record, columns: &mapping.columns };
        let named = Field::IDENTIFIERS.iter().any(|&field| cells.has(field));
        let count = |column| {
            let number = number(record, column, Field::OnHand, words)?;
            Some(number.value(self.survey.formats.mark(column)))
        };
        if let Some(count) = mapping.quantities().find_map(count) {
            return Ok(if !named && self.sums.matches(count) { TOTAL } else { skip });
        }
        if self.table.header.is_repeated_in(record) {
            return Ok(Skip::NotStock("it repeats the header"));
        }
        if self.notes.imported > 0 && Header::looks_like_one(record, self.vocabulary) {
            return Err(ImportError::Content(format!(
                "Line {} starts a second table, with other columns. Put each table in its own file.",
                record.line
            )));
        }
        Ok(if named { skip } else { Skip::NotStock("it has neither a product nor a quantity") })
    }

    /// A file that gives no stock must not replace the stock that there is.
    fn check_yield(&self) -> Result<(), ImportError> {
        let table = self.table;
        let remedy = "Mend the file, or choose another column with --map quantity=COLUMN.";
        let problem = match self.notes.first_skipped() {
            Some(first) if self.notes.imported == 0 => format!(
                "No row gives a product, so the stock was left as it is. Line {}: {}. {remedy}",
                first.line, first.reason
            ),
            _ if !self.has_quantities => format!(
                "No row has a quantity in {}, so the stock was left as it is. {}",
                quoted(&table.header.label(table.mapping.quantities().next().unwrap_or_default())),
                table.mapping.layout.no_stock_hint.as_deref().unwrap_or(remedy)
            ),
            _ => return Ok(()),
        };
        Err(ImportError::columns(problem, &table.header))
    }
}
