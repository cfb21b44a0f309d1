//! Puts figures into words. Whatever is worded is also noted as a fact, so the two cannot differ.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rust_decimal::Decimal;

use crate::inventory::figures::{Figures, Status};
use crate::inventory::item::Item;
use crate::period::Period;
use crate::text::shorten;
use crate::tool::{Fact, FactValue, LEADER, RANK, Subject};
use crate::units::{self, grouped};

const LONGEST_NAME: usize = 60;

/// Words the figures of one subject, and records each as a fact about it.
#[derive(Default)]
pub struct Wording(pub Subject);

impl Wording {
    pub fn named(name: &str) -> Self {
        Self::with_names(name, [])
    }

    pub fn about(item: &Item) -> Self {
        Self::with_names(item.title(), item.sku.iter().chain(&item.barcodes))
            .measured_in(item.unit.as_deref())
    }

    pub fn measured_in(mut self, unit: Option<&str>) -> Self {
        self.0.unit = units::unless_piece(unit).map(str::to_owned);
        self
    }

    fn with_names<'a>(name: &str, codes: impl IntoIterator<Item = &'a String>) -> Self {
        let mut names = vec![name.to_owned()];
        names.extend(codes.into_iter().cloned());
        let cut: Vec<_> =
            names.iter().map(|it| short(it)).filter(|it| !names.contains(it)).collect();
        names.extend(cut);
        names.dedup();
        Self(Subject::named(names))
    }

    pub fn number(&mut self, kind: &'static str, number: impl Into<Decimal>) -> String {
        let number = number.into().normalize();
        self.0.add(kind, FactValue::Number(number));
        grouped(number)
    }

    /// How many products have a label, or a figure of some kind.
    pub fn count_of(&mut self, counted: &'static str, count: u64) -> String {
        self.0.add(Fact::COUNT, FactValue::Number(count.into())).counting = Some(counted);
        grouped(count.into())
    }

    /// "1 product", "2 products": all that the result is about.
    pub fn products(&mut self, count: u64) -> String {
        products(self.number(Fact::COUNT, count))
    }

    /// The same, for those that have a label or a figure of some kind.
    pub fn products_with(&mut self, counted: &'static str, count: u64) -> String {
        products(self.count_of(counted, count))
    }

    /// The same, for those that a remark is about, such as the ones left out.
    pub fn other_products(&mut self, count: u64) -> String {
        products(self.number("aside", count))
    }

    /// A number with its unit, and with the location that it holds for. A unit such as "each"
    /// says nothing, and is left out.
    pub fn quantity(
        &mut self,
        kind: &'static str,
        number: Decimal,
        unit: Option<&str>,
        place: Option<&str>,
    ) -> String {
        let unit = units::unless_piece(unit);
        let fact = self.0.add(kind, FactValue::Number(number.normalize()));
        (fact.place, fact.unit) = (place.map(str::to_owned), unit.map(str::to_owned));
        let number = grouped(number.normalize());
        match unit {
            // A unit such as "12 - 550 ml bottles" would run into the number.
            Some(unit) if unit.starts_with(|c: char| c.is_ascii_digit()) => {
                format!("{number} (each {})", self.text("unit", unit))
            }
            Some(unit) => format!("{number} {}", short(unit)),
            None => number,
        }
    }

    /// A sum over several products: "6.5 kg", or "120 units" of those that are counted.
    pub fn total(&mut self, kind: &'static str, number: Decimal, unit: Option<&str>) -> String {
        let said = self.quantity(kind, number, unit, None);
        if units::unless_piece(unit).is_some() {
            return said;
        }
        format!("{said} unit{}", if number == Decimal::ONE { "" } else { "s" })
    }

    /// "+3" or "-3".
    pub fn change(&mut self, by: Decimal) -> String {
        self.number(if by < Decimal::ZERO { "fall" } else { "rise" }, by.abs());
        format!("{}{}", if by > Decimal::ZERO { "+" } else { "" }, self.number("change", by))
    }

    pub fn money(&mut self, kind: &'static str, exact: Decimal, currency: Option<&str>) -> String {
        // A screw can cost a fraction of a cent.
        let is_sum = kind.starts_with("value") || kind == "revenue";
        let currency = currency.map(short);
        let (amount, text) = units::money(exact, if is_sum { 2 } else { 4 }, currency.as_deref());
        for amount in [amount].into_iter().chain((amount != exact).then_some(exact)) {
            self.0.add(kind, FactValue::Money(amount)).unit.clone_from(&currency);
        }
        text
    }

    /// "on 3 May 2026", or "from 3 May 2026 to 9 May 2026".
    pub fn period(&mut self, Period { from, to }: Period) -> String {
        match from == to {
            true => format!("on {}", self.date("day", from)),
            false => format!("from {} to {}", self.date("from", from), self.date("to", to)),
        }
    }

    /// "1 day", "2.5 days".
    pub fn days(&mut self, kind: &'static str, days: impl Into<Decimal>) -> String {
        let days = self.number(kind, days);
        format!("{days} day{}", if days == "1" { "" } else { "s" })
    }

    /// In the product's own unit.
    pub fn amount(&mut self, kind: &'static str, number: Decimal, item: &Item) -> String {
        self.quantity(kind, number, item.unit.as_deref(), None)
    }

    /// "£5.00 and €2.00": different currencies are never added.
    pub fn sums(&mut self, kind: &'static str, sums: &BTreeMap<Option<String>, Decimal>) -> String {
        let sums = sums.iter().take(super::MOST_NAMED);
        Vec::from_iter(sums.map(|(currency, sum)| self.money(kind, *sum, currency.as_deref())))
            .join(" and ")
    }

    pub fn date(&mut self, kind: &'static str, date: NaiveDate) -> String {
        self.0.add(kind, FactValue::Date(date));
        date.format("%-d %B %Y").to_string()
    }

    pub fn text(&mut self, kind: &'static str, text: &str) -> String {
        let said = short(text);
        self.0.add(kind, FactValue::Text(text.to_owned()));
        if said != text {
            self.0.add(kind, FactValue::Text(said.clone()));
        }
        said
    }

    pub fn label(&mut self, kind: &'static str, label: &'static str) {
        self.0.add(kind, FactValue::Label(label));
    }

    /// Notes that this is an entry of the ranking with this label, and whether the top one.
    pub fn rank(&mut self, ranking: &'static str, index: usize) {
        self.label(RANK, ranking);
        if index == 0 {
            self.label(RANK, LEADER);
        }
    }

    /// Notes the question's own words for a time, which an answer may then repeat.
    pub fn asked_period(&mut self, words: &Option<String>) {
        let words =
            words.as_deref().map(|it| it.trim_start_matches("in ").trim_start_matches("the "));
        words.map(|words| self.text("period", words));
    }

    pub fn status(&mut self, item: &Item, status: Status, place: Option<&str>) -> &'static str {
        self.0.add("status", FactValue::Label(status.key())).place = place.map(str::to_owned);
        if item.discontinued {
            self.label("status", "discontinued");
        }
        status.title()
    }

    pub fn sold_out_at(&mut self, place: Option<&str>) {
        let status = FactValue::Label(Status::OutOfStock.key());
        self.0.add("status", status).place = place.map(str::to_owned);
    }

    /// ", 3 past the best-before date", or nothing. The figures count such stock as any other.
    pub fn expired(&mut self, item: &Item, today: NaiveDate) -> String {
        let lots = item.levels.iter().flat_map(|level| level.lots.all());
        let expired = lots.filter(|lot| lot.expires_on < today).map(|lot| lot.quantity);
        let expired = expired.reduce(Decimal::saturating_add);
        expired.map_or(String::new(), |it| {
            format!(", {} past the best-before date", self.amount("pastDate", it, item))
        })
    }

    /// What is available, as an entry of a list: "4 left".
    pub fn stock(&mut self, item: &Item, figures: &Figures, place: Option<&str>) -> String {
        let Some(available) = figures.available else {
            return if item.is_archived() { "archived" } else { "not tracked" }.to_owned();
        };
        let kind = stock_kind(figures);
        if available < Decimal::ZERO {
            self.quantity("oversold", -available, item.unit.as_deref(), place);
        }
        let amount = self.quantity(kind, available, item.unit.as_deref(), place);
        format!("{amount} {}", if kind == "stock" { "left" } else { "available" })
    }
}

