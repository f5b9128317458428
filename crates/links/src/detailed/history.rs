//! The rows of a graph in their order of time, and which of them are hidden from each lesson.

use nettention_graph::{Edge, Graph};
use nettention_random::stream;
use rand::Rng;
use rayon::prelude::*;

use crate::check::Split;

/// The share of the rows that each lesson, and the check, has to find.
const LATE_SHARE: f32 = 0.15;
const RANDOM_SHARE: f32 = 0.1;
/// A lesson is given at least this share of the rows.
const LEAST_SHOWN: f32 = 0.2;
/// Rows are read as ratings if at least this share of them join a new pair,
const RATED_ONCE: f32 = 0.9;
/// and a source has this many on average.
const OWN_ROWS: usize = 3;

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
    /// From 0 to 1. A lesson is shown the rows below some phase, and has to find the next ones.
    pub phase: f32,
}

/// The phases of the rows that one lesson has to find.
#[derive(Clone, Copy)]
pub struct Window {
    pub from: f32,
    pub until: f32,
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
}

impl<'a> History<'a> {
    pub fn new(graph: &'a Graph, seed: u64) -> Self {
        let kinds_at =
            |end: fn(&Edge) -> u32| graph.rows().fold(0, |kinds, edge| kinds | kind_bit(graph, end(&edge)));
        let (source_kinds, target_kinds) = (kinds_at(|edge| edge.source), kinds_at(|edge| edge.target));
        let one_way = graph.kinds().is_some() && source_kinds & target_kinds == 0;
        let mut history = Self { graph, rows: Vec::new(), split: Split::Random, source_kinds, one_way };
        history.rows = history.rows_in_order(seed);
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
    pub fn has_returns(&self) -> bool {
        let mut keys: Vec<_> = self.rows.iter().map(|row| (self.pair(row), row.edge_type)).collect();
        keys.par_sort_unstable();
        keys.dedup();
        self.split != Split::Random && 100 * (self.rows.len() - keys.len()) >= self.rows.len()
    }

    /// Up to `count` windows, earliest first. The last one ends with the rows.
    pub fn windows(&self, count: usize) -> Vec<Window> {
        let start = |until: f32| match self.split {
            Split::Random => until - RANDOM_SHARE,
            Split::OwnHistory => until - LATE_SHARE,
            Split::Moment => self.moment_before(until),
        };
        let window = |until| Some(Window { from: start(until), until }).filter(|w| w.from >= LEAST_SHOWN);
        let mut windows: Vec<_> =
            std::iter::successors(window(1.0), |later| window(later.from)).take(count).collect();
        windows.reverse();
        windows.last_mut().into_iter().for_each(|last| last.until = f32::INFINITY);
        windows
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
    fn rows_in_order(&self, seed: u64) -> Vec<Row> {
        let row = |(Edge { source, target, weight, edge_type, time, .. }, position)| {
            let row = Row { source, target, weight, edge_type, position, moment: 0, phase: 0.0 };
            (time.unwrap_or(f64::NEG_INFINITY), row)
        };
        let mut rows: Vec<(f64, Row)> = self.graph.rows().zip(0..).map(row).collect();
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
        let mut rows: Vec<Row> = rows.into_iter().map(|(_, row)| row).collect();
        rows.shrink_to_fit();
        rows
    }

    /// Leaves the split random if there are too few different times for a lesson and a check.
    fn split_by_time(&mut self, seed: u64) {
        let (rows, nodes) = (self.rows.len(), self.graph.node_count());
        if self.moment_before(self.moment_before(1.0)) < LEAST_SHOWN {
            return;
        }
        let mut lengths = vec![0_u32; nodes];
        self.rows.iter().for_each(|row| lengths[row.source as usize] += 1);
        let sources = lengths.iter().filter(|&&length| length > 0).count();
        let positive = self.rows.iter().filter(|row| row.weight > 0.0).count();
        let rated_once = self.graph.edge_count() as f32 >= RATED_ONCE * positive as f32;
        if !(self.one_way && rated_once && rows >= OWN_ROWS * sources) {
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

#[inline]
pub fn kind(graph: &Graph, node: u32) -> usize {
    graph.kinds().map_or(0, |kinds| kinds.of_nodes()[node as usize].into())
}

#[inline]
pub fn kind_bit(graph: &Graph, node: u32) -> u64 {
    1 << kind(graph, node)
}
