//! A table's rows as stock: a first pass settles what a single row cannot, a second converts.

mod cells;
mod convert;
mod family;
mod figures;
mod formats;
mod notes;
mod product;
mod survey;
mod totals;

pub use convert::Converter;
pub use survey::Survey;
