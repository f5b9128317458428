//! The `nettention` command.

#[global_allocator]
static ALLOCATOR: nettention::cli::Allocator = nettention::cli::Allocator;

fn main() -> std::process::ExitCode {
    nettention::cli::run(std::env::args_os()).into()
}
