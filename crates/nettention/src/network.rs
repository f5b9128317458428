//! A graph with everything that was read beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use nettention_encoding::Encoding;
use nettention_encoding::notes::Wording;
use nettention_graph::Graph;
use nettention_io::{EdgeRows, Labels, Loaded, ReadOptions, Summary};

use crate::{Error, Opened};

/// A graph with encoded attributes, its labels if it has any, and an account of how it was read.
#[derive(Clone, Debug)]
pub struct Network {
    pub(crate) loaded: Loaded,
    database: Option<Arc<Opened>>,
}

impl Network {
    /// Reads `graph`: the name of a data set, such as `cora`, a graph's file or folder, or a database. The name wins
    /// where both exist; `./cora` is always the file. [`Opened::of_input`] tells what is a database.
    ///
    /// ```
    /// let cora = nettention::Network::load("cora", &Default::default())?;
    /// assert_eq!(cora.graph().node_count(), 2708);
    /// # Ok::<(), nettention::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it cannot be read, is past a limit, or has several readings. The error names the options that would help.
    pub fn load(graph: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        Self::load_all(&[graph.as_ref().into()], options)
    }

    /// Like [`Self::load`], for several files or folders that make one graph.
    ///
    /// # Errors
    /// The same.
    pub fn load_all(graphs: &[PathBuf], options: &ReadOptions) -> Result<Self, Error> {
        if let [path] = graphs {
            if let Some(name) = data_set(path) {
                return Ok(nettention_datasets::load(name, options)?.into());
            }
            if path.extension().is_none() && path.parent() == Some(Path::new("")) && !path.exists() {
                return Err(Error::UnknownGraph {
                    name: path.into(),
                    known: nettention_datasets::NAMES.join(", "),
                });
            }
        }
        match Opened::of_input(graphs, options)? {
            Some(opened) => Self::from_database(opened, options),
            None => Ok(nettention_io::read_all(graphs, options)?.into()),
        }
    }

    /// The graph of a database that is open already, such as one of [`open_tables`](crate::open_tables).
    ///
    /// # Errors
    /// As [`Opened::graph`].
    pub fn from_database(mut opened: Opened, options: &ReadOptions) -> Result<Self, Error> {
        Ok(Self { loaded: opened.graph(options)?, database: Some(opened.into()) })
    }

    /// The database that it came from, without the rows from [`ReadOptions::at`] on.
    pub fn database(&self) -> Option<&Opened> {
        self.database.as_deref()
    }

    /// The kind of node that [`ReadOptions::entity`] stands for. A graph of that kind alone has no names of kinds.
    pub fn entity(&self) -> Option<&str> {
        self.loaded.entity.as_deref()
    }

    /// A graph that was built in memory, with the attributes that it has, and one label or none for each node.
    ///
    /// # Errors
    /// If the labels do not match the nodes.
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
        Self { loaded, database: None }
    }
}

/// The data set that `path` names. In another letter case, as papers spell them, a file of that name wins.
pub(crate) fn data_set(path: &Path) -> Option<&'static str> {
    let given = path.to_str()?;
    let names = |name: &&str| *name == given || (name.eq_ignore_ascii_case(given) && !path.exists());
    nettention_datasets::NAMES.iter().copied().find(names)
}
