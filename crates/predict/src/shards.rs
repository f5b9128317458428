//! [`Predictor::apply`] on one shard of a graph that no process holds whole.
//!
//! A shard runs the same code as one process, until that needs something from other nodes. It then stops with a
//! question, and starts again with the answer. What `Surroundings::kept` has finished is not done again.

use std::ops::Range;
use std::sync::Mutex;

use ndarray::{Array2, ArrayView2, s};
use nettention_graph::{Ids, Relation, Sparse};

use crate::features::{GROUPS, OwnValues, SAMPLED, Surroundings, lots};
use crate::predictor::groups;
use crate::{Data, Error, Guesses, Predictor, Target};
use nettention_events::Watch;
use nettention_learn::Known;
use nettention_learn::matrix::{put_rows, rows_of, side_by_side, sparse};

/// Why a shard has stopped.
#[derive(Debug)]
pub enum Turn {
    /// It needs, for each relation, the mean of those columns over each node's neighbours.
    Means(Array2<f32>, Vec<(usize, Range<usize>)>),
    /// It needs each column's largest value among each node's neighbours, or 0 where there are none.
    Largest(Array2<f32>),
    /// It needs the sum of all shards' matrices.
    Total(Array2<f32>),
    /// This is to be kept, and the answers so far can go.
    Keep(Array2<f32>),
    /// These are its nodes' outputs.
    Done(Array2<f32>),
}

/// What a shard has so far.
#[derive(Debug)]
pub struct SoFar<'a> {
    /// From [`Steps::start`].
    pub rows: Vec<ArrayView2<'a, f32>>,
    /// Each node's degree in each of [`Steps::relations`] and in all, its strength, and its clustering.
    pub counts: ArrayView2<'a, f32>,
    /// Those of [`Turn::Keep`].
    pub kept: Vec<ArrayView2<'a, f32>>,
    /// Those since the last of them.
    pub answers: Vec<ArrayView2<'a, f32>>,
}

/// A predictor's steps. `is_blind` says that no shard has a known label.
#[derive(Clone, Copy, Debug)]
pub struct Steps<'a>(pub &'a Predictor);

impl<'a> Steps<'a> {
    /// Clustering is the share of linked pairs among this many neighbours: those with the lowest lots.
    pub const SAMPLED: usize = SAMPLED;

    /// Each node's lot.
    pub fn lots(ids: &Ids) -> Vec<u64> {
        lots(ids)
    }

    /// Its relations. One more follows, with all edges.
    pub fn relations(self) -> impl Iterator<Item = Relation> {
        self.0.recipe.ties.relations()
    }

    /// What needs no edges, as matrices that can be put aside: own values, vectors, labels, and then the pools.
    pub fn start(&self, data: &Data, target: &Target) -> Result<Vec<Array2<f32>>, Error> {
        let (known, own) = (self.0.known(data, target)?, self.0.recipe.own_values(data)?);
        // The first column holds a labelled node's group, and is negative for the others.
        let mut labels = Array2::from_elem((own.dense.nrows(), 1 + known.outputs()), -1.0);
        let groups = groups(data.graph, &known);
        let column = Array2::from_shape_fn((known.len(), 1), |(row, _)| groups[row] as f32);
        put_rows(&mut labels, &known.nodes, side_by_side(known.len(), &[column, known.truth]).view());
        Ok([own.dense, own.vectors, labels].into_iter().chain(own.pools.iter().map(packed)).collect())
    }

    /// Goes on as far as `so_far` allows.
    pub fn advance(&self, so_far: &SoFar, is_blind: bool) -> Result<Turn, Error> {
        let [dense, vectors, labels, pools @ ..] = &so_far.rows[..] else { return Err(Error::Damaged) };
        let widths = self.0.recipe.pool_widths();
        let pools = pools.iter().zip(widths).map(|(pool, width)| unpacked(pool, dense.nrows(), width));
        let own = OwnValues { dense: dense.to_owned(), vectors: vectors.to_owned(), pools: pools.collect() };
        let nodes: Vec<u32> =
            (0..).zip(labels.column(0)).filter(|pair| *pair.1 >= 0.0).map(|pair| pair.0).collect();
        let groups: Vec<usize> =
            nodes.iter().map(|&node| labels[[node as usize, 0]] as usize % GROUPS).collect();
        let known = Known { kind: self.0.kind, truth: rows_of(labels.slice(s![.., 1..]), &nodes), nodes };

        let replay = Replay { so_far, used: Mutex::default(), turn: Mutex::default() };
        let watch = Watch::default();
        let outputs = self.0.recipe.features(own, so_far.counts, &replay).and_then(|features| {
            self.0.outputs(&features, &known, (!is_blind).then_some(&groups[..]), &watch)
        });
        replay.turn.into_inner().expect("no holder panics").map_or(outputs.map(Turn::Done), Ok)
    }

