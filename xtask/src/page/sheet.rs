//! A page in the making, which notes every cell that it is asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use nettention_models::Settings;

use super::plot::Plot;
use super::rows::{Row, SEEDS};
use super::table::{Sample, Table};
use crate::cells::{Cell, Data, Outcome, Record, Store, Task};
use crate::settings::listed;

/// What one run covers.
pub struct Selection {
    pub methods: Vec<&'static str>,
    pub first_seed: u64,
    /// In place of each row's own count.
    pub seeds: Option<u64>,
}

pub struct Sheet<'a> {
    store: &'a Store,
    /// `None` on the results page, which shows all that has been measured.
    selection: Option<&'a Selection>,
    overrides: &'a Settings,
    /// The selected cells, each once, with the turn in which each runs.
    pub wanted: Vec<(u8, Cell)>,
    /// The records behind the scores, each once.
    pub used: Vec<Record>,
    text: String,
    files: BTreeMap<String, String>,
}

/// One row's outcomes, by seed.
pub struct Outcomes(Vec<(u64, Outcome)>);

impl<'a> Sheet<'a> {
    pub fn new(store: &'a Store, selection: Option<&'a Selection>, overrides: &'a Settings) -> Self {
        Self {
            store,
            selection,
            overrides,
            wanted: Vec::new(),
            used: Vec::new(),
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

    pub(super) fn measure(&mut self, row: &Row, data: &Data, task: Task) -> Outcomes {
        let seeds = self.selection.map_or(0..SEEDS, |selection| {
            selection.first_seed..selection.first_seed + selection.seeds.unwrap_or(row.seeds)
        });
        let (selected, first) = (self.selects(row), seeds.start);
        let outcome = |seed| {
            let turn = selected.then(|| row.turn(data, seed == first));
            Some((seed, self.outcome(row.cell(data, task, seed, self.overrides), turn)?))
        };
        Outcomes(seeds.filter_map(outcome).collect())
    }

    pub(super) fn counts(&mut self, data: &Data) -> Option<Outcome> {
        self.outcome(Row::new("none", "").dim(0).cell(data, Task::Count, 0, self.overrides), Some(0))
    }

    /// With a `turn`, the cell is also wanted.
    fn outcome(&mut self, cell: Cell, turn: Option<u8>) -> Option<Outcome> {
        let record = self.store.get(&cell);
        if let Some(record) = record.as_ref().filter(|_| self.used.iter().all(|used| used.cell != cell)) {
            self.used.push(record.clone());
        }
        if let Some(turn) = turn {
            match self.wanted.iter_mut().find(|(_, wanted)| *wanted == cell) {
                Some((earlier, _)) => *earlier = turn.min(*earlier),
                None => self.wanted.push((turn, cell)),
            }
        }
        record?.outcome.ok()
    }

    /// A heading or a paragraph.
    pub(super) fn say(&mut self, text: &str) {
        self.text += text;
        self.text += "\n\n";
    }

    pub(super) fn table(&mut self, name: &str, table: &Table) -> Result<()> {
        self.say(table.markdown().trim_end());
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
        self.files.insert(format!("{name}.svg"), plot.svg()?);
        self.files.insert(format!("{name}.csv"), plot.table().csv()?);
        Ok(())
    }

    /// The text, closed by what a reader must know about its cells.
    pub fn markdown(&self) -> String {
        let refusal = |record: &Record| {
            let reason = record.outcome.as_ref().err()?;
            Some(format!("- `{}` on {} was not run: {reason}\n", record.cell.method, record.cell.data))
        };
        let mut notes: String =
            self.used.iter().filter_map(refusal).collect::<BTreeSet<_>>().into_iter().collect();
        let older: Vec<&Record> = self.used.iter().filter(|record| !record.is_of_this_code()).collect();
        if !older.is_empty() {
            let methods: BTreeSet<String> =
                older.iter().map(|record| format!("`{}`", record.cell.method)).collect();
            notes += &format!(
                "- {} of the {} cells were measured before the last change to code that they use: {}.\n",
                older.len(),
                self.used.len(),
                Vec::from_iter(methods).join(", ")
            );
        }
        if !self.overrides.is_empty() {
            notes +=
                &format!("- These are not the defaults: the run set `{}`.\n", listed(self.overrides).trim());
        }
        let text = self.text.trim_end();
        if notes.is_empty() { format!("{text}\n") } else { format!("{text}\n\n## Notes\n\n{notes}") }
    }

    pub fn save_files(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(name, text)| crate::save(&folder.join(name), text))
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }
}

impl Outcomes {
    pub fn score(&self, name: &str) -> Sample {
        self.sample(|outcome| outcome.scores.get(name).copied())
    }

    pub fn seconds(&self) -> Sample {
        self.sample(|outcome| outcome.seconds)
    }

    /// The curve, as far as the first seed's goes.
    pub fn curve(&self) -> Vec<(f64, Sample)> {
        let steps = self.0.first().into_iter().flat_map(|(_, outcome)| &outcome.curve);
        let at = |step| {
            self.sample(|outcome| outcome.curve.iter().find(|point| point.0 == step).map(|point| point.1))
        };
        steps.map(|&(step, _)| (step as f64, at(step))).collect()
    }

    fn sample(&self, value: impl Fn(&Outcome) -> Option<f64>) -> Sample {
        Sample(self.0.iter().filter_map(|(seed, outcome)| Some((*seed, value(outcome)?))).collect())
    }
}
