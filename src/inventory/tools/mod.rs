//! The tools that the model reads the stock with. They do all counting, sorting and comparing.

mod card;
mod details;
mod history;
mod last_update;
mod list;
mod lookup;
mod product_sentence;
mod reorder;
mod stock_status;
mod summary;
mod wording;

use rust_decimal::Decimal;

use super::Inventory;
use crate::tool::{Tool, ToolError, ToolGuide, Toolbox};

/// How many things a sentence names, however many there are.
const MOST_NAMED: usize = 10;
/// How many rows a card holds, unless a number was asked for.
const CARD_ROWS: u32 = 50;

/// The tools, each with the guide for its name.
pub fn toolbox(inventory: &Inventory, guide: impl Fn(&str) -> ToolGuide) -> Toolbox {
    fn add<T: Tool>(tools: Toolbox, tool: T, guide: impl Fn(&str) -> ToolGuide) -> Toolbox {
        tools.with(tool, guide(T::NAME))
    }
    let tools = add(Toolbox::new(), stock_status::StockStatus(inventory.clone()), &guide);
    let tools = add(tools, last_update::LastUpdate(inventory.clone()), &guide);
    let tools = add(tools, list::ListProducts(inventory.clone()), &guide);
    let tools = add(tools, summary::InventorySummary(inventory.clone()), &guide);
    let tools = add(tools, reorder::ReorderSuggestions(inventory.clone()), &guide);
    let tools = add(tools, history::StockHistory(inventory.clone()), &guide);
    add(tools, details::ProductDetails(inventory.clone()), &guide)
}

/// The decimal that a JSON number was written as.
fn quantity(number: Option<f64>, argument: &str) -> Result<Option<Decimal>, ToolError> {
    let Some(number) = number else { return Ok(None) };
    let too_large = |_| ToolError::refused(format!("The number given as {argument} is too large."));
    number.to_string().parse().map(Some).map_err(too_large)
}
