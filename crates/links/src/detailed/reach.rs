//! The paths from one source, followed in bounded time.

use super::item_neighbours::ItemNeighbour;
use super::snapshot::{Snapshot, Step};
use crate::lists::{Lists, Tally};
use crate::settings::Budget;

/// The sums over paths that are kept for each target.
#[derive(Clone, Copy)]
pub enum Path {
    /// Common neighbours, each by `1 / ln(degree)`: Adamic-Adar.
    Common,
    /// Common neighbours by how recent both edges are.
    RecentCommon,
    /// Targets of the source's targets.
    Onward,
    /// Foes of the source's targets.
    Hostile,
    /// Item neighbours of the source's targets.
    Together,
    /// Item neighbours of its recent targets.
    RecentTogether,
    /// What others took at about the same time as its recent targets.
    Near,
    /// The same for its last few.
    NearLast,
    /// The targets of sources like it, in the asked type.
    Peers,
}

pub const PATHS: usize = Path::Peers as usize + 1;

/// What joins the source to one node.
#[derive(Clone, Copy, Default)]
pub struct Reached {
    pub paths: [f32; PATHS],
    /// The source's target that adds most to [`Path::Together`], with what it adds.
    pub lead: (u32, f32),
    /// One more than the place, in the source's list, of its edge of the asked type to this node.
    before: u32,
    /// The same for this node's newest edge to the source,
    back: u32,
    /// and for the source's newest edge of another type.
    other: u32,
    pub foe: bool,
}

impl Reached {
    /// For a plain graph, where only an edge between the two counts.
    pub fn plain(is_edge: bool) -> Self {
        Self { before: is_edge.into(), ..Self::default() }
    }

    pub fn before<'a>(&self, snapshot: &'a Snapshot, source: u32) -> Option<&'a Step> {
        Some(&snapshot.out.of(source)[self.before.checked_sub(1)? as usize])
    }

    pub fn back<'a>(&self, snapshot: &'a Snapshot, source: u32) -> Option<&'a Step> {
        Some(&snapshot.into.of(source)[self.back.checked_sub(1)? as usize])
    }

    pub fn other<'a>(&self, snapshot: &'a Snapshot, source: u32) -> Option<&'a Step> {
        Some(&snapshot.out.of(source)[self.other.checked_sub(1)? as usize])
    }

    pub fn may_be_suggested(&self, again: bool) -> bool {
        !self.foe && (again || self.before == 0)
    }

    #[inline]
    fn add(&mut self, path: Path, amount: f32) {
        self.paths[path as usize] += amount;
    }
}

/// The paths from the latest source. Each thread reuses one.
pub struct Reach {
    pub nodes: Tally<Reached>,
    peers: Tally<f32>,
}

impl Reach {
    pub fn new(nodes: usize) -> Self {
        Self { nodes: Tally::new(nodes), peers: Tally::new(nodes) }
    }

    pub fn follow(
        &mut self,
        snapshot: &Snapshot,
        item_neighbours: &Lists<ItemNeighbour>,
        budget: Budget,
        (source, edge_type): (u32, u16),
    ) {
        self.nodes.clear();
        self.own_edges(snapshot, source, edge_type);
        if !snapshot.one_way {
            self.common_neighbours(snapshot, budget.steps, source);
        }
        self.item_neighbours(snapshot, item_neighbours, budget.steps, source);
        self.peers(snapshot, budget, source, edge_type);
    }

    fn own_edges(&mut self, snapshot: &Snapshot, source: u32, edge_type: u16) {
        for step in snapshot.out.of(source).iter().rev() {
            let reached = self.nodes.entry(step.node);
            *(if step.edge_type == edge_type { &mut reached.before } else { &mut reached.other }) =
                step.place + 1;
        }
        if !snapshot.symmetric {
            for (place, step) in snapshot.into.of(source).iter().enumerate().rev() {
                self.nodes.entry(step.node).back = place as u32 + 1;
            }
        }
        for foe in snapshot.foes.of(source).iter().filter(|foe| foe.edge_type == edge_type) {
            self.nodes.entry(foe.node).foe = true;
        }
    }

