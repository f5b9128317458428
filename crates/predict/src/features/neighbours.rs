//! The ways in which nodes are neighbours: one for each direction, type and sign.

use nettention_graph::{Direction, Graph, Relation, Sparse};
use nettention_random::stream;
use nettention_tensor::SparseOperand;
use rand::RngCore;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Rarer relations count only among all the edges. It is even, so that no relation loses its reverse.
const MOST_RELATIONS: usize = 8;
/// How many of a node's neighbours stand for all, where all would cost too much.
pub(crate) const SAMPLED: usize = 16;

/// The commonest types and signs, by name, so that another graph's are found again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ties {
    directed: bool,
    /// Each type's name, and whether these are its negative edges. None in a plain graph.
    kinds: Vec<(Option<String>, bool)>,
    /// Whether the graph has others.
    partial: bool,
}

impl Ties {
    pub fn of(graph: &Graph) -> Self {
        let (relations, names) = (graph.relations(), graph.edge_types());
        let is_plain = relations.len() <= 1 && !graph.is_signed();
        let name = |relation: &Relation| relation.edge_type.map(|at| names[usize::from(at)].to_owned());
        let kinds = (relations.iter().take(if is_plain { 0 } else { MOST_RELATIONS }))
            .filter(|relation| relation.direction != Direction::In)
            .map(|relation| (name(relation), relation.negative));
        Self {
            directed: graph.is_directed(),
            kinds: kinds.collect(),
            partial: relations.len() > MOST_RELATIONS,
        }
    }

    /// `for_training` keeps the transposes that make derivatives quick.
    pub fn neighbours(&self, graph: &Graph, for_training: bool) -> Result<Neighbours, Error> {
        let (names, nodes) = (graph.edge_types(), graph.node_count());
        if self.directed && !graph.is_directed() && graph.edge_count() > 0 {
            return Err(Error::Unlike("a directed graph, and this one is undirected".into()));
        }
        if self.directed != graph.is_directed() && graph.edge_count() > 0 {
            return Err(Error::Unlike("an undirected graph, and this one is directed".into()));
        }
        if names.is_empty() && graph.edge_count() > 0 && self.kinds.iter().any(|kind| kind.0.is_some()) {
            return Err(Error::Unlike("edges with types, and these have none".into()));
        }
        let directions: &[_] =
            if self.directed { &[Direction::Out, Direction::In] } else { &[Direction::Both] };
        let matrix = |(name, negative): &(Option<String>, bool), direction| {
            let position = name.as_ref().map(|name| names.iter().position(|known| known == name));
            match position.map(|position| position.map(|position| position as u16)) {
                Some(None) => Sparse::zero((nodes, nodes)),
                found => graph.relation_matrix(Relation::new(found.flatten(), *negative, direction)),
            }
        };
        let matrices =
            self.kinds.iter().flat_map(|kind| directions.iter().map(move |&way| matrix(kind, way)));
        let operand = if for_training { SparseOperand::reused } else { SparseOperand::new };
        let means: Vec<_> =
            matrices.chain([graph.adjacency()]).map(|matrix| operand(row_means(matrix))).collect();
        let distinct = if self.partial { means.len() } else { (means.len() - 1).max(1) };
        Ok(Neighbours { means, distinct, directed: self.directed })
    }
}

/// Matrices that take the mean over each node's neighbours.
pub(crate) struct Neighbours {
    /// One for each relation, then one for all the edges without direction.
    pub means: Vec<SparseOperand>,
    /// How many of them it takes to hold every edge.
    distinct: usize,
    directed: bool,
}

impl Neighbours {
    pub fn relations(&self) -> &[SparseOperand] {
        &self.means[..self.distinct]
    }

    pub fn all(&self) -> &Sparse {
        self.means[self.means.len() - 1].matrix()
    }

    /// The position among the means of the one that follows the same edges backwards.
    pub fn reverse(&self, at: usize) -> usize {
        if self.directed && at + 1 < self.means.len() { at ^ 1 } else { at }
    }
}

fn row_means(mut matrix: Sparse) -> Sparse {
    for mut row in matrix.outer_iterator_mut() {
        let total = row.data().iter().map(|&weight| f64::from(weight)).sum::<f64>().max(f64::MIN_POSITIVE);
        row.map_inplace(|&weight| (f64::from(weight) / total) as f32);
    }
    matrix
}

/// `[nodes * SAMPLED]`: for each node some of its neighbours, repeated if it has fewer, or else itself. They are
/// chosen by their ids, so the order of a file's rows does not count.
pub(crate) fn sampled(graph: &Graph) -> Vec<u32> {
    let lots: Vec<u64> = graph.ids().iter().map(|id| stream(0, id, 0).next_u64()).collect();
    let mut chosen = vec![0; graph.node_count() * SAMPLED];
    chosen.par_chunks_mut(SAMPLED).enumerate().for_each(|(node, chosen)| {
        let mut others = graph.neighbours(node as u32).to_vec();
        if others.len() > SAMPLED {
            others.select_nth_unstable_by_key(SAMPLED, |&other| lots[other as usize]);
            others.truncate(SAMPLED);
        }
        others.sort_unstable_by_key(|&other| lots[other as usize]);
        chosen.fill(node as u32);
        chosen.iter_mut().zip(others.iter().cycle()).for_each(|(chosen, &other)| *chosen = other);
    });
    chosen
}
