//! What we ask of the machine and of other programs.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::files::repository;

pub fn cores() -> u16 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u16)
}

/// Cargo, in the repository.
pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(repository());
    cargo
}

/// Limits the thread pools of Rust and of Python's numeric libraries.
pub fn with_threads(command: &mut Command, threads: u16) -> &mut Command {
    let pools = ["RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"];
    command.envs(pools.map(|variable| (variable, threads.to_string())))
}

/// What a command prints. Its standard error passes through.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "it ended with {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

pub fn git(arguments: &[&str]) -> Result<String> {
    output_of(Command::new("git").current_dir(repository()).args(arguments))
}

/// The commit that is checked out, followed by `+` if the code differs from it.
pub fn commit() -> String {
    let described = || -> Result<String> {
        let changes = git(&["status", "--porcelain", "--", "crates", "datasets", "xtask"])?;
        let hash = git(&["rev-parse", "--short=7", "HEAD"])?;
        Ok(format!("{}{}", hash.trim(), if changes.is_empty() { "" } else { "+" }))
    };
    described().unwrap_or_else(|_| "unknown".into())
}
