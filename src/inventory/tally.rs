//! Running totals, which an item can be added to and taken out of again.

use std::collections::{BTreeMap, HashMap};

use chrono::NaiveDate;
use litemap::LiteMap;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::figures::Figures;
use super::item::{Item, Level};
use super::keys;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Dimension {
    Category,
    Location,
    Supplier,
}

impl Dimension {
    pub fn key(self) -> &'static str {
        match self {
            Self::Category => "category",
            Self::Location => "location",
            Self::Supplier => "supplier",
        }
    }
}

/// Which items a tally counts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Group {
    /// `None` for the whole inventory.
    pub dimension: Option<Dimension>,
    /// The location that a category or supplier is counted at. Empty for all of them.
    pub place: String,
    pub label: String,
}

impl Group {
    /// Everything at a location, or everything.
    pub fn at(place: Option<&str>) -> Self {
        let dimension = place.map(|_| Dimension::Location);
        Self { dimension, place: String::new(), label: place.unwrap_or_default().to_owned() }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// The group's name as the file spells it.
    pub name: Option<String>,
    pub products: i64,
    pub untracked: i64,
    pub out_of_stock: i64,
    /// Low by their own reorder point.
    pub low_stock: i64,
    /// Those without a reorder point, by what is available, rounded up. The default can then change
    /// without anything being counted again.
    pub by_available: BTreeMap<u8, i64>,
    /// Those with something on hand.
    pub stocked: i64,
    /// These maps are plain lists, since most have one entry and there can be 100,000 tallies.
    pub units: LiteMap<String, UnitTally>,
    /// By currency.
    pub at_cost: LiteMap<String, ValueTally>,
    pub at_price: LiteMap<String, ValueTally>,
    pub newest_file_date: Option<NaiveDate>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UnitTally {
    pub name: Option<String>,
    pub products: i64,
    pub on_hand: Decimal,
    pub incoming: Decimal,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ValueTally {
    pub products: i64,
    pub amount: Decimal,
}

impl Tally {
    /// `sign` is 1 to add an item and -1 to take it out.
    fn count(&mut self, item: &Item, figures: &Figures, sign: i64) {
        self.products += sign;
        self.newest_file_date = self.newest_file_date.max(item.file_date);
        let (Some(on_hand), Some(available)) = (figures.on_hand, figures.available) else {
            self.untracked += sign;
            return;
        };
        if available <= Decimal::ZERO {
            self.out_of_stock += sign;
        } else if let Some(point) = figures.reorder_point {
            self.low_stock += sign * i64::from(available <= point);
        } else if let Some(whole) = available.ceil().to_u8() {
            *self.by_available.entry(whole).or_default() += sign;
        }
        let shift = |total: &mut Decimal, figure: Decimal| {
            *total = total.saturating_add(if sign < 0 { -figure } else { figure });
        };
        let new = || UnitTally { name: item.unit.clone(), ..UnitTally::default() };
        let unit = entry(&mut self.units, keys::label(item.unit.as_deref()), new);
        unit.products += sign;
        shift(&mut unit.on_hand, on_hand);
        shift(&mut unit.incoming, figures.incoming.unwrap_or_default());
        if on_hand.is_zero() {
            return;
        }
        self.stocked += sign;
        let bases = [
            (&mut self.at_cost, figures.cost_value, item.currency_of_cost()),
            (&mut self.at_price, figures.price_value, item.currency.as_ref()),
        ];
        for (by_currency, value, currency) in bases {
            let Some(value) = value else { continue };
            let total =
                entry(by_currency, currency.cloned().unwrap_or_default(), ValueTally::default);
            total.products += sign;
            shift(&mut total.amount, value);
        }
    }
}

fn entry<T>(map: &mut LiteMap<String, T>, key: String, new: impl FnOnce() -> T) -> &mut T {
    if map.is_empty() {
        *map = LiteMap::with_capacity(1);
    }
    // The usual key is the empty one, which sorts first. `memcmp` is slow on empty strings.
    let is_first = key.is_empty() && map.first().is_some_and(|(first, _)| first.is_empty());
    if is_first {
        return map.iter_mut().next().map(|(_, value)| value).expect("it has a first entry");
    }
    map.entry(key).or_insert_with(new)
}

/// The tallies of every group that some items belong to.
#[derive(Debug, Default)]
pub struct Tallies(pub HashMap<Group, Tally>);

impl Tallies {
    pub fn add(&mut self, item: &Item) {
        self.count(item, item.levels.iter(), 1);
    }

    /// Puts one state of an item in the place of another. Locations that read the same are not touched.
    pub fn replace(&mut self, before: &Item, after: &Item) {
        let same_details = before.has_details_of(after);
        for (item, other, sign) in [(before, after, -1), (after, before, 1)] {
            let levels = item.levels.iter().enumerate();
            let differing =
                levels.filter(|(at, it)| !same_details || other.levels.get(*at) != Some(it));
            self.count(item, differing.map(|(_, level)| level), sign);
        }
    }

    /// The figures by unit and by currency, which is what their memory grows with.
    pub fn entries(&self) -> usize {
        self.0.values().map(|it| it.units.len() + it.at_cost.len() + it.at_price.len()).sum()
    }

    fn count<'i>(&mut self, item: &Item, levels: impl Iterator<Item = &'i Level>, sign: i64) {
        if item.is_archived() {
            return;
        }
        let whole = Figures::of(item);
        self.tally(Group::at(None), None).count(item, &whole, sign);
        self.count_by_kind("", item, &whole, sign);
        for level in levels {
            let (place, figures) = (level.place(), Figures::at(item, level));
            self.tally(Group::at(Some(&place)), level.location.as_ref())
                .count(item, &figures, sign);
            if !place.is_empty() {
                self.count_by_kind(&place, item, &figures, sign);
            }
        }
    }

    fn count_by_kind(&mut self, place: &str, item: &Item, figures: &Figures, sign: i64) {
        let kinds = [(Dimension::Category, &item.category), (Dimension::Supplier, &item.supplier)];
        for (dimension, name) in kinds {
            let label = keys::label(name.as_deref());
            let group = Group { dimension: Some(dimension), place: place.to_owned(), label };
            self.tally(group, name.as_ref()).count(item, figures, sign);
        }
    }

    fn tally(&mut self, group: Group, name: Option<&String>) -> &mut Tally {
        self.0.entry(group).or_insert_with(|| Tally { name: name.cloned(), ..Tally::default() })
    }
}
