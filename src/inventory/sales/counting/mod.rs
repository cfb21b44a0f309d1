//! Counts each sale once, however files repeat or overlap.
//!
//! A line with a receipt or a time is known again by those. Any other is part of a product's total
//! for the day. Either way, what the newer file says stands.

mod marks;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rust_decimal::Decimal;

use self::marks::{Identity, Marks, Wanted};
use super::file::Line;
use super::matching::Matched;
use super::packed::{self, Sold, SoldByItem};
use crate::inventory::keys;
use crate::inventory::store::sales::DayRow;

/// What earlier imports hold for one day.
pub struct Day<'a> {
    products: &'a [Matched],
    by_channel: HashMap<i64, SoldByItem>,
    marks: Marks,
}

/// What one channel's lines add to a day.
#[derive(Default)]
pub struct Addition {
    pub totals: SoldByItem,
    marks: Marks,
    pub new_lines: u64,
    /// They change what an earlier file said.
    pub revised_lines: u64,
    /// Another till's file has just these totals, so it may be the same sales.
    pub is_copy: bool,
    /// They are added to another till's sales of the day.
    pub joins_others: bool,
}

impl Addition {
    pub fn row(&self, channel: i64) -> Option<DayRow> {
        let row =
            || DayRow { channel, totals: packed::pack(&self.totals), marks: self.marks.pack() };
        (self.new_lines + self.revised_lines > 0).then(row)
    }

    /// A copy adds nothing, unless the person has said to count it `again`.
    pub fn unless_copy(self, again: bool) -> Self {
        match self.is_copy && !again {
            true => Self { is_copy: true, ..Self::default() },
            false => Self { is_copy: false, ..self },
        }
    }

    fn count(&mut self, id: i64, sold: Sold) {
        self.totals.entry(id).or_default().add(sold);
    }
}

impl<'a> Day<'a> {
    /// `rows` are oldest first.
    pub fn of(rows: Vec<DayRow>, products: &'a [Matched]) -> Self {
        let mut day = Self { products, by_channel: HashMap::new(), marks: Marks::default() };
        for DayRow { channel, totals, marks } in rows {
            packed::add_packed(day.by_channel.entry(channel).or_default(), &totals);
            day.marks.add_packed(&marks);
        }
        day.by_channel.values_mut().for_each(|totals| totals.retain(|_, sold| !sold.is_nothing()));
        day
    }

    /// `lines` are all from one place, whose hash and channel are given.
    pub fn add(
        &mut self,
        lines: &[Line],
        (place, channel): (u64, i64),
        are_single_sales: bool,
    ) -> Addition {
        let mut addition = match are_single_sales {
            true => self.add_sales(lines, place),
            false => self.add_totals(lines, channel),
        };
        addition.totals.retain(|_, sold| !sold.is_nothing());
        for line in lines {
            addition.marks.identify(self.product(line).alias, self.identity(line));
        }
        if addition.new_lines == 0 || self.by_channel.contains_key(&channel) {
            return addition;
        }
        let is_same = |others: &SoldByItem| {
            let agrees = |(id, sold): (&i64, &Sold)| {
                others.get(id).is_some_and(|it| it.quantity == sold.quantity)
            };
            others.len() == addition.totals.len() && addition.totals.iter().all(agrees)
        };
        let is_copy = addition.revised_lines == 0 && self.by_channel.values().any(is_same);
        Addition { is_copy, joins_others: !self.by_channel.is_empty(), ..addition }
    }

