//! The signals of a graph of plain undirected edges: its vectors' cosines, and paths of two and three edges.

mod finder;
mod paths;
mod signals;

pub use finder::PairFinder;
pub use signals::{ADAMIC_ADAR, COSINE, COUNT, OVER_NEIGHBOURS};

use crate::Ranking;
use crate::odds::Odds;
use crate::scorer::{Blend, Scorer};
use crate::settings::blends::{ALONE, INTERCEPT, PLAIN};

/// The ranking by the fixed blend.
pub fn unfitted() -> (Scorer, Odds) {
    (Scorer::new(COUNT, Blend(PLAIN.into(), INTERCEPT)), Odds::shifted(0.0))
}

/// A ranking by one signal; `None` for any other.
pub fn simple(ranking: Ranking) -> Option<Scorer> {
    let column = [(Ranking::AdamicAdar, ADAMIC_ADAR), (Ranking::Distance, COSINE)]
        .into_iter()
        .find(|of| of.0 == ranking)?
        .1;
    Some(Scorer::new(COUNT, Blend(vec![(column, ALONE)], INTERCEPT)))
}

/// Those that the learned ranking is checked against.
pub fn simple_rankings(has_vectors: bool) -> Vec<(Ranking, Scorer)> {
    let rankings = [Ranking::AdamicAdar].into_iter().chain(has_vectors.then_some(Ranking::Distance));
    rankings.filter_map(|ranking| Some((ranking, simple(ranking)?))).collect()
}
