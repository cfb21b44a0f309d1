//! The second pass over a file of sales: each row becomes a sale or a refund, or is skipped with a reason.

use std::ops::ControlFlow;

use chrono::NaiveDate;
use rust_decimal::Decimal;

use super::cells::{Cells, number};
use super::notes::{Notes, Skip};
use super::reconcile::Amounts;
use super::sales_labels::UnknownLabels;
use super::sales_totals::SalesTotals;
use super::{Conversion, Survey, totals};
use crate::import::ImportError;
use crate::import::columns::{Field, Hints, SalesWords, Words};
use crate::import::source::{Record, Table};
use crate::import::values::{Date, is_rounded_code, quoted};
use crate::inventory::{ImportKind, SaleLine, SalesFile, SoldProduct};
use crate::units;

/// Anything larger is a barcode in the wrong column.
const LARGEST: i64 = 999_999_999;

struct Reader<'a> {
    table: &'a Table,
    survey: &'a Survey,
    words: &'a Words,
    sales: &'a SalesWords,
    location: Option<&'a String>,
    currency: Option<String>,
    /// The first row of the receipt that is being read. It may alone have the date and the status.
    receipt_start: Option<Record>,
    /// Rows mostly come in the order of their days.
    last_date: (String, Option<NaiveDate>),
    unknown_labels: UnknownLabels,
}

/// `progress` hears the number of rows read, and ends the reading by saying false.
pub fn read(
    table: &Table,
    survey: &Survey,
    hints: Hints,
    mut progress: impl FnMut(u64) -> bool,
) -> Result<(SalesFile, Conversion), ImportError> {
    let mut reader = Reader {
        table,
        survey,
        words: &hints.vocabulary.words,
        sales: &hints.vocabulary.sales,
        location: hints.options.location.as_ref(),
        currency: table.mapping.currency.clone(),
        receipt_start: None,
        last_date: Default::default(),
        unknown_labels: UnknownLabels::default(),
    };
    let (mut file, mut notes, mut read) = (SalesFile::default(), Notes::default(), 0);
    let mut sums = SalesTotals::default();
    table.each(|record| {
        match reader.line(record) {
            Ok(line) => {
                match line.is_void {
                    true => notes.skip(
                        record.line,
                        Skip::NotStock("it is cancelled, unpaid, a draft, or refunded in full"),
                    ),
                    false => notes.imported += 1,
                }
                sums.add(&line, reader.amounts(record));
                file.add(line)?;
            }
            Err(skip) => {
                if matches!(skip, Skip::Total) {
                    sums.state(record.line, reader.amounts(record));
                }
                notes.skip(record.line, skip);
            }
        }
        read += 1;
        Ok(if read % 1000 != 0 || progress(read) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        })
    })?;
    if let Some(first) = notes.first_skipped().filter(|_| file.is_empty()) {
        let problem = format!("No row gives a sale. Line {}: {}.", first.line, first.reason);
        return Err(ImportError::columns(problem, &table.header));
    }
    let headers = table.header.fingerprint(ImportKind::Sales).unwrap_or_default();
    let marks = [Field::Receipt, Field::Time].map(|field| table.mapping.columns.get(field));
    file.headers = format!("{headers} {}", marks.map(crate::spreadsheet::cell).join(" "));
    file.currency = reader.currency;
    let warnings = [
        table.mapping.warnings.clone(),
        survey.formats.warnings.clone(),
        notes.warnings(ImportKind::Sales),
    ]
    .concat();
    let reconciliation = sums.finish(table);
    let differs = reconciliation.as_ref().and_then(|it| it.alert());
    let alerts = differs.into_iter().chain(reader.unknown_labels.alert()).collect();
    Ok((file, Conversion { notes, reconciliation, alerts, warnings }))
}

