//! A graph with everything that was read beside it.

use std::path::{Path, PathBuf};

use nettention_encoding::Encoding;
use nettention_encoding::notes::Wording;
use nettention_graph::Graph;
use nettention_io::{EdgeRows, Labels, Loaded, ReadOptions, Summary};

use crate::Error;

/// A graph with encoded attributes, its labels if it has any, and an account of how it was read.
#[derive(Clone, Debug)]
pub struct Network {
    pub(crate) loaded: Loaded,
}

impl Network {
    /// Reads `graph`: the name of a data set, such as `cora`, or a file or folder. The name wins where both
    /// exist; `./cora` is always the file.
    pub fn load(graph: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        let path = graph.as_ref();
        if let Some(name) = data_set(path) {
            return Ok(nettention_datasets::load(name, options)?.into());
        }
        let is_bare_name = path.extension().is_none() && path.parent() == Some(Path::new(""));
        if is_bare_name && !path.exists() {
            return Err(Error::UnknownGraph {
                name: path.into(),
                known: nettention_datasets::NAMES.join(", "),
            });
        }
        Ok(nettention_io::read(path, options)?.into())
    }

    /// Like [`Self::load`], for several files or folders that make one graph.
    pub fn load_all(graphs: &[PathBuf], options: &ReadOptions) -> Result<Self, Error> {
        match graphs {
            [graph] => Self::load(graph, options),
            _ => Ok(nettention_io::read_all(graphs, options)?.into()),
        }
    }

    /// A graph that was built in memory, with the attributes that it has, and one label or none for each node.
    pub fn from_graph(graph: Graph, labels: Option<Labels>) -> Result<Self, Error> {
        Ok(Loaded::from_graph(graph, labels)?.into())
    }

    /// The nodes, edges and attributes: all that a method sees.
    pub fn graph(&self) -> &Graph {
        &self.loaded.graph
    }

    /// The labels, which are kept for scoring.
    pub fn labels(&self) -> Option<&Labels> {
        self.loaded.labels.as_ref()
    }

    /// The rows that gave the edges, with their other columns, if [`ReadOptions::keep_edges`] asked for them.
    pub fn edge_rows(&self) -> &EdgeRows {
        &self.loaded.edge_rows
    }

    /// What was understood, merged and dropped; `nettention inspect` prints it.
    pub fn summary(&self) -> &Summary {
        &self.loaded.summary
    }

    /// Spells the options in the summary's notes for one front end.
    pub fn word_notes(&mut self, wording: Wording) {
        self.loaded.summary.word_notes(wording);
    }

    pub(crate) fn encoding(&self) -> &Encoding {
        &self.loaded.encoding
    }
}

impl From<Loaded> for Network {
    fn from(loaded: Loaded) -> Self {
        Self { loaded }
    }
}

/// The data set that `path` names. In another letter case, as papers spell them, a file of that name wins.
pub(crate) fn data_set(path: &Path) -> Option<&'static str> {
    let given = path.to_str()?;
    let names = |name: &&str| *name == given || (name.eq_ignore_ascii_case(given) && !path.exists());
    nettention_datasets::NAMES.iter().copied().find(names)
}
