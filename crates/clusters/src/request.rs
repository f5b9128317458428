//! What the caller wants, and what it knows of the nodes.

use nettention_database::Database;
use nettention_encoding::Encoding;
use nettention_graph::Graph;

use crate::members::Members;
use crate::{Error, History};

/// The most clusters that may be asked for.
pub const MOST_CLUSTERS: usize = 1000;

/// How to cluster, and with what to describe the clusters. `categories` and `node_name` only describe.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The number of clusters, beside that of the nodes of which nothing is known; by default it is chosen.
    pub count: Option<usize>,
    /// The same seed gives the same clusters.
    pub seed: u64,
    /// The kind of node to cluster; by default the [`acting_kind`](crate::acting_kind).
    pub entity: Option<&'a str>,
    /// The tables that the graph was made of. A kind that is named after one has the history of its rows.
    pub database: Option<&'a Database>,
    /// What the nodes have done otherwise; by default [`History::of_graph`].
    pub history: Option<&'a History>,
    /// How the graph's attributes were made. Without it they describe nothing, and count only through the vectors.
    pub encoding: Option<&'a Encoding>,
    /// A column that is no attribute, such as a label.
    pub categories: Option<Categories<'a>>,
    /// What to call a node in the name of a cluster; by default its id.
    pub node_name: Option<&'a dyn Fn(u32) -> String>,
}

impl<'a> Request<'a> {
    /// Refuses what [`find`](crate::find) would refuse whatever the vectors, so that none are trained in vain.
    ///
    /// # Errors
    /// If there is no such kind, if the count is out of range, or if the categories do not match the nodes.
    pub fn check(&self, graph: &'a Graph) -> Result<(), Error> {
        self.members(graph).map(drop)
    }

    pub(crate) fn members(&self, graph: &'a Graph) -> Result<Members<'a>, Error> {
        let members = Members::of(graph, self.entity, self.database)?;
        let (nodes, most) =
            (graph.node_count(), (members.nodes.len() + members.lone.len()).min(MOST_CLUSTERS));
        if let Some(count) = self.count.filter(|count| !(1..=most).contains(count)) {
            return Err(Error::Count { count, most });
        }
        match self.categories.filter(|categories| categories.of_nodes.len() != nodes) {
            Some(Categories { column, of_nodes, .. }) => {
                Err(Error::Categories { column: column.into(), cells: of_nodes.len(), nodes })
            }
            None => Ok(members),
        }
    }
}

/// One category, or none, for each node.
#[derive(Clone, Copy, Debug)]
pub struct Categories<'a> {
    pub(crate) column: &'a str,
    pub(crate) names: &'a [String],
    pub(crate) of_nodes: &'a [Option<u32>],
}

impl<'a> Categories<'a> {
    /// `of_nodes` holds positions in `names`. Any other counts as none.
    pub fn new(column: &'a str, names: &'a [String], of_nodes: &'a [Option<u32>]) -> Self {
        Self { column, names, of_nodes }
    }
}
