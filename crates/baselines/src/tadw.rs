//! TADW (Yang et al., 2015): `min |M - W (T H)'|² + λ/2 (|W|² + |H|²)`, where `M = (A + A²) / 2` for the transition
//! matrix `A`, and `T` holds the leading left singular vectors of the attributes.
//!
//! Since `T` is orthonormal, the minimum is the SVD of `M T` with its values lowered by `λ/2`. So nothing is iterated,
//! and `M` is never formed.

use ndarray::{Array2, s};
use nettention_graph::Graph;
use nettention_method::{require_memory, settings};
use nettention_projection::{principal_axes, weighted};
use nettention_tensor::kernel::{normalise_rows, product, sparse_product};

use crate::inputs::{left_vectors, require_attributes, require_edges, transitions};
use crate::{Error, Run, Transductive};

settings! {
    /// DeepWalk's matrix, factorised through the attributes.
    pub struct Tadw {
        /// The penalty on both factors.
        lambda: f64 = 0.2, 0.0..=100.0;
        /// The columns of `T`; at least half of `dim` are used.
        text_rank: usize = 200, 1..=4096;
    }
}

impl Tadw {
    /// `W` and `H` of up to `rank` columns, from `M T`.
    fn factors(&self, spread: &Array2<f32>, rank: usize) -> Result<[Array2<f32>; 2], Error> {
        let squared = principal_axes(spread.view())?;
        let floor = (self.lambda as f32 / 2.0).max(1e-3);
        let rank = squared.values.iter().take(rank).take_while(|square| square.sqrt() > floor).count();
        let values = squared.values.slice(s![..rank]).mapv(f32::sqrt);
        let h = &squared.vectors.slice(s![.., ..rank])
            * &values.mapv(|value| (value - self.lambda as f32 / 2.0).sqrt());
        Ok([product(spread.view(), (&h / &values).view()), h])
    }
}

impl Transductive for Tadw {
    fn learn(&self, graph: &Graph, run: &Run) -> Result<Array2<f32>, Error> {
        require_edges("tadw", graph)?;
        require_attributes("tadw", graph)?;
        let ((nodes, columns), half) = (graph.attributes().matrix().shape(), run.dim.div_ceil(2));
        let rank = self.text_rank.max(half);
        require_memory("tadw", &[(4 * (nodes + columns), rank.min(columns)), (2 * nodes, run.dim)])?;
        run.stage("factorising", 2)?;
        let text = left_vectors(&weighted(graph.attributes()), rank, run.seed)?;
        run.step(1)?;
        let step = transitions(graph);
        let once = sparse_product(&step, text.view());
        let [w, h] = self.factors(&((sparse_product(&step, once.view()) + once) / 2.0), half)?;
        let mut vectors = Array2::zeros((nodes, run.dim));
        for (left, mut part) in [(0, w), (half, product(text.view(), h.view()))] {
            normalise_rows(&mut part);
            let width = part.ncols().min(run.dim - left);
            vectors.slice_mut(s![.., left..left + width]).assign(&part.slice(s![.., ..width]));
        }
        run.step(2)?;
        Ok(vectors)
    }
}

#[cfg(test)]
mod tests {
    use nettention_tensor::check::random;

    use super::*;

    #[test]
    fn the_objective_is_flat_at_the_factors() {
        let (method, spread) = (Tadw::default(), random(30, 8, 0).mapv(|x| x as f32));
        let [w, h] = method.factors(&spread, 3).unwrap();
        assert_eq!(w.ncols(), 3);
        let error = w.dot(&h.t()) - spread;
        for half_gradient in [error.dot(&h) + 0.1 * &w, error.t().dot(&w) + 0.1 * &h] {
            assert!(half_gradient.iter().all(|slope| slope.abs() < 1e-4), "{half_gradient}");
        }
    }
}
