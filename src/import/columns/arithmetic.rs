//! Sums that hold between columns, which show what the columns are in any language.

use super::contents::Contents;

/// More would take too long to try in every combination.
const MOST_COLUMNS: usize = 16;

/// The first two columns add up to the last two, as opening + in = out + closing.
pub type Balance = [usize; 4];
/// The first two columns multiply to the last.
pub type Product = [usize; 3];

pub struct Figures<'c> {
    contents: &'c [Contents],
    columns: Vec<usize>,
}

impl<'c> Figures<'c> {
    pub fn among(contents: &'c [Contents], columns: impl Iterator<Item = usize>) -> Self {
        let varies = |at: &usize| contents[*at].figures.iter().flatten().any(|it| *it != 0.0);
        let columns = columns.filter(|at| contents[*at].are_figures()).filter(varies);
        Self { contents, columns: columns.take(MOST_COLUMNS).collect() }
    }

    /// A blank counts as zero.
    fn rows<const N: usize>(&self, columns: [usize; N]) -> impl Iterator<Item = [f64; N]> {
        let rows = 0..self.contents[columns[0]].figures.len();
        rows.map(move |row| columns.map(|at| self.contents[at].figures[row].unwrap_or_default()))
    }

    fn pairs(&self) -> Vec<(usize, usize)> {
        let later = |first: usize| {
            self.columns.iter().filter(move |it| **it > first).map(move |it| (first, *it))
        };
        self.columns.iter().copied().flat_map(later).collect()
    }

    pub fn balances(&self) -> Vec<Balance> {
        let pairs = self.pairs();
        let both = pairs.iter().flat_map(|&(a, b)| pairs.iter().map(move |&(c, d)| [a, b, c, d]));
        let apart = both.filter(|[a, b, c, d]| a < c && b != c && b != d);
        apart
            .filter(|columns| {
                // Two copies of a column balance too.
                let telling =
                    self.rows(*columns).filter(|[a, b, c, d]| a != c && a != d || b != c && b != d);
                holds(self.rows(*columns).map(|[a, b, c, d]| (a + b - c - d).abs() < 0.011))
                    && telling.count() > 1
            })
            .collect()
    }

    /// A column that is the sum of three or more neighbours, with the first and last of those.
    pub fn total(&self) -> Option<(usize, [usize; 2])> {
        let figure = |at: usize, row: usize| self.contents[at].figures[row].unwrap_or_default();
        self.columns.iter().find_map(|&total| {
            let others: Vec<_> = self.columns.iter().copied().filter(|at| *at != total).collect();
            let rows =
                || (0..self.contents[total].figures.len()).filter(|row| figure(total, *row) != 0.0);
            let mut runs = (3..=others.len()).rev().flat_map(|length| others.windows(length));
            let parts = runs.find(|parts| {
                let sum = |row: usize| parts.iter().map(|at| figure(*at, row)).sum::<f64>();
                let is_split =
                    |row: &usize| parts.iter().all(|at| figure(*at, *row) != figure(total, *row));
                holds(rows().map(|row| (sum(row) - figure(total, row)).abs() < 0.011))
                    && rows().filter(is_split).count() > 1
            })?;
            Some((total, [parts[0], parts[parts.len() - 1]]))
        })
    }

    /// Two columns, of which the first less the second is `rest`.
    pub fn difference(&self, rest: usize) -> Option<[usize; 2]> {
        let mut pairs = self.pairs().into_iter().flat_map(|(a, b)| [[a, b], [b, a]]);
        pairs.find(|&[a, b]| {
            let rows = || self.rows([a, b, rest]);
            holds(rows().map(|[a, b, rest]| (a - b - rest).abs() < 0.011))
                && rows().filter(|[a, b, rest]| *b > 0.0 && *a != 0.0 && *rest != 0.0).count() > 1
        })
    }

    pub fn products(&self) -> Vec<Product> {
        let pairs = self.pairs().into_iter();
        let all = pairs.flat_map(|(a, b)| self.columns.iter().map(move |&product| [a, b, product]));
        all.filter(|[a, b, product]| product != a && product != b)
            .filter(|columns| {
                let telling = || self.rows(*columns).filter(|row| row.iter().all(|it| *it != 0.0));
                // A price is often shown rounded.
                let is_near = |[a, b, product]: [f64; 3]| {
                    (a * b - product).abs() <= 0.01 + product.abs() / 200.0
                };
                holds(telling().map(is_near))
                    && telling().filter(|[a, b, _]| *a != 1.0 && *b != 1.0).count() > 1
            })
            .collect()
    }
}

/// Whether a sum is right in nine rows of ten. The rest may be totals or typing errors.
fn holds(rows: impl Iterator<Item = bool>) -> bool {
    let (right, all) =
        rows.fold((0, 0), |(right, all), holds| (right + usize::from(holds), all + 1));
    right * 10 >= all * 9
}
