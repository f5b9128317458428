//! How alike two nodes' attributes are.

use nettention_graph::{FieldKind, Graph, Sparse};

use crate::lists::evenly;
use crate::settings::Settings;

/// A weight for each column. Those of a raw matrix are not yet weighted: a rare one says more.
pub fn rarities(graph: &Graph) -> Vec<f32> {
    let matrix = graph.attributes().matrix();
    let mut holders = vec![0.0_f32; matrix.cols()];
    matrix.indices().iter().for_each(|&column| holders[column as usize] += 1.0);
    let fields = graph.attributes().fields().iter();
    let raw = fields.flat_map(|field| std::iter::repeat_n(field.kind == FieldKind::Block, field.width));
    let rarity = |(raw, holders): (bool, f32)| {
        if raw { (matrix.rows() as f32 / holders.max(1.0)).ln_1p() / 20.0 } else { 1.0 }
    };
    raw.zip(holders).map(rarity).collect()
}

/// Cosines of the weighted attributes. Vectors keep a node's topic, and lose the rare words that two nodes share.
pub struct Cosines {
    /// The squares of the [`rarities`].
    weights: Vec<f64>,
    /// One over each row's length, or 0.
    scales: Vec<f64>,
    /// The most neighbours of one end that the other is compared with.
    neighbours: usize,
}

impl Cosines {
    pub fn new(graph: &Graph, settings: &Settings) -> Self {
        let weights = Vec::from_iter(rarities(graph).into_iter().map(|rarity| f64::from(rarity).powi(2)));
        let square = |(column, &value): (usize, &f32)| weights[column] * f64::from(value).powi(2);
        let squares =
            graph.attributes().matrix().outer_iterator().map(|row| row.iter().map(square).sum::<f64>());
        let scales = squares.map(|sum| if sum > 0.0 { sum.sqrt().recip() } else { 0.0 }).collect();
        let (nodes, (most, values)) = (graph.node_count(), settings.compared_neighbours);
        let affordable = values.saturating_mul(nodes) / graph.attributes().matrix().nnz().max(1);
        Self { weights, scales, neighbours: affordable.min(most.of(nodes)).max(1) }
    }

    /// For each of `targets`: its cosine with `source`, the source's best cosine with a neighbour of the target, and
    /// the target's with a neighbour of the source. Near copies, such as two versions of a paper, share their links.
    pub fn around(&self, graph: &Graph, source: u32, targets: &[u32], dense: &mut [f64]) -> Vec<[f32; 3]> {
        let matrix = graph.attributes().matrix();
        let mut found = vec![[0.0_f32; 3]; targets.len()];
        if matrix.nnz() == 0 {
            return found;
        }
        let some = |node: u32| evenly(graph.neighbours(node), self.neighbours);
        self.with_row(matrix, source, dense, |cosine| {
            for (found, &target) in found.iter_mut().zip(targets) {
                found[0] = cosine(target);
                found[1] = some(target).filter(|&node| node != source).map(cosine).fold(0.0, f32::max);
            }
        });
        for neighbour in some(source) {
            self.with_row(matrix, neighbour, dense, |cosine| {
                for (found, &target) in found.iter_mut().zip(targets).filter(|(_, node)| **node != neighbour)
                {
                    found[2] = found[2].max(cosine(target));
                }
            });
        }
        found
    }

    /// Lets `work` take cosines with `node`. `dense` is scratch space: a zero for each column, before and after.
    fn with_row(
        &self,
        matrix: &Sparse,
        node: u32,
        dense: &mut [f64],
        work: impl FnOnce(&dyn Fn(u32) -> f32),
    ) {
        let row = |node: u32| matrix.outer_view(node as usize).expect("each node has a row");
        let scale = self.scales[node as usize];
        row(node).iter().for_each(|(at, &value)| dense[at] = scale * self.weights[at] * f64::from(value));
        work(&|other| {
            let product: f64 = row(other).iter().map(|(at, &value)| dense[at] * f64::from(value)).sum();
            (product * self.scales[other as usize]) as f32
        });
        row(node).iter().for_each(|(at, _)| dense[at] = 0.0);
    }
}

#[cfg(test)]
mod tests {
    use nettention_graph::{Attributes, GraphBuilder};

    use super::*;

    #[test]
    fn a_node_is_compared_with_the_other_end_and_its_neighbours_but_not_with_itself() {
        let mut builder = GraphBuilder::new();
        let [draft, paper, cited] = ["draft", "paper", "cited"].map(|name| builder.node(name));
        builder.edge(paper, cited, 1.0).unwrap();
        let words = Sparse::new((3, 2), vec![0, 1, 2, 3], vec![0, 0, 1], vec![1.0; 3]);
        let graph = builder.build().0.with_attributes(Attributes::from_matrix(words).unwrap()).unwrap();
        let cosines = Cosines::new(&graph, &Settings::FITTED);
        let around = |source, target| cosines.around(&graph, source, &[target], &mut [0.0; 2])[0];
        assert_eq!(around(draft, paper), [1.0, 0.0, 0.0]);
        assert_eq!((around(draft, cited), around(cited, draft)), ([0.0, 1.0, 0.0], [0.0, 0.0, 1.0]));
        assert_eq!(around(paper, cited), [0.0; 3]);
    }
}
