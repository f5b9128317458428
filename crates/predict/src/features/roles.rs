//! What a node's place in the network is like, whoever its neighbours are.

use ndarray::{Array2, ArrayView2, s};

use super::surroundings::Surroundings;
use crate::Error;
use nettention_learn::matrix::side_by_side;

const DAMPING: f32 = 0.85;
const PAGE_RANK_ROUNDS: usize = 12;

/// Log degree in each relation, log strength, log PageRank and clustering; their means one and two edges away; and
/// their extremes among the neighbours. `counts` are those of [`super::Neighbours::counts`].
pub(super) fn roles(
    counts: ArrayView2<f32>,
    around: &dyn Surroundings,
    weighted: bool,
) -> Result<Array2<f32>, Error> {
    let (nodes, all) = (counts.nrows(), counts.ncols() - 3);
    let strengths = counts.slice(s![.., all + 1..all + 2]).mapv(|strength| strength.clamp(1e-30, 1e30));
    let mut parts = vec![counts.slice(s![.., ..=all]).mapv(f32::ln_1p)];
    parts.extend(weighted.then(|| strengths.mapv(f32::ln_1p)));
    parts.push(page_rank(around, all, &strengths)?.mapv(f32::ln));
    parts.push(counts.slice(s![.., all + 2..]).to_owned());
    let own = side_by_side(nodes, &parts);
    let near = around.mean(all, own.view())?;
    let (far, extremes) = (around.mean(all, near.view())?, around.extremes(own.view())?);
    Ok(side_by_side(nodes, &[own, near, far, extremes]))
}

/// With a mean near 1. The edges are symmetric, so what a node receives is its strength times the mean of what
/// its neighbours send along each unit of weight.
fn page_rank(around: &dyn Surroundings, all: usize, strengths: &Array2<f32>) -> Result<Array2<f32>, Error> {
    (0..PAGE_RANK_ROUNDS).try_fold(Array2::ones(strengths.dim()), |ranks, _| {
        let received = around.mean(all, (ranks / strengths).view())? * strengths;
        Ok(received.mapv(|sum| 1.0 - DAMPING + DAMPING * sum.min(1e8)))
    })
}
