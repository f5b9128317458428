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
use reach::Path;
pub use reach::Reached;
pub use signals::{COUNT, Signal};
pub use snapshot::Snapshot;
pub use spaces::{Codes, Product};

use crate::history::History;
use crate::odds::Odds;
use crate::scorer::{Blend, Scorer};
use crate::{Ranking, Split};

const CODES: [usize; 3] = [Product::Profile.column(), Product::Likeness.column(), Product::Audience.column()];
/// The weight of the fixed blend in a simple ranking.
const TIE_BREAK: f32 = 1e-4;

/// The fixed blend. The learned ranking starts from it, and it stands in where there is too little to learn from.
pub fn unfitted() -> (Scorer, Odds) {
    let signals = [
        (Signal::Popular, 0.4),
        (Signal::Recent, 0.4),
        (Signal::Before, 1.0),
        (Signal::Back, 1.0),
        (Signal::BeforeDecayed, 0.5),
        (Signal::Foes, -2.0),
        (Signal::Strength, 1.0),
    ];
    let paths = [(Path::Common, 1.0), (Path::Together, 1.0), (Path::Peers, 1.0), (Path::Hostile, -1.0)];
    let mut terms = Vec::from(signals.map(|(signal, weight)| (signal.column(), weight)));
    terms.extend(paths.map(|(path, weight)| (path.column(), weight)));
    terms.extend(CODES.into_iter().chain([Product::Complex.column()]).map(|column| (column, 1.0)));
    (Scorer::new(COUNT, Blend(terms, 0.0)), Odds::shifted(-5.0))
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
    let small = unfitted().0.blend.0.into_iter().map(|(column, weight)| (column, TIE_BREAK * weight));
    Some(Scorer { tie_break: Blend(small.collect(), 0.0), ..Scorer::new(COUNT, blend) })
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
