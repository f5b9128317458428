//! Everything that the user sees: results on standard output, notes and progress on standard error.

use std::cell::OnceCell;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Context;
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use nettention_events::brief;
pub use nettention_events::printable;

use super::{interrupt, memory};
use crate::{Event, Observer};

/// The time between two lines of progress in a log.
const LINE_EVERY: Duration = Duration::from_secs(10);

const WITHOUT_APOSTROPHES: &str = r#".str.replace(r"^'('*\s*[-=+@])", r"\1", regex=True)"#;

/// Shows bars on a terminal, and a line now and then elsewhere.
#[derive(Clone)]
pub struct Console {
    quiet: bool,
    stage: Arc<Mutex<Option<Stage>>>,
}

struct Stage {
    bar: ProgressBar,
    /// Whether a step has ended, which tells where a resumed stage began.
    stepped: bool,
}

impl Stage {
    fn new(name: &str, steps: usize) -> Self {
        let template = match steps {
            0 => "{spinner} {prefix} ({elapsed}) {wide_msg}",
            _ => "{prefix} [{bar:12}] {pos}/{len}, {eta} left  {wide_msg}",
        };
        let style =
            ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ");
        let length = (steps > 0).then_some(steps as u64);
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::stderr_with_hz(10));
        let bar = bar.with_style(style).with_prefix(name.to_owned());
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self { bar, stepped: false }
    }

    fn step(&mut self, done: usize, losses: &[(&str, f32)]) {
        self.bar.set_position(done as u64);
        if !std::mem::replace(&mut self.stepped, true) {
            self.bar.reset_eta();
        }
        let losses = Vec::from_iter(losses.iter().map(|(name, value)| format!("{name} {value:.3}")));
        self.bar.set_message(losses.join(", "));
    }

    /// What a log gets in place of the bar.
    fn line(&self) -> String {
        let (bar, done, losses) = (&self.bar, self.bar.position(), self.bar.message());
        let position = match bar.length() {
            _ if done == 0 => format!("{:#} so far", HumanDuration(bar.elapsed())),
            Some(steps) => format!("{done}/{steps}, {:#} left", HumanDuration(bar.eta())),
            None => done.to_string(),
        };
        format!("{}: {position}{}{losses}", bar.prefix(), if losses.is_empty() { "" } else { ", " })
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Unlike `eprintln!`, it does not panic when nobody listens.
fn say(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", brief(&line.to_string()));
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        let console = Self { quiet, stage: Arc::default() };
        if !quiet && ProgressDrawTarget::stderr().is_hidden() {
            let stage = Arc::downgrade(&console.stage);
            // A thread of its own, since a stage may report no step for minutes.
            let _ = std::thread::Builder::new().spawn(move || {
                std::thread::sleep(LINE_EVERY);
                while let Some(stage) = stage.upgrade() {
                    Self { quiet, stage }.current().iter().for_each(|stage| say(stage.line()));
                    std::thread::sleep(LINE_EVERY);
                }
            });
        }
        console
    }

    /// A line on standard error, unless `--quiet`.
    pub fn note(&self, note: impl Display) {
        if !self.quiet {
            self.warn(note);
        }
    }

    /// A line on standard error, even with `--quiet`.
    pub fn warn(&self, line: impl Display) {
        match &*self.current() {
            Some(stage) => stage.bar.suspend(|| say(line)),
            None => say(line),
        }
    }

    /// A result and a line end on standard output, made [`brief`] since it may hold users' text.
    pub fn print(&self, result: impl Display) -> anyhow::Result<()> {
        self.print_whole(brief(&result.to_string()))
    }

    /// The same for what a program will read. A reader that has had enough, such as `head`, is no error.
    pub fn print_whole(&self, result: impl Display) -> anyhow::Result<()> {
        self.clear();
        match writeln!(std::io::stdout(), "{result}") {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome.context("standard output"),
        }
    }

    /// Prints a result as JSON.
    pub fn print_json(&self, result: &impl serde::Serialize) -> anyhow::Result<()> {
        // JSON escapes only the control characters below the space.
        let escaped = |c: char| match c.to_string() {
            plain if c < '\x7f' || printable(&plain) == plain => plain,
            _ => format!("\\u{:04x}", u32::from(c)),
        };
        self.print_whole(String::from_iter(serde_json::to_string_pretty(result)?.chars().map(escaped)))
    }

    /// Writes rows as delimited text, and tells of the apostrophes that this adds.
    pub fn write_table(
        &self,
        path: &Path,
        header: &[&str],
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
    ) -> anyhow::Result<()> {
        let formula = &OnceCell::new();
        let look = |cell: &str| {
            if formula.get().is_none() && nettention_io::is_formula(cell) {
                formula.get_or_init(|| cell.to_owned());
            }
        };
        let rows = rows.into_iter().map(|row| row.into_iter().inspect(move |cell| look(cell.as_ref())));
        nettention_io::write_table(path, header, rows)?;
        self.note_apostrophes(path, formula.get().map(String::as_str));
        Ok(())
    }

    /// The same for a whole table.
    pub fn write_columns(&self, path: &Path, table: &nettention_database::Table) -> anyhow::Result<()> {
        let header = Vec::from_iter(table.columns().iter().map(|column| &*column.name));
        let cells = |row| table.columns().iter().map(move |column| column.cell(row));
        self.write_table(path, &header, (0..table.rows()).map(cells))
    }

    /// Says once that some of the `cells` of a delimited file got an apostrophe, which would fail a join elsewhere.
    pub fn note_apostrophes<'a>(&self, path: &Path, cells: impl IntoIterator<Item = &'a str>) {
        if let Some(cell) = cells.into_iter().find(|cell| nettention_io::is_formula(cell)) {
            self.note(format_args!(
                "in {}, cells such as {cell:?} have an apostrophe in front, so that no spreadsheet runs them; in pandas, \
                 {WITHOUT_APOSTROPHES} takes it off",
                path.display()
            ));
        }
    }

    /// Shows a spinner for work that reports no steps, until the next stage.
    pub fn stage(&self, name: &str) {
        self.begin(name, 0);
    }

    /// Removes the bar.
    pub fn clear(&self) {
        *self.current() = None;
    }

    fn begin(&self, name: &str, steps: usize) {
        self.clear();
        if !self.quiet {
            *self.current() = Some(Stage::new(&brief(name), steps));
        }
    }

    fn current(&self) -> MutexGuard<'_, Option<Stage>> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Console {
    fn observe(&self, event: Event) -> ControlFlow<()> {
        match event {
            Event::Stage { name, steps } => {
                memory::trim();
                self.begin(name, steps);
            }
            Event::Step { done, losses } => {
                if let Some(stage) = &mut *self.current() {
                    stage.step(done, losses);
                }
            }
            Event::Note(note) => self.note(note),
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

/// Reports to a console, and lets a first Ctrl-C wait for the training step at hand so that it is saved.
pub struct Resumable<'a>(pub &'a Console);

impl Observer for Resumable<'_> {
    fn observe(&self, event: Event) -> ControlFlow<()> {
        self.0.observe(event)?;
        if interrupt::requested() {
            return ControlFlow::Break(());
        }
        match event {
            // Only a step with losses has state to save. Other stages can be long, and end at once.
            Event::Step { losses, .. } if !losses.is_empty() => interrupt::set_patient(true),
            Event::Stage { .. } => interrupt::set_patient(false),
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl Drop for Resumable<'_> {
    fn drop(&mut self) {
        interrupt::set_patient(false);
    }
}
