//! Comparing the totals that a file of sales states with its lines.

use super::reconcile::{Amounts, Reconciler};
use crate::import::columns::Field;
use crate::import::report::Reconciliation;
use crate::import::source::Table;
use crate::inventory::SaleLine;

/// The quantities and the amounts, each added up in the ways that tills do: net of refunds, as they
/// are written, and as they are written with the cancelled lines.
#[derive(Default)]
pub struct SalesTotals([[Reconciler; 3]; 2]);

/// Splits quantity from amount, so that a right quantity does not hide a wrong amount.
fn apart(Amounts { quantity, value }: Amounts) -> [Amounts; 2] {
    [Amounts { quantity, value: None }, Amounts { quantity: None, value }]
}

impl SalesTotals {
    pub fn add(&mut self, line: &SaleLine, written: Amounts) {
        let counted = apart(Amounts { quantity: Some(line.quantity), value: line.revenue });
        for (([net, standing, all], counted), written) in
            self.0.iter_mut().zip(counted).zip(apart(written))
        {
            all.add(written);
            if !line.is_void {
                net.add(counted);
                standing.add(written);
            }
        }
    }

    pub fn state(&mut self, line: u64, stated: Amounts) {
        for (ways, stated) in self.0.iter_mut().zip(apart(stated)) {
            ways.iter_mut().for_each(|way| way.state(line, stated));
        }
    }

    /// A total that differs in every way, or else one that agrees.
    pub fn finish(self, table: &Table) -> Option<Reconciliation> {
        let revenue = table.mapping.columns.get(Field::Revenue);
        let closest = |ways: [Reconciler; 3]| {
            ways.into_iter()
                .filter_map(|way| way.finish(table, revenue))
                .min_by_key(|it| !it.matches)
        };
        self.0.into_iter().filter_map(closest).min_by_key(|it| it.matches)
    }
}
