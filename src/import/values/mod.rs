//! What one cell says: text, a number or a date.

mod date;
mod number;
#[cfg(test)]
mod tests;
mod text;

pub use date::{Date, DateOrder};
pub use number::{DecimalMark, Number};
pub use text::{LONGEST_TEXT, clean, code, is_placeholder, is_rounded_code, key, quoted, word};
