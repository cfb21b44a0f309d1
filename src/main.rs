fn main() -> std::process::ExitCode {
    inventory_agent::run_command_line()
}
