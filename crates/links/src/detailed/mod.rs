//! The signals of a graph with direction, kinds, types, signs or times.
//!
//! A `snapshot` holds the rows that may be seen. `popularity`, `item_neighbours`, `reach`, `codes`, `complex` and
//! `spaces` say what those tell of a pair, and the `finder` gathers that into `signals` for each question's candidates.

pub mod codes;
mod complex;
mod finder;
mod item_neighbours;
mod popularity;
mod reach;
mod reasons;
mod signals;
mod snapshot;
mod spaces;

pub use complex::Complex;
pub use finder::TargetFinder;
pub use reach::{Path, Reached};
pub use signals::{COUNT, Signal};
pub use snapshot::Snapshot;
pub use spaces::{Codes, Product};

use crate::history::History;
use crate::odds::Odds;
use crate::scorer::{Blend, Scorer};
use crate::settings::blends::{DETAILED, INTERCEPT, TIE_BREAK};
use crate::{Ranking, Split};

const CODES: [usize; 3] = [Product::Profile.column(), Product::Likeness.column(), Product::Audience.column()];

/// The ranking by the fixed blend.
pub fn unfitted() -> (Scorer, Odds) {
    (Scorer::new(COUNT, Blend(DETAILED.into(), 0.0)), Odds::shifted(INTERCEPT))
}

/// A ranking by one signal, or by the sum of a few; `None` for any other.
pub fn simple(ranking: Ranking, split: Split) -> Option<Scorer> {
    let columns: &[usize] = match ranking {
        Ranking::Learned => return None,
        Ranking::Popular => &[Signal::Popular.column()],
        Ranking::RecentlyPopular if split == Split::OwnHistory => &[Signal::OwnRecent.column()],
        Ranking::RecentlyPopular => &[Signal::Recent.column()],
        Ranking::Repeats => &[Signal::Before.column(), Signal::BeforeDecayed.column()],
        Ranking::AdamicAdar => &[Path::Common.column()],
        Ranking::ItemNeighbours if split == Split::Random => &[Path::Together.column()],
        Ranking::ItemNeighbours => &[Path::RecentTogether.column()],
        Ranking::Svd if split == Split::Random => &[Product::Svd.column()],
        Ranking::Svd => &[Product::RecentSvd.column()],
        Ranking::Complex => &[Product::Complex.column()],
        Ranking::Distance => &CODES,
    };
    let blend = Blend(columns.iter().map(|&column| (column, 1.0)).collect(), 0.0);
    let small = DETAILED.map(|(column, weight)| (column, TIE_BREAK * weight));
    Some(Scorer { tie_break: Blend(small.into(), 0.0), ..Scorer::new(COUNT, blend) })
}

/// Those that suit this kind of graph, which the learned ranking is checked against.
pub fn simple_rankings(history: &History, again: bool, has_codes: bool) -> Vec<(Ranking, Scorer)> {
    let rankings = [
        (Ranking::Popular, true),
        (Ranking::RecentlyPopular, history.split != Split::Random),
        (Ranking::Repeats, again),
        (Ranking::AdamicAdar, !history.one_way),
        (Ranking::ItemNeighbours, true),
        (Ranking::Svd, true),
        (Ranking::Complex, history.graph.edge_types().len() > 1),
        (Ranking::Distance, has_codes),
    ];
    let suited = rankings.into_iter().filter(|&(_, suits)| suits);
    suited.filter_map(|(ranking, _)| Some((ranking, simple(ranking, history.split)?))).collect()
}
