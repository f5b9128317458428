//! The rows of a graph in their order of time, and which of them each split holds out.

use nettention_graph::{Edge, Graph};
use nettention_random::stream;
use rand::Rng;
use rayon::prelude::*;

use crate::check::Split;
use crate::settings::{LATE_SHARE, LEAST_TRAIN, RANDOM_SHARE, RATINGS, Settings};

#[derive(Clone, Copy)]
pub struct Row {
    pub source: u32,
    pub target: u32,
    pub weight: f32,
    pub edge_type: u16,
    /// Its place in [`Graph::rows`].
    pub position: u32,
    /// The same for rows of the same time.
    pub moment: u32,
    /// From 0 to 1. A split trains on the rows below some phase, and holds out the next ones.
    pub phase: f32,
}

pub struct History<'a> {
    pub graph: &'a Graph,
    /// Oldest first; in a random order where there are no times.
    pub rows: Vec<Row>,
    pub split: Split,
    /// The kinds of node that rows leave, as bits.
    source_kinds: u64,
    /// No kind of node is both a source and a target, as with users and films.
    pub one_way: bool,
    /// The negative rows that were taken for returns. They and what they cancel are not among `rows`.
    pub returns: usize,
}

impl<'a> History<'a> {
    pub fn new(graph: &'a Graph, settings: &Settings, seed: u64) -> Self {
        let kinds_at =
            |end: fn(&Edge) -> u32| graph.rows().fold(0, |kinds, edge| kinds | kind_bit(graph, end(&edge)));
        let (source_kinds, target_kinds) = (kinds_at(|edge| edge.source), kinds_at(|edge| edge.target));
        let one_way = graph.kinds().is_some() && source_kinds & target_kinds == 0;
        let mut history =
            Self { graph, rows: Vec::new(), split: Split::Random, source_kinds, one_way, returns: 0 };
        history.order_rows(settings, seed);
        if graph.has_times() {
            history.split_by_time(seed);
        }
        history
    }

    /// Whether a row also leads from its target to its source.
    pub fn is_symmetric(&self) -> bool {
        !self.graph.is_directed() && !self.one_way
    }

    /// Whether `node` is of a kind that edges leave.
    pub fn is_source(&self, node: u32) -> bool {
        self.is_symmetric()
            || self.graph.kinds().is_none()
            || self.source_kinds & kind_bit(self.graph, node) != 0
    }

    /// Whether questions about `node` follow the rows backwards: who might like this film?
    pub fn is_asked_backwards(&self, node: u32) -> bool {
        !self.graph.is_directed() && !self.is_source(node)
    }

    /// Whether a source comes back to a target often enough to learn when it does.
    pub fn has_repeats(&self) -> bool {
        let mut keys: Vec<_> = self.rows.iter().map(|row| (self.pair(row), row.edge_type)).collect();
        keys.par_sort_unstable();
        keys.dedup();
        self.split != Split::Random && 100 * (self.rows.len() - keys.len()) >= self.rows.len()
    }

    /// Up to `count` splits of the rows, earliest first. Each tests the latest of those that the next trains on.
    pub fn splits(&self, count: usize) -> impl DoubleEndedIterator<Item = nettention_split::Split> {
        let start = |&until: &f32| {
            let from = match self.split {
                Split::Random => until - RANDOM_SHARE,
                Split::OwnHistory => until - LATE_SHARE,
                Split::Moment => self.moment_before(until),
            };
            (from >= LEAST_TRAIN).then_some(from)
        };
        let starts = Vec::from_iter(std::iter::successors(start(&1.0), start).take(count).map(f64::from));
        (0..starts.len()).rev().map(move |at| {
            let phases = Vec::from_iter(self.rows.iter().map(|row| f64::from(row.phase)));
            let mut split = nettention_split::Split::latest(&phases, starts[at], |row| phases[row]);
            split.test.retain(|&row| at == 0 || phases[row as usize] < starts[at - 1]);
            split
        })
    }

    /// The graph of some of the rows.
    pub fn graph_of(&self, rows: &[u32]) -> Graph {
        let mut is_kept = vec![false; self.graph.rows().count()];
        rows.iter().for_each(|&row| is_kept[self.rows[row as usize].position as usize] = true);
        self.graph.keeping_rows(|position, _| is_kept[position])
    }

    /// Rows of one time stay on one side.
    fn moment_before(&self, until: f32) -> f32 {
        let at = ((until - LATE_SHARE) * self.rows.len() as f32) as usize;
        self.rows.get(at).map_or(0.0, |row| row.moment as f32 / self.rows.len() as f32)
    }

