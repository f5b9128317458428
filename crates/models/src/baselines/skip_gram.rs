//! Skip-gram with negative sampling (Mikolov et al., 2013) on walks, without racing updates.
//!
//! The nodes of a walk share their negatives, which turns the walk's gradient into three small matrix products. A
//! batch of walks reads the same tables, and its gradients are then applied in a fixed order.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, ArrayViewMut2};
use nettention_graph::Graph;
use nettention_random::{Stream, stream};
use nettention_tensor::Real;
use nettention_tensor::kernel::{add_scaled, dot, for_each_row, product, product_into, vectorised};
use rand::Rng;
use rand::seq::SliceRandom;
use rand_distr::WeightedAliasIndex;
use rayon::prelude::*;

use super::inputs::{require_edges, require_memory};
use crate::settings::within;
use crate::{Error, Run, Stored};

/// Nodes drawn for each walk. Each counts for its share of the walk's negatives.
const SHARED_NEGATIVES: usize = 24;
/// How far one walk may move a vector. A walk that repeats one pair many times would overshoot.
const LONGEST_STEP: f32 = 0.5;
/// Batches in one reported step.
const BATCHES: usize = 32;
/// Walks whose loss a step reports, before it has learned from them.
const SCORED_WALKS: usize = 8;

/// The settings that DeepWalk and node2vec have in common.
#[derive(Clone, Copy)]
pub struct SkipGram {
    pub walks: usize,
    pub walk_length: usize,
    pub window: usize,
    pub negatives: usize,
    pub learning_rate: f64,
}

/// Fills a walk from its root.
type Walker<'a> = &'a (dyn Fn(u32, &mut [u32], &mut Stream) + Sync);

impl SkipGram {
    /// The walks and window of NETTENTION's experiments.
    pub const DEFAULT: Self =
        Self { walks: 20, walk_length: 30, window: 10, negatives: 5, learning_rate: 0.01 };

    pub fn check(&self) -> Result<(), Error> {
        within("walks", self.walks, 1, 100_000)?;
        within("walk_length", self.walk_length, 2, 1000)?;
        within("window", self.window, 1, 1000)?;
        within("negatives", self.negatives, 1, 100)?;
        within("learning_rate", self.learning_rate, 1e-6, 10.0)
    }

    pub fn fit(&self, method: &str, graph: &Graph, run: &Run, walker: Walker) -> Result<Array2<f32>, Error> {
        let (nodes, dim) = (graph.node_count(), run.dim);
        require_edges(method, graph)?;
        require_memory(method, &[(2 * nodes, dim)])?;
        let corpus = Corpus::new(*self, nodes, run.seed, walker);
        let (mut tables, first) = match run.resumed()? {
            Some(mut state) => (Tables::restore(&mut state, nodes, dim)?, state.take_value("done")?),
            None => (Tables::new(nodes, dim, run.seed), 0),
        };
        // Small graphs get small batches, since walks that meet in a batch do not see each other's updates.
        let (total, size) = (nodes * self.walks, (nodes / 128).clamp(4, 64));
        let (mut batch, steps) = (vec![Gradient::default(); size], total.div_ceil(size * BATCHES));
        let mut scratch = vec![Scratch::default(); rayon::current_num_threads()];
        run.stage("training", steps)?;
        run.snapshot(first, || Ok(tables.centres.clone()))?;
        for step in first..steps {
            // From inside the pool, a fork and join needs no sleeping thread to be woken.
            let loss = rayon::scope(|_| {
                let first_walk = step * size * BATCHES;
                let loss = corpus.loss(first_walk..first_walk + SCORED_WALKS, &tables);
                for start in (first_walk..total).step_by(size).take(BATCHES) {
                    let batch = &mut batch[..size.min(total - start)];
                    corpus.differentiate(start, &tables, batch, &mut scratch);
                    tables.ascend(batch, (self.learning_rate * (1.0 - start as f64 / total as f64)) as f32);
                }
                loss
            });
            run.resumable_step(step + 1, &[("loss", loss)], || tables.store(step + 1))?;
            run.snapshot(step + 1, || Ok(tables.centres.clone()))?;
        }
        Ok(tables.centres)
    }
}

/// The walks, each drawn when it is needed.
struct Corpus<'a> {
    settings: SkipGram,
    seed: u64,
    walker: Walker<'a>,
    roots: Vec<u32>,
    noise: WeightedAliasIndex<f64>,
}

