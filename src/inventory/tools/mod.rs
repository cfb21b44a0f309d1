//! The tools that the model works with. They do all counting, sorting and comparing.

mod amounts;
mod card;
mod change;
mod details;
mod expiry;
mod history;
mod last_update;
mod list;
mod lookup;
mod past;
mod prices;
mod product_sentence;
mod reorder;
mod report;
mod sales;
mod stock_status;
mod summary;
mod wording;
mod worklist;

use super::Inventory;
use crate::tool::{Tool, ToolGuide, Toolbox};

/// How many things a sentence names, however many there are.
const MOST_NAMED: usize = 10;
/// How many rows a result holds at most. Other programs and agents read it, so it stays small.
const RESULT_ROWS: usize = 100;
/// How many rows a card holds at most, which is the whole list for most shops.
const CARD_ROWS: usize = 500;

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
    let tools = add(tools, details::ProductDetails(inventory.clone()), &guide);
    let tools = add(tools, change::StockChange(inventory.clone()), &guide);
    let tools = add(tools, sales::Sales(inventory.clone()), &guide);
    let tools = add(tools, expiry::Expiring(inventory.clone()), &guide);
    let tools = add(tools, prices::Prices(inventory.clone()), &guide);
    add(tools, worklist::Worklist(inventory.clone()), &guide)
}