impl Reader<'_> {
    /// A row's quantity and amount, as they are written.
    fn amounts(&self, record: &Record) -> Amounts {
        let cells = Cells::new(record, &self.table.mapping.columns);
        let read = |field| Some(self.figure(cells, field).ok()??.0);
        Amounts { quantity: read(Field::OnHand), value: read(Field::Revenue) }
    }

    fn line(&mut self, record: &Record) -> Result<SaleLine, Skip> {
        let (header, columns) = (&self.table.header, &self.table.mapping.columns);
        let cells = Cells::new(record, columns);
        if totals::is_labelled(cells, self.words)
            && !cells.raw(Field::Updated).contains(|c: char| c.is_ascii_digit())
        {
            return Err(Skip::Total);
        }
        if record.iter().skip(header.width).any(|cell| !cell.is_empty()) {
            return Err(Skip::Unreadable(
                "it has more cells than the header: a separator stands in a value without quotes"
                    .into(),
            ));
        }
        let start = self.receipt_start.take().filter(|start| {
            Cells::new(start, columns).raw(Field::Receipt) == cells.raw(Field::Receipt)
        });
        let line = self.sale(Cells { parent: start.as_ref(), ..cells });
        self.receipt_start = start.or_else(|| cells.has(Field::Receipt).then(|| record.clone()));
        line.map_err(|skip| match skip {
            _ if header.is_repeated_in(record) => Skip::NotStock("it repeats the header"),
            _ if record.filled() == 1 => {
                Skip::NotStock("it has one cell only, like a heading or a remark")
            }
            skip => skip,
        })
    }

    fn sale(&mut self, cells: Cells) -> Result<SaleLine, Skip> {
        let inherited = |field| cells.or_parent(field).raw(field);
        let day = self.day(inherited(Field::Updated))?;
        let mut product = self.product(cells)?;
        let (quantity, unit) = self
            .figure(cells, Field::OnHand)?
            .ok_or_else(|| Skip::Unreadable("it has no quantity".into()))?;
        product.unit = cells.text(Field::Unit).or(unit).or_else(|| self.table.mapping.unit.clone());
        let amount = match self.money(cells, Field::Revenue)? {
            Some(amount) => Some(amount),
            None => self.money(cells, Field::Price)?.map(|price| price * quantity.abs()),
        };
        let labels = [Field::Kind, Field::Active].map(inherited);
        let is_negative = quantity < Decimal::ZERO || amount.is_some_and(|it| it < Decimal::ZERO);
        let is_refund = is_negative || labels.iter().any(|label| self.sales.refunds.has(label));
        let is_void = !is_refund && labels.iter().any(|label| self.sales.void.has(label));
        for label in labels.iter().filter(|_| !is_void) {
            self.unknown_labels.see(label, self.sales);
        }
        let signed = |figure: Decimal| if is_refund { -figure.abs() } else { figure };
        let time =
            time_of_day(inherited(Field::Time)).or_else(|| time_of_day(inherited(Field::Updated)));
        Ok(SaleLine {
            line: cells.record.line,
            day,
            product,
            quantity: signed(quantity),
            revenue: amount.map(signed),
            location: cells
                .or_parent(Field::Location)
                .text(Field::Location)
                .or_else(|| self.location.cloned()),

            occasion: cells.code(Field::Receipt).and_then(receipt_key).or(time).unwrap_or_default(),
            is_void,
        })
    }

    fn day(&mut self, text: &str) -> Result<NaiveDate, Skip> {
        if self.last_date.0 != text {
            let date = Date::read(text, self.words)
                .and_then(|it| it.value(self.survey.formats.date_order));
            self.last_date = (text.to_owned(), date);
        }
        self.last_date.1.ok_or_else(|| match text {
            "" => Skip::Unreadable("it has no date".into()),
            _ => {
                Skip::Unreadable(format!("{} is not a date. Write it as 2025-01-31", quoted(text)))
            }
        })
    }

    fn product(&self, cells: Cells) -> Result<SoldProduct, Skip> {
        let options = Field::OPTIONS.into_iter().filter_map(|field| cells.text(field));
        let variant = options.filter(|option| !self.sales.plain_variants.has(option));
        let name = cells
            .text(Field::Name)
            .map(|name| variant.fold(name, |name, it| format!("{name} / {it}")));
        let (sku, barcode) = (cells.code(Field::Sku), cells.code(Field::Barcode));
        match (&sku, &barcode, &name) {
            (None, None, None) => Err(Skip::Unreadable("it has no name, SKU or barcode".into())),
            _ => Ok(SoldProduct { sku, barcode, name, unit: None }),
        }
    }

    /// With the unit or the currency that stands beside it.
    fn figure(
        &self,
        cells: Cells,
        field: Field,
    ) -> Result<Option<(Decimal, Option<String>)>, Skip> {
        let text = cells.raw(field);
        let Some(column) = cells.columns.get(field).filter(|_| !text.is_empty()) else {
            return Ok(None);
        };
        let read = number(cells.record, column, field, self.words);
        let read = read.map(|it| {
            (it.value(self.survey.formats.mark(column)), Some(it.label).filter(|it| !it.is_empty()))
        });
        read.filter(|(value, _)| value.abs() <= LARGEST.into()).map(Some).ok_or_else(|| {
            let header = quoted(&self.table.header.label(column));
            Skip::Unreadable(format!(
                "{} in {header} is not a number, or is too large",
                quoted(text)
            ))
        })
    }

    fn money(&mut self, cells: Cells, field: Field) -> Result<Option<Decimal>, Skip> {
        let Some((amount, sign)) = self.figure(cells, field)? else { return Ok(None) };
        if let Some(said) = cells.or_parent(Field::Currency).text(Field::Currency).or(sign) {
            let first = self.currency.get_or_insert_with(|| said.clone());
            if !units::is_same_currency(first, &said) {
                return Err(Skip::Unreadable(format!(
                    "it is in {}, and the lines before it in {}",
                    quoted(&said),
                    quoted(first)
                )));
            }
        }
        Ok(Some(amount))
    }
}

/// The same after a spreadsheet has made 001001 into 1,001 or 1001.0. 1.2E+12 names no one receipt.
fn receipt_key(code: String) -> Option<String> {
    let is_mark = |c: char| ".,' ".contains(c);
    if !code.chars().all(|c| c.is_ascii_digit() || is_mark(c)) {
        return (!is_rounded_code(&code)).then_some(code);
    }
    let whole = code.rsplit_once(['.', ',']).filter(|(_, rest)| matches!(*rest, "0" | "00"));
    let digits = whole.map_or(code.as_str(), |(whole, _)| whole).replace(is_mark, "");
    Some(format!("{:0>1}", digits.trim_start_matches('0')))
}

/// To the minute, since a spreadsheet drops seconds. Midnight is how a workbook writes no time at all.
fn time_of_day(text: &str) -> Option<String> {
    let (before, after) = text.split_once(':')?;
    let hour: u8 = before.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    let minute: u8 = after.get(..2)?.parse().ok()?;
    let half = after.trim_start_matches(|c: char| !c.is_alphabetic()).replace('.', "");
    let hour = match half.get(..2).map(str::to_ascii_lowercase).as_deref() {
        Some("am") => hour % 12,
        Some("pm") => hour % 12 + 12,
        _ => hour,
    };
    ((hour, minute) != (0, 0)).then(|| format!("{hour}:{minute}"))
}
