//! What a person should be told about an import, and what they should be asked about first.

mod locations;
mod movements;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::merge::Merged;
use super::outcome::Sample;
use super::scope::Scope;
use crate::inventory::item::{Item, local_date};
use crate::inventory::{Advice, Remedy};
use crate::text::shorten;

const PRODUCTS_NAMED: usize = 5;

/// A warning that the import destroys or distorts something.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Alert {
    pub kind: AlertKind,
    #[schemars(with = "String")]
    pub message: Advice,
    /// The value of `renameLocation` that says that a new location is an old one renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rename_location: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum AlertKind {
    MostRemoved,
    LocationsLost,
    NewLocation,
    UnitChanged,
    CurrencyChanged,
    NewerMovements,
    RepeatedDelivery,
    LinesLeftOut,
    NewProducts,
    TotalDiffers,
    /// Rows may have been added up that are not separate stock.
    CountedTwice,
    SalesReplaced,
    /// A quantity may be in cases, or in cases of another size.
    PerhapsCases,
    /// Lines were counted as sales whose status or type may mean something else.
    UnknownStatus,
}

impl Alert {
    pub fn new(kind: AlertKind, message: impl Into<Advice>) -> Self {
        Self { kind, message: message.into(), rename_location: None }
    }
}

/// A kind of problem with one product. It is recorded with a detail to show beside the name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    LocationsLost,
    UnitConverted,
    UnitLostTerms,
    Currency,
    NewerMovement,
    NeedsLocation,
    OtherUnit,
    Untracked,
    SeveralProducts,
    NewProduct,
    PerhapsCases,
    OtherCaseSize,
    EarlierMovement,
    UnlikeName,
    SkuTaken,
    UnitAssumed,
    Unreadable,
}

pub type Concerns = Vec<(Concern, String)>;

impl Concern {
    /// The kind of alert, if it is one; then what is said before the products, and after them.
    fn wording(self) -> (Option<AlertKind>, &'static str, &'static str) {
        use AlertKind::{
            CurrencyChanged, LinesLeftOut, LocationsLost, NewProducts, NewerMovements, UnitChanged,
        };
        match self {
            Self::LocationsLost => (
                Some(LocationsLost),
                "The file has no locations, so stock that is kept by location becomes one total",
                "To keep them, export the file with its locations, or say where it is with",
            ),
            Self::UnitConverted => (
                Some(UnitChanged),
                "The unit changes",
                "The stored cost, price and reorder figures are converted to the new unit.",
            ),
            Self::UnitLostTerms => (
                Some(UnitChanged),
                "The unit changes",
                "The stored cost, price and reorder figures cannot be converted, so they are dropped.",
            ),
            Self::Currency => (
                Some(CurrencyChanged),
                "The currency changes",
                "Nothing is converted: a cost or price that the file does not give keeps its own currency.",
            ),
            Self::NewerMovement => (
                Some(NewerMovements),
                "The file seems older than a recorded movement, which its figure wipes out",
                "Export the stock again, or record the movement again afterwards.",
            ),
            Self::NeedsLocation => (
                Some(LinesLeftOut),
                "The line is left out, as it gives no location and there are several",
                "Add a location column, or say where it is with",
            ),
            Self::OtherUnit => (
                Some(LinesLeftOut),
                "The line is left out, as its unit cannot be converted",
                "Give the quantity in the unit that the product is kept in.",
            ),
            Self::Untracked => (
                Some(LinesLeftOut),
                "The line is left out, as there is no figure to add to",
                "Count the product first.",
            ),
            Self::SeveralProducts => (
                Some(LinesLeftOut),
                "The line is left out, as it does not tell which of several products it means",
                "Give the SKU and the name as the stock has them, on one line.",
            ),
            Self::NewProduct => (
                Some(NewProducts),
                "Nothing in stock has the line's code or name, so it is added",
                "If it is stocked under another name, mend the line.",
            ),
            Self::PerhapsCases => (
                Some(AlertKind::PerhapsCases),
                "The quantity may be in cases, but is booked as single units",
                "If it is in cases, multiply it out, or add a Unit column that says \"case\".",
            ),
            Self::OtherCaseSize => (
                Some(AlertKind::PerhapsCases),
                "Cases are converted by the stored case size, although the line gives another",
                "If the line is right, give its quantity in the unit that the product is kept in.",
            ),
            Self::EarlierMovement => (
                None,
                "The file's figure replaces one that movements have changed",
                "That is right if the file was exported after them.",
            ),
            Self::UnlikeName => (
                None,
                "One code has two quite different names",
                "They are taken for one product, which keeps its history, cost and supplier.",
            ),
            Self::SkuTaken => (
                None,
                "A stored product with another name or unit has the same SKU",
                "They are kept as separate products.",
            ),
            Self::UnitAssumed => (
                None,
                "The file names a unit and the stock does not",
                "The quantity is taken as it stands.",
            ),
            Self::Unreadable => (None, "The row cannot be read", "What was stored stays as it is."),
        }
    }

