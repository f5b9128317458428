//! A table of runs, and one of the limits that they must keep.

use std::process::Command;

use anyhow::{Context, Result};

use super::process::{MIB, Usage, measure};
use super::quality::verdict;
use crate::page::Table;
use crate::program::Ours;

pub struct Limits {
    runs: Table,
    checks: Table,
}

impl Limits {
    /// `quality` names what each run is scored by.
    pub fn new(quality: &str) -> Self {
        Self {
            runs: Table::new(["Run", "Seconds", "Peak MiB", quality]),
            checks: Table::new(["Check", "Target", "Measured", "Met"]),
        }
    }

    pub fn ran(&mut self, name: &str, usage: &Usage, quality: Option<f64>) {
        self.timed(name, usage.seconds, Some(usage.peak_bytes), quality);
    }

    pub fn timed(&mut self, name: &str, seconds: f64, peak_bytes: Option<f64>, quality: Option<f64>) {
        eprintln!("{name}: {seconds:.2} s");
        let memory = peak_bytes.map_or(String::new(), |bytes| format!("{:.0}", bytes / MIB));
        let quality = quality.map_or(String::new(), |quality| format!("{quality:.3}"));
        self.runs.push([name.into(), format!("{seconds:.2}"), memory, quality]);
    }

    /// Runs a peer, and returns the seconds of its work, which it prints last.
    pub fn peer(&mut self, name: &str, command: &Command, ours: &Ours) -> Result<f64> {
        let usage = measure(command, ours.threads)?;
        let seconds = *usage.printed.last().with_context(|| format!("{name} printed no time"))?;
        self.timed(name, seconds, Some(usage.peak_bytes), None);
        Ok(seconds)
    }

    pub fn at_most(&mut self, check: &str, limit: f64, measured: f64) {
        self.checks.push([
            check,
            &format!("{limit} or less"),
            &format!("{measured:.2}"),
            verdict(measured <= limit),
        ]);
    }

    pub fn at_least(&mut self, check: &str, limit: f64, measured: f64) {
        self.checks.push([
            check,
            &format!("{limit} or more"),
            &format!("{measured:.2}"),
            verdict(measured >= limit),
        ]);
    }

    /// Prints the tables and saves them under `name`.
    pub fn report(&self, ours: &Ours, name: &str, note: &str) -> Result<()> {
        let (runs, checks) = (self.runs.markdown(), self.checks.markdown());
        ours.report(name, &format!("{runs}\n{checks}\nOn {} threads. {note}\n", ours.threads))
    }
}
