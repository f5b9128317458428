//! A page in the making, which notes every cell that it is asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use nettention_models::Settings;

use super::plot::Plot;
use super::rows::{Row, SEEDS};
use super::sample::Sample;
use super::scores::Scores;
use super::table::{Table, escaped};
use crate::cells::{Cell, Data, Record, Series, Store, Task};
use crate::files::save;
use crate::settings::listed;

/// What one run covers.
pub struct Selection {
    pub methods: Vec<&'static str>,
    pub first_seed: u64,
    /// In place of each row's own count.
    pub seeds: Option<u64>,
}

pub struct Page<'a> {
    store: &'a Store,
    /// `None` on the results page, which shows all that has been measured.
    selection: Option<&'a Selection>,
    overrides: &'a Settings,
    /// The selected cells, each once, with the turn in which each runs.
    pub wanted: Vec<(u8, Cell)>,
    /// The records behind the scores, each once.
    pub used: Vec<&'a Record>,
    /// The rows with stale figures since the last table, by commit.
    older: BTreeMap<&'a str, BTreeSet<String>>,
    text: String,
    files: BTreeMap<String, String>,
}

impl<'a> Page<'a> {
    pub fn new(store: &'a Store, selection: Option<&'a Selection>, overrides: &'a Settings) -> Self {
        Self {
            store,
            selection,
            overrides,
            wanted: Vec::new(),
            used: Vec::new(),
            older: BTreeMap::new(),
            text: String::new(),
            files: BTreeMap::new(),
        }
    }

    /// Seconds belong to one machine and one moment, so the results page has none.
    pub(super) fn shows_seconds(&self) -> bool {
        self.selection.is_some()
    }

    pub(super) fn selects(&self, row: &Row) -> bool {
        self.selection.is_none_or(|selection| selection.methods.contains(&row.name))
    }

    pub(super) fn measure(&mut self, row: &Row, data: &Data, task: Task) -> Scores<'a> {
        let series = self.ask(row, data, task).into_iter().next().unwrap_or_default();
        self.show(row, series)
    }

    /// By how much the first row leads the second, seed by seed. Two rows of one method are compared only as one
    /// version of it measured them.
    pub(super) fn lead(&mut self, [ours, rival]: [&Row; 2], data: &Data, task: Task, score: &str) -> Sample {
        let candidates = self.ask(ours, data, task);
        for series in self.ask(rival, data, task) {
            let theirs = series.0[0];
            let is_comparable = |ours: &&Series| {
                ours.0[0].experiment.method != theirs.experiment.method || ours.0[0].version == theirs.version
            };
            if let Some(found) = candidates.iter().find(is_comparable) {
                return self
                    .show(ours, found.clone())
                    .score(score)
                    .minus(&self.show(rival, series).score(score));
            }
        }
        Sample::default()
    }

    pub(super) fn counts(&mut self, data: &Data) -> Scores<'a> {
        let row = Row::new("none", "the counts").dim(0);
        let experiment = row.experiment(data, Task::Count, self.overrides);
        let series = self.store.series(&experiment, 0..1).into_iter().next().unwrap_or_default();
        self.want(0, Cell { experiment, seed: 0 });
        self.show(&row, series)
    }

    /// Notes the cells of `row` as wanted, and returns what is known of them.
    fn ask(&mut self, row: &Row, data: &Data, task: Task) -> Vec<Series<'a>> {
        let experiment = row.experiment(data, task, self.overrides);
        let Some(selection) = self.selection else { return self.store.series(&experiment, 0..SEEDS) };
        let seeds = selection.first_seed..selection.first_seed + selection.seeds.unwrap_or(row.seeds);
        if self.selects(row) {
            for seed in seeds.clone() {
                self.want(row.turn(data, seed == seeds.start), Cell { experiment: experiment.clone(), seed });
            }
        }
        self.store.series(&experiment, seeds)
    }

    fn want(&mut self, turn: u8, cell: Cell) {
        match self.wanted.iter_mut().find(|(_, wanted)| *wanted == cell) {
            Some((earlier, _)) => *earlier = turn.min(*earlier),
            None => self.wanted.push((turn, cell)),
        }
    }

    fn show(&mut self, row: &Row, series: Series<'a>) -> Scores<'a> {
        for &record in &series.0 {
            if !self.used.iter().any(|used| std::ptr::eq(*used, record)) {
                self.used.push(record);
            }
            if record.is_stale() {
                self.older.entry(&record.commit).or_default().insert(escaped(&row.label));
            }
        }
        Scores(series)
    }

    /// Says which of the figures since the last table are stale.
    pub(super) fn name_older_figures(&mut self) {
        for (commit, rows) in std::mem::take(&mut self.older) {
            let rows = Vec::from_iter(rows).join("; ");
            self.say(&format!("Measured at `{commit}`, and not run again since the method or its list of settings changed: {rows}."));
        }
    }

    /// A heading or a paragraph.
    pub(super) fn say(&mut self, text: &str) {
        self.text += text;
        self.text += "\n\n";
    }

    pub(super) fn table(&mut self, name: &str, table: &Table) -> Result<()> {
        self.say(table.markdown().trim_end());
        self.name_older_figures();
        self.files.insert(format!("{name}.csv"), table.csv()?);
        Ok(())
    }

    pub(super) fn plot(&mut self, name: &str, plot: &Plot) -> Result<()> {
        if plot.is_empty() {
            self.say(&format!("{}: not run.", plot.title));
            return Ok(());
        }
        let folder = if self.selection.is_some() { "" } else { "results/" };
        self.say(&format!("![{}]({folder}{name}.svg)", plot.title));
        self.name_older_figures();
        self.files.insert(format!("{name}.svg"), plot.svg()?);
        self.files.insert(format!("{name}.csv"), plot.table().csv()?);
        Ok(())
    }

    /// The text, closed by a warning if it is not of the defaults.
    pub fn markdown(&self) -> String {
        let text = self.text.trim_end();
        match self.overrides.is_empty() {
            true => format!("{text}\n"),
            false => format!(
                "{text}\n\nThese are not the defaults: the run set `{}`.\n",
                listed(self.overrides).trim()
            ),
        }
    }

    pub fn save_files(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(name, text)| save(&folder.join(name), text))
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::Outcome;

    #[test]
    fn a_gain_is_never_taken_across_two_versions_and_an_older_one_says_so() {
        let (folder, overrides) = (tempfile::tempdir().unwrap(), Settings::new());
        let (full, without) = (Row::ours().dim(3), Row::untrained().dim(3));
        for (row, auc, commit) in [(&full, 0.7, "old"), (&without, 0.6, "old"), (&full, 0.9, "new")] {
            let cell = Cell { experiment: row.experiment(&Data::Crossed, Task::LINKS, &overrides), seed: 0 };
            let outcome = Outcome { scores: [("AUC".into(), auc)].into(), ..Outcome::default() };
            let mut record = Record::new(&cell, outcome, commit, "graph");
            record.version.revision -= u32::from(commit == "old");
            Store::open(folder.path()).unwrap().add(&record).unwrap();
        }
        let store = Store::open(folder.path()).unwrap();
        let mut page = Page::new(&store, None, &overrides);
        assert_eq!(page.measure(&full, &Data::Crossed, Task::LINKS).score("AUC").mean(), Some(0.9));
        assert_eq!(page.lead([&full, &without], &Data::Crossed, Task::LINKS, "AUC").text(true), "+0.100");
        page.name_older_figures();
        assert!(page.markdown().starts_with("Measured at `old`"));
    }
}
