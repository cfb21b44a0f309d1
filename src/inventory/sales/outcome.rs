//! What an import of sales did.

use chrono::NaiveDate;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use super::counting::Addition;
use super::file::{Line, SoldProduct};
use super::matching::Matched;
use super::packed::Sold;
use crate::inventory::{Advice, Alert, AlertKind, Remedy};
use crate::period::Period;
use crate::text::shorten;

const MOST_LISTED: usize = 1000;
const MOST_NAMED: usize = 5;

/// What the file holds. The report's `added`, `changed` and `unchanged` count its lines.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SalesOutcome {
    #[serde(flatten)]
    pub days: Period,
    /// Net of refunds. Null where a line gives no amount.
    pub revenue: Option<Decimal>,
    pub currency: Option<String>,
    pub refunds: u64,
    /// The first thousand. Their sales count towards revenue, but for no product.
    pub unknown_products: Vec<UnknownProduct>,
    pub unknown_total: u64,
    /// How many products' stock was changed, as `deduct` asked.
    pub deducted: u64,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct UnknownProduct {
    /// Its first line.
    pub line: u64,
    pub product: String,
    pub reason: &'static str,
}

impl SalesOutcome {
    /// Each of `products` comes with its first line.
    pub(super) fn of(
        lines: &[Line],
        products: &[(SoldProduct, u64)],
        matches: &[Matched],
        currency: Option<String>,
    ) -> Self {
        let (mut all, standing) = (Sold::default(), lines.iter().filter(|line| !line.is_void));
        standing.clone().for_each(|line| all.add(line.sold()));
        let [from, to] =
            [lines.first(), lines.last()].map(|line| line.map(|it| it.day).unwrap_or_default());
        let unknown =
            products.iter().zip(matches).filter_map(|(product, it)| Some((product, it.obstacle?)));
        let listed = |((product, line), reason): (&(SoldProduct, u64), _)| UnknownProduct {
            line: *line,
            product: product.title(),
            reason,
        };
        Self {
            days: Period { from, to },
            revenue: all.revenue(),
            currency,
            refunds: standing.filter(|line| line.quantity < 0).count() as u64,
            unknown_total: unknown.clone().count() as u64,
            unknown_products: unknown.take(MOST_LISTED).map(listed).collect(),
            deducted: 0,
        }
    }

    pub(super) fn warnings(&self, today: NaiveDate) -> Vec<Advice> {
        let named = self.unknown_products.iter().take(MOST_NAMED);
        let named: Vec<_> = named
            .map(|it| format!("{}, line {}: {}", shorten(&it.product, 80), it.line, it.reason))
            .collect();
        let unknown = format!(
            "Unknown products: {} ({}). Their sales count towards revenue, but for no product. Add them \
             to the stock, then import this file again.",
            self.unknown_total,
            named.join("; ")
        );
        let future = format!(
            "The file has sales up to {}, which is still to come. Check its dates.",
            self.days.to
        );
        let unpriced = "Some lines give no amount, so their products have no revenue. If a column holds it, use";
        let all = [
            (self.unknown_total > 0, unknown.into()),
            (self.days.to > today, future.into()),
            (
                self.revenue.is_none(),
                Advice::ending_in(unpriced, Remedy::column("revenue", "COLUMN")),
            ),
        ];
        all.into_iter().filter(|(holds, _)| *holds).map(|(_, warning)| warning).collect()
    }
}

/// How a file's lines overlap with the sales already imported.
#[derive(Default)]
pub struct Overlap {
    pub new_lines: u64,
    pub revised_lines: u64,
    first_revised: Option<NaiveDate>,
    first_copied: Option<NaiveDate>,
    first_joined: Option<NaiveDate>,
}

impl Overlap {
    pub fn note(&mut self, day: NaiveDate, addition: &Addition) {
        self.new_lines += addition.new_lines;
        self.revised_lines += addition.revised_lines;
        for (holds, first) in [
            (addition.revised_lines > 0, &mut self.first_revised),
            (addition.is_copy, &mut self.first_copied),
            (addition.joins_others, &mut self.first_joined),
        ] {
            *first = first.or(holds.then_some(day));
        }
    }

    pub fn alerts(&self) -> Vec<Alert> {
        let revised = self.first_revised.map(|day| {
            let message = format!(
                "Lines that replace what an earlier file said of the same sales: {}, the first on {day}. \
                 If they are from another till, give the file a location of its own with",
                self.revised_lines
            );
            Alert::new(AlertKind::SalesReplaced, Advice::ending_in(message, Remedy::new("location", &[])))
        });
        let joined = self.first_joined.map(|day| {
            let message = format!(
                "A file with other columns or another location has sales on the same days, the first being \
                 {day}. These are added to them. If they are the same sales, they now count twice."
            );
            Alert::new(AlertKind::CountedTwice, message)
        });
        revised.into_iter().chain(joined).collect()
    }

    pub fn warning(&self) -> Option<Advice> {
        self.first_copied.map(|day| {
            let copied = format!("Some days, the first being {day}, have just the totals of an earlier file, so they were \
                 counted once. If they are other sales, use");
 Advice::ending_in(copied, Remedy::new("again", &[])).over_http("again=true")
        })
    }
}