    fn pair(&self, &Row { source, target, .. }: &Row) -> u64 {
        let (a, b) = if self.is_symmetric() && source > target { (target, source) } else { (source, target) };
        u64::from(a) << 32 | u64::from(b)
    }

    /// With random phases, which the repeats of an edge share. A row without a time is older than all others.
    fn order_rows(&mut self, settings: &Settings, seed: u64) {
        let row = |(Edge { source, target, weight, edge_type, time, .. }, position)| {
            let row = Row { source, target, weight, edge_type, position, moment: 0, phase: 0.0 };
            (time.unwrap_or(f64::NEG_INFINITY), row)
        };
        let mut rows: Vec<(f64, Row)> = self.graph.rows().zip(0..).map(row).collect();
        if self.one_way && self.graph.is_signed() {
            self.returns = cancel_returns(&mut rows, settings.returns);
        }
        let timed = self.graph.has_times();
        rows.par_iter_mut().for_each(|(time, row)| {
            let edge = self.pair(row) ^ u64::from(row.edge_type).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let mut rng = stream(seed, "hidden rows", edge);
            row.phase = rng.r#gen();
            *time = if timed { *time } else { rng.r#gen() };
        });
        rows.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.position.cmp(&b.1.position)));
        let mut moment = 0;
        for together in rows.chunk_by_mut(|a, b| a.0 == b.0) {
            together.iter_mut().for_each(|(_, row)| row.moment = moment);
            moment += together.len() as u32;
        }
        self.rows = rows.into_iter().map(|(_, row)| row).collect();
        self.rows.shrink_to_fit();
    }

    /// Leaves the split random if there are too few different times to train and to test.
    fn split_by_time(&mut self, seed: u64) {
        let (rows, nodes) = (self.rows.len(), self.graph.node_count());
        if self.moment_before(self.moment_before(1.0)) < LEAST_TRAIN {
            return;
        }
        let mut lengths = vec![0_u32; nodes];
        self.rows.iter().for_each(|row| lengths[row.source as usize] += 1);
        let sources = lengths.iter().filter(|&&length| length > 0).count();
        let positive = self.rows.iter().filter(|row| row.weight > 0.0).count();
        let rated_once = self.graph.edge_count() as f32 >= RATINGS.0 * positive as f32;
        if !(self.one_way && rated_once && rows >= RATINGS.1 * sources) {
            self.split = Split::Moment;
            self.rows.iter_mut().for_each(|row| row.phase = row.moment as f32 / rows as f32);
            return;
        }
        self.split = Split::OwnHistory;
        // The offsets let short histories, too, have a row in each window now and then.
        let mut rng = stream(seed, "own histories", 0);
        let mut passed: Vec<f32> = (0..nodes).map(|_| rng.gen_range(0.0..0.99)).collect();
        for row in &mut self.rows {
            let (passed, length) = (&mut passed[row.source as usize], lengths[row.source as usize]);
            row.phase = if *passed < 1.0 { 0.0 } else { *passed / length as f32 };
            *passed += 1.0;
        }
    }
}

/// Takes each negative row off the latest purchases before it, and counts those rows. It changes nothing unless a
/// `share` of them have such a purchase: a dislike is no return.
fn cancel_returns(rows: &mut Vec<(f64, Row)>, share: f32) -> usize {
    let edge = |row: &Row| (row.source, row.target, row.edge_type);
    let mut netted = rows.clone();
    netted.par_sort_by(|(at, a), (bt, b)| {
        edge(a).cmp(&edge(b)).then(at.total_cmp(bt)).then((a.weight < 0.0).cmp(&(b.weight < 0.0)))
    });
    let (mut negative, mut matched, mut purchases) = (0, 0, Vec::new());
    for rows in netted.chunk_by_mut(|a, b| edge(&a.1) == edge(&b.1)) {
        purchases.clear();
        for at in 0..rows.len() {
            let mut left = -rows[at].1.weight;
            if left < 0.0 {
                purchases.push(at);
                continue;
            }
            (negative, matched) = (negative + 1, matched + usize::from(!purchases.is_empty()));
            while let Some(latest) = purchases.pop_if(|_| left > 0.0) {
                let weight = &mut rows[latest].1.weight;
                (*weight, left) = (*weight - left, left - *weight);
                purchases.extend((*weight > 0.0).then_some(latest));
            }
        }
    }
    if (matched as f32) < share * negative as f32 {
        return 0;
    }
    netted.retain(|row| row.1.weight > 0.0);
    *rows = netted;
    negative
}

#[inline]
pub fn kind_bit(graph: &Graph, node: u32) -> u64 {
    1 << graph.kind(node)
}
