//! How alike two nodes' attributes are.

use nettention_graph::{FieldKind, Graph, Sparse};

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
}

impl Cosines {
    pub fn new(graph: &Graph) -> Self {
        let weights = Vec::from_iter(rarities(graph).into_iter().map(|rarity| f64::from(rarity).powi(2)));
        let square = |(column, &value): (usize, &f32)| weights[column] * f64::from(value).powi(2);
        let squares =
            graph.attributes().matrix().outer_iterator().map(|row| row.iter().map(square).sum::<f64>());
        let scales = squares.map(|sum| if sum > 0.0 { sum.sqrt().recip() } else { 0.0 }).collect();
        Self { weights, scales }
    }

    /// Those of `source` with each of `targets`. `dense` is scratch space: a zero for each column, before and after.
    pub fn of(&self, matrix: &Sparse, source: u32, targets: &[u32], dense: &mut [f64]) -> Vec<f32> {
        let row = |node: u32| matrix.outer_view(node as usize).expect("each node has a row");
        let scale = self.scales[source as usize];
        row(source).iter().for_each(|(at, &value)| dense[at] = scale * self.weights[at] * f64::from(value));
        let cosine = |&target: &u32| {
            let product: f64 = row(target).iter().map(|(at, &value)| dense[at] * f64::from(value)).sum();
            (product * self.scales[target as usize]) as f32
        };
        let cosines = targets.iter().map(cosine).collect();
        row(source).iter().for_each(|(at, _)| dense[at] = 0.0);
        cosines
    }
}
