//! For each target, the others that its sources also have: item-to-item similarity, kept sparse.

use super::snapshot::Snapshot;
use crate::lists::{Lists, Tally};

/// Pairs of one source's targets that are looked at, for all sources together.
const PAIRS: usize = 60_000_000;
/// However large the graph, a target meets this many on either side of it in a source's list.
const LEAST_REACH: usize = 8;
/// The newest sources of a target that are followed.
const SOURCES: usize = 2000;
/// Targets this far apart in a source's history count half as near.
const NEAR: f32 = 8.0;
/// Counted as further sources of every target, so that one shared source is weak evidence.
const SHRINKAGE: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub struct Companion {
    pub node: u32,
    /// A cosine of the two targets' sources, in which a source with many targets counts less.
    pub together: f32,
    /// The same for sources that took this one at about the same time, above all soon after; 0 without times.
    pub near: f32,
}

/// About `count` companions for each target.
pub fn companions(snapshot: &Snapshot, count: usize) -> Lists<Companion> {
    let reach =
        (PAIRS / (2 * snapshot.out.total()).max(1)).clamp(LEAST_REACH, snapshot.nodes().max(LEAST_REACH));
    // A source's list starts with its newest edge.
    let nearness = |at: usize| {
        let side = if !snapshot.timed {
            0.0
        } else if at < reach {
            1.0
        } else {
            0.5
        };
        side / (1.0 + (at.abs_diff(reach) as f32 / NEAR).powi(2))
    };
    let nearness: Vec<f32> = (0..=2 * reach).map(nearness).collect();
    let rarity = |node| (snapshot.into.of(node).len() as f32 + SHRINKAGE).sqrt().recip();
    let rarities: Vec<f32> = (0..snapshot.nodes() as u32).map(rarity).collect();

    let fill = |shared: &mut Tally<(f32, f32)>, target: u32, list: &mut Vec<Companion>| {
        shared.clear();
        let sources = snapshot.into.first(target, SOURCES);
        for source in sources {
            let (steps, place) = (snapshot.out.of(source.node), source.place as usize);
            let weight = source.strength / (steps.len() as f32).sqrt();
            let first = place.saturating_sub(reach);
            for (step, near) in steps[first..].iter().zip(&nearness[first + reach - place..]) {
                let sums = shared.entry(step.node);
                *sums = (sums.0 + weight * step.strength, sums.1 + near);
            }
        }
        *shared.entry(target) = (0.0, 0.0);
        let own =
            rarities[target as usize] * snapshot.into.of(target).len() as f32 / sources.len().max(1) as f32;
        let companion = |node: u32, &(together, near): &(f32, f32)| {
            let scale = own * rarities[node as usize];
            Companion { node, together: scale * together, near: scale * near }
        };
        let each = if snapshot.timed { 2 * count / 3 } else { count };
        let mut nodes: Vec<u32> = shared.largest(each, |node, sums| companion(node, sums).together).collect();
        nodes.extend(shared.largest(each, |node, sums| companion(node, sums).near));
        nodes.sort_unstable();
        nodes.dedup();
        list.extend(nodes.into_iter().filter_map(|node| Some(companion(node, shared.get(node)?))));
    };
    Lists::built(snapshot.nodes(), || Tally::new(snapshot.nodes()), fill)
}
