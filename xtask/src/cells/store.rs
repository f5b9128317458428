//! Finished cells on disk, one JSON file each.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Cell, Outcome, code};

/// A file of another version is run again.
const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    #[serde(flatten)]
    pub cell: Cell,
    code: String,
    /// The fingerprint of the graph as it was read.
    graph: String,
    /// The scores, or why there are none.
    pub outcome: Result<Outcome, String>,
}

impl Record {
    pub fn new(cell: Cell, graph: String, outcome: Result<Outcome, String>) -> Self {
        Self { version: VERSION, code: code::fingerprint(&cell), cell, graph, outcome }
    }

    pub fn is_of_this_code(&self) -> bool {
        self.code == code::fingerprint(&self.cell)
    }
}

#[derive(clap::Args)]
pub struct Store {
    /// The folder of the kept cells and saved tables [default: $XTASK_RESULTS, or results/ in the repository]
    #[arg(long = "results", value_name = "FOLDER")]
    pub(crate) folder: Option<PathBuf>,
    /// Use cells that were measured before their code last changed. The page says how many
    #[arg(long)]
    pub(crate) accept_older_code: bool,
}

impl Store {
    pub fn folder(&self) -> PathBuf {
        crate::results_folder(self.folder.as_deref())
    }

    pub fn get(&self, cell: &Cell) -> Option<Record> {
        self.read(&self.path(cell)).filter(|record| record.cell == *cell)
    }

    /// Whether `cell` has scores from this very graph. One that could not run is tried again.
    pub fn is_finished(&self, cell: &Cell, graph: &str) -> bool {
        self.get(cell).is_some_and(|record| record.graph == graph && record.outcome.is_ok())
    }

    pub fn put(&self, record: &Record) -> Result<()> {
        crate::save(&self.path(&record.cell), &serde_json::to_string_pretty(record)?)
    }

    /// Every usable record, in no particular order.
    pub fn all(&self) -> Vec<Record> {
        let files = fs::read_dir(self.folder().join("cells")).into_iter().flatten().flatten();
        files.filter_map(|file| self.read(&file.path())).collect()
    }

    fn read(&self, path: &Path) -> Option<Record> {
        let record: Record = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        (record.version == VERSION && (self.accept_older_code || record.is_of_this_code())).then_some(record)
    }

    fn path(&self, cell: &Cell) -> PathBuf {
        let key = code::digest([serde_json::to_vec(cell).expect("plain data has a JSON form")]);
        self.folder().join("cells").join(format!("{}-{key}.json", cell.method.replace('*', "-star")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::{Data, Task};

    #[test]
    fn a_cell_is_finished_only_for_its_code_graph_settings_and_seed() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store { folder: Some(folder.path().into()), accept_older_code: false };
        let (method, settings) = ("smoothed".into(), Default::default());
        let cell = Cell { data: Data::Crossed, method, settings, dim: 8, seed: 0, task: Task::LINKS };
        let mut record = Record::new(cell.clone(), "graph".into(), Ok(Outcome::default()));
        store.put(&record).unwrap();
        assert!(store.is_finished(&cell, "graph") && !store.is_finished(&cell, "another"));
        assert!(!store.is_finished(&Cell { seed: 1, ..cell.clone() }, "graph"));
        let settings = [("steps".into(), 1.into())].into_iter().collect();
        assert!(!store.is_finished(&Cell { settings, ..cell.clone() }, "graph"));

        record.code = "older".into();
        store.put(&record).unwrap();
        assert!(!store.is_finished(&cell, "graph"));
        store.accept_older_code = true;
        assert!(store.is_finished(&cell, "graph"));

        store.put(&Record::new(cell.clone(), "graph".into(), Err("refused".into()))).unwrap();
        assert!(!store.is_finished(&cell, "graph"));
        fs::write(store.path(&cell), "{\"version\": 1, \"da").unwrap();
        assert!(store.get(&cell).is_none());
    }
}
