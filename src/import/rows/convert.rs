//! The second pass: each row becomes stock, or is skipped with a reason.

use std::ops::ControlFlow;

use super::Survey;
use super::cells::{Cells, number};
use super::family::Families;
use super::groups::Role;
use super::notes::{Notes, Skip};
use super::reconcile::{Amounts, Reconciler};
use super::totals;
use crate::import::ImportError;
use crate::import::columns::{Field, Header, Hints, Words, repeats_over_dates};
use crate::import::report::Reconciliation;
use crate::import::source::{Record, Table};
use crate::import::values::quoted;
use crate::inventory::{Advice, Remedy};
use crate::inventory::{Alert, AlertKind, ImportKind, StockRow};

const BATCH_ROWS: usize = 1000;
const GROUPS_OTHERS: &str = "it only groups products that have their own rows";

pub struct Converter<'a> {
    pub(super) table: &'a Table,
    pub(super) survey: &'a Survey,
    pub(super) hints: Hints<'a>,
    pub(super) words: &'a Words,
    pub(super) notes: Notes,
    pub(super) has_quantities: bool,
    /// The names of the groups that the row is in, each with its last line.
    pub(super) headings: Vec<(String, u64)>,
    sums: Reconciler,
    name_above: String,
    has_names: bool,
}

/// What there is to say about a file, besides its stock.
pub struct Conversion {
    pub notes: Notes,
    pub reconciliation: Option<Reconciliation>,
    pub alerts: Vec<Alert>,
    pub warnings: Vec<Advice>,
}

impl<'a> Converter<'a> {
    pub fn new(table: &'a Table, survey: &'a Survey, hints: Hints<'a>) -> Self {
        Self {
            table,
            survey,
            hints,
            words: &hints.vocabulary.words,
            notes: Notes::default(),
            has_quantities: false,
            headings: Vec::new(),
            sums: Reconciler::default(),
            name_above: String::new(),
            has_names: false,
        }
    }