impl<'a> Corpus<'a> {
    fn new(settings: SkipGram, nodes: usize, seed: u64, walker: Walker<'a>) -> Self {
        let mut roots: Vec<u32> = (0..nodes as u32).collect();
        roots.shuffle(&mut stream(seed, "roots", 0));
        let (mut visits, mut walk) = (vec![0.0f64; nodes], vec![0; settings.walk_length]);
        for (index, &root) in roots.iter().enumerate() {
            walker(root, &mut walk, &mut stream(seed, "walk", index as u64));
            walk.iter().for_each(|&node| visits[node as usize] += 1.0);
        }
        let noise = WeightedAliasIndex::new(visits.iter().map(|count| count.powf(0.75)).collect());
        Self { settings, seed, walker, roots, noise: noise.expect("every node starts a walk") }
    }

    /// Fills `batch` with the gradients of the walks from `start` on.
    fn differentiate(&self, start: usize, tables: &Tables, batch: &mut [Gradient], scratch: &mut [Scratch]) {
        let share = batch.len().div_ceil(scratch.len());
        batch.par_chunks_mut(share).zip(scratch).enumerate().for_each(|(at, (gradients, scratch))| {
            for (index, gradient) in (start + at * share..).zip(gradients) {
                self.count_pairs(index, gradient, scratch);
                vectorised(
                    #[inline(always)]
                    || gradient.find(tables, scratch),
                );
            }
        });
    }

    /// The mean cross-entropy of the pairs and negatives of some walks.
    fn loss(&self, walks: Range<usize>, tables: &Tables) -> f32 {
        let (mut gradient, mut scratch) = (Gradient::default(), Scratch::default());
        let (mut total, mut count) = (0.0, 0.0);
        for index in walks {
            self.count_pairs(index, &mut gradient, &mut scratch);
            let centres = gather(&tables.centres, gradient.visited(), &mut scratch.centres);
            let contexts = gather(&tables.contexts, &gradient.nodes, &mut scratch.contexts);
            for (logit, weight) in product(contexts, centres.t()).iter().zip(&scratch.pairs) {
                total -= weight.abs() * (weight.signum() * logit).sigmoid().ln();
                count += weight.abs();
            }
        }
        total / count
    }

    /// Draws a walk and its negatives, and weighs each pair of a distinct node and a context.
    fn count_pairs(&self, index: usize, gradient: &mut Gradient, scratch: &mut Scratch) {
        let SkipGram { walk_length, window, negatives, .. } = self.settings;
        let (Scratch { walk, pairs, .. }, nodes) = (scratch, &mut gradient.nodes);
        let mut rng = stream(self.seed, "walk", index as u64);
        walk.resize(walk_length, 0);
        (self.walker)(self.roots[index % self.roots.len()], walk, &mut rng);
        nodes.clear();
        for node in walk.iter_mut() {
            let known = nodes.iter().position(|known| known == node).unwrap_or(nodes.len());
            if known == nodes.len() {
                nodes.push(*node);
            }
            *node = known as u32;
        }
        let visited = nodes.len();
        nodes.extend((0..SHARED_NEGATIVES).map(|_| rng.sample(&self.noise) as u32));
        pairs.clear();
        pairs.resize(nodes.len() * visited, 0.0);
        let (seen, drawn) = pairs.split_at_mut(visited * visited);
        for distance in 1..=window.min(walk_length - 1) {
            // The chance that a window of random width reaches this far.
            let weight = (window + 1 - distance) as f32 / window as f32;
            for (&a, &b) in walk.iter().zip(&walk[distance..]) {
                seen[a as usize * visited + b as usize] += weight;
                seen[b as usize * visited + a as usize] += weight;
            }
        }
        let (first, rest) = drawn.split_at_mut(visited);
        for row in seen.chunks_exact(visited) {
            add_scaled(first, -(negatives as f32) / SHARED_NEGATIVES as f32, row);
        }
        rest.chunks_exact_mut(visited).for_each(|row| row.copy_from_slice(first));
    }
}

#[derive(Clone, Default)]
struct Scratch {
    /// Each step's position in [`Gradient::nodes`].
    walk: Vec<u32>,
    /// `[nodes, visited]`: how often each pair counts, negated for the negatives.
    pairs: Vec<f32>,
    slopes: Vec<f32>,
    centres: Vec<f32>,
    contexts: Vec<f32>,
}

