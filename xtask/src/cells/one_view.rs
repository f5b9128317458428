//! Graphs in which a fifth of the nodes have only their attributes, or only their edges.

use anyhow::Result;
use nettention_graph::{Attributes, Graph, Pair, Sparse};
use nettention_random::stream;
use rand::seq::SliceRandom;

use super::cell::Missing;

/// The share of the other nodes that the classifier learns from.
const TRAINING_SHARE: f64 = 0.3;

pub struct OneView {
    pub graph: Graph,
    /// The nodes that lost a view.
    pub stripped: Vec<usize>,
    /// The nodes that kept both, in random order.
    pub others: Vec<usize>,
}

impl OneView {
    pub fn draw(whole: &Graph, missing: Missing, seed: u64) -> Result<Self> {
        let mut stripped: Vec<usize> = (0..whole.node_count()).collect();
        stripped.shuffle(&mut stream(seed, "nodes with one view", 0));
        let others = stripped.split_off(whole.node_count() / 5);
        let mut is_stripped = vec![false; whole.node_count()];
        stripped.iter().for_each(|&node| is_stripped[node] = true);
        let graph = match missing {
            Missing::Attributes => {
                whole.clone().with_attributes(blanked(whole.attributes(), &is_stripped)?)?
            }
            Missing::Edges | Missing::EdgesOfNewNodes => {
                let touches = |&(a, b): &Pair| is_stripped[a as usize] || is_stripped[b as usize];
                whole.without_edges(&Vec::from_iter(whole.edges().filter(touches)))
            }
        };
        Ok(Self { graph, stripped, others })
    }

    pub fn training_nodes(&self) -> &[usize] {
        &self.others[..(TRAINING_SHARE * self.others.len() as f64) as usize]
    }

    /// The graph before the stripped nodes came.
    pub fn without_stripped(&self) -> Result<Graph> {
        let mut nodes: Vec<u32> = self.others.iter().map(|&node| node as u32).collect();
        nodes.sort_unstable();
        Ok(self.graph.subgraph(&nodes)?)
    }
}

fn blanked(attributes: &Attributes, is_blank: &[bool]) -> Result<Attributes> {
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for (row, &is_blank) in attributes.matrix().outer_iterator().zip(is_blank) {
        if !is_blank {
            columns.extend(row.indices());
            values.extend(row.data());
        }
        starts.push(columns.len());
    }
    let matrix = Sparse::new(attributes.matrix().shape(), starts, columns, values);
    Ok(Attributes::new(matrix, attributes.fields().to_vec())?)
}

#[cfg(test)]
mod tests {
    use nettention_graph::generate::Planted;

    use super::*;

    #[test]
    fn a_fifth_loses_one_view_and_the_rest_is_kept() {
        let whole = Planted::default().generate(0).0;
        let words = |graph: &Graph, node: usize| graph.attributes().matrix().outer_view(node).unwrap().nnz();
        let cut = OneView::draw(&whole, Missing::Edges, 0).unwrap();
        assert_eq!(
            (cut.stripped.len(), cut.graph.attributes()),
            (whole.node_count() / 5, whole.attributes())
        );
        assert!(cut.stripped.iter().all(|&node| cut.graph.degree(node as u32) == 0));
        assert!(cut.training_nodes().iter().all(|node| !cut.stripped.contains(node)));
        let others: Vec<u32> = cut.others.iter().map(|&node| node as u32).collect();
        assert_eq!(cut.graph.edge_count(), whole.subgraph(&others).unwrap().edge_count());

        let blank = OneView::draw(&whole, Missing::Attributes, 0).unwrap();
        assert!(blank.graph.edges().eq(whole.edges()));
        assert!(blank.stripped.iter().all(|&node| words(&blank.graph, node) == 0 && words(&whole, node) > 0));
        assert!(blank.others.iter().all(|&node| words(&blank.graph, node) == words(&whole, node)));
    }
}
