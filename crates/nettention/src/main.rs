//! The `nettention` command.

fn main() -> std::process::ExitCode {
    nettention::cli::run(std::env::args_os()).into()
}
