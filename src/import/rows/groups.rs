//! Finding the rows that only sum up others, though no word says so.
//!
//! An outline, an indent or a missing code suggests such a row. The sums must bear it out.

use std::collections::{BTreeMap, HashSet};

use rust_decimal::Decimal;

use super::reconcile::{Amounts, Sum};

/// A longer file is a system's flat export, and its totals are still reconciled.
pub const MOST_ROWS: usize = 200_000;
/// Bounds the search in a file where many rows lack a code.
const MOST_STEPS: usize = 20_000_000;
const DEEPEST: usize = 5;

#[derive(Debug, Clone, Copy)]
pub struct Row {
    pub line: u64,
    pub depth: usize,
    /// It has none of the code, unit and price that the file has columns for.
    pub is_bare: bool,
    /// A hash of its name.
    pub label: u64,
    pub amounts: Amounts,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// It heads the rows down to this line.
    Heading { last_line: u64 },
    /// It sums up rows above it, or the whole file.
    Total,
    /// It is a part, such as a lot, of the product above it.
    Part,
}

#[derive(Debug, Default)]
pub struct Groups {
    /// By line.
    pub roles: BTreeMap<u64, Role>,
    /// A first heading, where the rows add up like groups but nothing else says that they are.
    pub suspect: Option<u64>,
}

/// A heading or total (`row`), and the index of the farthest row that it sums up.
#[derive(Debug, Clone, Copy)]
struct Group {
    row: usize,
    far_end: usize,
}

impl Group {
    fn size(&self) -> usize {
        self.row.abs_diff(self.far_end)
    }
}

/// A row, or a group with all of its rows, as an outer group sees it.
struct Block {
    depth: usize,
    sum: Sum,
    far_end: usize,
}

/// `stated` is the last total that the file labels as one.
pub fn find(rows: &[Row], stated: Option<Decimal>) -> Groups {
    let (upward, downward): (Vec<_>, Vec<_>) =
        ((0..rows.len()).rev().collect(), (0..rows.len()).collect());
    let is_borne_out = |(groups, doubtful): &(Vec<Group>, usize)| {
        let has_several = groups.iter().any(|group| group.size() > 1);
        !groups.is_empty()
            && (has_several && groups.len() >= 4 * doubtful || Some(rest(rows, groups)) == stated)
    };
    let searches = [by_depth, by_missing_details]
        .into_iter()
        .flat_map(|search| [(search, &upward), (search, &downward)]);
    let found =
        searches.map(|(search, order)| search(rows, order)).find(is_borne_out).map(|it| it.0);
    let found = found
        .filter(|groups| Some(rest(rows, &[])) != stated || Some(rest(rows, groups)) == stated);
    if let Some(groups) = found.or_else(|| by_stated_total(rows, stated?)) {
        return Groups { roles: roles(rows, &groups), suspect: None };
    }
    if stated.is_some() {
        return Groups::default();
    }
    let roles = unlabelled_total(rows).map(|line| (line, Role::Total)).into_iter().collect();
    let even = evenly_nested(rows, 2)
        .filter(|groups| groups.iter().filter(|it| it.size() > 1).count() > 1);
    Groups { roles, suspect: even.and_then(|groups| Some(rows[groups.first()?.row].line)) }
}

/// The quantity in the rows that are not groups.
fn rest(rows: &[Row], groups: &[Group]) -> Decimal {
    let all = rows.iter().map(|row| row.amounts.quantity.unwrap_or_default());
    let heads = groups.iter().map(|group| -rows[group.row].amounts.quantity.unwrap_or_default());
    all.chain(heads).fold(Decimal::ZERO, Decimal::saturating_add)
}

/// Finds groups by outline level or indent: a row that sums up the deeper rows just before it in
/// `order`. Also counts the rows whose sums do not agree.
fn by_depth(rows: &[Row], order: &[usize]) -> (Vec<Group>, usize) {
    let (mut groups, mut doubtful, mut blocks) = (Vec::new(), 0, Vec::<Block>::new());
    for &at in order {
        let Row { depth, amounts, .. } = rows[at];
        let (mut inner, mut far_end) = (Sum::default(), at);
        while let Some(block) = blocks.pop_if(|block| block.depth > depth) {
            (inner, far_end) = (inner.plus(block.sum), block.far_end);
        }
        // A group in mixed units states only its worth, or nothing.
        let is_heading = amounts == Amounts::default() && far_end > at;
        let has_value = !inner.value.is_zero() && inner.has_value(amounts.value);
        let is_group = far_end != at && (inner.is(amounts) || has_value || is_heading);
        groups.extend(is_group.then_some(Group { row: at, far_end }));
        doubtful += usize::from(far_end != at && !is_group);
        blocks.push(Block {
            depth,
            sum: if is_group { inner } else { inner.plus(Sum::of(amounts)) },
            far_end,
        });
    }
    (groups, doubtful)
}

