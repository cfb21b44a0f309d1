//! The tools of the patients example as a whole service: routes, page, stored runs, replay and eval.
//!
//! `cargo run --example ward`, or `cargo run --example ward -- --help` for its other commands.

#[path = "patients/tools.rs"]
mod tools;

use inventory_agent::Service;

fn main() -> std::process::ExitCode {
    Service::new::<tools::Thought>("ward", tools::ROLE, tools::toolbox()).run_command_line()
}
