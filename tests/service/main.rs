//! The real binary, driven over HTTP and the command line, against a stand-in for its model.

mod asking;
mod bad_input;
mod commands;
mod conversations;
mod limits;
mod logs;
mod model_quirks;
mod review;
mod storage;
mod streaming;
mod support;
