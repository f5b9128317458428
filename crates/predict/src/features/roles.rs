//! What a node's place in the network is like, whoever its neighbours are.

use ndarray::{Array2, ArrayView2, s};
use nettention_learn::matrix::side_by_side;

use super::Recipe;
use crate::rounds::{Ask, Held, Turn, extremes};

impl Recipe {
    /// The number of columns of [`Self::roles`].
    pub(super) fn role_width(&self) -> usize {
        5 * (self.ties.all() + 3 + usize::from(self.weighted))
    }

    /// Log degree in each relation, log strength, log PageRank and clustering; their means one and two edges away;
    /// and their extremes among the neighbours. `counts` are those of [`super::Neighbours::counts`].
    pub fn roles(&self, counts: ArrayView2<f32>, round: usize, held: &mut Held) -> Turn {
        let (nodes, all, damping) = (counts.nrows(), self.ties.all(), self.constants.damping);
        let strengths = counts.slice(s![.., all + 1..all + 2]).mapv(|strength| strength.clamp(1e-30, 1e30));
        // The edges are symmetric, so what a node receives is its strength times the mean of what its neighbours send
        // along each unit of weight. The ranks have a mean near 1.
        let ranks = |received: Option<Array2<f32>>| match received {
            Some(means) => (means * &strengths).mapv(|sum| 1.0 - damping + damping * sum.min(1e8)),
            None => Array2::ones(strengths.dim()),
        };
        Turn::Continue(match round.checked_sub(self.constants.page_rank_rounds) {
            None => Ask::means(ranks(held.pop()) / &strengths, [all]),
            Some(0) => {
                let mut parts = vec![counts.slice(s![.., ..=all]).mapv(f32::ln_1p)];
                parts.extend(self.weighted.then(|| strengths.mapv(f32::ln_1p)));
                parts.extend([ranks(held.pop()).mapv(f32::ln), counts.slice(s![.., all + 2..]).to_owned()]);
                held.push(side_by_side(nodes, &parts));
                Ask::means(held[0].clone(), [all])
            }
            Some(1) => Ask::means(held[1].clone(), [all]),
            Some(2) => Ask::extremes(held[0].view()),
            Some(_) => {
                extremes(&mut held[3]);
                return Turn::Break(side_by_side(nodes, held));
            }
        })
    }
}
