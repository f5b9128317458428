//! What the answers about a database's rows share: its tables, what was left out, and what the answers rest on.

use std::path::PathBuf;

use nettention_database::{Database, Rows, Values};
use nettention_events::notes::{Level, Note, Wording};
use nettention_features::{Influence, Leak};

use super::reading::without_folders;
use crate::words::{listed, sentence};
use crate::{List, Report};

const MOST_INFLUENCES: usize = 8;
/// The list gets this many columns to filter by, each with at most this many values.
const FILTERS: (usize, usize) = (3, 12);

impl Report {
    /// Draws the tables, and asks the reader to check the `leaks` and the warnings among `notes`, in which `files`
    /// lose their folders.
    pub fn describe_database(
        &mut self,
        database: &Database,
        leaks: &[Leak],
        notes: &[Note],
        files: &[PathBuf],
    ) {
        self.set_database(database, leaks);
        self.checks.get_or_insert_default();
        let left_out = Vec::from_iter(leaks.iter().filter(|leak| leak.is_left_out).map(Leak::name));
        if !left_out.is_empty() {
            let names = listed(left_out, 3);
            self.add_check(format!(
                "Left out for giving the answer away: {names}. “The tables” below says why."
            ));
        }
        let is_leak = |note: &Note| leaks.iter().any(|leak| leak.note() == *note);
        for note in notes.iter().filter(|note| note.level == Level::Warning && !is_leak(note)) {
            self.add_check(without_folders(&note.message.worded(Wording::CommandLine), files) + ".");
        }
    }

    /// `scale` and `unit` turn an effect into what the reader is told.
    pub(super) fn describe_influences(
        &mut self,
        of: &str,
        influences: &[Influence],
        (scale, unit): (f64, &str),
    ) {
        let bar = |it: &Influence| (sentence(&it.direction).trim_end_matches('.').into(), scale * it.effect);
        if !influences.is_empty() {
            let note = format!("How far each moves an answer on average, {unit}.");
            self.set_influences(of, influences.iter().take(MOST_INFLUENCES).map(bar).collect(), note);
        }
    }
}

impl List {
    /// Adds the first columns of `table` that have few values and are neither `leaks` nor called `but`. `row_of` gives
    /// a listed row's place there.
    pub fn add_filters(
        &mut self,
        table: &Rows,
        (leaks, but): (&[Leak], &str),
        row_of: impl Fn(usize) -> Option<usize>,
    ) {
        let is_leak = |name: &str| leaks.iter().any(|leak| leak.table == table.name() && leak.column == name);
        let few = 2..=FILTERS.1.min(table.rows() / 2);
        let columns = table.attributes().filter_map(|(_, name, values)| match values {
            Values::Categories(texts) if few.contains(&texts.names.len()) => Some((name, texts)),
            _ => None,
        });
        for (name, texts) in columns.filter(|(name, _)| *name != but && !is_leak(name)).take(FILTERS.0) {
            self.add_categories(name, |row| row_of(row).and_then(|row| texts.get(row)).unwrap_or_default());
        }
    }
}
