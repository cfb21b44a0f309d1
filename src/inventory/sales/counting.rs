//! Counts each sale once, however files repeat or overlap.
//!
//! A line with a receipt or a time is known again by those. Any other is part of a product's total
//! for the day, and the newer file's total from the same till stands.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::file::Line;
use super::matching::Matched;
use super::packed::{self, Marks, Sold, SoldByItem};
use crate::inventory::keys;
use crate::inventory::store::sales::DayRow;

/// What earlier imports hold for one day.
#[derive(Default)]
pub struct Day {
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
    /// Another till's file has just these totals, so it is taken to be the same sales.
    pub is_copy: bool,
    /// They are added to another till's sales of the day.
    pub joins_others: bool,
}

impl Addition {
    pub fn row(&self, channel: i64) -> Option<DayRow> {
        let (totals, marks) = (packed::pack(&self.totals), packed::pack_marks(&self.marks));
        (!totals.is_empty() || !marks.is_empty()).then_some(DayRow { channel, totals, marks })
    }

    fn count(&mut self, id: i64, sold: Sold) {
        self.totals.entry(id).or_default().add(sold);
    }
}

impl Day {
    pub fn of(rows: Vec<DayRow>) -> Self {
        let mut day = Self::default();
        for DayRow { channel, totals, marks } in rows {
            packed::add_packed(day.by_channel.entry(channel).or_default(), &totals);
            packed::add_packed_marks(&mut day.marks, &marks);
        }
        day.by_channel.values_mut().for_each(|totals| totals.retain(|_, sold| !sold.is_nothing()));
        day
    }

    /// `lines` are all from one place, whose hash and channel are given.
    pub fn add(
        &mut self,
        lines: &[Line],
        products: &[Matched],
        (place, channel): (u64, i64),
        are_single_sales: bool,
    ) -> Addition {
        let mut addition = match are_single_sales {
            true => self.add_sales(lines, products, place),
            false => self.add_totals(lines, products, channel),
        };
        addition.totals.retain(|_, sold| !sold.is_nothing());
        if addition.new_lines == 0 || self.by_channel.contains_key(&channel) {
            return addition;
        }
        let is_same = |others: &SoldByItem| {
            let agrees = |(id, sold): (&i64, &Sold)| {
                others.get(id).is_some_and(|it| it.quantity == sold.quantity)
            };
            others.len() == addition.totals.len() && addition.totals.iter().all(agrees)
        };
        match self.by_channel.values().any(is_same) {
            true => Addition { is_copy: true, ..Addition::default() },
            false => Addition { joins_others: !self.by_channel.is_empty(), ..addition },
        }
    }

    fn add_sales(&mut self, lines: &[Line], products: &[Matched], place: u64) -> Addition {
        let mut addition = Addition::default();
        // Lines that stand go first, so that a cancelled twin does not take their mark.
        let (standing, void) =
            (lines.iter().filter(|it| !it.is_void), lines.iter().filter(|it| it.is_void));
        for line in standing.chain(void) {
            let product = &products[line.product as usize];
            let mark = |id: i64| {
                keys::digest(&format!("{id} {} {place} {}", line.occasion, line.quantity))
            };
            let mut take = |id: i64| {
                let times = self.marks.get_mut(&mark(id)).filter(|times| **times > 0);
                times.map(|times| *times -= 1).is_some()
            };
            // The product may have been unknown to the stock when the line was first counted.
            let counted_as = [product.id, product.stand_in].into_iter().find(|id| take(*id));
            let belongs_to = (!line.is_void).then_some(product.id);
            if counted_as == belongs_to {
                continue;
            }
            for (id, sign) in
                counted_as.map(|id| (id, -1)).into_iter().chain(belongs_to.map(|id| (id, 1)))
            {
                let sold =
                    if id == product.stand_in { line.sold() } else { in_own_unit(line, product) };
                addition.count(id, if sign < 0 { sold.negated() } else { sold });
                *addition.marks.entry(mark(id)).or_default() += sign;
            }
            *if counted_as.is_some() {
                &mut addition.revised_lines
            } else {
                &mut addition.new_lines
            } += 1;
        }
        addition
    }

    fn add_totals(&mut self, lines: &[Line], products: &[Matched], channel: i64) -> Addition {
        let mut listed = HashMap::<i64, (Sold, u64, Vec<i64>)>::new();
        for line in lines {
            let product = &products[line.product as usize];
            let (sold, count, former_ids) =
                listed.entry(product.id).or_insert((Sold::default(), 0, vec![product.id]));
            if !line.is_void {
                sold.add(in_own_unit(line, product));
                *count += 1;
            }
            if !former_ids.contains(&product.stand_in) {
                former_ids.push(product.stand_in);
            }
        }
        let (mut addition, held) = (Addition::default(), self.by_channel.get(&channel));
        for (id, (sold, count, former_ids)) in listed {
            let earlier = former_ids.into_iter().filter_map(|id| Some((id, *held?.get(&id)?)));
            let earlier: Vec<_> = earlier.collect();
            match earlier[..] {
                [same] if same == (id, sold) => continue,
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

fn in_own_unit(line: &Line, product: &Matched) -> Sold {
    let sold = line.sold();
    match product.ratio == Decimal::ONE {
        true => sold,
        false => Sold {
            quantity: Sold::new(sold.quantity().saturating_mul(product.ratio), None).quantity,
            ..sold
        },
    }
}
