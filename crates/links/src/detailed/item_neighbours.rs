//! For each target, the others that its sources also have: item-to-item similarity, kept sparse.

use super::snapshot::Snapshot;
use crate::lists::{Lists, Tally};

#[derive(Clone, Copy, Default)]
pub struct ItemNeighbour {
    pub node: u32,
    /// A cosine of the two targets' sources, in which a source with many targets counts less.
    pub together: f32,
    /// The same for sources that took this one at about the same time, above all soon after; 0 without times.
    pub near: f32,
}

/// About `count` item neighbours for each target.
pub fn item_neighbours(snapshot: &Snapshot, count: usize) -> Lists<ItemNeighbour> {
    let (settings, (pairs, least)) = (&snapshot.settings, snapshot.settings.target_pairs);
    let reach = (pairs / (2 * snapshot.out.total()).max(1)).clamp(least, snapshot.nodes().max(least));
    // A source's list starts with its newest edge.
    let nearness = |at: usize| {
        let side = if !snapshot.timed {
            0.0
        } else if at < reach {
            1.0
        } else {
            0.5
        };
        side / (1.0 + (at.abs_diff(reach) as f32 / settings.near).powi(2))
    };
    let nearness: Vec<f32> = (0..=2 * reach).map(nearness).collect();
    let rarity = |node| (snapshot.into.of(node).len() as f32 + settings.shrinkage).sqrt().recip();
    let rarities: Vec<f32> = (0..snapshot.nodes() as u32).map(rarity).collect();

    let fill = |shared: &mut Tally<(f32, f32)>, target: u32, list: &mut Vec<ItemNeighbour>| {
        shared.clear();
        let sources = snapshot.into.first(target, settings.newest.0);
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
        let neighbour = |node: u32, &(together, near): &(f32, f32)| {
            let scale = own * rarities[node as usize];
            ItemNeighbour { node, together: scale * together, near: scale * near }
        };
        let each = if snapshot.timed { 2 * count / 3 } else { count };
        let mut nodes: Vec<u32> = shared.largest(each, |node, sums| neighbour(node, sums).together).collect();
        nodes.extend(shared.largest(each, |node, sums| neighbour(node, sums).near));
        nodes.sort_unstable();
        nodes.dedup();
        list.extend(nodes.into_iter().filter_map(|node| Some(neighbour(node, shared.get(node)?))));
    };
    Lists::built(snapshot.nodes(), || Tally::new(snapshot.nodes()), fill)
}