/// The kind of fact for what is available. It is plain stock unless more than that is on hand.
pub fn stock_kind(figures: &Figures) -> &'static str {
    if figures.on_hand == figures.available { "stock" } else { "available" }
}

/// The kind of fact for what stock is worth at this basis.
pub fn value_kind(basis: &str) -> &'static str {
    if basis == "cost" { "valueAtCost" } else { "valueAtPrice" }
}

fn products(count: String) -> String {
    format!("{count} product{}", if count == "1" { "" } else { "s" })
}

pub fn short(text: &str) -> String {
    shorten(text, LONGEST_NAME).into_owned()
}

/// "Wireless Mouse (PRD002)".
pub fn name(item: &Item) -> String {
    match &item.sku {
        // "Tofu (14)" would read as a quantity.
        Some(sku)
            if sku != item.title() && sku.parse::<u16>().is_ok_and(|n| n.to_string() == *sku) =>
        {
            format!("{} (SKU {sku})", short(item.title()))
        }
        Some(sku) if sku != item.title() => format!("{} ({})", short(item.title()), short(sku)),
        _ => short(item.title()),
    }
}

/// Entries one after another, and how many of the total they leave out.
pub fn series(entries: &[String], total: u64, whole: &mut Wording) -> String {
    let (list, shown) = (entries.join("; "), entries.len() as u64);
    whole.number("shown", shown);
    match total.saturating_sub(shown) {
        0 => list,
        rest => format!("{list}; and {} more", whole.number("rest", rest)),
    }
}
