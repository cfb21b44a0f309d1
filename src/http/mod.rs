//! The HTTP interface.

mod body;
mod inventory;
mod problem;