/// The ascent direction of one walk.
#[derive(Clone, Default)]
struct Gradient {
    /// The walk's distinct nodes, then its negatives.
    nodes: Vec<u32>,
    centres: Vec<f32>,
    contexts: Vec<f32>,
}

impl Gradient {
    fn visited(&self) -> &[u32] {
        &self.nodes[..self.nodes.len() - SHARED_NEGATIVES]
    }

    #[inline(always)]
    fn find(&mut self, tables: &Tables, scratch: &mut Scratch) {
        let centres = gather(&tables.centres, self.visited(), &mut scratch.centres);
        let contexts = gather(&tables.contexts, &self.nodes, &mut scratch.contexts);
        let shape = (contexts.nrows(), centres.nrows());
        // Laying out the transpose is the dearest part, so the shorter side gets it.
        product_into(contexts, centres.t(), matrix(&mut scratch.slopes, shape));
        for (slope, &weight) in scratch.slopes.iter_mut().zip(&scratch.pairs) {
            // The floor keeps denormals, which are slow, out of the products.
            *slope = weight * (-weight.signum() * *slope).max(-30.0).sigmoid();
        }
        let slopes = matrix(&mut scratch.slopes, shape);
        product_into(slopes.t(), contexts, matrix(&mut self.centres, centres.dim()));
        product_into(slopes.view(), centres, matrix(&mut self.contexts, contexts.dim()));
    }
}

/// A matrix of stale values in `storage`, which grows as needed.
fn matrix(storage: &mut Vec<f32>, shape: (usize, usize)) -> ArrayViewMut2<'_, f32> {
    storage.resize(storage.len().max(shape.0 * shape.1), 0.0);
    ArrayViewMut2::from_shape(shape, storage).expect("the storage is long enough")
}

fn gather<'a>(table: &Array2<f32>, nodes: &[u32], storage: &'a mut Vec<f32>) -> ArrayView2<'a, f32> {
    storage.clear();
    for &node in nodes {
        storage.extend_from_slice(table.row(node as usize).to_slice().expect("row-major"));
    }
    ArrayView2::from_shape((nodes.len(), table.ncols()), storage).expect("one row a node")
}

/// Each node's vector as the centre of a window, and as a context.
struct Tables {
    centres: Array2<f32>,
    contexts: Array2<f32>,
}

impl Tables {
    fn new(nodes: usize, dim: usize, seed: u64) -> Self {
        let mut centres = Array2::zeros((nodes, dim));
        for_each_row(&mut centres, |node, row| {
            let mut rng = stream(seed, "centres", node as u64);
            row.fill_with(|| rng.gen_range(-1.0..1.0) / dim as f32);
        });
        Self { centres, contexts: Array2::zeros((nodes, dim)) }
    }

    /// Each thread owns a run of nodes, and takes the walks in their order.
    fn ascend(&mut self, batch: &[Gradient], rate: f32) {
        let (height, dim) =
            (self.centres.nrows().div_ceil(rayon::current_num_threads()), self.centres.ncols());
        let [centres, contexts] = [&mut self.centres, &mut self.contexts]
            .map(|table| table.as_slice_mut().expect("row-major").par_chunks_mut(height * dim));
        centres.zip(contexts).enumerate().for_each(|(share, (centres, contexts))| {
            vectorised(
                #[inline(always)]
                || {
                    for gradient in batch {
                        let moves = [
                            (&mut *centres, gradient.visited(), &gradient.centres),
                            (&mut *contexts, &gradient.nodes, &gradient.contexts),
                        ];
                        for (table, nodes, rows) in moves {
                            for (&node, row) in nodes.iter().zip(rows.chunks_exact(dim)) {
                                let local = (node as usize).wrapping_sub(share * height);
                                if local < height {
                                    let rate = rate.min(LONGEST_STEP / dot(row, row).sqrt());
                                    add_scaled(&mut table[local * dim..][..dim], rate, row);
                                }
                            }
                        }
                    }
                },
            )
        });
    }

    fn store(&self, done: usize) -> Stored {
        let mut state = Stored::default();
        state.put_value("done", done);
        state.put_tensor("centres", self.centres.clone());
        state.put_tensor("contexts", self.contexts.clone());
        state
    }

    fn restore(state: &mut Stored, nodes: usize, dim: usize) -> Result<Self, Error> {
        let shape = [Some(nodes), Some(dim)];
        Ok(Self {
            centres: state.take_tensor("centres", shape)?,
            contexts: state.take_tensor("contexts", shape)?,
        })
    }
}
