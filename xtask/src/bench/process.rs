//! The time and peak memory of a process.

use std::ffi::OsString;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::system::{output_of, with_threads};

pub const MIB: f64 = (1 << 20) as f64;

#[derive(Clone)]
pub struct Usage {
    pub seconds: f64,
    /// Of all its threads together.
    pub busy_seconds: f64,
    pub peak_bytes: f64,
    /// The lines of its output that are numbers.
    pub printed: Vec<f64>,
}

/// Runs `command` from a fresh, small xtask process: Linux starts a child's peak memory at its parent's.
pub fn measure(command: &Command, threads: u16) -> Result<Usage> {
    let mut watcher = Command::new(std::env::current_exe()?);
    watcher.args(["watch", "--"]).arg(command.get_program()).args(command.get_args());
    watcher.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output =
        output_of(with_threads(&mut watcher, threads)).with_context(|| format!("{command:?} failed"))?;
    let mut printed: Vec<f64> = output.lines().filter_map(|line| line.trim().parse().ok()).collect();
    let mut last = || printed.pop().context("the watcher printed nothing");
    let (peak_bytes, busy_seconds, seconds) = (last()?, last()?, last()?);
    Ok(Usage { seconds, busy_seconds, peak_bytes, printed })
}

/// The other side of [`measure`].
pub fn watch(command: &[OsString]) -> Result<()> {
    let start = Instant::now();
    let ended = Command::new(&command[0]).args(&command[1..]).spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(ended.status.success(), "{} ended with {}", command[0].display(), ended.status);
    let busy = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    crate::files::show(&format!("\n{seconds}\n{busy}\n{}\n", ended.rusage.maxrss));
    Ok(())
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}
