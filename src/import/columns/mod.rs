//! Finding the header, and deciding what each column means.

mod arithmetic;
mod contents;
mod field;
mod guess;
mod header;
mod log;
mod mapping;
mod phrase;
mod stack;
mod suggest;
mod vocabulary;

pub use field::Field;
pub use header::{Header, Hints};
pub use log::repeats_over_dates;
pub use mapping::{Columns, Mapping, Site};
pub use phrase::Cue;
pub use suggest::{Suggestion, SuggestionSource, Unsettled};
pub use vocabulary::{ColumnSettings, Layout, SalesWords, Vocabulary, Words};
