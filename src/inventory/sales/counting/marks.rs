//! Hashes ("marks") of a day's lines of sales, by which a later file's repeats are recognised.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use rust_decimal::Decimal;

use crate::inventory::sales::Sold;

/// The item that a line was counted for, and how many of its unit one of the line's is.
pub type Identity = (i64, Decimal);

#[derive(Default)]
pub struct Marks {
    /// How many times each sale has been counted, by its mark and its figures.
    sales: BTreeMap<(u64, Sold), i64>,
    /// By a hash of what the file calls the product. The stock may since have renamed or dropped it.
    identities: HashMap<u64, Vec<Identity>>,
}

impl Marks {
    pub fn count(&mut self, mark: u64, sold: Sold, times: i64) {
        let held = self.sales.entry((mark, sold)).or_default();
        *held += times;
        if *held == 0 {
            self.sales.remove(&(mark, sold));
        }
    }

    /// Removes and returns one counted sale that has this mark and fits `wanted`.
    pub fn take(&mut self, mark: u64, wanted: Wanted) -> Option<Sold> {
        let bound = |quantity, rest| Sold { quantity, revenue: rest, unpriced: rest };
        let [first, last] = match wanted {
            Wanted::Same(sold) => [sold; 2],
            Wanted::Quantity(quantity) => [i64::MIN, i64::MAX].map(|it| bound(quantity, it)),
            Wanted::Any => [i64::MIN, i64::MAX].map(|it| bound(it, it)),
        };
        let ((_, sold), _) = self.sales.range((mark, first)..=(mark, last)).next()?;
        let sold = *sold;
        self.count(mark, sold, -1);
        Some(sold)
    }

    /// The latest last.
    pub fn identities(&self, alias: u64) -> &[Identity] {
        self.identities.get(&alias).map_or(&[], Vec::as_slice)
    }

    pub fn identify(&mut self, alias: u64, identity: Identity) {
        let known = self.identities.entry(alias).or_default();
        known.retain(|other| *other != identity);
        known.push(identity);
    }

    /// A sale is `mark,times,quantity,revenue`, and an identity `alias,item,ratio`.
    pub fn pack(&self) -> String {
        let mut text = String::new();
        for ((mark, sold), times) in &self.sales {
            let _ = match sold.unpriced {
                0 => write!(text, "{mark:x},{times},{},{} ", sold.quantity, sold.revenue),
                _ => write!(text, "{mark:x},{times},{}, ", sold.quantity),
            };
        }
        for (alias, identities) in &self.identities {
            for (item, ratio) in identities {
                let _ = write!(text, "{alias:x},{item},{ratio} ");
            }
        }
        text
    }

    pub fn add_packed(&mut self, text: &str) {
        let number = |text: &str| text.parse().unwrap_or(0);
        for entry in text.split_ascii_whitespace() {
            let mut parts = entry.split(',');
            let [hash, first, second] = [(); 3].map(|()| parts.next().unwrap_or_default());
            let hash = u64::from_str_radix(hash, 16).unwrap_or(0);
            match parts.next() {
                Some(amount) => {
                    let (quantity, revenue) = (number(second), number(amount));
                    let sold = Sold { quantity, revenue, unpriced: amount.is_empty().into() };
                    self.count(hash, sold, number(first));
                }
                None => self.identify(hash, (number(first), second.parse().unwrap_or_default())),
            }
        }
    }
}

#[derive(Clone, Copy)]
pub enum Wanted {
    Same(Sold),
    Quantity(i64),
    Any,
}
