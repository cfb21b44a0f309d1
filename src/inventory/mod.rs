//! A shop's stock, and the tools that read it.

mod row;

pub use row::StockRow;
