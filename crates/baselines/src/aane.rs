//! AANE (Huang, Li and Hu, 2017): `min |S - H H'|² + λ Σ w |h_i - h_j|` over the edges, by ADMM with a copy `Z` of `H`.
//!
//! The cosine matrix `S = X X'` is never formed, and one eigendecomposition solves the systems of all nodes.

use ndarray::{Array2, s};
use nettention_graph::{Graph, Sparse};
use nettention_method::{require_memory, settings};
use nettention_projection::{principal_axes, weighted};
use nettention_tensor::kernel::{for_each_row, product, sparse_product};

use crate::inputs::{adjacency, left_vectors, require_attributes, require_edges};
use crate::{Error, Run, Transductive};

/// Nodes that are nearer than this pull as if they were this far apart.
const NEAREST: f32 = 1e-3;

settings! {
    /// Attribute similarity, factorised and smoothed along edges.
    pub struct Aane {
        /// The weight of the edges.
        lambda: f64 = 2.0, 0.0..=1e3;
        /// ADMM's penalty.
        rho: f64 = 5.0, 1e-2..=1e3;
        /// Rounds of ADMM.
        iterations: usize = 10, 0..=10_000;
    }
}

struct Problem {
    attributes: Sparse,
    transposed: Sparse,
    adjacency: Sparse,
    lambda: f32,
    rho: f32,
}

impl Problem {
    /// The next value of one copy, given the `other` and the point `target` that the penalty draws it to.
    fn update(
        &self,
        own: &Array2<f32>,
        other: &Array2<f32>,
        target: Array2<f32>,
    ) -> Result<Array2<f32>, Error> {
        let mut pulls = self.adjacency.clone();
        for (mut pulls, own) in pulls.outer_iterator_mut().zip(own.rows()) {
            for (neighbour, pull) in pulls.iter_mut() {
                let gap = &own - &other.row(neighbour);
                *pull *= self.lambda / gap.dot(&gap).sqrt().max(NEAREST);
            }
        }
        let similar = sparse_product(&self.attributes, sparse_product(&self.transposed, other.view()).view());
        let sums = 2.0 * similar + sparse_product(&pulls, other.view()) + self.rho * target;
        // Node i solves h (2 Z'Z + (ρ + its pulls) I) = its sums.
        let gram = principal_axes(other.view())?;
        let mut rotated = product(sums.view(), gram.vectors.view());
        for_each_row(&mut rotated, |node, row| {
            let shift = self.rho + pulls.outer_view(node).expect("one row a node").data().iter().sum::<f32>();
            row.iter_mut().zip(&gram.values).for_each(|(sum, value)| *sum /= 2.0 * value + shift);
        });
        Ok(product(rotated.view(), gram.vectors.t()))
    }
}

impl Transductive for Aane {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        require_edges("aane", graph)?;
        require_attributes("aane", graph)?;
        let (nodes, columns) = graph.attributes().matrix().shape();
        require_memory("aane", &[(8 * nodes + 3 * columns, run.dim)])?;
        run.stage("factorising", self.iterations)?;
        let attributes = weighted(graph.attributes());
        let mut h = left_vectors(&attributes, run.dim, run.seed)?;
        let (transposed, adjacency) = (attributes.transpose_view().to_csr(), adjacency(graph));
        let problem =
            Problem { attributes, transposed, adjacency, lambda: self.lambda as f32, rho: self.rho as f32 };
        let (mut z, mut dual) = (h.clone(), Array2::<f32>::zeros(h.dim()));
        for iteration in 0..self.iterations {
            if iteration > 0 {
                z = problem.update(&z, &h, &h + &dual)?;
                dual = dual + &h - &z;
            }
            h = problem.update(&h, &z, &z - &dual)?;
            run.step(iteration + 1)?;
        }
        let mut vectors = Array2::zeros((nodes, run.dim));
        vectors.slice_mut(s![.., ..h.ncols()]).assign(&h);
        Ok(vectors)
    }
}

#[cfg(test)]
mod tests {
    use nettention_graph::generate::Planted;

    use super::*;

    #[test]
    fn the_objective_falls() {
        let graph = Planted::default().generate(0).0;
        let rows = weighted(graph.attributes()).to_dense();
        let objective = |iterations| {
            let method = Aane { iterations, ..Aane::default() };
            let h = method.embed(&graph, &Run::new(8, 0)).unwrap();
            let gap = |(a, b): (u32, u32)| (&h.row(a as usize) - &h.row(b as usize)).pow2().sum().sqrt();
            let error = (rows.dot(&rows.t()) - h.dot(&h.t())).pow2().sum();
            error + 2.0 * method.lambda as f32 * graph.edges().map(gap).sum::<f32>()
        };
        let values = [0, 2, 10].map(objective);
        assert!(values[0] > values[1] && values[1] > values[2], "{values:?}");
    }
}
