//! The real binary, driven over HTTP and the command line, against a stand-in for its model.

mod arguments;
mod asking;
mod bad_input;
mod commands;
mod conversations;
mod doubt;
mod faults;
mod guards;
mod limits;
mod load;
mod logs;
mod model_quirks;
mod openai;
mod openai_refusals;
mod openapi;
mod probing;
mod profiles;
mod recorded;
mod replicas;
mod review;
mod start_script;
mod storage;
mod streaming;
mod support;
mod teaching;
mod telemetry;
