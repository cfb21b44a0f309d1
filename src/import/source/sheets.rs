//! Choosing the sheet of a workbook that holds the stock.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;

use super::open::{empty, guessed_encoding, sample};
use super::spool::Spool;
use super::workbook::{Book, Sheet};
use super::{Rows, Table};
use crate::import::ImportError;
use crate::import::columns::{Cue, Field, Header, Hints, Mapping, repeats_over_dates};
use crate::import::report::Source;
use crate::import::values::{clean, key, quoted};
use crate::inventory::{Advice, Remedy, digest};

/// Sheets are compared by the products in this many of their rows.
const ROWS_COUNTED: usize = 100_000;

struct Candidate {
    sheet: Sheet,
    spool: Spool,
    header: Header,
}

impl Table {
    pub(super) fn from_workbook(path: &Path, hints: Hints) -> Result<Self, ImportError> {
        let (book, spools) = Book::read(path, hints.options)?;
        let (mut read, mut refused, mut damage) = (Vec::new(), Vec::new(), None);
        for (sheet, spool) in book.sheets.into_iter().zip(spools) {
            let (rows, outcome) = sample(|visit| spool.each(visit));
            outcome?;
            damage = damage.or(sheet.damage.clone());
            let Some(header) = Header::find(rows, hints) else { continue };
            match Mapping::new(&header, hints) {
                Ok(mapping) => read.push((Candidate { sheet, spool, header }, mapping)),
                Err(error) => {
                    let error = error.in_sheet(&sheet.name, &book.visible);
                    refused.push((Candidate { sheet, spool, header }, error));
                }
            }
        }
        let Some(best) = best_of(&read, hints)? else {
            let rank = |(it, _): &(Candidate, _)| {
                (!it.header.sample.is_empty(), it.header.score, it.sheet.is_active)
            };
            let likeliest = refused.into_iter().rev().max_by_key(rank).map(|(it, error)| {
                error.after(format!("In the sheet {}:", quoted(&it.sheet.name)))
            });
            return Err(damage.map(ImportError::Content).or(likeliest).unwrap_or_else(empty));
        };
        let (Candidate { sheet, mut spool, header }, mut mapping) = read.swap_remove(best);
        if let Some(damage) = sheet.damage {
            return Err(ImportError::Content(damage));
        }
        let mut others: Vec<_> =
            read.into_iter().filter(has_stock).map(|(it, _)| it.sheet.name).collect();
        for (other, mut error) in refused {
            let may_be_stock = error
                .open_question()
                .is_some_and(|it| it.has_product && !it.suggestions.is_empty());
            if may_be_stock && other.sheet.is_active && are_alike(&other.header, &header) {
                let (active, read) = (quoted(&other.sheet.name), quoted(&sheet.name));
                let lead = format!(
                    "The workbook opens at the sheet {active}, so {read} may be out of date. To read that \
                     all the same, use"
                );
                let lead = Advice::ending_in(lead, Remedy::new("sheet", &[&read]));
                return Err(error.after(lead.and(format!(" In {active}:"))));
            }
            others.extend(may_be_stock.then_some(other.sheet.name));
        }
        if !others.is_empty() {
            let lead = format!(
                "Only the sheet {} was read, though there seems to be stock in {} too. To read \
                 another, use",
                quoted(&sheet.name),
                list(others.iter().map(String::as_str))
            );
            mapping.warnings.push(Advice::ending_in(lead, Remedy::new("sheet", &["NAME"])));
        }
        mapping.warnings.extend(book.guessed_encoding.as_deref().map(guessed_encoding));
        let labels = mapping.pairs().into_iter().filter(|(field, _)| !field.is_number());
        let labels: Vec<_> = labels.map(|(_, column)| column).collect();
        spool.narrow(header.width, &labels, &sheet.merges);
        let sheet = Some(clean(&sheet.name).into_owned());
        let source = Source { format: book.format.name(), sheet, ..Source::default() };
        Ok(Self { rows: Rows::Sheet(spool), source, sheets: book.visible, header, mapping })
    }
}

fn has_stock((candidate, mapping): &(Candidate, Mapping)) -> bool {
    mapping.quantities().any(|column| candidate.header.values(column).next().is_some())
}

/// Prefers a list of stock to a log, and a whole list to an extract. The active sheet wins a tie.
fn best_of(read: &[(Candidate, Mapping)], hints: Hints) -> Result<Option<usize>, ImportError> {
    if read.len() < 2 {
        return Ok(read.first().map(|_| 0));
    }
    let mut facts = Vec::new();
    for entry @ (Candidate { sheet, spool, header }, mapping) in read {
        let name = hints.vocabulary.phrase(&sheet.name);
        let is_log = name.has_any(&[Cue::Flow, Cue::Selling, Cue::Buying, Cue::Opening])
            || repeats_over_dates(header, mapping, hints.vocabulary);
        let is_called_stock = name.has(Cue::Stock) && name.may_be_stock();
        facts.push(((has_stock(entry), !is_log), count_products(spool, mapping)?, is_called_stock));
    }
    let most =
        facts.iter().map(|(sort, products, _)| (*sort, *products)).max().unwrap_or_default().1;
    let rank = |at: &usize| {
        let ((sort, products, is_called_stock), (candidate, _)) = (facts[*at], &read[*at]);
        (
            sort,
            products * 5 >= most * 4,
            is_called_stock,
            candidate.sheet.is_active,
            products,
            Reverse(*at),
        )
    };
    Ok((0..read.len()).max_by_key(rank))
}

fn count_products(spool: &Spool, mapping: &Mapping) -> Result<usize, ImportError> {
    let fields = [Field::Name, Field::Sku, Field::Barcode, Field::Id, Field::Handle];
    let column = fields.iter().find_map(|field| mapping.columns.get(*field)).unwrap_or_default();
    let (mut seen, mut rows) = (HashSet::new(), 0);
    spool.each(&mut |record| {
        rows += 1;
        seen.insert(digest(record.get(column)));
        Ok(if rows < ROWS_COUNTED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(seen.len())
}

/// Whether two sheets share half of their headers, as this year's and last year's do.
fn are_alike(left: &Header, right: &Header) -> bool {
    let theirs: HashSet<_> = right.names.iter().map(|name| key(name)).collect();
    let shared = left.names.iter().filter(|name| theirs.contains(&key(name))).count();
    shared * 2 >= left.names.len().max(right.names.len())
}

pub(super) fn list<'s>(sheets: impl Iterator<Item = &'s str>) -> String {
    sheets.take(20).map(quoted).collect::<Vec<_>>().join(", ")
}
