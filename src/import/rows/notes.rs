//! Skipped rows and warnings, in bounded memory.

use crate::import::report::SkippedRow;
use crate::inventory::{Advice, ImportKind};

const SKIPPED_SHOWN: usize = 1000;

/// Why a row gives no stock.
#[derive(Debug)]
pub enum Skip {
    /// It was meant as a product, so someone should mend it.
    Unreadable(String),
    Total,
    NotStock(&'static str),
}

/// One kind of warning: its first case, and how many there are.
#[derive(Debug)]
struct Warning {
    kind: (&'static str, usize),
    line: u64,
    text: Advice,
    count: u64,
}

#[derive(Debug, Default)]
pub struct Notes {
    pub imported: u64,
    pub skipped_total: u64,
    /// The line of a last row that was read as a product, though it is worded like a total.
    pub likely_total: Option<u64>,
    unreadable_total: u64,
    unreadable: Vec<SkippedRow>,
    not_stock: Vec<SkippedRow>,
    warnings: Vec<Warning>,
}

impl Notes {
    pub fn skip(&mut self, line: u64, skip: Skip) {
        self.skipped_total += 1;
        let (list, reason) = match skip {
            Skip::Unreadable(reason) => {
                self.unreadable_total += 1;
                (&mut self.unreadable, reason)
            }
            Skip::Total => (&mut self.not_stock, "it is a total of other rows".to_owned()),
            Skip::NotStock(reason) => (&mut self.not_stock, reason.to_owned()),
        };
        if list.len() < SKIPPED_SHOWN {
            list.push(SkippedRow { line, reason });
        }
    }

    /// Warnings with the same topic and number are counted as one.
    pub fn warn<T: Into<Advice>>(
        &mut self,
        kind: (&'static str, usize),
        line: u64,
        text: impl FnOnce() -> T,
    ) {
        match self.warnings.iter_mut().find(|warning| warning.kind == kind) {
            Some(warning) => warning.count += 1,
            None => self.warnings.push(Warning { kind, line, text: text().into(), count: 1 }),
        }
    }

    pub fn skipped(&self) -> Vec<SkippedRow> {
        let all = self.unreadable.iter().chain(&self.not_stock);
        let mut shown: Vec<_> = all.take(SKIPPED_SHOWN).cloned().collect();
        shown.sort_by_key(|row| row.line);
        shown
    }

    pub fn first_skipped(&self) -> Option<&SkippedRow> {
        self.unreadable.first().or(self.not_stock.first())
    }

    pub fn warnings(&self, kind: ImportKind) -> Vec<Advice> {
        let loss = match kind {
            ImportKind::Sales => "those sales are not counted",
            _ => {
                "a new product's stock is missing from the totals, and a known one's is not updated"
            }
        };
        let unreadable = self.unreadable.first().map(|first| {
            format!(
                "{}: skipped as unreadable, so {loss}. Mend the file and import it again.",
                lines(first.line, self.unreadable_total)
            )
        });
        let others = self
            .warnings
            .iter()
            .map(|w| Advice::from(lines(w.line, w.count)).and(": ").and(w.text.clone()));
        unreadable.into_iter().map(Advice::from).chain(others).collect()
    }
}

fn lines(first: u64, count: u64) -> String {
    match count {
        1 => format!("Line {first}"),
        _ => format!("Line {first} and {} more", count - 1),
    }
}
