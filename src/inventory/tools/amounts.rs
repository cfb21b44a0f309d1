//! From a number that the model wrote to a quantity of a product.

use rust_decimal::Decimal;

use super::report::ask_back;
use super::wording::short;
use crate::inventory::item::Item;
use crate::tool::ToolError;
use crate::{text, units};

/// Units that may mean a supplier's case, or just one boxed product.
const PERHAPS_CASES: [&str; 3] = ["box", "carton", "tray"];

/// The decimal that a JSON number was written as.
pub fn decimal(number: Option<f64>, argument: &str) -> Result<Option<Decimal>, ToolError> {
    let Some(number) = number else { return Ok(None) };
    let too_large = |_| ToolError::refused(format!("The number given as {argument} is too large."));
    number.to_string().parse().map(Some).map_err(too_large)
}

/// The error says why it cannot be converted.
pub fn in_own_unit(amount: Decimal, unit: Option<&str>, item: &Item) -> Result<Decimal, String> {
    let (Some(unit), own) = (unit, item.unit.as_deref()) else { return Ok(amount) };
    // An import takes any unit for a product that has none, but a question must not.
    let is_comparable = own.is_some() || item.case_size.is_some() && units::is_case(unit);
    let each = item.amount_in_one(unit).filter(|_| is_comparable);
    if let Some(converted) = each.and_then(|each| units::scale(amount, each)) {
        return Ok(converted);
    }
    let (name, word) = (short(item.title()), text::words(unit).concat());
    let name_words = text::words(item.title());
    if let Some(size) = item.case_size.filter(|size| *size > Decimal::ONE)
        && PERHAPS_CASES.contains(&&*word)
        && !name_words.contains(&word)
    {
        return Err(format!(
            "a {word} of {name} could be one of it, or a case of {}",
            size.normalize()
        ));
    }
    let is_measured = own.is_some_and(units::is_unit);
    // "Tins" or "pieces" only say what is being counted, unless the product is measured.
    let matters = units::is_unit(unit) || is_measured && units::is_container(unit);
    // "10 pint glasses" are ten of them.
    if !matters || !is_measured && name_words.first() == Some(&word) {
        return Ok(amount);
    }
    Err(match own {
        Some(own) => format!("{name} is counted by the unit \"{}\"", short(own)),
        None => format!("the stock file gives no unit for {name}"),
    })
}

/// The same, with a question for the asker as its error.
pub fn asking_back(amount: Decimal, unit: Option<&str>, item: &Item) -> Result<Decimal, ToolError> {
    in_own_unit(amount, unit, item).map_err(|cause| {
        let unit = short(unit.unwrap_or_default());
        ask_back(format!(
            "I cannot tell how much {amount} {unit} is: {cause}. Say it again in its own unit."
        ))
    })
}
