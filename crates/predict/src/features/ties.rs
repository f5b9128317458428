//! The ways in which nodes are neighbours: one for each direction, type and sign, and last all edges together.

use nettention_graph::{Direction, Graph, Relation};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::tuned::MOST_RELATIONS;

/// The commonest types and signs, by name, so that another graph's are found again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ties {
    directed: bool,
    /// Each type's name, and whether these are its negative edges. None in a plain graph.
    kinds: Vec<(Option<String>, bool)>,
    /// Whether the graph has others.
    partial: bool,
    /// Whether its edges had types, be it only one.
    #[serde(default)]
    has_types: bool,
}

impl Ties {
    pub fn of(graph: &Graph) -> Self {
        let relations = graph.relations();
        let is_plain = relations.len() <= 1 && !graph.is_signed();
        let name = |relation: &Relation| relation.types.iter().flatten().next().cloned();
        let kinds = (relations.iter().take(if is_plain { 0 } else { MOST_RELATIONS }))
            .filter(|relation| relation.direction != Direction::In)
            .map(|relation| (name(relation), relation.negative));
        Self {
            directed: graph.is_directed(),
            kinds: kinds.collect(),
            partial: relations.len() > MOST_RELATIONS,
            has_types: !graph.edge_types().is_empty(),
        }
    }

    /// Refuses a graph that differs in having direction or types.
    pub fn check(&self, graph: &Graph) -> Result<(), Error> {
        let is_typed = self.kinds.iter().any(|kind| kind.0.is_some());
        let learned_from = match (self.directed, graph.is_directed()) {
            _ if graph.edge_count() == 0 => return Ok(()),
            (true, false) => "a directed graph, and this one is undirected",
            (false, true) => "an undirected graph, and this one is directed",
            _ if is_typed && graph.edge_types().is_empty() => "edges with types, and these have none",
            _ if !is_typed && !self.has_types && graph.edge_types().len() > 1 => {
                "edges without types, and these have some"
            }
            _ => return Ok(()),
        };
        Err(Error::Unlike(learned_from.into()))
    }

    /// The relations before [`Self::all`].
    pub fn relations(&self) -> impl Iterator<Item = Relation> {
        self.kinds.iter().flat_map(|(name, negative)| {
            Direction::all(self.directed).iter().map(|&way| Relation::new(name.as_deref(), *negative, way))
        })
    }

    /// The position of the last relation, which has all the edges without direction.
    pub fn all(&self) -> usize {
        self.relations().count()
    }

    /// How many relations it takes to hold every edge.
    pub fn distinct(&self) -> usize {
        if self.partial { self.all() + 1 } else { self.all().max(1) }
    }

    /// The relation that follows the same edges backwards.
    pub fn reverse(&self, at: usize) -> usize {
        if self.directed && at < self.all() { at ^ 1 } else { at }
    }
}
