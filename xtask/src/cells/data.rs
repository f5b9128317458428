//! The graphs that cells run on.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use nettention_graph::{Attributes, Graph, GraphBuilder, Sparse, generate};
use nettention_io::{Loaded, ReadOptions};
use nettention_random::stream;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const CROSSED_NODES: usize = 3000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Data {
    /// One of the paper's data sets.
    Named(String),
    /// A graph given by path, under this name.
    File(String),
    /// One of the real tasks, which only the command line reads.
    Task(String),
    /// A generated table whose edges follow a cross of two columns.
    Crossed,
    /// Another graph, with one side missing or replaced by noise.
    Changed(Box<Data>, Change),
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    NoAttributes,
    /// Every node keeps its number of words, drawn anew from all columns alike.
    NoiseAttributes,
    NoEdges,
    /// As many edges, between random nodes.
    NoiseEdges,
}

impl Data {
    pub fn named(name: &str) -> Self {
        Self::Named(name.into())
    }

    pub fn changed(self, change: Change) -> Self {
        Self::Changed(Box::new(self), change)
    }

    /// The name of the file behind it, if it is not one of the paper's data sets or generated.
    pub fn file(&self) -> Option<&str> {
        match self {
            Self::File(name) => Some(name),
            Self::Changed(data, _) => data.file(),
            Self::Named(_) | Self::Task(_) | Self::Crossed => None,
        }
    }

    /// The seed that its graph depends on.
    pub(super) fn seed_for(&self, seed: u64) -> u64 {
        if matches!(self, Self::Named(_) | Self::File(_)) { 0 } else { seed }
    }
}

impl fmt::Display for Data {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) | Self::File(name) | Self::Task(name) => out.write_str(name),
            Self::Crossed => out.write_str("crossed"),
            Self::Changed(data, Change::NoAttributes) => write!(out, "{data} without attributes"),
            Self::Changed(data, Change::NoiseAttributes) => write!(out, "{data} with noise for attributes"),
            Self::Changed(data, Change::NoEdges) => write!(out, "{data} without edges"),
            Self::Changed(data, Change::NoiseEdges) => write!(out, "{data} with noise for edges"),
        }
    }
}

/// A graph, and the labels that only scoring sees.
pub struct LabelledGraph {
    pub graph: Graph,
    pub labels: Vec<Option<usize>>,
}

impl From<Loaded> for LabelledGraph {
    fn from(loaded: Loaded) -> Self {
        let classes =
            loaded.labels.map_or_else(|| vec![None; loaded.graph.node_count()], |labels| labels.classes);
        Self {
            labels: classes.into_iter().map(|class| class.map(|class| class as usize)).collect(),
            graph: loaded.graph,
        }
    }
}

impl LabelledGraph {
    /// A cell is stale if the readers come to read something else.
    pub(super) fn fingerprint(&self) -> String {
        let attributes = self.graph.attributes();
        let cells = attributes.matrix().iter().map(|(value, (row, column))| (row, column, *value));
        let entries = self.graph.weighted_edges().chain(cells);
        let bytes: Vec<u8> =
            entries.flat_map(|(a, b, value)| [a, b, value.to_bits()]).flat_map(u32::to_le_bytes).collect();
        let fields: Vec<_> = attributes.fields().iter().map(|field| (field.kind, field.width)).collect();
        digest([bytes, format!("{fields:?}{:?}", self.labels).into_bytes()])
    }
}

pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let hash = parts.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    hash[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Where graphs are found.
#[derive(Default)]
pub struct Sources {
    /// The folder of the data sets that are not bundled.
    pub folder: Option<PathBuf>,
    /// The graph behind [`Data::File`].
    pub file: Option<(PathBuf, ReadOptions)>,
}

impl Sources {
    pub fn load(&self, data: &Data, seed: u64) -> Result<LabelledGraph> {
        Ok(match data {
            Data::Named(name) => {
                let mut options = ReadOptions::default();
                options.data_dir.clone_from(&self.folder);
                nettention_datasets::load(name, &options)?.into()
            }
            Data::File(name) => {
                let (path, options) = self.file.as_ref().with_context(|| format!("no path for {name}"))?;
                let loaded = nettention_io::read(path, options)?;
                loaded.labels.as_ref().context("the graph has no labels; name their column with --label")?;
                loaded.into()
            }
            Data::Task(name) => bail!("`cargo xtask tasks` runs {name}"),
            Data::Crossed => {
                let (graph, communities) = generate::crossed(CROSSED_NODES, seed);
                LabelledGraph { graph, labels: communities.into_iter().map(Some).collect() }
            }
            Data::Changed(data, change) => {
                let whole = self.load(data, seed)?;
                LabelledGraph { graph: change.apply(whole.graph, seed)?, labels: whole.labels }
            }
        })
    }
}

impl Change {
    fn apply(self, graph: Graph, seed: u64) -> Result<Graph> {
        let attributes = match self {
            Self::NoAttributes => Attributes::none(graph.node_count()),
            Self::NoiseAttributes => noise_like(graph.attributes(), seed)?,
            Self::NoEdges | Self::NoiseEdges => graph.attributes().clone(),
        };
        let edges = match self {
            Self::NoAttributes | Self::NoiseAttributes => graph.edges().collect(),
            Self::NoEdges => Vec::new(),
            Self::NoiseEdges => graph.non_edges(graph.edge_count(), seed)?,
        };
        let mut builder = GraphBuilder::with_ids(graph.ids().clone());
        edges.into_iter().try_for_each(|(a, b)| builder.edge(a, b, 1.0))?;
        Ok(builder.build().0.with_attributes(attributes)?)
    }
}

fn noise_like(attributes: &Attributes, seed: u64) -> Result<Attributes> {
    let (matrix, mut rng) = (attributes.matrix(), stream(seed, "noise attributes", 0));
    let mut columns = Vec::with_capacity(matrix.nnz());
    for row in matrix.outer_iterator() {
        let mut drawn = rand::seq::index::sample(&mut rng, matrix.cols(), row.nnz()).into_vec();
        drawn.sort_unstable();
        columns.extend(drawn.into_iter().map(|column| column as u32));
    }
    let noise = Sparse::new(matrix.shape(), matrix.proper_indptr().to_vec(), columns, matrix.data().to_vec());
    Ok(Attributes::new(noise, attributes.fields().to_vec())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_replaces_one_side_and_keeps_its_size() {
        let graph = generate::Planted::default().generate(0).0;
        let rewired = Change::NoiseEdges.apply(graph.clone(), 0).unwrap();
        assert_eq!((rewired.edge_count(), rewired.attributes()), (graph.edge_count(), graph.attributes()));
        assert!(rewired.edges().all(|(a, b)| !graph.has_edge(a, b)));
        let reworded = Change::NoiseAttributes.apply(graph.clone(), 0).unwrap();
        assert!(reworded.edges().eq(graph.edges()));
        assert_eq!(reworded.attributes().matrix().nnz(), graph.attributes().matrix().nnz());
        assert_ne!(reworded.attributes(), graph.attributes());
    }
}