    /// Sends batches, each with the number of rows read so far, while `send` says true.
    pub fn run(
        mut self,
        mut send: impl FnMut(Vec<StockRow>, u64) -> bool,
    ) -> Result<Conversion, ImportError> {
        let (table, families) = (self.table, &self.survey.families);
        for record in &table.header.preamble {
            if totals::is_labelled(Cells::new(record, &table.mapping.columns), self.words) {
                self.sums.state(record.line, self.amounts(record));
            }
        }
        let (mut batch, mut read) = (Vec::with_capacity(BATCH_ROWS), 0);
        let mut latest_parent = None;
        table.each(|record| {
            read += 1;
            let own = Cells::new(record, &table.mapping.columns);
            self.take(
                Cells { parent: families.parent(own, latest_parent.as_ref()), ..own },
                &mut batch,
            )?;
            if Families::may_be_parent(own) {
                latest_parent = Some(record.clone());
            }
            let go_on = batch.len() < BATCH_ROWS
                || send(std::mem::replace(&mut batch, Vec::with_capacity(BATCH_ROWS)), read);
            Ok(if go_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        self.require_some_stock()?;
        send(batch, read);
        Ok(self.finish())
    }

    fn finish(self) -> Conversion {
        let (table, Hints { vocabulary, options, .. }) = (self.table, self.hints);
        let mut warnings = [&table.mapping.warnings[..], &self.survey.formats.warnings].concat();
        warnings.extend(self.notes.warnings(options.kind));
        if !self.has_names && options.kind == ImportKind::Stock {
            let lead = "The file has no names for its products, so they can be found only by their \
                 codes. If a column holds names, use";
            warnings.push(Advice::ending_in(lead, Remedy::column("name", "COLUMN")));
        }
        let mut counted_twice = Vec::from_iter(self.survey.groups.suspect.map(|line| {
            format!(
                "Line {line} and others each have the sum of the rows below them. If they are headings, \
                 the stock is counted twice: delete them, or add a row \"Total\" with the true total."
            )
        }));
        counted_twice.extend(self.notes.likely_total.map(|line| {
            format!(
                "Line {line} looks like a total, but the rows above it do not add up to it, so it was read \
                 as a product. If it is a total, delete it."
            )
        }));
        if options.kind != ImportKind::Delivery
            && repeats_over_dates(&table.header, &table.mapping, vocabulary)
        {
            let message = "The file has the same products on several dates, and their quantities were added \
                           up. If each date is a new count, keep only the latest.";
            counted_twice.push(message.to_owned());
        }
        let reconciliation = self.sums.finish(table, table.mapping.value);
        let mut alerts = Vec::from_iter(reconciliation.as_ref().and_then(Reconciliation::alert));
        alerts.extend(
            counted_twice.into_iter().map(|message| Alert::new(AlertKind::CountedTwice, message)),
        );
        Conversion { notes: self.notes, reconciliation, alerts, warnings }
    }

    fn amounts(&self, record: &Record) -> Amounts {
        Amounts::of(record, self.table, &self.survey.formats, self.words)
    }

    fn take(&mut self, cells: Cells, batch: &mut Vec<StockRow>) -> Result<(), ImportError> {
        let (before, line, amounts) = (batch.len(), cells.record.line, self.amounts(cells.record));
        let Err(skip) = self.convert(cells, amounts, batch) else {
            self.notes.imported += 1;
            self.sums.add(amounts);
            cells.raw(Field::Name).clone_into(&mut self.name_above);
            return Ok(());
        };
        batch.truncate(before);
        let skip = self.explain(skip, cells, amounts)?;
        match skip {
            Skip::Total => self.sums.state(line, amounts),
            Skip::Unreadable(_) => {
                batch.extend(
                    self.identify(cells).ok().map(|row| StockRow { is_unreadable: true, ..row }),
                );
            }
            Skip::NotStock(_) => {}
        }
        self.notes.skip(line, skip);
        Ok(())
    }

    fn convert(
        &mut self,
        cells: Cells,
        amounts: Amounts,
        batch: &mut Vec<StockRow>,
    ) -> Result<(), Skip> {
        let mapping = &self.table.mapping;
        self.check_role(cells, amounts)?;
        self.check_shape(cells)?;
        let mut product = self.product(cells)?;
        let attributes = std::mem::take(&mut product.attributes);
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
                return Err(Skip::NotStock(GROUPS_OTHERS));
            }
            batch.push(row);
        }
        batch[before].attributes = attributes;
        self.has_names |= batch[before].name.is_some();
        Ok(())
    }

    /// Rules out rows that are about other rows.
    fn check_role(&mut self, cells: Cells, amounts: Amounts) -> Result<(), Skip> {
        let (record, mapping) = (cells.record, &self.table.mapping);
        self.headings.retain(|(_, last_line)| record.line <= *last_line);
        match self.survey.groups.roles.get(&record.line) {
            Some(Role::Total) => return Err(Skip::Total),
            Some(Role::Part) => return Err(Skip::NotStock("it is a part of the product above it")),
            Some(Role::Heading { last_line }) => {
                let name = cells.text(Field::Name).or_else(|| cells.text(Field::Sku));
                self.headings.extend(name.map(|name| (name, *last_line)));
                return Err(Skip::NotStock(
                    "it heads a group of products that have their own rows",
                ));
            }
            None => {}
        }
        let quantity = amounts.quantity.unwrap_or_default();
        if totals::is_labelled(cells, self.words)
            || totals::adds_up(cells, quantity, &self.name_above, &self.sums, self.words)
        {
            return Err(Skip::Total);
        }
        if mapping.layout.counted_groups && totals::is_counted_group(cells)
            || self.survey.families.has_counted_variants(cells)
        {
            return Err(Skip::NotStock(GROUPS_OTHERS));
        }
        if amounts.quantity.is_none()
            && mapping.translation.is_some_and(|at| !record.get(at).is_empty())
        {
            return Err(Skip::NotStock("it only translates a product for another store view"));
        }
        let above = self.sums.sum();
        let is_large = above.rows > 2 && quantity > above.quantity / rust_decimal::Decimal::TWO;
        if record.line == self.survey.last_line
            && is_large
            && totals::is_worded_like_one(cells, self.words)
        {
            self.notes.likely_total = Some(record.line);
        }
        Ok(())
    }

    /// Rules out rows that are no product, and rows whose cells may be in the wrong columns.
    fn check_shape(&mut self, cells: Cells) -> Result<(), Skip> {
        let (record, header, mapping) = (cells.record, &self.table.header, &self.table.mapping);
        if mapping.quantities().all(|column| record.get(column).is_empty()) {
            let variant = [Field::Name, Field::Sku, Field::Option1, Field::Price];
            if cells.has(Field::Handle) && !variant.iter().any(|&field| cells.has(field)) {
                return Err(Skip::NotStock("it only adds an image to a product"));
            }
            let remark = cells.raw(Field::Sku).contains(' ') && mapping.columns.has(Field::Name);
            let heading = self.survey.has_full_rows && !cells.has(Field::Sku);
            // A spreadsheet that split a row at the wrong separator saves all of it as one cell.
            let is_whole_row =
                self.table.source.delimiter.is_some_and(|it| record.get(0).matches(it).count() > 2);
            if record.filled() == 1 && (record.len() == 1 || remark || heading) && !is_whole_row {
                return Err(Skip::NotStock("it has one cell only, like a heading or a remark"));
            }
        }
        if let Some(usual) = self.survey.usual_width.filter(|usual| record.len() > *usual) {
            let has_slipped = |(field, at): (Field, usize)| {
                field.is_number()
                    && cells.has(field)
                    && number(record, at, field, self.words).is_none()
            };
            if mapping.columns.iter().any(has_slipped) {
                return Err(Skip::Unreadable(format!(
                    "it has more cells than the usual {usual}, and text where a figure belongs: a \
                     separator stands in a value without quotes"
                )));
            }
            self.notes.warn(("wide", 0), record.line, || {
                format!(
                    "it has more cells than the usual {usual}. If a separator stands in a value without \
                     quotes, its figures were read from the wrong columns."
                )
            });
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
    fn explain(&self, skip: Skip, cells: Cells, amounts: Amounts) -> Result<Skip, ImportError> {
        let (Skip::Unreadable(_), record) = (&skip, cells.record) else { return Ok(skip) };
        let named = Field::IDENTIFIERS.iter().any(|&field| cells.has(field));
        match amounts.quantity {
            Some(count) if !named && self.sums.sum().rows > 1 && self.sums.adds_up(count, 1) => {
                return Ok(Skip::Total);
            }
            // Numbered rows that were ruled but never filled in.
            Some(count) if named || !count.is_zero() => return Ok(skip),
            _ => {}
        }
        if self.table.header.is_repeated_in(record) {
            return Ok(Skip::NotStock("it repeats the header"));
        }
        if self.notes.imported > 0 && Header::looks_like_one(record, self.hints) {
            return Err(ImportError::Content(format!(
                "Line {} starts a second table, with other columns. Put each table in its own file.",
                record.line
            )));
        }
        Ok(if named { skip } else { Skip::NotStock("it has neither a product nor a quantity") })
    }

    /// A file that gives no stock must not replace the stock that there is.
    fn require_some_stock(&self) -> Result<(), ImportError> {
        let table = self.table;
        let remedy = Advice::ending_in(
            "Mend the file, or choose another column with",
            Remedy::column("quantity", "COLUMN"),
        );
        let problem = match self.notes.first_skipped() {
            Some(first) if self.notes.imported == 0 => Advice::from(format!(
                "No row gives a product, so the stock was left as it is. Line {}: {}. ",
                first.line, first.reason
            ))
            .and(remedy),
            _ if !self.has_quantities => Advice::from(format!(
                "No row has a quantity in {}, so the stock was left as it is. ",
                quoted(&table.header.label(table.mapping.quantities().next().unwrap_or_default())),
            ))
            .and(table.mapping.layout.no_stock_hint.clone().unwrap_or(remedy)),
            _ => return Ok(()),
        };
        Err(ImportError::columns(problem, &table.header))
    }
}
