//! What is known of a node whoever asks: how sought after it is in each type, and how active.

use rayon::prelude::*;

use super::snapshot::{Snapshot, Step};
use crate::lists::Lists;

/// The edges of one type that reach a node. All but `strength` and `oldest` are logarithms.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    edge_type: u16,
    pub sources: f32,
    pub latest: f32,
    pub recent: f32,
    pub lasting: f32,
    /// Recent within each source's own history.
    pub own_recent: f32,
    /// Above 0 if it is rated better than its sources' other targets.
    pub strength: f32,
    /// The root of its first edge's age.
    pub oldest: f32,
}

/// A node's edges of all types. All but `foes` are logarithms.
#[derive(Clone, Copy)]
pub struct Standing {
    pub reached: f32,
    pub reaching: f32,
    pub latest: f32,
    pub recent: f32,
    /// The share of negative edges among those that reach it.
    pub foes: f32,
    pub recent_foes: f32,
}

pub struct Popularity {
    demands: Lists<Demand>,
    standings: Vec<Standing>,
}

/// A logarithm that is 0 at 0, and still tells small values apart.
pub fn log_decayed(decayed: f32) -> f32 {
    (20.0 * decayed).ln_1p()
}

fn decayed(snapshot: &Snapshot, steps: &[Step], span: f32) -> f32 {
    if snapshot.timed { log_decayed(steps.iter().map(|step| (-step.age / span).exp()).sum()) } else { 0.0 }
}

impl Demand {
    fn of(snapshot: &Snapshot, steps: &[Step]) -> Self {
        let count = steps.len() as f32;
        let own_recency = |step: &Step| snapshot.own_recency(step.place, snapshot.out.of(step.node).len());
        Self {
            edge_type: steps[0].edge_type,
            sources: count.ln_1p(),
            latest: decayed(snapshot, steps, snapshot.settings.spans[0]),
            recent: log_decayed(steps.iter().map(|step| step.decayed).sum()),
            lasting: decayed(snapshot, steps, snapshot.settings.spans[2]),
            own_recent: log_decayed(steps.iter().map(own_recency).sum()),
            strength: steps.iter().map(|step| step.strength - 1.0).sum::<f32>()
                / (count + snapshot.settings.usual_edges),
            oldest: if snapshot.timed { steps[steps.len() - 1].age.sqrt() } else { 0.0 },
        }
    }
}

impl Standing {
    fn of(snapshot: &Snapshot, node: u32) -> Self {
        let (out, reached) = (snapshot.out.of(node), snapshot.into.of(node).len() as f32);
        let against = snapshot.foes.of(node).iter().filter(|foe| !foe.outgoing);
        let foes = against.clone().count() as f32;
        Self {
            reached: reached.ln_1p(),
            reaching: (out.len() as f32).ln_1p(),
            latest: decayed(snapshot, out, snapshot.settings.spans[0]),
            recent: decayed(snapshot, out, snapshot.settings.spans[1]),
            foes: foes / (foes + reached + 1.0),
            recent_foes: log_decayed(against.map(|foe| foe.decayed).sum()),
        }
    }
}

impl Popularity {
    pub fn new(snapshot: &Snapshot) -> Self {
        let demands = Lists::built(snapshot.nodes(), Vec::new, |steps: &mut Vec<Step>, node, demands| {
            snapshot.into.of(node).clone_into(steps);
            steps.sort_by_key(|step| step.edge_type);
            let types = steps.chunk_by(|a, b| a.edge_type == b.edge_type);
            demands.extend(types.map(|steps| Demand::of(snapshot, steps)));
        });
        let standings = (0..snapshot.nodes() as u32).into_par_iter().map(|node| Standing::of(snapshot, node));
        Self { standings: standings.collect(), demands }
    }

    #[inline]
    pub fn demand(&self, node: u32, edge_type: u16) -> Demand {
        self.demands.of(node).iter().find(|demand| demand.edge_type == edge_type).copied().unwrap_or_default()
    }

    #[inline]
    pub fn standing(&self, node: u32) -> Standing {
        self.standings[node as usize]
    }

    /// For each of a few measures and each type, the allowed targets from the most sought after down.
    pub fn orders(&self, snapshot: &Snapshot, is_allowed: impl Fn(u32) -> bool + Sync) -> Vec<Lists<u32>> {
        let order = |measure: &fn(&Demand) -> f32| {
            let allowed = self.demands.iter().filter(|(node, _)| is_allowed(*node));
            let mut all: Vec<_> = allowed.map(|(node, of)| (measure(of), node, of.edge_type)).collect();
            all.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            Lists::grouped(snapshot.types(), all.iter().map(|&(_, node, edge_type)| (edge_type.into(), node)))
        };
        let measures: [fn(&Demand) -> f32; 4] =
            [|of| of.sources, |of| of.recent, |of| of.latest, |of| of.own_recent];
        measures.par_iter().take(if snapshot.timed { 4 } else { 1 }).map(order).collect()
    }
}
