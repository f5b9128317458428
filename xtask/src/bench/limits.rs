//! A table of runs, and one of the limits that they must keep. A benchmark fills them once in each turn.

use std::process::Command;

use anyhow::{Context, Result};

use super::process::{MIB, Spread, Usage, measure};
use super::quality::verdict;
use crate::files::{save, show};
use crate::page::Table;
use crate::program::Ours;

#[derive(Default)]
pub struct Limits {
    quality: String,
    runs: Vec<Run>,
    checks: Vec<Check>,
    file: std::path::PathBuf,
    note: String,
}

struct Run {
    name: String,
    seconds: f64,
    peak_bytes: Option<f64>,
    quality: Option<f64>,
}

struct Check {
    name: String,
    limit: f64,
    is_upper: bool,
    measured: f64,
}

impl Limits {
    /// `quality` names what each run is scored by.
    pub fn new(quality: &str) -> Self {
        Self { quality: quality.into(), ..Self::default() }
    }

    pub fn ran(&mut self, name: &str, usage: &Usage, quality: Option<f64>) {
        self.timed(name, usage.seconds, Some(usage.peak_bytes), quality);
    }

    pub fn timed(&mut self, name: &str, seconds: f64, peak_bytes: Option<f64>, quality: Option<f64>) {
        eprintln!("{name}: {seconds:.2} s");
        self.runs.push(Run { name: name.into(), seconds, peak_bytes, quality });
    }

    /// Runs a peer, and returns the seconds of its work, which it prints last.
    pub fn peer(&mut self, name: &str, command: &Command, ours: &Ours) -> Result<f64> {
        let usage = measure(command, ours.threads)?;
        let seconds = *usage.printed.last().with_context(|| format!("{name} printed no time"))?;
        self.timed(name, seconds, Some(usage.peak_bytes), None);
        Ok(seconds)
    }

    pub fn at_most(&mut self, check: &str, limit: f64, measured: f64) {
        self.checks.push(Check { name: check.into(), limit, is_upper: true, measured });
    }

    pub fn at_least(&mut self, check: &str, limit: f64, measured: f64) {
        self.checks.push(Check { name: check.into(), limit, is_upper: false, measured });
    }

    /// With the name under which the tables are saved, and the words below them.
    pub fn named(self, ours: &Ours, name: &str, note: &str) -> Self {
        let file = ours.folder().join(name).with_extension("md");
        Self { file, note: format!("On {} threads. {note}", ours.threads), ..self }
    }

    /// Prints and saves the medians of one or more turns, which have the same rows.
    pub fn report(turns: &[Self]) -> Result<()> {
        let text = Self::markdown(turns);
        show(&text);
        save(&turns[0].file, &text)
    }

    fn markdown(turns: &[Self]) -> String {
        let mut runs = Table::new(["Run", "Seconds", "Peak MiB", &turns[0].quality]);
        for (at, run) in turns[0].runs.iter().enumerate() {
            let median = |figure: fn(&Run) -> Option<f64>, digits: usize| {
                let figures: Option<Spread> = turns.iter().map(|turn| figure(&turn.runs[at])).collect();
                figures.map_or(String::new(), |figures| format!("{:.digits$}", figures.median))
            };
            let seconds = Spread::from_iter(turns.iter().map(|turn| turn.runs[at].seconds)).to_string();
            let memory = median(|run| Some(run.peak_bytes? / MIB), 0);
            runs.push([run.name.clone(), seconds, memory, median(|run| run.quality, 3)]);
        }
        let mut checks = Table::new(["Check", "Target", "Measured", "Met"]);
        for (at, &Check { ref name, limit, is_upper, .. }) in turns[0].checks.iter().enumerate() {
            let measured = Spread::from_iter(turns.iter().map(|turn| turn.checks[at].measured));
            let (side, is_met) = if is_upper {
                ("less", measured.median <= limit)
            } else {
                ("more", measured.median >= limit)
            };
            checks.push([name, &format!("{limit} or {side}"), &measured.to_string(), verdict(is_met)]);
        }
        let (runs, checks, note) = (runs.markdown(), checks.markdown(), &turns[0].note);
        format!("{runs}\n{checks}\n{note} {}\n", Spread::legend(turns.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_judged_by_the_median_of_the_turns() {
        let turns = [3.9, 9.0, 4.5].map(|ratio| {
            let mut limits = Limits::new("");
            limits.at_most("slower", 4.0, ratio);
            limits.at_least("quicker", 4.0, ratio);
            limits
        });
        let text = Limits::markdown(&turns);
        assert!(text.contains("| 4 or less | 4.50 (3.90 to 9.00) | no"), "{text}");
        assert!(text.contains("| 4 or more | 4.50 (3.90 to 9.00) | yes"), "{text}");
    }
}