    fn product(&self, line: &Line) -> &'a Matched {
        &self.products[line.product as usize]
    }

    /// A product that the stock no longer knows keeps the sales that were counted for it.
    fn identity(&self, line: &Line) -> Identity {
        let product = self.product(line);
        let earlier = product.obstacle.and_then(|_| self.marks.identities(product.alias).last());
        earlier.copied().filter(|(id, _)| *id > 0).unwrap_or((product.id, product.ratio))
    }

    /// Its own id, then the others that an earlier file's line may have been counted under.
    fn ids(&self, line: &Line) -> Vec<i64> {
        let product = self.product(line);
        let earlier = self.marks.identities(product.alias).iter().map(|(id, _)| *id);
        [self.identity(line).0].into_iter().chain(earlier).chain([product.stand_in]).collect()
    }

    /// In the product's own unit.
    fn sold(&self, line: &Line) -> Sold {
        let (sold, (_, ratio)) = (line.sold(), self.identity(line));
        if ratio == Decimal::ONE {
            return sold;
        }
        Sold { quantity: Sold::new(sold.quantity().saturating_mul(ratio), None).quantity, ..sold }
    }

    fn add_sales(&mut self, lines: &[Line], place: u64) -> Addition {
        let mark = |line: &Line, id: i64| {
            let is_refund = line.quantity < 0 || line.revenue < 0;
            keys::digest(&format!("{id} {} {place} {is_refund}", line.occasion))
        };
        let (mut addition, has_earlier) = (Addition::default(), !self.by_channel.is_empty());
        // Match exact repeats first, so that a changed or cancelled line with the same mark does
        // not replace one of them.
        let is_repeat = |line: &Line, day: &mut Self| {
            let (id, sold) = (day.identity(line).0, day.sold(line));
            has_earlier
                && !line.is_void
                && day.marks.take(mark(line, id), Wanted::Same(sold)).is_some()
        };
        let mut rest: Vec<_> = lines.iter().filter(|line| !is_repeat(line, self)).collect();
        rest.sort_by_key(|line| line.is_void);
        for line in rest {
            let (id, sold) = (self.identity(line).0, self.sold(line));
            let ids = if has_earlier { self.ids(line) } else { Vec::new() };
            let mut take = |wanted| {
                ids.iter().find_map(|id| Some((*id, self.marks.take(mark(line, *id), wanted)?)))
            };
            let earlier = take(Wanted::Quantity(sold.quantity));
            let earlier = earlier.or_else(|| if line.is_void { None } else { take(Wanted::Any) });
            match earlier {
                None if line.is_void => continue,
                None => addition.new_lines += 1,
                Some((its_id, held)) if !line.is_void && its_id == id && sold.repeats(held) => {
                    continue;
                }
                Some((its_id, held)) => {
                    addition.revised_lines += 1;
                    addition.count(its_id, held.negated());
                    addition.marks.count(mark(line, its_id), held, -1);
                }
            }
            if !line.is_void {
                addition.count(id, sold);
                addition.marks.count(mark(line, id), sold, 1);
            }
        }
        addition
    }

    fn add_totals(&mut self, lines: &[Line], channel: i64) -> Addition {
        let mut listed = BTreeMap::<i64, (Sold, u64, BTreeSet<i64>)>::new();
        let mut held = self.by_channel.get(&channel).cloned().unwrap_or_default();
        for line in lines {
            let (sold, count, ids) = listed.entry(self.identity(line).0).or_default();
            if !line.is_void {
                sold.add(self.sold(line));
                *count += 1;
            }
            if !held.is_empty() {
                ids.extend(self.ids(line));
            }
        }
        let mut addition = Addition::default();
        for (&id, &(sold, count, ref ids)) in &listed {
            // Skip an id that another product of this file uses: its total is not this one's to
            // replace.
            let ids = ids.iter().filter(|other| **other == id || !listed.contains_key(other));
            let earlier: Vec<_> = ids.filter_map(|id| held.remove_entry(id)).collect();
            match earlier[..] {
                [(its_id, same)] if its_id == id && sold.repeats(same) => continue,
                [] if sold.is_nothing() => continue,
                [] => addition.new_lines += count,
                _ => addition.revised_lines += count.max(1),
            }
            earlier.into_iter().for_each(|(id, sold)| addition.count(id, sold.negated()));
            addition.count(id, sold);
        }
        addition
    }
}
