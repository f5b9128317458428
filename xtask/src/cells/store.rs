//! The finished cells: those published in docs/results, and those of this clone's own runs.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::cell::{Cell, Experiment};
use super::record::Record;
use crate::files::{create_folder, repository, save};

const FILE: &str = "cells.jsonl";

pub struct Store {
    /// The published ones, then our own in the order of their runs.
    records: Vec<Record>,
    /// Where new cells are appended.
    folder: Mutex<PathBuf>,
}

/// Records of one experiment that may be averaged: the seeds of one version.
#[derive(Clone, Default)]
pub struct Series<'a>(pub Vec<&'a Record>);

impl Store {
    /// The published cells, and those in `folder`.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::with(read(&repository().join("docs/results").join(FILE))?, folder)
    }

    pub(super) fn with(mut records: Vec<Record>, folder: &Path) -> Result<Self> {
        if folder.join(FILE).exists() {
            records.extend(read(&folder.join(FILE))?);
        }
        Ok(Self { records, folder: Mutex::new(folder.into()) })
    }

    /// What is known of `experiment` on `seeds`. The series to show comes first: that with the most seeds, so that
    /// a run that was cut short displaces nothing, and among those the newest.
    pub fn series(&self, experiment: &Experiment, seeds: Range<u64>) -> Vec<Series<'_>> {
        let mut all: Vec<Series> = Vec::new();
        let is_asked = |record: &&Record| record.experiment == *experiment && seeds.contains(&record.seed);
        for record in self.records.iter().rev().filter(is_asked) {
            match all.iter_mut().find(|series| series.0[0].version == record.version) {
                Some(series) if series.0.iter().any(|newer| newer.seed == record.seed) => {}
                Some(series) => series.0.push(record),
                None => all.push(Series(vec![record])),
            }
        }
        all.sort_by_cached_key(|series| (Reverse(series.0.len()), series.0[0].is_stale()));
        all
    }

    /// Whether `cell` has scores from today's version of its method, and from no other graph than `graph`.
    pub fn is_finished(&self, cell: &Cell, graph: &str) -> bool {
        let is_it = |record: &&Record| {
            record.experiment == cell.experiment && record.seed == cell.seed && !record.is_stale()
        };
        let newest = self.records.iter().rfind(is_it);
        newest.is_some_and(|record| record.graph.as_ref().is_none_or(|known| known == graph))
    }

    /// The names of the graphs that were given by path.
    pub fn files(&self) -> Vec<String> {
        let names: BTreeSet<_> =
            self.records.iter().filter_map(|record| record.experiment.data.file()).collect();
        names.into_iter().map(Into::into).collect()
    }

    /// Keeps `record` on disk, for the next store that is opened.
    pub fn add(&self, record: &Record) -> Result<()> {
        let folder = self.folder.lock().expect("no holder panics");
        create_folder(&folder)?;
        let (path, line) = (folder.join(FILE), serde_json::to_string(record)? + "\n");
        let file = OpenOptions::new().create(true).append(true).open(&path);
        file.and_then(|mut file| file.write_all(line.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes the file that the repository keeps, without what belongs to one machine or one run.
    pub fn publish(records: &[&Record], folder: &Path) -> Result<()> {
        let line = |&record: &&Record| {
            let record = Record { seconds: None, choices: Default::default(), ..record.clone() };
            Ok(serde_json::to_string(&record)? + "\n")
        };
        let lines: BTreeSet<String> = records.iter().map(line).collect::<Result<_>>()?;
        save(&folder.join(FILE), &String::from_iter(lines))
    }
}

fn read(path: &Path) -> Result<Vec<Record>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let records: Result<_, _> = serde_json::Deserializer::from_str(&text).into_iter().collect();
    records.with_context(|| format!("{} is damaged", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::cell::{Outcome, Task};
    use crate::cells::data::Data;

    fn cell(seed: u64) -> Cell {
        let (method, settings) = ("smoothed".into(), Default::default());
        Cell {
            experiment: Experiment { data: Data::Crossed, method, settings, dim: 8, task: Task::LINKS },
            seed,
        }
    }

    fn record(seed: u64, commit: &str) -> Record {
        Record::new(&cell(seed), Outcome::default(), commit, "graph")
    }

    #[test]
    fn a_cell_is_finished_only_for_its_revision_defaults_graph_settings_and_seed() {
        let folder = tempfile::tempdir().unwrap();
        let store = |record| Store::with(vec![record], folder.path()).unwrap();
        let fresh = store(record(0, "a"));
        assert!(fresh.is_finished(&cell(0), "graph"));
        assert!(!fresh.is_finished(&cell(0), "another") && !fresh.is_finished(&cell(1), "graph"));
        let mut changed = cell(0);
        changed.experiment.settings.insert("rounds".into(), 1.into());
        assert!(!fresh.is_finished(&changed, "graph"));

        let [mut revised, mut retuned] = [record(0, "a"), record(0, "a")];
        revised.version.revision -= 1;
        retuned.version.defaults = "other".into();
        assert!(
            !store(revised).is_finished(&cell(0), "graph") && !store(retuned).is_finished(&cell(0), "graph")
        );
    }

    #[test]
    fn older_figures_stand_until_as_many_seeds_have_run_again() {
        let folder = tempfile::tempdir().unwrap();
        let mut older = vec![record(0, "older"), record(1, "older")];
        older.iter_mut().for_each(|record| record.version.revision -= 1);
        let store = || Store::with(older.clone(), folder.path()).unwrap();
        let shown = |seeds| -> Vec<String> {
            store().series(&cell(0).experiment, seeds)[0]
                .0
                .iter()
                .map(|record| record.commit.clone())
                .collect()
        };
        store().add(&record(0, "first")).unwrap();
        assert_eq!((shown(0..5), shown(0..1)), (vec!["older".into(); 2], vec!["first".into()]));
        store().add(&record(1, "second")).unwrap();
        store().add(&record(0, "third")).unwrap();
        assert_eq!(shown(0..5), ["third", "second"]);
    }

    #[test]
    fn a_damaged_file_stops_the_page_and_is_not_taken_for_an_empty_one() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(FILE), "{\"data\": \"cro").unwrap();
        let error = Store::with(Vec::new(), folder.path()).err().unwrap();
        assert!(format!("{error:#}").contains("line 1"), "{error:#}");
    }
}
