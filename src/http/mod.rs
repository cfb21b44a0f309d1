//! The HTTP interface.

mod body;
mod imports;
mod inventory;
mod page;
mod problem;
