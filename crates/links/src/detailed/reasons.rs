//! The fact that speaks most for a candidate.

use super::reach::{Path, Reached};
use super::signals::Signal;
use super::snapshot::Snapshot;
use super::spaces::Product;
use crate::check::Ranking;
use crate::link::{Link, Reason};
use crate::settings::reasons::{LIKENESS, PEERS, TELLING, TELLING_COMPLEX};

/// The signal of the ranking if that is a simple one; else an edge between the two, or the strongest path or likeness.
pub fn reason(snapshot: &Snapshot, ranking: Ranking, link: &Link, reached: &Reached, row: &[f32]) -> Reason {
    if let Some(step) = reached.before(snapshot, link.source) {
        return Reason::Before { times: step.repeats };
    }
    let popular = || {
        let sources = row[Signal::Popular].exp_m1().round() as u32;
        (sources > 0).then_some(Reason::Popular { sources })
    };
    let common = || Reason::common(snapshot.graph, link.source, link.target).filter(|_| !snapshot.one_way);
    let goes_with = || (reached.lead.1 > 0.0).then_some(Reason::GoesWith { node: reached.lead.0 });
    let pattern = || {
        (row[Signal::ComplexTotal] > 0.0 && row[Product::Complex] > TELLING_COMPLEX)
            .then_some(Reason::Pattern)
    };
    let strongest = |least: f32| {
        let together = row[Path::Together].max(row[Path::RecentTogether]).max(row[Path::Near]);
        let strengths = [
            (together, goes_with()),
            (PEERS * row[Path::Peers], Some(Reason::Peers)),
            (LIKENESS * row[Product::Profile], Some(Reason::LikeTargets)),
            (LIKENESS * row[Product::Likeness], Some(Reason::Alike)),
            (LIKENESS * row[Product::Audience], Some(Reason::LikeSources)),
        ];
        let telling =
            strengths.into_iter().filter(|(strength, reason)| *strength > least && reason.is_some());
        telling.max_by(|a, b| a.0.total_cmp(&b.0))?.1
    };
    let of_ranking = match ranking {
        Ranking::Popular | Ranking::RecentlyPopular => popular(),
        Ranking::AdamicAdar => common(),
        Ranking::ItemNeighbours => goes_with(),
        Ranking::Complex => pattern(),
        _ => None,
    };
    let back = reached.back(snapshot, link.source).map(|_| Reason::Back);
    let other =
        reached.other(snapshot, link.source).map(|step| Reason::OtherType { edge_type: step.edge_type });
    (of_ranking.or(back).or(other))
        .or_else(|| (row[Path::Common] > TELLING.0 && snapshot.types() == 1).then(common).flatten())
        .or_else(|| strongest(TELLING.0))
        .or_else(pattern)
        .or_else(popular)
        .or_else(common)
        .or_else(|| strongest(TELLING.1))
        .unwrap_or(Reason::Unrelated)
}
