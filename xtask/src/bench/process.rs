//! The time and peak memory of a process.

use std::ffi::OsString;
use std::fmt;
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

/// The median of some turns' figures, and their range.
#[derive(Clone, Copy)]
pub struct Spread {
    pub median: f64,
    least: f64,
    most: f64,
}

impl Spread {
    pub fn legend(turns: usize) -> String {
        match turns {
            1 => "One run each.".into(),
            _ => format!("Medians of {turns} alternating runs, with their range."),
        }
    }
}

impl FromIterator<f64> for Spread {
    fn from_iter<I: IntoIterator<Item = f64>>(figures: I) -> Self {
        let mut sorted = Vec::from_iter(figures);
        sorted.sort_by(f64::total_cmp);
        // Collecting into an `Option` ends early, perhaps with no figure.
        let at = |place: usize| sorted.get(place).copied().unwrap_or(f64::NAN);
        let last = sorted.len().saturating_sub(1);
        Self { median: f64::midpoint(at(last / 2), at(sorted.len() / 2)), least: at(0), most: at(last) }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { median, least, most } = self;
        if least == most {
            write!(out, "{median:.2}")
        } else {
            write!(out, "{median:.2} ({least:.2} to {most:.2})")
        }
    }
}