    /// The guesses, from the outputs of [`Turn::Done`].
    pub fn finish(&self, target: &Target, outputs: Array2<f32>, is_blind: bool) -> Guesses {
        self.0.guesses(&Known::of(target, &self.0.unit), outputs, is_blind)
    }
}

/// Answers from what a shard has so far, and stops the work at the first question that is new.
struct Replay<'a, 'b> {
    so_far: &'a SoFar<'b>,
    /// How many kept matrices, and how many answers, have been handed out.
    used: Mutex<[usize; 2]>,
    turn: Mutex<Option<Turn>>,
}

impl Replay<'_, '_> {
    fn next(&self, list: usize) -> Option<Array2<f32>> {
        let mut used = self.used.lock().expect("no holder panics");
        used[list] += 1;
        [&self.so_far.kept, &self.so_far.answers][list].get(used[list] - 1).map(|found| found.to_owned())
    }

    fn stop(&self, turn: Turn) -> Error {
        *self.turn.lock().expect("no holder panics") = Some(turn);
        Error::Interrupted
    }

    fn answer(&self, question: impl FnOnce() -> Turn) -> Result<Array2<f32>, Error> {
        self.next(1).ok_or_else(|| self.stop(question()))
    }
}

impl Surroundings for Replay<'_, '_> {
    fn means(&self, asks: &[(usize, ArrayView2<f32>)]) -> Result<Vec<Array2<f32>>, Error> {
        let joined = self.answer(|| {
            let (mut sent, mut spans, mut span) = (Vec::new(), Vec::new(), 0..0);
            for (at, (relation, values)) in asks.iter().enumerate() {
                // A matrix that several relations ask for travels once.
                if at == 0 || !std::ptr::eq(values.as_ptr(), asks[at - 1].1.as_ptr()) {
                    sent.push(values.to_owned());
                    span = span.end..span.end + values.ncols();
                }
                spans.push((*relation, span.clone()));
            }
            Turn::Means(side_by_side(sent[0].nrows(), &sent), spans)
        })?;
        let mut end = 0;
        let part = |(_, values): &(usize, ArrayView2<f32>)| {
            end += values.ncols();
            joined.slice(s![.., end - values.ncols()..end]).as_standard_layout().into_owned()
        };
        Ok(asks.iter().map(part).collect())
    }

    fn extremes(&self, values: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        let mut found =
            self.answer(|| Turn::Largest(side_by_side(values.nrows(), &[values.to_owned(), -&values])))?;
        found.slice_mut(s![.., values.ncols()..]).mapv_inplace(|largest| -largest);
        Ok(found)
    }

    fn total(&self, sums: Array2<f32>) -> Result<Array2<f32>, Error> {
        self.answer(|| Turn::Total(sums))
    }

    fn kept(&self, make: &dyn Fn() -> Result<Array2<f32>, Error>) -> Result<Array2<f32>, Error> {
        self.next(0).map_or_else(|| Err(self.stop(Turn::Keep(make()?))), Ok)
    }
}

/// A row for each entry: the bits of its row and of its column, and its value.
fn packed(matrix: &Sparse) -> Array2<f32> {
    let entry =
        |(&value, (row, column)): (&f32, (u32, u32))| [f32::from_bits(row), f32::from_bits(column), value];
    Array2::from(Vec::from_iter(matrix.iter().map(entry)))
}

fn unpacked(entries: &ArrayView2<f32>, rows: usize, columns: usize) -> Sparse {
    let mut lists = vec![Vec::new(); rows];
    for entry in entries.rows() {
        lists[entry[0].to_bits() as usize].push((entry[1].to_bits(), entry[2]));
    }
    sparse(columns, lists.into_iter())
}
