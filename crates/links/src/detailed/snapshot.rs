//! The rows that one stage may see, as lists for each node. Every signal is computed from a snapshot alone.

use nettention_graph::{Graph, MOST_NODE_KINDS};

use crate::history::{History, Row, kind_bit};
use crate::lists::Lists;
use crate::settings::Settings;

/// A positive edge as one of its ends sees it, with its repeats merged.
#[derive(Clone, Copy, Default)]
pub struct Step {
    pub node: u32,
    pub edge_type: u16,
    pub repeats: u16,
    /// Its newest weight, against what is usual for its source.
    pub strength: f32,
    /// The share of the rows that are newer.
    pub age: f32,
    /// The sum of `exp(-age / recent)` over its repeats; 0 without times.
    pub decayed: f32,
    /// Its place in its source's list.
    pub place: u32,
}

/// A negative edge as one of its ends sees it.
#[derive(Clone, Copy, Default)]
pub struct Foe {
    pub node: u32,
    pub edge_type: u16,
    pub outgoing: bool,
    pub decayed: f32,
}

pub struct Snapshot<'a> {
    /// For its nodes and kinds. Its edges include the held-out ones.
    pub(super) graph: &'a Graph,
    pub settings: Settings,
    pub timed: bool,
    pub symmetric: bool,
    pub one_way: bool,
    /// Whether rows are followed from target to source.
    pub backwards: bool,
    /// Newest first.
    pub out: Lists<Step>,
    /// Newest first.
    pub into: Lists<Step>,
    pub foes: Lists<Foe>,
    /// For each type and kind of source: the kinds that it leads to as bits, and its number of edges.
    uses: Vec<[(u64, u32); MOST_NODE_KINDS]>,
}

impl<'a> Snapshot<'a> {
    pub fn new(history: &History<'a>, rows: &[u32], backwards: bool, settings: Settings) -> Self {
        let (graph, symmetric) = (history.graph, history.is_symmetric());
        let (nodes, timed) = (graph.node_count(), graph.has_times());
        let shown = aged(history, rows);
        let decayed = |age: f32| if timed { (-age / settings.spans[1]).exp() } else { 0.0 };
        let arcs = shown.iter().flat_map(|&(row, age)| {
            let ends = [(row.source, row.target), (row.target, row.source)];
            let ways = ends.into_iter().skip(backwards.into()).take(1 + usize::from(symmetric));
            ways.map(move |(from, to)| (from, to, row, age))
        });

        let steps = arcs.clone().filter(|arc| arc.2.weight > 0.0).map(|(from, node, row, age)| {
            let (edge_type, strength) = (row.edge_type, row.weight);
            (from, Step { node, edge_type, repeats: 1, strength, age, decayed: 0.0, place: 0 })
        });
        let out = Lists::grouped(nodes, steps).changed(|steps| {
            steps
                .iter_mut()
                .zip(0..)
                .for_each(|(step, at)| (step.place, step.decayed) = (at, decayed(step.age)));
            merge_repeats(steps, settings.strengths);
        });
        let into = Lists::grouped(nodes, out.iter().map(|(node, step)| (step.node, Step { node, ..*step })))
            .changed(|steps| steps.sort_by(|a, b| a.age.total_cmp(&b.age)));
        let foes = arcs.filter(|arc| arc.2.weight < 0.0).flat_map(|(from, to, row, age)| {
            let foe =
                |node, outgoing| Foe { node, edge_type: row.edge_type, outgoing, decayed: decayed(age) };
            [(from, foe(to, true)), (to, foe(from, false))]
        });
        let foes = Lists::grouped(nodes, foes);

        let mut uses = vec![[(0, 0); MOST_NODE_KINDS]; graph.edge_types().len().max(1)];
        for (source, step) in out.iter() {
            let (kinds, count) = &mut uses[usize::from(step.edge_type)][graph.kind(source)];
            (*kinds, *count) = (*kinds | kind_bit(graph, step.node), *count + 1);
        }
        Self { graph, settings, timed, symmetric, one_way: history.one_way, backwards, out, into, foes, uses }
    }

    pub fn nodes(&self) -> usize {
        self.out.keys()
    }

    pub fn types(&self) -> usize {
        self.uses.len()
    }

    /// The kinds of node, as bits, that sources of this one's kind have edges of this type to.
    pub fn target_kinds(&self, source: u32, edge_type: u16) -> u64 {
        match self.graph.kinds() {
            None => 1,
            Some(_) => self.uses[usize::from(edge_type)][self.graph.kind(source)].0,
        }
    }

    #[inline]
    pub fn is_among(&self, kinds: u64, node: u32) -> bool {
        kinds & kind_bit(self.graph, node) != 0
    }

    /// The types that a question without one stands for: the source's own, or else the commonest of its kind.
    pub fn types_of(&self, source: u32) -> Vec<u16> {
        if self.types() == 1 {
            return if self.target_kinds(source, 0) == 0 { Vec::new() } else { vec![0] };
        }
        let mut types: Vec<u16> = self.out.of(source).iter().map(|step| step.edge_type).collect();
        if types.is_empty() {
            let count = |&edge_type: &u16| self.uses[usize::from(edge_type)][self.graph.kind(source)].1;
            types.extend((0..self.types() as u16).filter(|edge_type| count(edge_type) > 0));
            types.sort_by_key(|edge_type| std::cmp::Reverse(count(edge_type)));
            types.truncate(self.settings.cold_types);
        }
        types.sort_unstable();
        types.dedup();
        types
    }

    /// How recent the edge at `place` is within a source's own `length` edges; 0 without times.
    #[inline]
    pub fn own_recency(&self, place: u32, length: usize) -> f32 {
        if self.timed {
            (-(place as f32) / (self.settings.spans[1] * length as f32 + 2.0)).exp()
        } else {
            0.0
        }
    }
}

/// The ascending `rows` with their ages, newest first. Other rows have no part in the ages.
fn aged<'h>(history: &'h History, rows: &[u32]) -> Vec<(&'h Row, f32)> {
    let mut shown: Vec<_> = rows.iter().rev().map(|&row| (&history.rows[row as usize], 0.0)).collect();
    let (all, mut newer) = (shown.len() as f32, 0);
    for together in shown.chunk_by_mut(|a, b| a.0.moment == b.0.moment) {
        together.iter_mut().for_each(|(_, age)| *age = newer as f32 / all);
        newer += together.len();
    }
    shown
}

/// Leaves the newest step to each node in each type, and turns weights into strengths.
fn merge_repeats(steps: &mut Vec<Step>, (least, most): (f32, f32)) {
    steps.sort_unstable_by_key(|step| (step.node, step.edge_type, step.place));
    steps.dedup_by(|older, kept| {
        let same = (older.node, older.edge_type) == (kept.node, kept.edge_type);
        if same {
            (kept.repeats, kept.decayed) = (kept.repeats.saturating_add(1), kept.decayed + older.decayed);
        }
        same
    });
    steps.sort_unstable_by_key(|step| step.place);
    let usual = steps.iter().map(|step| f64::from(step.strength)).sum::<f64>() / steps.len() as f64;
    for (step, place) in steps.iter_mut().zip(0..) {
        let strength = (f64::from(step.strength) / usual) as f32;
        (step.place, step.strength) = (place, strength.max(least).min(most));
    }
}
