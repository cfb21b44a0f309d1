//! Finding the header, and deciding what each column means.

mod field;
mod guess;
mod header;
mod mapping;
mod vocabulary;

pub use field::Field;
pub use header::Header;
pub use mapping::{Columns, Mapping, Site};
pub use vocabulary::{ColumnSettings, Layout, Vocabulary, Words};
