//! The HTTP interface.

mod body;
mod problem;
