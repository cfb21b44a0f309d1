//! Draft orders as a file, and as a message.

use rust_decimal::Decimal;

use super::{Drafts, Order, OrderLine};
use crate::spreadsheet::{self, cell};
use crate::units;

impl Drafts {
    pub fn as_csv(&self, codes_as_text: bool) -> String {
        let header = [
            "Supplier",
            "SKU",
            "Name",
            "Quantity",
            "Unit",
            "Cases",
            "Case size",
            "Cost",
            "Amount",
            "Currency",
        ];
        let row = |line: &OrderLine| {
            let texts = [&line.supplier, &line.product.sku, &line.unit, &line.currency];
            let [supplier, sku, unit, currency] = texts.map(|text| cell(text.as_ref()));
            let [cases, size, cost, amount] =
                [line.cases, line.case_size, line.cost, line.amount].map(cell);
            let (name, quantity) = (line.product.name.clone(), line.quantity.to_string());
            [supplier, sku, name, quantity, unit, cases, size, cost, amount, currency]
        };
        spreadsheet::csv(header, self.lines().map(row), codes_as_text)
    }

    pub fn as_text(&self) -> String {
        match self.orders.is_empty() {
            true => "Nothing needs ordering.\n".to_owned(),
            false => Vec::from_iter(self.orders.iter().map(message)).join("\n"),
        }
    }
}

fn message(order: &Order) -> String {
    let mut text =
        order.supplier.as_ref().map_or("Order\n".to_owned(), |name| format!("Order for {name}\n"));
    for line in &order.lines {
        let unit = units::unless_piece(line.unit.as_deref());
        text += &format!(
            "- {}{} x {}",
            line.quantity,
            cell(unit.map(|it| format!(" {it}"))),
            line.product.name
        );
        text.extend(line.product.sku.iter().map(|sku| format!(" ({sku})")));
        if let Some((cases, size)) =
            line.cases.zip(line.case_size).filter(|(_, size)| *size != Decimal::ONE)
        {
            text += &format!(
                ", {cases} case{} of {size}",
                if cases == Decimal::ONE { "" } else { "s" }
            );
        }
        text.push('\n');
    }
    if let Some(total) = order.total {
        let (_, total) = units::money(total, 2, order.currency.as_deref());
        let rest = match order.uncosted {
            0 => String::new(),
            1 => ", without 1 that has no cost".to_owned(),
            count => format!(", without {count} that have no cost"),
        };
        text += &format!("Total at cost: {total}{rest}\n");
    }
    text
}
