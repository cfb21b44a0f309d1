//! A table's rows as stock: a first pass settles what a single row cannot, a second converts.

mod cells;
mod convert;
mod family;
mod figures;
mod formats;
mod groups;
mod notes;
mod product;
mod reconcile;
mod sales;
mod sales_labels;
mod sales_totals;
mod survey;
mod totals;

pub use convert::{Conversion, Converter};
pub use sales::read as read_sales;
pub use survey::Survey;