/// Finds groups by missing details: a row with no code, unit or price that sums up some rows just
/// before it in `order`. Also counts such rows that sum up nothing.
fn by_missing_details(rows: &[Row], order: &[usize]) -> (Vec<Group>, usize) {
    let (mut groups, mut doubtful, mut blocks) = (Vec::new(), 0, Vec::<Block>::new());
    let mut steps = 0..MOST_STEPS;
    if rows.iter().filter(|row| row.is_bare).count() * 3 > rows.len() * 2 {
        return (groups, doubtful);
    }
    for &at in order {
        let Row { is_bare, amounts, .. } = rows[at];
        let mut block = Block { depth: 0, sum: Sum::of(amounts), far_end: at };
        if is_bare && amounts.quantity.or(amounts.value).is_some_and(|figure| !figure.is_zero()) {
            let sums =
                blocks.iter().rev().zip(&mut steps).scan(Sum::default(), |sum, (block, _)| {
                    *sum = sum.plus(block.sum);
                    Some((*sum, block.far_end))
                });
            match sums.enumerate().find(|(_, (sum, _))| sum.is(amounts)) {
                Some((last, (sum, far_end))) => {
                    blocks.truncate(blocks.len() - last - 1);
                    block = Block { depth: 0, sum, far_end };
                    groups.push(Group { row: at, far_end });
                }
                None => doubtful += 1,
            }
        }
        blocks.push(block);
    }
    (groups, doubtful)
}

/// Finds groups by the file's own total. If all rows add up to N times that total, each quantity
/// appears at N levels.
fn by_stated_total(rows: &[Row], stated: Decimal) -> Option<Vec<Group>> {
    let all = rest(rows, &[]);
    let levels = (2..=DEEPEST)
        .find(|levels| !stated.is_zero() && stated.checked_mul((*levels).into()) == Some(all))?;
    evenly_nested(rows, levels)
}

/// The headings, if every row with stock fits into groups that are all so many levels deep.
fn evenly_nested(rows: &[Row], levels: usize) -> Option<Vec<Group>> {
    // For each open heading, its row and what its products must still add up to.
    let (mut open, mut groups) = (Vec::<(usize, Decimal)>::new(), Vec::new());
    for (at, row) in rows.iter().enumerate() {
        let Some(quantity) = row.amounts.quantity.filter(|it| !it.is_zero()) else { continue };
        if open.len() + 1 < levels {
            open.push((at, quantity));
            continue;
        }
        open.iter_mut().for_each(|(_, left)| *left = left.saturating_sub(quantity));
        while let Some((row, _)) = open.pop_if(|(_, left)| left.is_zero()) {
            groups.push(Group { row, far_end: at });
        }
    }
    open.is_empty().then_some(groups)
}

/// A first or last row, under a word that we do not know, with the sum of all the others.
fn unlabelled_total(rows: &[Row]) -> Option<u64> {
    let (all, stocked) = (
        rest(rows, &[]),
        rows.iter().filter(|it| it.amounts.quantity > Some(Decimal::ZERO)).count(),
    );
    let is_total = |row: &&Row| row.amounts.quantity.and_then(|it| it.checked_add(it)) == Some(all);
    [rows.last()?, rows.first()?]
        .into_iter()
        .find(is_total)
        .filter(|_| stocked > 4)
        .map(|row| row.line)
}

fn roles(rows: &[Row], groups: &[Group]) -> BTreeMap<u64, Role> {
    let role = |group: &Group| match group.far_end > group.row {
        true => Role::Heading { last_line: rows[group.far_end].line },
        false => Role::Total,
    };
    let mut roles: BTreeMap<_, _> = groups.iter().map(|it| (rows[it.row].line, role(it))).collect();
    let is_innermost =
        |it: &&Group| it.far_end > it.row && !roles.contains_key(&rows[it.row + 1].line);
    let innermost: Vec<_> = groups.iter().filter(is_innermost).collect();
    let members = || innermost.iter().flat_map(|group| &rows[group.row + 1..=group.far_end]);
    // Under each product may stand its lots or its warehouses: rows without a code, or the same few again.
    let labels: HashSet<_> = members().map(|row| row.label).collect();
    let heads: HashSet<_> = innermost.iter().map(|group| rows[group.row].label).collect();
    let have_codes =
        innermost.iter().all(|it| !rows[it.row].is_bare) && members().all(|row| row.is_bare);
    if have_codes || labels.len() * 2 <= heads.len() {
        let parts: Vec<_> = members().map(|row| (row.line, Role::Part)).collect();
        for group in &innermost {
            roles.remove(&rows[group.row].line);
        }
        roles.extend(parts);
    }
    roles
}
