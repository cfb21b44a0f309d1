//! Statuses and types in a file of sales that may not mean a sale.

use crate::import::columns::SalesWords;
use crate::import::values::quoted;
use crate::inventory::{Alert, AlertKind};

const MOST_NAMED: usize = 10;

/// The first few, each with its number of lines.
#[derive(Default)]
pub struct UnknownLabels {
    named: Vec<(String, u64)>,
    has_more: bool,
}

impl UnknownLabels {
    pub fn see(&mut self, label: &str, words: &SalesWords) {
        let known = [&words.sold, &words.refunds, &words.void];
        if label.is_empty() || known.iter().any(|words| words.has(label)) {
            return;
        }
        let label = quoted(label);
        match self.named.iter().position(|(named, _)| *named == label) {
            Some(at) => self.named[at].1 += 1,
            None if self.named.len() < MOST_NAMED => self.named.push((label, 1)),
            None => self.has_more = true,
        }
    }

    pub fn alert(&self) -> Option<Alert> {
        let count = |(label, lines): &(String, u64)| {
            format!("{label} on {lines} line{}", if *lines == 1 { "" } else { "s" })
        };
        let mut named: Vec<_> = self.named.iter().map(count).collect();
        named.extend(self.has_more.then(|| "and others".to_owned()));
        let message = format!(
            "Lines are counted as sales although their status or type is not known to mean one: {}. \
             If they are no sales, delete them from the file.",
            named.join(", ")
        );
        (!named.is_empty()).then(|| Alert::new(AlertKind::UnknownStatus, message))
    }
}