    fn common_neighbours(&mut self, snapshot: &Snapshot, steps: usize, source: u32) {
        let ways =
            &[(&snapshot.out, true), (&snapshot.into, false)][..if snapshot.symmetric { 1 } else { 2 }];
        for &(lists, leaves) in ways {
            for middle in lists.first(source, steps) {
                let degree: usize = ways.iter().map(|(lists, _)| lists.of(middle.node).len()).sum();
                let rarity = (degree as f32 + 2.0).ln().recip();
                for &(lists, goes_on) in ways {
                    let onward = if leaves && goes_on { middle.strength * rarity } else { 0.0 };
                    for end in lists.first(middle.node, steps) {
                        let reached = self.nodes.entry(end.node);
                        reached.add(Path::Common, rarity);
                        reached.add(Path::RecentCommon, middle.decayed * end.decayed);
                        reached.add(Path::Onward, onward * end.strength);
                    }
                }
                for foe in snapshot.foes.first(middle.node, steps).iter().filter(|foe| leaves && foe.outgoing)
                {
                    self.nodes.entry(foe.node).add(Path::Hostile, rarity);
                }
            }
        }
    }

    fn item_neighbours(
        &mut self,
        snapshot: &Snapshot,
        item_neighbours: &Lists<ItemNeighbour>,
        steps: usize,
        source: u32,
    ) {
        let length = snapshot.out.of(source).len();
        for step in snapshot.out.first(source, steps) {
            let (recency, last) = (
                snapshot.own_recency(step.place, length),
                (-(step.place as f32) / snapshot.settings.last).exp(),
            );
            for neighbour in item_neighbours.of(step.node) {
                let (reached, together) =
                    (self.nodes.entry(neighbour.node), step.strength * neighbour.together);
                reached.add(Path::Together, together);
                reached.add(Path::RecentTogether, recency * together);
                reached.add(Path::Near, recency * neighbour.near);
                reached.add(Path::NearLast, last * neighbour.near);
                if together > reached.lead.1 {
                    reached.lead = (step.node, together);
                }
            }
        }
    }

    fn peers(&mut self, snapshot: &Snapshot, budget: Budget, source: u32, edge_type: u16) {
        self.peers.clear();
        let recency =
            |place, length| if snapshot.timed { 0.1 + snapshot.own_recency(place, length) } else { 1.0 };
        for step in snapshot.out.first(source, budget.steps / 2) {
            let sources = snapshot.into.of(step.node).len() as f32;
            let weight = recency(step.place, snapshot.out.of(source).len()) / sources.sqrt();
            for peer in snapshot.into.first(step.node, budget.steps) {
                // Those who weigh a target as the source does are more like it.
                let agreement = peer.strength.min(step.strength) / peer.strength.max(step.strength);
                *self.peers.entry(peer.node) +=
                    if peer.edge_type == step.edge_type { weight * agreement } else { 0.0 };
            }
        }
        *self.peers.entry(source) = 0.0;
        let likeness = |peer: u32, shared: &f32| shared / (snapshot.out.of(peer).len() as f32 + 1.0).sqrt();
        // Only those who share most are looked up, as each lookup misses the cache.
        let mut closest: Vec<(f32, u32)> = (self.peers.largest(3 * budget.peers, |_, &shared| shared))
            .filter_map(|peer| Some((likeness(peer, self.peers.get(peer)?), peer)))
            .collect();
        nettention_nearest::keep_first(&mut closest, budget.peers, |a, b| {
            b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
        });
        for (likeness, peer) in closest {
            for step in
                snapshot.out.first(peer, 2 * budget.steps).iter().filter(|step| step.edge_type == edge_type)
            {
                self.nodes.entry(step.node).add(Path::Peers, likeness * likeness * step.strength);
            }
        }
    }
}
