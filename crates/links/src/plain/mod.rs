//! The signals of a graph of plain undirected edges: its vectors' cosines, and paths of two and three edges.

mod finder;
mod paths;
mod signals;

pub use finder::PairFinder;
pub use signals::COUNT;
use signals::{ADAMIC_ADAR, COSINE, OVER_NEIGHBOURS};

use crate::Ranking;
use crate::odds::Odds;
use crate::scorer::{Blend, Scorer};

/// The fixed blend. The learned ranking starts from it, and it stands in where there is too little to learn from.
pub fn unfitted() -> (Scorer, Odds) {
    (Scorer::new(COUNT, Blend(vec![(COSINE, 3.0), (ADAMIC_ADAR, 2.0)], -5.0)), Odds::shifted(0.0))
}

/// The same for a network that learned without vectors. A pair that is as alike as neighbours are keeps its chance.
pub fn blend_with_ready_made() -> Blend {
    Blend(vec![(OVER_NEIGHBOURS[0], 1.5), (OVER_NEIGHBOURS[1], 1.5), (ADAMIC_ADAR, 2.0)], -5.0)
}

/// A ranking by one signal; `None` for any other.
pub fn simple(ranking: Ranking) -> Option<Scorer> {
    let column = [(Ranking::AdamicAdar, ADAMIC_ADAR), (Ranking::Distance, COSINE)]
        .into_iter()
        .find(|of| of.0 == ranking)?
        .1;
    Some(Scorer::new(COUNT, Blend(vec![(column, 3.0)], -5.0)))
}

/// Those that the learned ranking is checked against.
pub fn simple_rankings(has_vectors: bool) -> Vec<(Ranking, Scorer)> {
    let rankings = [Ranking::AdamicAdar].into_iter().chain(has_vectors.then_some(Ranking::Distance));
    rankings.filter_map(|ranking| Some((ranking, simple(ranking)?))).collect()
}