    /// The import option that its message suggests.
    fn remedy(self) -> Option<Remedy> {
        matches!(self, Self::LocationsLost | Self::NeedsLocation)
            .then(|| Remedy::new("location", &[]))
    }
}

/// Gathers the alerts as items go by.
#[derive(Debug, Default)]
pub struct Watch {
    concerns: BTreeMap<Concern, Sample<String>>,
    locations: locations::Lines,
}

impl Watch {
    /// `sign` is 1 to count an item and -1 to take it back.
    pub fn see(&mut self, old: &Item, merged: &Merged, scope: &Scope, sign: i64) {
        let found =
            [self.locations.see(old, merged, scope, sign), movements::replaced(old, merged, scope)];
        for (concern, detail) in merged.concerns.iter().chain(found.iter().flatten()) {
            let entry = || match (concern, shorten(merged.item.title(), 60)) {
                (Concern::SeveralProducts | Concern::UnlikeName, _) => {
                    shorten(detail, 140).into_owned()
                }
                (_, name) if detail.is_empty() => name.into_owned(),
                (_, name) => format!("{name} ({})", shorten(detail, 140)),
            };
            self.concerns.entry(*concern).or_default().count(
                merged.item.id,
                sign,
                PRODUCTS_NAMED,
                entry,
            );
        }
    }

    /// The alerts, and the plain warnings.
    pub fn finish(&self, scope: &Scope) -> (Vec<Alert>, Vec<Advice>) {
        let repeated =
            scope.delivered_before.map(|at| Alert::new(AlertKind::RepeatedDelivery, repeat(at)));
        let mut alerts = Vec::from_iter(repeated);
        alerts.extend(self.locations.alerts(scope));
        let mut warnings = Vec::new();
        for (concern, sample) in self.concerns.iter().filter(|(_, sample)| sample.total > 0) {
            let (kind, lead, advice) = concern.wording();
            let mut named: Vec<_> = sample.first().cloned().collect();
            let rest = sample.total - named.len() as i64;
            named.extend((rest > 0).then(|| format!("and {rest} more")));
            let products = if sample.total == 1 { "product" } else { "products" };
            let message =
                format!("{lead}, for {} {products}: {}. {advice}", sample.total, named.join("; "));
            let message = match concern.remedy() {
                Some(remedy) => Advice::ending_in(message, remedy),
                None => message.into(),
            };
            match kind {
                Some(kind) => alerts.push(Alert::new(kind, message)),
                None => warnings.push(message),
            }
        }
        (alerts, warnings)
    }
}

pub fn repeat(delivered_at: i64) -> String {
    let day = local_date(delivered_at).format("%-d %B %Y");
    format!("A delivery with the same lines was already booked in on {day}.")
}
